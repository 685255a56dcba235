"""Records how far each journal had got, so that one that is later cut short or deleted is noticed.

The file has a slot of fixed size for each match. A slot is written after its journal's sync, and has no
sync of its own. So it may lag or be spoilt, but it never says more than was saved, and no alarm is false.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from scoreboard.files import disk
from scoreboard.files.checked_lines import UNREADABLE, Fields, read_line, write_line

FILE = "progress"
SLOT = 128
CLUB_FILES = ("roster.json", "calibration.json", "house.json")
"""These have the first slots, which say only that the file was there."""
FIRST_MATCH_SLOT = 8
END_SIZE = len("1a2b3c4d\n")
_BLOCK = 64 * SLOT


class Progress(NamedTuple):
    """One match's slot: its journal as it was last saved."""

    id: str
    lines: int
    size: int
    end: str
    """The last line's CRC."""
    empty: bool = False
    """Nothing stands in the match, so nothing is lost if its journal is deleted."""
    told: bool = False
    """The screen has said that this journal is missing or cut short."""


def of_match(data: Path, number: int) -> Progress | None:
    return _progress(_read(data, FIRST_MATCH_SLOT + number))


def recorded(data: Path, after: int = 0) -> Iterator[tuple[int, Progress]]:
    """Yields each match that has a record and a higher number, in order."""
    slot = FIRST_MATCH_SLOT + after + 1
    with suppress(OSError):
        while chunk := disk.read_at(_path(data), slot * SLOT, disk.CHUNK):
            for start in range(0, len(chunk), SLOT):
                if found := _progress(_fields(chunk[start : start + SLOT], slot)):
                    yield slot - FIRST_MATCH_SLOT, found
                slot += 1


def record(data: Path, number: int, progress: Progress) -> None:
    """Writes a match's slot, once its journal is synced. A failure is passed over, since a slot may lag."""
    _write(data, FIRST_MATCH_SLOT + number, progress._asdict())


def forget(data: Path, numbers: Iterable[int]) -> None:
    """Clears the slots of journals that are about to be moved or replaced, or they would seem to be lost."""
    for number in numbers:
        if of_match(data, number):
            disk.write_at(_path(data), (FIRST_MATCH_SLOT + number) * SLOT, bytes(SLOT))


def record_unused(data: Path, number: int) -> None:
    """Notes that no match has this number, so that the gap is not taken for a lost journal."""
    record(data, number, Progress("", 0, 0, "", empty=True))


def unused_numbers(data: Path) -> list[int]:
    return [number for number, saved in recorded(data) if not saved.id]


def read_slots(data: Path) -> bytes:
    try:
        return _path(data).read_bytes()
    except OSError:
        return b""


def changed_numbers(before: bytes, after: bytes) -> Iterator[int]:
    """Yields each match that was saved between two calls of `read_slots`."""
    for block in range(0, len(after), _BLOCK):
        if before[block : block + _BLOCK] != after[block : block + _BLOCK]:
            for start in range(block, block + _BLOCK, SLOT):
                number = start // SLOT - FIRST_MATCH_SLOT
                if number > 0 and before[start : start + SLOT] != after[start : start + SLOT]:
                    yield number


def of_file(data: Path, name: str) -> Fields | None:
    return _read(data, CLUB_FILES.index(name))


def record_file(data: Path, name: str, is_told: bool = False) -> None:
    _write(data, CLUB_FILES.index(name), {"file": name, "told": is_told})


@lru_cache(1)
def _path(data: Path) -> Path:
    """Remembers the path, because joining it takes as long as the write, and a key waits for both."""
    return data / FILE


def _progress(fields: Fields | None) -> Progress | None:
    match fields:
        case {"id": str(match_id), "lines": int(lines), "size": int(size), "end": str(end), **more}:
            return Progress(match_id, lines, size, end, bool(more.get("empty")), bool(more.get("told")))
    return None


def _fields(raw: bytes, slot: int) -> Fields | None:
    line = read_line(raw.rstrip())
    with suppress(*UNREADABLE):
        return dict(line.fields) if line and line.number == slot else None
    return None


def _read(data: Path, slot: int) -> Fields | None:
    try:
        return _fields(disk.read_at(_path(data), slot * SLOT, SLOT), slot)
    except OSError:
        return None


def _write(data: Path, slot: int, fields: Fields) -> None:
    line = write_line(slot, "saved", fields).rstrip()
    with suppress(OSError):
        disk.write_unsynced(_path(data), slot * SLOT, line[: SLOT - 1].ljust(SLOT - 1) + b"\n")
