"""Puts one of the latest matches right: who played, who won a frame, and whether it counts."""

from dataclasses import replace
from functools import partial
from itertools import islice

from scoreboard.menu.choose_players import choose_player, swapped
from scoreboard.menu.pages import PAGE, Item, one_of, run_item
from scoreboard.model.inputs import Amend, Amendment
from scoreboard.model.scores import FrameScore
from scoreboard.model.storage import PastMatch
from scoreboard.model.wording import score_line
from scoreboard.referee import changes
from scoreboard.referee.closed import is_owners
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialog
from scoreboard.referee.nights import score_of
from scoreboard.referee.notices import Refused
from scoreboard.referee.wording import short_name, side_name
from scoreboard.snooker import Player, Side


def put_right(ctx: Context) -> Dialog[None]:
    items: list[Item[None]] = [
        (f"{match.number}: {_summary(match)}", partial(_amend, ctx, match))
        for match in islice(ctx.matches.past(), 2 * PAGE)
    ]
    if not items:
        raise Refused("No match has been played yet")
    return run_item(ctx, "Which match?", items)


def _summary(match: PastMatch) -> str:
    a, b = score_of(match).won
    return f"{side_name(match.rules, Side.A)} {a}-{b} {side_name(match.rules, Side.B)}"


def _amend(ctx: Context, match: PastMatch) -> Dialog[None]:
    counts = match.amendment.counts is not False
    items: list[Item[Amendment]] = [
        (f"Who won a {match.rules.unit}", lambda: _winner(ctx, match)),
        (f"Counts: {'yes' if counts else 'no'}", lambda: _counts(ctx)),
    ]
    for player in match.rules.players:
        items.append(
            (f"{player.name}: {short_name(match.rules, player)}", partial(_player, ctx, match, player))
        )
    items.append(("Swap the names", lambda: _swap(ctx, match)))
    amendment = yield from run_item(ctx, f"Match {match.number}", items)
    if is_owners(ctx, match):
        yield from ctx.owner.ask_pin("change a closed match")
    changes.make(
        ctx, Amend(ctx.deadlines.now, match.number, amendment, "phone" if ctx.owner.place else "key")
    )
    for amended in islice(ctx.matches.past(), 2 * PAGE):
        if amended.number == match.number:
            remark = ", which does not count" if amended.amendment.counts is False else ""
            ctx.reply.say(f"The records now have {_summary(amended)}{remark}")
            return


def _frame_label(match: PastMatch, number: int, frame: FrameScore | None) -> str:
    name = f"{match.rules.unit.title()} {number}"
    if frame is None or not frame.is_finished:
        return f"{name}: unfinished"
    winner = "level" if frame.winner is None else side_name(match.rules, frame.winner)
    return f"{name}: {winner}, {score_line(*frame.scores)}"


def _winner(ctx: Context, match: PastMatch) -> Dialog[Amendment]:
    played = {frame.frame: frame for frame in score_of(match).frames}
    frames = [(one, _frame_label(match, one, played.get(one))) for one in range(match.frames_played, 0, -1)]
    unit = match.rules.unit
    frame = 1 if len(frames) == 1 else (yield from one_of(ctx, f"Which {unit}?", frames))
    sides = [(side, side_name(match.rules, side)) for side in Side]
    return Amendment(winners=((frame, (yield from one_of(ctx, f"Who won {unit} {frame}?", sides))),))


def _counts(ctx: Context) -> Dialog[Amendment]:
    return Amendment(
        counts=(yield from one_of(ctx, "Does it count in the records?", [(True, "Yes"), (False, "No")]))
    )


def _swap(ctx: Context, match: PastMatch) -> Dialog[Amendment]:
    rules = replace(match.rules, names=swapped(match.rules.names))
    swap = Amendment(players=tuple(zip(rules.players, rules.names, strict=True)))
    return one_of(ctx, "Swap the names?", [(swap, f"{side_name(rules, Side.A)} was on the left")])


def _player(ctx: Context, match: PastMatch, player: Player) -> Dialog[Amendment]:
    rules = yield from choose_player(ctx, match.rules, player)
    return Amendment(players=((player, rules.names[player]),))
