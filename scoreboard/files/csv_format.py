"""Writes CSV that a spreadsheet opens cleanly, in which text stays text."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

Row = Sequence[object]

_FORMULA = r"[=+\-@＝＋－＠]"
_NUMBER = r"[(.$£€]?[0-9][0-9 .,:/%)e+-]*(?: ?[ap]m?|[$£€])?$"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?"
_DATE = rf"(?=.*[0-9])[0-9 ./-]*{_MONTH}[0-9 .,:/-]*$"
_WORD = r"(?:true|false|#n/a|#[a-z0-9/_]+[!?])$"
# What a spreadsheet would run, or turn into a number, a date, a truth value or an error. Apostrophes that
# are already there are passed over, so that `plain` can undo exactly what `text_cell` did.
_ACTIVE = re.compile(rf"'*(?:{_FORMULA}|{_NUMBER}|{_DATE}|{_WORD})", re.IGNORECASE)


@lru_cache(maxsize=1024)
def text_cell(text: str) -> str:
    """Returns the cell for text that a person chose. An apostrophe in front keeps it text."""
    return f"'{text}" if _ACTIVE.match(text) else text


def plain(text: str) -> str:
    """Undoes `text_cell`."""
    return text[1:] if text.startswith("'") and _ACTIVE.match(text) else text


def header(columns: Sequence[str]) -> bytes:
    """Returns a file's first line. Without its byte-order mark, Excel would not take it for UTF-8."""
    return codecs.BOM_UTF8 + lines([columns])


def lines(rows: Iterable[Row]) -> bytes:
    """Writes rows as CSV.

    Each cell is a number, a fixed word, the result of `text_cell`, or `None` for an empty one.
    """
    rows = list(rows)
    text = _written(rows)
    if ";" in text:
        # Some spreadsheets split at semicolons too, so a row that holds one has all its text quoted.
        text = "".join(_written([row], quotes_all_text=";" in _written([row])) for row in rows)
    return text.encode()


def _written(rows: Iterable[Row], quotes_all_text: bool = False) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC if quotes_all_text else csv.QUOTE_MINIMAL).writerows(rows)
    return text.getvalue()
