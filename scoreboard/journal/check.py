"""Verifies a data folder, and changes nothing."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from scoreboard.club import calendar, calibration, competition_file, forgotten, house_file, roster
from scoreboard.files import disk, progress
from scoreboard.files.checked_lines import UNREADABLE
from scoreboard.journal.amendments import all_in_force
from scoreboard.journal.missing import MISSING_FILES, missing_files
from scoreboard.journal.positions import positions_agree
from scoreboard.journal.reader import (
    LARGEST_JOURNAL,
    MATCHES,
    TOO_LARGE,
    Journal,
    JournalError,
    journal_numbers,
    journal_path,
    missing_numbers,
)
from scoreboard.model.storage import Entry
from scoreboard.snooker import IllegalError, Position, play, write_call

LINES_NAMED = 10


class CheckedItem(NamedTuple):
    text: str
    is_damage: bool = True


def is_data_folder(data: Path) -> bool:
    """Says whether a board has stored anything here. A download has folders of journals, and is not one."""
    names = set(disk.names_in(data))
    if ".scoreboard" in names or "matches.csv" in names:
        return False
    return not names.isdisjoint({MATCHES, progress.FILE, calendar.FILE, *MISSING_FILES})


def check(data: Path) -> Iterator[CheckedItem]:
    """Yields what is wrong in the folder, from the newest match back."""
    is_in_play = True
    numbers = journal_numbers(data)
    ids: set[str] = set()
    played: dict[bytes, int] = {}
    replaced: dict[int, str] = {}
    for number in numbers:
        path = journal_path(data, number)
        try:
            if disk.read_at(path, LARGEST_JOURNAL, 1):
                raise JournalError(f"{path.name} {TOO_LARGE}, which no match is: restore it from a download")
            journal = Journal(path).load()
            # The calls come first, because reading them finds any that this version does not know.
            calls = list(_check_calls(journal, journal.played()))
            for text, is_damage in (*_check_lines(journal, is_in_play), *calls):
                yield CheckedItem(f"{path.name}: {text}", is_damage)
            if (
                (saved := progress.of_match(data, number))
                and not saved.empty
                and saved.id != journal.match_id
            ):
                replaced[number] = saved.id
            ids.add(journal.match_id)
            if _counts(journal) and (copy := played.setdefault(journal.identity, number)) != number:
                yield CheckedItem(
                    f"Match {copy} is a copy of match {number}: run `scoreboard amend {copy} --counts no`"
                )
            is_in_play = is_in_play and journal.is_void
        except JournalError as error:
            yield CheckedItem(str(error))
        except OSError as error:
            yield CheckedItem(f"{path.name}: {error.strerror}")
    for number, match_id in replaced.items():
        if match_id not in ids:
            yield CheckedItem(
                f"Match {number} is missing, and another has its number: restore it from a download"
            )
    missing = missing_numbers(data)
    for number in reversed(missing):
        yield CheckedItem(f"Match {number} is missing: restore it from a download")
    unused = set(progress.unused_numbers(data))
    for later, earlier in pairwise(sorted([*numbers, *missing], reverse=True)):
        if not unused.issuperset(range(earlier + 1, later)):
            yield CheckedItem(f"There is no journal between matches {earlier} and {later}", is_damage=False)
    for name in missing_files(data):
        yield CheckedItem(MISSING_FILES[name])
    small_files = (roster, calibration, house_file, calendar, competition_file, forgotten)
    for load in (module.load for module in small_files):
        try:
            load(data)
        except (ValueError, OSError) as error:
            yield CheckedItem(str(error))


def _counts(journal: Journal) -> bool:
    amended = all_in_force(journal)
    return not journal.is_empty and amended.counts is not False


def _check_lines(journal: Journal, is_in_play: bool) -> Iterator[CheckedItem]:
    if damage := journal.damage:
        rows = ", ".join(map(str, damage[:LINES_NAMED]))
        if len(damage) > LINES_NAMED:
            rows += " and more"
        noun = "line" if len(damage) == 1 else "lines"
        yield CheckedItem(
            ". ".join([f"damage at {noun} {rows}", *journal.losses, "Every good line is still used"])
        )
    if journal.torn_size and not journal.lost_end:
        tail = disk.read_at(journal.path, journal.good_size, journal.torn_size)
        # A power cut tears only the line being written, which the players never saw.
        # If the tail holds a whole line, a score that they did see may be lost.
        has_whole_line = re.search(rb"\}.{9}\r?\n|\n[0-9]+ [a-z]+ \{", tail)
        if is_in_play and not has_whole_line:
            text = (
                f"a torn tail of {len(tail)} bytes, as a power cut leaves. The board trims it when it starts"
            )
            yield CheckedItem(text, is_damage=False)
        else:
            yield CheckedItem(f"the last {len(tail)} bytes are torn or damaged")


def _agree(journal: Journal, expected: Position, stored: Position) -> bool:
    """Compares two positions. Before format 3, the last black on aggregate went by the frame's own score."""
    if journal.format < 3 and journal.rules.aggregate and expected.striker is None and stored.striker is None:
        return expected.scores == stored.scores
    return positions_agree(expected, stored, journal.format)


def _check_calls(journal: Journal, played: list[Entry]) -> Iterator[CheckedItem]:
    for before, entry in pairwise(played):
        if entry.call is not None and entry.parent == before.number:
            call = f"line {entry.number + 1}, {write_call(entry.call)}"
            # An amendment may have let the match go on after the keyed frames had decided it.
            position = replace(before.position, match_winner=None) if journal.amendments else before.position
            try:
                expected = play(journal.rules, position, entry.call)
                if not _agree(journal, expected, entry.position):
                    yield CheckedItem(f"{call}: the rules give another position than the stored one")
            except IllegalError as error:
                yield CheckedItem(f"{call}: the rules refuse it. {error}")
            except (*UNREADABLE, AssertionError):
                yield CheckedItem(f"{call}: the position before it makes no sense")
