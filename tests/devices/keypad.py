"""Keys that can be pressed, wired to gpiozero's mock pins."""

import threading
import time

from gpiozero.pins.mock import MockFactory, MockPin

from scoreboard.config.settings import Keys
from scoreboard.devices.keys import SETTLE
from tests.devices.wires import wait_until

FIVE_ROWS = Keys("matrix", rows=(*Keys().rows, 26))
TWENTY_PINS = Keys("direct", pins=(*Keys().pins, 7, 8, 9, 10))


class DirectKeypad:
    def __init__(self, settings=None):
        self.settings = settings or Keys("direct")
        self.factory = MockFactory()

    def down(self, key):
        self.factory.pin(self.settings.pins[key.value - 1]).drive_low()

    def up(self, key):
        self.factory.pin(self.settings.pins[key.value - 1]).drive_high()

    def settle(self):
        time.sleep(SETTLE)


class MatrixKeypad:
    """Plain switches with no diodes, so current finds its way round three corners as it really does."""

    def __init__(self, settings=None):
        self.settings = settings or Keys("matrix")
        self.factory = MockFactory()
        self.closed = set()
        self.changes = 0
        self.has_shorted = False
        self.lock = threading.RLock()
        keypad = self

        class Row(MockPin):
            is_low = False

            def output_with_state(self, state):
                super().output_with_state(state)
                keypad.has_shorted |= bool(state)
                self.is_low = not state
                keypad.conduct()

            def _set_function(self, value):
                super()._set_function(value)
                if self.is_low and value == "input":
                    self.is_low = False
                    keypad.conduct()

        self.rows = [self.factory.pin(number, pin_class=Row) for number in self.settings.rows]
        self.columns = [self.factory.pin(number) for number in self.settings.columns]

    def down(self, *keys):
        with self.lock:
            self.closed |= {divmod(key.value - 1, 4) for key in keys}
            self.conduct()

    def up(self, *keys):
        with self.lock:
            self.closed -= {divmod(key.value - 1, 4) for key in keys}
            self.conduct()

    def settle(self):
        """Waits until the scanner has gone back to rest."""
        wait_until(lambda: all(row.is_low for row in self.rows))

    def conduct(self):
        with self.lock:
            self.changes += 1
            rows, columns = {y for y, row in enumerate(self.rows) if row.is_low}, set()
            for _ in self.closed:
                columns = {x for y, x in self.closed if y in rows}
                rows |= {y for y, x in self.closed if x in columns}
            for x, column in enumerate(self.columns):
                column.drive_low() if x in columns else column.drive_high()
