"""Installs the bundle that `scoreboard prepare` left on the card. It runs from inside that bundle."""

import re
from pathlib import Path

from scoreboard.config.load import ConfigError
from scoreboard.model.wording import sentences
from scoreboard.stick.config_copy import check_stream
from scoreboard.system import bundle, card, incoming, paths
from scoreboard.system.install import identity, pi
from scoreboard.system.install.machine import InstallError, Machine
from scoreboard.upkeep import changes, jobs
from scoreboard.upkeep.new_pin import make_and_show_pin

BUNDLE = paths.BOOT / card.BUNDLE
HOTSPOT = paths.BOOT / card.HOTSPOT
UNFINISHED = paths.UPKEEP / "first-boot-unfinished"
"""While this exists, each boot starts afresh from the card. The hook in `vendor-data` looks for it."""
USER_DIALOG = "userconfig.service"

INSTALLING = (
    "Installing. If you are reading this, the Pi was switched off too soon. It starts again by itself."
)
TRIES_AGAIN = "The Pi tries again each time that it is switched on."


def first_boot(machine: Machine) -> bool:
    with jobs.taking_turn(machine):
        machine.put(UNFINISHED, b"")
        if not _install(machine):
            return False
        machine.remove(UNFINISHED)
        # If the mark outlasted the bundle, no later boot would finish or do anything else.
        machine.run("sync")
        clear_card(machine)
        if changes.needs_reboot(machine):
            # Some of Imager's settings are made in cloud-init's last stage, which a reboot would cut short.
            machine.ask("timeout", "180", "cloud-init", "status", "--wait")
        jobs.reboot_if_owed(machine)
    return True


def clear_card(machine: Machine) -> None:
    machine.remove(BUNDLE)
    machine.remove(HOTSPOT)
    machine.run("sync")


def _install(machine: Machine) -> bool:
    jobs.report(machine, INSTALLING)
    try:
        label = bundle.check_for_this_board(machine.at(BUNDLE))
        config = machine.read(jobs.CARD_CONFIG) or b""
        check_stream(incoming.settings_in(config))
        machine.put(paths.CONFIG, config)
        identity.name_machine(machine)
        changes.install(machine, *hotspot_flags(machine), ready=machine.at(BUNDLE))
        _close_user_dialog(machine)
        make_and_show_pin(machine)
    except bundle.BundleError as error:
        reason = f"{card.BUNDLE} {error}. Run scoreboard prepare on this card again"
    except (ConfigError, InstallError, OSError) as error:
        reason = str(error)
    else:
        machine.put(jobs.SEEN_ON_CARD, config)
        jobs.report(machine, f"Installed version {label}.")
        return True
    machine.say(reason)
    jobs.report(machine, f"{sentences('Not installed', reason)}\n{TRIES_AGAIN}")
    return False


def hotspot_flags(machine: Machine) -> list[str]:
    """Gives the installer's flags for any hotspot that the card asks for."""
    if not (country := re.search(rb"[A-Za-z]{2}", machine.read(HOTSPOT) or b"")):
        return []
    # A hotspot begins at the next boot.
    machine.put(pi.REBOOT_OWED, b"")
    return ["--hotspot", country[0].decode()]


def _close_user_dialog(machine: Machine) -> None:
    """Ends the dialog that asks for a user's name where Imager gave none.

    It would cover the score, and let anyone with a keyboard make a user who is an administrator.
    """
    if machine.read(Path("/usr/lib/systemd/system", USER_DIALOG)) is not None:
        machine.run("systemctl", "mask", "--now", USER_DIALOG)
