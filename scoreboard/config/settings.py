"""The config's keys. Each record is a table of the file, and each field has a type, a reader and a default.

A key that the owner can also set from the menu takes its values from the table in `model/house.py`.
"""

from typing import Annotated, Literal, NamedTuple, get_args

from scoreboard.config import values
from scoreboard.config.values import gpio, like_house, one_of, path, seconds, several, truth, whole
from scoreboard.geometry.table import Table
from scoreboard.model.inputs import POCKETS

PanelType = Literal["ssd1322", "ssd1306", "ssd1309", "sh1106", "max7219", "hdmi"]
Pin = Annotated[int, gpio]
Switch = Annotated[bool, truth]
Seconds = Annotated[float, seconds(0, 60)]

_pocket = whole(tuple(POCKETS), "pocket numbers from 1 to 6")
_angle = whole((0, 90, -90, 180), "0, 90, -90 or 180")
_DIRECT_PINS = (4, 17, 27, 22, 5, 6, 13, 19, 26, 14, 15, 23, 12, 16, 20, 21)


class BoardSettings(NamedTuple):
    name: Annotated[str, like_house("name")] = "Snooker"
    game: Annotated[str, like_house("game")] = "american"
    data: Annotated[str, path(may_be_empty=False)] = "/var/lib/scoreboard"
    font: Annotated[str, path(may_be_empty=True)] = ""
    """A TrueType or OpenType file for the letters that the bundled fonts lack."""


class Keys(NamedTuple):
    """Pins are BCM numbers. A key connects its pin to ground, or its row to its column.

    The defaults must never gain a pin, because an installed board may use it for something else.
    """

    wiring: Annotated[Literal["matrix", "direct", "none"], one_of("matrix", "direct", "none")] = "matrix"
    rows: Annotated[tuple[int, ...], several(gpio, [4, 5])] = (5, 6, 13, 19)
    """Four, or five with the row of `A`, `BREAK`, `CLOCK` and `B`."""
    columns: Annotated[tuple[int, ...], several(gpio, [4])] = (12, 16, 20, 21)
    pins: Annotated[tuple[int, ...], several(gpio, [16, 20])] = _DIRECT_PINS
    """For direct wiring, in the order of `inputs.Key`."""

    @property
    def has_fifth_row(self) -> bool:
        if self.wiring == "direct":
            return len(self.pins) == 20
        return self.wiring == "matrix" and len(self.rows) == 5


class Numpad(NamedTuple):
    enabled: Switch = False
    map: Annotated[tuple[tuple[str, str], ...], values.key_map] = ()
    """Pairs of an evdev key name and a board key, laid over the standard map. A table in the file."""


class Buzzer(NamedTuple):
    type: Annotated[Literal["active", "passive", "none"], one_of("active", "passive", "none")] = "active"
    pin: Pin = 18


class Panel(NamedTuple):
    type: Annotated[PanelType, one_of(*get_args(PanelType))] = "ssd1322"
    bus: Annotated[Literal["spi", "i2c"], one_of("spi", "i2c")] = "spi"
    """For an OLED. The MAX7219 is always on SPI."""
    port: Annotated[int | None, whole(range(32), "a bus number such as 0 or 1")] = None
    """The bus number: 0 for SPI and 1 for I2C unless given."""
    chip_select: Annotated[int, whole(range(3), "0, 1 or 2")] = 0
    dc: Pin = 24
    reset: Annotated[int | None, gpio] = 25
    """None for an I2C panel whose config gives it no pin."""
    address: Annotated[int, values.i2c_address] = 0x3C
    brightness: Annotated[int, like_house("brightness")] = 60
    """Per cent."""
    upside_down: Switch = False
    block_orientation: Annotated[Literal[0, 90, -90, 180], _angle] = -90
    blocks_reversed: Switch = False
    device: Annotated[str, path(may_be_empty=False)] = "/dev/fb0"


class Pockets(NamedTuple):
    type: Annotated[Literal["none", "beams", "nodes"], one_of("none", "beams", "nodes")] = "none"
    pins: Annotated[tuple[int, ...], several(gpio, [len(POCKETS)])] = (4, 17, 27, 22, 23, 26)
    """For beams, in the order of `inputs.POCKETS`."""
    blocked: Annotated[Literal["low", "high"], one_of("low", "high")] = "low"
    """A beam's level while a ball is in it."""
    port: Annotated[str, values.serial_port] = ""
    """For nodes: the serial adapter, best by its /dev/serial/by-id/ name."""
    nodes: Annotated[tuple[int, ...], several(_pocket, range(1, len(POCKETS) + 1))] = (1, 2, 3, 4, 5, 6)


class Limits(NamedTuple):
    """Time limits, in seconds."""

    double_press: Annotated[float, seconds(0, 1)] = 0.15
    same_stroke: Seconds = 3.0
    cue_ball: Seconds = 8.0
    pairing: Seconds = 8.0
    foul_after_pot: Seconds = 8.0
    drop_after_foul: Seconds = 3.0
    habit: Seconds = 5.0
    # At zero, a question would close and the board would sleep before anyone could answer.
    value: Annotated[float, seconds(1, 3600)] = 20.0
    menu: Annotated[float, seconds(1, 3600)] = 20.0
    idle: Annotated[float, seconds(1, 86400)] = 900.0
    trip: Seconds = 5.0
    """The longest gap between the keys of one visit to the board."""
    claim: Seconds = 60.0
    """How long after a frame a side key still claims the pots that ended it."""


Private = Literal["nothing", "records", "everything"]


class Web(NamedTuple):
    """The pages for phones. The owner's PIN is kept in the data folder, and never here."""

    enabled: Switch = False
    address: Annotated[str, values.network_address] = "0.0.0.0"
    """Where the pages listen. The default is every network that the board is on."""
    port: Annotated[int, whole(range(1, 65536), "a port from 1 to 65535")] = 8080
    hostname: Annotated[str, values.host_name] = ""
    """A name that the club's network gives the board, beside the machine's own."""
    private: Annotated[Private, one_of(*get_args(Private))] = "nothing"
    """What is kept for paired phones, of the pages that only watch."""


class Camera(NamedTuple):
    enabled: Switch = False
    source: Annotated[str, values.camera_source] = "/dev/video0"
    """A USB camera's device, "pi" for a Pi camera, a stream's URL, or a clip's file."""
    size: Annotated[str, values.table_size] = "3569x1778"
    """The playing area in millimetres, and perhaps a ball's width."""
    pots: Switch = False
    """Each pot that the camera sees counts as a drop."""

    @property
    def table(self) -> Table:
        return Table.parse(self.size)


class Settings(NamedTuple):
    board: BoardSettings = BoardSettings()
    keys: Keys = Keys()
    numpad: Numpad = Numpad()
    buzzer: Buzzer = Buzzer()
    panels: tuple[Panel, ...] = (Panel(),)
    """One `[[panel]]` table each."""
    pockets: Pockets = Pockets()
    limits: Limits = Limits()
    web: Web = Web()
    camera: Camera = Camera()
