"""Rebuilds a data folder from a download. It only adds: what the board already has stays."""

import os
import re
from binascii import crc32
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from scoreboard.records import calibration, disk, roster
from scoreboard.records.download import manifest
from scoreboard.records.journal import MATCHES, Journal, JournalError, journal_numbers, journal_path
from scoreboard.records.journal_format import salvage

_JOURNAL = re.compile(r"([0-9]{6,9})( \([0-9]+\))?\.journal")


class RestoreError(Exception):
    """There is no one download to restore from."""


class Restored(NamedTuple):
    added: int
    extended: int
    present: int
    remarks: list[str]


class _Copy(NamedTuple):
    number: int
    path: Path
    is_sound: bool


def find_download(folder: Path) -> Path:
    """The board's folder, given either it or the stick."""
    if _is_download(folder):
        return folder
    found = [child for child in _children(folder) if child.is_dir() and _is_download(child)]
    if not found:
        raise RestoreError(f"{folder} holds no download: give the stick, or the board's folder on it")
    if len(found) > 1:
        raise RestoreError(
            f"{folder} holds several downloads. Give one: {', '.join(one.name for one in found)}"
        )
    return found[0]


def restore(board_folder: Path, data: Path) -> Restored:
    """Raises `disk.BusyError` if a board is running. If it is cut short, run it again."""
    with disk.Lock(data):
        numbers = set(journal_numbers(data))
        held = _by_identity((number, journal_path(data, number)) for number in numbers)
        copies = _by_identity(_journals(board_folder))
        new = sorted(copy for identity, copy in copies.items() if identity not in held)
        wanted = {copy.number for copy in copies.values()}
        must_renumber = any(one.number in wanted for identity, one in held.items() if identity not in copies)
        remarks = [f"Match {copy.number} is damaged in the download" for copy in new if not copy.is_sound]
        if new and must_renumber:
            remarks.append(f"The board has matches of its own, so these are numbered from {max(numbers) + 1}")
        disk.make_folder(data / MATCHES)
        _give_to_owner(data / MATCHES, data)
        highest = max(numbers, default=0)
        for copy in new:
            number = highest + 1 if must_renumber or copy.number in numbers else copy.number
            _write(journal_path(data, number), copy.path.read_bytes(), data)
            numbers.add(number)
            highest = max(highest, number)
        extended = 0
        for identity in held.keys() & copies.keys():
            if _extend(held[identity], copies[identity], data):
                extended += 1
        remarks += _restore_file(board_folder, data, roster.FILE, "roster", roster.load)
        remarks += _restore_file(board_folder, data, calibration.FILE, "calibration", calibration.load)
    return Restored(len(new), extended, len(copies) - len(new) - extended, remarks)


def _children(folder: Path) -> list[Path]:
    return sorted(child for child in folder.iterdir() if not child.is_symlink())


def _is_download(folder: Path) -> bool:
    with suppress(PermissionError):
        signs = (roster.FILE, calibration.FILE, f"{manifest.FOLDER}/{manifest.TOP}{manifest.SUFFIX}")
        return any(_journals(folder)) or any((folder / name).is_file() for name in signs)
    return False


def _journals(board_folder: Path) -> Iterator[tuple[int, Path]]:
    for matches in _children(board_folder):
        if matches.name == MATCHES and matches.is_dir():
            for group in (matches, *filter(Path.is_dir, _children(matches))):
                for path in _children(group):
                    if (found := _JOURNAL.fullmatch(path.name)) and path.is_file():
                        yield int(found[1]), path


def _by_identity(journals: Iterator[tuple[int, Path]]) -> dict[tuple[str, int], _Copy]:
    """The best copy of each match: the one that goes furthest, and then the least damaged.

    A match is known by its id or, if it has no header, by a checksum of its bytes.
    """
    best: dict[tuple[str, int], tuple[tuple[int, int], _Copy]] = {}
    numbers_by_id: dict[str, list[int]] = {}
    for number, path in sorted(journals):
        try:
            journal = Journal(path).load()
            assert journal.last_line is not None
            name, rank = journal.match_id, (journal.last_line.number, -len(journal.damage))
            copy = _Copy(number, path, not journal.damage)
        except JournalError:
            name, rank, copy = f"{crc32(path.read_bytes()):x}?", (0, 0), _Copy(number, path, False)
        # An id is short, so two of a board's matches may share one. They are told apart by their order.
        if number not in (numbers := numbers_by_id.setdefault(name, [])):
            numbers.append(number)
        identity = (name, numbers.index(number))
        best[identity] = max(best.get(identity, (rank, copy)), (rank, copy))
    return {identity: copy for identity, (_, copy) in best.items()}


def _extend(held: _Copy, copy: _Copy, data: Path) -> bool:
    """Takes the download's journal if it has every good line of the board's, and more lines or no damage."""
    content, held_content = copy.path.read_bytes(), held.path.read_bytes()
    if content == held_content:
        return False
    theirs, ours = ({line for _, _, line in salvage(one)} for one in (content, held_content))
    if not (theirs > ours or (theirs == ours and copy.is_sound and not held.is_sound)):
        return False
    _write(held.path, content, data)
    return True


def _restore_file(
    board_folder: Path, data: Path, name: str, what: str, load: Callable[[Path], object]
) -> list[str]:
    path = board_folder / name
    if path.is_symlink() or not path.is_file():
        return []
    try:
        theirs = load(board_folder)
    except ValueError:
        return [f"The {what} in the download cannot be read"]
    with suppress(ValueError):
        if ours := load(data):
            return [] if ours == theirs else [f"The board has a {what} of its own, which stays"]
    _write(data / name, path.read_bytes(), data)
    return [f"The {what} is restored"]


def _write(path: Path, content: bytes, data: Path) -> None:
    disk.replace_file(path, content)
    _give_to_owner(path, data)


def _give_to_owner(path: Path, data: Path) -> None:
    """After `sudo scoreboard restore`, the service must still be able to write."""
    if os.geteuid() == 0:
        owner = data.stat()
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)
