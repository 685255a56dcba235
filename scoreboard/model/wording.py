"""Small pieces of English that the screens, the pages and the commands all need."""

from collections.abc import Sequence


def count(number: int, one: str, many: str = "") -> str:
    """Such as "1 red" or "2,000 matches". `many` is for a plural that takes more than an s."""
    noun = one if number == 1 else many or f"{one}s"
    return f"{number:,} {noun}"


def listed(items: Sequence[str], last: str = "and") -> str:
    """Such as "red, blue and pink"."""
    if len(items) < 3:
        return f" {last} ".join(items)
    comma = "," if last == "or" else ""
    return f"{', '.join(items[:-1])}{comma} {last} {items[-1]}"


def sentences(*parts: str) -> str:
    """The parts that are not empty, with full stops between them."""
    return ". ".join(filter(None, parts))


def score_line(first: int, second: int) -> str:
    """A dash beside a minus sign would read as either."""
    return f"{first}{' to ' if min(first, second) < 0 else '-'}{second}"
