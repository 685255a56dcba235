"""Reads and writes a match's settings as tags, such as `[BestOf "3"]`.

A tag that is not a setting is kept as a note, and a note may have almost any name. So a stored match may
have a note with the name of a setting that a later journal format added. Such a note must neither change
nor refuse its match, which is why the settings with `since` above 1 are read more gently than the rest.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from scoreboard.snooker.errors import SnookerError, UnreadableError
from scoreboard.snooker.match_settings import GAME, MATCH_SETTINGS, START, MatchSetting, is_match
from scoreboard.snooker.rules import FULL_RACK, GAMES, Rules
from scoreboard.snooker.text import printable
from scoreboard.snooker.values import as_text

HIGHEST_START = START.most
MOST_TAGS = 100
LONGEST_TAGS = 20_000
"""Characters in all the tags of a new match, so that its sheet is never too large to replay."""
NOTES = ("Date", "Venue", "Event")

_STRICT_TAGS = {
    name.lower(): name
    for name in ("Rules", *(row.tag for row in MATCH_SETTINGS.values() if row.since == 1), *NOTES)
}
"""The tags of journal format 1. A bad value or a near miss of the name is refused."""
# The value ends at the first quote that is followed by the bracket, so curly quotes may stand inside it.
_TAG = r"""\[\s*(\w+)\s*(?:["“”„«]((?:\\.|[^\\])*?)["“”»]|['‘’](.*?)['‘’])\s*\]\s*"""

Warn = Callable[[str], None]


class Tag(NamedTuple):
    name: str
    value: str
    line: int = 0


def split_tags(text: str, line: int) -> tuple[list[Tag], str]:
    """Returns the tags that a line opens with, and the rest of the line."""
    tags = []
    text = text.strip()
    pattern, at = re.compile(_TAG), 0
    while text.startswith("[", at):
        if not (found := pattern.match(text, at)):
            raise UnreadableError('A tag is written [Name "value"]', line, printable(text[at : at + 60]))
        value = re.sub(r'\\(["\\\]])', r"\1", found[2] or found[3] or "")
        tags.append(Tag(found[1], value, line))
        at = found.end()
    return tags, text[at:]


def write_tag(name: str, value: str) -> str:
    # A bracket is escaped too, because after a curly quote it would end the value.
    escaped = re.sub(r'(["\\\]])', r"\\\1", value)
    return f'[{name} "{escaped}"]'


def read_tags(tags: Iterable[Tag], journal_format: int | None = None, warn: Warn | None = None) -> Rules:
    """Returns the settings that the tags describe, or raises `UnreadableError`.

    For a journal's tags, give its format. `warn` is told of each setting that had to stay a note.
    """
    given: dict[str, Tag] = {}
    for tag in tags:
        tag = Tag(_spelling(tag), printable(tag.value), tag.line)
        if given.setdefault(tag.name.lower(), tag).value != tag.value:
            raise UnreadableError(f"The tag {tag.name} is given twice", tag.line, tag.name)
    if "rules" not in given:
        raise UnreadableError('Start with [Rules "american"] or [Rules "international"]', 1, "Rules")
    partners = [given[name] for name in ("a2", "b2") if name in given]
    if len(partners) == 1 and partners[0].value:
        raise UnreadableError("Doubles need both A2 and B2", partners[0].line, partners[0].name)

    rules = GAMES["american"]
    # The game comes first, because it sets the defaults for the rest.
    for tag in (given.pop("rules"), *given.values()):
        try:
            rules = _apply(rules, tag, doubles=len(partners) == 2)
        except SnookerError as error:
            raise error.at(tag.line, tag.name) from None
    rules = _apply_later_tags(rules, given, journal_format, warn)
    if warn:
        for oddity in _oddities(rules, given):
            warn(oddity)
    return rules


def _oddities(rules: Rules, given: dict[str, Tag]) -> Iterator[str]:
    """Describes the settings that can be scored, but are probably a mistake."""
    game = GAMES[rules.game]
    if game.reds != FULL_RACK and rules.reds != game.reds:
        yield f"Reds is {rules.reds}, but {rules.game} is played with {game.reds}"
    if (
        game.frame_clock
        and is_match(rules)
        and rules.best_of != game.best_of
        and rules.play_all != game.best_of
    ):
        yield f"This is a match of several frames, but a {rules.game} is one frame"
    if game.hand_after_foul and "miss" in given and given["miss"].value.lower() not in ("", "off"):
        yield f"Miss is passed over, because a {rules.game} has no miss rule"
    if rules.frame_clock and rules.shot_clock > 60 * rules.frame_clock:
        yield "ShotClock is longer than the whole FrameClock. One is in seconds, and the other in minutes"


def check_size(tags: Sequence[Tag]) -> None:
    """Refuses a new match whose tags are too many or too long. A stored one is read whatever its size."""
    if len(tags) > MOST_TAGS or sum(len(tag.name) + len(tag.value) for tag in tags) > LONGEST_TAGS:
        reason = f"A match has at most {MOST_TAGS} tags, with {LONGEST_TAGS:,} characters in all"
        raise UnreadableError(reason, tags[-1].line)


def _apply_later_tags(
    rules: Rules, given: dict[str, Tag], journal_format: int | None, warn: Warn | None
) -> Rules:
    """Turns a note into the setting of the same name, if the format has it and the value suits it."""
    for row in _later_settings():
        tag = given.get(row.tag.lower())
        if tag is None or not tag.value or (journal_format is not None and journal_format < row.since):
            continue
        try:
            for other in row.conflicts:
                if other.lower() in given:
                    raise UnreadableError(f"{row.tag} cannot be used with {other}")
            rules = with_setting(rules, row, tag.value)
        except SnookerError as error:
            if warn:
                warn(f"{error.at(tag.line, tag.name)}. It is kept as a note")
        else:
            rules = replace(rules, notes=tuple(note for note in rules.notes if note[0] != tag.name))
    return rules


def _apply(rules: Rules, tag: Tag, doubles: bool) -> Rules:
    name, value, _ = tag
    if name == "Rules":
        return replace(GAMES[GAME.read(value, name)], names=("",) * (4 if doubles else 2))
    if not value:
        return rules
    row = MATCH_SETTINGS.get(name)
    if row and row.since == 1:
        return with_setting(rules, row, value)
    return replace(rules, notes=(*rules.notes, (name, value)))


def with_setting(rules: Rules, row: MatchSetting, text: str, what: str = "") -> Rules:
    """Sets one setting from its text, or raises `UnreadableError`. `what` names it in the message."""
    value = row.kind.read(text, what or row.tag)
    match row.tag:
        case "BestOf" if value and value % 2 == 0:
            raise UnreadableError("BestOf is an odd number, or 0 for an open-ended match")
        case "PlayAll" if value:
            rules = replace(rules, best_of=0)
        case "Miss" if not row.applies(rules):
            return rules
        case "Aggregate" if value and not row.applies(rules):
            raise UnreadableError("Only snooker is played on aggregate")
        case "Target" if not row.applies(rules):
            raise UnreadableError("Only billiards is played to a target")
        case "Target" if 0 < int(value) <= max(rules.starts):
            raise UnreadableError("The target must be more than each start")
        case "ColourAfterLastRed" if not value and not row.applies(rules):
            raise UnreadableError("Only the American game can be played with no colour after the last red")
    return row.set_in(rules, value)


def _spelling(tag: Tag) -> str:
    """Returns the tag's name as it is kept. A name one slip away from a strict tag is refused."""
    name = tag.name.lower()
    if name in _STRICT_TAGS:
        return _STRICT_TAGS[name]
    if _is_later_tag(name):
        return tag.name
    for known, spelling in _STRICT_TAGS.items():
        if _one_edit_apart(name, known):
            raise UnreadableError(f"There is no tag {tag.name}: did you mean {spelling}?", tag.line, tag.name)
    return tag.name


def _later_settings() -> list[MatchSetting]:
    return [row for row in MATCH_SETTINGS.values() if row.since > 1]


def _is_later_tag(name: str) -> bool:
    return any(row.tag.lower() == name.lower() for row in _later_settings())


def _one_edit_apart(a: str, b: str) -> bool:
    """Says whether one letter was added, dropped or changed, or two neighbours were swapped."""
    while a and b and a[0] == b[0]:
        a, b = a[1:], b[1:]
    added, dropped, changed = a[1:] == b, a == b[1:], a[1:] == b[1:]
    swapped = a[:2] == b[:2][::-1] and a[2:] == b[2:]
    return added or dropped or changed or swapped


def tags_of(rules: Rules) -> dict[str, str]:
    """Returns the tags that `read_tags` turns back into this match's settings."""
    tags = {"Rules": rules.game}
    for row in MATCH_SETTINGS.values():
        if row.applies(rules) and (row.since == 1 or row.value_in(rules) != row.value_in(GAMES[rules.game])):
            tags = {name: text for name, text in tags.items() if name not in row.conflicts}
            tags[row.tag] = as_text(row.value_in(rules))
    return tags | _note_tags(rules)


def _note_tags(rules: Rules) -> dict[str, str]:
    """Returns the notes. One with a setting's name gains "Note", so that it is read back as a note."""
    taken = {name.lower() for name, _ in rules.notes}
    tags = {}
    for name, value in rules.notes:
        if _is_later_tag(name):
            while name.lower() in taken:
                name += "Note"
        tags[name] = value
    return tags
