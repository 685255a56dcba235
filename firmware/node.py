"""The parts of a node, and one turn of its loop. Nothing here waits, so a poll never costs a ball."""

import os
import time

from machine import Pin

import pins
import protocol
from beam import Beam
from lamp import Lamp
from links import Bus, Usb
from outbox import Outbox
from pocket import Pocket
from tcs34725 import Sensor


def read_address() -> int:
    jumpers = [Pin(number, Pin.IN, Pin.PULL_UP) for number in pins.ADDRESS]
    time.sleep_ms(1)
    return sum((1 - jumper.value()) << bit for bit, jumper in enumerate(jumpers))


def new_boot_id() -> int:
    """Draws an id that is never 0. Being random, it needs no flash and differs on a replacement Pico."""
    return 1 + int.from_bytes(os.urandom(4), "big") % 999_999_999


class Node:
    def __init__(self) -> None:
        address = read_address()
        self.bus = Bus(address)
        self._usb = Usb(address or 1)
        self._light = Pin("LED", Pin.OUT, value=0)
        self._sensor = Sensor()
        self._lamp = Lamp(self._sensor, time.ticks_ms())
        self._beam = Beam()
        self._outbox = Outbox(new_boot_id())
        self._pocket = Pocket(self._outbox, self._lamp, self._beam.is_blocked, time.ticks_ms())

    def step(self) -> None:
        now = time.ticks_ms()
        while edge := self._beam.next_edge():
            self._pocket.see_edge(*edge)
            self._light.value(edge[1])
            self._lamp.interrupt(now)
        if self._beam.is_blocked:
            self._lamp.interrupt(now)
        if sample := self._sensor.read(now):
            if not self._lamp.take(now, sample):
                self._pocket.see_light(now, sample)
        elif not self._sensor.is_working:
            self._lamp.go_blind(now)
            self._pocket.go_blind()
        self._pocket.tick(now)
        self._outbox.tick(now)
        for link in (self.bus, self._usb):
            if poll := protocol.read_poll(link.receive(), link.address):
                link.send(self._answer(link.address, *poll))

    def _answer(self, address: int, tag: int, boot: int, sequence: int) -> bytes:
        outbox = self._outbox
        outbox.acknowledge(boot, sequence)
        now = time.ticks_ms()
        health = "blocked" if self._pocket.is_blocked else "ok" if self._sensor.is_working else "blind"
        if not outbox.reports:
            light = protocol.light_line(address, tag, protocol.write_samples(self._lamp.reading))
            return light + protocol.idle_line(address, tag, outbox.boot, outbox.sequence, health)
        report = outbox.reports[0]
        age = time.ticks_diff(now, report.at)
        drop = protocol.drop_line(address, tag, outbox.boot, report.sequence, health, age, report.samples)
        return protocol.light_line(address, tag, report.lighting) + drop
