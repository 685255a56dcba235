"""The processes that board.py measures. Each runs the real `scoreboard run`, prints numbers and exits.

Imports are left until they are needed, so that the rig adds next to nothing to a start.
"""

import os
import sys
import threading
import time

# An open-ended American match: each key is an entry, and the last starts the next frame.
FRAME = (
    "RED BLACK RED PINK NEXT FOUL RED BLUE NEXT NEXT RED YELLOW RED GREEN RED BROWN NEXT RED BLACK FOUL "
    "AGAIN RED PINK RED BLACK RED BLUE RED BLACK RED BLACK RED PINK RED BLACK RED BLACK "
    "YELLOW GREEN BROWN BLUE PINK BLACK NEXT"
)
BACKLOG = 50


class SpiDev:
    """Stands in for the spidev module and for its class."""

    sent = 0
    last_sent_at = 0.0
    is_lit = threading.Event()

    def open(self, port, chip_select):
        pass

    def writebytes(self, values):
        SpiDev.sent += len(values)
        SpiDev.last_sent_at = time.monotonic()
        if values == [0xAF]:
            self.is_lit.set()

    def close(self):
        pass


def _mock_factory():
    from gpiozero.pins.mock import MockFactory, MockPin

    # Mock pins keep every state that they have had, which would count as the board's memory.
    MockPin.states = property(lambda pin: [], lambda pin, states: None)
    return MockFactory()


def _inbox(inbox):
    from scoreboard.app import service

    service.Inbox = lambda: inbox
    return inbox


def _run(folder, act, factory=None):
    """Runs the command, and calls `act()` on another thread from the first picture on."""
    from scoreboard.cli import main
    from scoreboard.devices import pins

    sys.modules["spidev"] = sys.modules[__name__]
    pins._open_factory = lambda: factory or _mock_factory()

    def act_and_exit():
        try:
            assert SpiDev.is_lit.wait(120)
            print(*act(), flush=True)
        except BaseException:
            sys.excepthook(*sys.exc_info())
            os._exit(1)
        os._exit(0)

    threading.Thread(target=act_and_exit, daemon=True).start()
    sys.exit(main(["run", "--config", f"{folder}/config.toml", "--data", f"{folder}/data"]))


def _configure(folder, text):
    with open(f"{folder}/config.toml", "w") as file:
        file.write(text)


def _peak_kilobytes():
    with open("/proc/self/status") as status:
        return status.read().split("VmHWM:")[1].split()[0]


def _keys(count):
    from scoreboard.model.inputs import Key

    frame = [Key[name] for name in FRAME.split()]
    return (frame[number % len(frame)] for number in range(count))


def start(folder, reset_time=None):
    from scoreboard.devices import pins

    pins.RESET_TIME = reset_time or pins.RESET_TIME
    _run(folder, lambda: (SpiDev.last_sent_at, _peak_kilobytes()))


def enter(folder, count):
    from scoreboard.loop import Inbox, Loop
    from scoreboard.model.inputs import Press

    inbox = _inbox(Inbox())
    os.fsync = os.fdatasync = lambda file: None
    handle, handled = Loop.handle, threading.Semaphore(BACKLOG)

    def handle_and_tell(loop, event):
        handle(loop, event)
        assert loop.view.tone != "refused" and not loop.view.question, loop.view
        handled.release()

    Loop.handle = handle_and_tell

    def act():
        began = time.monotonic()
        for number, key in enumerate(_keys(count)):
            handled.acquire()
            inbox.put(Press(began + 10 * number, key))
        for _ in range(BACKLOG):
            handled.acquire()
        return [_peak_kilobytes()]

    _run(folder, act)


def time_syncs():
    """Gives a list that gains the seconds of each later sync."""
    syncs = []

    def timed(sync):
        def timed_sync(file):
            began = time.monotonic()
            sync(file)
            syncs.append(time.monotonic() - began)

        return timed_sync

    os.fsync, os.fdatasync = timed(os.fsync), timed(os.fdatasync)
    return syncs


def _presser(wiring):
    """Gives the keypad's pins, and a function that presses a key and returns when, and the answer's time."""
    from scoreboard.devices.keys import SPIKE
    from tests.devices.keypad import DirectKeypad, MatrixKeypad

    keypad = MatrixKeypad() if wiring == "matrix" else DirectKeypad()
    syncs = time_syncs()

    def press(key, hold=0.02):
        syncs.clear()
        pressed_at = time.monotonic()
        keypad.down(key)
        time.sleep(hold)
        while not pressed_at < SpiDev.last_sent_at < time.monotonic() - 0.01:
            assert time.monotonic() < pressed_at + 10, f"{key} drew nothing"
            time.sleep(0.01)
        seconds = SpiDev.last_sent_at - pressed_at - sum(syncs)
        keypad.up(key)
        keypad.settle()
        return pressed_at, seconds + (SPIKE if wiring == "direct" else 0)

    return keypad.factory, press


def configure_keys(folder, wiring):
    _configure(folder, f'[keys]\nwiring = "{wiring}"\n[limits]\ndouble_press = 0\nsame_stroke = 0\nhabit = 0')


def time_presses(folder, wiring, count):
    configure_keys(folder, wiring)
    factory, press = _presser(wiring)
    warm_up = len(FRAME.split())
    _run(folder, lambda: [press(key)[1] for key in _keys(warm_up + count)][warm_up:], factory)


def press_on_request(folder, wiring="matrix", hold=0.02):
    """For each key that is named on its input, prints when it was pressed and how long the panel took."""
    from scoreboard.model.inputs import Key

    factory, press = _presser(wiring)

    def act():
        for line in sys.stdin:
            print(*press(Key[line.strip()], hold), flush=True)
        return ()

    _run(folder, act, factory)


def idle(folder):
    import queue

    from scoreboard.devices.panels.max7219 import Max7219
    from scoreboard.devices.panels.oled import Oled
    from scoreboard.model.inputs import Key, Press
    from scoreboard.screens import screen

    haste, monotonic, wait = 200, time.monotonic, threading.Event.wait
    refreshed = {Max7219: 0, Oled: 0}
    counting = threading.RLock()

    class HastyInbox(queue.SimpleQueue):
        def get(self, timeout):
            return super().get(timeout=timeout / haste)

    def count_refreshes(driver):
        refresh = driver.refresh

        def counted_refresh(panel):
            with counting:
                before = SpiDev.sent
                refresh(panel)
                refreshed[driver] += SpiDev.sent - before

        driver.refresh = counted_refresh

    def count_at(minute, began):
        time.sleep(max(began + 60 * minute - time.monotonic(), 0) / haste)
        with counting:
            return SpiDev.sent, *refreshed.values()

    def act():
        origin = monotonic()
        time.monotonic = lambda: origin + haste * (monotonic() - origin)
        threading.Event.wait = lambda event, timeout=None: wait(event, timeout and timeout / haste)
        began = time.monotonic()
        for key in (Key.RED, Key.BLACK):
            inbox.put(Press(began, key))
        counts = [count_at(minute, began) for minute in (1, 14, 16, 25)]
        return [b - a + d - c for a, b, c, d in zip(*counts, strict=True)]

    inbox = _inbox(HastyInbox())
    screen.SHIFT_SECONDS = 1e6
    for driver in refreshed:
        count_refreshes(driver)
    panels = ['type = "ssd1322"', 'type = "ssd1306"\nchip_select = 1', 'type = "max7219"\nport = 1']
    _configure(
        folder, '[keys]\nwiring = "none"\n[buzzer]\npin = 4\n[[panel]]\n' + "\n[[panel]]\n".join(panels)
    )
    _run(folder, act)
