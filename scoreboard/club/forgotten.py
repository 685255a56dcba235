"""Keeps the owner's decisions to forget members, and recognises their names without holding them.

A decision has salted hashes of a member's names. Whatever it is applied to, on this board or from an old
stick, gives the same result, so two copies of a match are still copies afterwards.
"""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from scoreboard.club import roster
from scoreboard.files import checked_json
from scoreboard.files.checked_lines import UNREADABLE
from scoreboard.model.member import Member, name_key
from scoreboard.snooker.rules import LONGEST_NAME

FILE = "forgotten.json"
FORMAT = 1
MOST_DECISIONS = 2000
LARGEST = 4_000_000

_WORD = re.compile(r"[^\W_]+")
_MARK_DIGITS = 6


class Decision(NamedTuple):
    """The owner's decision to forget one member."""

    id: str
    """Random. It is the hashes' salt, and the former member's id in the journals."""
    number: int
    """The number in the label."""
    names: list[str]
    """A hash of each whole name."""
    phrases: list[str]
    """A hash of each name's words, by which it is found in other text."""
    spared: list[str]
    """The same for other members' names that contain one of those."""
    most_words: int
    """How many words the longest of those phrases has."""
    members: list[str]
    """The ids that the member had."""
    marks: list[str]
    """Short hashes with a salt that every board shares.

    Two tables that have each forgotten a member have nothing else to compare. Without these, `All tables`
    would count him as two players, and his opponents' ratings would move.
    """
    is_done: bool = False
    """Every file in the data folder has been written again."""

    @property
    def label(self) -> str:
        return f"Former member {self.number}"

    def has_name(self, name: str) -> bool:
        return _hash(self.id, name_key(name)) in self.names

    def is_like(self, other: "Decision") -> bool:
        return not set(self.marks).isdisjoint(other.marks)


def load(data: Path) -> list[Decision]:
    """Returns the decisions, oldest first. A damaged file raises `ValueError`."""
    try:
        return _decisions(checked_json.load(data / FILE))
    except FileNotFoundError:
        return []
    except UNREADABLE:
        raise ValueError(f"{FILE} is damaged: restore it from a download") from None


def load_or_empty(data: Path) -> list[Decision]:
    try:
        return load(data)
    except (ValueError, OSError):
        return []


def read(content: bytes | None) -> list[Decision]:
    """Reads the copy on a stick. One that is missing or damaged has no decisions."""
    try:
        return _decisions(checked_json.parse(content or b""))
    except UNREADABLE:
        return []


def save(data: Path, decisions: Iterable[Decision]) -> None:
    checked_json.save(data / FILE, {"format": FORMAT, "decisions": [one._asdict() for one in decisions]})


def decide(data: Path, names: Sequence[str]) -> Decision:
    """Saves the decision to forget whoever has these names, under all his names. Nothing is erased yet.

    It raises `ValueError` if the earlier decisions are damaged, because it would lose them and reuse a label.
    """
    decisions, known = load(data), roster.load_known(data)
    his = his_entries(known, names)
    for place, earlier in enumerate(decisions):
        # A decision that was cut short is taken up again, as is one whose name somebody has typed since.
        if all(map(earlier.has_name, names)) and all(one.id in ("", *earlier.members) for one in his):
            decisions[place] = earlier._replace(is_done=False)
            save(data, decisions)
            return earlier
    if len(decisions) >= MOST_DECISIONS:
        raise OSError(f"A board can forget at most {MOST_DECISIONS:,} members")
    keys = {name_key(name) for name in (*names, *(name for one in his for name in one.names))}
    phrases = {_phrase(key) for key in keys} - {""}
    others = {_phrase(name) for one in known if one not in his for name in one.names}
    spared = {other for other in others if any(f" {phrase} " in f" {other} " for phrase in phrases)}
    salt = os.urandom(8).hex()
    decision = Decision(
        id=salt,
        number=free_number(decisions),
        names=sorted(_hash(salt, key) for key in keys),
        phrases=sorted(_hash(salt, phrase) for phrase in phrases),
        spared=sorted(_hash(salt, phrase) for phrase in spared),
        most_words=max((len(phrase.split()) for phrase in phrases | spared), default=0),
        members=[one.id for one in his if one.id],
        marks=sorted(_hash("mark", key)[:_MARK_DIGITS] for key in keys),
    )
    save(data, [*decisions, decision])
    return decision


def his_entries(known: Sequence[Member], names: Iterable[str]) -> list[Member]:
    """Returns the member who has any of these names, with any others that a former name joins to him."""
    keys = set(map(name_key, names))
    while True:
        found = [one for one in known if not keys.isdisjoint(map(name_key, one.names))]
        more = {name_key(name) for one in found for name in one.names}
        if more <= keys:
            return found
        keys |= more


def free_number(decisions: Iterable[Decision], wanted: int = 1) -> int:
    taken = {one.number for one in decisions}
    return next(number for number in count(wanted) if number not in taken)


class Forgotten:
    """Applies some decisions. `known` are the board's members, of whom one may since have the same name."""

    def __init__(self, decisions: Sequence[Decision], known: Iterable[Member] = ()) -> None:
        self.decisions = decisions
        self._by_id = {member_id: one for one in decisions for member_id in (one.id, *one.members)}
        self._staying = {member.id for member in known if member.id} - self._by_id.keys()

    @classmethod
    def of(cls, data: Path) -> "Forgotten":
        return cls(load_or_empty(data), roster.load_known(data))

    def decision_on(self, name: str, member_id: str = "") -> Decision | None:
        if member_id in self._staying or not name:
            return None
        return self._by_id.get(member_id) or next((one for one in self.decisions if one.has_name(name)), None)

    def in_members(self, members: Iterable[Member]) -> tuple[Member, ...]:
        return tuple(
            one._replace(team=self.in_name(one.team))
            for one in members
            if not any(self.decision_on(name, one.id) for name in one.names)
        )

    def in_text(self, text: str) -> str:
        """Replaces each name that stands in the text as whole words, such as an event's."""
        for decision in self.decisions:
            for start, end in reversed(_places(text, decision)):
                text = text[:start] + decision.label + text[end:]
        return text

    def in_name(self, text: str) -> str:
        """Erases names from a team's name as `in_text` does, and cuts it to a name's length."""
        return self.in_text(text)[:LONGEST_NAME].rstrip()

    def in_bytes(self, content: bytes) -> bytes:
        """Crosses the names out of bytes that cannot be read in any better way."""
        text = content.decode(errors="surrogateescape")
        for decision in self.decisions:
            for start, end in reversed(_places(text, decision)):
                text = text[:start] + "x" * (end - start) + text[end:]
        return text.encode(errors="surrogateescape")

    def in_json(self, value: Any) -> Any:
        """Goes through JSON in which a player has a "name" and a "member", and any other "name" is text."""
        match value:
            case {"name": str(name), "member": str(member_id)}:
                decision = self.decision_on(name, member_id)
                return value | {"name": decision.label, "member": decision.id} if decision else value
            case dict():
                return {
                    key: self.in_text(part) if key == "name" and isinstance(part, str) else self.in_json(part)
                    for key, part in value.items()
                }
            case list():
                return list(map(self.in_json, value))
        return value

    def in_roster_file(self, content: bytes) -> bytes:
        try:
            return roster.with_members_changed(content, self.in_members)
        except UNREADABLE:
            return self.in_bytes(content)


def _places(text: str, decision: Decision) -> list[tuple[int, int]]:
    """Returns the start and end of each of the decision's names in the text. The longest phrase wins."""
    words, places, at = list(_WORD.finditer(text)), [], 0
    while at < len(words):
        for end in range(min(len(words), at + decision.most_words), at, -1):
            found = _hash(decision.id, " ".join(word[0].casefold() for word in words[at:end]))
            if found in decision.spared:
                break
            if found in decision.phrases:
                places.append((words[at].start(), words[end - 1].end()))
                break
        else:
            end = at + 1
        at = end
    return places


def _phrase(name: str) -> str:
    return " ".join(word.casefold() for word in _WORD.findall(name))


def _hash(salt: str, text: str) -> str:
    # This loads 4 MB of OpenSSL, which a board that is forgetting nobody does not need.
    from hashlib import sha256

    return sha256(f"{salt} {text}".encode(errors="replace")).hexdigest()[:24]


def _decisions(stored: Any) -> list[Decision]:
    decisions = [Decision(*(one[field] for field in Decision._fields)) for one in stored["decisions"]]
    if stored["format"] != FORMAT or len(decisions) > MOST_DECISIONS or not all(map(_is_sound, decisions)):
        raise ValueError("These are not decisions")
    return decisions


def _is_sound(one: Decision) -> bool:
    texts = [one.id, *one.names, *one.phrases, *one.spared, *one.members, *one.marks]
    return (
        all(re.fullmatch("[0-9a-f]{1,24}", text) for text in texts)
        and one.number in range(1, 10 * MOST_DECISIONS)
        and type(one.most_words) is int
        and one.most_words <= LONGEST_NAME
    )
