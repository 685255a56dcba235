"""Works the header's switches, and prints as JSON what the installed drivers hear. It runs in the guest."""

import ctypes
import json
import os
import queue
import subprocess
import sys
import time
from contextlib import closing

from scoreboard.config.settings import Keys, Pockets
from scoreboard.devices.keys import SETTLE, open_keys
from scoreboard.devices.pins import Pins
from scoreboard.devices.pockets import open_pockets
from scoreboard.model.inputs import Drop

GROUND = 28
SWITCH = os.open("/sys/kernel/debug/header/switch", os.O_WRONLY)
WIRINGS = {
    "16 direct": Keys("direct"),
    "20 direct": Keys("direct", pins=(*Keys().pins, 7, 8, 9, 10)),
    "4 by 4": Keys("matrix"),
    "5 by 4": Keys("matrix", rows=(*Keys().rows, 15)),
}
FASTEST_BALL = 0.012


def switch(a, b, *states):
    """Gives the seconds that it took."""
    began = time.monotonic()
    for is_closed in states:
        os.write(SWITCH, b"%d %d %d" % (a, b, is_closed))
    return time.monotonic() - began


def keys():
    """Presses each key in turn. Its contacts bounce as they close and as they open."""
    return {name: _press_all(wiring) for name, wiring in WIRINGS.items()}


def _press_all(wiring):
    if wiring.wiring == "direct":
        contacts = [(pin, GROUND) for pin in wiring.pins]
    else:
        contacts = [(row, column) for row in wiring.rows for column in wiring.columns]
    heard = queue.SimpleQueue()
    with closing(Pins()) as pins, open_keys(wiring, heard.put, pins.factory):
        return [key for contact in contacts for key in _press(contact, heard)]


def _press(contact, heard):
    for _ in range(20):
        time.sleep(0.1)
        closing_time = switch(*contact, 1, 0, 1, 0, 1)
        presses = [heard.get(timeout=30)]
        time.sleep(0.1)
        opening_time = switch(*contact, 0, 1, 0)
        time.sleep(0.25)
        while not heard.empty():
            presses.append(heard.get())
        # A busy host can stretch a bounce until it really is two presses.
        if max(closing_time, opening_time) < SETTLE:
            return [press.key.value for press in presses]
    sys.exit("The host is too busy to make a key bounce.")


def beams(count):
    """Rolls fast balls through one beam, while the processor is busy and Python's threads are held up."""
    heard, settings = [], Pockets("beams")
    with closing(Pins()) as pins, closing(open_pockets(settings, heard.append, pins.factory, {})):
        roller = subprocess.Popen([sys.executable, __file__, "roll", str(settings.pins[0]), count])
        while roller.poll() is None:
            sum(range(1_000_000))
            # A PyDLL keeps the interpreter's lock, as a long call into Pillow does.
            ctypes.PyDLL(None).usleep(250_000)
        time.sleep(1)
    return [event.pocket for event in heard if isinstance(event, Drop)]


def roll(pin, count):
    # Balls do not wait for the processor.
    os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(1))
    for _ in range(int(count)):
        switch(int(pin), GROUND, 1)
        time.sleep(FASTEST_BALL)
        switch(int(pin), GROUND, 0)
        time.sleep(0.1)
    sys.exit()


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
