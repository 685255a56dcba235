"""How the loop asks the index a question, without opening it or waiting for it.

A query names its function in `records/` as text. Only another process imports that, so the board's own
never loads SQLite.
"""

from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

Found = TypeVar("Found", covariant=True)


@dataclass(frozen=True)
class IndexQuery(Generic[Found]):
    subject: str
    """What is being worked out, as the start of a sentence, such as "The ladder"."""
    function: str
    """As "module:name". It is given the data folder, the arguments and `on_progress`.

    It must not return `None`, and what it returns must be of types that the loop has already imported.
    """
    arguments: tuple[object, ...] = ()


class IndexWork(Protocol[Found]):
    """A query, while it is being answered off the loop."""

    @property
    def percent(self) -> int: ...

    def result(self, now: float) -> Found | None:
        """Returns `None` until it is ready. Raises `OSError` if the work failed."""
