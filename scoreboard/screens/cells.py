"""Defines what a layout returns. Cells are plain values, so two pictures compare without drawing either."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from PIL import Image

Box = tuple[int, int, int, int]
Ink = int | tuple[int, int, int]


class Cell(NamedTuple):
    """One thing on the screen. A later cell lies over an earlier one."""

    left: int
    top: int
    right: int
    bottom: int
    ink: Ink | None
    """`None` when the stencil is a picture with its own colours."""
    stencil: Callable[..., Image.Image] | None = None
    """Returns the mask, which is the size of the cell. Without one the cell is solid."""
    arguments: tuple[Hashable, ...] = ()

    def moved(self, across: int, down: int) -> "Cell":
        return Cell(self.left + across, self.top + down, self.right + across, self.bottom + down, *self[4:])


class Page(NamedTuple):
    cells: Sequence[Cell]
    seconds: float = 0.0


class Scene(NamedTuple):
    """The cells that stand still, and the pages that take turns over them."""

    cells: Sequence[Cell]
    pages: Sequence[Page] = ()
    rounds: int | None = None
    """How often the pages go round. `None` keeps them turning until the board sleeps."""
    rest: int = 0
    """The page that stays after the last round, and while the board sleeps."""
    afterwards: Sequence[Page] = ()
    """Pages that take that page's place after the last round, and keep turning until the board sleeps."""
    turns_asleep: bool = False
    """The pages keep turning while the board sleeps."""


class Words(NamedTuple):
    """One page of one part of the screen."""

    cells: list[Cell]
    text: str


def in_step(*parts: Sequence[Words]) -> list[Page]:
    """Joins the pages of several parts of the screen, so that they turn together."""
    pages = []
    for index in range(max(map(len, parts))):
        cells, read = [], ""
        for part in filter(None, parts):
            cells += part[index % len(part)].cells
            read += part[index % len(part)].text
        pages.append(Page(cells, max(reading_time(read), 2.5)))
    return pages


def as_pages(scene: Scene, least: float) -> list[Page]:
    """Turns a scene into whole pictures, each shown for at least `least` seconds."""
    return [Page([*scene.cells, *page.cells], max(page.seconds, least)) for page in scene.pages]


def rounds_for(faults: Sequence[Words]) -> int | None:
    """Returns how often the pages go round: three times, or for ever if the faults need several."""
    return None if len(faults) > 1 else 3


def reading_time(text: str, glance: float = 0.75) -> float:
    """Returns the seconds that a page needs, for a player who glances up from the table."""
    return glance + len(text) / 20
