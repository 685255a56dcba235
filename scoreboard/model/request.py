"""Work for the loop's thread from someone who waits for the outcome, such as another process."""

from collections.abc import Callable
from typing import NamedTuple

from scoreboard.model.inputs import Input


class Outcome(NamedTuple):
    refusal: str
    """Why the input was refused. Empty if it was not."""
    is_saved: bool


Submit = Callable[[Input], Outcome]
"""Rules on an input, syncs and shows it."""


class Request(NamedTuple):
    at: float
    act: Callable[[Submit], None]
    """Called on the loop's thread, after the deadlines before `at`. It must not block."""


PostRequest = Callable[[Input | Request], None]
