"""A pocket node. MicroPython runs this file at power-up."""

import os
import time

import machine

from node import Node

WATCHDOG_MS = 4000
REST_US = 300


def stop_watchdog() -> None:
    """Stops the watchdog. MicroPython has no call for this, so it clears the chip's own ENABLE bit."""
    control = 0x400D8000 if "RP2350" in os.uname().machine else 0x40058000
    machine.mem32[control] &= ~(1 << 30)


def serve(watchdog: machine.WDT) -> None:
    node = Node()
    try:
        while True:
            node.step()
            watchdog.feed()
            time.sleep_us(REST_US)
    finally:
        node.bus.release()


def run() -> None:
    try:
        try:
            serve(machine.WDT(timeout=WATCHDOG_MS))
        except Exception as error:
            print(repr(error))
            # The watchdog ends this wait with a fresh start. Until then mpremote can still get in.
            time.sleep_ms(2 * WATCHDOG_MS)
            raise
    except KeyboardInterrupt:
        # mpremote wants the board, and a reset would cut its copy short.
        stop_watchdog()


run()
