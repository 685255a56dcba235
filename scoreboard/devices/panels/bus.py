"""A panel's SPI or I2C bus, through luma, and the start-up sequence that luma knows for its controller."""

import functools
from collections.abc import Sequence
from typing import Any, Protocol

from luma.core.error import DeviceNotFoundError, DevicePermissionError
from luma.core.interface.serial import i2c, noop, spi

from scoreboard.config.settings import Panel
from scoreboard.devices.errors import DeviceError, PartError
from scoreboard.devices.pins import CommandLine, Pins, ResetLine

OLED_HZ = 8_000_000
SH1106_HZ = 4_000_000
"""The SH1106's data sheet asks for a clock cycle of 250 ns."""
MATRIX_HZ = 1_000_000
"""Sixteen chips on long wires glitch at luma's 8 MHz, and a whole frame is only 256 bytes."""

NO_OPERATION = 0xE3


class PanelBus(Protocol):
    """luma's serial interface."""

    def command(self, *values: int) -> None: ...

    def data(self, values: Sequence[int], /) -> None: ...

    def cleanup(self) -> None: ...


class _FourWireSpi:
    """Adds a DC pin to SPI. luma would drive that pin through RPi.GPIO, and could not share it."""

    def __init__(self, bus: PanelBus, line: CommandLine, reset: ResetLine | None) -> None:
        self._bus = bus
        self._line = line
        self._reset = reset

    def command(self, *values: int) -> None:
        if self._reset:
            self._reset.finish()
            self._reset = None
        with self._line.lock:
            self._line.select(False)
            self._bus.command(*values)

    def data(self, values: Sequence[int], /) -> None:
        with self._line.lock:
            self._line.select(True)
            self._bus.data(values)

    def cleanup(self) -> None:
        self._bus.cleanup()


def open_bus(panel: Panel, pins: Pins) -> PanelBus:
    if panel.type == "max7219":
        return _open_spi(panel, MATRIX_HZ)
    if panel.bus == "i2c":
        if panel.reset is not None:
            pins.reset_line(panel.reset).finish()
        return _open_i2c(panel)
    bus = _open_spi(panel, SH1106_HZ if panel.type == "sh1106" else OLED_HZ)
    try:
        reset = None if panel.reset is None else pins.reset_line(panel.reset)
        return _FourWireSpi(bus, pins.command_line(panel.dc), reset)
    except DeviceError:
        bus.cleanup()
        raise


def _open_spi(panel: Panel, hertz: int) -> PanelBus:
    port = panel.port or 0
    path = f"/dev/spidev{port}.{panel.chip_select}"
    try:
        bus: PanelBus = spi(
            gpio=noop(), port=port, device=panel.chip_select, bus_speed_hz=hertz, gpio_DC=None, gpio_RST=None
        )
        return bus
    except ImportError:
        problem = "the spidev library is missing. On a Raspberry Pi, run `sudo apt install python3-spidev`."
    except DeviceNotFoundError:
        problem = f"there is no {path}. Turn SPI on with `sudo raspi-config nonint do_spi 0`, and reboot."
    except OSError as error:
        problem = f"cannot open {path} ({error.strerror}). The user must be in the spi group."
    raise PartError(panel.type.upper(), problem)


def _open_i2c(panel: Panel) -> PanelBus:
    name = panel.type.upper()
    port = 1 if panel.port is None else panel.port
    path = f"/dev/i2c-{port}"
    try:
        bus: PanelBus = i2c(port=port, address=panel.address)
    except DeviceNotFoundError:
        raise PartError(
            name, f"there is no {path}. Turn I2C on with `sudo raspi-config nonint do_i2c 0`, and reboot."
        ) from None
    except (DevicePermissionError, OSError):
        raise PartError(name, f"cannot open {path}. The user must be in the i2c group.") from None
    try:
        bus.command(NO_OPERATION)
    except (DeviceNotFoundError, OSError):
        bus.cleanup()
        raise PartError(
            name,
            f"nothing answers at 0x{panel.address:02X} on {path}. "
            f"Check its four wires, and its address with `i2cdetect -y {port}`.",
        ) from None
    return bus


class StartUp:
    """Records what a luma device sends to set its controller up, short of drawing and switching on.

    It is recorded once and played at will, because every luma device leaves an exit hook behind it
    and clears the panel pixel by pixel.
    """

    def __init__(self, device: Any, **options: int) -> None:
        self._transfers: list[tuple[bool, Sequence[int]]] = []
        silenced = dict.fromkeys(("clear", "show", "cleanup"), lambda _: None)
        type(device.__name__, (device,), silenced)(self, **options)

    def command(self, *values: int) -> None:
        self._transfers.append((False, values))

    def data(self, values: Sequence[int]) -> None:
        self._transfers.append((True, values))

    def play(self, bus: PanelBus) -> None:
        for is_data, values in self._transfers:
            if is_data:
                bus.data(values)
            else:
                bus.command(*values)


start_up_of = functools.cache(StartUp)
