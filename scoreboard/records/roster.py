"""The club's roster, as the board keeps it.

The file also remembers the fingerprints of the rosters before it, so that an old copy on someone's
stick is not taken for a new list.
"""

import json
from binascii import crc32
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from scoreboard.member import Member
from scoreboard.records import disk
from scoreboard.snooker.tags import HIGHEST_RATING, HIGHEST_START
from scoreboard.snooker.text import read_name

FILE = "roster.json"
FORMAT = 1
MOST_PLAYERS = 5000
REMEMBERED = 500
RATINGS = (0, HIGHEST_RATING)
HANDICAPS = (-HIGHEST_START, HIGHEST_START)


def load(data: Path) -> tuple[Member, ...]:
    """Empty if there is no roster yet. One that cannot be used raises `ValueError`."""
    return _read(data)[0]


def history(data: Path) -> list[str]:
    """The fingerprint of each roster that this board has had, the present one last."""
    try:
        members, earlier = _read(data)
    except ValueError:
        return []
    return [*earlier, fingerprint(members)] if members else earlier


def save(data: Path, members: Iterable[Member]) -> None:
    stored = {"format": FORMAT, "players": list(members), "earlier": history(data)[-REMEMBERED:]}
    disk.make_folder(data)
    disk.replace_file(data / FILE, f"{json.dumps(stored, ensure_ascii=False)}\n".encode())


def fingerprint(members: Iterable[Member]) -> str:
    """The same for the same players, in whatever order."""
    return f"{crc32(json.dumps(sorted(members, key=lambda member: member.name)).encode()):08x}"


def members_of(rows: Any) -> tuple[Member, ...]:
    """Members from JSON rows of name, rating and handicap. Anything else raises `ValueError`."""
    if not isinstance(rows, list) or len(rows) > MOST_PLAYERS or not all(map(_is_member, rows)):
        raise ValueError("This is not a roster")
    return tuple(Member(*row) for row in rows)


def _is_member(row: Any) -> bool:
    match row:
        case [str(name), rating, handicap] if name and name == read_name(name):
            return all(
                number is None or (type(number) is int and least <= number <= most)
                for number, (least, most) in ((rating, RATINGS), (handicap, HANDICAPS))
            )
    return False


def _read(data: Path) -> tuple[tuple[Member, ...], list[str]]:
    try:
        stored = json.loads((data / FILE).read_bytes())
        if stored["format"] == FORMAT:
            return members_of(stored["players"]), list(map(str, stored["earlier"]))
    except FileNotFoundError:
        return (), []
    except (ValueError, LookupError, TypeError, RecursionError):
        raise ValueError("The roster is damaged: load it again") from None
    raise ValueError("The roster is from a later version")
