"""What every job of upkeep shares: taking its turn, saying how it went, and any reboot that it owes."""

import fcntl
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from scoreboard.config.load import salvage
from scoreboard.link.client import send
from scoreboard.model.inputs import Notice
from scoreboard.stick.config_copy import with_stream
from scoreboard.system import card, paths
from scoreboard.system.install.machine import InstallError, Machine
from scoreboard.upkeep.changes import needs_reboot

LOCK = paths.UPKEEP / "lock"
CARD_CONFIG = paths.BOOT / card.CONFIG
SEEN_ON_CARD = paths.UPKEEP / "seen-on-card.toml"
"""The card's config as it was last dealt with. One that differs has been edited since."""

log = logging.getLogger(__name__)


@contextmanager
def taking_turn(machine: Machine) -> Iterator[None]:
    machine.make_folder(paths.UPKEEP)
    with machine.at(LOCK).open("w") as lock:
        # Any user who could open the file could hold the lock.
        machine.at(LOCK).chmod(0o600)
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def data_folder(machine: Machine) -> Path:
    return machine.at(Path(salvage(machine.at(paths.CONFIG)).board.data))


def read_settings(machine: Machine, path: Path) -> bytes | None:
    """Reads a config that the owner has given, which may be a download's copy."""
    content = machine.read(path)
    return content and with_stream(content, salvage(machine.at(paths.CONFIG)))


def attempt(machine: Machine, change: Callable[[], str]) -> bool:
    """Makes a change, tells the owner how it went, and returns whether it was made."""
    try:
        if outcome := change():
            tell(machine, outcome)
    except (InstallError, OSError) as error:
        tell(machine, str(error), is_bad=True)
        return False
    return True


def tell(machine: Machine, text: str, is_bad: bool = False, is_progress: bool = False) -> None:
    """Says it in the log, on the owner's page, on the card and, in its first line, on the screen."""
    log.warning("%s", text)
    with suppress(OSError):
        machine.put(paths.OUTCOME, text.encode())
    if not is_progress:
        report(machine, text)
    send(data_folder(machine), Notice(time.monotonic(), text.partition("\n")[0], is_bad, is_progress))


def report(machine: Machine, text: str) -> None:
    """Writes on the boot partition, for an owner whose board shows nothing."""
    if machine.at(paths.BOOT).is_dir():
        with suppress(OSError):
            machine.put(paths.BOOT / card.REPORT, f"{text}\n".encode())


def copy_settings_to_card(machine: Machine) -> None:
    """Keeps the card's config the same as the one in force, so that the owner edits what the board has."""
    if machine.at(paths.BOOT_CONFIG).exists() and (content := machine.read(paths.CONFIG)):
        with suppress(OSError):
            machine.put(CARD_CONFIG, content)
            machine.put(SEEN_ON_CARD, content)


def reboot_if_owed(machine: Machine) -> None:
    if needs_reboot(machine):
        machine.run("systemctl", "--no-block", "reboot")
