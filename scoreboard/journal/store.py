"""The matches in the data folder: the one in play, and the earlier ones that UNDO can return to."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from scoreboard.club import roster
from scoreboard.club.calendar import Calendar
from scoreboard.files import disk, progress
from scoreboard.files.checked_lines import Fields
from scoreboard.journal import amendments
from scoreboard.journal.lines import FORMAT, read_times
from scoreboard.journal.missing import StartReport
from scoreboard.journal.playing_time import MatchClock, is_corrected_by
from scoreboard.journal.positions import position_fields
from scoreboard.journal.reader import MATCHES, JournalError, journal_path, newest_among, newest_number
from scoreboard.journal.writer import JournalWriter
from scoreboard.model.inputs import Amendment, AmendmentSource, Drop
from scoreboard.model.member import by_name, name_key
from scoreboard.model.storage import AmendmentError, Citation, ClosedError, Entry, PastMatch, Tally
from scoreboard.snooker import Ball, Foul, FreeBallPot, Player, Points, Pot, Rules, Word, start
from scoreboard.snooker.figures import points_for
from scoreboard.snooker.table import with_side
from scoreboard.snooker.tags import tags_of

RECENT_MATCHES = 30
DATED_AT_ONCE = 20
"""A new date reaches this many matches at each sync, so that months of play do not hold up a key."""


class MatchStore:
    """Keeps the matches for the referee. A failing disk stops nothing, since lines wait in memory.

    It raises `disk.BusyError` if another process is writing the folder.
    """

    def __init__(
        self,
        data: Path,
        rules: Rules,
        date: Callable[[float], datetime | None],
        now: float,
        calendar: Calendar | None = None,
    ) -> None:
        self.rules = rules
        self.head = Entry(None, start(rules))
        self._troubles: dict[int, str] = {}
        self._report: StartReport | None = None
        self._dating: Iterator[None] = iter(())
        """Each step corrects the dates of one more match."""
        self._data = data
        self._clock = MatchClock(date, calendar)
        self._journal: JournalWriter | None = None
        self._unsaved: list[JournalWriter] = []
        self._voided: list[JournalWriter] = []
        """The matches that UNDO took back and redo would bring back, the next one last."""
        self._undo_to: Entry | None = None
        """Set only inside `one_entry`."""
        self._cited: list[Citation] = []
        self._lock: disk.Lock | None = None
        try:
            self._lock = disk.Lock(data)
            names = disk.names_in(data / MATCHES)
            self._report = StartReport(data, names, newest_among(names))
            self._report.record_files()
            self._newest, self._troubles = self._report.newest, dict(self._report.matches)
        except NotADirectoryError:
            raise
        except OSError:
            # `sync` tries again, and tells the players.
            self._newest = 0
        if journal := self._latest(self._newest + 1):
            self._open(journal, now)
            if journal.damage:
                self._troubles[journal.number] = ". ".join(
                    [f"Match {journal.number}: log damaged", *_first_loss(journal)]
                )

    @property
    def damage(self) -> str:
        """Gives what was wrong in the data folder at the start, for the screen."""
        troubles = [self._troubles[number] for number in sorted(self._troubles, reverse=True)]
        troubles += self._report.files.values() if self._report else ()
        return ". ".join([troubles[0], "More is damaged: run scoreboard check"] if troubles[1:] else troubles)

    @property
    def has_match(self) -> bool:
        return self._journal is not None

    @property
    def match_id(self) -> str:
        return self._journal.match_id if self._journal else ""

    @property
    def is_closed(self) -> bool:
        return self._journal is not None and self._journal.is_closed

    @property
    def is_paused(self) -> bool:
        return self._journal is not None and self._journal.is_paused

    @property
    def since_pause(self) -> Sequence[Mapping[str, Any]]:
        return self._journal.since_pause if self._journal else ()

    @property
    def question(self) -> Mapping[str, Any]:
        return self._journal.question if self._journal else {}

    @property
    def clocks(self) -> Mapping[str, Any]:
        return self._journal.clocks if self._journal else {}

    @property
    def seconds_off(self) -> float:
        return self._clock.seconds_off

    @property
    def unsettled(self) -> Mapping[int, int]:
        return self._journal.unsettled if self._journal else {}

    @property
    def marks(self) -> dict[int, tuple[int, int]]:
        """Gives each pocket node's last boot id and sequence number."""
        return dict(self._journal.marks) if self._journal else {}

    def entry(self, number: int) -> Entry:
        return self._journal.recent_entry(number) if self._journal else self.head

    def elapsed(self, now: float) -> float:
        return self._clock.elapsed(now)

    def age(self, entry: Entry, now: float) -> float:
        return self._clock.age(entry, now)

    def begin(self, rules: Rules, now: float) -> None:
        self._stand(now)
        times = self._times(now)
        self._newest += 1
        journal = JournalWriter(journal_path(self._data, self._newest))
        header = {
            **times,
            "t": 0.0,
            "format": FORMAT,
            "id": os.urandom(4).hex(),
            "tags": tags_of(rules),
            "members": self._member_ids(zip(Player, rules.names, strict=False)),
            "nodes": self.marks,
            "position": position_fields(start(rules)),
        }
        # The header is written twice, so that one damaged line never loses the settings.
        journal.append("header", header)
        journal.append("header", header)
        self._voided.clear()
        self._troubles.clear()
        if self._report:
            self._report.mark_told()
        self._open(journal, now)
        if self._undo_to:
            self._undo_to = self.head

    def rename(self, rules: Rules, now: float) -> None:
        assert self._journal is not None
        members = self._member_ids(zip(Player, rules.names, strict=False))
        self._append("tags", self._times(now) | {"tags": tags_of(rules), "members": members})
        self.rules = self._journal.rules

    def as_amended(self, entry: Entry) -> Entry:
        if self._journal and self._journal.amendments:
            with suppress(OSError):
                return amendments.amended_entry(self._journal, entry)
        return entry

    def past(self, is_practice: bool = False) -> Iterator[PastMatch]:
        has_been_idle = False
        for number in range(self._newest, max(0, self._newest - RECENT_MATCHES), -1):
            with suppress(JournalError, OSError):
                journal = self._journal_of(number)
                is_wanted = not journal.is_void and bool(journal.rules.practice) == is_practice
                if is_wanted and (frames := amendments.frames_played(journal)):
                    amended = amendments.all_in_force(journal)
                    rules = amendments.amended_rules(journal.rules, amended)
                    yield PastMatch(
                        number,
                        rules,
                        journal.entry(journal.head_number),
                        frames,
                        amended,
                        journal.match_id,
                        journal.entry,
                        has_been_idle or journal.is_closed,
                    )
                # An idle spell closes every match before the one that was on the board.
                has_been_idle |= journal.follows_closed

    def amend(
        self, number: int, amendment: Amendment, now: float, source: AmendmentSource = "command"
    ) -> None:
        try:
            journal = self._journal_of(number)
        except FileNotFoundError:
            raise AmendmentError(f"There is no match {number}") from None
        except (JournalError, OSError):
            raise AmendmentError(f"Match {number} cannot be read") from None
        members = roster.load_known(self._data)
        amendments.check_amendment(number, journal, amendment, members)
        amendment = amendments.with_ratings(amendment, _rules_of(journal), members)
        assert journal.last_line is not None
        times = self._times(now) | {"t": read_times(journal.last_line)[0]}
        more = {"members": self._member_ids(amendment.players), "source": source}
        journal.append("amend", times | amendments.amendment_fields(amendment) | more)
        self._mark_unsaved(journal)
        if journal is self._journal:
            self.rules = _rules_of(journal)
            self._set_head(self.head.number)

    def enter(self, parent: Entry, calls: Sequence[Entry], now: float, undo_to: Entry | None = None) -> None:
        # Only a `call` or a `head` line moves the head, so an entry stands whole or not at all.
        if self._undo_to:
            self.head = self._write(parent, calls, "part", self._undo_to, now)
            self._cited += self.head.drops
        elif calls[-1].number:
            # These lines keep their old times, so a `head` line follows to say when the change was made.
            self.head = self._write(parent, calls, "part", undo_to or self.head, now)
            self._append("head", self._times(now) | {"to": self.head.number, "drops": []})
        else:
            self.head = self._write(parent, calls, "call", undo_to or self.head, now)
        self._set_head(self.head.number)
        self._voided.clear()

    def branch(self, parent: Entry, calls: Sequence[Entry], now: float) -> Entry:
        return self._write(parent, calls, "part", self._undo_to or self.head, now)

    @contextmanager
    def one_entry(self, parent: Entry, now: float) -> Iterator[None]:
        is_outermost = self._undo_to is None
        self._undo_to, self.head = self._undo_to or self.head, parent
        try:
            yield
        finally:
            if is_outermost:
                self._stand(now)
                self._undo_to = None

    def keep_question(self, question: Mapping[str, Any], now: float) -> None:
        # This follows every key, so a date that was just keyed is noticed here.
        self._follow_date(now)
        if question != self.question:
            self._append("question", self._times(now) | {"open": question})

    def keep_clocks(self, left: Mapping[str, Any], now: float) -> None:
        if left != self.clocks:
            self._append("clocks", self._times(now) | {"left": left})

    def mark_idle(self, since: float, now: float, closes: bool) -> None:
        if (journal := self._journal) is None or journal.last_line is None:
            return
        self._clock.stop(since, journal.last_line)
        self._follow_date(now)
        # Saving also notices a journal that has vanished since the last key.
        self._mark_unsaved(journal)
        self._voided.clear()
        if not journal.is_closed and (closes or not journal.is_paused):
            self._append("idle", self._times(now) | {"closed": closes})

    def wake(self, now: float) -> None:
        if self._journal:
            self._clock.go_on(now)

    def start_keeping_inputs(self, pause: Mapping[str, Any] | None, now: float) -> None:
        self._append("pause", self._times(now) | {"offer": pause})

    def keep_input(self, record: Mapping[str, Any], now: float) -> None:
        self._append("input", self._times(now) | {"input": record})

    def reopen(self, now: float) -> None:
        self._append("reopen", self._times(now) | {"nodes": self.marks, "redo": True})

    def return_to_earlier(self, now: float) -> None:
        assert self._journal is not None
        if (earlier := self._latest(self._journal.number)) is None:
            raise FileNotFoundError
        self._void_for(earlier, now)

    def undo(self, now: float) -> bool:
        if self._journal is None:
            return False
        if self._journal.is_closed:
            raise ClosedError
        if self.head.call is not None:
            self._move("undo", self.head.undo_to, now)
            return True
        undone = self._journal
        earlier = self._latest(undone.number)
        if earlier is None:
            return False
        if undone.follows_closed or earlier.is_closed:
            raise ClosedError
        self._void_for(earlier, now)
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

    def record_drop(self, drop: Drop, ball: Ball | None) -> int:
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
        list(islice(self._dating, DATED_AT_ONCE))
        for journal in list(self._unsaved):
            # One journal that cannot be written must not hold up the matches after it.
            with suppress(OSError):
                if not journal.saved_size:
                    self._renumber_if_taken(journal)
                journal.save()
                self._unsaved.remove(journal)
        return not self._unsaved

    def change_file(self, path: Path, change: Callable[[], None]) -> None:
        """Lets `change` replace a file, and reads it again if it is an open journal. Raises `OSError`."""
        if not self.sync():
            raise OSError("The card is not saving")
        change()
        self._voided = [JournalWriter(path).load() if one.path == path else one for one in self._voided]
        if self._journal and self._journal.path == path:
            self._journal = JournalWriter(path).load()
            self.rules = _rules_of(self._journal)

    def close(self) -> None:
        if self._lock:
            self._lock.close()
            self._lock = None

    def _times(self, now: float) -> Fields:
        self._follow_date(now)
        return self._clock.times(now)

    def _member_ids(self, seats: Iterable[tuple[Player, str]]) -> dict[str, str]:
        """Returns the id of each seat's player, if he has one. A match with no names reads no roster."""
        keys = {seat.name: name_key(name) for seat, name in seats if name}
        known = by_name(roster.load_known(self._data)) if keys else {}
        return {seat: known[key].id for seat, key in keys.items() if key in known and known[key].id}

    def _follow_date(self, now: float) -> None:
        if correction := self._clock.correction(now):
            if self._journal:
                self._correct_dates(self._journal, correction)
            self._dating = self._date_others(correction, self._journal, self._newest)

    def _date_others(self, correction: Fields, done: JournalWriter | None, newest: int) -> Iterator[None]:
        """Goes back through the matches, as far as the first that is from an earlier boot."""
        for number in range(newest, 0, -1):
            if done is None or number != done.number:
                with suppress(JournalError, OSError):
                    journal = self._journal_of(number)
                    if not self._correct_dates(journal, correction) and not journal.is_void:
                        return
                yield

    def _correct_dates(self, journal: JournalWriter, correction: Fields) -> bool:
        if journal.last_line is None or not is_corrected_by(correction, journal):
            return False
        journal.append("date", {"t": read_times(journal.last_line)[0]} | correction)
        self._mark_unsaved(journal)
        return True

    def _write(self, parent: Entry, calls: Sequence[Entry], kind: str, undo_to: Entry, now: float) -> Entry:
        """Writes the last call as that kind of line, and any before it as parts."""
        assert self._journal is not None
        times_now = self._times(now)
        for index, call in enumerate(calls, 1):
            times: Fields = times_now | {"t": call.elapsed, "date": call.date} if call.number else times_now
            tally = _tally(parent, call, times["t"])
            entry = call._replace(parent=parent.number, undo_to=undo_to.number, tally=tally)
            parent = self._journal.append_entry(kind if index == len(calls) else "part", entry, times)
            self._mark_unsaved(self._journal)
        return parent

    def _stand(self, now: float) -> None:
        """Makes the parts that `one_entry` has gathered stand."""
        if self._undo_to and self.head.number != self._undo_to.number:
            self._append("head", self._times(now) | {"to": self.head.number, "drops": self._cited})
            self._set_head(self.head.number)
        self._cited = []

    def _set_head(self, number: int) -> None:
        """Makes that entry the one to play on from. Amended frames decide whether the match is over there."""
        self.head = self.entry(number)
        if self._journal and self._journal.amendments:
            with suppress(OSError):
                self.head = amendments.with_amended_ending(self._journal, self.head)

    def _journal_of(self, number: int) -> JournalWriter:
        """Opens that match's journal, or returns one that is open, since it may have unsaved lines."""
        for journal in (self._journal, *self._unsaved, *self._voided):
            if journal and journal.number == number:
                return journal
        return JournalWriter(journal_path(self._data, number)).load()

    def _renumber_if_taken(self, journal: JournalWriter) -> None:
        """Moves a new match past any that a disk, which was away at the start, has come back with."""
        disk.make_folder(self._data / MATCHES)
        stored = newest_number(self._data)
        if stored >= journal.number and not journal.is_on_disk():
            self._newest = max(self._newest, stored) + 1
            journal.move_to(journal_path(self._data, self._newest))

    def _latest(self, before: int) -> JournalWriter | None:
        """Opens the newest match with a lower number that is not void, unless its journal cannot be read."""
        in_memory = {journal.number: journal for journal in self._unsaved}
        for number in range(before - 1, 0, -1):
            journal = in_memory.get(number) or JournalWriter(journal_path(self._data, number))
            try:
                if number not in in_memory:
                    journal.load()
            except (JournalError, OSError) as error:
                is_gone = isinstance(error, FileNotFoundError)
                if not is_gone:
                    self._troubles[number] = f"Match {number} cannot be read"
                is_blank = is_gone or (isinstance(error, JournalError) and journal.last_line is None)
                saved = progress.of_match(self._data, number)
                # Unless a match is known to have been played under this number, the one before is tried.
                if is_blank and (saved is None or saved.empty):
                    continue
                return None
            if not journal.is_void:
                return journal
            if journal.damage:
                self._troubles[number] = f"Match {number}: log damaged"
        return None

    def _open(self, journal: JournalWriter, now: float) -> None:
        assert journal.last_line is not None
        # Drops still in question belong to the match that is being left.
        self.settle([(drop, None) for drop in self.unsettled], "ignored", now)
        if self._journal:
            self._mark_unsaved(self._journal)
        self._journal = journal
        self._mark_unsaved(journal)
        self.rules = _rules_of(journal)
        self._set_head(journal.head_number)
        self._clock.open(journal, self.head, now)

    def _void_for(self, earlier: JournalWriter, now: float) -> None:
        """Leaves the match on the board void, and goes back to that earlier one."""
        assert self._journal is not None
        # The times are taken first, because reopening switches to the earlier match's clock.
        left, times = self._journal, self._times(now)
        self._reopen(earlier, now, is_redo=False)
        left.append("void", times)
        self._mark_unsaved(left)

    def _reopen(self, journal: JournalWriter, now: float, is_redo: bool) -> None:
        marks = self.marks
        self._open(journal, now)
        self._append("reopen", self._times(now) | {"nodes": marks, "redo": is_redo})

    def _move(self, kind: str, number: int, now: float) -> None:
        self._append(kind, self._times(now) | {"to": self.entry(number).number})
        self._set_head(number)

    def _append(self, kind: str, fields: Fields) -> int:
        assert self._journal is not None
        self._mark_unsaved(self._journal)
        return self._journal.append(kind, fields)

    def _mark_unsaved(self, journal: JournalWriter) -> None:
        if journal not in self._unsaved:
            self._unsaved.append(journal)


def _rules_of(journal: JournalWriter) -> Rules:
    return amendments.amended_rules(journal.rules, amendments.all_in_force(journal))


def _first_loss(journal: JournalWriter) -> list[str]:
    with suppress(OSError):
        return journal.known_losses[:1]
    return []


def _tally(parent: Entry, entry: Entry, elapsed: float) -> Tally:
    tally = parent.tally
    if entry.call is Word.NEXT_FRAME:
        return Tally(parent.number, elapsed)
    if parent.call is None or parent.call is Word.NEXT_FRAME:
        tally = tally._replace(began_at=elapsed)
    if entry.player is None:
        return tally
    side = entry.player.side
    if isinstance(entry.call, Foul):
        return tally._replace(fouls=with_side(tally.fouls, side, tally.fouls[side] + 1))
    if not isinstance(entry.call, Pot | FreeBallPot | Points):
        return tally
    # A number or a tie clears the break from the position, so it is worked out from the call.
    points = parent.position.break_points + points_for(parent.position, entry.call, entry.position)
    return tally._replace(
        high_breaks=with_side(tally.high_breaks, side, max(tally.high_breaks[side], points))
    )
