"""What the data folder holds besides matches: the roster, house settings, calibration and date."""

import os
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from threading import Event

from scoreboard.club import calibration, competition_file, forgotten, house_file, roster
from scoreboard.club.calendar import Calendar
from scoreboard.club.index_process import IndexProcess
from scoreboard.model.house import House
from scoreboard.model.index_queries import Found, IndexQuery, IndexWork
from scoreboard.model.member import Member
from scoreboard.model.storage import Taught


class ClubFiles:
    """Reads and writes the club's files for the referee.

    A damaged file raises `ValueError`, with a message for the screen.
    """

    def __init__(self, data: Path, calendar: Calendar) -> None:
        self._data = data
        self._calendar = calendar
        self.has_decided = Event()
        """Set at each decision to forget."""
        self.stick_answer: dict[str, bool] = {}
        """The owner's answer to the latest stick job that asked, by that job's name."""
        self._work: dict[str, IndexProcess[object]] = {}

    def roster(self) -> tuple[Member, ...]:
        return roster.load(self._data)

    def roster_before(self) -> tuple[Member, ...]:
        return roster.load_before(self._data)

    def set_roster(self, members: tuple[Member, ...]) -> None:
        if len(members) > roster.MOST_PLAYERS:
            raise OSError(f"A roster holds at most {roster.MOST_PLAYERS:,} players")
        # This roster may have been offered before one of its members was forgotten.
        gone = {member_id for one in forgotten.load_or_empty(self._data) for member_id in one.members}
        roster.save(self._data, [member for member in members if member.id not in gone])

    def ask_index(self, query: IndexQuery[Found], now: float) -> IndexWork[Found]:
        # Work that began earlier would miss the frames that have been played since.
        if earlier := self._work.get(query.function):
            earlier.abandon()
        work = IndexProcess(self._data, query, now)
        self._work[query.function] = work
        return work

    def has_competitions(self) -> bool:
        return os.path.exists(self._data / competition_file.FILE)

    def forget(self, names: Sequence[str]) -> None:
        forgotten.decide(self._data, names)
        self.has_decided.set()

    def answer_stick(self, job: str, is_allowed: bool) -> None:
        self.stick_answer = {job: is_allowed}

    def house(self) -> House:
        return house_file.load(self._data)

    def set_house(self, house: House) -> None:
        house_file.save(self._data, house)

    def taught(self) -> Taught:
        return calibration.load(self._data)

    def teach(self, taught: Taught) -> None:
        try:
            known = self.taught()
        except ValueError:
            known = {}
        calibration.save(self._data, {**known, **taught})

    def date(self, now: float) -> datetime | None:
        return self._calendar.date(now)

    def set_date(self, date: datetime, now: float) -> None:
        self._calendar.set_date(date, now)
