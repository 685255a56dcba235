"""The questions that no dialog holds: who plays first, who won a tie-break, and whether time is up."""

from scoreboard.model.inputs import Key
from scoreboard.model.view import Question
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialogs, numbered
from scoreboard.referee.wording import side_name
from scoreboard.snooker import Call, First, Side, Won


def open_question(ctx: Context, dialogs: Dialogs) -> Question | None:
    return dialogs.ask.question if dialogs.ask else _standing_question(ctx)


def _standing_question(ctx: Context) -> Question | None:
    """It follows from the position and the clock, so UNDO and a restart bring it back."""
    position, rules = ctx.position, ctx.rules
    if position.level_at_time:
        answers = numbered(side_name(rules, side) for side in Side)
        text = "Take turns at the blue, from the D" if rules.hand_after_foul else "Play your own tie-break"
        return Question("won", "Level at time. Who won?", answers, text, "UNDO takes it back")
    if ctx.clocks.is_time_up:
        return Question(
            "time", "Time is up", text="A stroke under way still counts", keys="NEXT ends the frame"
        )
    if not position.is_tied:
        return None
    draw = "Lag" if rules.has_lift else "Toss"
    text = f"Level at {position.scores[Side.A]}. Re-spot the black. {draw} for the choice"
    answers = numbered(map(ctx.name, rules.players))
    return Question("first", "Who plays first, from the D?", answers, text, "UNDO takes back the last stroke")


def answer_who(ctx: Context, key: Key) -> Call | None:
    """The call that this key makes, if the position asks who plays first or who won."""
    position = ctx.position
    players = ctx.rules.players[: len(Side)] if position.level_at_time else ctx.rules.players
    if not (position.is_tied or position.level_at_time) or key.value > len(players):
        return None
    player = players[key.value - 1]
    return Won(player.side) if position.level_at_time else First(player)
