"""The roster on a stick: the copy that goes out to be edited, and the edit that comes back.

A file is news if its players are not the board's, unless it is only an old copy. For each file the
manifest notes what it last held and, if that was offered, which roster the board had then. An offer
that was missed is thus made again, but never once the board has moved on.
"""

import re
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

from scoreboard.member import Member
from scoreboard.records import roster, roster_csv
from scoreboard.records.download.folder import Folder
from scoreboard.records.download.folder_update import FolderUpdate
from scoreboard.records.download.manifest import TOP, Manifest, read_manifest
from scoreboard.records.roster_csv import NoPlayersError, read_roster, write_roster
from scoreboard.snooker import UnreadableError
from scoreboard.snooker.text import LARGEST_FILE

Seen = dict[str, list[str | None]]

_NAME = re.compile(r"players( \([0-9]+\))?\.csv", re.IGNORECASE)


class Proposal(NamedTuple):
    members: tuple[Member, ...]
    """Empty if there is nothing to offer."""
    problem: str
    seen: Seen


def propose(stick: Folder, name: str, data: Path) -> Proposal:
    """Looks at the top of the stick and in the board's folder. The newest edit wins. Nothing is written."""
    history = roster.history(data)
    current = roster.fingerprint(())
    with suppress(ValueError):
        current = roster.fingerprint(roster.load(data))
    with ExitStack() as opened:
        files = [(stick, file, f"/{file}") for file in _rosters_in(stick)]
        manifest = Manifest({}, [], {})
        if stick.has_folder(name):
            board_folder = opened.enter_context(stick.child(name))
            manifest = read_manifest(board_folder, TOP)
            files += [
                (board_folder, file, file)
                for file in _rosters_in(board_folder)
                if not manifest.owns(board_folder, file)
            ]
        seen: Seen = dict(manifest.notes.get("seen", {}))
        verdicts: list[tuple[tuple[Member, ...], str]] = []
        for folder, file, place in sorted(files, key=lambda one: _age(*one[:2])):
            try:
                members = _read(folder, file)
            except NoPlayersError:
                continue
            except UnreadableError as error:
                verdicts.append(((), f"{file}{', ' if error.line else ': '}{error}"))
                continue
            held = roster.fingerprint(members)
            last_held, offered_to = seen.get(place, (None, None))
            is_news = offered_to == current if held == last_held else bool(last_held) or held not in history
            is_news = is_news and held != current
            seen[place] = [held, current if is_news else None]
            if is_news:
                verdicts.append((members, ""))
    members, problem = verdicts[0] if verdicts else ((), "")
    return Proposal(members, problem, seen)


def put_roster(update: FolderUpdate, members: tuple[Member, ...], notes: dict[str, Any]) -> str:
    """Makes sure that the folder has the board's roster to edit, and returns that file's name."""
    held = roster.fingerprint(members)
    notes["roster"] = held if members else None
    for file in _rosters_in(update.folder):
        with suppress(UnreadableError):
            if (
                not update.old.owns(update.folder, file)
                and roster.fingerprint(_read(update.folder, file)) == held
            ):
                return file
    file = update.put(roster_csv.FILE, write_roster(members), is_editable=True)
    notes["seen"] = notes.get("seen", {}) | {file: [held, None]}
    return file


def _rosters_in(folder: Folder) -> Iterator[str]:
    return (name for name in folder.names() if _NAME.fullmatch(name) and folder.has_file(name))


def _age(folder: Folder, name: str) -> float:
    found = folder.status(name)
    return -found.st_mtime if found else 0


def _read(folder: Folder, name: str) -> tuple[Member, ...]:
    if (content := folder.read(name, LARGEST_FILE + 1)) is None:
        raise UnreadableError("The board is not allowed to read it")
    return read_roster(content)
