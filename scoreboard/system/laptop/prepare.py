"""Prepares the boot partition of a freshly flashed card, so that its first boot installs the board.

Imager's settings are in cloud-init's `user-data`. The board's hook goes in `vendor-data`, which cloud-init
reads as well, so no file of Imager's is changed.
"""

import os
import shutil
import tempfile
from pathlib import Path

from scoreboard.config.edit import with_enabled
from scoreboard.config.load import load
from scoreboard.config.settings import Settings
from scoreboard.stick.config_copy import check_stream
from scoreboard.system import bundle, card
from scoreboard.system.laptop.wheels import MACHINE, PYTHON, make_bundle

HOOK = Path(__file__).with_name("vendor-data")
WAITING = (
    "The card is prepared, and the Pi has not begun to install the board.\n"
    "If it has been switched on since, flash the card afresh and prepare it before its first boot.\n"
)

_OUR_MARK = b"scoreboard prepare"
_ROOM_TO_SPARE = 1_000_000


class CardError(Exception):
    """Says why the card was not prepared."""


def prepare(folder: Path, config: Path, ready: Path | None, has_pages: bool, country: str | None) -> Settings:
    """Writes the board's files, and returns its settings. `ready` is a bundle that is already made.

    Everything is checked before anything is written.
    """
    _check_card(folder)
    check_stream(load(config))
    if not config.read_bytes().strip():
        raise CardError(f"{config} is empty.")
    with tempfile.TemporaryDirectory() as scratch:
        edited = Path(scratch, card.CONFIG)
        edited.write_bytes(
            with_enabled(config.read_bytes(), "web", True) if has_pages else config.read_bytes()
        )
        settings = load(edited)
        if ready is None:
            make_bundle(ready := Path(scratch, card.BUNDLE))
        _check_bundle(ready)
        _check_room(folder, ready)
        _write(folder / card.CONFIG, edited.read_bytes())
        _write(folder / card.BUNDLE, ready.read_bytes())
    if country:
        _write(folder / card.HOTSPOT, f"{country}\n".encode())
    _write(folder / card.REPORT, WAITING.encode())
    # Git on Windows may have changed the hook's line endings, which a shell would not take.
    _write(folder / HOOK.name, HOOK.read_text(encoding="utf-8").encode())
    return settings


def _check_card(folder: Path) -> None:
    if not all((folder / name).is_file() for name in ("config.txt", "cmdline.txt")):
        raise CardError(
            f"{folder} is not a Pi's boot partition. "
            "Flash the card, put it back in, and give the drive that is called bootfs."
        )
    flash_again = "Flash it with Raspberry Pi OS Lite (64-bit), Trixie or later."
    if (folder / "kernel7.img").exists():
        raise CardError(f"This card's system is 32-bit. {flash_again}")
    if not all((folder / name).is_file() for name in ("meta-data", "user-data")):
        raise CardError(
            f"This card's system has no cloud-init, so it cannot install by itself. {flash_again}"
        )
    if (hook := folder / HOOK.name).exists() and _OUR_MARK not in hook.read_bytes():
        raise CardError(f"{hook} is somebody else's, and the board needs that name. Move it away first.")


def _check_bundle(ready: Path) -> None:
    label = bundle.check(ready)
    # A later Python may be right for a later system, which only the board can tell.
    if label.machine != MACHINE or bundle.numbers_in(label.python) < bundle.numbers_in(PYTHON):
        raise bundle.BundleError(
            f"is for Python {label.python} on {label.machine}, and a new card has {PYTHON} on {MACHINE}"
        )


def _check_room(folder: Path, ready: Path) -> None:
    old = folder / card.BUNDLE
    free = shutil.disk_usage(folder).free + (old.stat().st_size if old.exists() else 0)
    if (short := ready.stat().st_size + _ROOM_TO_SPARE - free) > 0:
        raise CardError(f"{folder} needs {short // 10**6 + 1} MB more room.")


def _write(path: Path, content: bytes) -> None:
    """Writes a file through to the card, which may be pulled out as soon as the command ends."""
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
