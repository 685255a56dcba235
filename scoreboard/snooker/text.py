"""Reads text as people save and type it: any common encoding, typographic marks, and numbers with commas."""

import math
import re
import unicodedata

from scoreboard.snooker.errors import UnreadableError
from scoreboard.snooker.rules import LONGEST_NAME

LARGEST_FILE = 1_000_000

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]

_DASHES = dict.fromkeys(map(ord, "‐‑‒–—―−"), "-")
_BIDI_CONTROLS = "\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff" + _BIDI_CONTROLS))


def decode(data: str | bytes) -> str:
    """Returns a file's text, with every line ending made a newline and invisible marks removed."""
    if len(data) > LARGEST_FILE:
        raise UnreadableError("The file is over 1 MB")
    text = data if isinstance(data, str) else _text_of(data)
    if text is None or "\0" in text:
        raise UnreadableError("This is not a text file: save it as plain text or CSV, in UTF-8")
    # Old DOS programs end a file with Ctrl-Z.
    return re.sub(r"\r+\n|\r", "\n", text).rstrip("\x1a").translate(_INVISIBLE)


def _text_of(data: bytes) -> str | None:
    # The installer imports this module on a bare Python, before it has provided the library.
    from charset_normalizer import from_bytes

    # A list of names is not prose, and how it looks would mislead the library. With a sample of one
    # byte it judges only by the byte-order mark and by which encodings are valid, UTF-8 first.
    found = from_bytes(
        data, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    return None if found is None else str(found)


def plain_dashes(text: str) -> str:
    return text.translate(_DASHES)


def printable(text: str) -> str:
    """Returns the text as one line with single spaces, and nothing that a terminal would obey."""
    text = unicodedata.normalize("NFC", text).translate(_INVISIBLE)
    return " ".join("".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text).split())


def read_name(text: str) -> str:
    name = printable(text)
    if len(name) > LONGEST_NAME:
        raise UnreadableError(f"A name has at most {LONGEST_NAME} characters, and this has {len(name)}")
    return name


def read_number(text: str, what: str, least: int, most: int) -> int:
    """Reads a whole number, also as a spreadsheet writes it: "1,650", "1 650" or "1650.0"."""
    digits = plain_dashes(printable(text))
    if re.fullmatch(r"[+-]?[0-9]{1,3}\.[0-9]{3}", digits):
        raise UnreadableError(f"{what} {digits} could be a fraction or thousands: write it without the point")
    found = re.fullmatch(r"([+-]?) ?([1-9][0-9]{0,2}[, '’.][0-9]{3}|[0-9]{1,9})(?:[.,]0{1,2})?", digits)
    if found and least <= (number := int(found[1] + re.sub(r"\D", "", found[2]))) <= most:
        return number
    raise UnreadableError(f"{what} must be a whole number from {least} to {most}, not {digits[:20]!r}")
