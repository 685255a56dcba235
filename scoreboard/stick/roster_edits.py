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

from scoreboard.club import roster, roster_csv
from scoreboard.club.roster_csv import write_roster
from scoreboard.club.roster_file import NoPlayersError, Reading, read_file, summary
from scoreboard.model.member import Member
from scoreboard.snooker import UnreadableError
from scoreboard.snooker.text import LARGEST_FILE
from scoreboard.stick.destination import is_named_after
from scoreboard.stick.folder import Folder
from scoreboard.stick.folder_update import FolderUpdate
from scoreboard.stick.manifest import TOP, Manifest, ManifestError, read_manifest

Seen = dict[str, list[str | None]]

# Windows hides a file's ending, so people type it again and get "players.csv.xlsx".
_NAME = re.compile(r"players( \([0-9]+\))?(\.csv|\.xlsx)?\.(csv|xlsx|xls|ods|numbers)", re.IGNORECASE)
_READABLE = (".csv", ".xlsx")


class Proposal(NamedTuple):
    members: tuple[Member, ...]
    """Empty if there is nothing to offer."""
    problem: str
    seen: Seen
    remarks: str = ""
    """Which of the file's columns were used, and which were left."""


def propose(stick: Folder, name: str, data: Path) -> Proposal:
    """Looks at the top of the stick, in the board's folder, and in any that the download has moved from.

    The newest edit wins. Nothing is written.
    """
    history = roster.history(data)
    old = roster.load_or_empty(data)
    current = roster.fingerprint(old)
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
        for other in _namesakes(stick, name):
            with suppress(OSError, ValueError, TypeError, AttributeError):
                files += _edits_left_in(opened.enter_context(stick.child(other)), other, seen)
        verdicts: list[Proposal] = []
        files.sort(key=lambda one: _age(*one[:2]))
        # A club may keep an .ods beside the CSV that it saves from it. So a kind of file that cannot be
        # read is mentioned only if it is the newest, and it never stands in the way of an offer.
        readable = [one for one in files if one[1].lower().endswith(_READABLE)]
        for folder, file, place in readable + [one for one in files[:1] if one not in readable]:
            try:
                reading = _read(folder, file)
            except NoPlayersError:
                continue
            except UnreadableError as error:
                verdicts.append(Proposal((), f"{file}{', ' if error.line else ': '}{error}", seen))
                continue
            held = roster.fingerprint(reading.members)
            last_held, offered_to = seen.get(place, (None, None))
            is_news = offered_to == current if held == last_held else bool(last_held) or held not in history
            is_news = is_news and held != current
            seen[place] = [held, current if is_news else None]
            if is_news:
                verdicts.append(Proposal(reading.members, "", seen, summary.in_brief(reading, old)))
    return verdicts[0] if verdicts else Proposal((), "", seen)


def put_roster(update: FolderUpdate, members: tuple[Member, ...], notes: dict[str, Any]) -> str:
    """Makes sure that the folder has the board's roster to edit, and returns that file's name."""
    held = roster.fingerprint(members)
    notes["roster"] = held if members else None
    for file in _rosters_in(update.folder):
        with suppress(UnreadableError):
            if (
                file.lower().endswith(".csv")
                and not update.old.owns(update.folder, file)
                and roster.fingerprint(_read(update.folder, file).members) == held
            ):
                return file
    file = update.put(roster_csv.FILE, write_roster(members), is_editable=True)
    notes["seen"] = notes.get("seen", {}) | {file: [held, None]}
    return file


def _namesakes(stick: Folder, name: str) -> list[str]:
    board = re.sub(r" \([0-9]+\)$", "", name)
    return [other for other in stick.names() if other != name and is_named_after(other, board)]


def _edits_left_in(folder: Folder, name: str, seen: Seen) -> list[tuple[Folder, str, str]]:
    """Adds to `seen` what that folder's downloads knew. An offer that they left open is made afresh."""
    try:
        manifest = read_manifest(folder, TOP)
    except ManifestError:
        manifest = Manifest({}, [], {})
    edits = []
    for file in _rosters_in(folder):
        if not manifest.owns(folder, file):
            place = f"/{name}/{file}"
            held, offered_to = manifest.notes.get("seen", {}).get(file, (None, None))
            if offered_to is None:
                seen.setdefault(place, [held, None])
            edits.append((folder, file, place))
    return edits


def _rosters_in(folder: Folder) -> Iterator[str]:
    return (name for name in folder.names() if _NAME.fullmatch(name) and folder.has_file(name))


def _age(folder: Folder, name: str) -> float:
    found = folder.status(name)
    return -found.st_mtime if found else 0


def _read(folder: Folder, name: str) -> Reading:
    if (content := folder.read(name, LARGEST_FILE + 1)) is None:
        raise UnreadableError("The board is not allowed to read it")
    return read_file(content)
