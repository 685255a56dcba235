"""The beam's edges, timed by an interrupt: a garbage collection can outlast a fast ball."""

import time

from machine import Pin

import pins
from ticks import Ticks

SLOTS = 64


class Beam:
    def __init__(self) -> None:
        self._pin = Pin(pins.BEAM, Pin.IN, Pin.PULL_UP)
        self._times = [time.ticks_ms()] * SLOTS
        self._levels = [0] * SLOTS
        # Only the interrupt moves the head, and only the loop moves the tail.
        self._head = 0
        self._tail = 0
        time.sleep_ms(1)
        self.is_blocked = not self._pin.value()
        self._pin.irq(self._note_edge, Pin.IRQ_FALLING | Pin.IRQ_RISING, hard=True)

    def next_edge(self) -> tuple[Ticks, bool] | None:
        """Returns the next edge that is waiting: its time, and whether the beam was then blocked."""
        while self._tail != self._head:
            at, level = self._times[self._tail], self._levels[self._tail]
            self._tail = (self._tail + 1) % SLOTS
            if self.is_blocked == bool(level):
                self.is_blocked = not level
                return at, self.is_blocked
        # Chatter can fill the slots and lose the last edge.
        if self.is_blocked == bool(self._pin.value()) and self._tail == self._head:
            self.is_blocked = not self.is_blocked
            return time.ticks_ms(), self.is_blocked
        return None

    def _note_edge(self, pin: Pin) -> None:
        """Records an edge. This is a hard interrupt, so it must not allocate."""
        following = (self._head + 1) % SLOTS
        if following != self._tail:
            self._times[self._head] = time.ticks_ms()
            self._levels[self._head] = pin.value()
            self._head = following
