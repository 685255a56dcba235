"""The guided calibration: it asks for each ball to be rolled into a pocket, and checks what it is shown."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from scoreboard.model.inputs import POCKETS, Drop, Key, Press, Roll
from scoreboard.model.view import Answer, Question
from scoreboard.referee.sensing.colours import are_alike, colour, is_readable
from scoreboard.referee.sensing.light import BRIGHTEST_ROOM
from scoreboard.snooker import Ball

BallRolls = dict[Ball, list[Roll]]

NAME = "calibrate"
ALL_POCKETS = Key.BLACK
DIMMEST_WHITE = 120
"""The white must add this many counts to each channel. With less, noise hides the dark balls' colours."""
ROOM_MARGIN = 0.75
"""The room's light may reach this part of its limit. Any nearer, and many pots would be asked about."""
FULL_SCALE = 2048
"""The sensor counts no higher."""
RED, GREEN, BLUE = range(3)
STRONGER = {
    Ball.RED: (RED, GREEN),
    Ball.YELLOW: (GREEN, BLUE),
    Ball.GREEN: (GREEN, RED),
    Ball.BROWN: (RED, BLUE),
    Ball.BLUE: (BLUE, GREEN),
    Ball.PINK: (RED, GREEN),
}
"""Each ball reflects more of the first channel than of the second. This catches most balls out of order."""


class PocketProgress(NamedTuple):
    """How far one pocket has got."""

    taught: BallRolls
    unmatched: tuple[Roll, ...] = ()
    """Rolls of the ball now wanted. It is taught once two of them agree."""
    kept: tuple[Ball, ...] = ()
    """Balls that were doubted, and kept anyway."""

    @property
    def wanted(self) -> Ball | None:
        return next((ball for ball in Ball if ball not in self.taught), None)


class Suspicion(NamedTuple):
    """A reason to think that these balls were taught wrongly."""

    title: str
    balls: tuple[Ball, ...]


class Guide:
    def __init__(self, pockets: Sequence[int]) -> None:
        self.taught: dict[int, BallRolls] = {}
        """The pockets finished so far."""
        self.is_done = False
        self._pockets = sorted(pockets)
        self._to_do: list[int] = []
        self._steps = [PocketProgress({})]
        self._remark = ""

    @property
    def question(self) -> Question:
        if not self._to_do:
            return self._which_pocket()
        step = self._steps[-1]
        keys = "UNDO back, MENU stop"
        if step.wanted is not None:
            title = f"{POCKETS[self._to_do[0]]}: roll the {step.wanted.word}"
            usual = "Once more." if step.unmatched else "Roll it in gently, twice."
            text = f"{self._remark or usual} Ball {len(step.taught) + 1} of {len(Ball)}."
            return Question(NAME, title, text=text, keys=keys)
        answers = (Answer("1", "Roll again"), Answer("2", "Keep it anyway"))
        return Question(NAME, _doubts(step)[0].title, answers, keys=keys)

    def take(self, event: Press | Drop) -> bool:
        if isinstance(event, Press):
            return self.press(event.key)
        return self.drop(event.pocket, event.report.roll if event.report else Roll())

    def press(self, key: Key) -> bool:
        """Takes a key, and returns `False` if it means nothing now."""
        if key is Key.MENU or (not self._to_do and key in (Key.UNDO, Key.NEXT)):
            self.is_done = True
        elif not self._to_do:
            self._to_do = [pocket for pocket in self._pockets if key in (Key(pocket), ALL_POCKETS)]
            if not self._to_do:
                return False
        elif key is Key.UNDO and len(self._steps) > 1:
            self._steps.pop()
        elif key is Key.UNDO:
            self._to_do = []
        elif self._steps[-1].wanted is None and key.value in (1, 2):
            self._settle_doubt(roll_again=key.value == 1)
            return True
        else:
            return False
        self._remark = ""
        return True

    def drop(self, pocket: int, roll: Roll) -> bool:
        """Takes a roll, and returns `False` if it was of no use. The question then says why."""
        step = self._steps[-1]
        if not self._to_do or (ball := step.wanted) is None:
            return False
        self._remark = _flaw(ball, roll) if pocket == self._to_do[0] else f"That was {_name(pocket)}."
        if self._remark:
            return False
        twin = next((earlier for earlier in step.unmatched if are_alike([earlier], [roll])), None)
        if twin is None:
            self._remark = "The rolls differ: once more." if step.unmatched else ""
            self._steps.append(PocketProgress(step.taught, (*step.unmatched, roll)))
            return not step.unmatched
        self._advance(PocketProgress({**step.taught, ball: [twin, roll]}))
        return True

    def _which_pocket(self) -> Question:
        answers = [
            Answer(str(pocket), POCKETS[pocket] + (", done" if pocket in self.taught else ""))
            for pocket in self._pockets
        ]
        if len(answers) > 1:
            answers.append(Answer(str(ALL_POCKETS.value), "All in turn"))
        return Question(NAME, "Calibrate which pocket?", tuple(answers), self._remark, "NEXT finish")

    def _settle_doubt(self, roll_again: bool) -> None:
        step = self._steps[-1]
        doubted = _doubts(step)[0].balls
        if roll_again:
            self._advance(
                PocketProgress({ball: rolls for ball, rolls in step.taught.items() if ball not in doubted})
            )
        else:
            self._advance(step._replace(kept=step.kept + doubted))

    def _advance(self, step: PocketProgress) -> None:
        if step.wanted is not None or _doubts(step):
            self._steps.append(step)
            return
        pocket = self._to_do.pop(0)
        self.taught = {**self.taught, pocket: step.taught}
        self._steps = [PocketProgress({})]
        self._remark = f"{POCKETS[pocket]} is done."


def _name(pocket: int) -> str:
    return f"the {POCKETS[pocket].lower()} pocket"


def _flaw(ball: Ball, roll: Roll) -> str:
    """Says why this roll cannot be learnt from, or nothing if it can."""
    if not roll.samples:
        return "No reading: let it roll right through."
    if not is_readable(roll):
        return "Too fast: roll it gently."
    if roll.lighting and roll.lighting.is_lamp_dead:
        return "The lamp is dead: check the LED."
    if ball is Ball.WHITE and min(colour([roll])) < DIMMEST_WHITE:
        return "Too dark for the white: check the LED."
    room = sum(roll.lighting.room) if roll.lighting else 0
    if ball is Ball.WHITE and room > ROOM_MARGIN * BRIGHTEST_ROOM * sum(colour([roll])):
        return "Stray light: tape up the shroud."
    if sum(max(sample[1:]) >= FULL_SCALE for sample in roll.samples) > len(roll.samples) // 3:
        return "Too bright: lower the node's GAIN."
    return ""


def _doubts(step: PocketProgress) -> list[Suspicion]:
    """Looks for balls that are too alike, or whose colours do not fit their names, once all are taught."""
    taught = step.taught
    white = colour(taught[Ball.WHITE])
    # Dividing by the white takes out the colour of the lamp and the sensor.
    share = {ball: [c / w for c, w in zip(colour(taught[ball]), white, strict=True)] for ball in Ball}
    alike = [
        Suspicion(f"{one.word.capitalize()} and {other.word} look alike", (one, other))
        for one, other in combinations(Ball, 2)
        if are_alike(taught[one], taught[other])
    ]
    odd = [ball for ball, (more, less) in STRONGER.items() if share[ball][more] <= share[ball][less]]
    odd += [
        dark
        for dark, bright in ((Ball.BROWN, Ball.RED), (Ball.RED, Ball.PINK), (Ball.BLACK, Ball.BROWN))
        if share[dark][RED] >= share[bright][RED]
    ]
    doubts = alike + [Suspicion(f"Was that the {ball.word}?", (ball,)) for ball in odd]
    return [doubt for doubt in doubts if not set(doubt.balls) <= set(step.kept)]
