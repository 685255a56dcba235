"""Keeps the garbage collector out of the board's start."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """Modules are never garbage. Searching them for it would slow the start, and later stall a key press."""
    gc.disable()
    try:
        yield
        gc.freeze()
    finally:
        gc.enable()
