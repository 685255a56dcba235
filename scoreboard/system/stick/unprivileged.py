"""The unprivileged part of the stick job: all that reads or writes the stick's files."""

import errno
import logging
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from scoreboard.journal.erasing import kept_tables
from scoreboard.link.client import board_status, has_unsaved_play, send
from scoreboard.link.upkeep import doctors_report
from scoreboard.model.inputs import OWNER_SECONDS, ForgetOffer, Notice, RosterOffer, StickOffer
from scoreboard.records.aliases import aliases_of
from scoreboard.stick.club_stick import give_pass, has_pass
from scoreboard.stick.competitions import has_news
from scoreboard.stick.destination import find_destination, holds_own_download
from scoreboard.stick.export import NOT_SAVING, export
from scoreboard.stick.folder import Folder
from scoreboard.stick.layout import folder_name
from scoreboard.stick.roster_edits import propose
from scoreboard.system.stick.offers import offer_all

log = logging.getLogger(__name__)

BUSY = "Downloading: leave the stick in"
FAILED = "Download failed: try another stick"
NEEDS_PIN = "Nothing copied: a new stick needs the PIN"
PROGRESS_EVERY = 1.0
LOOK = 0.3
_FULL = "Stick full: make room and try again"
_FAILURES = {errno.ENOSPC: _FULL, errno.EDQUOT: _FULL, errno.EROFS: "Stick is read-only: nothing copied"}


class Downloaded(NamedTuple):
    failure: str = ""
    """Why the download is not complete."""
    warning: str = ""
    """What is wrong with a journal or a file on the stick, though the download is complete."""
    place: str = ""
    """Where the download went, if its folder could not take the board's name."""


def download(point: Path, data: Path, board: str, config: bytes = b"") -> Downloaded:
    """Downloads, and offers the board what the stick brings, even if the stick cannot be written."""
    told = time.monotonic()

    def progress(share: float) -> None:
        nonlocal told
        if (now := time.monotonic()) - told >= PROGRESS_EVERY:
            told = now
            send(data, Notice(now, f"Downloading {int(100 * share)}%: leave the stick in", is_progress=True))

    try:
        with Folder.at(point) as stick:
            name = find_destination(stick, board, data)
            has_juniors = any(aliases_of(table).initials for table in (data, *kept_tables(data)))
            if has_juniors and not holds_own_download(stick, name, data) and not _is_allowed(data, "juniors"):
                return Downloaded(NEEDS_PIN)
            is_clubs = _is_clubs(stick, name, data)
            proposal = propose(stick, name, data)
            try:
                report, is_unsaved = doctors_report(), has_unsaved_play(data)
                exported = export(
                    data, stick, name, board, progress, proposal.seen, config, report, is_unsaved, is_clubs
                )
                for names in exported.to_forget:
                    send(data, ForgetOffer(time.monotonic(), names))
            finally:
                if proposal.members:
                    send(data, RosterOffer(time.monotonic(), proposal.members, proposal.remarks))
                problem = offer_all(point, data, board, config)
    except OSError as error:
        log.exception("The download failed")
        return Downloaded(_FAILURES.get(error.errno or 0, FAILED))
    # Only this tells the secretary which of two folders with the same name is this table's.
    place = "" if exported.folder == folder_name(board) else f"The folder is {exported.folder}"
    warning = NOT_SAVING.in_brief if is_unsaved else problem or proposal.problem or exported.warning
    return Downloaded(warning=warning, place=place)


def _is_clubs(stick: Folder, name: str, data: Path) -> bool:
    """Says whether the stick is the club's. The owner is asked once, when that first matters."""
    if has_pass(stick, data):
        return True
    if not (has_news(data, stick, name) and _is_allowed(data, "competitions")):
        return False
    # If the pass cannot be written, the owner is only asked again next time.
    with suppress(OSError):
        give_pass(stick, data)
    return True


def _is_allowed(data: Path, reason: Literal["juniors", "competitions"]) -> bool:
    """Asks the owner on the board's keys, and waits for the answer."""
    job, gives_up_at = os.urandom(8).hex(), time.monotonic() + OWNER_SECONDS
    is_asked = send(data, StickOffer(time.monotonic(), job, reason))
    while is_asked and time.monotonic() < gives_up_at:
        if (answer := board_status(data).get("stick_answer", {}).get(job)) is not None:
            return bool(answer)
        time.sleep(LOOK)
    return False
