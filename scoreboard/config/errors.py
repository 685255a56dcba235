"""What is wrong with a config file, worded to fit a small panel."""

from collections.abc import Iterable
from difflib import get_close_matches


class ConfigError(Exception):
    """Names the file, the key and the fix."""


def suggest(word: str, known: Iterable[str], show: str = "{}") -> str:
    """Suggests the nearest known word, or else lists them all."""
    names = {name.lower(): show.format(name) for name in known}
    if nearest := get_close_matches(word.lower(), names, n=1):
        return f"Did you mean {names[nearest[0]]}?"
    return f"Use one of {', '.join(names.values())}"
