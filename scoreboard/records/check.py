"""Verifies a data folder, and changes nothing."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from scoreboard.records import calibration, disk, roster
from scoreboard.records.journal import Journal, JournalError, journal_numbers, journal_path
from scoreboard.records.position_format import positions_agree
from scoreboard.snooker import IllegalError, play, write_call

LINES_NAMED = 10


class Finding(NamedTuple):
    text: str
    is_damage: bool = True


def check(data: Path) -> Iterator[Finding]:
    """What is wrong in the folder, from the newest match back."""
    is_in_play = True
    numbers = journal_numbers(data)
    for number in numbers:
        path = journal_path(data, number)
        try:
            journal = Journal(path).load()
            for text, is_damage in (*_check_lines(journal, is_in_play), *_check_calls(journal)):
                yield Finding(f"{path.name}: {text}", is_damage)
            is_in_play = is_in_play and journal.is_void
        except JournalError as error:
            yield Finding(str(error))
        except OSError as error:
            yield Finding(f"{path.name}: {error.strerror}")
    for later, earlier in pairwise(numbers):
        if later - earlier > 1:
            yield Finding(f"There is no journal between matches {earlier} and {later}", is_damage=False)
    for load in (roster.load, calibration.load):
        try:
            load(data)
        except (ValueError, OSError) as error:
            yield Finding(str(error))


def _check_lines(journal: Journal, is_in_play: bool) -> Iterator[Finding]:
    if damage := journal.damage:
        rows = ", ".join(map(str, damage[:LINES_NAMED]))
        if len(damage) > LINES_NAMED:
            rows += " and more"
        noun = "line" if len(damage) == 1 else "lines"
        yield Finding(f"damage at {noun} {rows}. Every good line is still used")
    if journal.torn_size:
        tail = disk.read_at(journal.path, journal.good_size, journal.torn_size)
        # A power cut tears only the line being written, which the players never saw.
        # If the tail holds a whole line, a score that they did see may be lost.
        has_whole_line = re.search(rb"\}.{9}\r?\n|\n[0-9]+ [a-z]+ \{", tail)
        if is_in_play and not has_whole_line:
            text = (
                f"a torn tail of {len(tail)} bytes, as a power cut leaves. The board trims it when it starts"
            )
            yield Finding(text, is_damage=False)
        else:
            yield Finding(f"the last {len(tail)} bytes are torn or damaged")


def _check_calls(journal: Journal) -> Iterator[Finding]:
    for before, entry in pairwise(journal.played()):
        if entry.call is not None and entry.parent == before.number:
            call = f"line {entry.number + 1}, {write_call(entry.call)}"
            try:
                expected = play(journal.rules, before.position, entry.call)
                if not positions_agree(expected, entry.position, journal.format):
                    yield Finding(f"{call}: the rules give another position than the stored one")
            except IllegalError as error:
                yield Finding(f"{call}: the rules refuse it. {error}")
