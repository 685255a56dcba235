"""Decides which folder on a stick is this board's.

A name is not enough: two boards may share one, a board may be renamed, and a new SD card numbers its
matches from 1 again. A folder is ours if the card holds all the play that was downloaded into it. So a
download never replaces the only copy of anything.
"""

from collections import Counter
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from scoreboard.club import roster
from scoreboard.club.forgotten import Forgotten
from scoreboard.files.checked_lines import UNREADABLE
from scoreboard.journal.erasing import in_journal
from scoreboard.journal.reader import LARGEST_JOURNAL, MATCHES, journal_numbers, journal_path
from scoreboard.stick import checksums
from scoreboard.stick.board_files import roster_in
from scoreboard.stick.checksums import ChecksumList, Listed
from scoreboard.stick.copies import Lines, identity_of, kept_paths
from scoreboard.stick.folder import Checksum, Folder, checksum_of, spellings, starts_with
from scoreboard.stick.layout import folder_name, groups_in, is_named_after, journal_number


class _Held(Enum):
    """How the card holds a journal that is on the stick."""

    IN_PLACE = auto()
    ELSEWHERE = auto()
    """A restore has given the match another number, put that copy aside, or found it empty."""


def find_destination(stick: Folder, board: str, data: Path) -> str:
    """Returns the name of the folder to download into, which may be the board's earlier name."""
    card = _Card(data)
    namesakes = [name for name in stick.names() if is_named_after(name, board)]
    ours = {name: held for name in namesakes if (held := card.holdings(stick, name)) is not None}
    if ours:
        return min(ours, key=lambda name: bool(ours[name][_Held.ELSEWHERE]))
    for name in stick.names():
        if name not in namesakes and _has_its_boards_name(stick, name):
            held = card.holdings(stick, name)
            if held and not held[_Held.ELSEWHERE]:
                return name
    return next(name for name in spellings(folder_name(board)) if _is_vacant(stick, name))


def holds_own_download(stick: Folder, name: str, data: Path) -> bool:
    """Says whether that folder has something that only this board could have put there: an id, or a match."""
    with suppress(OSError, *UNREADABLE), stick.child(name) as folder:
        ours = {member.id for member in roster.load_known(data)} - {""}
        if any(member.id in ours for member in roster_in(folder)):
            return True
        for journal in (one for one in ChecksumList(folder) if journal_number(one.usual_path)):
            identity = Lines(folder.read(journal.path, LARGEST_JOURNAL) or b"").identity
            with suppress(OSError):
                if identity and identity == identity_of(journal_path(data, journal_number(journal.path))):
                    return True
    return False


def rename_after(stick: Folder, name: str, board: str) -> str:
    """Gives the folder of a board that was renamed its new name, and returns that."""
    if is_named_after(name, board) or not stick.has_folder(name):
        return name
    new_name = next(one for one in spellings(folder_name(board)) if stick.status(one) is None)
    stick.move(name, new_name)
    stick.sync()
    return new_name


class _Card:
    """The journals on the board."""

    def __init__(self, data: Path) -> None:
        self._data = data
        self._gone = Forgotten.of(data)

    def holdings(self, stick: Folder, name: str) -> Counter[_Held] | None:
        """Counts how the card holds the folder's journals. Returns `None` if the folder cannot be ours."""
        with suppress(OSError, *UNREADABLE), stick.child(name) as folder:
            if not _can_be_updated(folder):
                return None
            listed = ChecksumList(folder)
            held = Counter(self._held(folder, one) for one in listed if journal_number(one.usual_path))
            if listed.is_damaged:
                return None
            # With no match to go by, a folder that has another board's roster is that board's.
            if (
                held
                or not (members := roster_in(folder))
                or roster.fingerprint(members) in roster.history(self._data)
            ):
                return held
        return None

    def _held(self, folder: Folder, journal: Listed) -> _Held:
        """Finds how the card holds a journal.

        It raises `LookupError` if the stick's copy has play that the card lacks.
        """
        number = journal_number(journal.usual_path)
        if self._starts_with(number, journal.checksum):
            return _Held.IN_PLACE
        if (content := folder.read(journal.path, LARGEST_JOURNAL)) is not None:
            # The card's copy may differ only in that a member has been forgotten since.
            erased = in_journal(self._gone, content)
            if erased != content and self._starts_with(number, checksum_of([erased])):
                return _Held.IN_PLACE
            content = content if Lines(content).identity in self._paths else erased
            lines = Lines(content)
            ours = (path.read_bytes() for path in self._paths.get(lines.identity, ()))
            if lines.is_unplayed or any(
                one == content or (lines.identity and Lines(one).includes(lines)) for one in ours
            ):
                return _Held.ELSEWHERE
        raise LookupError(journal.path)

    def _starts_with(self, number: int, checksum: Checksum) -> bool:
        # The journal is always read, because a failing card spoils a file and leaves its size and time.
        with suppress(OSError), journal_path(self._data, number).open("rb") as file:
            return starts_with(file, checksum)
        return False

    @cached_property
    def _paths(self) -> dict[bytes | None, list[Path]]:
        """Gives every copy of a match on the card, by its identity."""
        journals = [journal_path(self._data, number) for number in journal_numbers(self._data)]
        paths: dict[bytes | None, list[Path]] = {}
        for path in journals + kept_paths(self._data):
            with suppress(OSError):
                if path.stat().st_size <= LARGEST_JOURNAL:
                    paths.setdefault(identity_of(path), []).append(path)
        return paths


def _can_be_updated(folder: Folder) -> bool:
    """Says whether it is a download, in which no link or file stands where a folder of ours belongs."""
    needed = [checksums.FOLDER, *([MATCHES, *groups_in(folder)] if folder.status(MATCHES) else [])]
    return folder.is_writable() and all(map(folder.has_folder, needed))


def _has_its_boards_name(stick: Folder, name: str) -> bool:
    """Says whether a download named the folder. One that its owner has renamed is left to him."""
    with suppress(OSError), stick.child(name) as folder:
        board = ChecksumList(folder).read_through().notes.get("board")
        return bool(board) and is_named_after(name, str(board))
    return False


def _is_vacant(stick: Folder, name: str) -> bool:
    """Says whether the name is free, or is that of a folder that the user made, perhaps for a players.csv."""
    with suppress(OSError), stick.child(name) as folder:
        return folder.is_writable() and not (folder.status(checksums.FOLDER) or folder.status(MATCHES))
    return stick.status(name) is None
