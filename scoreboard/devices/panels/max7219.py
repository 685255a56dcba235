"""A 64 by 16 LED matrix: two rows of eight MAX7219 modules, in one chain.

Each transfer sets one register in every chip, and its first two bytes end up in the last chip.
"""

from collections.abc import Sequence
from operator import itemgetter

from luma.led_matrix.device import max7219
from PIL.Image import Image, Transpose

from scoreboard.config.settings import Panel
from scoreboard.devices.panels.bus import PanelBus, start_up_of
from scoreboard.model.view import View
from scoreboard.screens import Screen
from scoreboard.screens.cells import Box

CHIPS = 16
FIRST_DIGIT = 0x01
SHUTDOWN = 0x0C


class Max7219:
    size = (64, 16)

    def __init__(self, bus: PanelBus, panel: Panel) -> None:
        self._bus = bus
        self._digits: list[tuple[int, ...]] = []
        self._brightness = 0
        self.set_brightness(panel.brightness)

        # A digit is one line of a module's LEDs. The way the module is turned decides whether that is a
        # row or a column of the picture, and which end each is counted from.
        angle = (panel.block_orientation + (180 if panel.upside_down else 0)) % 360
        self._by_columns = angle in (0, 180)
        self._bit_order = "1;R" if angle in (0, 270) else "1"
        lines = range(8) if angle in (0, 90) else range(7, -1, -1)
        across = range(8) if panel.blocks_reversed != panel.upside_down else range(7, -1, -1)
        chain = [(x, y) for y in ((0, 1) if panel.upside_down else (1, 0)) for x in across]
        self._pickers = [
            itemgetter(*((8 * x + n) * 2 + y if self._by_columns else (8 * y + n) * 8 + x for x, y in chain))
            for n in lines
        ]

    def show(self, screen: Screen, view: View, now: float) -> None:
        self.send(screen.image, screen.draw(view, now))

    def send(self, image: Image, boxes: Sequence[Box]) -> None:
        """Sends the image, which differs from the last only inside the boxes. The first is sent whole."""
        if self._digits and not boxes:
            return
        turned = image.transpose(Transpose.TRANSPOSE) if self._by_columns else image
        packed = turned.tobytes("raw", self._bit_order)
        old, self._digits = self._digits, [pick(packed) for pick in self._pickers]
        if not old:
            self.refresh()
        for digit, values in enumerate(old):
            if values != self._digits[digit]:
                self._send_digit(digit)

    def set_brightness(self, per_cent: int) -> None:
        if per_cent != self._brightness:
            self._brightness = per_cent
            self._start_up = start_up_of(max7219, width=64, height=16, contrast=per_cent * 255 // 100)
            if self._digits:
                self.refresh()

    def refresh(self) -> None:
        """Sends every register again, because noise on a long chain corrupts them."""
        self._start_up.play(self._bus)
        for digit in range(len(self._digits)):
            self._send_digit(digit)
        self._bus.data((SHUTDOWN, 1) * CHIPS)

    def close(self) -> None:
        try:
            if self._digits:
                self._bus.data((SHUTDOWN, 0) * CHIPS)
        finally:
            self._bus.cleanup()

    def _send_digit(self, digit: int) -> None:
        transfer = [FIRST_DIGIT + digit] * (2 * CHIPS)
        transfer[1::2] = self._digits[digit]
        self._bus.data(transfer)
