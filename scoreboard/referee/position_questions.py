"""The questions that no dialog holds: who plays first, who won a tie-break, and whether time is up."""

from scoreboard.model.inputs import Key
from scoreboard.model.view import Answer, Question
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Ask, numbered
from scoreboard.referee.wording import side_name
from scoreboard.snooker import Call, First, Side, Won
from scoreboard.snooker.figures import deciding_scores

BUTTONS = {Key.NEXT: "Next", Key.FOUL: "Foul", Key.NOHIT: "No hit", Key.REDOFF: "Red off", Key.FREE: "Free"}
"""A phone's label for each key, where the question gives it none of its own."""


def open_question(ctx: Context) -> Question | None:
    return _with_buttons(ctx.dialogs.ask) if ctx.dialogs.ask else _position_question(ctx)


def _with_buttons(ask: Ask) -> Question:
    labels = {key.name: label for key, label in BUTTONS.items() if key in ask.keys} | dict(
        ask.question.buttons
    )
    return ask.question._replace(buttons=tuple(Answer(*button) for button in labels.items()))


def _position_question(ctx: Context) -> Question | None:
    """Asks what follows from the position and the clock, so that UNDO and a restart bring it back."""
    position, rules = ctx.position, ctx.rules
    if position.level_at_time:
        answers = numbered(side_name(rules, side) for side in Side)
        text = "Take turns at the blue, from the D" if rules.hand_after_foul else "Play your own tie-break"
        return Question("won", "Level at time. Who won?", answers, text, "UNDO takes it back")
    if ctx.clocks.is_time_up:
        text, keys = "A stroke under way still counts", f"NEXT ends the {rules.unit}"
        buttons = (Answer(Key.NEXT.name, f"End {rules.unit}"), Answer(Key.FOUL.name, BUTTONS[Key.FOUL]))
        return Question("time", "Time is up", text=text, keys=keys, buttons=buttons)
    if not position.is_tied:
        return None
    draw = "Lag" if rules.has_lift else "Toss"
    text = f"Level at {deciding_scores(rules, position)[Side.A]}. Re-spot the black. {draw} for the choice"
    answers = numbered(map(ctx.name, rules.players))
    return Question("first", "Who plays first, from the D?", answers, text, "UNDO takes back the last stroke")


def answer_who(ctx: Context, key: Key) -> Call | None:
    """Returns the call that this key makes, if the position asks who plays first or who won."""
    position = ctx.position
    players = ctx.rules.players[: len(Side)] if position.level_at_time else ctx.rules.players
    if not (position.is_tied or position.level_at_time) or key.value > len(players):
        return None
    player = players[key.value - 1]
    return Won(player.side) if position.level_at_time else First(player)
