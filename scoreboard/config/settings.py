"""The board's settings, with their defaults. Each record is one table of the config file."""

from typing import Literal, NamedTuple

PanelType = Literal["ssd1322", "ssd1306", "ssd1309", "sh1106", "max7219", "hdmi"]


class Board(NamedTuple):
    name: str = "Snooker"
    game: Literal["american", "international"] = "american"
    data: str = "/var/lib/scoreboard"
    font: str = ""
    """A TrueType or OpenType file for the letters that the bundled fonts lack."""


class Keys(NamedTuple):
    """Pins are BCM numbers. A key connects its pin to ground, or its row to its column.

    The defaults must never gain a pin, because an installed board may use it for something else.
    """

    wiring: Literal["matrix", "direct", "none"] = "matrix"
    rows: tuple[int, ...] = (5, 6, 13, 19)
    """Four, or five with the row of `A`, `BREAK`, `CLOCK` and `B`."""
    columns: tuple[int, ...] = (12, 16, 20, 21)
    pins: tuple[int, ...] = (4, 17, 27, 22, 5, 6, 13, 19, 26, 14, 15, 23, 12, 16, 20, 21)
    """For direct wiring: sixteen or twenty, in the order of `inputs.Key`."""

    @property
    def has_fifth_row(self) -> bool:
        if self.wiring == "direct":
            return len(self.pins) == 20
        return self.wiring == "matrix" and len(self.rows) == 5


class Numpad(NamedTuple):
    enabled: bool = False
    map: tuple[tuple[str, str], ...] = ()
    """Pairs of an evdev key name and a board key, laid over the standard map. A table in the file."""


class Buzzer(NamedTuple):
    type: Literal["active", "passive", "none"] = "active"
    pin: int = 18


class Panel(NamedTuple):
    type: PanelType = "ssd1322"
    bus: Literal["spi", "i2c"] = "spi"
    """For an OLED. The MAX7219 is always on SPI."""
    port: int | None = None
    """The bus number: 0 for SPI and 1 for I2C unless given."""
    chip_select: int = 0
    dc: int = 24
    reset: int | None = 25
    """None for an I2C panel whose config gives it no pin."""
    address: int = 0x3C
    brightness: int = 60
    """Per cent."""
    upside_down: bool = False
    block_orientation: Literal[0, 90, -90, 180] = -90
    blocks_reversed: bool = False
    device: str = "/dev/fb0"


class Pockets(NamedTuple):
    type: Literal["none", "beams", "nodes"] = "none"
    pins: tuple[int, ...] = (4, 17, 27, 22, 23, 26)
    """For beams, in the order of `inputs.POCKETS`."""
    blocked: Literal["low", "high"] = "low"
    """A beam's level while a ball is in it."""
    port: str = ""
    """For nodes: the serial adapter, best by its /dev/serial/by-id/ name."""
    nodes: tuple[int, ...] = (1, 2, 3, 4, 5, 6)


class Limits(NamedTuple):
    """Time limits, in seconds."""

    double_press: float = 0.15
    same_stroke: float = 3.0
    cue_ball: float = 8.0
    pairing: float = 8.0
    foul_after_pot: float = 8.0
    drop_after_foul: float = 3.0
    habit: float = 5.0
    value: float = 20.0
    menu: float = 20.0
    idle: float = 900.0
    trip: float = 5.0
    """The longest gap between the keys of one visit to the board."""
    claim: float = 60.0
    """How long after a frame a side key still claims the pots that ended it."""


class Web(NamedTuple):
    """The pages for phones. The owner's PIN is kept in the data folder, and never here."""

    enabled: bool = False
    address: str = "0.0.0.0"
    """Where the pages listen. The default is every network that the board is on."""
    port: int = 8080
    hostname: str = ""
    """A name that the club's network gives the board, beside the machine's own."""
    private: Literal["nothing", "records", "everything"] = "nothing"
    """What is kept for paired phones, of the pages that only watch."""


class Settings(NamedTuple):
    board: Board = Board()
    keys: Keys = Keys()
    numpad: Numpad = Numpad()
    buzzer: Buzzer = Buzzer()
    panels: tuple[Panel, ...] = (Panel(),)
    """One `[[panel]]` table each."""
    pockets: Pockets = Pockets()
    limits: Limits = Limits()
    web: Web = Web()
