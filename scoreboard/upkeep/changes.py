"""Upgrades the board, changes its settings and restores it, in ways that a power cut cannot spoil.

Each change notes what is needed to finish it or take it back before it begins, and `recover` acts on those
notes at the next boot. A change returns the words for the owner, or raises `InstallError` with them.
"""

from pathlib import Path

from scoreboard.config.load import ConfigError, load
from scoreboard.model.wording import sentences
from scoreboard.stick.config_copy import check_stream
from scoreboard.system import bundle, incoming, paths
from scoreboard.system.install import pi, program, service
from scoreboard.system.install.machine import InstallError, Machine

LAST_GOOD = paths.UPKEEP / "last-good.toml"
"""The settings to go back to. It exists only while new ones are on trial."""
RESTORING = paths.UPKEEP / "restoring.zip"
"""The download that is being restored. It exists only until that has been done."""


def install(machine: Machine, *flags: str | Path, ready: Path | None = None) -> None:
    """Runs the installer of a bundle or, with none, of the version in use."""
    installed = (machine.at(paths.CURRENT / "bin/scoreboard"),)
    machine.run_ours(*((program.PYTHON, "-I", ready) if ready else installed), "install", *flags)


def upgrade(machine: Machine, ready: Path, *flags: str) -> str:
    try:
        label = bundle.check_for_this_board(ready)
        install(machine, *flags, ready=ready)
    except bundle.BundleError as error:
        raise InstallError(f"Not upgraded. The bundle {error}") from None
    except InstallError as error:
        _take_back_upgrade(machine)
        raise InstallError(sentences("Not upgraded", str(error))) from None
    return f"Upgraded to {label}"


def change_settings(machine: Machine, content: bytes) -> str:
    """Puts new settings in force. If their buses need a reboot, `recover` gives the verdict after it."""
    try:
        check_stream(wanted := incoming.settings_in(content))
        if wanted.board.data != load(machine.at(paths.CONFIG)).board.data:
            raise InstallError("Settings not changed. [board] data: That would leave the matches behind")
    except ConfigError as error:
        raise InstallError(sentences("Settings not changed", str(error))) from None
    # Settings under which the board does not play are nothing to go back to.
    if machine.read(LAST_GOOD) is None and service.is_playing(machine):
        machine.put(LAST_GOOD, machine.read(paths.CONFIG))
    machine.put(paths.CONFIG, content)
    return _try_settings(machine)


def restore(machine: Machine) -> str:
    """Restores the download at `RESTORING`, as the board's own user and with the board stopped."""
    command = ("runuser", "-u", paths.USER, "--", machine.at(paths.COMMAND), "restore", machine.at(RESTORING))
    machine.run("systemctl", "stop", paths.SERVICE)
    try:
        said = machine.run_ours(*command)
    except InstallError as error:
        reason = str(error).replace(str(machine.at(RESTORING)), "The file")
        raise InstallError(sentences("Not restored", reason)) from None
    finally:
        machine.remove(RESTORING)
        machine.run("systemctl", "start", paths.SERVICE)
    # The advice about the download's config is for somebody with a shell.
    return "\n".join(line for line in said.splitlines() if "sudo" not in line)


def recover(machine: Machine) -> str:
    """Finishes or takes back whatever a power cut or a reboot interrupted. It returns "" if nothing was."""
    outcomes = []
    if machine.target_of(paths.CURRENT) != machine.target_of(paths.PROVEN):
        try:
            install(machine)
            outcomes.append(f"Upgraded to {installed_label(machine) or 'the new version'}")
        except InstallError:
            _take_back_upgrade(machine)
            raise InstallError(
                "Not upgraded. The new version did not start, so the old one is back"
            ) from None
    elif not service.has_own_units(machine):
        install(machine)
    if machine.read(LAST_GOOD) == machine.read(paths.CONFIG):
        # The power went just before the new settings were put in place, or just after they were taken out.
        install(machine)
        machine.remove(LAST_GOOD)
    elif machine.read(LAST_GOOD) is not None:
        outcomes.append(_try_settings(machine))
    if machine.at(RESTORING).exists():
        outcomes.append(restore(machine))
    return sentences(*outcomes)


def installed_label(machine: Machine) -> bundle.Label | None:
    home = machine.target_of(paths.CURRENT)
    return bundle.installed_label(machine.at(home)) if home else None


def needs_reboot(machine: Machine) -> bool:
    return machine.read(pi.REBOOT_OWED) is not None


def _take_back_upgrade(machine: Machine) -> None:
    """Goes back to the last version that started, in case the new one's installer could not."""
    if (proven := machine.target_of(paths.PROVEN)) and proven != machine.target_of(paths.CURRENT):
        machine.link(paths.CURRENT, proven)
        install(machine)


def _try_settings(machine: Machine) -> str:
    try:
        install(machine)
    except InstallError as error:
        if (last_good := machine.read(LAST_GOOD)) is None:
            raise
        machine.put(paths.CONFIG, last_good)
        install(machine)
        machine.remove(LAST_GOOD)
        raise InstallError(sentences("Settings not changed", str(error))) from None
    if needs_reboot(machine):
        return "Restarting, to use the new settings"
    machine.remove(LAST_GOOD)
    return "The new settings are in use"
