"""Scripts for the simulator: tags, then keys, drops, layouts and other inputs on a virtual clock."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from scoreboard.app.script_layouts import ScriptCamera
from scoreboard.geometry.table import FULL_SIZE, Table
from scoreboard.loop import Loop
from scoreboard.model.inputs import Correct, Drop, Key, NewMatch, Press, Seen
from scoreboard.snooker import Ball, Correction, IllegalError, Rules, SnookerError, UnreadableError, read_call
from scoreboard.snooker.sheet import split_sheet
from scoreboard.snooker.tags import Tag, Warn, check_size, read_tags

SPACE_GAP = 10.0
COMMA_GAP = 0.5

_TOKEN = re.compile(r"(?i)(?:set|pick)\s*\([^()]*\)|[^\s,]+|,")
_DROPS: dict[str, Ball | None] = {"unsure": None, **{ball.word: ball for ball in Ball}}


class Pick(NamedTuple):
    """Chooses the answer whose label starts with these words."""

    words: list[str]


class Item(NamedTuple):
    line: int
    token: str
    at: float
    """Seconds from the start. For a wait, its end."""
    what: Press | Drop | Correct | Seen | Pick | None


class Script(NamedTuple):
    rules: Rules | None
    items: list[Item]

    def feed(self, loop: Loop, start: float) -> float:
        """Plays the script from the time `start`, and returns the time of its last item."""
        if self.rules:
            loop.handle(NewMatch(start, self.rules))
        now = start
        for item in self.items:
            now = start + item.at
            try:
                if item.what is None:
                    loop.wait_until(now)
                elif isinstance(item.what, Pick):
                    _pick(loop, item.what.words, now)
                else:
                    loop.handle(item.what._replace(at=now))
            except SnookerError as error:
                raise error.at(item.line, item.token) from None
        return now


def _pick(loop: Loop, words: list[str], now: float) -> None:
    """Presses the answer's key, after turning pages to find it."""
    loop.wait_until(now)
    # The promised labels say "frame", and a script may use them in billiards too.
    wanted = (words, [loop.view.unit if word == "frame" else word for word in words])
    for _ in range(loop.view.question.pages if loop.view.question else 0):
        question = loop.view.question
        assert question is not None
        for key, label in question.answers:
            if _words(label)[: len(words)] in wanted:
                loop.handle(Press(now, Key(int(key[0])), "script"))
                return
        if question.pages > 1:
            loop.handle(Press(now, Key.NEXT, "script"))
    raise IllegalError("Nothing on the screen has a label that starts with those words")


def _words(label: str) -> list[str]:
    return re.findall(r"[^\W_]+", label.casefold())


def read_script(
    text: str | bytes,
    game: str | None = None,
    warn: Warn | None = None,
    folder: Path = Path(),
    table: Table = FULL_SIZE,
) -> Script:
    """Reads all of a script before any of it is played.

    `game` stands in for a missing Rules tag. The files that it sees are in `folder`, and show that table.
    """
    tags, lines = split_sheet(text)
    check_size(tags)
    if tags and game and not any(tag.name.lower() == "rules" for tag in tags):
        tags.append(Tag("Rules", game))
    return Script(
        read_tags(tags, warn=warn) if tags else None, list(_items(lines, ScriptCamera(folder, table)))
    )


def _items(lines: list[tuple[int, str]], camera: ScriptCamera) -> Iterator[Item]:
    at = gap = 0.0
    tokens = [(number, token) for number, line in lines for token in _TOKEN.findall(line)]
    stroke_starts = _stroke_starts([token for _, token in tokens])
    for index, (number, token) in enumerate(tokens):
        if token == ",":
            gap = min(gap, COMMA_GAP)
            continue
        what: Press | Drop | Correct | Seen | Pick | None
        try:
            if _is_see(token):
                what, seconds = camera.see(token.partition(":")[2], index not in stroke_starts), 0.0
            else:
                what, seconds = _read_item(token)
        except SnookerError as error:
            raise error.at(number, token) from None
        at, gap = at + gap + seconds, SPACE_GAP
        yield Item(number, token, at, what)


def _is_see(token: str) -> bool:
    return token.lower().startswith("see:")


def _stroke_starts(tokens: list[str]) -> set[int]:
    """Finds the first of each run of layouts. It only sets the table, where any other ends a stroke."""
    told = [(index, token) for index, token in enumerate(tokens) if not re.match("(?i),|wait:", token)]
    runs = (list(run) for is_see, run in groupby(told, lambda item: _is_see(item[1])) if is_see)
    return {run[0][0] for run in runs if len(run) > 1}


def _read_item(token: str) -> tuple[Press | Drop | Correct | Pick | None, float]:
    kind, _, detail = token.lower().partition(":")
    if token.upper() in Key.__members__:
        return Press(0, Key[token.upper()]), 0
    if kind == "drop":
        if detail not in _DROPS:
            raise UnreadableError("A drop is a ball's name, white or unsure, as in drop:red")
        return Drop(0, 1, _DROPS[detail]), 0
    if kind == "wait":
        if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]*)?|\.[0-9]+", detail):
            raise UnreadableError("A wait is a number of seconds, as in wait:30")
        return None, float(detail)
    if found := re.fullmatch(r"pick\s*\((.*)\)", token, re.IGNORECASE):
        if not _words(found[1]):
            raise UnreadableError("Give the first words of a label, as in pick(put-a-visit-right)")
        return Pick(_words(found[1])), 0
    if kind.startswith("set") and isinstance(correction := read_call(token), Correction):
        return Correct(0, correction), 0
    raise UnreadableError(
        "This is not a key, a drop, a wait, see:FILE, pick(...) or set(...). "
        f"The keys are {' '.join(Key.__members__)}"
    )
