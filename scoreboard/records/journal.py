"""One match's journal, as a reader finds it.

Reading runs no rules: every call's line holds its position. One pass over the file finds the lines
and the head. After that only offsets stay in memory, and an entry is read when it is asked for.
"""

import re
from array import array
from pathlib import Path

from scoreboard.records import disk
from scoreboard.records.journal_format import (
    FORMAT,
    Fields,
    Line,
    read_citations,
    read_entry,
    read_line,
    salvage,
)
from scoreboard.snooker import Rules
from scoreboard.snooker.tags import Tag, read_tags
from scoreboard.storage import Entry

MATCHES = "matches"
CALL_KINDS = ("call", "part")


class JournalError(Exception):
    """Nothing in the file can be used: it has no header, or one from a later release."""


def journal_path(data: Path, number: int) -> Path:
    return data / MATCHES / f"{number:06}.journal"


def journal_number(name: str) -> int | None:
    found = re.fullmatch(r"([0-9]{6})\.journal", name)
    return int(found[1]) if found else None


def journal_numbers(data: Path) -> list[int]:
    """The numbers of the stored matches, newest first."""
    return sorted(filter(None, map(journal_number, disk.names_in(data / MATCHES))), reverse=True)


def newest_number(data: Path) -> int:
    """The highest number of a stored match, or 0 if there is none."""
    # The board's start waits for this, so every name is parsed only if the last is not a journal's.
    last_name = max(disk.names_in(data / MATCHES), default="")
    return journal_number(last_name) or max(journal_numbers(data), default=0)


class Journal:
    format: int
    """The format in which the match was begun. It stays, even if a later release adds lines."""
    rules: Rules
    match_id: str
    """Random, to tell this match from one with the same number on another card."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.head_number = 0
        self.is_void = False
        self.is_closed = False
        """The match was over when the board fell idle, so UNDO may not change it."""
        self.follows_closed = False
        """The board has been idle during this match, so UNDO may not go back to the one before."""
        self.question: Fields = {}
        """The question that is open, if it must be asked again after a restart."""
        self.amendments: list[Line] = []
        self.undone = array("I")
        """The entries that redo would bring back, the next one last."""
        self.unsettled: dict[int, int] = {}
        """The pocket of each drop that no later line accounts for, by the drop's line number."""
        self.marks: dict[int, tuple[int, int]] = {}
        """Each pocket node's last saved boot id and sequence number."""
        self.damage: list[int] = []
        """The file's damaged rows, counted from 1. Damage after the last good line is `torn_size`."""
        self.good_size = 0
        self.torn_size = 0
        """How many bytes follow the last good line."""
        self.last_line: Line | None = None
        self._header: Line | None = None
        # Indexed by line number. A size of 0 marks a line that is lost, or holds no call.
        self._offsets = array("Q")
        self._sizes = array("I")

    @property
    def next_number(self) -> int:
        return len(self._sizes)

    def load(self) -> "Journal":
        """Reads the file. Raises `JournalError` or `OSError`."""
        offset = 0
        # A bad row is damage only if a good line follows it. Until then it may be a torn tail.
        bad_rows: list[int] = []
        for row, raw in enumerate(disk.read_lines(self.path), 1):
            whole = read_line(raw)
            lines = [(0, len(raw), whole)] if whole else salvage(raw)
            for start, end, line in lines:
                is_out_of_place = start > 0 or line.number != self.next_number
                if is_out_of_place and not bad_rows:
                    bad_rows.append(row)
                if line.number >= self.next_number:
                    self._follow(line, offset + start, end - start)
                    for bad_row in bad_rows:
                        if not self.damage or self.damage[-1] != bad_row:
                            self.damage.append(bad_row)
                    bad_rows.clear()
            if whole is None:
                bad_rows.append(row)
            offset += len(raw)
        if self._header is None:
            raise JournalError(f"{self.path.name} has no readable header")
        self.torn_size = offset - self.good_size
        return self

    def entry(self, number: int) -> Entry:
        """That entry, or the nearest before it if its line is damaged."""
        for candidate in range(min(number, len(self._sizes) - 1), 0, -1):
            size = self._sizes[candidate]
            if size and (line := read_line(self._read(self._offsets[candidate], size))):
                return read_entry(line)
        assert self._header is not None
        return read_entry(self._header)

    def played(self) -> list[Entry]:
        """The entries that stand, from the start of the match to the head.

        Where a line is lost, an entry's `parent` is not the number of the entry before it.
        """
        data = self._read(0, self.good_size)
        entries = []
        number = self.head_number
        while number:
            offset = self._offsets[number]
            line = read_line(data[offset : offset + self._sizes[number]])
            entries.append(read_entry(line) if line else self.entry(number))
            number = entries[-1].parent
        if not entries or entries[-1].number:
            entries.append(self.entry(0))
        return entries[::-1]

    def _read(self, offset: int, size: int) -> bytes:
        return disk.read_at(self.path, offset, size)

    def _follow(self, line: Line, offset: int, size: int) -> None:
        """Takes in the next good line. Kinds that it does not know are skipped."""
        while self.next_number < line.number:
            self._offsets.append(0)
            self._sizes.append(0)
        self._offsets.append(offset)
        self._sizes.append(size if line.kind in CALL_KINDS else 0)
        self.good_size = offset + size
        self.last_line = line
        if line.kind in ("call", "head", "undo", "redo", "reopen"):
            self.question = {}
        match line.kind:
            case "call" | "head":
                self.head_number = line.number if line.kind == "call" else line.fields["to"]
                self.is_void = False
                del self.undone[:]
                # Most calls name no drops, and searching the bytes is far quicker than parsing them.
                if b'"drops":' in line.body:
                    self._cite(line)
            case "undo":
                self.undone.append(self.head_number)
                self.head_number = line.fields["to"]
            case "redo":
                del self.undone[-1:]
                self.head_number = line.fields["to"]
            case "drop":
                fields = line.fields
                self.unsettled[line.number] = fields["pocket"]
                if "boot" in fields:
                    self.marks[fields["pocket"]] = (fields["boot"], fields["sequence"])
            case "settle":
                self._cite(line)
            case "question":
                self.question = line.fields["open"]
            case "tags" if self._header:
                self._take_tags(line)
            case "idle":
                self.follows_closed = True
                self.is_closed = line.fields["closed"]
            case "amend":
                self.amendments.append(line)
            case "void":
                self.is_void = True
            case "reopen":
                self.is_void = False
                self._take_marks(line)
                if not line.fields["redo"]:
                    del self.undone[:]
            case "header" if self._header is None:
                self._take_header(line)

    def _cite(self, line: Line) -> None:
        for drop, _ in read_citations(line.fields):
            self.unsettled.pop(drop, None)

    def _take_marks(self, line: Line) -> None:
        self.marks = {int(node): (boot, sequence) for node, (boot, sequence) in line.fields["nodes"].items()}

    def _take_tags(self, line: Line) -> None:
        self.rules = read_tags((Tag(name, value) for name, value in line.fields["tags"].items()), self.format)

    def _take_header(self, line: Line) -> None:
        fields = line.fields
        if fields["format"] > FORMAT:
            raise JournalError(f"{self.path.name} is in format {fields['format']}: upgrade the scoreboard")
        self._header = line
        self.format = fields["format"]
        self._take_tags(line)
        self.match_id = fields["id"]
        self._take_marks(line)
