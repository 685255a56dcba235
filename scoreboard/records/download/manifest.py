"""What a download wrote in one folder, so that the next can tell our files from the user's.

A ledger is one line in the journal's form, so a damaged one fails its CRC.
"""

from typing import Any, NamedTuple

from scoreboard.records.download.folder import Folder
from scoreboard.records.journal_format import read_line, write_line

FOLDER = ".scoreboard"
SUFFIX = ".ledger"
TOP = "top"
"""The ledger of the board's folder itself. The others are named after the folders under matches/."""
FORMAT = 1
LARGEST = 32_000_000


class LedgerError(Exception):
    """The ledger is damaged, or from a later release."""


class Written(NamedTuple):
    name: str
    size: int
    crc: int
    modified: int


class Ledger(NamedTuple):
    files: dict[str, Written]
    """By the name that each file should have. It has another if the user has taken that one."""
    former: list[Written]
    """Files of ours that were being replaced or removed, if a download was cut short."""
    notes: dict[str, Any]

    def encode(self) -> bytes:
        return write_line(FORMAT, "ledger", self._asdict())

    def owns(self, folder: Folder, name: str) -> bool:
        """Whether the file is byte for byte one that a download wrote."""
        known = (*self.files.values(), *self.former)
        return any(one.name == name and folder.holds(name, one.size, one.crc) for one in known)


def read_ledger(home: Folder, name: str) -> Ledger:
    """`home` is the board's folder. A ledger that is not there is empty."""
    raw = None
    if home.status(FOLDER):
        with home.child(FOLDER) as ledgers:
            raw = ledgers.read(name + SUFFIX, LARGEST)
    if raw is None:
        return Ledger({}, [], {})
    if (line := read_line(raw)) is None or line.number != FORMAT:
        raise LedgerError(name)
    try:
        fields = line.fields
        files = {wanted: Written(*one) for wanted, one in fields["files"].items()}
        return Ledger(files, [Written(*one) for one in fields["former"]], dict(fields["notes"]))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise LedgerError(name) from None


def ledger_names(home: Folder) -> list[str]:
    if not home.status(FOLDER):
        return []
    with home.child(FOLDER) as ledgers:
        return [name.removesuffix(SUFFIX) for name in ledgers.names() if name.endswith(SUFFIX)]
