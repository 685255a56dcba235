"""Knows what a column's heading may mean, and finds the row that is the header."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from scoreboard.club.roster_file.table import FileRow

HEADER_WITHIN = 50
NAMES = ("name", "first", "surname")
FIGURES = ("rating", "handicap")


class Fit(IntEnum):
    """How surely a heading names its field. Of two columns, the better fit is used."""

    DOUBTFUL = 0
    """Such as "Old handicap". It is never used, and it is refused if there is no better column."""
    LOOSE = 1
    """Such as "Start" or "Last". It is used only if the cells below it agree."""
    SURE = 2


class Heading(NamedTuple):
    field: str = ""
    fit: Fit = Fit.DOUBTFUL


_WHO = "(player|member|competitor|entrant|participant)s?"
_FIRST = "(first|fore|given|christian|1st)names?"
_SURNAME = "(sur|last|family|second|2nd)names?"
_SYNONYMS = (
    ("name", Fit.SURE, f"players?|({_WHO})?(full)?names?|nameof{_WHO}"),
    ("name", Fit.SURE, f"({_FIRST}|first|name)(and)?{_SURNAME}|{_SURNAME}(and)?{_FIRST}"),
    ("name", Fit.LOOSE, f"(club|team)?{_WHO}|who|person|displayname"),
    ("first", Fit.SURE, f"({_WHO})?{_FIRST}|fname"),
    ("first", Fit.LOOSE, "first|given|christian|initials?"),
    ("surname", Fit.SURE, f"({_WHO})?{_SURNAME}|[ls]name"),
    ("surname", Fit.LOOSE, "last|family"),
    ("handicap", Fit.LOOSE, "(points?|pts|head)?starts?(points|pts)?|allowance|receives?|marks?|hand|cap"),
    ("team", Fit.SURE, "(league|current|club|pub)?teams?(name|club|pub|20[0-9]+)?|playsfor"),
    ("team", Fit.LOOSE, "club|clubname|side|squad|pub"),
    ("was", Fit.SURE, "(former|previous|earlier|old)names?|(formerly|previously)knownas"),
    ("was", Fit.LOOSE, "was"),
    ("junior", Fit.SURE, "(is)?(junior|private)(yn|yesno)?|juniors|junior(or)?private"),
)
"""Each pattern is matched against a whole heading's letters and digits, in lower case."""
_ANY_SYNONYM = re.compile("|".join(synonyms for _, _, synonyms in _SYNONYMS))
_FIGURE_WORDS = {
    **dict.fromkeys(("rating", "ratings", "elo", "rtg"), "rating"),
    **dict.fromkeys(("handicap", "handicaps", "hcap", "hcaps", "hcp", "hcps"), "handicap"),
    **dict.fromkeys(("hc", "hdcp", "hdcap", "hndcp"), "handicap"),
}
"""A heading that has one of these anywhere holds that figure, unless a word below says otherwise."""
_ANOTHER_FIGURE = (
    "old|previous|prev|former|original|last|next|peak|best|highest|lowest|max|maximum"
    "|change|diff|difference|adj|adjustment|rank|group|band|billiards?|pool|darts|golf"
)
_AT_FIRST = "start|opening|initial"


def letters_of(cell: str) -> str:
    """Reduces a heading to its letters and digits, without accents or anything in brackets."""
    text = re.sub(r"^name ?\((first|given|last|family)\)$", r"\1 name", normalize("NFKD", cell[:200]).lower())
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", text)


@lru_cache(maxsize=1024)
def heading_of(cell: str) -> Heading:
    """Works out what a cell would mean as a heading. Every cell is asked, as any row may be a header."""
    letters = letters_of(cell)
    for field, fit, synonyms in _SYNONYMS if _ANY_SYNONYM.fullmatch(letters) else ():
        if re.fullmatch(synonyms, letters):
            return Heading(field, fit)
    # In a league table this heads the difference in frames, so only the owner knows.
    if cell.replace(" ", "") in ("+/-", "-/+", "±"):
        return Heading("handicap", Fit.DOUBTFUL)
    spaced = re.sub("(?<=[a-z])(?=[A-Z]|handicap)", " ", cell[:200])
    words = re.findall("[a-z]+", re.sub(r"(?<=\bh)['/. -]+(?=c)", "", spaced.lower()))
    words = [word for word in words if word not in ("for", "at", "in")]
    for at, word in enumerate(words):
        if word in _FIGURE_WORDS:
            # Later words are an explanation, as in "Handicap (points given at the start)".
            near = " ".join(words[: at + 2])
            if "snooker" not in near and re.search(rf"\b({_ANOTHER_FIGURE})\b", near):
                return Heading(_FIGURE_WORDS[word], Fit.DOUBTFUL)
            return Heading(_FIGURE_WORDS[word], Fit.LOOSE if re.search(_AT_FIRST, near) else Fit.SURE)
    return Heading()


def field_of(cell: str) -> str:
    return heading_of(cell).field


def fields_in(row: FileRow) -> set[str]:
    """Returns the kinds of name and figure that a row heads, or nothing if it heads no names."""
    fields = set(map(field_of, row.cells.values())) & {*NAMES, *FIGURES}
    return fields if fields & {*NAMES} else set()


def header_score(row: FileRow) -> tuple[int, bool, int]:
    """Rates how much a row looks like a header."""
    return len(fields_in(row)), "name" in row.text.lower(), len(row.cells)


def find_header(rows: list[FileRow]) -> FileRow | None:
    """Finds the first row that heads two fields, or else the best, since a title may itself be "Players"."""
    found = []
    for index, row in enumerate(rows[:HEADER_WITHIN]):
        if len(fields_in(row)) > 1:
            return row
        # A word such as "Members", by itself and below the top, is a sub-heading.
        if fields_in(row) and (index == 0 or len(row.cells) > 1 or heading_of(row.text).fit is Fit.SURE):
            found.append(row)
    return max(found, key=header_score, default=None)
