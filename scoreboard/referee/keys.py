"""What each key means when no question is open."""

from scoreboard.inputs import Key, Press
from scoreboard.referee import pots, turns
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialog
from scoreboard.referee.fouls.amending import red_off
from scoreboard.referee.fouls.replacing import replace_balls
from scoreboard.referee.notices import Refused
from scoreboard.snooker import First, Word


def meaning(ctx: Context, press: Press) -> Dialog[None]:
    key, is_tied = press.key, ctx.position.is_tied
    if is_tied and key.value <= len(ctx.rules.players):
        yield ctx.ruling(First(ctx.rules.players[key.value - 1]))
    elif key.ball and ctx.pairing.pair_key(key.ball, press.at):
        return
    elif key is Key.UNDO:
        turns.undo(ctx)
    elif key in (Key.FOUL, Key.NOHIT) and (not is_tied or pots.sensed_pot(ctx, press.at)):
        yield from pots.foul_key(ctx, press)
    elif is_tied:
        raise Refused(f"Not {key.name} now")
    elif key.ball:
        yield from pots.ball_key(ctx, key.ball, press.at)
    elif key is Key.NEXT:
        yield from turns.next_key(ctx, press.at)
    elif key is Key.REDOFF:
        yield from red_off(ctx)
    elif key is Key.REPLACE:
        yield from replace_balls(ctx)
    elif key is Key.FREE:
        yield ctx.ruling(Word.LIFT if ctx.rules.has_lift else Word.FREE)
    elif key is Key.AGAIN:
        yield ctx.ruling(Word.AGAIN)
