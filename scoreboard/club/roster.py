"""The club's roster, as the board keeps it.

The file also remembers the fingerprints of the rosters before it, so that an old copy on someone's
stick is not taken for a new list.

A player's row holds a name, a rating and a handicap, and never grows. Every other field is kept by
name under "details", and only where it is not empty. So a new field changes no old fingerprint, and
a release that does not know it still reads the rest.
"""

import json
from binascii import crc32
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from scoreboard.files import checked_json, disk
from scoreboard.model.member import Member
from scoreboard.snooker.tags import HIGHEST_RATING, HIGHEST_START
from scoreboard.snooker.text import read_name

FILE = "roster.json"
FORMAT = 1
MOST_PLAYERS = 5000
REMEMBERED = 500
RATINGS = (0, HIGHEST_RATING)
HANDICAPS = (-HIGHEST_START, HIGHEST_START)

_IN_ROW = ("name", "rating", "handicap")
Row = tuple[str, int | None, int | None]


def load(data: Path) -> tuple[Member, ...]:
    """Empty if there is no roster yet. One that cannot be used raises `ValueError`."""
    return _read(data)[0]


def load_or_empty(data: Path) -> tuple[Member, ...]:
    """For comparing a new roster with the old, which must not be stopped by damage to the old."""
    try:
        return load(data)
    except (ValueError, OSError):
        return ()


def history(data: Path) -> list[str]:
    """The fingerprint of each roster that this board has had, the present one last."""
    try:
        members, earlier = _read(data)
    except ValueError:
        return []
    return [*earlier, fingerprint(members)] if members else earlier


def save(data: Path, members: Iterable[Member]) -> None:
    members = tuple(members)
    stored = {"format": FORMAT, "players": rows_of(members), "earlier": history(data)[-REMEMBERED:]}
    if details := details_of(members):
        stored["details"] = details
    disk.make_folder(data)
    checked_json.save(data / FILE, stored)


def fingerprint(members: Iterable[Member]) -> str:
    """The same for the same players, in whatever order, and whatever empty fields `Member` gains."""
    rows = [
        [*_row(member), details] if (details := _details(member)) else _row(member)
        for member in sorted(members, key=lambda member: member.name)
    ]
    return f"{crc32(json.dumps(rows, sort_keys=True).encode()):08x}"


def rows_of(members: Iterable[Member]) -> list[Row]:
    return [_row(member) for member in members]


def details_of(members: Iterable[Member]) -> dict[str, dict[str, Any]]:
    """The other fields, by the player's name."""
    return {member.name: details for member in members if (details := _details(member))}


def members_of(rows: Any, details: Any = None) -> tuple[Member, ...]:
    """Undoes `rows_of` and `details_of`, passing over unknown fields. Anything else raises `ValueError`."""
    details = {} if details is None else details
    if not isinstance(rows, list) or len(rows) > MOST_PLAYERS or not isinstance(details, dict):
        raise ValueError("This is not a roster")
    return tuple(_member(row, details) for row in rows)


def _row(member: Member) -> Row:
    return member.name, member.rating, member.handicap


def _details(member: Member) -> dict[str, Any]:
    return {
        field: value
        for field, value in member._asdict().items()
        if field not in _IN_ROW and value != member._field_defaults[field]
    }


def _member(row: Any, details: dict[str, Any]) -> Member:
    match row:
        case [str(name), rating, handicap] if isinstance(own := details.get(name, {}), dict):
            team, was = own.get("team", ""), own.get("was", [])
            if (
                _is_name(name)
                and _is_figure(rating, *RATINGS)
                and _is_figure(handicap, *HANDICAPS)
                and (team == "" or _is_name(team))
                and isinstance(was, list)
                and all(map(_is_name, was))
            ):
                return Member(name, rating, handicap, team, tuple(was))
    raise ValueError("This is not a roster")


def _is_name(text: Any) -> bool:
    return isinstance(text, str) and text != "" and text == read_name(text)


def _is_figure(number: Any, least: int, most: int) -> bool:
    return number is None or (type(number) is int and least <= number <= most)


def _read(data: Path) -> tuple[tuple[Member, ...], list[str]]:
    try:
        stored = checked_json.load(data / FILE)
        if stored["format"] == FORMAT:
            return members_of(stored["players"], stored.get("details")), list(map(str, stored["earlier"]))
    except FileNotFoundError:
        return (), []
    except (ValueError, LookupError, TypeError, RecursionError):
        raise ValueError("The roster is damaged: load it again") from None
    raise ValueError("The roster is from a later version")
