"""Loads and saves the club's roster in the data folder.

The file also remembers the fingerprints of the rosters before it, so that an old copy on someone's
stick is not taken for a new list. The last of those rosters is kept whole, for the owner to go back to.
Those who have left are kept too, by their names and ids alone, so that their histories stay whole.
"""

import json
import os
from binascii import crc32
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from scoreboard.files import checked_json, disk
from scoreboard.model.member import Member, by_name, former_names, name_key, same_members
from scoreboard.snooker.match_settings import RATING, START
from scoreboard.snooker.text import read_name
from scoreboard.snooker.values import Number

FILE = "roster.json"
FORMAT = 2
MOST_PLAYERS = 5000
MOST_LEFT = 20_000
REMEMBERED = 500
NONE_BEFORE = "The board has had no other roster"


def load(data: Path) -> tuple[Member, ...]:
    """Returns the members, or none if there is no roster yet. A damaged one raises `ValueError`."""
    return _read(data)[0]


def load_or_empty(data: Path) -> tuple[Member, ...]:
    """Returns the members, or none if the roster is damaged, so that a new one can replace it."""
    try:
        return load(data)
    except (ValueError, OSError):
        return ()


def load_before(data: Path) -> tuple[Member, ...]:
    """Returns the roster as it was before its last change, or no members if that is not known."""
    return _load_other(data, "before")


def load_left(data: Path) -> tuple[Member, ...]:
    """Returns those who have been taken off the roster."""
    return _load_other(data, "left")


def load_known(data: Path) -> tuple[Member, ...]:
    """Returns everyone who is on the roster or has left it."""
    return load_left(data) + load_or_empty(data)


def _load_other(data: Path, key: str) -> tuple[Member, ...]:
    try:
        return members_of(checked_json.load(data / FILE)[key], most=MOST_LEFT)
    except (ValueError, OSError, LookupError, TypeError, RecursionError):
        return ()


def history(data: Path) -> list[str]:
    """Lists the fingerprint of each roster that this board has had, the present one last."""
    try:
        members, earlier = _read(data)
    except ValueError:
        return []
    return [*earlier, fingerprint(members)] if members else earlier


def save(data: Path, members: Iterable[Member]) -> None:
    """Replaces the roster. Whoever the board already knows keeps his id, and anyone else is given one."""
    old = load_or_empty(data)
    new, left = _identified(load_left(data) + old, tuple(members))
    # Loading the same file twice must not lose the way back.
    before = old if old and fingerprint(old) != fingerprint(new) else load_before(data)
    stored = {
        "format": FORMAT,
        "players": list(map(_filled_fields, new)),
        "earlier": history(data)[-REMEMBERED:],
        "before": list(map(_filled_fields, before)),
        "left": list(map(_filled_fields, left[-MOST_LEFT:])),
    }
    disk.make_folder(data)
    checked_json.save(data / FILE, stored)


def with_members_changed(content: bytes, change: Callable[[Iterable[Member]], Sequence[Member]]) -> bytes:
    """Changes every list of members in a roster's file, of any format. Raises `ValueError` or the like."""
    stored = checked_json.parse(content)
    lists = {key: members_of(stored.get(key, []), most=MOST_LEFT) for key in ("before", "left")}
    lists["players"] = members_of(stored["players"], stored.get("details"))
    changed = {key: change(members) for key, members in lists.items()}
    if changed == lists:
        return content
    earlier = [*stored["earlier"], fingerprint(lists["players"])]
    filled = {key: list(map(_filled_fields, members)) for key, members in changed.items()}
    return checked_json.written({"format": FORMAT, "earlier": earlier, **filled})


def _identified(known: tuple[Member, ...], members: tuple[Member, ...]) -> tuple[list[Member], list[Member]]:
    """Returns the members with their ids, and those of the known who are not among them."""
    same, claimed = same_members(known, members), by_name(members).keys()
    new = []
    for old, member in zip(same, members, strict=True):
        if old and name_key(old.name) not in claimed:
            member = member._replace(was=(*member.was, old.name))
        new.append(member._replace(id=(old and old.id) or os.urandom(6).hex()))
    staying = set(same)
    left = [
        Member(one.name, was=former_names(one.name, one.was, claimed), junior=one.junior, id=one.id)
        for one in known
        if one not in staying
    ]
    return new, left


def fingerprint(members: Iterable[Member]) -> str:
    """Returns a checksum of the members, whatever their order and their ids.

    Rosters and sticks store these, so the text that is summed must stay as it is. Empty fields are left out.
    """
    rows = []
    for member in sorted(members, key=lambda member: member.name):
        row: list[object] = [member.name, member.rating, member.handicap]
        rest = {
            key: value for key, value in _filled_fields(member).items() if key in ("team", "was", "junior")
        }
        rows.append([*row, rest] if rest else row)
    return f"{crc32(json.dumps(rows, sort_keys=True).encode()):08x}"


def members_of(players: Any, details: Any = None, most: int = MOST_PLAYERS) -> tuple[Member, ...]:
    """Reads the "players" of a stored roster, or raises `ValueError`. Unknown fields are passed over.

    In format 1 a player is a name, a rating and a handicap, and `details` has his other fields by name.
    """
    members = []
    try:
        for player in players:
            if isinstance(player, list):
                name, rating, handicap = player
                rest = {} if details is None else details.get(name, {})
                player = {**rest, "name": name, "rating": rating, "handicap": handicap}
            member = Member(**{key: player[key] for key in Member._fields if key in player})
            members.append(
                member._replace(was=tuple(member.was)) if isinstance(player.get("was"), list) else member
            )
    except (TypeError, AttributeError):
        raise ValueError("This is not a roster") from None
    check(members, most)
    return tuple(members)


def check(members: Sequence[Member], most: int = MOST_PLAYERS) -> None:
    """Raises `ValueError` unless the board could store these members and show their names."""
    if len(members) > most or not all(map(_is_sound, members)):
        raise ValueError("This is not a roster")


def _filled_fields(member: Member) -> dict[str, Any]:
    return {key: value for key, value in member._asdict().items() if value != Member._field_defaults.get(key)}


def _is_sound(member: Member) -> bool:
    return (
        _is_name(member.name)
        and _is_figure(member.rating, RATING)
        and _is_figure(member.handicap, START)
        and (member.team == "" or _is_name(member.team))
        and isinstance(member.was, tuple)
        and all(map(_is_name, member.was))
        and isinstance(member.junior, bool)
        and (member.id == "" or _is_name(member.id))
    )


def _is_name(text: Any) -> bool:
    return isinstance(text, str) and text != "" and text == read_name(text)


def _is_figure(number: Any, kind: Number) -> bool:
    return number is None or (type(number) is int and kind.least <= number <= kind.most)


def _read(data: Path) -> tuple[tuple[Member, ...], list[str]]:
    try:
        stored = checked_json.load(data / FILE)
        if stored["format"] in (1, FORMAT):
            return members_of(stored["players"], stored.get("details")), list(map(str, stored["earlier"]))
    except FileNotFoundError:
        return (), []
    except (ValueError, LookupError, TypeError, RecursionError):
        raise ValueError("The roster is damaged: load it again") from None
    raise ValueError("The roster is from a later version")
