"""Keeps one panel's picture up to date: draws the newest view, turns its pages and shifts it about."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate

from PIL import Image

from scoreboard.model.view import View
from scoreboard.screens.cells import Box, Cell, Page, Scene
from scoreboard.screens.painters import BitPainter, BoxPainter, Shift, Tile

SHIFT_SECONDS = 120
SHIFTS = ((0, 0), (1, 0), (2, 0), (2, 1), (1, 1), (0, 1))
"""An OLED's picture walks this ring against burn-in, so its layout leaves two columns and a row free."""

_EARLY = 1e-6
"""Added to the time, so that rounding cannot make a call at `wakes_at` too early."""
_NO_FIGURES = str.maketrans("", "", "0123456789")


class Screen:
    def __init__(
        self, painter: BitPainter | BoxPainter, lay_out: Callable[[View], Scene], is_oled: bool = False
    ) -> None:
        self.wakes_at: float | None = None
        """When `draw` should next be called with the same view."""
        self.cells: Sequence[Cell] = ()
        """What the picture shows."""
        self.lay_out = lay_out
        self._painter = painter
        self._is_oled = is_oled
        self._view: View | None = None
        self._scene = Scene(())
        self._opened_at: float | None = None
        self._first_page_at = 0.0
        self._page_ends: list[float] = []

    @property
    def image(self) -> Image.Image:
        return self._painter.image

    def draw(self, view: View, now: float) -> list[Box]:
        """Brings the image up to date, and returns the boxes that may have changed."""
        shift = self.arrange(view, now)
        return self._painter.paint(self.cells, shift)

    def columns(self, view: View, now: float) -> bytes:
        """Returns the picture in a 128x64 controller's own bytes. Its driver calls this, not `draw`."""
        assert isinstance(self._painter, BitPainter)
        shift = self.arrange(view, now)
        return self._painter.columns(self.cells, shift)

    def tiles(self, view: View, now: float, is_whole: bool = False) -> list[tuple[int, int, Tile]]:
        """Returns the left, top and tile of each changed part. A monitor's driver calls this, not `draw`."""
        assert isinstance(self._painter, BoxPainter)
        self.arrange(view, now)
        return self._painter.tiles(self.cells, is_whole)

    def arrange(self, view: View, now: float) -> Shift:
        """Sets `cells` and `wakes_at`, and returns the burn-in shift."""
        if view != self._view:
            self._open(view, now)
        self.wakes_at = None
        self.cells = self._scene.cells
        if self._scene.pages:
            self.cells = [*self.cells, *self._turn(view, now).cells]
        return self._walk(view, now)

    def _open(self, view: View, now: float) -> None:
        if view.pattern:
            scene = Scene(_pattern(self._painter.mode, self._painter.size, view.pattern))
        elif view.is_asleep and self._is_oled and not view.lesson:
            scene = Scene(())
        else:
            scene = self.lay_out(view)
        # A clock ticks under a prompt, and must not start it again.
        if scene.pages != self._scene.pages:
            old = self._view if self._page_ends else None
            if old and _is_progress(old, view):
                self._first_page_at = now - (now - self._first_page_at) % self._page_ends[-1]
            elif not (old and _is_tick(old, view)):
                self._first_page_at = now
            self._page_ends = list(accumulate([page.seconds for page in scene.pages]))
        self._view, self._scene = view, scene

    def _turn(self, view: View, now: float) -> Page:
        _, pages, rounds, rest, afterwards, turns_asleep = self._scene
        if (view.is_asleep and not turns_asleep) or (len(pages) == 1 and not afterwards):
            return pages[rest]
        began, ends = self._first_page_at, self._page_ends
        if rounds is not None and now + _EARLY >= began + rounds * ends[-1]:
            if not afterwards:
                return pages[rest]
            began += rounds * ends[-1]
            pages, ends = afterwards, list(accumulate([page.seconds for page in afterwards]))
        done, within = divmod(max(now - began + _EARLY, 0), ends[-1])
        index = bisect_right(ends, within)
        self.wakes_at = began + done * ends[-1] + ends[index]
        return pages[index]

    def _walk(self, view: View, now: float) -> Shift:
        if not self._is_oled or view.is_asleep or view.pattern:
            return 0, 0
        if self._opened_at is None:
            self._opened_at = now
        steps = int((now - self._opened_at + _EARLY) // SHIFT_SECONDS)
        due = self._opened_at + (steps + 1) * SHIFT_SECONDS
        self.wakes_at = due if self.wakes_at is None else min(self.wakes_at, due)
        across, down = SHIFTS[steps % len(SHIFTS)]
        # A question needs all eight lines of text.
        return across, 0 if view.question else down


def _is_progress(old: View, new: View) -> bool:
    """Tells whether only a notice's figures have changed, which must not start the pages again."""
    return (
        old.notice != new.notice
        and old.notice.translate(_NO_FIGURES) == new.notice.translate(_NO_FIGURES)
        and _at_time_of(new, old)._replace(notice=new.notice) == new
    )


def _is_tick(old: View, new: View) -> bool:
    """Tells whether only the clocks have changed."""
    # This cheap test spares a match with no clocks the comparison of whole views.
    has_ticked = old.shot_clock != new.shot_clock or old.frame_clock != new.frame_clock
    return has_ticked and _at_time_of(new, old) == new


def _at_time_of(new: View, old: View) -> View:
    """Returns the old view with the new one's clocks."""
    return old._replace(minutes=new.minutes, shot_clock=new.shot_clock, frame_clock=new.frame_clock)


def _pattern(mode: str, size: tuple[int, int], pattern: str) -> list[Cell]:
    black, white = ((0, 0, 0), (255, 255, 255)) if mode == "RGB" else (0, 255)
    return [Cell(0, 0, *size, black), Cell(0, 0, *size, white, _chequers, (size, pattern))]


def _chequers(size: tuple[int, int], pattern: str) -> Image.Image:
    width, height = size
    pair = {"lit": b"\xff\xff", "even": b"\xff\x00", "odd": b"\x00\xff"}[pattern]
    rows = (pair * width)[:width] + (pair[::-1] * width)[:width]
    return Image.frombytes("L", size, rows * (height // 2 + 1))
