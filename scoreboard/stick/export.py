"""Writes the download. Matches pass through one group at a time, and only their packed summaries are kept.

It takes no lock in the data folder, and writes only the summary cache there, so play goes on meanwhile.
`site_files` works the spreadsheets and records out afresh from those summaries. A match's own files are made
again only if its journal, the program, the board's name or a player's name has changed.
"""

import errno
import fcntl
import logging
from binascii import crc32
from collections.abc import Callable, Iterable
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from scoreboard.club import roster
from scoreboard.journal.reader import MATCHES, journal_numbers, journal_path, missing_numbers
from scoreboard.records.aliases import Aliases
from scoreboard.records.match_page import match_page
from scoreboard.records.sheet import sheet_of
from scoreboard.records.site import Site
from scoreboard.records.version import report_version
from scoreboard.stick.all_tables import club_site, in_order_of_play, put_all_tables
from scoreboard.stick.board_files import back_up
from scoreboard.stick.copies import KEPT, kept_paths
from scoreboard.stick.destination import folder_name, group_of, rename_after
from scoreboard.stick.folder import Folder
from scoreboard.stick.folder_update import FolderUpdate
from scoreboard.stick.ladder_store import keep_club_ladder
from scoreboard.stick.losses import Loss, losses_of, missing_journals
from scoreboard.stick.manifest import TOP
from scoreboard.stick.other_boards import BoardFolder, Copy, OtherBoards, other_downloads
from scoreboard.stick.roster_edits import Seen, put_roster
from scoreboard.stick.site_files import SiteFiles
from scoreboard.stick.strokes import StrokeFiles
from scoreboard.stick.summary_cache import Digest, JournalStamp, SummaryCache

log = logging.getLogger(__name__)

DAMAGE = "damage.txt"

Note = dict[str, Any]
"""What a manifest keeps about a match: all that its files were made from."""


class Outcome(NamedTuple):
    page: str
    matches: int
    changed: int
    """How many files were written."""
    problems: list[str]
    """What is wrong on the board, or in another's folder. None of it stops the rest from being downloaded."""
    warning: str
    """The latest of the problems, short enough for the screen."""
    folder: str
    """The folder's name, which is new if the board's is."""
    club_page: str = ""
    """The path of the front page of `All tables`, if the stick holds several boards."""


class _Copied(NamedTuple):
    """A match whose files on the stick are up to date."""

    digest: Digest
    page: str
    """Empty for a match that is in no report."""


def export(
    data: Path,
    stick: Folder,
    name: str,
    board: str,
    progress: Callable[[float], None] = lambda share: None,
    seen: Seen | None = None,
    config: bytes = b"",
) -> Outcome:
    """Downloads into the folder that `find_destination` named.

    `seen` comes from `roster_edits.propose`, and `config` from `config_copy`.
    """
    with stick.child(name, make=True) as board_folder:
        try:
            fcntl.flock(board_folder.handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise OSError(errno.EBUSY, "Another download is writing to this folder", name) from None
        name = rename_after(stick, name, board)
        others = other_downloads(stick, name)
        own_share = 0.7 if others else 1
        with FolderUpdate(board_folder, board_folder, TOP) as top:
            download = _Download(data, name, board, top, lambda share: progress(own_share * share))
            outcome = download.write(seen, config)
        if not others:
            return outcome
        reader = OtherBoards(
            stick, SummaryCache(data), lambda share: progress(own_share + (1 - own_share) * share)
        )
        boards = [*reader.read(others, len(download.folder.copies)), download.folder]
        site, left_out = club_site(boards)
        club = put_all_tables(stick, site, sorted(download.damaged + reader.problems + left_out))
        keep_club_ladder(data, site)
    elsewhere = reader.problems + left_out + club.problems
    return outcome._replace(
        changed=outcome.changed + club.changed,
        problems=outcome.problems + elsewhere,
        warning=outcome.warning or (elsewhere[-1] if elsewhere else ""),
        club_page=club.page,
    )


class _Download:
    def __init__(
        self, data: Path, name: str, board: str, top: FolderUpdate, progress: Callable[[float], None]
    ) -> None:
        self.folder = BoardFolder(name, [], roster.load_or_empty(data))
        self.damaged: list[str] = []
        """The matches that are, in the words that another board would use of this folder."""
        self._aliases = Aliases(self.folder.members)
        self._data = data
        self._board = board
        # Pages carry the number of a folder such as "Snooker (2)", so that namesakes can be told apart.
        self._title = board + name[len(folder_name(board)) :]
        self._top = top
        self._progress = progress
        self._cache = SummaryCache(data)
        self._numbers = sorted(journal_numbers(data))
        self._done = 0
        self._changed = 0
        self._losses = missing_journals(self._numbers, max(missing_numbers(data), default=0))
        self._kept = kept_paths(data)
        self._strokes = StrokeFiles(top)

    def write(self, seen: Seen | None, config: bytes) -> Outcome:
        top = self._top
        for group, numbers in groupby(self._numbers, group_of):
            with (
                top.folder.child(MATCHES, make=True) as groups,
                groups.child(group, make=True) as folder,
                FolderUpdate(top.folder, folder, group) as update,
            ):
                self._put_kept(update, group)
                self._write_group(update, f"{MATCHES}/{group}/", numbers)
        files = self._strokes.finish()
        notes = top.old.notes | {"board": self._board}
        if seen is not None:
            notes["seen"] = seen
        damaged = back_up(top, self._data, config)
        self._losses += [Loss(f"{file} cannot be read") for file in damaged]
        if roster.FILE not in damaged:
            files.append(put_roster(top, roster.load(self._data), notes))
        if self._losses:
            files.append(top.put(DAMAGE, "".join(f"{loss.in_full}\r\n" for loss in self._losses).encode()))
        matches = (stored for _, stored in in_order_of_play(self.folder) if stored.packed)
        site, site_files = Site(self._title, matches, self._aliases), SiteFiles(top)
        page = site_files.put(site, files)
        top.commit(notes)
        losses = self._losses + [Loss(problem) for problem in site_files.problems]
        return Outcome(
            page,
            len(site.matches),
            self._changed + site_files.changed + top.changed,
            [loss.in_full for loss in losses],
            losses[-1].in_brief if losses else "",
            self.folder.name,
        )

    def _put_kept(self, update: FolderUpdate, group: str) -> None:
        """The copies that a restore put aside go too, and those that another card sent stay."""
        on_stick = {name for name in update.old.files if KEPT.fullmatch(name) and update.keep(name)}
        for path in self._kept:
            if path.name not in on_stick and group_of(int(path.name.partition(".")[0])) == group:
                try:
                    content = path.read_bytes()
                except OSError:
                    self._losses.append(Loss(f"{path.name} cannot be read"))
                else:
                    update.put(path.name, content)

    def _write_group(self, update: FolderUpdate, path: str, numbers: Iterable[int]) -> None:
        notes: dict[str, Note] = {}
        for number in numbers:
            self._progress(self._done / len(self._numbers))
            self._done += 1
            if (copied := self._keep_match(update, number) or self._put_match(update, number)) is None:
                self._losses.append(Loss(f"Match {number} cannot be read"))
                if note := self._put_journal_alone(update, number):
                    notes[str(number)] = note
                continue
            digest, page = copied
            notes[str(number)] = self._note(digest)
            self._losses += losses_of(self._data, number, digest)
            if digest.problem:
                self.damaged.append(f"{self.folder.name}: {digest.problem}")
            if digest.identity:
                self.folder.copies.append(Copy.of(number, path + page, digest))
            if digest.packed:
                self._strokes.add(digest)
        update.commit(notes)
        self._changed += update.changed

    def _note(self, digest: Digest) -> Note:
        note: Note = {"source": list(digest.stamp), "report": report_version(), "board": self._board}
        if self._title != self._board:
            note["title"] = self._title
        if (
            self._aliases
            and (summary := digest.summary)
            and (joined := self._aliases.join(summary)) is not summary
        ):
            return note | {"names": repr(joined.names)}
        return note

    def _keep_match(self, update: FolderUpdate, number: int) -> _Copied | None:
        """Leaves the match's files as the last download wrote them. `None` if any must be made again."""
        path = journal_path(self._data, number)
        note = update.old.notes.get(str(number))
        if note is None or note.get("report") != report_version():
            return None
        try:
            digest = self._cache.digest(number)
        except Exception:
            # `_put_match` meets the same error, and reports it.
            return None
        if note != self._note(digest) or not update.keep(path.name):
            return None
        if not digest.packed:
            return _Copied(digest, "")
        page, sheet = update.keep(f"{path.stem}.html"), update.keep(f"{path.stem}.snk")
        return _Copied(digest, page) if page and sheet else None

    def _put_match(self, update: FolderUpdate, number: int) -> _Copied | None:
        """`None` if its report cannot be made. Only an error on the stick is raised."""
        path = journal_path(self._data, number)
        try:
            digest, match, content = self._cache.read_afresh(number)
            sheet = sheet_of(match).encode() if match else b""
        except Exception:
            # Whatever one journal holds, the other matches must still be downloaded.
            log.info("Match %d cannot be read", number, exc_info=True)
            return None
        page = ""
        if match and (summary := digest.summary):
            sheet_name = update.put(f"{path.stem}.snk", sheet)
            try:
                html = match_page(match, self._aliases.join(summary), self._title, sheet_name)
            except Exception:
                log.info("Match %d has no page", number, exc_info=True)
                return None
            page = update.put(f"{path.stem}.html", html)
        update.put(path.name, content)
        return _Copied(digest, page)

    def _put_journal_alone(self, update: FolderUpdate, number: int) -> Note | None:
        """Copies a journal that makes no report. If it cannot even be opened, an earlier copy stays."""
        path = journal_path(self._data, number)
        try:
            found, content = path.stat(), path.read_bytes()
        except OSError:
            return update.old.notes.get(str(number)) if update.keep(path.name) else None
        update.put(path.name, content)
        stamp = JournalStamp(found.st_size, found.st_mtime_ns, len(content), crc32(content))
        return {"source": list(stamp), "board": self._board}
