"""Runs firmware/main.py, unchanged, in this interpreter.

    launch.py FIRMWARE ADDRESS FD_IN FD_OUT

Stdin and stdout are the USB port. FD_IN brings JSON lines, either ["bus", hex] or ["roll", ...], and
FD_OUT takes what the node sends on the bus. The clock runs free during a roll, so a busy computer
loses no samples, and keeps roughly to real time otherwise.
"""

import binascii
import json
import select
import sys
import time

from pico import TICKS, Module, Pico

IDLE_MS = 50


def main(firmware, address, world, bus):
    # The ticks wrap soon after power-up.
    pico = Pico(address, lambda us: (0, 0, 0, 0), ticks=TICKS - 3000)
    news, anything = select.poll(), select.poll()
    news.register(world, select.POLLIN)
    for source in (world, sys.stdin):
        anything.register(source, select.POLLIN)
    busy_until = 0

    def sleep_us(us):
        nonlocal busy_until
        pico.wait(us)
        while pico.uart.sent:
            bus.write(pico.uart.sent.pop(0))
        if pico.uart.sending:
            pico.wait(1000)
        if pico.us < busy_until or pico.uart.sending or us < 300:
            return
        before = time.time_ns()
        anything.poll(IDLE_MS)
        pico.wait(max(0, min((time.time_ns() - before) // 1000, 1000 * IDLE_MS)))
        while news.poll(0):
            line = world.readline()
            if not line:
                sys.exit()
            kind, *details = json.loads(line)
            if kind == "bus":
                pico.uart.hear(binascii.unhexlify(details[0]))
                busy_until = pico.us + 2000
            elif kind == "light":
                pico.light = lambda us, light=details[0]: light
                pico.room_light = details[1]
                busy_until = pico.us + 1_000_000
                return
            else:
                pico.roll(*details)
                busy_until = pico.us + 1000 * len(details[0])
                return

    if sys.implementation.name != "micropython":
        # A Pico's console has no buffer in which input could hide from `poll`.
        sys.stdin = Module(buffer=sys.stdin.buffer.raw, fileno=sys.stdin.fileno)
    sys.modules.update(pico.modules(sleep_us))
    sys.path[0] = firmware
    with open(firmware + "/main.py") as source:
        exec(source.read(), {"__name__": "__main__"})


with open(int(sys.argv[3]), "rb", 0) as world, open(int(sys.argv[4]), "wb", 0) as bus:
    main(sys.argv[1], int(sys.argv[2]), world, bus)
