"""The journal of the match in play. A new line takes effect in memory, and `save` writes it to disk."""

from binascii import crc32
from pathlib import Path

from scoreboard.records import disk
from scoreboard.records.journal import Journal
from scoreboard.records.journal_format import Fields, is_header_number, read_line, write_line


class JournalWriter(Journal):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.saved_size = 0
        self._backlog = bytearray()
        self._needs_repair = False

    def load(self) -> "JournalWriter":
        super().load()
        self.saved_size = self.good_size
        self._needs_repair = self.torn_size > 0
        if self._read(self.good_size - 1, 1) != b"\n":
            self._backlog += b"\n"
            self.good_size += 1
        return self

    def is_on_disk(self) -> bool:
        """Whether the file at this path is this match, left by a save that failed at its last step."""
        header = self._backlog.partition(b"\n")[0]
        try:
            return disk.read_at(self.path, 0, len(header)) == header
        except FileNotFoundError:
            return False

    def append(self, kind: str, fields: Fields) -> int:
        number = self.next_number
        if self._header and kind != "header" and is_header_number(number):
            self._add("header", self._header.fields)
        return self._add(kind, fields)

    def _add(self, kind: str, fields: Fields) -> int:
        raw = write_line(self.next_number, kind, fields)
        line = read_line(raw)
        assert line is not None
        self._backlog += raw
        self._follow(line, self.good_size, len(raw))
        return line.number

    def save(self) -> None:
        """Writes and syncs the backlog. After an `OSError` it is all still there for the next try."""
        if not self.saved_size:
            disk.replace_file(self.path, bytes(self._backlog))
            self._advance(len(self._backlog))
        if self.torn_size:
            tail = disk.read_at(self.path, self.saved_size, self.torn_size)
            disk.replace_file(self.path.with_suffix(f".{crc32(tail):08x}.torn"), tail)
            self.torn_size = 0
        if self._needs_repair:
            # After a failed sync the kernel may have dropped the pages, so all is written again.
            disk.write_at(self.path, self.saved_size, bytes(self._backlog), truncate=True)
            self._advance(len(self._backlog))
        # The flag stays set if a write below raises.
        self._needs_repair = True
        while self._backlog:
            # Each line is synced before the next is written, so a power cut can tear only the last.
            size = self._backlog.index(b"\n") + 1
            disk.write_at(self.path, self.saved_size, bytes(self._backlog[:size]))
            self._advance(size)
        self._needs_repair = False

    def _advance(self, size: int) -> None:
        self.saved_size += size
        del self._backlog[:size]

    def _read(self, offset: int, size: int) -> bytes:
        """Part of one line, which is either all saved or all in the backlog."""
        if offset < self.saved_size:
            return super()._read(offset, size)
        return bytes(self._backlog[offset - self.saved_size : offset - self.saved_size + size])
