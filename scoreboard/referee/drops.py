"""Pocket drops: pairing them with keys, and finding the stroke that each belongs to."""

from scoreboard.inputs import POCKETS, Key
from scoreboard.referee.desk import Desk
from scoreboard.referee.dialog import BALL_KEYS, Ask, Dialog, ask_key
from scoreboard.referee.fouls import amending
from scoreboard.referee.fouls import questions as fouls
from scoreboard.referee.pots import identify, last_pot, rule_stroke
from scoreboard.referee.stroke import LONG_AGO, Sighting, Stroke, near
from scoreboard.snooker import Ball, Call, IllegalError, Word
from scoreboard.snooker.legal import off_table
from scoreboard.view import Question


def _partner(desk: Desk, ball: Ball | None, at: float, is_drop: bool) -> Sighting | None:
    """The oldest unpaired drop, or key, that tells of the same pot."""
    for seen in desk.sightings:
        is_candidate = seen.may_pair and (seen.pocket is not None) == is_drop
        is_alike = ball is None or seen.ball is ball or (seen.ball is None and ball is not Ball.WHITE)
        if is_candidate and is_alike and near(seen.at, at, desk.limits.pairing):
            return seen
    return None


def pair_key(desk: Desk, ball: Ball) -> bool:
    """Whether the key only repeats what a pocket has said."""
    if drop := _partner(desk, ball, desk.now, is_drop=True):
        identify(desk, drop, ball)
    return drop is not None


def pair_drop(desk: Desk, drop: Sighting) -> bool:
    """Whether the drop only repeats what a key has said."""
    if key := _partner(desk, drop.ball, drop.at, is_drop=False):
        # The pocket knows better than the finger when the ball went down.
        key.may_pair, key.pocket, key.at = False, drop.pocket, drop.at
        drop.ball = key.ball or drop.ball
        desk.settle([drop], "paired", counted=True)
    return key is not None


def _joined(desk: Desk, drop: Sighting) -> tuple[Stroke, list[Call] | None] | None:
    """The entered stroke that the drop belongs to and, for a foul, the calls made since."""
    if (pot := last_pot(desk)) and pot.takes(drop, desk.limits):
        return pot, None
    found = amending.last_foul(desk, Word.AGAIN, Word.REPLACE, Word.WARN)
    if found and (stroke := desk.stroke_of(found[0])).takes(drop, desk.limits):
        return stroke, found[1]
    return None


def rule_drop(desk: Desk, drop: Sighting) -> Dialog[None]:
    if (drop.ball is None or drop.is_late) and not (yield from _ask_ball(desk, drop)):
        return
    stroke, since = _joined(desk, drop) or (Stroke(desk.book.head), None)
    if stroke.base.position.striker is None:
        desk.settle([drop], "ignored")
    elif not fouls.admit(desk, stroke, drop):
        return
    elif since is None:
        yield from rule_stroke(desk, stroke.plus(drop))
    else:
        try:
            amending.amend(desk, stroke.plus(drop), since)
        except IllegalError:
            desk.settle([drop], "ignored")
            desk.refuse("A late ball changes that foul: UNDO, and enter it again")


def _ask_ball(desk: Desk, drop: Sighting) -> Dialog[bool]:
    """Has the players name the ball. False if there is none to rule on."""
    seemed = drop.ball
    if desk.position.striker is None:
        # Once the frame is decided only its last stroke matters, and the cue ball has the longest to join it.
        drop.ball = Ball.WHITE if seemed is None else seemed
        is_relevant = _joined(desk, drop) is not None
        drop.ball = seemed
        if not is_relevant:
            desk.settle([drop], "ignored")
            return False
    stroke, _ = _joined(desk, drop) or (Stroke(desk.book.head), None)
    while True:
        key = yield from ask_key(Ask(_ball_question(desk, drop), (*BALL_KEYS, Key.FOUL)))
        if key is Key.UNDO:
            desk.settle([drop], "dismissed")
            return False
        ball = key.ball or Ball.WHITE
        if stroke.has_room_for(ball):
            identify(desk, drop, ball)
            return True
        desk.refuse(off_table(ball))


def _ball_question(desk: Desk, drop: Sighting) -> Question:
    assert drop.pocket is not None
    text = ""
    if drop.at == LONG_AGO:
        text = "It dropped before the board restarted"
    elif drop.is_late:
        looks = "" if drop.ball is None else f", and looked {drop.ball.word}"
        text = f"It dropped {desk.now - drop.at:.0f} s ago{looks}"
    none = "None, or already scored" if drop.is_late else "None"
    keys = f"Press the ball. Cue ball? FOUL. {none}? UNDO"
    return Question("ball", f"{POCKETS[drop.pocket]} pocket: which ball?", text=text, keys=keys)
