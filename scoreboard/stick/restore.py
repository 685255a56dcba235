"""Brings a download back to a data folder. Nothing is thrown away, and each changed result is named."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from scoreboard.files import disk, progress
from scoreboard.files.checked_lines import Fields, write_line
from scoreboard.journal.lines import FORMAT
from scoreboard.journal.positions import position_fields
from scoreboard.journal.reader import MATCHES, journal_numbers, journal_path
from scoreboard.journal.writer import JournalWriter
from scoreboard.model.wording import count, sentences
from scoreboard.snooker import AMERICAN, start
from scoreboard.snooker.tags import tags_of
from scoreboard.stick.copies import LARGEST_JOURNAL, Lines, kept_name
from scoreboard.stick.finding import board_name, kept_in, outlines_in
from scoreboard.stick.merging import merge
from scoreboard.stick.numbering import numbering
from scoreboard.stick.outline import NOTHING_PLAYED, UNUSABLE, Outline, outline
from scoreboard.stick.restore_files import give_to_owner, restore_files, write
from scoreboard.stick.stick_damage import cut_short_in, damage_in


class Restored(NamedTuple):
    added: int
    extended: int
    present: int
    remarks: list[str]


def restore(board_folder: Path, data: Path, board: str = "") -> Restored:
    """`board` is this board's name. Raises `disk.BusyError` if it is running. If cut short, run it again."""
    with disk.Lock(data):
        disk.make_folder(data / MATCHES)
        give_to_owner(data / MATCHES, data)
        return _Restore(board_folder, data, board).run()


class _Restore:
    def __init__(self, board_folder: Path, data: Path, board: str) -> None:
        self._folder = board_folder
        self._data = data
        self._board = board
        self._remarks: list[str] = []
        self._held = {number: self._outline(number) for number in sorted(journal_numbers(data))}
        self._played_on: set[int] = set()
        """The matches in which the board has gone further than the download."""

    def run(self) -> Restored:
        cut_short = cut_short_in(self._folder)
        every = [one._replace(is_cut_short=one.path in cut_short) for one in outlines_in(self._folder)]
        every.sort(key=lambda one: (one.number, not one.is_whole, -one.calls))
        self._remarks += damage_in(self._folder, every)
        copies: dict[bytes | None, list[Outline]] = {}
        for copy in every:
            copies.setdefault(copy.identity, []).append(copy)
        for number, path in [*kept_in(self._folder), *(one[:2] for one in copies.pop(None, []))]:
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
        self._remarks += restore_files(self._folder, self._data, keeps_name=has_own)
        return Restored(added, extended, max(0, unchanged), self._remarks)

    def _merge(self, number: int, copies: list[Outline]) -> bool:
        """Whether the board's journal changed."""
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
                # A damaged journal keeps its record, which tells whether the download has mended all of it.
                if held.is_whole or merged.has_parted:
                    progress.forget(self._data, [number])
                write(held.path, merged.content)
                self._held[number], has_changed = self._outline(number), True
                if self._held[number].is_whole:
                    progress.forget(self._data, [number])
            if merged.is_ours:
                self._played_on.add(number)
            if merged.has_parted:
                whose, other = ("board's", copy) if merged.is_ours else ("download's", held)
                why = "as much" if copy.calls == held.calls else "more"
                self._remarks.append(
                    f"Match {number}: the two copies have parted. The {whose} has {why} play, and stands. "
                    f"The other has {other.result}. {kept}"
                )
            elif merged.is_ours and copy.calls > held.calls:
                self._remarks.append(
                    f"Match {number} was undone on the board since the download, which has {copy.result}. "
                    + ("It stays undone" if held.is_empty else f"It stays at {held.result}")
                )
            if not held.is_whole and self._held[number].is_whole:
                self._remarks.append(f"Match {number} was damaged on the board, and is mended")
            elif not copy.is_whole and self._held[number].is_whole:
                self._remarks.append(f"The board's copy of match {number} is not damaged")
        if (result := self._held[number].result) != first.result:
            now = "It was undone, and is in no report" if result == NOTHING_PLAYED else f"It is now {result}"
            self._remarks.append(f"Match {number} was {first.result}. {now}")
        return has_changed

    def _add(self, copies: dict[bytes | None, list[Outline]], has_own: bool) -> int:
        """Writes the matches that the board lacks, and returns how many have any play."""
        firsts = [same[0] for same in copies.values()]
        in_play = self._in_play(firsts)
        places, new_number, unused = numbering(list(self._held.values()), firsts, in_play, self._lost())
        added = {number: copy for number, copy in places.items() if not copy.is_empty}
        name = board_name(self._folder)
        if added and (has_own or (name and self._board and self._board != name)):
            matches = count(len(added), "match", "matches")
            whose = f'the board "{name}"' if name else "another board"
            self._remarks.append(f"Adding {matches} of {whose}, from {self._folder}")
        if moved := [number for number, copy in added.items() if number != copy.number]:
            self._remarks.append(f"The board has matches of its own, so these are numbered from {min(moved)}")
        if in_play and new_number:
            self._move(in_play, new_number)
        for number, copy in sorted(places.items()):
            if old := self._held.get(number):
                self._clear(old)
            write(journal_path(self._data, number), copy.content())
            self._held[number] = copy._replace(number=number, path=journal_path(self._data, number))
            if progress.of_match(self._data, number) and (losses := self._outline(number).losses):
                self._remarks.append(sentences(f"Match {number} had gone further than the download", *losses))
            self._merge(number, copies[copy.identity][1:])
        for number in unused:
            write(journal_path(self._data, number), _void_journal())
            self._held[number] = self._outline(number)
        return len(added)

    def _lost(self) -> dict[str, int]:
        """The number of each match whose journal has gone or has no header left, by its id."""
        return {
            saved.id: number
            for number, saved in progress.recorded(self._data)
            if not saved.empty and (number not in self._held or self._held[number].has_no_header)
        }

    def _in_play(self, copies: list[Outline]) -> Outline | None:
        """The board's unfinished match, unless the download shows that it was left for a later one."""
        latest = self._latest()
        if latest is None or latest.calls <= 0 or latest.is_over:
            return None
        played = [copy.identity for copy in copies if not copy.is_empty]
        was_left = latest.identity in played[:-1] and latest.number not in self._played_on
        return None if was_left else latest

    def _latest(self) -> Outline | None:
        """The match that the board would show."""
        newest_first = (self._held[number] for number in sorted(self._held, reverse=True))
        return next((one for one in newest_first if not one.is_void and not one.has_no_header), None)

    def _move(self, in_play: Outline, number: int) -> None:
        progress.forget(self._data, [in_play.number])
        os.rename(in_play.path, journal_path(self._data, number))
        disk.sync(self._data / MATCHES)
        del self._held[in_play.number]
        self._held[number] = self._outline(number)
        self._remarks.append(
            f"The match in play stays in play. It was match {in_play.number}, and is now {number}"
        )

    def _clear(self, old: Outline) -> None:
        """Makes way for a restored match. What was played and undone is kept."""
        progress.forget(self._data, [old.number])
        if (content := _content(old.path)) and old.has_no_header:
            self._remarks.append(
                f"The board's match {old.number} was unreadable. {self._keep(old.number, content)}"
            )
        elif Lines(content).play:
            self._keep(old.number, content)

    def _close(self) -> None:
        """UNDO reaches other matches only through the latest, so one line there closes them all."""
        if (latest := self._latest()) is None or not latest.is_readable:
            return
        journal = JournalWriter(latest.path).load()
        if (latest.is_over and not journal.is_closed) or (latest.number > 1 and not journal.follows_closed):
            assert journal.last_line is not None
            last = journal.last_line.fields
            journal.append(
                "idle", {"t": last.get("t", 0), "date": last.get("date"), "closed": latest.is_over}
            )
            journal.save()
            for path in (*latest.path.parent.glob(f"{latest.path.stem}.*"), *self._data.glob(progress.FILE)):
                give_to_owner(path, self._data)

    def _keep(self, number: int, content: bytes) -> str:
        """Puts a copy aside, and says where."""
        if not content:
            return "Nothing of it could be kept"
        path = self._data / MATCHES / kept_name(number, content)
        if _content(path) != content:
            write(path, content)
        return f"It is kept as {path}"

    def _outline(self, number: int) -> Outline:
        return outline(number, journal_path(self._data, number))


def _content(path: Path) -> bytes:
    """Empty if the file cannot be read, or is too large to be a journal."""
    with suppress(OSError):
        if path.stat().st_size <= LARGEST_JOURNAL:
            return path.read_bytes()
    return b""


def _void_journal() -> bytes:
    """A match in which nothing was played, so that a number that was given up does not look like a loss."""
    times: Fields = {"t": 0.0, "date": None}
    header = times | {
        "format": FORMAT,
        "id": os.urandom(4).hex(),
        "tags": tags_of(AMERICAN),
        "nodes": {},
        "position": position_fields(start(AMERICAN)),
    }
    lines = (("header", header), ("header", header), ("void", times))
    return b"".join(write_line(number, *line) for number, line in enumerate(lines))
