"""Works out which GPIOs a config takes, and refuses two parts that want the same one."""

from collections.abc import Iterator
from typing import NamedTuple

from scoreboard.config.errors import ConfigError
from scoreboard.config.settings import Panel, Settings

I2C_PINS = {1: (2, 3)}
"""Other I2C buses come from overlays, on pins that the config cannot know."""
SPI_PINS = {0: (9, 10, 11), 1: (19, 20, 21)}
CHIP_SELECTS = {0: (8, 7), 1: (18, 17, 16)}


class PinUse(NamedTuple):
    pin: int
    owner: str
    """A key of the config, or a bus."""

    @property
    def is_bus(self) -> bool:
        return not self.owner.startswith("[")


def bus_of(panel: Panel) -> tuple[str, int] | None:
    """Returns the bus and its number, such as ("spi", 0). A monitor has none."""
    if panel.type == "hdmi":
        return None
    bus = "spi" if panel.type == "max7219" else panel.bus
    return bus, panel.port if panel.port is not None else int(bus == "i2c")


def is_oled(panel: Panel) -> bool:
    return panel.type not in ("max7219", "hdmi")


def panel_name(number: int, count: int) -> str:
    return "[[panel]]" if count == 1 else f"[[panel]] {number}"


def claims(settings: Settings) -> list[PinUse]:
    """Lists the pins in use. Buses come first, so that a clash is blamed on the part that can move."""
    buses = dict.fromkeys(claim for panel in settings.panels for claim in _bus_claims(panel))
    return [*buses, *_part_claims(settings)]


def without_taken_resets(settings: Settings) -> Settings:
    """Drops an I2C panel's reset pin if another part has that pin.

    Most I2C modules work without one, and installed configs give the same pin to both.
    """
    taken = {pin for pin, owner in claims(settings) if not owner.endswith(" reset")}
    panels = [
        panel._replace(reset=None) if panel.bus == "i2c" and panel.reset in taken else panel
        for panel in settings.panels
    ]
    return settings._replace(panels=tuple(panels))


def check_wiring(settings: Settings) -> None:
    check_panels(settings.panels)
    taken = claims(settings)
    owners: dict[int, str] = {}
    for pin, owner in taken:
        if pin in owners:
            if settings.keys.wiring == "direct" and settings.keys.has_fifth_row and _uses_spi(taken):
                raise ConfigError(
                    "[keys] pins: Twenty keys, one to a pin, leave no room for SPI. Wire them as a matrix"
                )
            free = [n for n in range(4, 28) if n not in {*range(7, 12), *(claim.pin for claim in taken)}]
            fix = f"Move one; {free[0]} is free" if free else "Move one, or wire the keys as a matrix"
            raise ConfigError(f"{owner}: GPIO {pin} is taken by {owners[pin]}. {fix}")
        owners[pin] = owner


def _uses_spi(taken: list[PinUse]) -> bool:
    return any(claim.owner.startswith("SPI") for claim in taken)


def _bus_claims(panel: Panel) -> list[PinUse]:
    match bus_of(panel):
        case ("i2c", port):
            return [PinUse(pin, "I2C") for pin in I2C_PINS.get(port, ())]
        case ("spi", port):
            # Linux holds both chip selects of SPI0, and those of SPI1 up to the highest in use.
            selects = CHIP_SELECTS[port][: panel.chip_select + 1 if port else None]
            return [PinUse(pin, f"SPI{port}") for pin in SPI_PINS[port]] + [
                PinUse(pin, f"SPI{port} chip select {number}") for number, pin in enumerate(selects)
            ]
    return []


def _part_claims(settings: Settings) -> Iterator[PinUse]:
    # OLEDs may share a DC pin, and a reset pin.
    lines: dict[tuple[str, int], PinUse] = {}
    for number, panel in enumerate(settings.panels, 1):
        if is_oled(panel):
            name = panel_name(number, len(settings.panels))
            for key, pin in (("dc", panel.dc if panel.bus == "spi" else None), ("reset", panel.reset)):
                if pin is not None:
                    lines.setdefault((key, pin), PinUse(pin, f"{name} {key}"))
    yield from lines.values()
    keys = settings.keys
    if keys.wiring == "matrix":
        yield from (PinUse(pin, "[keys] rows") for pin in keys.rows)
        yield from (PinUse(pin, "[keys] columns") for pin in keys.columns)
    elif keys.wiring == "direct":
        yield from (PinUse(pin, "[keys] pins") for pin in keys.pins)
    if settings.buzzer.type != "none":
        yield PinUse(settings.buzzer.pin, "[buzzer] pin")
    if settings.pockets.type == "beams":
        yield from (PinUse(pin, "[pockets] pins") for pin in settings.pockets.pins)


def check_panels(panels: tuple[Panel, ...]) -> None:
    places: dict[object, int] = {}
    for number, panel in enumerate(panels, 1):
        name = panel_name(number, len(panels))
        match bus := bus_of(panel):
            case ("spi", port):
                if port not in SPI_PINS:
                    raise ConfigError(f"{name} port: Use 0 or 1 for SPI, not {port}")
                if panel.chip_select >= len(CHIP_SELECTS[port]):
                    raise ConfigError(f"{name} chip_select: Use 0 or 1 on SPI0, not {panel.chip_select}")
                key, value = "chip_select", str(panel.chip_select)
            case ("i2c", port):
                if port == 0:
                    raise ConfigError(f"{name} port: I2C 0 is kept for the ID EEPROM. Use 1")
                key, value = "address", f"0x{panel.address:X}"
            case _:
                key, value = "device", panel.device
        if (first := places.setdefault((bus, value), number)) != number:
            raise ConfigError(f"{name} {key}: {value} is taken by panel {first}. Give each its own")
