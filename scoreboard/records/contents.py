"""Lists every file that is worked out from many matches. To add a page, add its function to `CONTENTS`."""

from collections.abc import Callable, Iterator

from scoreboard.records.book import Book, File
from scoreboard.records.competition_pages import competition_list, competition_pages
from scoreboard.records.fixtures import cards, fixture_lists
from scoreboard.records.front_page import front_pages, list_pages
from scoreboard.records.ladder_pages import career_pages, ladder_list
from scoreboard.records.paths import CARDS, COMPETITIONS, LADDER, LISTS, PLAYERS
from scoreboard.records.player_pages import player_pages
from scoreboard.records.season_pages import season_pages
from scoreboard.records.spreadsheets import spreadsheets, stroke_files

CONTENTS: tuple[tuple[str, Callable[[Book], Iterator[File]]], ...] = (
    (LISTS, list_pages),
    (PLAYERS, player_pages),
    (LADDER, career_pages),
    (CARDS, cards),
    (COMPETITIONS, competition_pages),
    ("", spreadsheets),
    ("", stroke_files),
    ("", fixture_lists),
    ("", ladder_list),
    ("", season_pages),
    ("", competition_list),
    ("", front_pages),
)
"""Each function, with the folder that its files go in. The front page is last, since it links to the rest."""


def find_file(book: Book, path: str) -> File | None:
    wanted = path.rpartition("/")[0]
    files = (file for folder, files_of in CONTENTS if folder == wanted for file in files_of(book))
    return next((file for file in files if file.path == path), None)
