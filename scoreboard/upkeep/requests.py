"""Does what the owner has confirmed, on the keys or on his page.

The request comes from a process that root does not trust, and that can write the data folder. So the PIN is
checked against root's own copy, and the file is used only from root's own copy, once that has the checksum
which came with the PIN.
"""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from scoreboard.app.owner_pin import is_pin
from scoreboard.files import disk
from scoreboard.link.upkeep import LONGEST_REQUEST, Confirmed, read_request
from scoreboard.system import bundle, incoming, paths
from scoreboard.system.install.machine import InstallError, Machine
from scoreboard.upkeep import changes, jobs

COPY = paths.UPKEEP / "confirmed"
WRONG_PIN_WAIT = 60.0
"""Seconds for which a wrong PIN holds up every request. The keys and the page have checked it already."""
BUSY = {
    "upgrade": "Upgrading: this takes some minutes, and you can play on",
    "settings": "Changing the settings",
    "restore": "Restoring: the screen stops until that is done",
}


def serve(machine: Machine, connection: IO[bytes]) -> bool:
    try:
        request = read_request(connection.readline(LONGEST_REQUEST))
    except ValueError:
        return False
    # Reading the config loads a library, which an upgrade that has its turn first would remove.
    data = jobs.data_folder(machine)
    with jobs.taking_turn(machine):
        if not is_pin(machine.at(paths.UPKEEP), request.pin):
            jobs.tell(machine, "Nothing has changed. That is not the PIN that was installed", is_bad=True)
            time.sleep(WRONG_PIN_WAIT)
            return False
        jobs.tell(machine, BUSY[request.job], is_progress=True)
        is_done = jobs.attempt(machine, lambda: _carry_out(machine, data, request))
        machine.remove(COPY)
        jobs.reboot_if_owed(machine)
    return is_done


def tell_of_interrupted(machine: Machine) -> str:
    """Says how a request ended if the power went before it could say so itself. It runs at boot."""
    outcome = (machine.read(paths.OUTCOME) or b"").decode(errors="replace")
    if outcome == BUSY["upgrade"]:
        with suppress(OSError, bundle.BundleError):
            if (label := bundle.check(machine.at(COPY))) == changes.installed_label(machine):
                return f"Upgraded to {label}"
        raise InstallError("Not upgraded. The power went, so give the bundle again")
    if outcome in BUSY.values():
        raise InstallError("The power went during a change, so give the file again")
    return ""


def _carry_out(machine: Machine, data: Path, request: Confirmed) -> str:
    copy = machine.at(COPY)
    _take_copy(data, request, copy)
    if request.job == "upgrade":
        return changes.upgrade(machine, copy)
    if request.job == "restore":
        disk.sync(copy)
        copy.replace(machine.at(changes.RESTORING))
        disk.sync(copy.parent)
        return changes.restore(machine)
    # Without this, an edit that the card still holds would undo these settings at the next boot.
    jobs.copy_settings_to_card(machine)
    outcome = changes.change_settings(machine, jobs.read_settings(machine, COPY) or b"")
    if not changes.needs_reboot(machine):
        jobs.copy_settings_to_card(machine)
    return outcome


def _take_copy(data: Path, request: Confirmed, copy: Path) -> None:
    source = incoming.path_of(data, request.checksum)
    refusal = InstallError("Nothing has changed. The file is not the one that was confirmed: give it again")
    with copy.open("w+b") as ours:
        # As the board's user, root can be led by no link to a file that the board could not read itself.
        with disk.as_owner_of(data):
            if not source.is_file():
                raise refusal
            with open(os.open(source, os.O_RDONLY | os.O_NONBLOCK), "rb") as theirs:
                incoming.copy_within(theirs, ours, incoming.LARGEST[request.job])
            source.unlink()
        ours.seek(0)
        if hashlib.file_digest(ours, "sha256").hexdigest() != request.checksum:
            raise refusal
