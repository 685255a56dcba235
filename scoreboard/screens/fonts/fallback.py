"""Handles letters that the bundled fonts lack: the `font` setting draws them, or a near letter stands in."""

import unicodedata
from collections.abc import Callable

from PIL.ImageFont import FreeTypeFont

MISSING = "\ufffd"


class Fallback:
    """The font file that the `font` setting names."""

    def __init__(self, path: str) -> None:
        self._path = path
        try:
            # Pillow would otherwise look for a file of that name among the system's fonts.
            open(path, "rb").close()
        except OSError as error:
            raise ValueError(f"The font {path} cannot be read: {error.strerror}") from None
        try:
            self.at(10)
            self.at(11)
        except OSError:
            raise ValueError(f"The font {path} is not a scalable TrueType or OpenType font") from None

    def at(self, size: int) -> FreeTypeFont:
        return FreeTypeFont(self._path, size)


def runs(text: str, has: Callable[[str], bool], has_fallback: bool) -> list[tuple[str, bool]]:
    """Splits text into runs, each with whether the bundled font draws it."""
    found: list[tuple[str, bool]] = []
    for letter in unicodedata.normalize("NFC", text):
        if letter.isspace():
            letter = " "
        is_bundled = has(letter)
        if not is_bundled and not has_fallback:
            letter, is_bundled = _stand_in(letter, has), True
        # A space stays within a foreign run, or the words of a right-to-left name would swap.
        if found and (found[-1][1] == is_bundled or letter == " "):
            found[-1] = (found[-1][0] + letter, found[-1][1])
        else:
            found.append((letter, is_bundled))
    return found


def _stand_in(letter: str, has: Callable[[str], bool]) -> str:
    if unicodedata.category(letter) in ("Mn", "Cf"):
        return ""
    bare = "".join(part for part in unicodedata.normalize("NFKD", letter) if has(part))
    return bare or (MISSING if has(MISSING) else "")
