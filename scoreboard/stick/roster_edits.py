"""Puts the roster on a stick to be edited, and finds the edit that comes back.

A file is offered if its players are not the board's, unless it is only an old copy. To tell which, the
folder's notes keep two fingerprints for each file: the players that it had when it was last seen and, if it
was offered then, the roster that the board had. An offer that was missed is thus made again, but never once
the board has moved on.
"""

import re
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from scoreboard.club import roster, roster_csv
from scoreboard.club.roster_csv import write_roster
from scoreboard.club.roster_file import LARGEST_WORKBOOK, NoPlayersError, Reading, read_file, summary
from scoreboard.club.roster_upload import roster_from
from scoreboard.model.member import Member
from scoreboard.snooker import UnreadableError
from scoreboard.stick.checksums import ChecksumList
from scoreboard.stick.folder import Folder
from scoreboard.stick.folder_update import FolderUpdate
from scoreboard.stick.layout import is_named_after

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
        seen: Seen = {}
        if stick.has_folder(name):
            board_folder = opened.enter_context(stick.child(name))
            edited, seen = _edited_in(board_folder)
            files += [(board_folder, file, file) for file in edited]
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
            members, last_seen = roster_from(reading, data), seen.get(place, [None, None])
            held, meant = roster.fingerprint(reading.members), roster.fingerprint(members)
            is_old = held in history or meant in history
            is_offered = bool(members) and meant != current and _is_an_edit(held, last_seen, current, is_old)
            seen[place] = [held, current if is_offered else None]
            if is_offered:
                verdicts.append(Proposal(members, "", seen, summary.in_brief(reading, old)))
    return verdicts[0] if verdicts else Proposal((), "", seen)


def _is_an_edit(held: str, last_seen: list[str | None], current: str, is_old: bool) -> bool:
    """Says whether a file that has the players `held` is worth offering. Each text is a fingerprint."""
    last_held, offered_to = last_seen
    if not last_held:
        # A file that is new here may be a copy of one of the board's old rosters.
        return not is_old
    if held != last_held:
        # Somebody has changed it since the last download.
        return True
    # It is unchanged, so it is offered only if its offer is still open.
    return offered_to == current


def put_roster(update: FolderUpdate, members: tuple[Member, ...], seen: Seen | None) -> str:
    """Makes sure that the folder has the board's roster to edit, and returns that file's name."""
    held = roster.fingerprint(members)
    update.notes["seen"] = dict(update.notes.get("seen", {}) if seen is None else seen)
    for file in _rosters_in(update.folder):
        with suppress(UnreadableError):
            if (
                file.lower().endswith(".csv")
                and not update.was_written_by_us(file)
                and roster.fingerprint(_read(update.folder, file).members) == held
            ):
                return file
    file = update.put(roster_csv.FILE, write_roster(members), is_editable=True)
    update.notes["seen"][file] = [held, None]
    return file


def _namesakes(stick: Folder, name: str) -> list[str]:
    board = re.sub(r" \([0-9]+\)$", "", name)
    return [other for other in stick.names() if other != name and is_named_after(other, board)]


def _edits_left_in(folder: Folder, name: str, seen: Seen) -> list[tuple[Folder, str, str]]:
    """Adds to `seen` what that folder's downloads knew. An offer that they left open is made afresh."""
    edited, seen_there = _edited_in(folder)
    for file in edited:
        held, offered_to = seen_there.get(file, (None, None))
        if offered_to is None:
            seen.setdefault(f"/{name}/{file}", [held, None])
    return [(folder, file, f"/{name}/{file}") for file in edited]


def _edited_in(folder: Folder) -> tuple[list[str], Seen]:
    """Returns the rosters in a board's folder that no download wrote, and what its downloads have seen."""
    rosters, listed = list(_rosters_in(folder)), ChecksumList(folder)
    ours = {one.path for one in listed if one.path in rosters and folder.has_content(one.path, one.checksum)}
    return [file for file in rosters if file not in ours], dict(listed.notes.get("seen", {}))


def _rosters_in(folder: Folder) -> Iterator[str]:
    return (name for name in folder.names() if _NAME.fullmatch(name) and folder.has_file(name))


def _age(folder: Folder, name: str) -> float:
    found = folder.status(name)
    return -found.st_mtime if found else 0


def _read(folder: Folder, name: str) -> Reading:
    if (content := folder.read(name, LARGEST_WORKBOOK + 1)) is None:
        raise UnreadableError("The board is not allowed to read it")
    return read_file(content)
