"""Reads one match's journal.

Reading runs no rules, because every call's line holds the position after it. `load` makes one pass over
the file. It checks each line's CRC, notes where each call is, and follows the lines that move the head.
It does not parse the calls: an entry is read from its offset when it is asked for.

A line that fails its CRC is damage if a good line follows it. At the end of the file it may instead be
a torn line, which a power cut leaves and nobody saw. Where a call is lost, the one before it is used
in its place, so every good line still counts. docs/formats.md describes the lines.
"""

import re
from array import array
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from scoreboard.files import disk, progress
from scoreboard.files.checked_lines import UNREADABLE, Fields, Line, read_line
from scoreboard.journal.lines import (
    FORMAT,
    LINE_END,
    check_amendment_fields,
    check_figures,
    could_be_torn,
    is_header_number,
    read_citations,
    read_date,
    read_entry,
    read_input,
    read_members,
    read_pause,
    read_question,
    salvage,
)
from scoreboard.journal.losses import Loss, in_words
from scoreboard.model.inputs import POCKETS
from scoreboard.model.storage import Entry
from scoreboard.snooker import Player, Rules
from scoreboard.snooker.tags import Tag, read_tags

MATCHES = "matches"
CALL_KINDS = ("call", "part")
MOST_LOST_LINES = 1_000_000
MOST_DAMAGED_ROWS = 1000
LARGEST_JOURNAL = 32_000_000
"""No command reads a larger one. A match of 35 frames takes about 1 MB."""
TOO_LARGE = f"is over {LARGEST_JOURNAL // 10**6} MB"


class JournalError(Exception):
    """Nothing in the file can be used: it has no header, or one from a later release."""


def journal_path(data: Path, number: int) -> Path:
    return data / MATCHES / f"{number:06}.journal"


def journal_number(name: str) -> int | None:
    found = re.fullmatch(r"([0-9]{6})\.journal", name)
    return int(found[1]) if found else None


def journal_numbers(data: Path) -> list[int]:
    """Returns the numbers of the stored matches, newest first."""
    return sorted(filter(None, map(journal_number, disk.names_in(data / MATCHES))), reverse=True)


def newest_number(data: Path) -> int:
    """Returns the highest number of a stored match, or 0 if there is none."""
    return newest_among(disk.names_in(data / MATCHES))


def newest_among(names: list[str]) -> int:
    # The board's start waits for this, so every name is parsed only if the last is not a journal's.
    last = journal_number(max(names, default=""))
    return last or max(filter(None, map(journal_number, names)), default=0)


def missing_numbers(data: Path) -> list[int]:
    """Returns the matches that were saved in this data folder, and whose journals have gone."""
    # The records are read first, because a running board saves a journal before its record.
    recorded = {number for number, saved in progress.recorded(data) if not saved.empty}
    return sorted(recorded.difference(journal_numbers(data)))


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
        """The players have left the match, so UNDO may not change it."""
        self.is_paused = False
        """The board has been idle, and nobody has scored since."""
        self.since_pause: list[Fields] = []
        """The facts of the last pause and each input since, while the other reading is on offer."""
        self.follows_closed = False
        """The board has been idle during this match, so UNDO may not go back to the one before."""
        self.question: Fields = {}
        """The question that is open, if it must be asked again after a restart."""
        self.clocks: Fields = {}
        """What the clocks last had left."""
        self.amendments: list[Line] = []
        self.renamed_at: dict[Player, int] = {}
        """For each seat, the last line in which the players changed its name."""
        self.members: dict[str, str] = {}
        """The id of each member who is named in it, by his name as it was played."""
        self._points_to = {0: (0, 0)}
        self.undone = array("I")
        """The entries that redo would bring back, the next one last."""
        self.unsettled: dict[int, int] = {}
        """The pocket of each drop that no later line accounts for, by the drop's line number."""
        self.marks: dict[int, tuple[int, int]] = {}
        """Each pocket node's last saved boot id and sequence number."""
        self.damage: list[int] = []
        """The file's damaged rows, counted from 1. A torn last line is not damage."""
        self.lost: list[Loss] = []
        """What is known to be missing. A line that this version cannot read is added when it is met."""
        self.lost_end: Loss | None = None
        """The loss after the last good line, if there is one."""
        self.good_size = 0
        self.torn_size = 0
        """How many bytes follow the last good line."""
        self.last_line: Line | None = None
        self.last_play_line: Line | None = None
        """The last line that is not an amendment, which may be made long after anyone was at the table."""
        self._header: Line | None = None
        self._is_walked = False
        self._dates_set: dict[str, tuple[int, float]] = {}
        """For each boot, the last line that set the date, and the Unix time at which the boot began."""
        # Indexed by line number. A size of 0 marks a line that is lost, or holds no call.
        self._offsets = array("Q")
        self._sizes = array("I")

    @property
    def next_number(self) -> int:
        return len(self._sizes)

    @property
    def call_count(self) -> int:
        """Says how many calls can be read, whether or not they stand."""
        return len(self._sizes) - self._sizes.count(0)

    @property
    def identity(self) -> bytes:
        """Gives what tells this match from others: the whole header, since two short ids may be the same."""
        assert self._header is not None
        return self._header.body

    @property
    def is_empty(self) -> bool:
        """Says whether no call stands, or the match is void.

        One that has lost lines may have held play, so it is not empty.
        """
        return self.is_void or (self.entry(self.head_number).call is None and not self.lost)

    @property
    def losses(self) -> list[str]:
        """Gives what is missing, as short sentences with no full stop. This reads every entry that stands."""
        if not self._is_walked:
            self.played()
        return self.known_losses

    @property
    def known_losses(self) -> list[str]:
        """Lists the losses quickly, leaving out any unreadable call that has not been asked for."""
        return in_words(self.lost, self.entry)

    def load(self) -> "Journal":
        """Reads the file. Raises `JournalError` or `OSError`."""
        # The record is read first, because a running board may save more lines meanwhile.
        saved = self._recorded_progress()
        offset, row = 0, 1
        # A bad row is damage only if a good line follows it. Until then it may be a torn tail.
        bad_rows: list[int] = []
        for raw in disk.read_lines(self.path, LINE_END):
            whole = read_line(raw) if raw.rfind(b"} ") >= 0 else None
            lines = [(0, len(raw), whole)] if whole else salvage(raw)
            for start, end, line in lines:
                if start > 0 or line.number != self.next_number:
                    if not bad_rows:
                        bad_rows.append(row)
                    if not self.next_number <= line.number <= MOST_LOST_LINES + row:
                        continue
                    self._skip_to(line)
                if not self._follow(line, offset + start, end - start):
                    bad_rows.append(row)
                if bad_rows:
                    self._add_damage(*bad_rows)
                    bad_rows.clear()
            endings = 1 if whole else raw.count(b"\n")
            if whole is None:
                bad_rows += range(row, row + min(endings or 1, MOST_DAMAGED_ROWS - len(bad_rows)))
            offset += len(raw)
            row += endings
        if self._header is None:
            raise JournalError(f"{self.path.name} has no readable header")
        self.torn_size = offset - self.good_size
        self.lost_end = self._loss_at_end(saved)
        if self.lost_end:
            self.lost.append(self.lost_end)
            self._add_damage(*bad_rows or [row])
        return self

    def entry(self, number: int) -> Entry:
        """Returns that entry, or the nearest before it if its line is damaged."""
        for candidate in range(min(number, len(self._sizes) - 1), 0, -1):
            size = self._sizes[candidate]
            if size and (entry := self._entry_in(self._read(self._offsets[candidate], size), candidate)):
                return entry
        assert self._header is not None
        return read_entry(self._header)

    def played(self) -> list[Entry]:
        """Returns the entries that stand, from the start of the match to the head.

        Where a line is lost, an entry's `parent` is not the number of the entry before it.
        """
        data = self._read(0, self.good_size)
        entries = []
        number = self.head_number
        while number:
            offset, size = self._offsets[number], self._sizes[number]
            entry = self._entry_in(data[offset : offset + size], number) if size else None
            entries.append(entry or self.entry(number))
            number = entries[-1].parent
        if not entries or entries[-1].number:
            entries.append(self.entry(0))
        self._is_walked = True
        return entries[::-1]

    def date_of(self, entry: Entry) -> datetime | None:
        """Returns the entry's local time. A date that was set later in the same boot corrects it."""
        number, line = entry.number, self._header if self._dates_set else None
        if line and number:
            line = read_line(self._read(self._offsets[number], self._sizes[number]))
        if line:
            with suppress(*UNREADABLE, OSError):
                boot, seconds = line.fields["clock"]
                set_at, began = self._dates_set[boot]
                if number < set_at:
                    return datetime.fromtimestamp(round(began + seconds))
        return read_date({"date": entry.date})

    def _entry_in(self, raw: bytes, number: int) -> Entry | None:
        """Returns the entry in these bytes. If it cannot be read, it notes the loss and returns `None`."""
        try:
            line = read_line(raw)
            if line is None or line.number != number:
                raise ValueError("The line has changed since it was loaded")
            entry = read_entry(line)
            if not {entry.player, entry.position.striker, entry.position.offender} <= self._seats:
                raise ValueError("The line names a player who is not in the match")
            return self._with_earlier_points(entry) if self.format == 1 else entry
        except UNREADABLE:
            self._sizes[number] = 0
            self.lost.append(Loss(number, 1, is_unreadable=True))
            self._add_damage(number + 1)
            return None

    def _with_earlier_points(self, entry: Entry) -> Entry:
        """Adds up the earlier frames' points for an entry of format 1, which did not store them."""
        ends, last = [], entry.tally.last_frame
        while last not in self._points_to and self._sizes[last]:
            line = read_line(self._read(self._offsets[last], self._sizes[last]))
            if line is None or (end := read_entry(line)).tally.last_frame >= last:
                break
            ends.append(end)
            last = end.tally.last_frame
        a, b = self._points_to.get(last, (0, 0))
        for end in reversed(ends):
            a, b = self._points_to[end.number] = a + end.position.scores[0], b + end.position.scores[1]
        return entry._replace(position=replace(entry.position, earlier_points=(a, b))) if a or b else entry

    def _add_damage(self, *rows: int) -> None:
        if len(self.damage) < MOST_DAMAGED_ROWS:
            self.damage = sorted({*self.damage, *rows})

    def _recorded_progress(self) -> progress.Progress | None:
        """Returns how far the journal had got when it was last saved, if it is in a data folder."""
        number = journal_number(self.path.name)
        is_stored = self.path.parent.name == MATCHES
        return progress.of_match(self.path.parent.parent, number) if number and is_stored else None

    def _loss_at_end(self, saved: progress.Progress | None) -> Loss | None:
        if saved and saved.id == self.match_id and self.next_number < saved.lines <= MOST_LOST_LINES:
            return Loss(self.head_number, saved.lines - self.next_number)
        is_torn = self.torn_size <= disk.LONGEST_LINE and (
            not self.torn_size or could_be_torn(disk.read_at(self.path, self.good_size, self.torn_size))
        )
        return None if is_torn else Loss(self.head_number, None)

    def _skip_to(self, line: Line) -> None:
        """Notes the lines that are missing before this one."""
        missing = range(self.next_number, line.number)
        if missing and (line.kind == "lost" or not all(map(is_header_number, missing))):
            is_counted = line.kind != "lost" or b'"lines":null' not in line.body
            self.lost.append(Loss(self.head_number, len(missing) if is_counted else None))
        self._pad_to(line.number)

    def _pad_to(self, number: int) -> None:
        padding = [0] * (number - self.next_number)
        self._offsets.extend(padding)
        self._sizes.extend(padding)

    def _read(self, offset: int, size: int) -> bytes:
        return disk.read_at(self.path, offset, size)

    def _follow(self, line: Line, offset: int, size: int) -> bool:
        """Takes in the next good line. False if this version cannot read it."""
        self._offsets.append(offset)
        self._sizes.append(size if line.kind in CALL_KINDS else 0)
        self.good_size = offset + size
        self.last_line = line
        if line.kind != "amend":
            self.last_play_line = line
        try:
            self._apply(line)
        except UNREADABLE:
            if line.kind != "header":
                self.lost.append(Loss(self.head_number, 1, is_unreadable=True))
            return False
        return True

    def _apply(self, line: Line) -> None:
        """Updates the state of the match from one line. A kind that this version lacks is skipped."""
        if line.kind in ("call", "head", "undo", "redo", "reopen"):
            self.question, self.is_paused = {}, False
        match line.kind:
            case "call" | "head":
                self.head_number = line.number if line.kind == "call" else _target(line)
                self.is_void = False
                del self.undone[:]
                # Most calls name no drops, and searching the bytes is far quicker than parsing them.
                if b'"drops":' in line.body:
                    self._cite(line)
            case "undo":
                undone, self.head_number = self.head_number, _target(line)
                self.undone.append(undone)
            case "redo":
                self.head_number = _target(line)
                del self.undone[-1:]
            case "drop":
                fields = line.fields
                if fields["pocket"] not in POCKETS:
                    raise ValueError
                self.unsettled[line.number] = fields["pocket"]
                if "boot" in fields:
                    check_figures(fields["boot"], fields["sequence"], below=1 << 64)
                    self.marks[fields["pocket"]] = (fields["boot"], fields["sequence"])
            case "settle":
                self._cite(line)
            case "question":
                self.question = read_question(line.fields)
            case "tags" if self._header:
                before = self.rules.names
                self._take_tags(line)
                for player, old, new in zip(Player, before, self.rules.names, strict=False):
                    # A line with `members` was written from a screen that showed the amended names.
                    if old != new or "members" in line.fields:
                        self.renamed_at[player] = line.number
            case "idle":
                self.follows_closed = self.is_paused = True
                self.is_closed, self.since_pause = bool(line.fields["closed"]), []
            case "pause":
                self.is_paused, self.since_pause = False, read_pause(line.fields)
            case "input" if self.since_pause:
                self.since_pause.append(read_input(line.fields))
            case "clocks":
                left = line.fields["left"].items()
                self.clocks = {frame: [int(whole), int(shot)] for frame, (whole, shot) in left}
            case "amend":
                check_amendment_fields(line.fields)
                self.members |= read_members(line.fields, "players")
                self.amendments.append(line)
            case "date":
                boot, seconds = line.fields["at"]
                began = datetime.fromisoformat(line.fields["date"]).timestamp() - seconds
                self._dates_set[boot] = (line.number, began)
            case "void":
                self.is_void = True
            case "reopen":
                self.is_void = self.is_closed = False
                self._take_marks(line)
                if not line.fields["redo"]:
                    del self.undone[:]
            case "header" if self._header is None:
                self._take_header(line)

    def _cite(self, line: Line) -> None:
        for drop, _ in read_citations(line.fields):
            self.unsettled.pop(drop, None)

    def _take_marks(self, line: Line) -> None:
        nodes = line.fields["nodes"].items()
        self.marks = {int(node): (int(boot), int(sequence)) for node, (boot, sequence) in nodes}

    def _take_tags(self, line: Line) -> None:
        self.rules = read_tags((Tag(name, value) for name, value in line.fields["tags"].items()), self.format)
        self._seats = {None, *self.rules.players}
        self.members |= read_members(line.fields, "tags")

    def _take_header(self, line: Line) -> None:
        fields = line.fields
        if fields["format"] > FORMAT:
            raise JournalError(f"{self.path.name} is in format {fields['format']}: upgrade the scoreboard")
        self.format = fields["format"]
        self._take_tags(line)
        self.match_id = str(fields["id"])
        self._take_marks(line)
        if read_entry(line).position.striker not in self.rules.players:
            raise ValueError
        self._header = line


def _target(line: Line) -> int:
    number: int = line.fields["to"]
    check_figures(number, below=line.number)
    return number
