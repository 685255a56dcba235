"""The doctor's checks of what is wired to the computer."""

import contextlib
import glob
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from scoreboard.club import calibration
from scoreboard.config.pins import bus_of, claims
from scoreboard.config.settings import Buzzer, Keys, Numpad, Panel, Pockets, Settings
from scoreboard.devices import probes
from scoreboard.devices.buzzer import open_buzzer
from scoreboard.devices.errors import DeviceError
from scoreboard.devices.numpad import find_numpads
from scoreboard.devices.panels import open_panel
from scoreboard.devices.pins import Pins
from scoreboard.devices.pockets.bus import ADAPTERS
from scoreboard.model.inputs import POCKETS, Input
from scoreboard.model.view import Sound, message
from scoreboard.referee.sensing.colours import calibrate
from scoreboard.screens import open_screen
from scoreboard.system import paths
from scoreboard.system.doctor.findings import Finding, Report, about
from scoreboard.system.install.machine import Machine

LISTEN = 0.4
LOOK = 3.0
"""Seconds for which a panel shows its test picture."""

ADAPTER_FIX = (
    "Plug the adapter in, close any other program that has it open, "
    "and set `port` under [pockets] to its name in /dev/serial/by-id/."
)
BEAM_FIX = "Clear the rail, clean the beam and line it up, and check that its emitter has power."
TROUBLES = {
    "blocked": Finding("FAIL", "its beam is blocked", BEAM_FIX),
    "blind": Finding(
        "FAIL", "its colour sensor does not answer", "Check the sensor's lead: GP4 SDA, GP5 SCL."
    ),
    "unlit": Finding("FAIL", "its lamp is dead", "Check the lamp's lead, or replace the sensor's board."),
    "silent": Finding(
        "FAIL", "its node does not answer", "Check its 12 V, A and B, its firmware, and its address links."
    ),
}


def device_files(machine: Machine, settings: Settings) -> list[Path]:
    """Lists the device files that the board opens."""
    files = [_file_of(panel) for panel in settings.panels]
    if _needs_gpio(settings):
        files += paths.GPIO_CHIPS
    if settings.numpad.enabled:
        inputs = Path("/dev/input")
        files += [inputs / found.name for found in machine.at(inputs).glob("event*")]
    if settings.pockets.type == "nodes":
        files += _adapters(settings.pockets)
    return files


def look_at_parts(machine: Machine, settings: Settings) -> Report:
    """Checks that each part is present, which is all that can be told while a running board holds it."""
    for part, panel in _named_panels(settings):
        fix = "Plug the monitor in." if panel.type == "hdmi" else "Run `sudo scoreboard install`, and reboot."
        yield from about(part, _check_present(machine, [_file_of(panel)], fix))
    if settings.pockets.type == "nodes":
        yield from about("Pocket bus", _check_present(machine, _adapters(settings.pockets), ADAPTER_FIX))


def try_parts(settings: Settings) -> Report:
    # Importing lgpio makes a FIFO in the working folder, which may be read-only.
    with tempfile.TemporaryDirectory() as scratch, contextlib.closing(Pins()) as pins:
        gpio = list(about("GPIO", _check_gpio(pins, scratch))) if _needs_gpio(settings) else []
        yield from gpio
        has_pins = all(finding.verdict == "ok" for _, finding in gpio)
        untried = [Finding("note", "not tried without GPIO")]
        if settings.keys.wiring != "none":
            yield from about("Keys", _check_keys(settings.keys, pins) if has_pins else untried)
        if settings.buzzer.type != "none":
            yield from about("Buzzer", _check_buzzer(settings.buzzer, pins) if has_pins else untried)
        for part, panel in _named_panels(settings):
            yield from about(part, _check_panel(part, panel, pins))
        if settings.pockets.type == "beams":
            yield from about("Beams", _check_beams(settings.pockets, pins) if has_pins else untried)
        elif settings.pockets.type == "nodes":
            yield from about("Pocket bus", _check_nodes(settings.pockets))


def check_font(font: str) -> Iterator[Finding]:
    try:
        open_screen("ssd1306", font=font)
    except ValueError as error:
        yield Finding("FAIL", str(error), "Correct `font` under [board], or delete that line.")
    else:
        yield Finding("ok", font)


def check_numpad(numpad: Numpad) -> Iterator[Finding]:
    yield Finding("ok", ", ".join(find_numpads(numpad)))


def check_calibration(pockets: Pockets, data: Path) -> Iterator[Finding]:
    try:
        taught = calibration.load(data)
    except ValueError as error:
        yield Finding("FAIL", str(error))
        return
    if untaught := [POCKETS[node] for node in pockets.nodes if not calibrate(taught.get(node, {})).shades]:
        fix = "Until then those pockets ask for the ball. Choose Calibrate pockets in the board's menu."
        yield Finding("note", f"not done for {', '.join(untaught).lower()}", fix)
    else:
        yield Finding("ok", "every pocket knows every ball")


def _needs_gpio(settings: Settings) -> bool:
    return any(not claim.is_bus for claim in claims(settings))


def _named_panels(settings: Settings) -> list[tuple[str, Panel]]:
    types = [panel.type for panel in settings.panels]
    return [
        (panel.type.upper() + (f" ({number})" if types.count(panel.type) > 1 else ""), panel)
        for number, panel in enumerate(settings.panels, 1)
    ]


def _file_of(panel: Panel) -> Path:
    match bus_of(panel):
        case ("spi", port):
            return Path(f"/dev/spidev{port}.{panel.chip_select}")
        case ("i2c", port):
            return Path(f"/dev/i2c-{port}")
    return Path(panel.device).absolute()


def _adapters(pockets: Pockets) -> list[Path]:
    names = [pockets.port] if pockets.port else glob.glob(ADAPTERS) or [ADAPTERS]
    return [Path(name).absolute() for name in names]


def _check_present(machine: Machine, files: list[Path], fix: str) -> Iterator[Finding]:
    if len(files) > 1:
        yield Finding("FAIL", f"there are {len(files)} to choose from", fix)
    elif machine.at(files[0]).exists():
        yield Finding("ok", f"{files[0]} is there")
    else:
        yield Finding("FAIL", f"there is no {files[0]}", fix)


def _check_gpio(pins: Pins, scratch: str) -> Iterator[Finding]:
    with contextlib.chdir(scratch):
        factory = pins.factory()
    yield Finding("ok", f"opened with {type(factory).__name__}")


def _check_keys(keys: Keys, pins: Pins) -> Iterator[Finding]:
    if held := probes.held_keys(keys, pins.factory()):
        fix = "If nobody is pressing, free the key, or find the wires that touch each other or ground."
        yield Finding("FAIL", f"held down: {', '.join(key.name for key in held)}", fix)
    else:
        yield Finding("ok", "none is stuck. The menu's self-test shows that each one works")


def _check_buzzer(settings: Buzzer, pins: Pins) -> Iterator[Finding]:
    faults: list[Input] = []
    if buzzer := open_buzzer(settings, faults.append, pins.factory):
        with contextlib.closing(buzzer):
            buzzer.play(Sound.QUESTION)
            time.sleep(LISTEN)
    if faults:
        yield Finding("FAIL", f"GPIO {settings.pin} cannot be driven", "Choose another `pin` under [buzzer].")
    else:
        fix = "If it was silent, check its wires, and `type` under [buzzer]."
        yield Finding("ok", f"sent two beeps to GPIO {settings.pin}", fix)


def _check_panel(part: str, panel: Panel, pins: Pins) -> Iterator[Finding]:
    with contextlib.closing(open_panel(panel, pins)) as driver:
        driver.show(open_screen(panel.type, driver.size), message("Doctor", part), 0)
        fix = ""
        if (bus := bus_of(panel)) and bus[0] == "spi":
            cause = "its 5 V supply and fuses" if panel.type == "max7219" else "that it is set to 4-wire SPI"
            fix = f"SPI cannot answer, so look. If it is dark, check its wires, and {cause}."
        yield Finding("ok", f"sent a test picture to {_file_of(panel)}", fix)
        time.sleep(LOOK)


def _check_beams(pockets: Pockets, pins: Pins) -> Iterator[Finding]:
    healths = probes.beam_healths(pockets, pins.factory())
    if set(healths.values()) == {"blocked"}:
        other = "high" if pockets.blocked == "low" else "low"
        yield Finding("FAIL", "all six are blocked", f'Check their 5 V, or set `blocked = "{other}"`.')
    else:
        yield from _each_pocket(healths, "clear")


def _check_nodes(pockets: Pockets) -> Iterator[Finding]:
    try:
        healths = probes.node_healths(pockets)
    except DeviceError as error:
        yield Finding("FAIL", str(error), ADAPTER_FIX)
        return
    if len(healths) > 1 and set(healths.values()) == {"silent"}:
        yield Finding(
            "FAIL", "no node answers", "Check the 12 V and its fuse, then swap A and B at the adapter."
        )
    else:
        yield from _each_pocket(healths, "answers, and its sensors work")


def _each_pocket(healths: dict[int, str], well: str) -> Iterator[Finding]:
    for pocket, health in healths.items():
        finding = TROUBLES.get(health, Finding("ok", well))
        yield finding._replace(text=f"{POCKETS[pocket]}: {finding.text}")
