"""Finds the rows that are not players: titles, sub-headings, notes and totals.

A row that has a rating or a handicap is a player unless it is a total, so a figure settles any doubt.
"""

import re
from itertools import pairwise

from scoreboard.club.roster_file.table import Row, short
from scoreboard.snooker import UnreadableError

_TOTAL = (
    r"(?:grand |sub-? ?)?(?:totals?|average|avg|count|sum)(?: (?:of )?(?:players|members|handicap|rating))?:?"
    r"|(?:number|no\.?) of (?:players|members|entries):?"
    r"|(?:max(?:imum)?|min(?:imum)?|highest|lowest)\.? (?:handicap|rating|break):?"
)
_GROUPS = (
    "players|members|entries|entrants|juniors|seniors|ladies|women|men|gents|gentlemen|veterans|vets|reserves"
    "|subs|substitutes|guests|visitors|beginners|newcomers|additions|joiners|leavers|others|committee"
    "|handicaps|ratings|rankings|names|teams|singles|doubles|pairs|roster|membership|season|tournament"
    "|competition|championship|league|division|div|section|group|team|club|squad|wmc|institute|legion|inn|arms"
)
_FILLERS = (
    "new|late|old|former|lapsed|resigned|retired|inactive|active|unpaid|paid|non|playing|waiting|list|of|the|and"
    "|under|over|premier|first|second|third|top|snooker|billiards|table|pool|tier|band|class"
    "|scratch|social|life|honorary|youth|night|nights|evening"
)
_DAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)days?"
_MARK = r"(?:[a-z]|[0-9]+(?:st|nd|rd|th|s)?|u[0-9]+s?|one|two|three|four|i+|north|south|east|west)"
_TITLE = "|".join(
    (
        r".*:|(?:.* )?(?:secretary|treasurer|chair|chairman|contact|tel|phone|email|date|venue|key): .*",
        r"(?:.* )?(?:player|member|handicap|rating|reserve|entry|name)s? list|.* snooker|to be confirmed",
        r"(?:\w+ )?(?:players|members|entries|handicaps|ratings) \w.*",
        r"[\W_]+",
        r"[-=*#_~]{2,}.*[-=*#_~]",
        r"[-=*] .* [-=*]|\[.*\]|\(.*\)|#+ .*|\* ?(?:=|denotes|means).*",
        rf"(?:.*\W)?(?:{_GROUPS})(?:\W+(?:{_MARK}|{_FILLERS}|{_DAY}))*\W*",
        rf"(?:{_FILLERS}|{_DAY})(?:\W+(?:{_FILLERS}|{_MARK}))+",
        rf"lapsed|resigned|retired|inactive|unpaid|snooker|billiards|{_DAY}|page [0-9].*",
        r"(?:division|div|section|group|total|notes?|n\.?b)\b.*",
        r"(?:(?:last )?updated|revised|printed|as (?:at|of))\b.*",
        r"(?:.*[ (])?20[2-9][0-9](?:\W.*)?",
        r"(?:\S+ ){7}.*",
    )
)


def is_total(cell: str) -> bool:
    return bool(re.fullmatch(_TOTAL, cell.lower()))


def is_surely_title(cell: str) -> bool:
    """Nobody has such a name, so it is a sub-heading even with a note beside it."""
    return bool(re.fullmatch(rf".*:|(?:division|div\.?|section|group|team) {_MARK}", cell[:120].lower()))


def is_title(cell: str) -> bool:
    """For a row's only cell. Brackets after a name, as in "Ada (A team)", do not make it a title."""
    return bool(re.fullmatch(_TITLE, re.sub(r"(?<=\w) ?\(.*\)$", "", cell[:120].lower())))


def check_lone_names(rows: list[Row], lone: set[int], has_header: bool) -> None:
    """Refuses a name that is laid out like a heading. `lone` has the lines that hold only a name."""
    after_gap = {row.line for above, row in pairwise(rows) if row.line > above.line + 1}
    if not has_header:
        if len(rows) > 2 and _stands_apart(rows, after_gap):
            raise UnreadableError(
                f"{short(rows[0].text)!r} may be a title: put the heading name above the players",
                rows[0].line,
            )
        return
    apart = lone | after_gap
    heads = [row for row, below in pairwise(rows) if row.line in lone and below.line not in apart]
    if not heads or len(heads) < len(lone):
        return
    each_starts_a_group = len(heads) > 1 and all(row.line in after_gap or row is rows[0] for row in heads)
    in_capitals = [row for row in rows if _is_in_capitals(row.text)]
    are_pubs = all(row.text.startswith("The ") for row in heads)
    are_letters = len(heads) > 1 and all(len(row.text) == 1 for row in heads)
    are_teams = heads[0] is rows[0] and _has_a_and_b({row.text for row in heads})
    if each_starts_a_group or in_capitals == heads or are_pubs or are_letters or are_teams:
        raise UnreadableError(
            f"{short(heads[0].text)!r} may be a heading: end it with a colon, or give it a handicap",
            heads[0].line,
        )


def _has_a_and_b(names: set[str]) -> bool:
    """A club's teams are called Crown A and Crown B."""
    bare = {re.sub("['\"]", "", name) for name in names}
    return any(name.endswith(" A") and f"{name[:-1]}B" in bare for name in bare)


def _stands_apart(rows: list[Row], after_gap: set[int]) -> bool:
    """Whether the first of a plain list is set off from the rest, as a title would be."""
    first = rows[0].text
    return (
        (after_gap == {rows[1].line} and " " in first)
        or [row for row in rows if _is_in_capitals(row.text)] == rows[:1]
        or [row for row in rows if row.text.startswith("The ")] == rows[:1]
    )


def _is_in_capitals(text: str) -> bool:
    """Initials, such as JJ, are not enough."""
    return text.isupper() and bool(re.search("[A-Z]{4}|[A-Z]{3} [A-Z]", text))
