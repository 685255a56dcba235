"""Setting up a match: one list of every setting, which starts from the last match's."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from scoreboard.menu import club
from scoreboard.menu.choose_players import choose_player, rate
from scoreboard.menu.pages import number, one_of, pick, spell
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Cancelled, Dialog
from scoreboard.referee.handicaps import with_players
from scoreboard.referee.turns import next_match
from scoreboard.referee.wording import short_name, side_name
from scoreboard.snooker import Player, Rules, Side, tags
from scoreboard.snooker.rules import FULL_RACK, GAMES
from scoreboard.snooker.table import with_side
from scoreboard.snooker.tags import HIGHEST_MISS_LIMIT, HIGHEST_START, LONGEST_MATCH

Edit = Callable[[Context, Rules], Dialog[Rules]]
Setting = tuple[str, Edit]
"""A label that shows the present value, and what changes it."""

GAME_NAMES = [(game, game.title()) for game in GAMES]
MISS_RULES = [("rated", "By rating"), ("called", "Called by referee"), ("off", "No miss rule")]
LONGEST_SHOT = 300
LONGEST_FRAME = 180
_AFTER_LAST_RED = [(True, "Any colour"), (False, "The yellow")]


def set_up(ctx: Context) -> Dialog[None]:
    index = 0
    while True:
        rules = next_match(ctx)
        settings = _settings(ctx, rules)
        index = yield from pick(ctx, "New match", ["Start", *(label for label, _ in settings)], index)
        if index == 0:
            ctx.scorer.begin(rules)
            return
        with ctx.reply.refusing(), suppress(Cancelled):
            _, edit = settings[index - 1]
            ctx.draft.keep((yield from edit(ctx, rules)))


def new_game(ctx: Context) -> Dialog[None]:
    ctx.scorer.begin(ctx.house.walk_up(ctx.rules))
    # It asks nothing, but every item of the menu is a dialog.
    yield from ()


def edit_format(ctx: Context, title: str, rules: Rules) -> Dialog[Rules]:
    """The settings that every match of a team night shares."""
    index = 0
    while True:
        # A match that never ended would never lead to the next pairing.
        rules = rules if rules.best_of or rules.play_all else replace(rules, play_all=1)
        settings = [
            _game_setting(rules),
            *_frames_setting(rules, may_be_open=False),
            *_rule_settings(rules),
            *_clock_setting(rules),
        ]
        index = yield from pick(ctx, title, ["Start", *(label for label, _ in settings)], index)
        if index == 0:
            return rules
        with suppress(Cancelled):
            rules = yield from settings[index - 1][1](ctx, rules)


def _settings(ctx: Context, rules: Rules) -> list[Setting]:
    """Each setting that applies. The ones changed most come first."""
    names: list[Setting] = [
        (f"{player.name}: {short_name(rules, player)}", partial(_player, player=player))
        for player in rules.players
    ]
    starts = [f"{side_name(rules, side)} {rules.starts[side]:+}" for side in Side if rules.starts[side]]
    first_break = _choice("first_break", "Who breaks first?", _sides(rules))
    settings: list[Setting] = [
        _game_setting(rules),
        *names[:2],
        *_frames_setting(rules),
        (f"Handicap: {', '.join(starts) or 'none'}", _start),
        (f"Break: {side_name(rules, rules.first_break)}", first_break),
        ("Doubles" if names[2:] else "Singles", _doubles),
        *names[2:],
        *_rule_settings(rules),
    ]
    if rules.miss == "rated":
        for player in rules.players:
            label = f"{short_name(rules, player)} rated {rules.ratings[player]}"
            settings.append((label, partial(rate, player=player)))
    notes = dict(rules.notes)
    settings += [(f"{tag}: {notes.get(tag, 'none')}", partial(_note, tag=tag)) for tag in ("Venue", "Event")]
    today = ctx.club.date(ctx.deadlines.now)
    return [*settings, (f"Date: {today.date() if today else 'unknown'}", _date), *_clock_setting(rules)]


def _game_setting(rules: Rules) -> Setting:
    return f"Game: {rules.game.title()}", _game


def _frames_setting(rules: Rules, may_be_open: bool = True) -> list[Setting]:
    """What a game settles for itself is not offered, here or below."""
    label = f"Best of {rules.best_of}" if rules.best_of else f"Frames: {rules.play_all or 'open'}"
    label = f"{label}, aggregate" if rules.aggregate else label
    return [] if GAMES[rules.game].best_of else [(label, partial(_frames, may_be_open=may_be_open))]


def _rule_settings(rules: Rules) -> list[Setting]:
    game, settings = GAMES[rules.game], []
    if game.reds == FULL_RACK and not game.frame_clock:
        settings.append((f"Reds: {rules.reds}", _number("reds", "Reds", 1, FULL_RACK, (1, 5))))
    if tags.may_have_miss(rules):
        settings.append((f"Miss: {rules.miss}", _choice("miss", "Foul and a Miss", MISS_RULES)))
    if rules.miss != "off" and not game.miss_limit:
        edit = _number("miss_limit", "Miss limit, 0 for none", 0, HIGHEST_MISS_LIMIT, (1,))
        settings.append((f"Miss limit: {rules.miss_limit or 'none'}", edit))
    if tags.may_skip_last_colour(rules):
        edit = _choice("colour_after_last_red", "What follows the last red?", _AFTER_LAST_RED)
        settings.append((f"After last red: {'colour' if rules.colour_after_last_red else 'yellow'}", edit))
    return settings


def _clock_setting(rules: Rules) -> list[Setting]:
    lengths = [
        f"{length} {unit}" for length, unit in ((rules.shot_clock, "s"), (rules.frame_clock, "min")) if length
    ]
    return [] if GAMES[rules.game].frame_clock else [(f"Clocks: {', '.join(lengths) or 'none'}", _clocks)]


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
    return ctx.house.with_game(rules, (yield from one_of(ctx, "Which game?", GAME_NAMES)))


def _frames(ctx: Context, rules: Rules, may_be_open: bool) -> Dialog[Rules]:
    usual = (0, 1, 3, 5, 7, 9)
    labels = ["Open-ended" if may_be_open else None, *(f"Best of {count}" for count in usual[1:]), "More"]
    index = yield from pick(ctx, "How many frames?", [*labels, "Play them all", "On aggregate"])
    rules = replace(rules, aggregate=index == len(labels) + 1)
    if index < len(usual):
        return replace(rules, best_of=usual[index], play_all=0)
    if index < len(labels):
        best_of = yield from number(ctx, "Best of", max(11, rules.best_of), 1, LONGEST_MATCH, (2, 10))
        return replace(rules, best_of=best_of, play_all=0)
    frames = yield from number(ctx, "Frames", rules.play_all or 2, 1, tags.MOST_FRAMES, (1, 5))
    return replace(rules, best_of=0, play_all=frames)


def _clocks(ctx: Context, rules: Rules) -> Dialog[Rules]:
    shot = yield from number(ctx, "Seconds a shot, 0 for none", rules.shot_clock, 0, LONGEST_SHOT, (5, 30))
    frame = yield from number(
        ctx, "Minutes a frame, 0 for none", rules.frame_clock, 0, LONGEST_FRAME, (5, 30)
    )
    return replace(rules, shot_clock=shot, frame_clock=frame)


def _sides(rules: Rules) -> list[tuple[Side, str]]:
    return [(side, side_name(rules, side)) for side in Side]


def _start(ctx: Context, rules: Rules) -> Dialog[Rules]:
    labels = [f"{name}: {rules.starts[side]}" for side, name in _sides(rules)]
    index = yield from pick(ctx, "Who gets a start in each frame?", [*labels, "Nobody"])
    if index == len(Side):
        return replace(rules, starts=(0, 0))
    side, name = _sides(rules)[index]
    start = yield from number(
        ctx, f"Start for {name}", rules.starts[side], -HIGHEST_START, HIGHEST_START, (1, 7, 10)
    )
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
