"""The firmware in this process, a step at a time, on a Pico of its own."""

import builtins
import random
from functools import cache
from types import ModuleType

from scoreboard.devices.pockets.protocol import Replies, poll_line
from tests.firmware.optics import EMPTY, UNLIT
from tests.firmware.pico import Module, Pico
from tests.firmware.processes import FIRMWARE, timeline


@cache
def _compiled(firmware, name):
    path = firmware / f"{name}.py"
    return compile(path.read_text(), path, "exec") if path.exists() else None


def load(name, pico, chance=None, sleep_us=None, firmware=FIRMWARE):
    """Imports a module of the firmware afresh, with nothing on its USB port."""
    nothing = Module(register=lambda *_: None, poll=lambda _: ())
    modules = pico.modules(sleep_us) | {
        "select": Module(poll=lambda: nothing, POLLIN=1),
        "os": Module(
            urandom=(chance or random.Random(0)).randbytes,
            uname=lambda: Module(machine="Raspberry Pi Pico with RP2040"),
        ),
    }

    def find(name, *_):
        if name not in modules and _compiled(firmware, name):
            modules[name] = ModuleType(name)
            modules[name].__builtins__ = vars(builtins) | {"__import__": find}
            exec(_compiled(firmware, name), vars(modules[name]))
        return modules.get(name) or __import__(name)

    return find(name)


class Bench:
    def __init__(self, address=1, ticks=0, chance=None, prepare=lambda pico: None, firmware=FIRMWARE):
        self.address = address
        self.chance = chance or random.Random(0)
        self.pico = Pico(address, lambda us: EMPTY, ticks, UNLIT)
        prepare(self.pico)
        self.node = load("node", self.pico, self.chance, firmware=firmware).Node()
        self.run(650, step=15)

    def run(self, ms, step=1):
        end = self.pico.us + 1000 * ms
        while self.pico.us < end:
            self.pico.wait(int(1000 * step))
            self.node.step()

    def block(self, *lengths):
        """Schedules the beam to be blocked and clear by turns, for so many milliseconds each."""
        at = self.pico.us
        for index, length in enumerate((0, *lengths)):
            at += int(1000 * length)
            self.pico.edges.append((at, index % 2 == 0))

    def roll(self, ball, speed=0.5, **changes):
        lights, *blocked = timeline(ball, speed, self.chance, **changes)
        self.pico.roll(lights, *blocked)
        return len(lights)

    def exchange(self, data):
        """What the node sends on hearing this."""
        uart = self.pico.uart
        uart.hear(data)
        self.node.step()
        while uart.sending:
            self.pico.wait(max(0, uart.done_at - self.pico.us))
            self.node.step()
        return uart.sent.pop() if uart.sent else b""

    def ask(self, boot=0, sequence=0):
        return next(iter(Replies().feed(self.exchange(poll_line(self.address, 1, boot, sequence)))), None)

    def collect(self):
        """Every waiting report, each acknowledged."""
        reports = []
        reply = self.ask()
        while reply.age is not None:
            reports.append(reply)
            reply = self.ask(reply.boot, reply.sequence)
        return reports
