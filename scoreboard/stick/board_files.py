"""Copies the board's small files to a stick and back: its roster, calibration, house settings and config.

A folder passes from one card to the next, and a copy in it may be the last of its kind. Nothing in these
files says which card wrote them, so a copy that is replaced stays, in the folder `earlier`.
"""

import json
import os
import tempfile
from binascii import crc32
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from scoreboard.club import calibration, competition_file, forgotten, house_file, other_juniors, roster
from scoreboard.club.forgotten import Forgotten
from scoreboard.files import disk
from scoreboard.files.checked_lines import UNREADABLE
from scoreboard.model.house import House
from scoreboard.model.member import Member, by_name, name_key
from scoreboard.model.seasons import FIRST_DAY
from scoreboard.records.damage import CLUB_FILES
from scoreboard.stick import config_copy
from scoreboard.stick.competitions import restore_competitions
from scoreboard.stick.folder import Folder
from scoreboard.stick.folder_update import FolderUpdate
from scoreboard.stick.forgetting import decisions_in

LARGEST = 8_000_000
EARLIER = "earlier"

_WORDS = {
    roster.FILE: ("The roster is restored", "a roster of its own, which stays"),
    calibration.FILE: ("The calibration is restored", "a calibration of its own, which stays"),
    house_file.FILE: ("The house settings are restored", "house settings of its own, which stay"),
}


def back_up(update: FolderUpdate, data: Path, config: bytes, gone: Forgotten) -> None:
    """Puts each file in the download. Where the board has none that it can read, the stick's copy stays."""
    for path in update.earlier_paths("*-earlier-*"):
        if path.rpartition("/")[0] in ("", EARLIER) and (content := _on_stick(update, path, gone)):
            _put_earlier(update, path.rpartition("/")[2], content)
    loaders = CLUB_FILES | {forgotten.FILE: forgotten.load}
    contents = {config_copy.FILE: config} | dict.fromkeys(loaders, b"")
    for name, load in loaders.items():
        with suppress(ValueError, OSError):
            # A roster that has nobody on it may still have those who left.
            is_filled = load(data) or (name == roster.FILE and roster.load_left(data))
            contents[name] = (data / name).read_bytes() if is_filled else b""
    for name, content in contents.items():
        old = _on_stick(update, name, gone)
        is_superseded = name == forgotten.FILE or (name == roster.FILE and _has_own_roster(update, data))
        if old and content and old != content and not is_superseded:
            stem, suffix = os.path.splitext(name)
            _put_earlier(update, f"{stem}-earlier-{crc32(old):08x}{suffix}", old)
        if latest := content or old:
            update.put(name, latest)


def _on_stick(update: FolderUpdate, path: str, gone: Forgotten) -> bytes:
    """Returns what an earlier download wrote for that path, less any member who has been forgotten."""
    content = (update.folder.read(file.path, LARGEST) if (file := update.find(path)) else None) or b""
    return gone.in_roster_file(content) if gone.decisions and content and "roster" in path else content


def _put_earlier(update: FolderUpdate, name: str, content: bytes) -> None:
    is_blocked = update.folder.status(EARLIER) and not update.folder.has_folder(EARLIER)
    update.put(name if is_blocked else f"{EARLIER}/{name}", content)


def _has_own_roster(update: FolderUpdate, data: Path) -> bool:
    """Says whether the board has had the stick's roster, so that its own old ones need not pile up."""
    with suppress(*UNREADABLE):
        content = _on_stick(update, roster.FILE, Forgotten([]))
        return roster.fingerprint(_members(content)) in roster.history(data)
    return False


def roster_in(board_folder: Folder) -> tuple[Member, ...]:
    """Returns a download's roster, which is empty if it has none. Raises `OSError` or one of `UNREADABLE`."""
    content = board_folder.read(roster.FILE, LARGEST)
    return () if content is None else _members(content)


def rosters_in(board_folder: Folder) -> list[Sequence[Member]]:
    """Returns those who have left a download's roster, and those who are on it. It raises as `roster_in`."""
    content = board_folder.read(roster.FILE, LARGEST)
    if content is None:
        return []
    return [roster.members_of(json.loads(content).get("left", []), most=roster.MOST_LEFT), _members(content)]


def first_day_of_season(stick: Folder, tables: Sequence[str]) -> str:
    """Returns a day that one of these tables has set, which is the same whichever board has the stick."""
    for table in sorted(tables):
        with suppress(OSError, ValueError), stick.child(table) as folder:
            content = folder.read(house_file.FILE, LARGEST)
            if content and (day := house_file.parse(content).season) != FIRST_DAY:
                return day
    return ""


def take_juniors(data: Path, stick: Folder, tables: Sequence[str]) -> None:
    """Notes on the board whom these other tables' folders mark as juniors, under all their names."""
    marked, ours = {}, by_name(roster.load_known(data))
    hidden = [name for name in other_juniors.load(data) if name_key(name) in ours]
    for table in tables:
        with suppress(OSError, *UNREADABLE), stick.child(table) as folder:
            members = (member for one in rosters_in(folder) for member in one)
            marked[table] = [name for member in members if member.junior for name in member.names]
            # A junior whom that table has forgotten stays hidden here, until this owner forgets him too.
            theirs = Forgotten(decisions_in(folder))
            marked[table] += filter(theirs.decision_on, dict.fromkeys(hidden))
    # A card that is full or read-only must still give its download.
    with suppress(OSError):
        other_juniors.renew(data, marked, Forgotten.of(data))


def _members(content: bytes) -> tuple[Member, ...]:
    stored = json.loads(content)
    return roster.members_of(stored["players"], stored.get("details"))


def restore_files(files: dict[str, Path], data: Path, keeps_name: bool, gone: Forgotten) -> Iterator[str]:
    """Restores each of the download's `files` unless the board has its own, and yields what to tell the user.

    With `keeps_name`, the board does not take the name in the download's house settings.
    """
    if competition_file.FILE in files:
        yield from restore_competitions(files[competition_file.FILE], data, gone)
    for name, load in CLUB_FILES.items():
        if name not in files:
            continue
        # Each loader takes a folder, and the download's copy may be under another name.
        with tempfile.TemporaryDirectory() as scratch:
            try:
                content = disk.read_at(files[name], 0, LARGEST)
                content = gone.in_roster_file(content) if name == roster.FILE else content
                (Path(scratch) / name).write_bytes(content)
                theirs = load(Path(scratch))
            except (ValueError, OSError):
                yield f"{name} in the download cannot be read"
                continue
            if isinstance(theirs, House) and keeps_name and theirs.name:
                house_file.save(Path(scratch), theirs := theirs._replace(name=None))
            content = (Path(scratch) / name).read_bytes()
        ours = None
        try:
            ours = load(data) if (data / name).exists() else None
        except ValueError:
            with disk.as_owner_of(data):
                os.replace(data / name, data / f"{name}.damaged")
            yield f"The board's {name} cannot be read. It is kept as {data / name}.damaged"
        if not ours:
            with disk.as_owner_of(data):
                disk.replace_file(data / name, content)
            yield _WORDS[name][0]
        elif ours != theirs:
            yield f"The board has {_WORDS[name][1]}"
