"""The units and the udev rules, and changing over from one version of the board to the next."""

import time
from pathlib import Path

from scoreboard.system import paths
from scoreboard.system.install.machine import InstallError, Machine

SHIPPED = Path(__file__).parents[1] / "units"
CONSOLE_JOB = "scoreboard-console.service"
DROP_IN = paths.UNITS / f"{paths.SERVICE}.d/data.conf"
BOOT_JOB = "scoreboard-boot.service"
SOCKETS = ("scoreboard-upkeep.socket", "scoreboard-doctor.socket")
LOG_SETTINGS = Path("/etc/systemd/journald.conf.d/90-scoreboard.conf")
_UNITS = (
    *(paths.SERVICE, paths.STICK_JOB, CONSOLE_JOB, BOOT_JOB, *SOCKETS),
    *(socket.replace(".socket", "@.service") for socket in SOCKETS),
)
FILES = (*(paths.UNITS / name for name in _UNITS), paths.UDEV_RULES, LOG_SETTINGS)

SETTLING_TIME = 3.0
"""How long the board must stay up, in seconds, to count as started."""


def drop_in(data: Path) -> bytes:
    quoted = str(data).replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    # With the -, a board whose data disk is missing still starts, and can say so.
    return f'[Service]\nReadWritePaths="-{quoted}"\n'.encode()


def change_over(machine: Machine, home: Path, data: Path, needs_reboot: bool) -> bool:
    """Puts the program in `home` into service. Gives whether it is now running."""
    machine.say(f"Service: {paths.SERVICE}, with the USB stick job and the udev rules")
    files = {path: (SHIPPED / path.name).read_bytes() for path in FILES} | {DROP_IN: drop_in(data)}
    old_files = {path: machine.read(path) for path in files}
    old_home = machine.target_of(paths.CURRENT)
    was_running = _main_process(machine) is not None
    # The link must not reach the card before all that it leads to.
    machine.run("sync")
    _put_in_place(machine, home, dict(files))
    machine.run("systemctl", "enable", paths.SERVICE)
    if needs_reboot or not has_systemd(machine):
        _start_upkeep(machine, machine.target_of(paths.PROVEN) or home)
        return False
    if _restart(machine):
        _start_upkeep(machine, home)
        return True
    reason = status(machine)
    log = machine.ask("journalctl", f"--unit={paths.SERVICE}", "--lines=12", "--output=cat", "--no-pager")
    if was_running and old_home and old_home != home:
        _put_in_place(machine, old_home, old_files)
        machine.remove(home)
        outcome = "is running again" if _restart(machine) else "is back, but does not start either"
        raise InstallError(f"The new version did not start. The old one {outcome}.\n{reason}\n{log or ''}")
    raise InstallError(
        f"The board did not start. {reason}\n{log or ''}To check each part: sudo scoreboard doctor"
    )


def has_own_units(machine: Machine) -> bool:
    """Says whether the units are this version's. A power cut in mid-upgrade can leave some of another's."""
    return all(machine.read(path) == (SHIPPED / path.name).read_bytes() for path in FILES)


def is_playing(machine: Machine) -> bool:
    return _main_process(machine) is not None


def status(machine: Machine) -> str:
    """Gives the board's own words for why it is not playing, if it has any."""
    text = machine.ask("systemctl", "show", "--property=StatusText", "--value", paths.SERVICE) or ""
    return text.strip().removeprefix(paths.PLAYING)


def _start_upkeep(machine: Machine, proven: Path) -> None:
    machine.run("systemctl", "enable", BOOT_JOB, *SOCKETS)
    # What was enabled must outlast a power cut, since the next boot takes this link to mean that all is done.
    machine.run("sync")
    machine.link(paths.PROVEN, proven)
    if has_systemd(machine):
        machine.run("systemctl", "start", *SOCKETS)


def remove(machine: Machine) -> None:
    if machine.read(paths.UNITS / BOOT_JOB) is not None:
        now = ["--now"] if has_systemd(machine) else []
        machine.run("systemctl", "disable", *now, BOOT_JOB, *SOCKETS)
    if machine.read(paths.UNITS / paths.SERVICE) is not None:
        if has_systemd(machine):
            machine.run("systemctl", "stop", paths.SERVICE, CONSOLE_JOB, paths.STICK_JOB.replace("@", "@*"))
        machine.run("systemctl", "disable", paths.SERVICE)
    remove_files(machine, DROP_IN, *FILES, paths.COMMAND)


def start_beside(machine: Machine, unit: str, data: Path) -> None:
    """Installs and starts a service that runs beside the board."""
    machine.put(paths.UNITS / unit, (SHIPPED / unit).read_bytes())
    machine.put(paths.UNITS / f"{unit}.d/data.conf", drop_in(data))
    machine.run("systemctl", "enable", unit)
    if has_systemd(machine):
        machine.run("systemctl", "daemon-reload")
        machine.run("systemctl", "restart", unit)


def remove_beside(machine: Machine, unit: str, news: str, *others: Path) -> None:
    """Removes a service that runs beside the board, if it is installed."""
    if machine.read(paths.UNITS / unit) is None:
        return
    machine.say(news)
    if has_systemd(machine):
        machine.run("systemctl", "stop", unit)
    machine.run("systemctl", "disable", unit)
    remove_files(machine, paths.UNITS / f"{unit}.d/data.conf", paths.UNITS / unit, *others)


def remove_files(machine: Machine, own_drop_in: Path, *others: Path) -> None:
    """Removes a unit's files, and tells systemd. Any drop-in that the owner wrote is a setting, and stays."""
    for path in (own_drop_in, *others):
        machine.remove(path)
    if not any(machine.at(own_drop_in.parent).glob("*")):
        machine.remove(own_drop_in.parent)
    _reload(machine)


def _put_in_place(machine: Machine, home: Path, files: dict[Path, bytes | None]) -> None:
    machine.link(paths.CURRENT, home)
    machine.link(paths.COMMAND, paths.CURRENT / "bin/scoreboard")
    for path, content in files.items():
        machine.put(path, content)
    _reload(machine)


def has_systemd(machine: Machine) -> bool:
    """Says whether systemd is running. It is not while an image is being prepared in a chroot."""
    return machine.at(Path("/run/systemd/system")).is_dir()


def _reload(machine: Machine) -> None:
    if has_systemd(machine):
        machine.run("systemctl", "daemon-reload")
        machine.run("udevadm", "control", "--reload")
        # For the header, and an adapter that is already plugged in.
        present = (f"--sysname-match={name}*" for name in ("gpiochip", "ttyUSB", "ttyACM"))
        machine.run("udevadm", "trigger", *present)


def _main_process(machine: Machine) -> str | None:
    """Gives the id of the process that is playing, if there is one."""
    answer = machine.ask("systemctl", "show", "--property=ActiveState,StatusText,MainPID", paths.SERVICE)
    facts = dict(line.partition("=")[::2] for line in (answer or "").splitlines())
    is_playing = (facts.get("ActiveState"), facts.get("StatusText")) == ("active", paths.PLAYING)
    return facts["MainPID"] if is_playing else None


def _restart(machine: Machine) -> bool:
    try:
        machine.run("systemctl", "restart", paths.SERVICE)
    except InstallError:
        return False
    if machine.is_dry:
        return True
    started = _main_process(machine)
    time.sleep(SETTLING_TIME)
    return started is not None and _main_process(machine) == started
