"""Finds the ladder for the menu and the command: this table's, or the club's that the last stick left."""

from contextlib import suppress
from pathlib import Path

from scoreboard.files import disk
from scoreboard.files.checked_lines import read_line, write_line
from scoreboard.model.storage import LadderResult, Rated
from scoreboard.records.aliases import aliases_of
from scoreboard.records.book import Book
from scoreboard.records.index import FOLDER, Index, with_index
from scoreboard.records.journal_rows import THIS_BOARD
from scoreboard.records.ladder import rate
from scoreboard.records.parallel import OnProgress

CLUB_FILE = "all-tables.ladder"
"""It is beside the index and not in it, because only another stick could make it again."""
FORMAT = 1


def read_ladder(data: Path, is_own: bool = False, on_progress: OnProgress | None = None) -> LadderResult:
    """Returns the club's ladder, if a stick has left one and `is_own` is not set. Otherwise this table's."""

    def own_ladder(index: Index) -> LadderResult:
        index.verify()
        index.refresh(on_progress=on_progress)
        query = "SELECT count(*) FROM journal WHERE board = ? AND problem != ''"
        [damaged] = index.db.execute(query, [THIS_BOARD]).fetchone()
        return _result(Book(index.db, "", aliases_of(data)))._replace(damaged=damaged)

    return (None if is_own else _club_ladder(data)) or with_index(data, own_ladder)


def keep_club_ladder(data: Path, all_tables: Book) -> None:
    line = write_line(0, "ladder", {"format": FORMAT, "result": _result(all_tables)})
    with suppress(OSError), disk.as_owner_of(data):
        disk.replace_file(data / FOLDER / CLUB_FILE, line)


def _club_ladder(data: Path) -> LadderResult | None:
    with suppress(OSError):
        line = read_line((data / FOLDER / CLUB_FILE).read_bytes())
        if line and line.fields["format"] == FORMAT:
            return LadderResult.from_json(line.fields["result"])
    return None


def _result(book: Book) -> LadderResult:
    careers, last_date = rate(book)
    # The roster, into which this ladder may be copied, has the juniors' names in full.
    names = {initials: name for name, initials in book.aliases.initials.items()}
    players = tuple(Rated(names.get(one.name, one.name), round(one.rating), one.frames) for one in careers)
    return LadderResult(players, len(book.boards), last_date)
