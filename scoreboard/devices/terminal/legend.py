"""The lines under the simulator's panel: how to score, and then what to type for the other keys."""

import re
from collections.abc import Iterable

from scoreboard.devices.terminal.keyboard import BALLS, LETTERS
from scoreboard.devices.terminal.pixels import PLAIN
from scoreboard.model.inputs import Key

BOLD = "\x1b[1m"

_TYPED = {key: f"{BOLD}{typed}{PLAIN}" for typed, key in (BALLS | LETTERS).items()}
_NAMED = {key: f"{typed} {key.name}" for key, typed in _TYPED.items()}

_HOW_TO_SCORE = (
    f"Scored: your button ({_TYPED[Key.A]} or {_TYPED[Key.B]}), then the balls. "
    f"Or your button, {_NAMED[Key.BREAK]}, number",
    f"Fouled: your button, then {_NAMED[Key.FOUL]}; or {_NAMED[Key.NOHIT]}, if you missed the ball on",
    f"Frame over: {_NAMED[Key.MENU]} {_TYPED[Key.RED]}, then the loser's button",
)
_OTHER_KEYS = (Key.A, Key.B, Key.UNDO, Key.NEXT, Key.REDOFF, Key.FREE, Key.AGAIN, Key.REPLACE, Key.CLOCK)
_MEANINGS = {
    Key.A: "the left score's button",
    Key.B: "the right score's",
    Key.NEXT: "nothing potted",
    Key.REDOFF: "a red left the table",
    Key.FREE: "free ball, or lift a blocker",
    Key.AGAIN: "the offender plays on",
    Key.REPLACE: "the balls go back",
}
_NOT_BOARD_KEYS = (
    ("Shift+1-7", "a ball drops"),
    ("w", "the cue ball drops"),
    ("?", "an unsure drop"),
    ("q", "quit"),
)


def legend(columns: int, lines: int, panel_lines: int) -> list[str]:
    """Lists the keys, with their meanings if there is room. A very small terminal gets only their names."""
    how_to_score = [line for sentence in _HOW_TO_SCORE for line in _wrap(sentence.split(), " ", columns)]
    explained = how_to_score + _list_keys(_OTHER_KEYS, _MEANINGS, columns)
    if panel_lines + len(explained) <= lines:
        return explained
    short = how_to_score + _list_keys(_OTHER_KEYS, {}, columns)
    return short if len(short) <= lines // 2 else _list_keys(LETTERS.values(), {}, columns)


def _list_keys(keys: Iterable[Key], meanings: dict[Key, str], columns: int) -> list[str]:
    groups = (
        [_NAMED[key] for key in BALLS.values()],
        [f"{_NAMED[key]}: {meanings[key]}" if key in meanings else _NAMED[key] for key in keys],
        [f"{BOLD}{typed}{PLAIN} {meaning}" for typed, meaning in _NOT_BOARD_KEYS],
    )
    return [line for group in groups for line in _wrap(group, "  ", columns)]


def _wrap(parts: list[str], gap: str, columns: int) -> list[str]:
    lines = parts[:1]
    for part in parts[1:]:
        longer = lines[-1] + gap + part
        if len(re.sub(r"\x1b\[\d+m", "", longer)) <= columns:
            lines[-1] = longer
        else:
            lines.append(part)
    return lines
