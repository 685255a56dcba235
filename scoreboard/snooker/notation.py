"""Calls as tokens, such as `1x2`, `F4rw` and `set(A=34,reds=7)`."""

import re
from dataclasses import replace

from scoreboard.snooker.calls import (
    Call,
    Concede,
    Correction,
    First,
    Foul,
    FreeBallPot,
    Order,
    Penalty,
    Points,
    Pot,
    Won,
    Word,
)
from scoreboard.snooker.errors import UnreadableError
from scoreboard.snooker.table import COLOURS, Ball, Player, Side
from scoreboard.snooker.tags import HIGHEST_START
from scoreboard.snooker.text import plain_dashes, read_number

HIGHEST_SCORE = 999_999

_BALLS = {word: ball for ball in (Ball.RED, *COLOURS) for word in (str(ball), ball.word)}
_WORDS = {word.value: word for word in Word}


def read_call(token: str) -> Call:
    """Returns the call that a token stands for, in any letter case. Raises `UnreadableError`."""
    text = "".join(plain_dashes(token).lower().split())
    if text in _WORDS:
        return _WORDS[text]
    if (found := re.fullmatch(r"([a-z]+|[0-9])(?:[x×]([0-9]{1,3}))?(~)?", text)) and found[1] in _BALLS:
        return Pot(_BALLS[found[1]], int(found[2] or 1), is_counted=not found[3])
    if found := re.fullmatch(r"\*(?:\+([1-9][0-9]?))?", text):
        return FreeBallPot(int(found[1] or 0))
    # A foul's marks come in any order, and the look-ahead refuses a second w or b.
    if found := re.fullmatch(r"([fm])([0-9]{1,2})?(?!.*w.*w|.*b.*b)([rwb]{0,20})", text):
        kind, value, marks = found.groups()
        return Foul(int(value) if value else None, marks.count("r"), "w" in marks, "b" in marks, kind == "m")
    if found := re.fullmatch(r"\+([0-9]{1,4})", text):
        return Points(int(found[1]))
    if found := re.fullmatch(r"p([0-9]{1,2})?", text):
        return Penalty(int(found[1]) if found[1] else None)
    if text.startswith("first="):
        return First(read_player(text.removeprefix("first=")))
    if text.startswith("concede="):
        if text not in ("concede=a", "concede=b"):
            raise UnreadableError("A side concedes: write concede=A or concede=B")
        return Concede(Side[text[-1].upper()])
    if text in ("won=a", "won=b"):
        return Won(Side[text[-1].upper()])
    if found := re.fullmatch(r"order\((.{,20})\)", text):
        return Order(tuple(map(read_player, re.split("[,;]", found[1]))))
    if found := re.fullmatch(r"set\((.*)\)", text):
        return _read_correction(found[1])
    raise UnreadableError(
        "This is not a call: write a ball such as 1 or pink, - for no pot, or F4 for a foul"
    )


def read_player(text: str) -> Player:
    if text.upper() not in Player.__members__:
        raise UnreadableError("A player is A, B, A2 or B2")
    return Player[text.upper()]


def _read_correction(text: str) -> Correction:
    correction = Correction()
    seen = set()
    for part in re.split("[,;]", text):
        field, _, value = part.partition("=")
        if field in seen:
            raise UnreadableError(f"The correction gives {field} twice")
        seen.add(field)
        match field:
            case "a":
                correction = replace(
                    correction, a=read_number(value, "A score", -HIGHEST_START, HIGHEST_SCORE)
                )
            case "b":
                correction = replace(
                    correction, b=read_number(value, "A score", -HIGHEST_START, HIGHEST_SCORE)
                )
            case "reds":
                correction = replace(correction, reds=read_number(value, "Reds", 0, 15))
            case "colours" | "colors":
                if not re.fullmatch("[2-7]+", value) or len(set(value)) < len(value):
                    raise UnreadableError("The colours are their values, each once, as in colours=567")
                correction = replace(correction, colours=tuple(_BALLS[digit] for digit in sorted(value)))
            case "striker":
                correction = replace(correction, striker=read_player(value))
            case _:
                raise UnreadableError(
                    "A correction sets A, B, reds, colours or striker, as in set(A=34,reds=7)"
                )
    return correction


def write_call(call: Call) -> str:
    """Returns the token for a call."""
    match call:
        case Pot(ball, count, is_counted):
            return (f"{ball:d}" if count == 1 else f"{ball:d}x{count}") + ("" if is_counted else "~")
        case FreeBallPot(reds):
            return f"*+{reds}" if reds else "*"
        case Foul(value, reds, in_hand, before_stroke, miss):
            marks = "r" * reds + ("w" if in_hand else "") + ("b" if before_stroke else "")
            return f"{'M' if miss else 'F'}{value or ''}{marks}"
        case Points(value):
            return f"+{value}"
        case Penalty(value):
            return f"P{value or ''}"
        case First(player):
            return f"first={player.name}"
        case Concede(side):
            return f"concede={side.name}"
        case Won(side):
            return f"won={side.name}"
        case Order(players):
            return f"order({','.join(player.name for player in players)})"
        case Correction(a, b, reds_left, colours, striker):
            fields = {
                "A": a,
                "B": b,
                "reds": reds_left,
                "colours": None if colours is None else "".join(map(str, colours)),
                "striker": None if striker is None else striker.name,
            }
            given = [f"{name}={value}" for name, value in fields.items() if value is not None]
            return f"set({','.join(given)})"
        case Word():
            return call.value
