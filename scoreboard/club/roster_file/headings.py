"""What a column's heading may mean, and which row is the header."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

HEADER_WITHIN = 50
NAMES = ("name", "first", "surname")
FIGURES = ("rating", "handicap")


class Fit(IntEnum):
    """How well a heading names its field. Of two columns, the better fit is used."""

    NONE = 0
    DOUBTFUL = 1
    """Such as "Last year's handicap": never used, and refused if there is no better column."""
    LOOSE = 2
    """Such as "Start" or "Last": used only if the cells below agree."""
    QUALIFIED = 3
    PLAIN = 4


class Heading(NamedTuple):
    field: str = ""
    fit: Fit = Fit.NONE
    age: int = 0
    """Below zero for a heading that says "old", and above it for one that says "new"."""
    year: int = 0


# Each pattern is matched against a whole heading, in lower case with only its letters and digits.
_WHO = "(?:player|member|competitor|entrant|participant)s?"
_FIRST = "(?:first|fore|given|christian|1st)names?"
_SURNAME = "(?:sur|last|family|second|2nd)names?"
_WORDS = (
    ("name", Fit.PLAIN, "names?|players?|playername|fullname"),
    ("name", Fit.QUALIFIED, f"{_WHO}(?:full)?names?|nameof{_WHO}|fullnames"),
    ("name", Fit.QUALIFIED, f"(?:{_FIRST}|first|name)(?:and)?{_SURNAME}|{_SURNAME}(?:and)?{_FIRST}"),
    ("name", Fit.LOOSE, f"(?:club|team)?{_WHO}|who|person|displayname"),
    ("first", Fit.PLAIN, f"(?:{_WHO})?{_FIRST}|fname"),
    ("first", Fit.QUALIFIED, "first|given|christian"),
    ("first", Fit.LOOSE, "initials?"),
    ("surname", Fit.PLAIN, f"(?:{_WHO})?{_SURNAME}|[ls]name"),
    ("surname", Fit.LOOSE, "last|family"),
    ("handicap", Fit.LOOSE, "(?:points?|pts|head)?starts?(?:points|pts)?|allowance|receives?|hand|cap"),
    ("team", Fit.PLAIN, "teams?|teamname"),
    ("team", Fit.QUALIFIED, "(?:league|current|club|pub)team|team(?:club|pub|20[0-9]+)|playsfor"),
    ("team", Fit.LOOSE, "club|clubname|side|squad|pub"),
    ("was", Fit.PLAIN, "was"),
    ("was", Fit.QUALIFIED, "(?:former|previous|earlier|old)names?|(?:formerly|previously)knownas"),
)
_FIGURE_WORDS = {
    "rating": "(?:elo)?ratings?(?:elo)?|elo|rtg",
    "handicap": "handicaps?|hcaps?|hcps?|hc|hdcp|hdcap|hndcp",
}
_NEW = "new|current|latest|revised|updated|adjusted|now|this(?:season|year)s?"
_OLD = "old|previous|prev|former|original|last"
_HARMLESS = (
    f"(?:{_NEW}|snooker|club|league|singles|playing|players?|official|season|score|points|pts|start|value"
    "|winter|summer|spring|autumn|starting|for|as|at|of|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may"
    "|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?){0,5}"
)
_OTHER_GAMES = r"\b(?:billiard|pool|darts|golf|chess)"


def letters_of(cell: str) -> str:
    """The heading without its brackets, accents, spaces or marks."""
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", normalize("NFKD", cell[:100]).lower())


def heading_of(cell: str) -> Heading:
    return _heading_of(cell[:100].lower()) if cell else Heading()


@lru_cache(maxsize=1024)
def _heading_of(cell: str) -> Heading:
    word = letters_of(re.sub(r"^name ?\((first|given|last|family)\)$", r"\1 name", cell))
    if (found := _any_word().fullmatch(word)) and found.lastindex:
        return Heading(*_WORDS[found.lastindex - 1][:2])
    if not re.search("|".join(_FIGURE_WORDS.values()), word):
        return Heading()
    age = -1 if re.search(rf"\b(?:{_OLD})", cell) else 1 if re.search(rf"\b(?:{_NEW})", cell) else 0
    is_another_game = re.search(_OTHER_GAMES, cell) and "snooker" not in cell
    years = re.findall(r"(?<![0-9])(?:20)?([1-9][0-9])(?![0-9])", cell)
    year = int(years[-1]) if years and not re.search("[0-9][/.-][0-9]+[/.-][0-9]", cell) else 0
    for field, words in _FIGURE_WORDS.items():
        if re.fullmatch(words, word):
            return Heading(field, Fit.PLAIN, -1 if is_another_game else age, year)
        if is_another_game:
            continue
        if re.fullmatch(f"{_HARMLESS}(?:{words}){_HARMLESS}", re.sub("[0-9]", "", word)):
            return Heading(field, Fit.QUALIFIED, age, year)
        if field in word or re.search(rf"\b(?:{words})\b", re.sub("['’/.]", "", cell)):
            return Heading(field, Fit.DOUBTFUL, age)
    return Heading()


@lru_cache(maxsize=1)
def _any_word() -> re.Pattern[str]:
    return re.compile("|".join(f"({words})" for _, _, words in _WORDS))


def fields_in(cells: Sequence[str]) -> set[str]:
    """The kinds of name and figure that a header offers. It is empty for a row that heads no names."""
    fields = {heading_of(cell).field for cell in cells} & {*NAMES, *FIGURES}
    return fields if fields & {*NAMES} else set()


def find_header(rows: Sequence[Sequence[Sequence[str]]]) -> tuple[int, int] | None:
    """Given each row in each way that it could be split, which row is the header, and split which way.

    It is the first that names two fields. Failing that, a title may itself be "Players", so it is the
    row that looks most like a header.
    """
    found = []
    for index, ways in enumerate(rows[:HEADER_WITHIN]):
        for way, cells in enumerate(ways):
            filled = [cell for cell in cells if cell]
            # A word such as "Members", by itself and below the top, is a sub-heading.
            is_sub_heading = index > 0 and len(filled) == 1 and heading_of(filled[0]).fit is Fit.LOOSE
            if (fields := fields_in(cells)) and not is_sub_heading:
                found.append(((len(fields), "name" in "".join(cells).lower(), len(filled)), index, way))
        if any(likeness[0] > 1 for likeness, _, _ in found):
            break
    return max(found, key=lambda one: one[0])[1:] if found else None
