"""The far side of the guest's GPIO header: switches, a meter on each line, and an OLED.

inside/header.c is the kernel module that provides them.
"""

import base64
import gzip
import struct
from typing import NamedTuple

FOLDER = "/sys/kernel/debug/header"
GROUND = 28
TRANSFER = struct.Struct("<IH??")


class Line(NamedTuple):
    level: int
    is_output: int
    writes: int
    rises: int
    low_for: int
    """In microseconds, before the last rise."""
    shorts: int


def switch(guest, a, b, is_closed):
    guest.sh(f"echo {a} {b} {int(is_closed)} >{FOLDER}/switch")


def pulse(guest, a, b=GROUND, seconds=0.02):
    guest.sh(f"echo {a} {b} 1 >{FOLDER}/switch; sleep {seconds}; echo {a} {b} 0 >{FOLDER}/switch")


def forget_bus(guest):
    guest.sh(f"cat {FOLDER}/spi >/dev/null")


def lines(guest):
    return [Line(*map(int, row.split())) for row in guest.sh(f"cat {FOLDER}/lines").splitlines()]


class Oled:
    """A model of the controller, which is fed all that the kernel's SPI bus has carried."""

    def __init__(self, guest, chip):
        self._guest, self._chip = guest, chip
        self.speeds = set()

    @property
    def received(self):
        return self._chip.received

    def picture(self):
        """None while it is dark."""
        log = gzip.decompress(base64.b64decode(self._guest.sh(f"cat {FOLDER}/spi | gzip -1 | base64")))
        at = 0
        while at < len(log):
            hertz, length, is_data, is_out_of_reset = TRANSFER.unpack_from(log, at)
            at += TRANSFER.size + length
            self.speeds.add(hertz)
            if not is_out_of_reset:
                self._chip.power_on()
            elif is_data:
                self._chip.data(log[at - length : at])
            else:
                self._chip.command(*log[at - length : at])
        return self._chip.picture().convert("L") if self._chip.is_on else None
