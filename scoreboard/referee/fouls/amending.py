"""Amending a foul that is already entered, for REDOFF or a late drop."""

from dataclasses import replace

from scoreboard.referee.desk import Desk
from scoreboard.referee.dialog import Refused
from scoreboard.referee.fouls.verdicts import ruled_again
from scoreboard.referee.stroke import LONG_AGO, Stroke
from scoreboard.snooker import Ball, Call, Correction, Foul, Penalty, Word
from scoreboard.snooker.legal import off_table
from scoreboard.storage import Entry


def last_foul(desk: Desk, *past: Word) -> tuple[Entry, list[Call]] | None:
    """The foul that can still be amended, and the calls made since, oldest first."""
    since: list[Call] = []
    for entry in desk.history():
        match entry.call:
            case Foul():
                return entry, since
            case Word.FREE | Word.LIFT | Penalty() | Correction(reds=None, colours=None, striker=None):
                since.insert(0, entry.call)
            case Word() if entry.call in past:
                since.insert(0, entry.call)
            case _:
                break
    return None


def red_off(desk: Desk) -> None:
    if (found := last_foul(desk)) is None:
        desk.require_play()
        raise Refused("REDOFF is for a red lost in a foul: press FOUL first")
    stroke = desk.stroke_of(found[0])
    if not stroke.has_room_for(Ball.RED):
        raise Refused(off_table(Ball.RED))
    amend(desk, stroke._replace(reds_off=stroke.reds_off + 1), found[1])


def amend(desk: Desk, stroke: Stroke, since: list[Call]) -> None:
    """Enters a foul again with the balls that its stroke now has."""
    old = stroke.entered
    assert old is not None and isinstance(old.call, Foul)
    implied = stroke.as_foul(desk.rules, old.call.value or 0)
    foul = replace(old.call, value=implied.value, reds=implied.reds, in_hand=implied.in_hand)
    if foul == old.call:
        desk.settle(stroke.balls, "no change", counted=True)
        desk.remember(stroke)
        return
    entry = ruled_again(desk, stroke.base, foul, old)
    awaits_habit = desk.fouled_at != LONG_AGO
    desk.enter(stroke.base, [entry, *desk.played(entry, since)], stroke)
    if awaits_habit:
        desk.fouled_at = desk.now
