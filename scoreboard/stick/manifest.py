"""What a download wrote in one folder, so that the next can tell our files from the user's.

A manifest is one line in the journal's form, so a damaged one fails its CRC. Its notes say what each
match's files were made from. A note may gain fields, but `FORMAT` must stay: a download cannot tell that a
folder in another format is its own, and would start a second one.
"""

from typing import Any, NamedTuple

from scoreboard.files.checked_lines import read_line, write_line
from scoreboard.stick.folder import Folder

FOLDER = ".scoreboard"
SUFFIX = ".ledger"
TOP = "top"
"""The manifest of the board's folder itself. The others are named after the folders under matches/."""
FORMAT = 1
LARGEST = 32_000_000


class ManifestError(Exception):
    """The manifest is damaged, or from a later release."""


class Written(NamedTuple):
    name: str
    size: int
    crc: int
    modified: int

    @property
    def identity(self) -> tuple[str, int, int]:
        """Copying a stick changes the time of a file, and leaves it the same file."""
        return self.name, self.size, self.crc


class Manifest(NamedTuple):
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


def read_manifest(board_folder: Folder, name: str) -> Manifest:
    """A manifest that is not there is empty."""
    raw = None
    if board_folder.status(FOLDER):
        with board_folder.child(FOLDER) as manifests:
            raw = manifests.read(name + SUFFIX, LARGEST)
    if raw is None:
        return Manifest({}, [], {})
    if (line := read_line(raw)) is None or line.number != FORMAT:
        raise ManifestError(name)
    try:
        fields = line.fields
        files = {wanted: Written(*one) for wanted, one in fields["files"].items()}
        return Manifest(files, [Written(*one) for one in fields["former"]], dict(fields["notes"]))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ManifestError(name) from None


def manifest_names(board_folder: Folder) -> list[str]:
    if not board_folder.status(FOLDER):
        return []
    with board_folder.child(FOLDER) as manifests:
        return [name.removesuffix(SUFFIX) for name in manifests.names() if name.endswith(SUFFIX)]
