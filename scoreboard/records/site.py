"""A set of matches that share one front page, and what a fold over them takes and gives.

A site is one board's folder, or `All tables`. Its matches stay packed, and are opened one at a time, so that
memory stays small.
"""

import re
import unicodedata
from binascii import crc32
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple, Protocol

from scoreboard.records.aliases import Aliases
from scoreboard.records.summary import Summary, unpack
from scoreboard.records.version import report_version

INDEX = "index.html"
PLAYERS = "players"
LISTS = "lists"


class Stored(NamedTuple):
    """A match, packed. These sort into the order of play."""

    order: str
    """Its date, or else that of the match before it on its board."""
    board: str
    number: int
    page: str
    """The path of its page, from the site's folder."""
    packed: bytes


class Listed(NamedTuple):
    """A match, opened. A fold that must come back to many keeps `stored`, and opens it again."""

    summary: Summary
    stored: Stored

    @property
    def page(self) -> str:
        return self.stored.page


class File(NamedTuple):
    path: str
    """From the site's folder, and at most one folder deep."""
    make: Callable[[], bytes]
    title: str = ""
    """If it has one, the front page links to it."""
    source: str = ""
    """From `Site.source`. While it stays the same, a file in a subfolder is not made again."""


class Fold(Protocol):
    """Works some files out from all of a site's matches."""

    def add(self, listed: Listed) -> None:
        """Matches come in order of play, with today's names. Those that do not count come too."""

    def files(self) -> Iterable[File]: ...


class Site:
    def __init__(
        self, title: str, matches: Iterable[Stored], aliases: Aliases, boards: dict[str, str] | None = None
    ) -> None:
        self.title = title
        self.matches = sorted(matches)
        self.boards = boards or {}
        """In `All tables`, the path of each board's front page, by its folder's name. Otherwise empty."""
        self._aliases = aliases
        self._common = crc32(f"{report_version()} {title} {aliases.fingerprint()}".encode())

    def __iter__(self) -> Iterator[Listed]:
        return map(self.open, self.matches)

    def open(self, stored: Stored) -> Listed:
        return Listed(self._aliases.join(unpack(stored.packed)._replace(board=stored.board)), stored)

    def source(self, matches: Iterable[Stored]) -> str:
        """A checksum of all that a page about these matches is made from."""
        crc = self._common
        for stored in matches:
            crc = crc32(stored.packed, crc32(stored.page.encode(), crc))
        return f"{crc:08x}"


@lru_cache(maxsize=1024)
def player_page(name: str) -> str:
    """Its path from the site's folder. The checksum keeps apart names that FAT would take for the same."""
    key = name.casefold()
    letters = unicodedata.normalize("NFKD", key).encode("ascii", "ignore").decode()
    words = re.findall(r"[a-z0-9]+", letters) or ["player"]
    return f"{PLAYERS}/{'-'.join(words)}-{crc32(key.encode()):08x}.html"
