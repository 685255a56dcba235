"""The OLED controllers. Each driver remembers what its chip holds, and sends only what differs."""

from binascii import unhexlify
from collections.abc import Iterator, Sequence

from luma.oled import device as luma
from PIL.Image import Image

from scoreboard.config.settings import Panel
from scoreboard.devices.panels.bus import PanelBus, start_up_of
from scoreboard.model.view import View
from scoreboard.screens import Screen
from scoreboard.screens.cells import Box

DISPLAY_OFF = 0xAE
DISPLAY_ON = 0xAF


class Oled:
    """Does what all the OLEDs share. One stays dark until it has a picture, so stale memory is never seen."""

    size = (128, 64)
    _BLANKS = DISPLAY_OFF
    """The command with which luma's set-up darkens the panel."""

    def __init__(self, bus: PanelBus, panel: Panel) -> None:
        self._bus = bus
        self._panel = panel
        self._brightness = panel.brightness
        self._is_on = False

    def show(self, screen: Screen, view: View, now: float) -> None:
        raise NotImplementedError

    def set_brightness(self, per_cent: int) -> None:
        if per_cent != self._brightness:
            self._brightness = per_cent
            if self._is_on:
                self._set_contrast(per_cent * 255 // 100)

    def refresh(self) -> None:
        """Sends the set-up and the picture again, because SPI cannot tell that a panel has been replugged.

        A panel that is well gets only the values that it already has, so nothing should flicker.
        """
        if self._is_on and self._panel.bus == "spi":
            self._start(_Steady(self._bus, self._BLANKS))

    def sleep(self) -> None:
        """Switches off until the next picture."""
        if self._is_on:
            self._is_on = False
            self._bus.command(DISPLAY_OFF)

    def close(self) -> None:
        try:
            self.sleep()
        finally:
            self._bus.cleanup()

    def _start(self, set_up: PanelBus) -> None:
        """Sets the panel up and sends the whole picture. Waking does this too, in case power was lost."""
        start_up_of(getattr(luma, self._panel.type)).play(set_up)
        self._set_contrast(self._brightness * 255 // 100)
        self._send_whole()
        self._bus.command(DISPLAY_ON)
        self._is_on = True

    def _set_contrast(self, level: int) -> None:
        self._bus.command(0x81, level)

    def _send_whole(self) -> None:
        raise NotImplementedError


class _Steady:
    """Wraps a bus, and drops what would be seen of luma's set-up: its blanking, and its contrast."""

    def __init__(self, bus: PanelBus, blanks: int) -> None:
        self._bus = bus
        self._blanks = blanks
        self._has_ended = False

    def command(self, *values: int) -> None:
        if values[0] in (0x81, 0xC1):
            self._has_ended = True
        elif kept := values[1:] if values[0] == self._blanks else values:
            self._bus.command(*kept)

    def data(self, values: Sequence[int], /) -> None:
        if not self._has_ended:
            self._bus.data(values)

    def cleanup(self) -> None:
        self._bus.cleanup()


_BITS_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_IS_CHANGED = bytes([0] + [1] * 255)
_GAP = bytes(7)
"""Fewer unchanged bytes than this are cheaper to send than a new address."""


class Sh1106(Oled):
    """Drives a chip with eight pages of 128 bytes. A byte is a column of pixels, the top one in bit 0."""

    _held = 0

    def show(self, screen: Screen, view: View, now: float) -> None:
        self.send_columns(screen.columns(view, now))

    def send_columns(self, columns: bytes) -> None:
        """Shows a picture that has eight bytes for each column, from the top."""
        if self._panel.upside_down:
            columns = columns[::-1].translate(_BITS_REVERSED)
        self._pages = pages = b"".join([columns[page::8] for page in range(8)])
        held, self._held = self._held, int.from_bytes(pages)
        if not self._is_on:
            self._start(self._bus)
            return
        changed = (held ^ self._held).to_bytes(1024).translate(_IS_CHANGED)
        end = 0
        while (start := changed.find(1, end)) >= 0:
            page_end = (start | 127) + 1
            if (end := changed.find(_GAP, start, page_end)) < 0:
                end = changed.rfind(1, start, page_end) + 1
            self._send_span(start >> 7, start & 127, pages[start:end])

    def _send_whole(self) -> None:
        for page in range(8):
            self._send_span(page, 0, self._pages[128 * page : 128 * (page + 1)])

    def _send_span(self, page: int, left: int, columns: bytes) -> None:
        left += 2  # The glass is centred on the chip's 132 columns.
        self._bus.command(0xB0 | page, left & 0x0F, 0x10 | left >> 4)
        self._bus.data(columns)


class Ssd1306(Sh1106):
    """Drives an SSD1306 or SSD1309, which has the SH1106's pages but writes them through a window."""

    def _send_whole(self) -> None:
        self._page = -1
        self._bus.command(0x21, 0, 127, 0x22, 0, 7)
        self._bus.data(self._pages)

    def _send_span(self, page: int, left: int, columns: bytes) -> None:
        # The window reaches no further than this page, so the chip stays on it for the next span.
        if page == self._page:
            self._bus.command(0x21, left, left + len(columns) - 1)
        else:
            self._bus.command(0x21, left, left + len(columns) - 1, 0x22, page, page)
            self._page = page
        self._bus.data(columns)


_GREY_AS_HEX = bytes(b"0123456789abcdef"[level >> 4] for level in range(256))
_ROW = 128
_FIRST_COLUMN = 28


class Ssd1322(Oled):
    """Drives a chip with 64 rows of 128 bytes, two pixels to a byte. Its columns are two bytes wide."""

    size = (256, 64)
    _BLANKS = 0xA4
    _held = b""

    def show(self, screen: Screen, view: View, now: float) -> None:
        self.send(screen.image, screen.draw(view, now))

    def send(self, image: Image, boxes: Sequence[Box]) -> None:
        """Sends the image, which differs from the last only inside the boxes. The first is sent whole."""
        if self._is_on and not boxes:
            return
        digits = image.tobytes().translate(_GREY_AS_HEX)
        is_turned = self._panel.upside_down
        old, self._held = self._held, unhexlify(digits[::-1] if is_turned else digits)
        if not self._is_on:
            self._start(self._bus)
            return
        for left, top, right, bottom in boxes:
            if is_turned:
                left, top, right, bottom = 256 - right, 64 - bottom, 256 - left, 64 - top
            box = max(left // 2, 0), max(top, 0), min((right + 1) // 2, _ROW), min(bottom, 64)
            for window in _windows(old, self._held, *box):
                self._send_window(*window)

    def _set_contrast(self, level: int) -> None:
        self._bus.command(0xC1)
        self._bus.data((level,))

    def _send_whole(self) -> None:
        self._send_window(0, 0, _ROW, 64)

    def _send_window(self, left: int, top: int, right: int, bottom: int) -> None:
        bus, held, width = self._bus, self._held, right - left
        bus.command(0x15)
        bus.data((_FIRST_COLUMN + left // 2, _FIRST_COLUMN + right // 2 - 1))
        bus.command(0x75)
        bus.data((top, bottom - 1))
        bus.command(0x5C)
        bus.data(b"".join([held[at : at + width] for at in range(top * _ROW + left, bottom * _ROW, _ROW)]))


def _windows(old: bytes, new: bytes, left: int, top: int, right: int, bottom: int) -> Iterator[Box]:
    """Covers the changes in a box, whose sides are in bytes, by trimming its unchanged edges."""
    if right - left == _ROW and bottom - top > 16:
        # So large a box holds several things, so each band of it is trimmed by itself.
        for y in range(top, bottom, 8):
            yield from _windows(old, new, left, y, right, min(y + 8, bottom))
        return
    start, end = top * _ROW, bottom * _ROW
    while start < end and old[start + left : start + right] == new[start + left : start + right]:
        start += _ROW
    if start >= end:
        return
    while old[end - _ROW + left : end - _ROW + right] == new[end - _ROW + left : end - _ROW + right]:
        end -= _ROW
    while old[start + left : end : _ROW] == new[start + left : end : _ROW]:
        left += 1
    while old[start + right - 1 : end : _ROW] == new[start + right - 1 : end : _ROW]:
        right -= 1
    yield left - left % 2, start // _ROW, right + right % 2, end // _ROW


OLEDS: dict[str, type[Oled]] = {"ssd1322": Ssd1322, "ssd1306": Ssd1306, "ssd1309": Ssd1306, "sh1106": Sh1106}
