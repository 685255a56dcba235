"""Brings a download back to a data folder. Nothing is thrown away, and each changed result is named.

A match is known by its journal's header, whatever its number. One that the board already has is merged with
the board's copy, and any other is added. Bytes that neither step can use are put aside in a `.kept` file.
Every write is whole or not at all, so a restore that is cut short can be run again.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from scoreboard.files import disk, progress
from scoreboard.journal.reader import LARGEST_JOURNAL, MATCHES, journal_numbers, journal_path
from scoreboard.journal.writer import JournalWriter
from scoreboard.model.wording import count, sentences
from scoreboard.stick.backup import Backup
from scoreboard.stick.board_files import restore_files
from scoreboard.stick.copies import (
    NOTHING_PLAYED,
    UNUSABLE,
    Copy,
    Lines,
    kept_name,
    read_copy,
)
from scoreboard.stick.merging import Merged, merge
from scoreboard.stick.numbering import choose_numbers


class Restored(NamedTuple):
    added: int
    extended: int
    present: int
    remarks: list[str]


def restore_matches(backup: Backup, data: Path, board: str) -> Restored:
    """Restores the matches and the small files. The caller holds the lock, and has made matches/."""
    return _Restore(backup, data, board).run()


class _Restore:
    def __init__(self, backup: Backup, data: Path, board: str) -> None:
        self._backup = backup
        self._data = data
        self._board = board
        self._remarks: list[str] = []
        self._held = {number: self._read(number) for number in sorted(journal_numbers(data))}
        self._played_on: set[int] = set()
        """The matches in which the board has gone further than the download."""

    def run(self) -> Restored:
        every = self._backup.copies()
        self._remarks += self._backup.damage(every)
        copies: dict[bytes | None, list[Copy]] = {}
        for copy in every:
            copies.setdefault(copy.identity, []).append(copy)
        for number, path in [*self._backup.kept(), *(one[:2] for one in copies.pop(None, []))]:
            if content := _content(path):
                self._keep(number, content)
        has_own = any(one.calls > 0 and one.identity not in copies for one in self._held.values())
        places = {one.identity: number for number, one in self._held.items()}
        present = {identity: places[identity] for identity in copies if identity in places}
        extended = sum(self._merge(number, copies[identity]) for identity, number in present.items())
        unchanged = sum(not self._held[number].is_empty for number in present.values()) - extended
        added = self._add(copies, has_own)
        if copies:
            self._close()
        self._remarks += restore_files(self._backup.files, self._data, has_own, self._backup.gone)
        return Restored(added, extended, max(0, unchanged), self._remarks)

    def _merge(self, number: int, copies: list[Copy]) -> bool:
        """Merges the download's copies into the board's journal, and returns whether that changed."""
        first, has_changed = self._held[number], False
        for copy in copies:
            held = self._held[number]
            try:
                merged = merge(held, copy)
            except UNUSABLE:
                kept = self._keep(number, _content(copy.path))
                self._remarks.append(f"Match {number}: the two copies cannot be compared. {kept}")
                continue
            kept = ". ".join(self._keep(number, content) for content in merged.to_keep)
            if merged.content != _content(held.path):
                self._replace(held, merged)
                has_changed = True
            if merged.is_ours:
                self._played_on.add(number)
            self._remarks += _merge_remarks(held, copy, merged, kept, self._held[number].is_whole)
        if (result := self._held[number].result) != first.result:
            now = "It was undone, and is in no report" if result == NOTHING_PLAYED else f"It is now {result}"
            self._remarks.append(f"Match {number} was {first.result}. {now}")
        return has_changed

    def _replace(self, held: Copy, merged: Merged) -> None:
        # A damaged journal keeps its slot, which tells whether the download has mended all of it.
        if held.is_whole or merged.has_parted:
            self._forget(held.number)
        self._write(held.path, merged.content)
        self._held[held.number] = self._read(held.number)
        if self._held[held.number].is_whole:
            self._forget(held.number)

    def _add(self, copies: dict[bytes | None, list[Copy]], has_own: bool) -> int:
        """Writes the matches that the board lacks, and returns how many have any play."""
        firsts = [same[0] for same in copies.values()]
        in_play, lost, last_held = self._in_play(firsts), self._lost(), max(self._held, default=0)
        chosen = choose_numbers(list(self._held.values()), firsts, in_play, lost)
        added = {number: copy for number, copy in chosen.items() if not copy.is_empty}
        name = self._backup.board
        if added and (has_own or (name and self._board and self._board != name)):
            matches = count(len(added), "match", "matches")
            whose = f'the board "{name}"' if name else "another board"
            self._remarks.append(f"Adding {matches} of {whose}, from {self._backup.path}")
        if moved := [number for number, copy in added.items() if number != copy.number]:
            self._remarks.append(f"The board has matches of its own, so these are numbered from {min(moved)}")
        highest = max(chosen, default=0)
        if in_play and highest >= in_play.number:
            self._move(in_play, max(highest, last_held, *lost.values()) + 1)
        # These numbers get no match. Any other gap is one that the download has lost, and stays a loss.
        passed_over = {*self._backup.unused, *(copy.number for copy in firsts)} - {*chosen, *lost.values()}
        with disk.as_owner_of(self._data):
            for number in passed_over.intersection(range(last_held + 1, highest)):
                progress.record_unused(self._data, number)
        unused = set(progress.unused_numbers(self._data))
        for number, copy in sorted(chosen.items()):
            if number in self._held or number in unused:
                self._make_way(number)
            self._write(journal_path(self._data, number), copy.content())
            self._held[number] = copy._replace(number=number, path=journal_path(self._data, number))
            if progress.of_match(self._data, number) and (losses := self._read(number).losses):
                self._remarks.append(sentences(f"Match {number} had gone further than the download", *losses))
            self._merge(number, copies[copy.identity][1:])
        return len(added)

    def _lost(self) -> dict[str, int]:
        """Returns the number of each match whose journal has gone or has no header left, by its id."""
        return {
            saved.id: number
            for number, saved in progress.recorded(self._data)
            if not saved.empty and (number not in self._held or self._held[number].has_no_header)
        }

    def _in_play(self, copies: list[Copy]) -> Copy | None:
        """Returns the board's unfinished match, unless the download has it and a later one."""
        latest = self._latest()
        if latest is None or latest.calls <= 0 or latest.is_over:
            return None
        played = [copy.identity for copy in copies if not copy.is_empty]
        was_left = latest.identity in played[:-1] and latest.number not in self._played_on
        return None if was_left else latest

    def _latest(self) -> Copy | None:
        """Returns the match that the board would show."""
        newest_first = (self._held[number] for number in sorted(self._held, reverse=True))
        return next((one for one in newest_first if not one.is_void and not one.has_no_header), None)

    def _move(self, in_play: Copy, number: int) -> None:
        """Moves the match in play above the restored ones, because the board plays on in its highest."""
        with disk.as_owner_of(self._data):
            progress.record_unused(self._data, in_play.number)
            os.rename(in_play.path, journal_path(self._data, number))
            disk.sync(self._data / MATCHES)
        del self._held[in_play.number]
        self._held[number] = self._read(number)
        self._remarks.append(
            f"The match in play stays in play. It was match {in_play.number}, and is now {number}"
        )

    def _make_way(self, number: int) -> None:
        """Frees a number for a restored match. What was played and undone under it is kept."""
        self._forget(number)
        if (old := self._held.get(number)) is None:
            return
        if (content := _content(old.path)) and old.has_no_header:
            self._remarks.append(
                f"The board's match {old.number} was unreadable. {self._keep(old.number, content)}"
            )
        elif Lines(content).play:
            self._keep(old.number, content)

    def _close(self) -> None:
        """Closes every match to UNDO. It reaches the others only through the latest, so one line does it."""
        if (latest := self._latest()) is None or not latest.is_readable:
            return
        journal = JournalWriter(latest.path).load()
        if (latest.is_over and not journal.is_closed) or (latest.number > 1 and not journal.follows_closed):
            assert journal.last_line is not None
            last = journal.last_line.fields
            journal.append(
                "idle", {"t": last.get("t", 0), "date": last.get("date"), "closed": latest.is_over}
            )
            with disk.as_owner_of(self._data):
                journal.save()

    def _keep(self, number: int, content: bytes) -> str:
        """Puts a copy aside, and says where."""
        if not content:
            return "Nothing of it could be kept"
        path = self._data / MATCHES / kept_name(number, content)
        if _content(path) != content:
            self._write(path, content)
        return f"It is kept as {path}"

    def _write(self, path: Path, content: bytes) -> None:
        with disk.as_owner_of(self._data):
            disk.replace_file(path, content)

    def _forget(self, number: int) -> None:
        with disk.as_owner_of(self._data):
            progress.forget(self._data, [number])

    def _read(self, number: int) -> Copy:
        return read_copy(number, journal_path(self._data, number))


def _content(path: Path) -> bytes:
    """Returns nothing if the file cannot be read, or is too large to be a journal."""
    with suppress(OSError):
        if path.stat().st_size <= LARGEST_JOURNAL:
            return path.read_bytes()
    return b""


def _merge_remarks(held: Copy, copy: Copy, merged: Merged, kept: str, is_now_whole: bool) -> Iterator[str]:
    number = held.number
    if merged.has_parted:
        whose, other = ("board's", copy) if merged.is_ours else ("download's", held)
        why = "as much" if copy.calls == held.calls else "more"
        yield (
            f"Match {number}: the two copies have parted. The {whose} has {why} play, and stands. "
            f"The other has {other.result}. {kept}"
        )
    elif merged.is_ours and copy.calls > held.calls:
        stays = "It stays undone" if held.is_empty else f"It stays at {held.result}"
        yield f"Match {number} was undone on the board since the download, which has {copy.result}. {stays}"
    if is_now_whole and not held.is_whole:
        yield f"Match {number} was damaged on the board, and is mended"
    elif is_now_whole and not copy.is_whole:
        yield f"The board's copy of match {number} is not damaged"
