"""Runs at each boot, once the board has started: recovers from a power cut, and acts on the card's files."""

from scoreboard.system import card, paths
from scoreboard.system.install import program, service
from scoreboard.system.install.machine import InstallError, Machine
from scoreboard.system.launcher import SCRATCH
from scoreboard.upkeep import changes, jobs, requests
from scoreboard.upkeep.first_boot import BUNDLE, UNFINISHED, clear_card, hotspot_flags
from scoreboard.upkeep.new_pin import make_and_show_pin

RUNNING = "The board is running."
TRIED = paths.UPKEEP / "tried-from-card.toml"
"""The card's config that last needed a reboot. If it failed, trying it again would reboot the Pi for ever."""


def at_boot(machine: Machine) -> bool:
    with jobs.taking_turn(machine):
        if machine.at(UNFINISHED).exists():
            # The first boot's own job is about to try again.
            return True
        jobs_done = [
            jobs.attempt(machine, lambda: changes.recover(machine)),
            jobs.attempt(machine, lambda: _clear_up(machine)),
            jobs.attempt(machine, lambda: _use_bundle_on_card(machine)),
            jobs.attempt(machine, lambda: _use_settings_on_card(machine)),
            jobs.attempt(machine, lambda: _replace_lost_pin(machine)),
        ]
        if not changes.needs_reboot(machine):
            _report_state(machine, all(jobs_done))
        jobs.reboot_if_owed(machine)
    return all(jobs_done)


def _clear_up(machine: Machine) -> str:
    """Removes the large files that a power cut can leave, and says what became of the request behind them."""
    try:
        return requests.tell_of_interrupted(machine)
    finally:
        machine.remove(requests.COPY)
        program.remove_others(machine, machine.target_of(paths.CURRENT), machine.target_of(paths.PROVEN))
        for found in machine.at(SCRATCH.parent).glob(f"{SCRATCH.name}*"):
            machine.remove(SCRATCH.with_name(found.name))


def _use_bundle_on_card(machine: Machine) -> str:
    """Upgrades a card that has been prepared again."""
    if not machine.at(BUNDLE).exists():
        return ""
    try:
        outcome = changes.upgrade(machine, machine.at(BUNDLE), *(flags := hotspot_flags(machine)))
    finally:
        # A bundle that fails must not interrupt every evening.
        clear_card(machine)
    if flags:
        make_and_show_pin(machine)
    return outcome


def _use_settings_on_card(machine: Machine) -> str:
    """Tries the card's config if it has been edited. One that is refused stays, for the owner to mend."""
    content = jobs.read_settings(machine, jobs.CARD_CONFIG)
    if content is None or content in (machine.read(jobs.SEEN_ON_CARD), machine.read(paths.CONFIG)):
        # Settings that are still on trial have not earned their place on the card.
        if machine.read(changes.LAST_GOOD) is None:
            jobs.copy_settings_to_card(machine)
            machine.remove(TRIED)
        return ""
    if content == machine.read(TRIED):
        raise InstallError(f"Settings not changed. The board did not start with the card's {card.CONFIG}")
    try:
        return changes.change_settings(machine, content)
    finally:
        if changes.needs_reboot(machine):
            machine.put(TRIED, content)


def _replace_lost_pin(machine: Machine) -> str:
    asking = [path for path in machine.at(paths.BOOT).glob("*") if path.name.lower().startswith(card.NEW_PIN)]
    if asking:
        make_and_show_pin(machine)
        for path in asking:
            machine.remove(paths.BOOT / path.name)
        machine.run("sync")
    return ""


def _report_state(machine: Machine, is_all_well: bool) -> None:
    if not service.is_playing(machine):
        jobs.report(machine, f"The board is not playing. {service.status(machine)}")
    elif is_all_well:
        jobs.report(machine, RUNNING)
