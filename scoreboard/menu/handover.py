"""Wrong player: someone forgot NEXT, so the last strokes belong to the next player."""

from contextlib import suppress

from scoreboard.model.storage import Entry
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import BALL_KEYS, Cancelled, Dialog, choose
from scoreboard.referee.fouls.verdicts import ruled_again
from scoreboard.referee.notices import Refused
from scoreboard.referee.scorer import Ruling, played
from scoreboard.snooker import Correction, First, Foul, IllegalError, Word
from scoreboard.snooker.calls import is_stroke


def hand_over(ctx: Context) -> Dialog[None]:
    rulings = {}
    for strokes, run in enumerate(_runs(ctx), 1):
        base = ctx.matches.entry(run[0].parent)
        with suppress(IllegalError):
            rulings[strokes] = Ruling(base, _scored_again(ctx, base, run))
    if not rulings:
        raise Refused("No stroke can have been the next player's")
    labels = [_last(strokes) if strokes in rulings else None for strokes in range(1, len(BALL_KEYS) + 1)]
    with suppress(Cancelled):
        strokes = yield from choose("handover", "How many strokes were the next player's?", *labels)
        yield rulings[strokes]
        ctx.reply.say(f"{_last(strokes)} handed to {ctx.name(rulings[strokes].entries[0].position.striker)}")


def _last(strokes: int) -> str:
    return "Last stroke" if strokes == 1 else f"Last {strokes} strokes"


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
