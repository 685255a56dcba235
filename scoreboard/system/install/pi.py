"""What only a Raspberry Pi needs: its buses and its hardware watchdog. Both begin at the next boot."""

import re
from pathlib import Path

from scoreboard.config.pins import CHIP_SELECTS, I2C_PINS, SPI_PINS, bus_of, claims
from scoreboard.config.settings import Settings
from scoreboard.system import paths
from scoreboard.system.install.machine import Machine

MODULES = Path("/etc/modules-load.d/scoreboard.conf")
WATCHDOG = Path("/etc/systemd/system.conf.d/30-scoreboard.conf")
"""Trixie's own setting, of one minute, sorts after this and so stays in force."""
REBOOT_OWED = Path("/run/scoreboard-needs-reboot")
SERIAL_PINS = (14, 15)

OPENING = "# BEGIN scoreboard: the installer rewrites these lines"
CLOSING = "# END scoreboard"
BLOCK = re.compile(rf"^{OPENING}\r?\n.*?^{CLOSING}\r?$\n?".encode(), re.DOTALL | re.MULTILINE)


def set_up(machine: Machine, settings: Settings) -> bool:
    """Sets up the buses and the watchdog, and says whether the Pi must reboot for the buses."""
    lines = boot_lines(settings)
    machine.say(f"Buses in {paths.BOOT_CONFIG}: {', '.join(lines) or 'none needed'}")
    buses = {bus for panel in settings.panels if (bus := bus_of(panel))}
    i2c_ports = sorted(port for kind, port in buses if kind == "i2c")
    for port in i2c_ports:
        if port not in I2C_PINS:
            machine.say(f"    I2C {port} needs an overlay of your own there, such as dtoverlay=i2c{port}")
    has_changed = _write_block(machine, lines)
    has_changed |= machine.put(MODULES, b"i2c-dev\n" if i2c_ports else None)
    machine.say("Hardware watchdog: a Pi that hangs restarts itself")
    machine.put(WATCHDOG, b"[Manager]\nRuntimeWatchdogSec=15\n")
    if has_changed:
        machine.put(REBOOT_OWED, b"")
    return has_changed or machine.read(REBOOT_OWED) is not None


def undo(machine: Machine) -> None:
    _write_block(machine, [])
    machine.remove(MODULES)
    machine.remove(WATCHDOG)


def boot_lines(settings: Settings) -> list[str]:
    """Turns on each bus that a panel is on, and turns off any whose pins are wired to something else."""
    buses = {bus_of(panel) for panel in settings.panels}
    taken = {claim.pin for claim in claims(settings)}
    lines = []
    if ("spi", 0) in buses:
        lines.append("dtparam=spi=on")
    elif taken & {*SPI_PINS[0], *CHIP_SELECTS[0]}:
        lines.append("dtparam=spi=off")
    if selects := [panel.chip_select for panel in settings.panels if bus_of(panel) == ("spi", 1)]:
        lines.append(f"dtoverlay=spi1-{max(selects) + 1}cs")
    if ("i2c", 1) in buses:
        lines += ["dtparam=i2c_arm=on", "dtparam=i2c_arm_baudrate=400000"]
    elif taken & {*I2C_PINS[1]}:
        lines.append("dtparam=i2c_arm=off")
    if taken & {*SERIAL_PINS}:
        lines.append("enable_uart=0")
    return lines


def _write_block(machine: Machine, lines: list[str]) -> bool:
    if (old := machine.read(paths.BOOT_CONFIG)) is None:
        return False
    # [all] ends any section, such as [pi4], that the file was in.
    block = "\n".join([OPENING, "[all]", *lines, CLOSING, ""]).encode() if lines else b""
    new, count = BLOCK.subn(block, old)
    if block and not count:
        new += block if old.endswith(b"\n") else b"\n" + block
    return machine.put(paths.BOOT_CONFIG, new)
