"""Sets up a match, from one list of every setting, which starts from the last match's."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from scoreboard.menu import club
from scoreboard.menu.choose_players import choose_player, rate
from scoreboard.menu.pages import one_of, pick, spell
from scoreboard.menu.values import ask_in_range, ask_value
from scoreboard.model.match_setup import with_game
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Cancelled, Dialog
from scoreboard.referee.handicaps import with_players, with_todays_roster
from scoreboard.referee.notices import Refused
from scoreboard.referee.turns import next_match
from scoreboard.referee.wording import short_name, side_name
from scoreboard.snooker import BILLIARDS, Player, Rules, Side
from scoreboard.snooker.match_settings import (
    BEST_OF,
    GAME,
    PLAY_ALL,
    START,
    MatchSetting,
    is_timed_game,
    labelled_settings,
)
from scoreboard.snooker.table import with_side

Item = tuple[str, Callable[[Context, Rules], Dialog[Rules]]]
"""A label that shows a setting's value, and the dialog that changes it."""


def set_up(ctx: Context) -> Dialog[None]:
    index = 0
    while True:
        rules = next_match(ctx)
        items = _items(ctx, rules)
        index = yield from pick(ctx, "New match", ["Start", *(label for label, _ in items)], index)
        if index == 0 and 0 < rules.target <= max(rules.starts):
            ctx.reply.refuse("The target must be more than each start")
            continue
        if index == 0:
            ctx.scorer.begin(rules)
            return
        with ctx.reply.refusing(), suppress(Cancelled):
            _, edit = items[index - 1]
            ctx.draft.keep((yield from edit(ctx, rules)))


def set_up_billiards(ctx: Context) -> Dialog[None]:
    ctx.draft.keep(ctx.house.with_game(next_match(ctx), BILLIARDS.game))
    return set_up(ctx)


def edit_format(ctx: Context, title: str, rules: Rules) -> Dialog[Rules]:
    """Asks for the settings that every match of a team night shares."""
    index = 0
    while True:
        # A match that never ended would never lead to the next pairing.
        rules = rules if rules.best_of or rules.play_all else replace(rules, play_all=1)
        items = [
            _game_item(rules),
            *_table_items(rules, is_target=True),
            *_frames_item(rules, may_be_open=False),
            *_table_items(rules),
        ]
        index = yield from pick(ctx, title, ["Start", *(label for label, _ in items)], index)
        if index == 0:
            return rules
        with ctx.reply.refusing(), suppress(Cancelled):
            rules = yield from items[index - 1][1](ctx, rules)


def _items(ctx: Context, rules: Rules) -> list[Item]:
    """Lists the settings that apply. The ones changed most come first."""
    names: list[Item] = [
        (f"{player.name}: {short_name(rules, player)}", partial(_player, player=player))
        for player in rules.players
    ]
    starts = [f"{side_name(rules, side)} {rules.starts[side]:+}" for side in Side if rules.starts[side]]
    items: list[Item] = [
        _game_item(rules),
        *names[:2],
        *_table_items(rules, is_target=True),
        *_frames_item(rules),
        (f"Handicap: {', '.join(starts) or 'none'}", _start),
        (f"Break: {side_name(rules, rules.first_break)}", _first_break),
        ("Doubles" if names[2:] else "Singles", _doubles),
        *names[2:],
        *_table_items(rules),
    ]
    if rules.miss == "rated":
        for player in rules.players:
            label = f"{short_name(rules, player)} rated {rules.ratings[player]}"
            items.append((label, partial(rate, player=player)))
    notes = dict(rules.notes)
    items += [(f"{tag}: {notes.get(tag, 'none')}", partial(_note, tag=tag)) for tag in ("Venue", "Event")]
    today = ctx.club.date(ctx.deadlines.now)
    return [*items, (f"Date: {today.date() if today else 'unknown'}", _date)]


def _game_item(rules: Rules) -> Item:
    return f"Game: {GAME.show(rules.game)}", _game


def _frames_item(rules: Rules, may_be_open: bool = True) -> list[Item]:
    """Offers the number of frames, unless the game settles it."""
    label = (
        f"Best of {rules.best_of}" if rules.best_of else f"{rules.unit.title()}s: {rules.play_all or 'open'}"
    )
    label = f"{label}, aggregate" if rules.aggregate else label
    return [] if is_timed_game(rules) else [(label, partial(_frames, may_be_open=may_be_open))]


def _table_items(rules: Rules, is_target: bool = False) -> list[Item]:
    """Makes an item for each labelled setting that this game leaves open. The target is listed apart."""
    return [
        (f"{row.label_in(rules)}: {row.kind.show(row.value_in(rules))}", partial(_setting, row=row))
        for row in labelled_settings()
        if row.is_offered(rules) and (row.field == "target") == is_target
    ]


def _setting(ctx: Context, rules: Rules, row: MatchSetting) -> Dialog[Rules]:
    value = yield from ask_value(ctx, row.label_in(rules), row.kind, row.value_in(rules))
    return row.set_in(rules, value)


def _first_break(ctx: Context, rules: Rules) -> Dialog[Rules]:
    return replace(rules, first_break=(yield from one_of(ctx, "Who breaks first?", _sides(rules))))


def _player(ctx: Context, rules: Rules, player: Player) -> Dialog[Rules]:
    return with_players(ctx, rules, (yield from choose_player(ctx, rules, player)))


def _game(ctx: Context, rules: Rules) -> Dialog[Rules]:
    game = yield from ask_value(ctx, "Which game?", GAME, rules.game)
    changed = with_game(rules, game, ctx.house.settings)
    return changed if rules.is_snooker else with_todays_roster(ctx, changed)


def _frames(ctx: Context, rules: Rules, may_be_open: bool) -> Dialog[Rules]:
    usual = (0, 1, 3, 5, 7, 9)
    labels = ["Open-ended" if may_be_open else None, *(f"Best of {count}" for count in usual[1:]), "More"]
    aggregate = "On aggregate" if rules.counts_balls else None
    index = yield from pick(ctx, f"How many {rules.unit}s?", [*labels, "Play them all", aggregate])
    rules = replace(rules, aggregate=index == len(labels) + 1)
    if index < len(usual):
        return replace(rules, best_of=usual[index], play_all=0)
    if index < len(labels):
        best_of = yield from ask_in_range(ctx, "Best of", BEST_OF._replace(least=1), max(11, rules.best_of))
        if best_of % 2 == 0:
            raise Refused("Best of is an odd number")
        return replace(rules, best_of=best_of, play_all=0)
    title = f"{rules.unit.title()}s"
    frames = yield from ask_in_range(ctx, title, PLAY_ALL._replace(least=1), rules.play_all or 2)
    return replace(rules, best_of=0, play_all=frames)


def _sides(rules: Rules) -> list[tuple[Side, str]]:
    return [(side, side_name(rules, side)) for side in Side]


def _start(ctx: Context, rules: Rules) -> Dialog[Rules]:
    labels = [f"{name}: {rules.starts[side]}" for side, name in _sides(rules)]
    index = yield from pick(ctx, f"Who gets a start in each {rules.unit}?", [*labels, "Nobody"])
    if index == len(Side):
        return replace(rules, starts=(0, 0))
    side, name = _sides(rules)[index]
    start = yield from ask_in_range(ctx, f"Start for {name}", START, rules.starts[side])
    return replace(rules, starts=with_side(rules.starts, side, start))


def _doubles(ctx: Context, rules: Rules) -> Dialog[Rules]:
    count = yield from one_of(ctx, "How many players?", [(2, "Singles"), (4, "Doubles")])
    return with_players(ctx, rules, replace(rules, names=(*rules.names, "", "")[:count]))


def _note(ctx: Context, rules: Rules, tag: str) -> Dialog[Rules]:
    text = yield from spell(ctx, tag)
    return replace(rules, notes=tuple(note for note in (dict(rules.notes) | {tag: text}).items() if note[1]))


def _date(ctx: Context, rules: Rules) -> Dialog[Rules]:
    yield from club.set_date(ctx)
    return rules
