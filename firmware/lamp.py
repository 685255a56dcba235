"""The white LED, and the check that tells its light from the room's. Times are ticks, in milliseconds."""

from time import ticks_diff

from machine import Pin

import pins
from tcs34725 import Sensor
from ticks import Ticks

CHECK_EVERY = 2000
AFTER_BALL = 500  # A slow ball is still in sight after it has cleared the beam.
TRUST_AFTER = 250  # It is also in sight before it breaks the beam, so a reading counts only once it has aged.
SAMPLES = 6  # With the lamp on, and as many with it off. Several even out the flicker of mains lighting.
PARTS = 16  # A reading is in sixteenths of a count.


class Lamp:
    """Keeps the lamp on, but for a twentieth of a second in each check. A ball cuts a check short."""

    def __init__(self, sensor: Sensor, now: Ticks) -> None:
        self.reading: list[tuple[int, ...]] = []
        """The empty pocket with the lamp on and with it off, or nothing if that is not known."""
        self._pin = Pin(pins.LAMP, Pin.OUT, value=1)
        self._sensor = sensor
        self._untrusted: list[tuple[int, ...]] = []
        self._samples: list[tuple[int, ...]] | None = None
        self._boost = 1.0
        self._since = now
        self._wait = 0

    def interrupt(self, now: Ticks) -> None:
        """Abandons any check and puts off the next, because something is in the beam."""
        if self._samples is not None:
            self._end_check()
        self._untrusted = []
        self._since, self._wait = now, AFTER_BALL

    def go_blind(self, now: Ticks) -> None:
        self.interrupt(now)
        self.reading = []
        self._wait = 0

    def take(self, now: Ticks, sample: tuple[int, ...]) -> bool:
        """Uses the sample for a check if one is running, and returns True if it did."""
        samples = self._samples
        if samples is None:
            waited = ticks_diff(now, self._since)
            if self._untrusted and waited >= TRUST_AFTER:
                self.reading, self._untrusted = self._untrusted, []
            if not 0 <= waited < self._wait:
                self._samples = []
                # The floor is far from the lamp, and may give only a count or two at the balls' gain.
                self._boost = self._sensor.raise_gain(sample)
            return False
        samples.append(sample)
        if len(samples) == SAMPLES:
            self._pin.value(0)
            self._sensor.skip_sample()
        elif len(samples) == 2 * SAMPLES:
            self._end_check()
            self._untrusted = [self._average(samples[:SAMPLES]), self._average(samples[SAMPLES:])]
            self._since, self._wait = now, CHECK_EVERY
        return True

    def _end_check(self) -> None:
        self._samples = None
        self._pin.value(1)
        self._sensor.restore_gain()

    def _average(self, samples: list[tuple[int, ...]]) -> tuple[int, ...]:
        return tuple(round(sum(counts) * PARTS / SAMPLES / self._boost) for counts in zip(*samples))
