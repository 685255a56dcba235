"""The unprivileged part of the stick job: all that reads or writes the stick's files."""

import errno
import logging
import time
from pathlib import Path
from typing import NamedTuple

from scoreboard.link.client import send
from scoreboard.link.upkeep import doctors_report
from scoreboard.model.inputs import Notice, RosterOffer
from scoreboard.stick.destination import find_destination
from scoreboard.stick.export import export
from scoreboard.stick.folder import Folder
from scoreboard.stick.layout import folder_name
from scoreboard.stick.roster_edits import propose
from scoreboard.system.stick.offers import offer_all

log = logging.getLogger(__name__)

BUSY = "Downloading: leave the stick in"
FAILED = "Download failed: try another stick"
PROGRESS_EVERY = 1.0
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
            proposal = propose(stick, name, data)
            try:
                exported = export(data, stick, name, board, progress, proposal.seen, config, doctors_report())
            finally:
                if proposal.members:
                    send(data, RosterOffer(time.monotonic(), proposal.members, proposal.remarks))
                problem = offer_all(point, data, board, config)
    except OSError as error:
        log.exception("The download failed")
        return Downloaded(_FAILURES.get(error.errno or 0, FAILED))
    # Only this tells the secretary which of two folders with the same name is this table's.
    place = "" if exported.folder == folder_name(board) else f"The folder is {exported.folder}"
    return Downloaded(warning=problem or proposal.problem or exported.warning, place=place)
