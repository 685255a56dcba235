"""Setting up a match: one list of every setting, which starts from the last match's."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from scoreboard.referee.desk import Desk
from scoreboard.referee.dialog import Dialog
from scoreboard.referee.menu import choose_players, club
from scoreboard.referee.menu.pages import number, pick, spell
from scoreboard.referee.turns import rematch
from scoreboard.referee.wording import short_name, side_name
from scoreboard.snooker import Rules, Side
from scoreboard.snooker.rules import FULL_RACK, GAMES, MissRule
from scoreboard.snooker.table import with_side
from scoreboard.snooker.tags import (
    HIGHEST_MISS_LIMIT,
    HIGHEST_START,
    LONGEST_MATCH,
    may_have_miss,
    may_skip_last_colour,
)

Edit = Callable[[Desk, Rules], Dialog[Rules]]
T = TypeVar("T")

_MISS_RULES: dict[MissRule, str] = {
    "rated": "By rating",
    "called": "Called by referee",
    "off": "No miss rule",
}


def set_up(desk: Desk) -> Dialog[bool]:
    index: int | None = 0
    while True:
        rules = desk.draft or rematch(desk.rules)
        settings = _settings(desk, rules)
        index = yield from pick(desk, "New match", ["Start", *(label for label, _ in settings)], index or 0)
        if index is None:
            return False
        if index == 0:
            desk.begin(rules)
            return True
        desk.draft = yield from settings[index - 1][1](desk, rules)


def _settings(desk: Desk, rules: Rules) -> list[tuple[str, Edit]]:
    """Each setting that applies, with its value in its label. The ones changed most come first."""
    names: list[tuple[str, Edit]] = [
        (f"{player.name}: {short_name(rules, player)}", partial(choose_players.choose_player, player=player))
        for player in rules.players
    ]
    starts = [f"{side_name(rules, side)} +{rules.starts[side]}" for side in Side if rules.starts[side]]
    settings: list[tuple[str, Edit]] = [
        (f"Game: {rules.game.capitalize()}", _game),
        *names[:2],
        (f"Best of {rules.best_of}" if rules.best_of else "Frames: open", _best_of),
        (f"Handicap: {', '.join(starts) or 'none'}", _start),
        (f"Break: {side_name(rules, rules.first_break)}", _break),
        ("Doubles" if names[2:] else "Singles", _doubles),
        *names[2:],
        (f"Reds: {rules.reds}", _reds),
    ]
    if may_have_miss(rules):
        settings.append((f"Miss: {rules.miss}", _miss))
    if rules.miss != "off":
        settings.append((f"Miss limit: {rules.miss_limit or 'none'}", _miss_limit))
    if rules.miss == "rated":
        settings += [
            (
                f"{short_name(rules, player)} rated {rules.ratings[player]}",
                partial(choose_players.rate, player=player),
            )
            for player in rules.players
        ]
    if may_skip_last_colour(rules):
        settings.append(
            (f"After last red: {'colour' if rules.colour_after_last_red else 'yellow'}", _last_red)
        )
    notes = dict(rules.notes)
    settings += [(f"{tag}: {notes.get(tag, 'none')}", partial(_note, tag=tag)) for tag in ("Venue", "Event")]
    today = desk.club.date(desk.now)
    return [*settings, (f"Date: {today.date() if today else 'unknown'}", _date)]


def _one_of(desk: Desk, title: str, options: Sequence[tuple[T, str]], current: T) -> Dialog[T]:
    index = yield from pick(desk, title, [label for _, label in options])
    return current if index is None else options[index][0]


def _game(desk: Desk, rules: Rules) -> Dialog[Rules]:
    game = yield from _one_of(desk, "Which game?", [(game, game.capitalize()) for game in GAMES], rules.game)
    if game == rules.game:
        return rules
    kept = ("reds", "best_of", "first_break", "starts", "names", "ratings", "notes")
    return replace(GAMES[game], **{field: getattr(rules, field) for field in kept})


def _best_of(desk: Desk, rules: Rules) -> Dialog[Rules]:
    options = [(0, "Open-ended"), *((count, f"Best of {count}") for count in (1, 3, 5, 7, 9)), (-1, "More")]
    best_of = yield from _one_of(desk, "How many frames?", options, rules.best_of)
    if best_of < 0:
        best_of = (
            yield from number(desk, "Best of", max(11, rules.best_of), 1, LONGEST_MATCH, (2, 10))
        ) or rules.best_of
    return replace(rules, best_of=best_of)


def _sides(rules: Rules) -> list[tuple[Side, str]]:
    return [(side, side_name(rules, side)) for side in Side]


def _start(desk: Desk, rules: Rules) -> Dialog[Rules]:
    labels = [f"{name}: {rules.starts[side]}" for side, name in _sides(rules)]
    index = yield from pick(desk, "Who gets a start in each frame?", [*labels, "Nobody"])
    if index is None:
        return rules
    if index == len(Side):
        return replace(rules, starts=(0, 0))
    side = Side(index)
    start = yield from number(
        desk, f"Start for {side_name(rules, side)}", rules.starts[side], 0, HIGHEST_START, (1, 7, 10)
    )
    return rules if start is None else replace(rules, starts=with_side(rules.starts, side, start))


def _break(desk: Desk, rules: Rules) -> Dialog[Rules]:
    return replace(
        rules, first_break=(yield from _one_of(desk, "Who breaks first?", _sides(rules), rules.first_break))
    )


def _doubles(desk: Desk, rules: Rules) -> Dialog[Rules]:
    count = yield from _one_of(desk, "How many players?", [(2, "Singles"), (4, "Doubles")], len(rules.names))
    return choose_players.with_players(desk, rules, replace(rules, names=(*rules.names, "", "")[:count]))


def _reds(desk: Desk, rules: Rules) -> Dialog[Rules]:
    return replace(
        rules, reds=(yield from number(desk, "Reds", rules.reds, 1, FULL_RACK, (1, 5))) or rules.reds
    )


def _miss(desk: Desk, rules: Rules) -> Dialog[Rules]:
    return replace(
        rules, miss=(yield from _one_of(desk, "Foul and a Miss", list(_MISS_RULES.items()), rules.miss))
    )


def _miss_limit(desk: Desk, rules: Rules) -> Dialog[Rules]:
    limit = yield from number(desk, "Miss limit, 0 for none", rules.miss_limit, 0, HIGHEST_MISS_LIMIT, (1,))
    return rules if limit is None else replace(rules, miss_limit=limit)


def _last_red(desk: Desk, rules: Rules) -> Dialog[Rules]:
    options = [(True, "Any colour"), (False, "The yellow")]
    follows = yield from _one_of(desk, "What follows the last red?", options, rules.colour_after_last_red)
    return replace(rules, colour_after_last_red=follows)


def _note(desk: Desk, rules: Rules, tag: str) -> Dialog[Rules]:
    if (text := (yield from spell(desk, tag))) is None:
        return rules
    return replace(rules, notes=tuple(note for note in (dict(rules.notes) | {tag: text}).items() if note[1]))


def _date(desk: Desk, rules: Rules) -> Dialog[Rules]:
    yield from club.set_date(desk)
    return rules
