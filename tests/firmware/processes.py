"""Nodes that each run the firmware in a process of their own, behind a pty.

The interpreter is $MICROPYTHON, or else this one.
"""

import json
import os
import pty
import random
import select
import subprocess
import sys
import threading
import time
import tty
from pathlib import Path

from tests.firmware.optics import CHORD, EMPTY, POCKET, REFLECTS, UNLIT, Passage

FIRMWARE = Path(__file__).parents[2] / "firmware"
LAUNCH = Path(__file__).with_name("launch.py")


def interpreter():
    if "MICROPYTHON" not in os.environ:
        return [sys.executable, "-S", "-u"]
    command = [os.environ["MICROPYTHON"], "-X", "heapsize=190k"]
    name = subprocess.check_output([*command, "-c", "import sys; print(sys.implementation.name)"], text=True)
    assert name.strip() == "micropython"
    return command


def until(condition, seconds=60):
    """Waits for a condition, and returns its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.005)
    return value


class NodeProcess:
    def __init__(self, address, usb=subprocess.PIPE):
        world_in, self._world = os.pipe()
        self.bus, bus_out = os.pipe()
        self._lock = threading.Lock()
        self._chance = random.Random(address)
        command = [*interpreter(), LAUNCH, FIRMWARE, *map(str, (address, world_in, bus_out))]
        self._process = subprocess.Popen(command, stdin=usb, stdout=usb, pass_fds=(world_in, bus_out))
        os.close(world_in)
        os.close(bus_out)
        self.tell("light", EMPTY, UNLIT)

    def tell(self, *message):
        with self._lock:
            os.write(self._world, json.dumps(message).encode() + b"\n")

    def roll(self, ball, speed=None):
        self.tell("roll", *timeline(ball, speed or self._chance.uniform(0.4, 1), self._chance))

    def close(self):
        os.close(self._world)
        console, _ = self._process.communicate(timeout=30)
        os.close(self.bus)
        assert self._process.returncode == 0, (self._process.returncode, console)


def timeline(ball, speed, chance, **changes):
    """The arguments of `Pico.roll`."""
    passage = Passage(POCKET, REFLECTS[ball])._replace(**changes)
    lights = [passage.read(speed * ms - 40, chance) for ms in range(round(80 / speed) + 10)]
    return [*lights, passage.empty()], (40 - CHORD / 2) / speed, (40 + CHORD / 2) / speed


class Adapter:
    """A serial adapter at `port`. Its far end is `wire`."""

    def __init__(self, port):
        self.port = port
        self.wire, self._near = pty.openpty()
        tty.setraw(self._near)
        port.symlink_to(os.ttyname(self._near))

    def close(self):
        self.port.unlink()
        os.close(self.wire)
        os.close(self._near)


class SimulatedBus:
    """Everyone hears what anyone else sends. The adapter can be pulled out and put back."""

    def __init__(self, port, addresses):
        self.port = port
        self.nodes = {address: NodeProcess(address) for address in addresses}
        self.is_plugged_in = True
        self._adapter = Adapter(port)
        self._is_closing = False
        self._thread = threading.Thread(target=self._carry, daemon=True)
        self._thread.start()

    def close(self):
        self._is_closing = True
        self._thread.join()
        for node in self.nodes.values():
            node.close()
        if self._adapter:
            self._adapter.close()

    def _carry(self):
        while not self._is_closing:
            if self.is_plugged_in != bool(self._adapter):
                self._adapter = self._adapter.close() if self._adapter else Adapter(self.port)
            wires = [self._adapter.wire] if self._adapter else []
            for source in select.select([*wires, *(node.bus for node in self.nodes.values())], [], [], 0.02)[
                0
            ]:
                data = os.read(source, 4096)
                if wires and source not in wires:
                    os.write(wires[0], data)
                for node in self.nodes.values():
                    if node.bus != source:
                        node.tell("bus", data.hex())
