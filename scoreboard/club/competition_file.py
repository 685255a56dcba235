"""Keeps the club's competitions in the data folder, and merges in those of other boards.

The file is a set of facts. Each is one part of one competition: its set-up, its imported results, one
walkover or typed result, or its deletion. An edit writes one fact, with a stamp above any that this board
has seen. To merge two files is to keep the fact with the higher stamp for each part, and then to drop
whatever is older than its competition's deletion. The outcome is the same in any order and however often
it is done, so boards agree once they have all seen each other's files.

The board itself never writes the file. Commands, the pages and the stick job do, under a lock of its own.
"""

import fcntl
import json
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from scoreboard.club.calendar import Calendar
from scoreboard.files import checked_json, disk
from scoreboard.model.competition import (
    AGGREGATE,
    FRAMES,
    KIND,
    MEETINGS,
    MOST_ENTRANTS,
    POINTS,
    Competition,
    Format,
    Result,
)
from scoreboard.model.member import name_key, reference, split_reference
from scoreboard.snooker.match_settings import BEST_OF, GAME, PLAY_ALL, TARGET
from scoreboard.snooker.rules import LONGEST_NAME
from scoreboard.snooker.text import printable
from scoreboard.snooker.values import Number

FILE = "competitions.json"
FORMAT = 1
LARGEST = 4_000_000
SET_UP = "set-up"
IMPORTED = "imported"
DELETED = "deleted"
"""These are three of a competition's parts. Any other part is the id of one given result."""

_LOCK = ".competitions.lock"
_LONGEST_TEXT = 10 * LONGEST_NAME
"""A competition's name can grow, when a member whom it names is forgotten."""
_STAMP = Number(0, 2**53)
_FORMAT_KINDS = {
    "best_of": BEST_OF,
    "play_all": PLAY_ALL,
    "for_win": POINTS,
    "for_draw": POINTS,
    "for_aggregate": POINTS,
    "meetings": MEETINGS,
    "target": TARGET,
}

Value = Competition | tuple[Result, ...]
"""A part holds a set-up or some results. A deletion, or a result that was taken back, holds no results."""


class Fact(NamedTuple):
    """The value that one edit gave to one part of a competition."""

    competition: str
    """The `name_key` of the competition's name."""
    part: str
    stamp: int
    """The time of the edit in milliseconds, or more if this board had already seen a later stamp."""
    value: Value


class LaterVersionError(ValueError):
    """The file is sound, but this version cannot read it, and so must not replace it."""


def load(data: Path) -> tuple[Competition, ...]:
    """Returns the competitions, with the latest to be set up first. A damaged file raises `ValueError`."""
    return competitions_of(load_facts(data))


def load_or_empty(data: Path) -> tuple[Competition, ...]:
    try:
        return load(data)
    except (ValueError, OSError):
        return ()


def was_deleted(data: Path, name: str) -> bool:
    """Says whether the club has ever deleted a competition of this name."""
    with suppress(ValueError):
        return any(fact[:2] == (name_key(name), DELETED) for fact in load_facts(data))
    return False


def load_facts(data: Path) -> list[Fact]:
    try:
        return read_facts(disk.read_at(data / FILE, 0, LARGEST + 1))
    except FileNotFoundError:
        return []


def read_facts(content: bytes) -> list[Fact]:
    """Reads a file that may have come from anywhere, or raises `ValueError`."""
    try:
        stored = checked_json.parse(content)
        if stored["format"] == FORMAT:
            return merged(map(_read_fact, stored["facts"]))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("The competitions are damaged: a stick with a download brings them back") from None
    raise LaterVersionError("The competitions are from a later version")


def competitions_of(facts: Iterable[Fact]) -> tuple[Competition, ...]:
    """Puts each competition together from its parts."""
    set_ups: dict[str, Competition] = {}
    imported: dict[str, tuple[Result, ...]] = {}
    given: dict[str, list[Result]] = {}
    for name, part, _, value in sorted(facts, key=lambda fact: (-fact.stamp, fact[:2])):
        if isinstance(value, Competition):
            set_ups[name] = value
        elif part == IMPORTED:
            imported[name] = value
        else:
            given.setdefault(name, []).extend(result._replace(id=part) for result in value)
    return tuple(
        set_up._replace(given=tuple(given.get(name, ())), imported=imported.get(name, ()))
        for name, set_up in set_ups.items()
    )


def merged(facts: Iterable[Fact]) -> list[Fact]:
    """Keeps the latest fact for each part, unless its competition has been deleted since."""
    # Of two edits with one stamp either will do, so long as every board chooses the same.
    in_order = sorted(facts, key=lambda fact: (fact.stamp, repr(fact.value)))
    latest = {fact[:2]: fact for fact in in_order}
    deleted = {fact.competition: fact.stamp for fact in latest.values() if fact.part == DELETED}
    kept = (latest[key] for key in sorted(latest))
    return [fact for fact in kept if fact.part == DELETED or fact.stamp > deleted.get(fact.competition, -1)]


def edit(data: Path, name: str, change: Callable[[tuple[Competition, ...]], dict[str, Value]]) -> None:
    """Changes one competition. `change` is given them all, and returns the new value of each part."""
    with _updating(data) as facts:
        date = Calendar(data).date(time.monotonic()) or datetime.now()
        stamp = max([int(date.timestamp() * 1000), *(fact.stamp + 1 for fact in facts)])
        parts = change(competitions_of(facts))
        facts += [Fact(name_key(name), part, stamp, value) for part, value in parts.items()]


def take_in(data: Path, theirs: Iterable[Fact]) -> bool:
    """Merges in the facts of another board or a download, and returns whether any was new."""
    with _updating(data) as facts:
        ours = list(facts)
        facts += theirs
    return merged(facts) != ours


@contextmanager
def locked(data: Path) -> Iterator[None]:
    """Makes this the file's one writer for a while. The caller acts as the data folder's owner."""
    with open(os.open(data / _LOCK, os.O_RDONLY | os.O_CREAT, 0o644)) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextmanager
def _updating(data: Path) -> Iterator[list[Fact]]:
    """Gives the facts as a list to change, and saves it. A damaged file is put aside, and counts as empty."""
    disk.make_folder(data)
    with disk.as_owner_of(data), locked(data):
        try:
            before, is_damaged = load_facts(data), False
        except LaterVersionError:
            raise
        except ValueError:
            before, is_damaged = [], True
        facts = list(before)
        yield facts
        if (facts := merged(facts)) == before:
            return
        stored = {"format": FORMAT, "facts": list(map(_stored_fact, facts))}
        # The last few bytes are left for the CRC.
        if len(json.dumps(stored, ensure_ascii=False).encode()) > LARGEST - 100:
            raise ValueError(f"The competitions would take over {LARGEST // 10**6} MB: delete an old one")
        if is_damaged:
            os.replace(data / FILE, data / f"{FILE}.damaged")
        checked_json.save(data / FILE, stored)


def _stored_fact(fact: Fact) -> dict[str, Any]:
    name, part, stamp, value = fact
    if not isinstance(value, Competition):
        return {"name": name, "part": part, "stamp": stamp, "results": list(map(_stored_result, value))}
    draw = {"kind": value.kind, "entrants": list(map(_stored_entrant, value.entrants)), "boxes": value.boxes}
    settings = value.format._asdict() | {"earlier": value.earlier}
    return {"name": value.name, "part": part, "stamp": stamp, **draw, **settings}


def _stored_result(result: Result) -> dict[str, Any]:
    sides = {"home": _stored_entrant(result.home), "away": _stored_entrant(result.away)}
    return sides | {"frames": result.frames, "aggregate": result.aggregate, "walkover": result.is_walkover}


def _stored_entrant(entrant: str) -> dict[str, str]:
    name, member_id = split_reference(entrant)
    return {"name": name, "member": member_id}


def _read_fact(stored: dict[str, Any]) -> Fact:
    name, part = _text(stored["name"]), _text(stored["part"])
    value = _read_set_up(stored) if part == SET_UP else tuple(map(_read_result, stored["results"]))
    return Fact(name_key(name), part, _number(stored["stamp"], _STAMP), value)


def _read_set_up(stored: dict[str, Any]) -> Competition:
    entrants = tuple(map(_read_entrant, stored["entrants"]))
    _number(len(entrants), Number(2, MOST_ENTRANTS))
    if stored["kind"] not in KIND.labels or stored["game"] not in GAME.labels:
        raise ValueError("There is no such kind or game")
    figures: dict[str, Any] = {field: _number(stored[field], kind) for field, kind in _FORMAT_KINDS.items()}
    if bool(figures["best_of"]) == bool(figures["play_all"]):
        raise ValueError("A match has one length")
    format = Format(stored["game"], handicaps=stored["handicaps"] is True, **figures)
    boxes = _number(stored["boxes"], Number(1, len(entrants) // 2))
    earlier = tuple(map(_text, stored.get("earlier", ())))
    return Competition(stored["name"], stored["kind"], entrants, format, boxes, earlier=earlier)


def _read_result(stored: dict[str, Any]) -> Result:
    home_frames, away_frames = (_number(frames, FRAMES) for frames in stored["frames"])
    home_points, away_points = (_number(points, AGGREGATE) for points in stored["aggregate"])
    home, away = _read_entrant(stored["home"]), _read_entrant(stored["away"])
    is_walkover = stored["walkover"] is True
    return Result(home, away, (home_frames, away_frames), (home_points, away_points), is_walkover)


def _read_entrant(stored: dict[str, Any]) -> str:
    return reference(_text(stored["name"]), stored["member"] and _text(stored["member"]))


def _text(text: Any) -> str:
    # Folding a name's case can part a letter from its accent.
    if not 0 < len(text) <= _LONGEST_TEXT or printable(text) != normalize("NFC", text):
        raise ValueError("This is not a name")
    return str(text)


def _number(number: Any, kind: Number) -> int:
    if type(number) is not int or not kind.least <= number <= kind.most:
        raise ValueError("This is not a figure")
    return number
