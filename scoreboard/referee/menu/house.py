"""The house settings, for an owner who has only the keys."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from scoreboard.inputs import SetHouse
from scoreboard.referee import changes
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Cancelled, Dialog
from scoreboard.referee.menu.new_match import GAME_NAMES, MISS_RULES
from scoreboard.referee.menu.pages import number, one_of, pick, spell
from scoreboard.snooker.tags import HIGHEST_MISS_LIMIT, HIGHEST_START

_AS_LAST = (None, "As last played")
_HANDICAPS = [("net", "The difference"), ("both", "Both on the board")]
_BRIGHTNESS = [*((share, f"{share}%") for share in (10, 25, 50, 75, 100)), (None, "As installed")]
_SOUND = [(True, "On"), (False, "Off")]


def edit(ctx: Context) -> Dialog[None]:
    """Each change is saved at once."""
    index = 0
    while True:
        settings = _settings(ctx)
        index = yield from pick(ctx, "House settings", [label for label, _, _ in settings], index)
        _, field, ask = settings[index]
        with ctx.reply.refusing(), suppress(Cancelled):
            value = yield from ask()
            change: dict[str, Any] = {field: None if value == "" else value}
            changes.make(ctx, SetHouse(ctx.deadlines.now, ctx.house.settings._replace(**change)))


def _settings(ctx: Context) -> list[tuple[str, str, Callable[[], Dialog[Any]]]]:
    """Each setting's label, its field in `House`, and what asks for its value."""
    house = ctx.house.settings

    def choice(title: str, field: str, options: list[Any]) -> tuple[str, str, Callable[[], Dialog[Any]]]:
        value = dict(options).get(getattr(house, field), f"{getattr(house, field)}%")
        return f"{title}: {value}", field, lambda: one_of(ctx, title, options)

    def limit(title: str, field: str, most: int) -> tuple[str, str, Callable[[], Dialog[Any]]]:
        value = getattr(house, field) or 0
        return f"{title}: {value or 'none'}", field, lambda: number(ctx, title, value, 0, most, (1, 7, 10))

    return [
        choice("Game", "game", [*GAME_NAMES, _AS_LAST]),
        choice("Miss", "miss", [*MISS_RULES, _AS_LAST]),
        limit("Miss limit", "miss_limit", HIGHEST_MISS_LIMIT),
        choice("Handicaps", "handicaps", _HANDICAPS),
        limit("Handicap cap", "handicap_cap", HIGHEST_START),
        choice("Brightness", "brightness", _BRIGHTNESS),
        choice("Sound", "sound", _SOUND),
        (f"Table: {house.name or 'as installed'}", "name", lambda: spell(ctx, "Table")),
    ]
