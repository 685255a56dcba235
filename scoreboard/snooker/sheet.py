"""Match sheets: a match as text that a person can read and type."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, overload

from scoreboard.snooker.calls import Call, Concede, First, Word
from scoreboard.snooker.engine import end_by_score, play, respot
from scoreboard.snooker.errors import IllegalError, SnookerError, UnreadableError
from scoreboard.snooker.notation import read_call, read_player, write_call
from scoreboard.snooker.position import Position, start
from scoreboard.snooker.rules import Rules
from scoreboard.snooker.table import Player
from scoreboard.snooker.tags import Tag, Warn, read_tags, split_tags, tags_of, write_tag
from scoreboard.snooker.text import decode, plain_dashes

LONGEST_RUN = 1000
"""A visit with more calls than this is split, so that its positions need not all be in memory."""

# Spaces may stand inside these few tokens. Everything else ends at a space, a comma or a semicolon.
_TOKEN = (
    r"(?i)frame\s*[0-9]+:?|[ab]2?\s*:|=\s*[-‐-―−]?[0-9]+\s*[-‐-―−:]\s*[-‐-―−]?[0-9]+"
    r"|(?:set|order)\s*\([^()]*\)|(?:first|concede|won)\s*=\s*\w+|[^\s,;]+"
)


class Step(NamedTuple):
    """A call, and the position after it."""

    call: Call
    position: Position


class Steps(Sequence[Step]):
    """A match's steps. Only some positions are kept, and the others are played again when asked for.

    The largest sheet has half a million calls, whose positions would not fit in a small Pi's memory.
    """

    _KEPT_EVERY = 32

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._calls: list[Call] = []
        self._kept: list[Position] = []

    def add(self, call: Call, position: Position) -> None:
        if len(self._calls) % self._KEPT_EVERY == 0:
            self._kept.append(position)
        self._calls.append(call)

    def __len__(self) -> int:
        return len(self._calls)

    def __iter__(self) -> Iterator[Step]:
        position = start(self._rules)
        for call in self._calls:
            position = _play(self._rules, position, call)
            yield Step(call, position)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Step, ...]: ...
    def __getitem__(self, index: int | slice) -> Step | tuple[Step, ...]:
        if isinstance(index, slice):
            return tuple(self)[index]
        index = range(len(self))[index]
        kept, since = divmod(index, self._KEPT_EVERY)
        position = self._kept[kept]
        for call in self._calls[index - since + 1 : index + 1]:
            position = _play(self._rules, position, call)
        return Step(self._calls[index], position)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and tuple(self) == tuple(other)


class Sheet(NamedTuple):
    """A scored sheet."""

    rules: Rules
    steps: Sequence[Step]

    @property
    def position(self) -> Position:
        return self.steps[-1].position if self.steps else start(self.rules)


def split_sheet(text: str | bytes) -> tuple[list[Tag], list[tuple[int, str]]]:
    """Returns a sheet's tags, and its other lines with their numbers and without their comments."""
    tags: list[Tag] = []
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(decode(text).split("\n"), 1):
        found, rest = split_tags(line, number)
        if found and not tags and not any(_is_play(words) for _, words in lines):
            # What stands above the first tag is a title.
            lines.clear()
        if found and lines:
            first, words = lines[0]
            reason = f"Tags come first. Move the tag up, or put # before {words[:30]!r} on line {first}"
            raise UnreadableError(reason, number, found[0].name)
        tags += found
        if rest := rest.partition("#")[0].strip(" \t,;"):
            lines.append((number, rest))
    return tags, lines


def _is_play(line: str) -> bool:
    """Says whether the line opens with a label or a call, and so must not be passed over as a title."""
    if re.match(r"(?i)[ab]2?\s*:", line):
        return True
    # Two words are tried, because a title such as "Red Lion" opens with a call.
    try:
        for token in re.findall(_TOKEN, line)[:2]:
            read_call(token)
    except UnreadableError:
        return False
    return True


def read_sheet(text: str | bytes, *, warn: Warn | None = None) -> Sheet:
    """Scores a sheet. Raises `UnreadableError` or `IllegalError`, with the line and the token.

    `warn` is called with a message for each tag that looks like a setting but had to stay a note.
    """
    tags, lines = split_sheet(text)
    rules = read_tags([*tags, *_second_player(tags, lines)], warn=warn)
    position = start(rules)
    steps, token = Steps(rules), ""
    for number, line in lines:
        for token in re.findall(_TOKEN, line):
            try:
                if (call := _read_token(rules, position, token, is_first=not steps)) is not None:
                    position = _play(rules, position, call)
                    steps.add(call, position)
            except SnookerError as error:
                raise error.at(number, token) from None
    if token.startswith("=") and _was_drawn(rules, position):
        steps.add(Word.END, end_by_score(rules, position))
    return Sheet(rules, steps)


def _second_player(tags: list[Tag], lines: list[tuple[int, str]]) -> list[Tag]:
    """Returns a tag for a player B who has visits but no tag, so that his match is not practice."""
    has_tag = any(tag.name.lower() == "b" for tag in tags)
    has_visit = any(re.search(r"(?i)\bb\s*:", line) for _, line in lines)
    return [Tag("B", "")] if has_visit and not has_tag else []


def _was_drawn(rules: Rules, position: Position) -> bool:
    """Tells whether only the totals are level. A stored sheet that closes with its score there was drawn."""
    a, b = position.scores
    return position.is_tied and rules.goes_by_totals(position.frame) and a != b


def _play(rules: Rules, position: Position, call: Call) -> Position:
    """Plays a sheet's call. A stored sheet may have a re-spotted black after a level frame on aggregate."""
    if call is Word.END and _was_drawn(rules, position):
        return end_by_score(rules, position)
    is_level = position.is_level_frame and rules.aggregate
    if is_level and (isinstance(call, First | Concede) or call in (Word.RERACK, Word.TIME)):
        position = respot(position)
    return play(rules, position, call)


def _read_token(rules: Rules, position: Position, token: str, is_first: bool) -> Call | None:
    """Returns the token's call. A label, a result and the first frame's heading are only checked."""
    text = plain_dashes("".join(token.lower().split()))
    if found := re.fullmatch(r"frame([0-9]{0,9}):?", text):
        expected = 1 if is_first else position.frame + 1
        if int(found[1] or 0) != expected:
            raise IllegalError(f"The next frame is Frame {expected}")
        return None if is_first else Word.NEXT_FRAME
    if found := re.fullmatch(r"([ab]2?):", text):
        striker = position.striker
        if striker is not None and read_player(found[1]) is not striker:
            raise IllegalError(f"{rules.name(striker)} ({striker.name}) is at the table")
        return None
    if found := re.fullmatch(r"=(-?[0-9]{1,9})[-:](-?[0-9]{1,9})", text):
        if (int(found[1]), int(found[2])) != position.scores:
            raise IllegalError("The calls add up to {}-{}".format(*position.scores))
        return None
    return read_call(token)


def write_step(step: Step) -> str:
    """Writes the step's token as a sheet has it, where a new frame carries its number."""
    return f"Frame {step.position.frame}" if step.call is Word.NEXT_FRAME else write_call(step.call)


def write_sheet(rules: Rules, steps: Iterable[Step]) -> str:
    """Writes the sheet for these steps, with a line for each visit."""
    tags = [write_tag(name, value) for name, value in tags_of(rules).items()]
    return "\n".join([*tags, "", "Frame 1", *_lines(start(rules), steps), ""])


def _lines(position: Position, steps: Iterable[Step]) -> Iterator[str]:
    for player, visit in visits(position, steps):
        if visit[0].call is Word.NEXT_FRAME:
            yield ""
        label = [] if player is None else [f"{player.name}:"]
        yield " ".join([*label, *map(write_step, visit)])
        if visit[-1].position.frame_over:
            yield "= {}-{}".format(*visit[-1].position.scores)


def visits(position: Position, steps: Iterable[Step]) -> Iterator[tuple[Player | None, list[Step]]]:
    """Yields the steps in runs, each with who was at the table. A new frame is a run of its own."""
    visit: list[Step] = []
    player = position.striker
    for step in steps:
        visit.append(step)
        is_over = step.position.striker is not player or player is None or step.call is Word.RERACK
        # In practice the same player comes back, so it is the end of his attempt that ends the run.
        is_over = is_over or (step.position.attempts > 0 and not step.position.potted)
        if is_over or len(visit) == LONGEST_RUN:
            yield player, visit
            player, visit = step.position.striker, []
    if visit:
        yield player, visit
