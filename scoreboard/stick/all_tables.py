"""`All tables`: one set of records over every board's folder on a stick."""

import fcntl
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scoreboard.records.aliases import Aliases
from scoreboard.records.site import INDEX, Site, Stored
from scoreboard.stick.destination import ALL_TABLES
from scoreboard.stick.folder import Folder, spellings
from scoreboard.stick.folder_update import FolderUpdate
from scoreboard.stick.manifest import TOP, ManifestError, manifest_names, read_manifest
from scoreboard.stick.other_boards import BoardFolder, Copy
from scoreboard.stick.site_files import MANIFEST, SiteFiles
from scoreboard.stick.summary_cache import Progress

MOST_WARNINGS = 5


class Written(NamedTuple):
    page: str
    """The path of the front page, from the stick."""
    changed: int
    problems: list[str]


def in_order_of_play(board: BoardFolder, path: str = "") -> Iterator[tuple[Copy, Stored]]:
    """A match with no date follows the one before it on its board. `path` leads to the board's folder."""
    date = ""
    for copy in board.copies:
        date = copy.date or date
        yield copy, Stored(date, board.name, copy.number, path + copy.page, copy.packed)


def club_site(boards: Sequence[BoardFolder]) -> tuple[Site, list[str]]:
    """Each match once, and a warning for each amendment that is left out with the lesser copy of its match.

    Where rosters disagree about a name, the last board's stands.
    """
    best: dict[tuple[str, int], tuple[Progress, Stored]] = {}
    amended = []
    # Of equal copies, that in the fullest folder is used, which is the one that its board still writes.
    for board in sorted(boards, key=lambda one: (-len(one.copies), one.name)):
        numbers: dict[str, dict[int, int]] = {}
        for copy, stored in in_order_of_play(board, f"../{board.name}/"):
            # Matches that a board itself keeps apart stay apart, and are told by their order.
            places = numbers.setdefault(copy.identity, {})
            key = (copy.identity, places.setdefault(copy.number, len(places)))
            if key not in best or copy.progress > best[key][0]:
                best[key] = (copy.progress, stored)
            if copy.progress.amendments:
                amended.append((key, copy.progress.amendments, f"{board.name}: Match {copy.number}"))
    warnings = [
        f"{match} is amended, but {best[key][1].board} has more of its play, and that copy stands"
        for key, amendments, match in amended
        if amendments > best[key][0].amendments
    ]
    # A copy with no summary may have won, if the match was later undone.
    matches = (stored for _, stored in best.values() if stored.packed)
    aliases = Aliases(member for board in boards for member in board.members)
    links = {board.name: f"../{board.name}/{INDEX}" for board in boards}
    return Site(ALL_TABLES, matches, aliases, links), warnings


def put_all_tables(stick: Folder, site: Site, problems: Sequence[str]) -> Written:
    """`problems` are what is wrong in the boards' folders, for the front page."""
    name = next(name for name in spellings(ALL_TABLES) if _is_usable(stick, name))
    warnings = list(problems[:MOST_WARNINGS])
    if len(problems) > MOST_WARNINGS:
        warnings.append(f"And {len(problems) - MOST_WARNINGS:,} more")
    with stick.child(name, make=True) as folder:
        # Two boards may be downloading to one shared folder.
        fcntl.flock(folder.handle, fcntl.LOCK_EX)
        with FolderUpdate(folder, folder, MANIFEST) as top:
            files = SiteFiles(top)
            page = files.put(site, warnings=warnings)
            top.commit({})
    return Written(f"{name}/{page}", files.changed + top.changed, files.problems)


def _is_usable(stick: Folder, name: str) -> bool:
    """Whether it is free, or a folder in which our files can be told from the user's."""
    if stick.status(name) is None:
        return True
    try:
        with stick.child(name) as folder:
            is_known = read_manifest(folder, MANIFEST).files or not folder.status(INDEX)
            return bool(is_known) and folder.is_writable() and TOP not in manifest_names(folder)
    except (OSError, ManifestError):
        return False
