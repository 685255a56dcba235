"""Rewords what the board says for a phone, which has buttons to tap in place of the wall's keys."""

import re

_PHONE_WORDS = {
    "UNDO": "Undo",
    "NEXT": "No pot",
    "FOUL": "Foul",
    "NOHIT": "No hit",
    "REDOFF": "Red off",
    "FREE": "Free ball",
    "AGAIN": "Play again",
    "REPLACE": "Replace",
    "BREAK": "Break",
    "CLOCK": "Clock",
    "MENU": "More, then The board's menu",
    "Press any key": "Tap any button",
    "Press a": "Tap a",
    "press": "tap",
    "key the": "tap the",
    "Key the": "Tap the",
    "your button": "your name",
}
_WALL_WORDS = re.compile(rf"\b({'|'.join(_PHONE_WORDS)})\b")
_REFUSED_KEY = re.compile(r"\bNot [A-Z]+ now\b")


def in_phone_words(text: str) -> str:
    text = _REFUSED_KEY.sub("Answer the question first", text)
    return _WALL_WORDS.sub(lambda found: _PHONE_WORDS[found[0]], text)
