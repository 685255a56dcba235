"""Draws a page for each competition, with its draw or its tables, and a list of them all."""

from collections.abc import Iterator
from functools import partial
from math import ceil
from pathlib import Path

from scoreboard.club import competition_file
from scoreboard.model.competition import KNOCKOUT, Competition, in_words
from scoreboard.model.standings import round_names
from scoreboard.records.book import Book, File
from scoreboard.records.competitions import Worked, work_out
from scoreboard.records.event_matches import matches_by_event
from scoreboard.records.pages import render
from scoreboard.records.paths import COMPETITIONS, page_name

PAGE = "competitions.html"
LARGEST_GRID = 12
"""A box of up to this many has its results beside its table. A larger one's would not fit the paper."""
LINES_IN_A_COLUMN = 72


def competition_path(name: str) -> str:
    return f"{COMPETITIONS}/{page_name(name)}"


def add_competitions(book: Book, data: Path) -> None:
    """Gives a book the club's competitions, and the matches that their pages need."""
    book.competitions = competition_file.load_or_empty(data)
    book.event_matches = matches_by_event(book.db, data) if book.competitions else {}


def competition_pages(book: Book) -> Iterator[File]:
    def page(competition: Competition) -> Iterator[bytes]:
        worked = work_out(competition, book.event_matches, book.aliases)
        shared = {"book": book, "root": "../", "about": in_words(competition), **worked._asdict()}
        if competition.kind == KNOCKOUT:
            return render("knockout.html", round_names=round_names(len(worked.standing.rounds)), **shared)
        return render("league_tables.html", **_layout(worked), **shared)

    for competition in book.competitions:
        yield File(competition_path(competition.name), partial(page, competition))


def _layout(worked: Worked) -> dict[str, object]:
    """Works out what the template needs in order to fit the tables on one sheet."""
    standing = worked.standing
    # Each table has a heading, a row of titles and a gap.
    lines = sum(len(table) + 3 for table in standing.tables)
    columns = ceil(lines / LINES_IN_A_COLUMN)
    has_grid = standing.rounds and len(standing.tables[0]) <= LARGEST_GRID and columns == 1
    grid = {}
    for result in standing.counted if has_grid else ():
        grid[result.home, result.away] = result, result.frames
        grid[result.away, result.home] = result, result.frames[::-1]
    return {"columns": columns, "lines": ceil(lines / columns), "has_grid": has_grid, "grid": grid}


def competition_list(book: Book) -> Iterator[File]:
    def page() -> Iterator[bytes]:
        rows = []
        for one in book.competitions:
            _, standing, names = work_out(one, book.event_matches, book.aliases)
            champion = names[standing.champion] if standing.champion else ""
            rows.append((one, in_words(one), champion, book.path_of(competition_path(one.name))))
        return render(PAGE, book=book, root="", competitions=rows)

    if book.competitions:
        yield File(PAGE, page)
