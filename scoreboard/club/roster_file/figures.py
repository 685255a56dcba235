"""Reads ratings and handicaps as clubs write them."""

import re
import unicodedata

from scoreboard.snooker import UnreadableError
from scoreboard.snooker.match_settings import RATING, START

_BLANK = r"|-+|\?+|#?n/?a|none|null|nan|t\.?b\.?[acd]\.?|new|unknown|unrated|nr"
_SCRATCH = r"(?:0 |off )?\(?(?:scratch|scrat|scr|sc|s|level|lev|nil|zero)\.?\)?(?: 0)?"
_RECEIVES = "receives?|receiving|received|recv|recd|rec'd|recs?|rcv|rx|r|gets?|plus"
_OWES = "owes?|owing|ow|o|gives?|minus"
_WAY = rf"(?:({_RECEIVES})|{_OWES})\.?"
# Clubs mark a figure that is provisional, and may add its unit.
_AFTERWORD = r" ?(?:\*+|\(?(?:provisional|prov)\.?\)?|\(p\)|points?|pts?\.?|start)$"
# A point after one or two figures could mark thousands, as in 1.650, which a spreadsheet shortens to 1.65.
_DECIMAL = r"([1-9][0-9]{2,3}|[1-9][0-9](?![.,][0-9]{3}$)|[1-9]([, '.])[0-9]{3})(?!\2)[.,]([0-9]+)"


def is_blank(cell: str) -> bool:
    return bool(re.fullmatch(_BLANK, cell.lower()))


def is_surely_handicap(cell: str, by_sign: bool) -> bool:
    """Says whether a cell is written as only a handicap would be. "owes" is no proof, as it may be money."""
    in_words = re.fullmatch(r"scr(atch)?\.?|(rec|receives?)\.? ?[0-9]+", cell.lower())
    return bool(in_words or (by_sign and re.fullmatch(r"[+-] ?[0-9]{1,3}", cell)))


def ends_in_handicap(name: str) -> bool:
    return bool(re.search(r"[ (](([+-]|rec\.? ?|owes? ?|\()[0-9]+|scr(atch)?)\)?$", name[-40:].lower()))


def is_figure(cell: str, field: str) -> bool:
    try:
        return (read_rating if field == "rating" else read_handicap)(cell) is not None
    except UnreadableError:
        return False


def read_rating(cell: str) -> int | None:
    """Reads a rating, or `None` from a blank. Decimals are rounded, with a half going up."""
    if is_blank(text := _plain(cell)):
        return None
    if found := re.fullmatch(_DECIMAL, text):
        whole = int(re.sub(r"\D", "", found[1]))
        text = str(whole + 1 if found[3] >= "5" else whole)
    elif re.fullmatch(r"[1-9]\.(?:[1-9]|[0-9][1-9])", text):
        text = text.ljust(len("1.650"), "0")
    return RATING.read(text, "A rating")


def read_handicap(cell: str) -> int | None:
    """Reads a handicap, or `None` from a blank. Points received are above zero, and points owed below."""
    if is_blank(text := _plain(cell)):
        return None
    if re.fullmatch(_SCRATCH, text.lower()):
        return 0
    if re.fullmatch(r"\([0-9]+\)", text):
        raise UnreadableError(f"A handicap of {text} could be owed or received: write it with a sign")
    text = re.sub(r"^([0-9]+) ?([+-])$", r"\2\1", text)
    words = re.sub(r"^([0-9]+) ?([a-z.']+)$", r"\2 \1", text.lower())
    if found := re.fullmatch(rf"{_WAY}:? ?([+-]?) ?([0-9]+)", words):
        sign = "+" if found[1] else "-"
        if found[2] not in ("", sign):
            raise UnreadableError(f"The word and the sign disagree in {text[:20]!r}: keep one")
        text = sign + found[3]
    return START.read(text, "A handicap")


def _plain(cell: str) -> str:
    """Undoes a spreadsheet's apostrophe or scientific notation, and drops a word after the figure."""
    text = unicodedata.normalize("NFKC", cell[:100]).removeprefix("'")
    if re.fullmatch(r"-?[0-9](\.[0-9]{1,15})?[eE]\+?0?[0-3]", text):
        return f"{float(text):.6f}".rstrip("0").rstrip(".")
    return re.sub(f"(?i)(?<=.){_AFTERWORD}", "", text)
