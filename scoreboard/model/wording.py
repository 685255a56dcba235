"""Small pieces of English that the screens, the pages and the commands all need."""

from collections.abc import Sequence


def count(number: int, one: str, many: str = "") -> str:
    """Words a number of things, such as "1 red" or "2,000 matches".

    `many` is for a plural that takes more than an s.
    """
    noun = one if number == 1 else many or f"{one}s"
    return f"{number:,} {noun}"


def listed(items: Sequence[str], last: str = "and") -> str:
    """Joins items into a list such as "red, blue and pink"."""
    if len(items) < 3:
        return f" {last} ".join(items)
    comma = "," if last == "or" else ""
    return f"{', '.join(items[:-1])}{comma} {last} {items[-1]}"


def sentences(*parts: str) -> str:
    """Joins the parts that are not empty, with a full stop after each that is not a question."""
    *earlier, last = [part for part in parts if part] or [""]
    return " ".join([*(part if part.endswith("?") else f"{part}." for part in earlier), last])


def score_line(first: int, second: int) -> str:
    """Joins two scores with a dash, or with "to" where a dash could pass for a minus sign."""
    return f"{first}{' to ' if min(first, second) < 0 else '-'}{second}"
