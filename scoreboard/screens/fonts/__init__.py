"""The bundled type: bitmaps for the small panels, and outlines for HDMI."""

import os
from collections.abc import Hashable
from typing import Protocol

FOLDER = os.path.dirname(__file__)

LEFT, CENTRE, RIGHT = 0, 1, 2
"""Which part of a text stands at its `x`, in half widths."""


class Font(Hashable, Protocol):
    def width(self, text: str) -> int: ...
