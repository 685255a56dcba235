"""Writes the download: this board's folder on a stick, and `All tables` if other boards' are there too.

It takes no lock on the journals, so play goes on meanwhile. In the data folder it writes only the index,
and the competitions, the ladder and the other tables' results that the club's stick brings.
"""

import errno
import fcntl
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from scoreboard.club import competition_file, house_file, roster
from scoreboard.club.forgotten import Forgotten
from scoreboard.files import progress
from scoreboard.journal.erasing import kept_tables
from scoreboard.records import damage
from scoreboard.records.aliases import aliases_of
from scoreboard.records.book import Book
from scoreboard.records.competition_pages import add_competitions
from scoreboard.records.contents import CONTENTS
from scoreboard.records.damage import Problem
from scoreboard.records.index import Index, with_index
from scoreboard.records.ladder_store import keep_club_ladder
from scoreboard.records.parallel import OnProgress
from scoreboard.records.paths import FRONT_PAGE
from scoreboard.stick import all_tables
from scoreboard.stick.board_files import back_up, take_juniors
from scoreboard.stick.club_matches import put_match_pages
from scoreboard.stick.competitions import put_competitions, take_from_stick, take_results
from scoreboard.stick.destination import rename_after
from scoreboard.stick.folder import Folder
from scoreboard.stick.folder_update import FolderUpdate
from scoreboard.stick.forgetting import DEEPEST, users_files_with_names
from scoreboard.stick.layout import ALL_TABLES, MOST_BOARDS, downloads_on, folder_name, is_named_after
from scoreboard.stick.match_files import MatchFiles
from scoreboard.stick.roster_edits import Seen, put_roster

REPORT = "doctor.txt"
OWN_SHARE = 0.7
"""How much of the work is taken to be this board's folder, when there are others."""
NOT_SAVING = Problem("NOT SAVING: the latest play is not in this download", "The board's card is failing")


class Exported(NamedTuple):
    folder: str
    """The folder's name, which is new if the board's is."""
    page: str
    matches: int
    changed: int
    """How many files were written."""
    problems: list[str]
    """What is wrong on the board, or in another's folder. None of it stops the rest from being downloaded."""
    warning: str
    """The latest of the problems, short enough for the screen."""
    club_page: str = ""
    """The path of the front page of `All tables`, if the stick holds several boards."""
    to_forget: Sequence[tuple[str, ...]] = ()
    """The names of each member whom another table has forgotten, for the owner to confirm."""


def export(
    data: Path,
    stick: Folder,
    name: str,
    board: str,
    on_progress: OnProgress = lambda share: None,
    seen: Seen | None = None,
    config: bytes = b"",
    report: bytes = b"",
    has_unsaved_play: bool = False,
    is_clubs_stick: bool = True,
) -> Exported:
    """Downloads into the folder that `find_destination` named.

    `seen` comes from `roster_edits.propose`, `config` from `config_copy`, and `report` from the doctor.
    A stick that is not the club's gets its download, and changes no competition or ladder on the board.
    """
    _put_kept_tables(data, stick, board)
    stick.make_folder(name)
    with stick.child(name) as folder:
        try:
            fcntl.flock(folder.handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise OSError(errno.EBUSY, "Another download is writing to this folder", name) from None
        name = rename_after(stick, name, board)
        others = [other for other in downloads_on(stick) if other != name]
        take_juniors(data, stick, others[:MOST_BOARDS])
        own_share = OWN_SHARE if others else 1
        notes = {"board": board, "unused": progress.unused_numbers(data)}
        not_taken = take_from_stick(data, stick, [name, *others]) if is_clubs_stick else []

        def job(index: Index) -> Exported:
            index.verify()
            if is_clubs_stick and others and competition_file.load_or_empty(data):
                # The competitions' pages in this board's own folder count the other tables' ties too.
                all_tables.club_book(index, stick, name, others, lambda share: on_progress(0))
                take_results(index)
            # Pages carry the number of a folder such as "Snooker (2)", so that namesakes can be told apart.
            title = board + name[len(folder_name(board)) :]
            book = Book(index.db, title, aliases_of(data), seasons=house_file.seasons(data))
            with FolderUpdate(folder, notes) as update:
                if report:
                    update.put(REPORT, report)
                problems = _put_own(
                    index,
                    book,
                    update,
                    seen,
                    config,
                    has_unsaved_play,
                    lambda share: on_progress(own_share * share),
                )
            problems += map(Problem, not_taken)
            gone = Forgotten.of(data)
            problems[:0] = [*_left_alone(folder, f"{name}/", gone), *_left_alone(stick, "", gone, depth=1)]
            in_full, warning = [one.in_full for one in problems], problems[-1].in_brief if problems else ""
            done = Exported(
                name, book.path_of(FRONT_PAGE), book.match_count(), update.changed, in_full, warning
            )
            # Even with no other table left, the club's old pages must lose a forgotten name.
            if not others and not (gone.decisions and stick.has_folder(ALL_TABLES)):
                return done
            on_rest = partial(_rest_of_progress, on_progress)
            return _with_all_tables(done, index, stick, others, book.moved, is_clubs_stick, on_rest)

        return with_index(data, job)


def _put_kept_tables(data: Path, stick: Folder, board: str) -> None:
    """Gives each table whose download was restored here a folder, unless the stick has one of that name."""
    for table in kept_tables(data):
        names = [*stick.names(), folder_name(board)]
        if not any(is_named_after(name, table.name) for name in names):
            export(table, stick, table.name, table.name, is_clubs_stick=False)


def _left_alone(folder: Folder, place: str, gone: Forgotten, depth: int = DEEPEST) -> Iterator[Problem]:
    for path in users_files_with_names(folder, gone, depth) if gone.decisions else ():
        yield Problem(f"{place}{path} has a forgotten name", "It is yours, so it is left alone")


def _rest_of_progress(on_progress: OnProgress, share: float) -> None:
    on_progress(OWN_SHARE + (1 - OWN_SHARE) * share)


def _put_own(
    index: Index,
    book: Book,
    update: FolderUpdate,
    seen: Seen | None,
    config: bytes,
    has_unsaved_play: bool,
    on_progress: OnProgress,
) -> list[Problem]:
    """Writes the board's own folder, and returns what is wrong."""
    matches = MatchFiles(index, update, book.title, book.aliases)
    matches.put_all(on_progress)
    book.moved |= matches.moved
    problems = damage.problems_of_board(index)
    gone = Forgotten.of(index.data)
    problems += [Problem(f"{name} cannot be read") for name in matches.put_kept_copies(gone)]
    problems += [NOT_SAVING] if has_unsaved_play else []
    back_up(update, index.data, config, gone)
    put_competitions(update, index.data, gone)
    if roster.FILE not in damage.unreadable_files(index.data):
        book.more_files.append(put_roster(update, roster.load(index.data), seen))
    if problems:
        book.more_files.append(update.put(damage.FILE, damage.damage_report(problems)))
    add_competitions(book, index.data)
    problems += map(Problem, _put_pages(book, update))
    update.finish()
    return problems


def _with_all_tables(
    own: Exported,
    index: Index,
    stick: Folder,
    others: list[str],
    moved: dict[str, str],
    is_clubs_stick: bool,
    on_progress: OnProgress,
) -> Exported:
    club = all_tables.club_book(index, stick, own.folder, others, lambda share: on_progress(share / 2))
    book, problems = club.book, club.problems
    book.moved = {f"../{own.folder}/{usual}": f"../{own.folder}/{path}" for usual, path in moved.items()}
    problems += take_results(index) if is_clubs_stick else []
    add_competitions(book, index.data)
    name = all_tables.find_folder(stick)
    stick.make_folder(name)
    with stick.child(name) as folder:
        # Two boards may be downloading to one shared folder.
        fcntl.flock(folder.handle, fcntl.LOCK_EX)
        with FolderUpdate(folder, {}) as update:
            put_match_pages(club, update, lambda share: on_progress((1 + share) / 2))
            problems += _put_pages(book, update)
            update.finish()
        problems += [one.in_full for one in _left_alone(folder, f"{name}/", Forgotten.of(index.data))]
    if is_clubs_stick:
        keep_club_ladder(index.data, book)
    return own._replace(
        changed=own.changed + update.changed,
        problems=own.problems + problems,
        warning=own.warning or (problems[-1] if problems else ""),
        to_forget=club.to_forget,
        club_page=f"{name}/{book.path_of(FRONT_PAGE)}",
    )


def _put_pages(book: Book, update: FolderUpdate) -> Iterator[str]:
    """Writes all of a book's files, and yields what stood in the way of any."""
    for folder, files_of in CONTENTS:
        if folder and update.folder.status(folder) and not update.folder.has_folder(folder):
            yield f"Rename the file called {folder}: a folder of pages belongs there"
            continue
        for usual, pieces in files_of(book):
            # A page is drawn once and held. A spreadsheet can be too large for that, and is quick to repeat.
            is_page = usual.endswith(".html")
            path = update.put(usual, b"".join(pieces())) if is_page else update.put_pieces(usual, pieces)
            if path != usual:
                book.moved[usual] = path
