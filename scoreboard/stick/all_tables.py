"""Reads the other boards' folders on a stick into the index, and opens one book over all the tables.

Those folders are input like any other: they are only read, and within limits. Their journals are the
source, since a board of any release may have written them.
"""

import re
from binascii import crc32
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from scoreboard.club import forgotten, house_file, other_juniors, roster
from scoreboard.club.forgotten import Decision, Forgotten
from scoreboard.files import disk
from scoreboard.files.checked_lines import UNREADABLE
from scoreboard.journal.erasing import in_journal
from scoreboard.journal.reader import journal_path
from scoreboard.model.member import Member, split_reference
from scoreboard.records.aliases import Aliases, rosters_of
from scoreboard.records.book import Book
from scoreboard.records.index import Index
from scoreboard.records.journal_rows import THIS_BOARD, JournalFile, Rows, read_rows, unreadable
from scoreboard.records.match import Match
from scoreboard.records.parallel import OnProgress, in_parallel
from scoreboard.records.paths import FRONT_PAGE
from scoreboard.stick.board_files import first_day_of_season, rosters_in
from scoreboard.stick.checksums import ChecksumList
from scoreboard.stick.folder import Folder, spellings
from scoreboard.stick.forgetting import as_members, decisions_in, for_all_tables, lacking_in
from scoreboard.stick.layout import ALL_TABLES, MOST_BOARDS, groups_in, journal_number

MOST_MATCHES = 100_000
LARGEST_JOURNAL = 8_000_000
MOST_WARNINGS = 5

_PAGE = re.compile(r"[0-9]{6}\.html")
# Of the copies of a match, that with the most play is used. Of equal ones, that in the fullest folder is,
# since its board still writes it. Matches that one board keeps apart stay apart, and are told by their order.
_LESSER_COPIES = """
    WITH copy AS (
        SELECT *,
            dense_rank() OVER (PARTITION BY board, identity ORDER BY number) AS nth,
            count(*) OVER (PARTITION BY board) AS fullness
        FROM journal JOIN covered USING (board) WHERE identity != ''
    ), ranked AS (
        SELECT id, board_name, number, amendments, row_number() OVER best_first AS place,
            first_value(board_name) OVER best_first AS best_board,
            first_value(amendments) OVER best_first AS best_amendments
        FROM copy
        WINDOW best_first AS (
            PARTITION BY identity, nth
            ORDER BY calls DESC, amendments DESC, lines DESC, damaged_rows, fullness DESC, board_name, file
        )
    )
    SELECT * FROM ranked WHERE place > 1 ORDER BY board_name, number
"""


class ClubBook(NamedTuple):
    book: Book
    problems: list[str]
    """What is wrong in the other boards' folders."""
    to_forget: list[tuple[str, ...]]
    """The names of each member whom another table has forgotten, and this one has not."""
    read_match: Callable[[JournalFile], Match | None]
    """Reads any of the book's matches, without the names that any table has forgotten."""
    decisions: list[str]
    """The id of each decision to forget."""


def club_book(index: Index, stick: Folder, own: str, others: list[str], on_progress: OnProgress) -> ClubBook:
    """Opens the book, in which each match counts once, and whoever any table has forgotten has no name."""
    decided = {name: _decisions_of(stick, name) for name in others[: MOST_BOARDS - 1]}
    own_decisions = forgotten.load_or_empty(index.data)
    every = for_all_tables(own_decisions, chain(*decided.values()))
    problems: list[str] = []
    boards: dict[str, str] = {}
    rosters: list[Sequence[Member]] = []
    if len(others) >= MOST_BOARDS:
        problems.append(f"Over {MOST_BOARDS} tables: left out from {others[MOST_BOARDS - 1]} on")
    for place, name in enumerate(others[: MOST_BOARDS - 1]):
        on_progress(place / len(others))
        try:
            if not name.isprintable():
                raise OSError("The name cannot go in a page")
            with stick.child(name) as folder:
                other = _OtherBoard(index, folder, name, Forgotten(lacking_in(decided[name], every)))
                if len(other.journals) + _journals_of(index, [THIS_BOARD, *boards]) > MOST_MATCHES:
                    problems.append(f"{name}: left out, to keep to {MOST_MATCHES:,} matches")
                    continue
                other.read(partial(_part_of_progress, on_progress, place, len(others)))
            boards[name] = name
            rosters += other.rosters
            problems += [f"{name}: {problem}" for problem in other.problems]
        except OSError:
            problems.append(f"{ascii(name)[1:-1]}: the folder cannot be read")
    to_forget = _to_forget(index, lacking_in(own_decisions, every))
    # Until the owner has confirmed, this board's own matches still have those names.
    waiting = [Member(label, was=names) for label, names in to_forget.items()]
    juniors = other_juniors.load(index.data)
    # Where rosters disagree about a name, this board's holds.
    aliases = Aliases(*rosters, *rosters_of(index.data), as_members(every) + waiting, juniors=juniors)
    seasons = house_file.seasons(index.data, first_day_of_season(stick, [own, *boards]))
    book = Book(index.db, ALL_TABLES, aliases, boards | {THIS_BOARD: own}, seasons)
    index.db.execute("DELETE FROM journal WHERE board NOT IN (SELECT board FROM covered)")
    problems += _leave_out_lesser_copies(book)
    warnings = sorted(
        [*problems, *(f"{own}: {problem}" for problem in _problems_of(index, THIS_BOARD).values())]
    )
    book.warnings = warnings[:MOST_WARNINGS]
    if len(warnings) > MOST_WARNINGS:
        book.warnings.append(f"And {len(warnings) - MOST_WARNINGS:,} more")
    decided[THIS_BOARD] = list(own_decisions)
    gone = {board: Forgotten(lacking_in(theirs, every)) for board, theirs in decided.items()}
    read_match = partial(_read_match, index.data, stick, gone)
    return ClubBook(book, problems, list(to_forget.values()), read_match, sorted(one.id for one in every))


def _read_match(data: Path, stick: Folder, gone: dict[str, Forgotten], source: JournalFile) -> Match | None:
    if source.board == THIS_BOARD:
        content = disk.read_whole(journal_path(data, source.number), LARGEST_JOURNAL)
    else:
        content = stick.read(f"{source.board}/{source.file}", LARGEST_JOURNAL) or b""
    return _read_without(gone[source.board], source, content)[1]


def _read_without(gone: Forgotten, source: JournalFile, content: bytes) -> tuple[Rows, Match | None]:
    """Reads a journal's bytes as if these members had been forgotten in it."""
    with NamedTemporaryFile(buffering=0) as copy:
        copy.write(in_journal(gone, content) if gone.decisions else content)
        rows, _, match = read_rows(source, Path(copy.name))
    return rows, match


def _decisions_of(stick: Folder, name: str) -> list[Decision]:
    with suppress(OSError), stick.child(name) as folder:
        return decisions_in(folder)
    return []


def _to_forget(index: Index, decisions: list[Decision]) -> dict[str, tuple[str, ...]]:
    """Returns this board's names for each member whom only other tables have forgotten, by his label."""
    if not decisions:
        return {}
    known = roster.load_known(index.data)
    names = {name for member in known for name in member.names} | _names_played(index, THIS_BOARD)
    found = {}
    for decision in decisions:
        if his := sorted(filter(decision.has_name, names)):
            entries = reversed(forgotten.his_entries(known, his))
            found[decision.label] = tuple(
                dict.fromkeys([*(name for one in entries for name in one.names), *his])
            )
    return found


def _names_played(index: Index, board: str) -> set[str]:
    query = "SELECT DISTINCT name FROM seat JOIN journal USING (id) WHERE board = ?"
    return {split_reference(name)[0] for [name] in index.db.execute(query, [board])}


def _part_of_progress(on_progress: OnProgress, place: int, parts: int, share: float) -> None:
    on_progress((place + share) / parts)


def _journals_of(index: Index, boards: list[str]) -> int:
    query = "SELECT count(*) FROM journal WHERE board = ?"
    return sum(index.db.execute(query, [board]).fetchone()[0] for board in boards)


def _problems_of(index: Index, board: str) -> dict[str, str]:
    query = "SELECT file, problem FROM journal WHERE board = ? AND problem != '' ORDER BY file"
    return dict(index.db.execute(query, [board]))


def _leave_out_lesser_copies(book: Book) -> Iterator[str]:
    """Yields a warning for each amendment that is left out with its copy."""
    for copy in list(book.rows(_LESSER_COPIES)):
        book.db.execute("INSERT INTO left_out VALUES (?)", [copy.id])
        if copy.amendments > copy.best_amendments:
            yield (
                f"{copy.board_name}: Match {copy.number} is amended, "
                f"but {copy.best_board} has more of its play, and that copy stands"
            )


class _OtherBoard:
    def __init__(self, index: Index, folder: Folder, name: str, gone: Forgotten) -> None:
        """Takes as `gone` those whom that board has yet to forget. Their names are kept out of the index."""
        self._index = index
        self._gone = gone
        self._folder = folder
        self._name = name
        self.problems: list[str] = []
        self.rosters: list[Sequence[Member]] = []
        self.journals = {one.file: one for group in groups_in(folder) for one in self._journals_in(group)}

    def read(self, on_progress: OnProgress) -> None:
        self._index.keep_only(self._name, set(self.journals))
        changed = [source for source in self.journals.values() if not self._index.is_current(source)]
        for rows in in_parallel(self._read_journal, changed, on_progress):
            self._index.store(rows)
        cut_short = {path: f"Match {journal_number(path)} is cut short" for path in self._cut_short()}
        self.problems += [
            problem for _, problem in sorted((cut_short | _problems_of(self._index, self._name)).items())
        ]
        try:
            rosters = rosters_in(self._folder)
        except (OSError, *UNREADABLE):
            rosters = []
            self.problems.append(f"{roster.FILE} cannot be read")
        self.rosters = list(map(self._without_forgotten, rosters))
        if self._gone.decisions:
            names = {one.name for members in self.rosters for one in members}
            names |= _names_played(self._index, self._name)
            labels = dict.fromkeys(one.label for one in self._gone.decisions if one.label in names)
            self.problems += [f"Still has the name of {label}: take the stick there" for label in labels]

    def _without_forgotten(self, members: Sequence[Member]) -> list[Member]:
        """Gives a forgotten member his label. He keeps the names that only this board knows, to join them."""
        changed = []
        for one in members:
            decision = next(filter(None, map(self._gone.decision_on, one.names)), None)
            changed.append(Member(decision.label, was=one.names, id=one.id) if decision else one)
        return changed

    def _journals_in(self, group: str) -> Iterator[JournalFile]:
        try:
            names = self._folder.names(group)
        except OSError:
            self.problems.append(f"{group} cannot be read")
            return
        pages = {int(name[:6]) for name in names if _PAGE.fullmatch(name)}
        self.problems += [
            f"Match {number} is missing" for number in sorted(pages - set(map(journal_number, names)))
        ]
        decisions = crc32("".join(f"{one.id}{one.number}" for one in self._gone.decisions).encode())
        with self._folder.child(group) as folder:
            for name in names:
                if (number := journal_number(name)) and (found := folder.status(name)):
                    # A new decision changes the time, so that the journal is read again.
                    modified = found.st_mtime_ns ^ decisions
                    yield JournalFile(self._name, f"{group}/{name}", number, found.st_size, modified)

    def _read_journal(self, source: JournalFile) -> Rows:
        if source.size > LARGEST_JOURNAL:
            return unreadable(source, f"is over {LARGEST_JOURNAL // 10**6} MB")
        with suppress(OSError):
            if self._gone.decisions:
                content = self._folder.read(source.file, LARGEST_JOURNAL) or b""
                return _read_without(self._gone, source, content)[0]
            if file := self._folder.open(source.file):
                with file:
                    # This path leads to the file that is already open, so no link on the stick is followed.
                    return read_rows(source, Path(f"/dev/fd/{file.fileno()}"))[0]
        return unreadable(source)

    def _cut_short(self) -> list[str]:
        """Returns the journals that are shorter than their board ever wrote them."""
        shortest: dict[str, int] = {}
        for one in ChecksumList(self._folder):
            if one.path in self.journals:
                shortest[one.path] = min(one.size, shortest.get(one.path, one.size))
        return [path for path, size in shortest.items() if self.journals[path].size < size]


def find_folder(stick: Folder) -> str:
    """Returns the first name for `All tables` under which our files can be told from the user's."""
    return next(name for name in spellings(ALL_TABLES) if _is_usable(stick, name))


def _is_usable(stick: Folder, name: str) -> bool:
    with suppress(OSError), stick.child(name) as folder:
        listed = ChecksumList(folder)
        is_known = sum(1 for _ in listed) or not folder.status(FRONT_PAGE)
        return bool(is_known) and folder.is_writable() and not listed.is_damaged and not listed.notes
    return stick.status(name) is None
