"""The simulator's page for a terminal of a given size: a panel in its frame, over the key legend."""

import textwrap

from PIL import Image

from scoreboard.config.settings import PanelType
from scoreboard.devices.terminal.legend import legend
from scoreboard.devices.terminal.pixels import braille, half_blocks
from scoreboard.model.view import Sound, View
from scoreboard.screens import open_screen
from scoreboard.screens.words import clocks, footing
from scoreboard.snooker.text import printable

WIDE_OLED_COLUMNS = 130
MONITOR = (1280, 720)
CAPTION_LINES = 3
CAPTION_VISITS = 4
OLED_LINES = 18
"""The height of an OLED that is drawn in braille, with its frame."""
LED_RED = (255, 0, 0)


class TerminalPage:
    def __init__(self, panel: PanelType | None, font: str, columns: int, lines: int) -> None:
        """Chooses a panel that fits the terminal. A bad font raises ValueError."""
        self._columns, self._lines = columns, lines
        self._title: str = panel or "ssd1322"
        if panel in (None, "ssd1322"):
            panel = "ssd1322" if columns >= WIDE_OLED_COLUMNS else "ssd1306"
        if panel != self._title:
            self._title = f"{panel} (ssd1322 needs {WIDE_OLED_COLUMNS} columns)"
        assert panel
        self._is_matrix = panel == "max7219"
        self._screen = open_screen(panel, MONITOR if panel == "hdmi" else None, font)
        self._legend = legend(columns, lines, OLED_LINES)

    def draw(self, view: View, now: float, sound: Sound | None) -> tuple[list[str], float | None]:
        """Returns the page's lines, and the time at which to draw the same view again."""
        self._screen.draw(view, now)
        image = self._screen.image
        if self._is_matrix:
            leds = Image.new("RGB", image.size)
            leds.paste(LED_RED, mask=image)
            image = leds

        across, down = self._columns - 2, self._lines - 2 - len(self._legend)
        caption = []
        if image.width <= across and image.height <= 2 * down:
            width, rows = image.width, half_blocks(image)
        elif image.width <= 2 * across and image.height <= 4 * down:
            width, rows = image.width // 2, braille(image)
        else:
            # Shrunk, the panel's own lettering is too small to play by.
            caption = _caption(view, self._columns)
            scale = min(across / image.width, 2 * (down - CAPTION_LINES) / image.height)
            width, height = max(int(image.width * scale), 1), max(int(image.height * scale) & ~1, 2)
            rows = half_blocks(image.convert("RGB").resize((width, height), Image.Resampling.BOX))

        heard = f" ♪ {sound.value} " if sound else ""
        lines = [
            f"┌{f' {self._title} ':─<{width}.{width}}┐",
            *(f"│{row}│" for row in rows),
            f"└{heard:─>{width}.{width}}┘",
            *caption,
            *self._legend,
        ]
        return lines[: self._lines], self._screen.wakes_at


def _caption(view: View, columns: int) -> list[str]:
    if asked := view.question:
        answers = [f"{answer.key} {answer.label}" for answer in asked.answers]
        parts = [asked.title, asked.text, asked.hint, *answers, asked.keys]
        visits = ""
    else:
        sides = [f"{' & '.join(names)} {score}" for names, score in zip(view.names, view.scores, strict=True)]
        state = f"is on {view.on}" if view.on else "to play"
        turn = "" if view.striker is None else f"{view.names[view.striker][view.partner]} {state}"
        lesson = [f"{event}? {keys}" for event, keys in view.lesson]
        ending = "" if view.counted or view.frame_over else footing(view)
        visits = "; ".join(visit.text for visit in view.visits[-CAPTION_VISITS:])
        parts = [*sides, turn, *lesson, view.prompt or "".join(view.entries[-1:]), ending]
    # The visits come last, because a caption that is too long loses its end.
    text = printable(" | ".join(filter(None, (*clocks(view), *parts, *view.faults, view.notice, visits))))
    lines = textwrap.wrap(text, max(columns, 10), max_lines=CAPTION_LINES, placeholder="…")
    return lines + [""] * (CAPTION_LINES - len(lines))
