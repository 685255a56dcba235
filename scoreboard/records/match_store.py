"""The matches in the data folder: the one in play, and the earlier ones that UNDO can return to."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from scoreboard.inputs import Drop
from scoreboard.records import disk
from scoreboard.records.journal import MATCHES, JournalError, journal_number, journal_path, newest_number
from scoreboard.records.journal_format import FORMAT, Fields, entry_fields
from scoreboard.records.position_format import position_fields
from scoreboard.records.writer import JournalWriter
from scoreboard.snooker import Ball, Foul, Rules, Word, start
from scoreboard.snooker.table import with_side
from scoreboard.snooker.tags import tags_of
from scoreboard.storage import Citation, Entry, Tally

CACHED_ENTRIES = 64


class MatchStore:
    """Raises `disk.BusyError` if another process is writing the folder. A failing disk stops nothing."""

    def __init__(
        self, data: Path, rules: Rules, date: Callable[[float], datetime | None], now: float
    ) -> None:
        self.rules = rules
        self.head = Entry(None, start(rules))
        self.damage = ""
        """What was wrong with the stored match, for the screen."""
        self._data = data
        self._date = date
        self._journal: JournalWriter | None = None
        self._unsaved: list[JournalWriter] = []
        self._voided: list[JournalWriter] = []
        """The matches that UNDO took back and redo would bring back, the next one last."""
        self._read_entry: Callable[[int], Entry] = lambda number: self.head
        self._began = now
        self._last_elapsed = 0.0
        self._lock: disk.Lock | None = None
        try:
            self._lock = disk.Lock(data)
            self._newest = newest_number(data)
        except NotADirectoryError:
            raise
        except OSError:
            # `sync` tries again, and tells the players.
            self._newest = 0
        if journal := self._latest(self._newest + 1):
            self._open(journal, now)

    @property
    def has_match(self) -> bool:
        return self._journal is not None

    @property
    def unsettled(self) -> Mapping[int, int]:
        return self._journal.unsettled if self._journal else {}

    @property
    def marks(self) -> dict[int, tuple[int, int]]:
        """Each pocket node's last boot id and sequence number."""
        return dict(self._journal.marks) if self._journal else {}

    def entry(self, number: int) -> Entry:
        return self._read_entry(number)

    def elapsed(self, now: float) -> float:
        return max(self._last_elapsed, round(now - self._began, 1)) if self._journal else 0.0

    def begin(self, rules: Rules, now: float) -> None:
        self._newest += 1
        journal = JournalWriter(journal_path(self._data, self._newest))
        header = {
            **self._times(now),
            "t": 0.0,
            "format": FORMAT,
            "id": os.urandom(4).hex(),
            "tags": tags_of(rules),
            "nodes": self.marks,
            "position": position_fields(start(rules)),
        }
        # The header is written twice, so that one damaged line never loses the settings.
        journal.append("header", header)
        journal.append("header", header)
        self._voided.clear()
        self.damage = ""
        self._open(journal, now)

    def enter(self, parent: Entry, calls: Sequence[Entry], now: float) -> None:
        times = self._times(now)
        for index, call in enumerate(calls, 1):
            entry = call._replace(
                parent=parent.number,
                undo_to=self.head.number,
                tally=_tally(parent, call, times["t"]),
                elapsed=times["t"],
                date=times["date"],
            )
            # Only a `call` moves the head, so an entry of several calls stands whole or not at all.
            number = self._append("call" if index == len(calls) else "part", times | entry_fields(entry))
            parent = self.entry(number)
        self.head = parent
        self._voided.clear()

    def undo(self, now: float) -> bool:
        if self._journal is None:
            return False
        if self.head.call is not None:
            self._move("undo", self.head.undo_to, now)
            return True
        undone = self._journal
        earlier = self._latest(_number(undone))
        if earlier is None:
            return False
        # The times are taken first, because reopening switches to the earlier match's clock.
        times = self._times(now)
        self._reopen(earlier, now, is_redo=False)
        undone.append("void", times)
        self._mark_unsaved(undone)
        self._voided.append(undone)
        return True

    def redo(self, now: float) -> bool:
        if self._journal and self._journal.undone:
            self._move("redo", self._journal.undone[-1], now)
        elif self._voided:
            self._reopen(self._voided.pop(), now, is_redo=True)
        else:
            return False
        return True

    def note(self, drop: Drop, ball: Ball | None) -> int:
        fields = self._times(drop.at) | {"pocket": drop.pocket, "age": round(drop.age, 3), "ball": ball}
        return self._append("drop", fields | (drop.report._asdict() if drop.report else {}))

    def settle(self, drops: Sequence[Citation], why: str, now: float) -> None:
        if drops:
            self._append("settle", self._times(now) | {"drops": drops, "why": why})

    def sync(self) -> bool:
        """Makes all that has been written safe. False if the disk is failing: try again later."""
        try:
            self._lock = self._lock or disk.Lock(self._data)
        except (OSError, disk.BusyError):
            return False
        for journal in list(self._unsaved):
            # One journal that cannot be written must not hold up the matches after it.
            with suppress(OSError):
                if not journal.saved_size:
                    self._renumber_if_taken(journal)
                journal.save()
                self._unsaved.remove(journal)
        return not self._unsaved

    def close(self) -> None:
        if self._lock:
            self._lock.close()
            self._lock = None

    def _renumber_if_taken(self, journal: JournalWriter) -> None:
        """A disk that was away at the start may come back with matches, which must not be overwritten."""
        disk.make_folder(self._data / MATCHES)
        stored = newest_number(self._data)
        if stored >= _number(journal) and not journal.is_on_disk():
            self._newest = max(self._newest, stored) + 1
            journal.path = journal_path(self._data, self._newest)

    def _latest(self, before: int) -> JournalWriter | None:
        """The newest match with a lower number that is not void, unless its journal cannot be read."""
        in_memory = {_number(journal): journal for journal in self._unsaved}
        for number in range(before - 1, 0, -1):
            journal = in_memory.get(number) or JournalWriter(journal_path(self._data, number))
            try:
                if number not in in_memory:
                    journal.load()
            except FileNotFoundError:
                continue
            except (JournalError, OSError) as error:
                self.damage = f"Match {number} cannot be read"
                # A file with no good line may never have held a match, so the one before it is tried.
                if isinstance(error, JournalError) and journal.last_line is None:
                    continue
                return None
            if not journal.is_void:
                if journal.damage:
                    self.damage = f"Match {number}: log damaged"
                return journal
        return None

    def _open(self, journal: JournalWriter, now: float) -> None:
        assert journal.last_line is not None
        # Drops still in question belong to the match that is being left.
        self.settle([(drop, None) for drop in self.unsettled], "ignored", now)
        self._journal = journal
        # Recent entries stay in memory, so that play can go on while the disk cannot be read.
        self._read_entry = lru_cache(CACHED_ENTRIES)(journal.entry)
        self._mark_unsaved(journal)
        self.rules = journal.rules
        self.head = self.entry(journal.head_number)
        self._last_elapsed = max(journal.last_line.fields.get("t", 0), self.head.elapsed)
        self._began = now - self._last_elapsed

    def _reopen(self, journal: JournalWriter, now: float, is_redo: bool) -> None:
        marks = self.marks
        self._open(journal, now)
        self._append("reopen", self._times(now) | {"nodes": marks, "redo": is_redo})

    def _move(self, kind: str, number: int, now: float) -> None:
        self.head = self.entry(number)
        self._append(kind, self._times(now) | {"to": self.head.number})

    def _times(self, now: float) -> Fields:
        date = self._date(now)
        self._last_elapsed = self.elapsed(now)
        return {"t": self._last_elapsed, "date": date and date.isoformat(timespec="seconds")}

    def _append(self, kind: str, fields: Fields) -> int:
        assert self._journal is not None
        self._mark_unsaved(self._journal)
        return self._journal.append(kind, fields)

    def _mark_unsaved(self, journal: JournalWriter) -> None:
        if journal not in self._unsaved:
            self._unsaved.append(journal)


def _number(journal: JournalWriter) -> int:
    return journal_number(journal.path.name) or 0


def _tally(parent: Entry, entry: Entry, elapsed: float) -> Tally:
    tally = parent.tally
    if entry.call is Word.NEXT_FRAME:
        return Tally(parent.number, elapsed)
    if entry.player is None:
        return tally
    side = entry.player.side
    if isinstance(entry.call, Foul):
        return tally._replace(fouls=with_side(tally.fouls, side, tally.fouls[side] + 1))
    high_break = max(tally.high_breaks[side], entry.position.break_points)
    return tally._replace(high_breaks=with_side(tally.high_breaks, side, high_break))
