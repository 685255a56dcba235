"""On SIGUSR1 the board gains a callback that raises, so the next edge on GPIO 4 ends lgpio's thread."""

import signal
import sys


def _raise(*_):
    raise RuntimeError("A fault made by the appliance test")


signal.signal(signal.SIGUSR1, lambda *_: sys.modules["lgpio"].callback(0, 4, func=_raise))
