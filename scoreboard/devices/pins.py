"""The GPIO header, opened on first use so that a board that needs no pins runs on any computer.

gpiozero is imported where it is used, for the same reason.
"""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Sequence
from typing import Any

from scoreboard.config.pins import is_oled
from scoreboard.config.settings import Panel
from scoreboard.devices.errors import DeviceError, PartError

PinFactory = Any
"""A gpiozero pin factory. The library has no type annotations."""

RESET_TIME = 0.1
"""The data sheets ask for far less, but some cheap SSD1322 modules need this long."""
WAKING_TIME = 0.001


class CommandLine:
    """Drives an SPI panel's DC pin. Panels may share one, so each holds `lock` for a whole transfer."""

    def __init__(self, output: Any) -> None:
        self.lock = threading.Lock()
        self._pin = output.pin
        self._is_data = False

    def select(self, is_data: bool) -> None:
        if is_data != self._is_data:
            self._pin.state = is_data
            self._is_data = is_data


class ResetLine:
    """Drives a panel's reset pin, which is low from when it is claimed. The board starts up meanwhile."""

    def __init__(self, output: Any) -> None:
        self._lock = threading.Lock()
        self._output = output
        self._ends_at: float | None = time.monotonic() + RESET_TIME

    def finish(self) -> None:
        """Ends the pulse. There is only one, because another panel may be running on the same pin."""
        with self._lock:
            if self._ends_at is not None:
                time.sleep(max(0, self._ends_at - time.monotonic()))
                self._output.on()
                time.sleep(WAKING_TIME)
                self._ends_at = None


class Pins:
    def __init__(self, factory: PinFactory = None) -> None:
        self._factory = factory
        self._lock = threading.RLock()
        self._outputs: dict[int, Any] = {}
        self._command_lines: dict[int, CommandLine] = {}
        self._reset_lines: dict[int, ResetLine] = {}

    def factory(self) -> PinFactory:
        with self._lock:
            if self._factory is None:
                self._factory = _open_factory()
            return self._factory

    def command_line(self, pin: int) -> CommandLine:
        with self._lock:
            if pin not in self._command_lines:
                self._command_lines[pin] = CommandLine(self._claim(pin))
            return self._command_lines[pin]

    def reset_line(self, pin: int) -> ResetLine:
        with self._lock:
            if pin not in self._reset_lines:
                self._reset_lines[pin] = ResetLine(self._claim(pin))
            return self._reset_lines[pin]

    def close(self) -> None:
        for output in self._outputs.values():
            output.close()
        if self._factory is not None:
            self._factory.close()

    def _claim(self, pin: int) -> Any:
        self._outputs[pin] = open_output("Panel", pin, self.factory())
        return self._outputs[pin]


def open_pins(held: contextlib.ExitStack, panels: Sequence[Panel]) -> Pins:
    """Opens the pins and starts the OLEDs' resets. A failure is reported when the panel is opened."""
    pins = held.enter_context(contextlib.closing(Pins()))
    for panel in panels:
        if is_oled(panel) and panel.reset is not None:
            with contextlib.suppress(DeviceError):
                pins.reset_line(panel.reset)
    return pins


def open_output(part: str, number: int, factory: PinFactory) -> Any:
    """Claims a pin as an output that starts low, or raises DeviceError with the fix."""
    from gpiozero import OutputDevice

    return _open(OutputDevice, part, number, factory)


def open_input(held: contextlib.ExitStack, part: str, number: int, factory: PinFactory) -> Any:
    """Claims a pin as an input, pulled up until `held` closes, or raises DeviceError with the fix."""
    from gpiozero import InputDevice

    pin = held.enter_context(_open(InputDevice, part, number, factory, pull_up=True)).pin
    # A closed pin keeps its callback in lgpio, where the next edge would raise and end the thread.
    held.callback(setattr, pin, "when_changed", None)
    return pin


def has_lost_edges() -> bool:
    """Says whether the one thread on which lgpio reports every key and beam has died.

    Only a new process gets another.
    """
    thread = getattr(sys.modules.get("lgpio"), "_notify_thread", None)
    return thread is not None and not thread.is_alive()


def _open(device: Any, part: str, number: int, factory: PinFactory, **options: bool) -> Any:
    try:
        # A device reserves its pin before it asks the kernel, and keeps the reservation if it is refused.
        # Asking for the bare pin first meets that refusal with nothing reserved, so a retry can succeed.
        factory.pin(number)
        return device(number, pin_factory=factory, **options)
    # Each pin library has errors of its own, with no common base.
    except Exception as error:
        raise PartError(
            part,
            f"cannot use GPIO {number} ({error}). If the board is already running, stop it with "
            "`sudo systemctl stop scoreboard`. Otherwise choose another pin in the config.",
        ) from error


def _open_factory() -> PinFactory:
    # Left to itself gpiozero only warns, and falls back to libraries that fail on a Pi 5.
    name = os.environ.get("GPIOZERO_PIN_FACTORY")
    try:
        if name:
            from gpiozero import Device

            Device.ensure_pin_factory()
            factory, Device.pin_factory = Device.pin_factory, None
            return factory
        from gpiozero.pins.lgpio import LGPIOFactory

        return LGPIOFactory()
    except Exception as error:
        if name:
            fix = f"Correct or unset GPIOZERO_PIN_FACTORY, which is {name!r}."
        elif isinstance(error, ImportError):
            fix = "On a Raspberry Pi, run `sudo apt install python3-lgpio`."
        else:
            fix = "They need a Raspberry Pi, a user in the gpio group, and a writable working folder."
        raise PartError("GPIO", f"cannot open the pins ({error}). {fix}") from error
