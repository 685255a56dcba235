"""Refusals, each worded for a player."""

LONGEST_TOKEN = 80
"""A refusal quotes no more of a token than this."""


class SnookerError(ValueError):
    """Base of every refusal. One that comes from a sheet also has its `line` and `token`."""

    def __init__(self, reason: str, line: int | None = None, token: str | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.line = line
        self.token = token

    def at(self, line: int, token: str) -> "SnookerError":
        """Gives the same refusal, placed in a sheet."""
        shown = token if len(token) <= LONGEST_TOKEN else f"{token[:LONGEST_TOKEN]}…"
        return type(self)(self.reason, line, shown)

    def __str__(self) -> str:
        place = [f"line {self.line}"] if self.line else []
        if self.token:
            place.append(repr(self.token))
        return f"{', '.join(place)}: {self.reason}" if place else self.reason


class UnreadableError(SnookerError):
    """Text that is not a call, a tag or a sheet, or a setting out of range."""


class IllegalError(SnookerError):
    """A call that the rules do not allow in this position."""
