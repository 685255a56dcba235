"""Names the files of a download. Each path is from the folder that holds the front page."""

import re
import unicodedata
from binascii import crc32
from functools import lru_cache

from scoreboard.journal.reader import MATCHES
from scoreboard.model.member import name_key

FRONT_PAGE = "index.html"
PLAYERS = "players"
LISTS = "lists"
LADDER = "ladder"
CARDS = "cards"
COMPETITIONS = "competitions"
MATCHES_IN_A_GROUP = 250
"""Matches go in folders of this many, because FAT is slow with thousands of names in one."""


def match_path(number: int, ending: str) -> str:
    first = (number - 1) // MATCHES_IN_A_GROUP * MATCHES_IN_A_GROUP + 1
    return f"{MATCHES}/{max(0, first):06}-{first + MATCHES_IN_A_GROUP - 1:06}/{number:06}{ending}"


def season_page(season: int | None) -> str:
    return "records.html" if season is None else f"season-{season}.html"


def ladder_page(name: str) -> str:
    return f"{LADDER}/{page_name(name)}"


def player_page(name: str) -> str:
    return f"{PLAYERS}/{page_name(name)}"


@lru_cache(maxsize=8192)
def page_name(name: str, longest: int | None = None) -> str:
    """Returns the file name of a page about this name. Its checksum parts names that FAT would confuse."""
    key = name_key(name)
    letters = unicodedata.normalize("NFKD", key).encode("ascii", "ignore").decode()
    words = "-".join(re.findall(r"[a-z0-9]+", letters)) or "player"
    return f"{words[:longest]}-{crc32(key.encode()):08x}.html"
