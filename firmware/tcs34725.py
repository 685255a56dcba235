"""The colour sensor. To use another chip, replace this file."""

import struct
import time

from machine import I2C, Pin

import pins
from ticks import Ticks

ADDRESS = 0x29
COMMAND = 0xA0  # With auto-increment.
ENABLE, ATIME, PERS, CONTROL, ID, STATUS, DATA = 0x00, 0x01, 0x0C, 0x0F, 0x12, 0x13, 0x14
PON, AEN, AIEN = 0x01, 0x02, 0x10
AINT = 0x10
CLEAR_AINT = b"\xe6"
IDS = (0x44, 0x4D, 0x10)  # The data sheet gives the first two. Adafruit's driver also accepts the third.

INTEGRATION = 0xFE  # 4.8 ms, and 2,048 counts at full scale.
GAINS = (1, 4, 16, 60)
GAIN = 1  # Which of those is used for the balls: 0 to 3.
HIGHEST_GAIN = 3
NEARLY_FULL = 1700
PATIENCE_MS = 500


class Sensor:
    """Reads the chip. One that is missing, or stops sampling, is started again twice a second."""

    def __init__(self) -> None:
        self.is_working = False
        self._i2c: I2C | None = None
        self._is_skipping = False
        self._heard_at = time.ticks_ms()
        self._start()

    def read(self, now: Ticks) -> tuple[int, ...] | None:
        """Returns the clear, red, green and blue counts, if there is a fresh sample."""
        try:
            if self._i2c and self._i2c.readfrom_mem(ADDRESS, COMMAND | STATUS, 1)[0] & AINT:
                counts = self._i2c.readfrom_mem(ADDRESS, COMMAND | DATA, 8)
                self._i2c.writeto(ADDRESS, CLEAR_AINT)
                self.is_working = True
                self._heard_at = now
                was_skipping, self._is_skipping = self._is_skipping, False
                return None if was_skipping else struct.unpack("<4H", counts)
        except OSError:
            self._give_up()
        if time.ticks_diff(now, self._heard_at) > PATIENCE_MS:
            self.is_working = False
            self._start()
        return None

    def raise_gain(self, sample: tuple[int, ...]) -> float:
        """Goes to the highest gain, unless light like this would overflow it. Returns the factor."""
        factor = GAINS[HIGHEST_GAIN] / GAINS[GAIN]
        if max(sample[1:]) * factor > NEARLY_FULL:
            return 1
        self._set_gain(HIGHEST_GAIN)
        return factor

    def restore_gain(self) -> None:
        self._set_gain(GAIN)

    def skip_sample(self) -> None:
        """Drops a sample that is waiting and the one in progress, because the light or gain has changed."""
        self._is_skipping = True
        self._heard_at = time.ticks_ms()
        try:
            if self._i2c:
                self._i2c.writeto(ADDRESS, CLEAR_AINT)
        except OSError:
            self._give_up()

    def _set_gain(self, gain: int) -> None:
        try:
            if self._i2c:
                self._i2c.writeto_mem(ADDRESS, COMMAND | CONTROL, bytes((gain,)))
        except OSError:
            self._give_up()
        self.skip_sample()

    def _give_up(self) -> None:
        self.is_working = False
        self._i2c = None

    def _start(self) -> None:
        self._heard_at = time.ticks_ms()
        self._i2c = None
        _free_bus()
        i2c = I2C(0, sda=Pin(pins.SDA), scl=Pin(pins.SCL), freq=400_000, timeout=5000)
        try:
            if i2c.readfrom_mem(ADDRESS, COMMAND | ID, 1)[0] not in IDS:
                return
            # With PERS at 0, AINT marks the end of every cycle.
            for register, value in ((ENABLE, PON), (ATIME, INTEGRATION), (PERS, 0), (CONTROL, GAIN)):
                i2c.writeto_mem(ADDRESS, COMMAND | register, bytes((value,)))
            time.sleep_ms(3)
            i2c.writeto_mem(ADDRESS, COMMAND | ENABLE, bytes((PON | AEN | AIEN,)))
        except OSError:
            return
        self._i2c = i2c
        # If only the Pico was reset, the chip still holds a sample from before.
        self.skip_sample()


def _free_bus() -> None:
    """Clocks the bus until it is free. A chip that was cut off in mid-byte holds SDA low until then."""
    clock = Pin(pins.SCL, Pin.OPEN_DRAIN, Pin.PULL_UP, value=1)
    for level in (0, 1) * 9:
        clock.value(level)
        time.sleep_us(5)
