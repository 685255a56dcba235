"""Each diagram against its build's config, the real pinouts, and the node's firmware."""

import re
import runpy
from pathlib import Path

import pytest
import yaml
from gpiozero.pins.mock import MockFactory

from scoreboard.config.load import DEFAULT_CONFIG, load
from scoreboard.config.pins import CHIP_SELECTS, claims
from scoreboard.model.inputs import POCKETS

ROOT = Path(__file__).parents[2]
HARDWARE = ROOT / "hardware"
FIRMWARE = runpy.run_path(str(ROOT / "firmware/pins.py"))

BUILDS = {
    "1-keys": ["keys"],
    "2-beams": ["keys", "matrix", "beams"],
    "3-colours": ["keys", "matrix", "bus"],
}
RAILS = {"GND", "3V3", "5V", "12V"}

PI_HEADER = {number: pin.name for number, pin in MockFactory().board_info.headers["J8"].pins.items()}
PICO_PINS = """
    GP0 GP1 GND GP2 GP3 GP4 GP5 GND GP6 GP7 GP8 GP9 GND GP10 GP11 GP12 GP13 GND GP14 GP15
    GP16 GP17 GND GP18 GP19 GP20 GP21 GND GP22 RUN GP26 GP27 GND GP28 VREF 3V3 EN GND VSYS VBUS
"""
PICO_HEADER = dict(enumerate(PICO_PINS.split(), 1))


def sheet(name):
    return yaml.safe_load((HARDWARE / f"wiring/{name}.yml").read_text(encoding="utf-8"))


def labels(connector):
    pins = connector.get("pins", [1])
    return dict(zip(pins, connector.get("pinlabels", pins), strict=True))


def wires(name):
    """Pairs of ends, each a part and the name of its pin."""
    drawing = sheet(name)
    for left, _, right in drawing["connections"]:
        ends = [
            [(part, labels(drawing["connectors"][part]).get(pin, pin)) for pin in pins]
            for part, pins in (*left.items(), *right.items())
        ]
        yield from zip(*ends, strict=True)


def reached_from(board, name):
    """Each pin that the board's wires lead to, however far, with the board's own name for that wire."""
    reached = {}
    for left, right in wires(name):
        if source := left[1] if left[0] == board else reached.get(left):
            assert reached.setdefault(right, source) == source, f"{right} joins two of the {board}'s pins"
    return reached


def gpios(build):
    reached = {end: pin for name in BUILDS[build] for end, pin in reached_from("Pi", name).items()}
    return {end: int(pin[4:]) for end, pin in reached.items() if pin.startswith("GPIO")}


def wanted(settings):
    """The GPIO that the config gives each pin of each part."""
    pins = {("Buzzer", "SIG"): settings.buzzer.pin, ("Clock", "SDA"): 2, ("Clock", "SCL"): 3}
    *rows, fifth_row = settings.keys.rows
    for line, numbers in (("ROW", rows), ("COL", settings.keys.columns)):
        pins |= {("Keypad", f"{line}{n}"): pin for n, pin in enumerate(numbers, 1)}
    pins["Buttons", "ROW5"] = fifth_row
    for name, pin in zip(("A", "BREAK", "CLOCK", "B"), settings.keys.columns, strict=True):
        pins["Buttons", name] = pin
    for panel in settings.panels:
        spi = (10, 11, CHIP_SELECTS[0][panel.chip_select])
        if panel.type == "max7219":
            pins |= {("Shifter", name): pin for name, pin in zip(("1A", "2A", "3A"), spi, strict=True)}
        else:
            lines = zip(("DIN", "CLK", "CS", "DC", "RES"), (*spi, panel.dc, panel.reset), strict=True)
            pins |= {("OLED", name): pin for name, pin in lines}
    if settings.pockets.type == "beams":
        for (number, pocket), pin in zip(POCKETS.items(), settings.pockets.pins, strict=True):
            ends = [("Beam board", f"P{number}"), ("Junction", f"P{number}"), (pocket, "OUT")]
            pins |= dict.fromkeys(ends, pin)
    return pins


@pytest.mark.parametrize(
    ("name", "board", "header"),
    [*((name, "Pi", PI_HEADER) for name in ("keys", "matrix", "beams")), ("node", "Pico", PICO_HEADER)],
)
def test_positions_on_the_header_are_the_real_ones(name, board, header):
    assert labels(sheet(name)["connectors"][board]).items() <= header.items()


@pytest.mark.parametrize("build", BUILDS)
def test_the_diagrams_wire_what_the_config_says(build):
    assert gpios(build) == wanted(load(HARDWARE / build / "config.toml"))


@pytest.mark.parametrize("build", BUILDS)
def test_only_spi_data_and_clock_and_the_keys_columns_go_to_two_parts(build):
    direct = [left[1] for name in BUILDS[build] for left, _ in wires(name) if left[0] == "Pi"]
    shared = {f"GPIO{pin}" for pin in (10, 11, *load(HARDWARE / build / "config.toml").keys.columns)}
    assert {pin for pin in direct if direct.count(pin) > 1} <= shared | RAILS


@pytest.mark.parametrize("build", BUILDS)
def test_the_clock_has_its_bus(build):
    assert not {0, 1, 2, 3} & {claim.pin for claim in claims(load(HARDWARE / build / "config.toml"))}


def test_the_first_build_is_what_the_installer_writes():
    assert load(HARDWARE / "1-keys/config.toml") == load(DEFAULT_CONFIG)


@pytest.mark.parametrize("name", [path.stem for path in sorted(HARDWARE.glob("wiring/*.yml"))])
def test_a_rail_meets_only_its_own_kind(name):
    inputs = {"VCC", "VIN", "IN"}
    for (_, left), (_, right) in wires(name):
        if {left, right} & RAILS:
            assert left == right or (left != "GND" and right in inputs)


def test_modules_on_the_pis_pins_run_from_3v3():
    assert {rail for (_, pin), rail in reached_from("Pi", "keys").items() if pin == "VCC"} == {"3V3"}


def test_the_shifter_passes_each_signal_to_the_matrix():
    joined = {left[1]: right for left, right in wires("matrix") if left[0] == "Shifter"}
    assert [joined[f"{gate}Y"] for gate in "123"] == [("Top row", pin) for pin in ("DIN", "CLK", "CS")]


def test_signals_between_boards_have_a_ground_beside_them():
    drawing = sheet("matrix")
    for left, cable, _ in drawing["connections"]:
        ((part, pins),) = left.items()
        assert "GND" in [labels(drawing["connectors"][part]).get(pin, pin) for pin in pins], cable


def test_a_diode_guards_each_regulator_from_a_reversed_supply():
    drawing = sheet("node")
    ((feed,),) = [cable for _, cable, right in drawing["connections"] if "IN" in right.get("Regulator", ())]
    assert re.fullmatch(r"(?s)1N5819 in the red wire.*toward the regulator", drawing["cables"][feed]["notes"])


def test_the_node_is_wired_as_its_firmware_expects():
    names = {
        ("Transceiver", "DI"): "TX",
        ("Transceiver", "RO"): "RX",
        ("Transceiver", "DE"): "DRIVE",
        ("Transceiver", "/RE"): "DRIVE",
        ("Sensor", "SDA"): "SDA",
        ("Sensor", "SCL"): "SCL",
        ("Sensor", "LED"): "LAMP",
        ("Beam", "OUT"): "BEAM",
    }
    expected = {end: f"GP{FIRMWARE[name]}" for end, name in names.items()}
    expected |= {("Jumpers", f"Worth {1 << bit}"): f"GP{pin}" for bit, pin in enumerate(FIRMWARE["ADDRESS"])}
    reached = reached_from("Pico", "node")
    assert {end: pin for end, pin in reached.items() if pin not in ("GND", "3V3")} == expected


def test_the_table_of_links_gives_each_pocket_its_number():
    page = (HARDWARE / "3-colours/README.md").read_text(encoding="utf-8")
    links = {
        pocket: (int(number), sum(1 << FIRMWARE["ADDRESS"].index(int(pin[2:])) for pin in pins.split(", ")))
        for pocket, number, pins in re.findall(r"\| ([\w ]+) \| (\d) \| (GP.*) \|", page)
    }
    assert links == {pocket: (number, number) for number, pocket in POCKETS.items()}
