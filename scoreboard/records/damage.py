"""Lists what the board has lost or cannot read, for damage.txt and the screen."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from scoreboard.club import calibration, competition_file, house_file, roster
from scoreboard.files import progress
from scoreboard.journal.missing import missing_files
from scoreboard.journal.reader import missing_numbers
from scoreboard.model.wording import sentences
from scoreboard.records.index import Index
from scoreboard.records.journal_rows import THIS_BOARD

FILE = "damage.txt"
CLUB_FILES: dict[str, Callable[[Path], object]] = {
    roster.FILE: roster.load,
    calibration.FILE: calibration.load,
    house_file.FILE: house_file.load,
}
"""The board's small files, each with the function that loads it from a folder."""


class Problem(NamedTuple):
    in_brief: str
    """For the screen."""
    details: str = ""

    @property
    def in_full(self) -> str:
        return sentences(self.in_brief, self.details)


def problems_of_board(index: Index) -> list[Problem]:
    rows = "SELECT {} FROM journal WHERE board = ? {} ORDER BY number"
    numbers = [number for [number] in index.db.execute(rows.format("number", ""), [THIS_BOARD])]
    damaged = index.db.execute(rows.format("problem, losses", "AND problem != ''"), [THIS_BOARD])
    last_saved = max(missing_numbers(index.data), default=0)
    return [
        *map(Problem, missing_matches([*numbers, *progress.unused_numbers(index.data)], last_saved)),
        *map(Problem._make, damaged),
        *(Problem(f"{name} cannot be read") for name in unreadable_files(index.data)),
    ]


def damage_report(problems: Sequence[Problem]) -> bytes:
    return "".join(f"{problem.in_full}\r\n" for problem in problems).encode()


def missing_matches(accounted_for: Iterable[int], last_saved: int = 0) -> list[str]:
    """Names the gaps in the numbers. `last_saved` is for when the newest journals have gone."""
    gaps = []
    for earlier, later in pairwise([0, *sorted(accounted_for), last_saved + 1]):
        if later - earlier == 2:
            gaps.append(f"Match {earlier + 1} is missing")
        elif later - earlier > 2:
            gaps.append(f"Matches {earlier + 1} to {later - 1} are missing")
    return gaps


def unreadable_files(data: Path) -> list[str]:
    """Returns the names of the club's files that the board has lost or cannot read."""
    names = missing_files(data)
    for name, load in (CLUB_FILES | {competition_file.FILE: competition_file.load}).items():
        try:
            load(data)
        except (ValueError, OSError):
            names.append(name)
    return names
