"""CSV that a spreadsheet opens cleanly, in which text stays text."""

import re
from collections.abc import Iterable

BOM = "\ufeff"
"""Without it, Excel reads UTF-8 as the local code page."""

# What a spreadsheet would run as a formula, or turn into a number or a date. Apostrophes that are
# already there are passed over, so that `plain` can undo exactly what `defused` did.
_ACTIVE = re.compile(r"'*(?:[=+\-@＝＋－＠]|[(.$£€]?[0-9][0-9 .,:/%)eE+-]*$)")


def defused(text: str) -> str:
    return f"'{text}" if _ACTIVE.match(text) else text


def plain(text: str) -> str:
    return text[1:] if text.startswith("'") and _ACTIVE.match(text) else text


def text_cell(text: str) -> str:
    """The cell for text that a person chose. A semicolon is quoted too, since some programs split at it."""
    text = defused(text)
    return '"{}"'.format(text.replace('"', '""')) if re.search('[,;"]', text) else text


def row(cells: Iterable[object]) -> str:
    """One line, from numbers, fixed words and the results of `text_cell`."""
    return ",".join(["" if cell is None else str(cell) for cell in cells]) + "\r\n"
