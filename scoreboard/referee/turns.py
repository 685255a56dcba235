"""NEXT, UNDO and redo, the toss, and starting a match without the menu."""

from dataclasses import replace

from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialog, numbered
from scoreboard.referee.handicaps import changes_from_roster, with_todays_roster
from scoreboard.referee.notices import Refused
from scoreboard.referee.stroke import within
from scoreboard.referee.wording import entry_text
from scoreboard.snooker import Position, Rules, Side, Word, snookers
from scoreboard.view import Question


def next_key(ctx: Context, at: float) -> Dialog[None]:
    position = ctx.position
    is_habit = within(ctx.scorer.fouled_at, at, ctx.limits.habit)
    ctx.scorer.end_habit()
    if is_habit and position.striker is None:
        raise Refused("That foul ended the frame. NEXT again to go on")
    if is_habit:
        raise Refused(f"{ctx.name(position.striker)} is already on")
    if position.match_winner is not None:
        rules = with_todays_roster(ctx, rematch(ctx.rules))
        news = changes_from_roster(ctx.rules, rules)
        ctx.scorer.begin(rules)
        ctx.reply.add(news)
    else:
        yield ctx.ruling(Word.NO_POT if position.winner is None else Word.NEXT_FRAME)


def rematch(rules: Rules) -> Rules:
    """The same settings, less the date of the match before."""
    return replace(rules, notes=tuple(note for note in rules.notes if note[0] != "Date"))


def undo(ctx: Context) -> None:
    undone = entry_text(ctx.rules, ctx.head)
    if not ctx.scorer.undo():
        raise Refused("There is nothing to undo")
    ctx.reply.say(f"Undid {undone}")


def redo(ctx: Context) -> None:
    if not ctx.scorer.redo():
        raise Refused("There is nothing to redo")
    ctx.reply.say(f"Redid {entry_text(ctx.rules, ctx.head)}")


def concedes_at_once(rules: Rules, position: Position) -> bool:
    """Whether it is plain who is giving up, because one side needs snookers."""
    return position.counted and snookers(rules, position) != 0


def first_question(ctx: Context) -> Question:
    draw = "Toss" if ctx.rules.has_free_ball else "Lag"
    text = f"Level at {ctx.position.scores[Side.A]}. Re-spot the black. {draw} for the choice"
    answers = numbered(map(ctx.name, ctx.rules.players))
    return Question("first", "Who plays first, from the D?", answers, text, "UNDO takes back the last stroke")
