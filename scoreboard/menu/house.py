"""The house settings, for an owner who has only the keys."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from scoreboard.menu.new_match import GAME_NAMES, MISS_RULES
from scoreboard.menu.pages import READING_TIME, number, one_of, pick, spell
from scoreboard.model.inputs import SetHouse
from scoreboard.referee import changes
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Cancelled, Dialog
from scoreboard.snooker.tags import HIGHEST_MISS_LIMIT, HIGHEST_START

USUAL_MISS_LIMIT = 3

_AS_LAST = (None, "As last played")
_HANDICAPS = [("net", "The difference"), ("both", "Both on the board")]
_BRIGHTNESS = [*((share, f"{share}%") for share in (10, 25, 50, 75, 100)), (None, "As installed")]
_SOUND = [(True, "On"), (False, "Off")]


def edit(ctx: Context) -> Dialog[None]:
    """Each change is saved at once."""
    index = 0
    while True:
        settings = _settings(ctx)
        index = yield from pick(
            ctx, "House settings", [label for label, _, _ in settings], index, patience=READING_TIME
        )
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

    def cap() -> Dialog[int]:
        return number(ctx, "Handicap cap", house.handicap_cap, 0, HIGHEST_START, (1, 7, 10))

    miss_limit = _AS_LAST[1] if house.miss_limit is None else house.miss_limit or "none"
    return [
        choice("Game", "game", [*GAME_NAMES, _AS_LAST]),
        choice("Miss", "miss", [*MISS_RULES, _AS_LAST]),
        (f"Miss limit: {miss_limit}", "miss_limit", lambda: _miss_limit(ctx)),
        choice("Handicaps", "handicaps", _HANDICAPS),
        (f"Handicap cap: {house.handicap_cap or 'none'}", "handicap_cap", cap),
        choice("Brightness", "brightness", _BRIGHTNESS),
        choice("Sound", "sound", _SOUND),
        (f"Table: {house.name or 'as installed'}", "name", lambda: spell(ctx, "Table")),
    ]


def _miss_limit(ctx: Context) -> Dialog[int | None]:
    choice = yield from pick(ctx, "Miss limit", ["A limit", "None", _AS_LAST[1]])
    if choice == 0:
        limit = ctx.house.settings.miss_limit or USUAL_MISS_LIMIT
        return (yield from number(ctx, "Miss limit", limit, 1, HIGHEST_MISS_LIMIT, (1,)))
    return 0 if choice == 1 else None
