"""Shortens the players' names to a width in a font."""

from functools import lru_cache

from scoreboard.model.names import for_panel
from scoreboard.screens.fonts import Font

Names = tuple[tuple[str, ...], tuple[str, ...]]


@lru_cache(32)
def shorten(names: Names, font: Font, width: int) -> Names:
    """Returns each name in its fullest form that fits `width` and could not be another player's."""
    everyone = [*names[0], *names[1]]

    def short(name: str) -> str:
        return for_panel(name, everyone, lambda form: font.width(form) <= width)

    return tuple(map(short, names[0])), tuple(map(short, names[1]))


def shorten_teams(teams: tuple[str, str], font: Font, width: int) -> tuple[str, str]:
    (a,), (b,) = shorten((teams[:1], teams[1:]), font, width)
    return a, b
