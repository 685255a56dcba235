"""The journal of the match in play. A new line takes effect in memory, and `save` writes it to disk."""

from binascii import crc32
from pathlib import Path

from scoreboard.files import disk, progress
from scoreboard.files.checked_lines import Fields, read_line, write_line
from scoreboard.journal.lines import MOST_UNSYNCED, entry_fields, is_header_number, read_times
from scoreboard.journal.losses import Loss
from scoreboard.journal.reader import Journal, journal_number
from scoreboard.journal.tail import BLOCK, Tail
from scoreboard.model.storage import Entry

HELD_SIZE = 2_000_000
"""This many of the last saved bytes stay in memory, so that a journal that vanishes can be written again."""
RECENT_ENTRIES = 64
LARGEST_KEPT = 16_000_000
"""The most that is kept of a file that took the journal's place."""


class JournalWriter(Journal):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.saved_size = 0
        self._held = Tail()
        """The end of the journal: what was saved last, then all that is not yet saved."""
        self._needs_repair = False
        self._recent: dict[int, Entry] = {}
        self.move_to(path)

    def move_to(self, path: Path) -> None:
        """Gives the journal another path and number. Only a journal that was never saved may move."""
        self.path = path
        self.number = journal_number(path.name) or 0
        self._data = path.parent.parent

    def load(self) -> "JournalWriter":
        super().load()
        if self.lost_end:
            # Damaged bytes stay where they are, and play goes on after them.
            self.good_size, self.torn_size = self.good_size + self.torn_size, 0
        self.saved_size = self.good_size
        self._needs_repair = self.torn_size > 0
        self._held = Tail(max(0, self.saved_size - HELD_SIZE))
        for offset in range(self._held.start, self.saved_size, BLOCK):
            self._held.add(disk.read_at(self.path, offset, min(BLOCK, self.saved_size - offset)))
        if self._held.last(1) != b"\n":
            self._held.add(b"\n")
            self.good_size += 1
        if self.lost_end:
            self._note_loss(self.lost_end)
        return self

    def is_on_disk(self) -> bool:
        """Says whether the file at this path is this match, left by a save that failed at its last step."""
        header = self._first_line()
        try:
            return disk.read_at(self.path, 0, len(header)) == header
        except FileNotFoundError:
            return False

    def append(self, kind: str, fields: Fields) -> int:
        if self._header and kind != "header" and is_header_number(self.next_number):
            self._add("header", self._header.fields)
        return self._add(kind, fields)

    def append_entry(self, kind: str, entry: Entry, times: Fields) -> Entry:
        """Returns the entry as a reader will find it."""
        number = self.append(kind, times | entry_fields(entry))
        return self._remember(number, entry._replace(number=number, elapsed=times["t"], date=times["date"]))

    def recent_entry(self, number: int) -> Entry:
        """Returns an entry. The latest that were used stay in memory, so that a key waits for no reading."""
        entry = self._recent.pop(number) if number in self._recent else self.entry(number)
        return self._remember(number, entry)

    def save(self) -> None:
        """Writes and syncs what is new. After an `OSError` it is all still there for the next try."""
        if not self.saved_size:
            disk.replace_file(self.path, self._held.read(0, self.good_size))
            self.saved_size = self.good_size
        elif not self._is_as_left():
            self._write_again()
        if self.torn_size:
            self._keep(disk.read_at(self.path, self.saved_size, self.torn_size), "torn")
            self.torn_size = 0
        if self._needs_repair:
            # After a failed sync the kernel may have dropped the pages, so all is written again.
            disk.write_at(self.path, self.saved_size, b"", truncate=True)
        # The flag stays set if a write below raises.
        self._needs_repair = True
        while piece := self._read(self.saved_size, MOST_UNSYNCED):
            # Each line is synced before the next is written, so a power cut can tear only the last.
            piece = piece[: piece.find(b"\n") + 1] or piece
            disk.write_at(self.path, self.saved_size, piece)
            self.saved_size += len(piece)
        self._needs_repair = False
        self._record_progress()
        self._held.keep_last(HELD_SIZE)

    def _add(self, kind: str, fields: Fields) -> int:
        raw = write_line(self.next_number, kind, fields)
        line = read_line(raw)
        assert line is not None
        self._held.add(raw)
        self._follow(line, self.good_size, len(raw))
        return line.number

    def _remember(self, number: int, entry: Entry) -> Entry:
        self._recent[number] = entry
        if len(self._recent) > RECENT_ENTRIES:
            del self._recent[next(iter(self._recent))]
        return entry

    def _note_loss(self, loss: Loss) -> None:
        """Adds a `lost` line. The lost lines' numbers are left out, so every later reader sees the gap."""
        assert self.last_line is not None
        elapsed, date = read_times(self.last_line)
        self._pad_to(self.next_number + (loss.lines or 1))
        self._add("lost", {"t": elapsed, "date": date and date.isoformat(), "lines": loss.lines})
        self.lost_end = None

    def _record_progress(self) -> None:
        is_empty = self.is_void or not (self.head_number or self.lost)
        end = self._held.last(progress.END_SIZE).strip().decode(errors="replace")
        saved = progress.Progress(self.match_id, self.next_number, self.saved_size, end, is_empty)
        progress.record(self._data, self.number, saved)

    def _is_as_left(self) -> bool:
        """Says whether the file still ends as it did, and so was not deleted, cut short or replaced."""
        start = max(self._held.start, self.saved_size - MOST_UNSYNCED)
        size = self.saved_size - start
        try:
            found = disk.read_at(self.path, start, size if self._needs_repair else size + 1)
        except FileNotFoundError:
            return False
        return found == self._read(start, size)

    def _write_again(self) -> None:
        try:
            found = disk.read_at(self.path, 0, LARGEST_KEPT)
        except FileNotFoundError:
            found = b""
        # Zeros stand for whatever is neither in memory nor on the disk, and are reported as damage.
        start = found if found.startswith(self._first_line()) else self._first_line()
        not_held = self._held.start
        content = start[:not_held].ljust(not_held, b"\0") + self._held.read(0, self.good_size)
        disk.make_folder(self.path.parent)
        if not content.startswith(found):
            self._keep(found, "damaged")
        disk.replace_file(self.path, content)
        self.saved_size, self.torn_size, self._needs_repair = len(content), 0, False

    def _first_line(self) -> bytes:
        assert self._header is not None
        return write_line(0, "header", self._header.fields)

    def _keep(self, content: bytes, suffix: str) -> None:
        disk.replace_file(self.path.with_suffix(f".{crc32(content):08x}.{suffix}"), content)

    def _read(self, offset: int, size: int) -> bytes:
        held, not_held = self._held.read(offset, size), min(size, self._held.start - offset)
        return super()._read(offset, not_held) + held if not_held > 0 else held
