"""The kinds of value that a setting can hold. Tags, files, forms and the menu all check values here."""

from collections.abc import Mapping
from enum import Enum
from typing import Any, NamedTuple

from scoreboard.snooker.errors import UnreadableError
from scoreboard.snooker.text import printable, read_name, read_number


def as_text(value: object) -> str:
    """Writes a value as a tag or a form has it. `None` is empty."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Enum):
        return value.name
    return "" if value is None else str(value)


class Number(NamedTuple):
    """A whole number in a range."""

    least: int
    most: int
    unit: str = ""
    zero: str = ""
    """What 0 means, if it is not an amount."""
    usual: int = 0
    """Where the menu starts when there is no value yet."""

    def read(self, text: str, what: str) -> int:
        return read_number(text, what, self.least, self.most)

    def show(self, value: int) -> str:
        if value == 0 and self.zero:
            return self.zero
        return f"{value} {self.unit}".strip()


class Choice(NamedTuple):
    """One of a few values, each with the label that people see."""

    labels: Mapping[Any, str]

    @property
    def words(self) -> dict[str, Any]:
        """Gives each value by the word that stands for it in a tag, a file or a form."""
        return {as_text(value): value for value in self.labels}

    def read(self, text: str, what: str) -> Any:
        for word, value in self.words.items():
            if word.lower() == text.lower():
                return value
        raise UnreadableError(f"{what} is {' or '.join(self.words)}, not {text[:20]!r}")

    def show(self, value: Any) -> str:
        return self.labels[value]


class Text(NamedTuple):
    """One line of text. A name is also limited in length."""

    is_name: bool = True

    def read(self, text: str, what: str) -> str:
        return read_name(text) if self.is_name else printable(text)

    def show(self, value: str) -> str:
        return value


Kind = Number | Choice | Text
