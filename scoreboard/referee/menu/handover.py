"""Wrong player: someone forgot NEXT, so the last strokes belong to the next player."""

from scoreboard.inputs import Key
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import BALL_KEYS, Ask, Dialog, ask_key, numbered
from scoreboard.referee.fouls.verdicts import ruled_again
from scoreboard.referee.notices import Refused
from scoreboard.referee.scorer import Ruling, played
from scoreboard.snooker import Correction, First, Foul, FreeBallPot, IllegalError, Pot, Word
from scoreboard.snooker.calls import is_stroke
from scoreboard.storage import Entry
from scoreboard.view import Question


def hand_over(ctx: Context) -> Dialog[None]:
    runs = _runs(ctx)
    if not runs:
        raise Refused("There is no stroke to hand over")
    answers = numbered(f"Back to {_stroke(run[0])}" for run in runs)
    question = Question("handover", "How many strokes were the next player's?", answers, keys="UNDO cancels")
    while (key := (yield from ask_key(Ask(question, (*BALL_KEYS, Key.UNDO))))) is not Key.UNDO:
        if key.value > len(runs):
            ctx.reply.refuse(f"Only {len(runs)} can be handed over")
            continue
        run = runs[key.value - 1]
        base = ctx.matches.entry(run[0].parent)
        try:
            entries = _scored_again(ctx, base, run)
        except IllegalError as error:
            ctx.reply.refuse(f"That cannot be: {error.reason[0].lower()}{error.reason[1:]}")
            continue
        yield Ruling(base, entries)
        strokes = "stroke" if key is Key.RED else f"{key.value} strokes"
        ctx.reply.say(f"Last {strokes} handed to {ctx.name(entries[0].position.striker)}")
        return


def _scored_again(ctx: Context, base: Entry, run: list[Entry]) -> list[Entry]:
    entries = played(ctx.rules, base, [Word.NO_POT])
    for old in run:
        if isinstance(old.call, Foul):
            entries.append(ruled_again(ctx, entries[-1], old.call, old))
        elif old.call is not None:
            entries += played(ctx.rules, entries[-1], [old.call])
    return entries


def _runs(ctx: Context) -> list[list[Entry]]:
    """For each answer, the entries to score again. None reaches past a fresh table or a correction."""
    runs: list[list[Entry]] = []
    entries: list[Entry] = []
    for entry in ctx.scorer.history():
        is_fresh_table = entry.call in (Word.NEXT_FRAME, Word.RERACK)
        if is_fresh_table or isinstance(entry.call, Correction | First) or len(runs) == len(BALL_KEYS):
            break
        entries = [entry, *entries]
        if is_stroke(entry.call):
            runs.append(entries)
    return runs


def _stroke(entry: Entry) -> str:
    match entry.call:
        case Pot(ball):
            return ball.word
        case FreeBallPot():
            return "free ball"
        case Foul():
            return "the foul"
    return "NEXT"
