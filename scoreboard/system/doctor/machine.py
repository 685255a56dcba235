"""The doctor's checks of the computer. None of them changes anything, or disturbs a running board."""

import os
import shlex
import shutil
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from scoreboard.club.calendar import Calendar
from scoreboard.files import disk
from scoreboard.system import paths
from scoreboard.system.doctor.findings import Finding
from scoreboard.system.install import service
from scoreboard.system.install.machine import Machine

MEGABYTE = 1_000_000
LEAST_FREE = 50 * MEGABYTE
REINSTALL = "Run `sudo scoreboard install`."
UNDER_VOLTAGE_NOW = 1
UNDER_VOLTAGE_SINCE_BOOT = 1 << 16


class User(NamedTuple):
    name: str
    uid: int
    groups: frozenset[int]

    def may_write(self, path: Path) -> bool:
        """Says whether this user may write there. It goes by the mode, as the doctor is usually root."""
        found = path.stat()
        shift = 6 if found.st_uid == self.uid else 3 if found.st_gid in self.groups else 0
        # A JSON file is replaced whole, so one that a command under sudo has left need only be readable.
        needed = 0o7 if path.is_dir() else 0o4 if path.suffix == ".json" else 0o6
        return self.uid == 0 or found.st_mode >> shift & needed == needed


def is_installed(machine: Machine) -> bool:
    return machine.at(paths.UNITS / paths.SERVICE).exists()


def board_user(machine: Machine) -> User | None:
    """Finds the service's user, or gives this one if the board is not installed. None means it is missing."""
    if not is_installed(machine):
        name = (machine.ask("id", "-un") or str(os.geteuid())).strip()
        return User(name, os.geteuid(), frozenset([os.getegid(), *os.getgroups()]))
    uid, groups = (machine.ask("id", flag, paths.USER) for flag in ("-u", "-G"))
    return User(paths.USER, int(uid), frozenset(map(int, groups.split()))) if uid and groups else None


def service_state(machine: Machine) -> str:
    """Asks systemd for the service's state, such as "active". It is "" if the board is not installed."""
    return _property(machine, "ActiveState") if is_installed(machine) else ""


def _property(machine: Machine, name: str, unit: str = paths.SERVICE) -> str:
    return (machine.ask("systemctl", "show", f"--property={name}", "--value", unit) or "").strip()


def check_web(machine: Machine, port: int) -> Iterator[Finding]:
    if not is_installed(machine):
        return
    if _property(machine, "ActiveState", paths.WEB_SERVICE) == "active":
        yield Finding("ok", f"the pages are running, on port {port}")
    else:
        fix = "Run `sudo scoreboard install --web`. `journalctl -u scoreboard-web` has the log."
        yield Finding("FAIL", "the config turns the pages on, but they are not running", fix)


def check_data(machine: Machine, data: Path, user: User) -> Iterator[Finding]:
    nearest = next(folder for folder in (data, *data.parents) if folder.exists())
    free = shutil.disk_usage(nearest).free
    if not nearest.is_dir():
        yield Finding("FAIL", f"{nearest} is not a folder", "Correct `data` under [board], or --data.")
    elif os.statvfs(nearest).f_flag & os.ST_RDONLY:
        fix = "Reboot. If it is still read-only the card may be failing: download to a stick, and replace it."
        yield Finding("FAIL", f"{data} is on a read-only disk", fix)
    elif nearest != data and (is_installed(machine) or not user.may_write(nearest)):
        fix = "Mount its disk, correct `data` under [board], or run `sudo scoreboard install`."
        yield Finding("FAIL", f"{data} does not exist, and the board cannot make it", fix)
    elif locked := next((path for path in _contents(data) if not user.may_write(path)), None):
        fix = f"Run `sudo chown -R {user.name}: {shlex.quote(str(data))}`, and give the owner write access."
        yield Finding("FAIL", f"{user.name} cannot write {locked}", fix)
    elif free < LEAST_FREE:
        fix = "Run `sudo apt clean` and `sudo journalctl --vacuum-size=20M`, or move to a larger card."
        yield Finding("FAIL", f"{data} has only {free // MEGABYTE} MB free", fix)
    elif is_installed(machine) and disk.is_in_memory(nearest):
        fix = 'Give the matches a partition of their own: see "A read-only root" in docs/installing.md.'
        yield Finding("FAIL", f"{data} is kept in memory, and is lost at every boot", fix)
    else:
        state = "" if nearest == data else ", to be made at the first start"
        yield Finding("ok", f"{data}{state}, {free // MEGABYTE:,} MB free")


def _contents(data: Path) -> Iterator[Path]:
    # Not everything: where the folder is a whole partition, lost+found is root's.
    inside = chain(data.glob("*.*"), data.glob("matches"), data.glob("matches/**/*"))
    return (path for path in chain([data], inside) if path.exists())


def check_clock(machine: Machine, data: Path) -> Iterator[Finding]:
    if date := Calendar(data, machine.at(Path("/"))).date(time.monotonic()):
        yield Finding("ok", f"{date:%Y-%m-%d %H:%M}")
    else:
        fix = "Set the date in the menu, connect the network, or fit a clock module (docs/installing.md)."
        yield Finding("note", "the date is unknown, so matches are saved without one", fix)


def check_power(machine: Machine) -> Iterator[Finding]:
    if not machine.is_pi:
        return
    answer = machine.ask("vcgencmd", "get_throttled") or ""
    if not answer.startswith("throttled=0x"):
        yield Finding("note", "`vcgencmd get_throttled` gave no answer", "Run the doctor with sudo.")
    elif (flags := int(answer.partition("=")[2], 16)) & (UNDER_VOLTAGE_NOW | UNDER_VOLTAGE_SINCE_BOOT):
        when = "now" if flags & UNDER_VOLTAGE_NOW else "since the last boot"
        fix = "Use the official supply with no extension lead, and give an LED matrix its own. Then reboot."
        yield Finding("FAIL", f"under-voltage {when}", fix)
    else:
        yield Finding("ok", "no under-voltage since the last boot")


def check_access(machine: Machine, user: User, devices: list[Path]) -> Iterator[Finding]:
    """Checks that the board's user can open each device. A missing one is left to its part's check."""
    present = [machine.at(device) for device in devices if machine.at(device).exists()]
    barred = {_group_of(device): device for device in present if not user.may_write(device)}
    for group, device in barred.items():
        if group in paths.DEVICE_GROUPS:
            fix = f"Run `sudo usermod -aG {group} {user.name}`, and reboot."
        else:
            fix = f"A udev rule must open it to one of the groups {', '.join(paths.DEVICE_GROUPS)}."
        yield Finding("FAIL", f"{user.name} cannot use {device}", fix)
    if present and not barred:
        yield Finding("ok", f"{user.name} may use every device that is present")


def _group_of(path: Path) -> str:
    try:
        return path.group()
    except KeyError:
        return ""


def check_service(machine: Machine, state: str, installed_data: Path | None) -> Iterator[Finding]:
    """Checks the service. `installed_data` is given if the installed config's folder is being checked."""
    if not is_installed(machine):
        yield Finding("note", "not installed, so nothing starts at boot", "See docs/installing.md.")
        return
    for path in (*service.FILES, paths.COMMAND):
        if not machine.at(path).exists():
            yield Finding("FAIL", f"{path} is missing", REINSTALL)
    if installed_data and machine.read(service.DROP_IN) != service.drop_in(installed_data):
        yield Finding("FAIL", f"it has not been allowed to write {installed_data}", REINSTALL)
    if machine.ask("systemctl", "is-enabled", paths.SERVICE) is None:
        yield Finding("FAIL", "it will not start at boot", "Run `sudo systemctl enable scoreboard`.")
    if state == "active" and (status := _property(machine, "StatusText")) != paths.PLAYING:
        # A board that cannot start stays up, to show why.
        yield Finding("FAIL", f"it is up, but not playing. {status}")
    elif state == "active":
        yield Finding("ok", "running")
    elif state in ("inactive", "deactivating", ""):
        yield Finding("note", "stopped", "Run `sudo systemctl start scoreboard` when you have finished.")
    else:
        fix = "`journalctl -u scoreboard -n 20` says why. If it has only just been started, try again."
        yield Finding(
            "FAIL", "it has failed" if state == "failed" else "it is starting, or keeps restarting", fix
        )
