"""CSV that a spreadsheet opens cleanly, in which text stays text."""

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
    """The cell for text that a person chose. An apostrophe in front tells a spreadsheet that it is text."""
    return f"'{text}" if _ACTIVE.match(text) else text


def plain(text: str) -> str:
    return text[1:] if text.startswith("'") and _ACTIVE.match(text) else text


def header(columns: Sequence[str]) -> bytes:
    """A file's first line. Without the byte-order mark, Excel reads UTF-8 as the local code page."""
    return codecs.BOM_UTF8 + lines([columns])


def lines(rows: Iterable[Row]) -> bytes:
    """Each cell is a number, a fixed word, the result of `text_cell`, or `None` for an empty one."""
    text = io.StringIO()
    usual = csv.writer(text)
    # Some spreadsheets split at semicolons too, so a row that holds one has all its text quoted.
    quoting = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        has_semicolon = any(";" in cell for cell in row if isinstance(cell, str))
        (quoting if has_semicolon else usual).writerow(row)
    return text.getvalue().encode()
