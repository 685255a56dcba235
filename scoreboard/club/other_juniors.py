"""Keeps the names that other tables have marked as juniors, so that this table shows their initials too.

Each download renews the names of the tables that are on its stick. They are kept apart from the roster, so
a stick cannot change that, and a mark that its own table removes goes from here as well.
"""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from scoreboard.club.forgotten import Forgotten
from scoreboard.files import checked_json, disk
from scoreboard.files.checked_lines import UNREADABLE

FILE = "juniors.json"
FORMAT = 1


def load(data: Path) -> list[str]:
    """Returns the names. A file that cannot be read has none, and the next download writes it again."""
    return [name for names in _by_table(data).values() for name in names]


def renew(data: Path, by_table: Mapping[str, list[str]], gone: Forgotten) -> None:
    """Replaces these tables' names, and drops any that has been forgotten. Raises `OSError`."""
    old = _by_table(data)
    new = {
        table: kept
        for table, names in {**old, **by_table}.items()
        if (kept := [name for name in names if not gone.decision_on(name)])
    }
    if new != old:
        with disk.as_owner_of(data):
            checked_json.save(data / FILE, {"format": FORMAT, "tables": new})


def _by_table(data: Path) -> dict[str, list[str]]:
    with suppress(OSError, *UNREADABLE):
        stored = checked_json.load(data / FILE)
        if stored["format"] == FORMAT:
            return {table: list(map(str, names)) for table, names in stored["tables"].items()}
    return {}
