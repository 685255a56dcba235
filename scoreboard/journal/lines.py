"""Reads and writes the fields of a journal's lines, and finds the good lines in a damaged stretch."""

import re
from collections import deque
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from typing import Any

from scoreboard.files.checked_lines import UNREADABLE, Fields, Line, read_line
from scoreboard.journal.positions import position_fields, read_position
from scoreboard.model.evidence import Evidence
from scoreboard.model.inputs import POCKETS, Key
from scoreboard.model.storage import Citation, Entry, Tally
from scoreboard.snooker import Ball, Player, Position, Side, Word, read_call, write_call
from scoreboard.snooker.miss import Route

FORMAT = 3
"""The format of new journals. Raise it when a position or the tags gain something after a release."""

MOST_UNSYNCED = 500
"""No more bytes than this are written between syncs, so a power cut can spoil no more."""
FIRST_HEADER_REPEAT = 8
LINE_END = re.compile(rb"\} [0-9a-f]{8}")

_LARGEST_FIGURE = 10**9
_STARTS_TRIED = 40
_PLAYERS = dict(Player.__members__)
_read_call = lru_cache(maxsize=256)(read_call)


def salvage(raw: bytes) -> Iterator[tuple[int, int, Line]]:
    """Yields the good lines in a stretch whose line endings were destroyed, each with its start and end."""
    done = 0
    for end in (found.end() for found in LINE_END.finditer(raw)):
        # The damage may itself look like digits, so every digit is tried as the start.
        starts = re.compile(rb"[0-9](?=[0-9]{0,9} [a-z]{1,20} \{)").finditer(raw, done, end)
        for found in deque(starts, _STARTS_TRIED):
            if line := read_line(raw[found.start() : end]):
                yield found.start(), end, line
                break
        done = end


def is_header_number(number: int) -> bool:
    """Says whether this line is the header's repeat, which saves the settings from one bad sector."""
    return number < 2 or (number >= FIRST_HEADER_REPEAT and number.bit_count() == 1)


def could_be_torn(tail: bytes) -> bool:
    """Says whether a power cut explains these bytes: one line's start, then at most one unsynced write."""
    start = re.match(rb"[0-9]+ [a-z]+ \{[^\x00-\x1f\xff]*", tail)
    is_short = len(tail) - (start.end() if start else 0) <= MOST_UNSYNCED
    return is_short and not re.search(rb"\} [0-9a-f]{8}\r?\n[^\r\n]|\n[0-9]+ [a-z]+ \{", tail)


def entry_fields(entry: Entry) -> Fields:
    assert entry.call is not None
    fields: Fields = {"call": write_call(entry.call), "parent": entry.parent, "undo": entry.undo_to}
    if entry.player is not None:
        fields["by"] = entry.player.name
    if entry.route:
        fields["path"] = entry.route
    if entry.verdict:
        fields["verdict"] = entry.verdict
    if entry.is_rated:
        fields["rated"] = True
    if entry.evidence:
        fields["seen"] = entry.evidence.to_json()
    if entry.drops:
        fields["drops"] = entry.drops
    if entry.is_claimed:
        fields["claimed"] = True
    if entry.is_inferred or entry.call is Word.NO_POT:
        fields["inferred"] = entry.is_inferred
    return fields | {"from": entry.source, "tally": entry.tally, "position": position_fields(entry.position)}


def read_entry(line: Line) -> Entry:
    """Returns a call's entry, or for a header the start of the match. Raises one of `UNREADABLE`."""
    fields = line.fields
    position = _checked(read_position(fields["position"]))
    if fields["date"] is not None:
        datetime.fromisoformat(fields["date"])
    if line.kind == "header":
        return Entry(None, position, date=fields["date"])
    last_frame, began_at, (break_a, break_b), (fouls_a, fouls_b) = fields["tally"]
    source, verdict = fields["from"], fields.get("verdict", "")
    # Adding 0 refuses text, which `int` would take.
    check_figures(break_a, break_b, fouls_a, fouls_b, int(began_at + 0), int(fields["t"] + 0))
    check_figures(fields["parent"], fields["undo"], last_frame, below=line.number)
    if not (isinstance(source, str) and isinstance(verdict, str)):
        raise TypeError("A source and a verdict are text")
    return Entry(
        _read_call(fields["call"]),
        position,
        _PLAYERS[fields["by"]] if "by" in fields else None,
        Route(fields["path"]) if "path" in fields else None,
        verdict,
        fields.get("rated", False),
        fields["from"],
        read_citations(fields) if "drops" in fields else (),
        fields.get("claimed", False),
        # Before format 3, the end of a turn that nobody keyed was always part of a larger entry.
        fields.get("inferred", line.kind == "part" and fields["call"] == Word.NO_POT.value),
        Evidence.from_json(fields["seen"]) if "seen" in fields else None,
        line.number,
        fields["parent"],
        fields["undo"],
        Tally(last_frame, began_at, (break_a, break_b), (fouls_a, fouls_b)),
        fields["t"],
        fields["date"],
    )


def read_citations(fields: Fields) -> tuple[Citation, ...]:
    return tuple([(drop, None if ball is None else Ball(ball)) for drop, ball in fields.get("drops", ())])


def read_date(fields: Fields) -> datetime | None:
    date = fields["date"]
    return None if date is None else datetime.fromisoformat(date).replace(tzinfo=None)


def read_times(line: Line) -> tuple[float, datetime | None]:
    """Returns any line's `t` and `date`, or 0 and `None` if they cannot be read."""
    try:
        fields = line.fields
        check_figures(int(fields["t"] + 0))
        return fields["t"], read_date(fields)
    except UNREADABLE:
        return 0, None


def read_members(fields: Fields, names: str) -> dict[str, str]:
    """Returns the ids in a line, by name. `names` is the field that has each seat's name."""
    return {fields[names][seat]: str(member_id) for seat, member_id in fields.get("members", {}).items()}


def read_question(fields: Fields) -> Fields:
    """Returns what a `question` line keeps. Raises one of `UNREADABLE` if this version cannot use it."""
    question = dict(fields["open"])
    if "foul" in question:
        foul = question["foul"]
        _check_key(foul["key"] or Key.FOUL.name)
        check_figures(foul["base"], foul["entered"] or 0, foul["value"] or 0, foul["reds_off"])
        read_citations({"drops": [(drop, ball) for ball, drop in foul["balls"]]})
    base, number, _ = question.get("number", (0, 0, False))
    check_figures(base, number)
    for line, pocket, ball, elapsed, owner in question.get("drops", ()):
        _check_drop(pocket, ball)
        check_figures(line or 0, abs(int((elapsed or 0) + 0)), Side(owner or 0).value)
    return question


def read_pause(fields: Fields) -> list[Fields]:
    """Returns the facts in a `pause` line, if it has any. Raises one of `UNREADABLE`."""
    if (pause := fields["offer"]) is None:
        return []
    check_figures(pause["head"], int(pause["carried_on"]))
    return [pause]


def read_input(fields: Fields) -> Fields:
    """Returns the key or the drop in an `input` line. Raises one of `UNREADABLE`."""
    record: Fields = fields["input"]
    check_figures(int(record["at"] + 0))
    if "key" in record:
        _check_key(record["key"])
        check_figures(record["digit"] or 0, len(record["from"] + record["place"]))
    else:
        _check_drop(record["pocket"], record["ball"])
        check_figures(int(record["age"] + 0))
    return record


def _check_key(name: str) -> None:
    if name not in Key.__members__:
        raise ValueError(name)


def _check_drop(pocket: int, ball: int | None) -> None:
    if pocket not in POCKETS or (ball is not None and ball not in tuple(Ball)):
        raise ValueError(pocket, ball)


def check_figures(*figures: Any, below: int = _LARGEST_FIGURE) -> None:
    """Raises `ValueError` unless each is a whole number from 0 up to the limit."""
    for figure in figures:
        if type(figure) is not int or not 0 <= figure < below:
            raise ValueError(figure)


def check_amendment_fields(fields: Fields) -> None:
    names = {Player[seat]: name for seat, name in fields["players"].items()}
    winners = {int(frame): Side[side] for frame, side in fields["winners"].items()}
    ratings = {Player[seat]: rating for seat, rating in fields.get("ratings", {}).items()}
    check_figures(*winners, *ratings.values())
    are_names = all(isinstance(name, str) for name in names.values())
    if not are_names or fields["counts"] not in (None, True, False):
        raise TypeError
    read_date(fields)


def _checked(position: Position) -> Position:
    """Raises one of `UNREADABLE` for a position that the screens or the reports could not show."""
    (frames_a, frames_b), (break_a, break_b) = position.frames, position.high_breaks
    (score_a, score_b), (earlier_a, earlier_b) = position.scores, position.earlier_points
    check_figures(frames_a, frames_b, break_a, break_b, position.frame - 1, position.misses)
    check_figures(abs(score_a), abs(score_b), abs(earlier_a), abs(earlier_b))
    if position.striker is not None and position.winner is None and not (position.reds or position.colours):
        raise ValueError("Nobody can be at the table with no ball on it")
    check_figures(position.reds, position.lie.reds if position.lie else 0, below=16)
    return position
