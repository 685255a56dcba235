"""Work for the loop's thread from someone who waits for the result, such as another process."""

from collections.abc import Callable
from typing import NamedTuple

from scoreboard.model.inputs import Input

SLOWEST_SYNC = 20.0
"""Seconds to wait for a request, which may be queued behind a slow card."""


class Receipt(NamedTuple):
    """What became of an input."""

    refusal: str
    """Why the input was refused. It is empty if the input was taken."""
    is_saved: bool


Submit = Callable[[Input], Receipt]
"""Rules on an input, saves the result and shows it."""


class Request(NamedTuple):
    at: float
    act: Callable[[Submit], None]
    """It is called on the loop's thread, after the deadlines before `at`, and must not block."""


PostRequest = Callable[[Input | Request], None]
