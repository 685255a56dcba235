"""Starts and ends a session of practice."""

from contextlib import suppress
from dataclasses import replace

from scoreboard.menu.choose_players import choose_player
from scoreboard.menu.pages import PAGE, at_once, pick, spell
from scoreboard.model.wording import count
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Cancelled, Dialog
from scoreboard.snooker import Player, Side
from scoreboard.snooker.rules import ROUTINES, as_practice


def set_up(ctx: Context) -> Dialog[None]:
    """Asks who and what. A session that is still going offers its own player and routine again."""
    rules = as_practice(ctx.house.walk_up(ctx.rules), ctx.rules.practice or ROUTINES[0])
    if ctx.rules.practice and not ctx.pause.is_match_left:
        rules = replace(rules, names=ctx.rules.names)
    while True:
        labels = ["Start", f"Player: {rules.names[Player.A] or 'no name'}", f"Routine: {rules.practice}"]
        index = yield from pick(ctx, "Practice", labels)
        if index == 0:
            ctx.scorer.begin(rules)
            return
        with ctx.reply.refusing(), suppress(Cancelled):
            if index == 1:
                rules = yield from choose_player(ctx, rules, Player.A)
            else:
                rules = replace(rules, practice=(yield from _ask_routine(ctx)) or rules.practice)


def _ask_routine(ctx: Context) -> Dialog[str]:
    """Offers the usual routines, and the club's own that were practised lately."""
    known = {routine.casefold(): routine for routine in ROUTINES}
    for session in ctx.matches.past(is_practice=True):
        known.setdefault(session.rules.practice.casefold(), session.rules.practice)
    routines = list(known.values())[: PAGE - 1]
    index = yield from pick(ctx, "Which routine?", [*routines, "Spell a name"])
    return routines[index] if index < len(routines) else (yield from spell(ctx, "Routine"))


def end(ctx: Context) -> Dialog[None]:
    """Leaves the board ready for the next players."""
    position = ctx.position
    ctx.scorer.begin(ctx.house.walk_up(ctx.rules))
    ctx.reply.say(
        f"Practice over: {count(position.attempts, 'attempt')}, best {position.high_breaks[Side.A]}"
    )
    return at_once()
