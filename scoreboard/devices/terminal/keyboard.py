"""Turns what is typed at the simulator into inputs."""

import codecs
import itertools
import re

from scoreboard.model.inputs import POCKETS, Drop, Input, Key, Press, Stop
from scoreboard.snooker import Ball

LETTERS = {
    "n": Key.NEXT,
    "f": Key.FOUL,
    "h": Key.NOHIT,
    "o": Key.REDOFF,
    "b": Key.FREE,
    "a": Key.AGAIN,
    "r": Key.REPLACE,
    "u": Key.UNDO,
    "m": Key.MENU,
    "←": Key.A,
    "k": Key.BREAK,
    "c": Key.CLOCK,
    "→": Key.B,
}
BALLS = {str(key.value): key for key in Key if key.ball}
DIGITS = {**BALLS, "8": Key.FREE, "9": Key.AGAIN, "0": Key.REPLACE}
"""The key that carries each digit on the board's own labels."""
KEYS = {**DIGITS, **LETTERS, **dict.fromkeys(" \r\n", Key.NEXT), **dict.fromkeys("\x7f\b", Key.UNDO)}

DROPS: dict[str, Ball | None] = {
    # Shift with 1 to 7, on American and on British keyboards.
    **{sign: Ball(value) for signs in ("!@#$%^&", '!"£$%^&') for value, sign in enumerate(signs, 1)},
    "w": Ball.WHITE,
    "?": None,
}
QUIT = "q\x04"

# Arrows and function keys arrive as escape sequences, full of letters and digits that are keys here.
_ESCAPE = re.compile(r"\x1b(?:\[\[?+[0-?]*[ -/]*[@-~]|O[@-~])")
_ARROWS = {"\x1b[D": "←", "\x1bOD": "←", "\x1b[C": "→", "\x1bOC": "→"}
_UNFINISHED = re.compile(r"\x1b(?:\[\[?[0-?]{0,16}|O)?\Z")


class Keyboard:
    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")("ignore")
        self._unfinished = ""
        self._pockets = itertools.cycle(POCKETS)

    def read(self, typed: bytes, at: float) -> list[Input]:
        text = _ESCAPE.sub(
            lambda found: _ARROWS.get(found[0], ""), self._unfinished + self._decoder.decode(typed)
        )
        tail = _UNFINISHED.search(text)
        self._unfinished = tail[0] if tail else ""
        inputs: list[Input] = []
        for letter in text.removesuffix(self._unfinished).lower():
            if letter in KEYS:
                inputs.append(Press(at, KEYS[letter], digit=int(letter) if letter in DIGITS else None))
            elif letter in DROPS:
                inputs.append(Drop(at, next(self._pockets), DROPS[letter]))
            elif letter in QUIT:
                inputs.append(Stop(at))
        return inputs
