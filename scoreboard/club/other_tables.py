"""Keeps what sticks have told this board of the other tables' ties and team nights.

Those tables' journals are not on this card, so the index could not work these out again. The file is no
part of a download: if it is lost or damaged, the next stick makes it again.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from scoreboard.files import checked_json, disk
from scoreboard.files.checked_lines import UNREADABLE
from scoreboard.model.competition import EventMatch
from scoreboard.model.member import reference, split_reference

FILE = "other-tables.json"
FORMAT = 1
MOST_MATCHES = 20_000

# Forgetting a member looks for players and texts under the key "name", so each is stored in that shape.
_TEXTS = ("event", "fixture", "team_a", "team_b")
_SIDES = ("side_a", "side_b")


def load(data: Path) -> list[EventMatch]:
    try:
        stored = checked_json.load(data / FILE)
        return list(map(_read_match, stored["matches"])) if stored["format"] == FORMAT else []
    except (OSError, *UNREADABLE):
        return []


def save(data: Path, matches: Sequence[EventMatch]) -> None:
    """Replaces the file. Of too many matches, it keeps those at the end."""
    stored = {"format": FORMAT, "matches": list(map(_stored_match, matches[-MOST_MATCHES:]))}
    with disk.as_owner_of(data):
        checked_json.save(data / FILE, stored, separators=(",", ":"))


def _stored_match(match: EventMatch) -> dict[str, Any]:
    stored = match._asdict()
    for field in _TEXTS:
        stored[field] = {"name": stored[field]}
    for field in _SIDES:
        players = map(split_reference, stored[field])
        stored[field] = [{"name": name, "member": member_id} for name, member_id in players]
    return stored


def _read_match(stored: dict[str, Any]) -> EventMatch:
    for field in _TEXTS:
        stored[field] = stored[field]["name"]
    for field in _SIDES:
        stored[field] = tuple(reference(player["name"], player["member"]) for player in stored[field])
    for field in ("extent", "frames", "aggregate"):
        stored[field] = tuple(stored[field])
    return EventMatch(**stored)
