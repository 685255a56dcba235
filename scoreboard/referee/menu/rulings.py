"""Conceding, re-racking, penalising the non-striker, and correcting the board."""

from scoreboard.inputs import Key
from scoreboard.referee.desk import Desk
from scoreboard.referee.dialog import BALL_KEYS, Dialog, Refused, choose, numbered
from scoreboard.referee.fouls.questions import value_answers
from scoreboard.referee.menu.pages import number, page, pick
from scoreboard.referee.wording import side_name
from scoreboard.snooker import Ball, Call, Concede, Correction, Penalty, Side, Word, snookers
from scoreboard.snooker.figures import least_penalty, trailer
from scoreboard.snooker.legal import refusal
from scoreboard.snooker.notation import HIGHEST_SCORE
from scoreboard.snooker.table import COLOURS


def _require(desk: Desk, call: Call) -> None:
    """Refuses before any question is asked, rather than after."""
    if reason := refusal(desk.rules, desk.position, call):
        raise Refused(reason)


def concede(desk: Desk) -> Dialog[bool]:
    _require(desk, Concede(Side.A))
    if snookers(desk.rules, desk.position) != 0:
        desk.call(Concede(trailer(desk.position)))
    elif answer := (
        yield from choose("concede", "Who gives up the frame?", *(side_name(desk.rules, s) for s in Side))
    ):
        desk.call(Concede(Side(answer - 1)))
    return True


def rerack(desk: Desk) -> None:
    desk.call(Word.RERACK)
    # What dropped while the menu was open belongs to the old rack.
    desk.settle(desk.waiting, "ignored")
    desk.waiting.clear()


def penalise(desk: Desk) -> Dialog[bool]:
    _require(desk, Penalty())
    value = least_penalty(desk.rules, desk.position)
    if value < Ball.BLACK:
        title = f"How many points to {desk.name(desk.position.striker)}?"
        key = yield from page(desk, title, value_answers(value), also=BALL_KEYS)
        if key is Key.UNDO:
            return False
        value = max(value, key.value)
    desk.call(Penalty(value))
    return True


def correct(desk: Desk) -> Dialog[bool]:
    _require(desk, Correction())
    position = desk.position
    labels = [
        *(f"{side_name(desk.rules, side)}: {position.scores[side]}" for side in Side),
        f"Reds: {position.reds}",
        "Colours",
        f"At the table: {desk.name(position.striker)}",
    ]
    while (index := (yield from pick(desk, "Correct the board", labels))) is not None:
        if correction := (yield from _correction(desk, index)):
            desk.call(correction)
            return True
    return False


def _correction(desk: Desk, item: int) -> Dialog[Correction | None]:
    rules, position = desk.rules, desk.position
    if item < len(Side):
        name = side_name(rules, Side(item))
        score = yield from number(desk, name, position.scores[item], 0, HIGHEST_SCORE, (1, 5, 20))
        if score is None:
            return None
        return Correction(a=score) if item == Side.A else Correction(b=score)
    if item == 2:
        reds = yield from number(desk, "Reds on the table", position.reds, 0, rules.reds, (1, 5))
        if reds is None:
            return None
        return Correction(reds=reds, colours=COLOURS if reds and position.colours != COLOURS else None)
    if item == 3:
        return (yield from _colours(desk))
    index = yield from pick(desk, "Who is at the table?", [desk.name(player) for player in rules.players])
    return None if index is None else Correction(striker=rules.players[index])


def _colours(desk: Desk) -> Dialog[Correction | None]:
    if desk.position.reds:
        desk.refuse("All six are up while a red is: correct the reds first")
        return None
    up = set(desk.position.colours)
    while True:
        answers = numbered(
            [None, *(f"{ball.word.capitalize()} {'up' if ball in up else 'down'}" for ball in COLOURS[:-1])]
        )
        key = yield from page(
            desk, "Press a colour to change it", answers, keys="NEXT done, UNDO back", also=[Key.NEXT]
        )
        if key.ball is None:
            return Correction(colours=tuple(sorted(up))) if key is Key.NEXT else None
        up ^= {key.ball}
