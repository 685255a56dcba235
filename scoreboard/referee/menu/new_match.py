"""Setting up a match: one list of every setting, which starts from the last match's."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Cancelled, Dialog
from scoreboard.referee.handicaps import with_players, with_todays_roster
from scoreboard.referee.menu import club
from scoreboard.referee.menu.choose_players import choose_player, rate
from scoreboard.referee.menu.pages import number, one_of, pick, spell
from scoreboard.referee.turns import rematch
from scoreboard.referee.wording import short_name, side_name
from scoreboard.snooker import Player, Rules, Side, tags
from scoreboard.snooker.rules import FULL_RACK, GAMES
from scoreboard.snooker.table import with_side
from scoreboard.snooker.tags import HIGHEST_MISS_LIMIT, HIGHEST_START, LONGEST_MATCH

Edit = Callable[[Context, Rules], Dialog[Rules]]

_MISS_RULES = [("rated", "By rating"), ("called", "Called by referee"), ("off", "No miss rule")]
_AFTER_LAST_RED = [(True, "Any colour"), (False, "The yellow")]


def set_up(ctx: Context) -> Dialog[None]:
    index = 0
    while True:
        rules = ctx.scorer.draft or with_todays_roster(ctx, rematch(ctx.rules))
        settings = _settings(ctx, rules)
        index = yield from pick(ctx, "New match", ["Start", *(label for label, _ in settings)], index)
        if index == 0:
            ctx.scorer.begin(rules)
            return
        with ctx.reply.refusing(), suppress(Cancelled):
            _, edit = settings[index - 1]
            ctx.scorer.keep_draft((yield from edit(ctx, rules)))


def new_game(ctx: Context) -> Dialog[None]:
    ctx.scorer.begin(ctx.house.walk_up(ctx.rules))
    # It asks nothing, but every item of the menu is a dialog.
    yield from ()


def _settings(ctx: Context, rules: Rules) -> list[tuple[str, Edit]]:
    """Each setting that applies, with its value in its label. The ones changed most come first."""
    names: list[tuple[str, Edit]] = [
        (f"{player.name}: {short_name(rules, player)}", partial(_player, player=player))
        for player in rules.players
    ]
    starts = [f"{side_name(rules, side)} +{rules.starts[side]}" for side in Side if rules.starts[side]]
    first_break = _choice("first_break", "Who breaks first?", _sides(rules))
    settings: list[tuple[str, Edit]] = [
        (f"Game: {rules.game.capitalize()}", _game),
        *names[:2],
        (f"Best of {rules.best_of}" if rules.best_of else "Frames: open", _best_of),
        (f"Handicap: {', '.join(starts) or 'none'}", _start),
        (f"Break: {side_name(rules, rules.first_break)}", first_break),
        ("Doubles" if names[2:] else "Singles", _doubles),
        *names[2:],
        (f"Reds: {rules.reds}", _number("reds", "Reds", 1, FULL_RACK, (1, 5))),
    ]
    if tags.may_have_miss(rules):
        settings.append((f"Miss: {rules.miss}", _choice("miss", "Foul and a Miss", _MISS_RULES)))
    if rules.miss != "off":
        edit = _number("miss_limit", "Miss limit, 0 for none", 0, HIGHEST_MISS_LIMIT, (1,))
        settings.append((f"Miss limit: {rules.miss_limit or 'none'}", edit))
    if rules.miss == "rated":
        for player in rules.players:
            label = f"{short_name(rules, player)} rated {rules.ratings[player]}"
            settings.append((label, partial(rate, player=player)))
    if tags.may_skip_last_colour(rules):
        edit = _choice("colour_after_last_red", "What follows the last red?", _AFTER_LAST_RED)
        settings.append((f"After last red: {'colour' if rules.colour_after_last_red else 'yellow'}", edit))
    notes = dict(rules.notes)
    settings += [(f"{tag}: {notes.get(tag, 'none')}", partial(_note, tag=tag)) for tag in ("Venue", "Event")]
    today = ctx.club.date(ctx.deadlines.now)
    return [*settings, (f"Date: {today.date() if today else 'unknown'}", _date)]


def _choice(field: str, title: str, options: Sequence[tuple[Any, str]]) -> Edit:
    def edit(ctx: Context, rules: Rules) -> Dialog[Rules]:
        return replace(rules, **{field: (yield from one_of(ctx, title, options))})

    return edit


def _number(field: str, title: str, least: int, most: int, steps: Sequence[int]) -> Edit:
    def edit(ctx: Context, rules: Rules) -> Dialog[Rules]:
        value: Any = yield from number(ctx, title, getattr(rules, field), least, most, steps)
        return replace(rules, **{field: value})

    return edit


def _player(ctx: Context, rules: Rules, player: Player) -> Dialog[Rules]:
    return with_players(ctx, rules, (yield from choose_player(ctx, rules, player)))


def _game(ctx: Context, rules: Rules) -> Dialog[Rules]:
    game = yield from one_of(ctx, "Which game?", [(game, game.capitalize()) for game in GAMES])
    if game == rules.game:
        return rules
    kept = ("reds", "best_of", "first_break", "starts", "names", "ratings", "notes")
    return replace(ctx.house.applied_to(GAMES[game]), **{field: getattr(rules, field) for field in kept})


def _best_of(ctx: Context, rules: Rules) -> Dialog[Rules]:
    options = [(0, "Open-ended"), *((count, f"Best of {count}") for count in (1, 3, 5, 7, 9)), (-1, "More")]
    best_of = yield from one_of(ctx, "How many frames?", options)
    if best_of < 0:
        best_of = yield from number(ctx, "Best of", max(11, rules.best_of), 1, LONGEST_MATCH, (2, 10))
    return replace(rules, best_of=best_of)


def _sides(rules: Rules) -> list[tuple[Side, str]]:
    return [(side, side_name(rules, side)) for side in Side]


def _start(ctx: Context, rules: Rules) -> Dialog[Rules]:
    labels = [f"{name}: {rules.starts[side]}" for side, name in _sides(rules)]
    index = yield from pick(ctx, "Who gets a start in each frame?", [*labels, "Nobody"])
    if index == len(Side):
        return replace(rules, starts=(0, 0))
    side, name = _sides(rules)[index]
    start = yield from number(ctx, f"Start for {name}", rules.starts[side], 0, HIGHEST_START, (1, 7, 10))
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
