"""Amending a foul that is already entered, for REDOFF or a late drop."""

from dataclasses import replace

from scoreboard.model.storage import Entry
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialog
from scoreboard.referee.fouls.verdicts import ruled_again
from scoreboard.referee.notices import Refused
from scoreboard.referee.scorer import Ruling, played
from scoreboard.referee.stroke import Stroke
from scoreboard.snooker import Ball, Call, Correction, Foul, Penalty, Word
from scoreboard.snooker.legal import off_table


def last_foul(ctx: Context, *past: Word) -> tuple[Entry, list[Call]] | None:
    """Finds the foul that can still be amended, and the calls made since, oldest first."""
    since: list[Call] = []
    for entry in ctx.scorer.history():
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


def red_off(ctx: Context) -> Dialog[None]:
    if not ctx.rules.counts_balls:
        raise Refused("The balls are not counted in this game")
    if (found := last_foul(ctx)) is None:
        ctx.require_play(ctx.head)
        raise Refused("That is for a red lost in a foul", "Press FOUL first")
    stroke = ctx.scorer.stroke_of(found[0])
    if not stroke.has_room_for(Ball.RED):
        raise Refused(off_table(Ball.RED))
    yield from amend(ctx, stroke._replace(reds_off=stroke.reds_off + 1), found[1])


def amend(ctx: Context, stroke: Stroke, since: list[Call]) -> Dialog[None]:
    """Enters a foul again with the balls that its stroke now has."""
    old = stroke.entered
    assert old is not None and isinstance(old.call, Foul)
    implied = stroke.as_foul(ctx.rules, old.call.value or 0)
    foul = replace(old.call, value=implied.value, reds=implied.reds, in_hand=implied.in_hand)
    if foul == old.call:
        ctx.scorer.confirm(stroke)
    else:
        entry = ruled_again(ctx, stroke.base, foul, old)
        yield Ruling(stroke.base, [entry, *played(ctx.rules, entry, since)], stroke)
