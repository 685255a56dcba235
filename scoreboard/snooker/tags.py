"""A match's settings as tags, such as `[BestOf "3"]`.

A tag that is not a setting is kept as a note. The first release allowed a note of almost any name, so a
stored match may use the name of a setting that came later. Those settings go in `LATER_TAGS`, which
keeps such a note from changing or refusing its match.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from scoreboard.snooker.errors import SnookerError, UnreadableError
from scoreboard.snooker.rules import FULL_RACK, GAMES, MissRule, Rules
from scoreboard.snooker.table import Player, Side, with_side
from scoreboard.snooker.text import printable, read_name, read_number

HIGHEST_RATING = 9999
HIGHEST_START = 999
LONGEST_MATCH = 999
HIGHEST_MISS_LIMIT = 99
MOST_FRAMES = 99
LONGEST_CLOCK = 999
MOST_TAGS = 100
LONGEST_TAGS = 20_000
"""Characters in all the tags of a new match, so that its sheet is never too large to replay."""
NOTES = ("Date", "Venue", "Event")

_SETTINGS = (
    *("Rules", "BestOf", "Break", "Reds", "StartA", "StartB", "Miss", "MissLimit", "ColourAfterLastRed"),
    *(prefix + player.name for prefix in ("", "Rating") for player in Player),
)
_FIRST_TAGS = {name.lower(): name for name in _SETTINGS + NOTES}
"""The first release's tags. Never add to these: a stored note near the new name would be refused."""
_MISS_RULES: dict[str, MissRule] = {"rated": "rated", "called": "called", "off": "off"}
# The value ends at the first quote that is followed by the bracket, so curly quotes may stand inside it.
_TAG = r"""\[\s*(\w+)\s*(?:["“”„«]((?:\\.|[^\\])*?)["“”»]|['‘’](.*?)['‘’])\s*\]\s*"""

T = TypeVar("T")
Warn = Callable[[str], None]


class Tag(NamedTuple):
    name: str
    value: str
    line: int = 0


class LaterTag(NamedTuple):
    """A setting that the first release did not have."""

    name: str
    since: int
    """The first journal format in which the name is a setting, and no longer a note."""
    read: Callable[[Rules, str], Rules]
    """The rules with this value set. Raises `UnreadableError` for a value that the tag cannot take."""
    write: Callable[[Rules], str | None]
    """The tag's value in these rules, or `None` if the match does not use it."""
    conflicts: tuple[str, ...] = ()
    """Beside any of these tags it stays a note, so they are left out when it is written."""


def _play_all(rules: Rules, value: str) -> Rules:
    frames = read_number(value, "PlayAll", 0, MOST_FRAMES)
    return replace(rules, play_all=frames, best_of=0) if frames else rules


def _aggregate(rules: Rules, value: str) -> Rules:
    return replace(rules, aggregate=_pick(Tag("Aggregate", value), {"yes": True, "no": False}))


def _clock(name: str, field: str) -> LaterTag:
    def read(rules: Rules, value: str) -> Rules:
        length: Any = read_number(value, name, 0, LONGEST_CLOCK)
        return replace(rules, **{field: length})

    def write(rules: Rules) -> str | None:
        length = getattr(rules, field)
        return None if length == getattr(GAMES[rules.game], field) else str(length)

    return LaterTag(name, 2, read, write)


def _team(side: Side) -> LaterTag:
    def read(rules: Rules, value: str) -> Rules:
        a, b = put(rules.teams, side, read_name(value))
        return replace(rules, teams=(a, b))

    return LaterTag(f"Team{side.name}", 2, read, lambda rules: rules.teams[side] or None)


LATER_TAGS: tuple[LaterTag, ...] = (
    LaterTag(
        "PlayAll", 2, _play_all, lambda rules: str(rules.play_all) if rules.play_all else None, ("BestOf",)
    ),
    LaterTag("Aggregate", 2, _aggregate, lambda rules: "yes" if rules.aggregate else None, ("BestOf",)),
    _clock("ShotClock", "shot_clock"),
    _clock("FrameClock", "frame_clock"),
    LaterTag(
        "Fixture", 2, lambda rules, value: replace(rules, fixture=value), lambda rules: rules.fixture or None
    ),
    _team(Side.A),
    _team(Side.B),
)


def split_tags(text: str, line: int) -> tuple[list[Tag], str]:
    """The tags that a line opens with, and the rest of the line."""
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
    """The settings that the tags describe. Raises `UnreadableError`.

    For a journal's tags, give its format. `warn` is told of each later tag that had to stay a note.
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
    """Settings that can be scored, but that are probably a mistake."""
    game = GAMES[rules.game]
    if game.reds != FULL_RACK and rules.reds != game.reds:
        yield f"Reds is {rules.reds}, but {rules.game} is played with {game.reds}"
    if game.best_of and rules.best_of != game.best_of and rules.play_all != game.best_of:
        yield f"This is a match of several frames, but a {rules.game} is one frame"
    if game.hand_after_foul and "miss" in given and given["miss"].value.lower() not in ("", "off"):
        yield f"Miss is passed over, because a {rules.game} has no miss rule"
    if rules.frame_clock and rules.shot_clock > 60 * rules.frame_clock:
        yield "ShotClock is longer than the whole FrameClock. One is in seconds, and the other in minutes"


def check_size(tags: Sequence[Tag]) -> None:
    """For the tags of a new match. A stored one is read whatever its size."""
    if len(tags) > MOST_TAGS or sum(len(tag.name) + len(tag.value) for tag in tags) > LONGEST_TAGS:
        reason = f"A match has at most {MOST_TAGS} tags, with {LONGEST_TAGS:,} characters in all"
        raise UnreadableError(reason, tags[-1].line)


def _apply_later_tags(
    rules: Rules, given: dict[str, Tag], journal_format: int | None, warn: Warn | None
) -> Rules:
    """Turns each note that is a usable later tag into its setting."""
    for later in LATER_TAGS:
        tag = given.get(later.name.lower())
        if tag is None or not tag.value or (journal_format is not None and journal_format < later.since):
            continue
        try:
            for other in later.conflicts:
                if other.lower() in given:
                    raise UnreadableError(f"{later.name} cannot be used with {other}")
            rules = later.read(rules, tag.value)
        except SnookerError as error:
            if warn:
                warn(f"{error.at(tag.line, tag.name)}. It is kept as a note")
        else:
            rules = replace(rules, notes=tuple(note for note in rules.notes if note[0] != tag.name))
    return rules


def _apply(rules: Rules, tag: Tag, doubles: bool) -> Rules:
    name, value, _ = tag
    if name == "Rules":
        return replace(_pick(tag, GAMES), names=("",) * (4 if doubles else 2))
    if not value:
        return rules
    match name:
        case "A" | "B" | "A2" | "B2":
            return replace(rules, names=put(rules.names, Player[name], read_name(value)))
        case "RatingA" | "RatingB" | "RatingA2" | "RatingB2":
            rating = read_number(value, name, 0, HIGHEST_RATING)
            return replace(rules, ratings=put(rules.ratings, Player[name.removeprefix("Rating")], rating))
        case "StartA" | "StartB":
            start = read_number(value, name, -HIGHEST_START, HIGHEST_START)
            return replace(rules, starts=with_side(rules.starts, Side[name[-1]], start))
        case "BestOf":
            best_of = read_number(value, name, 0, LONGEST_MATCH)
            if best_of and best_of % 2 == 0:
                raise UnreadableError("BestOf is an odd number, or 0 for an open-ended match")
            return replace(rules, best_of=best_of)
        case "Break":
            return replace(rules, first_break=_pick(tag, {"A": Side.A, "B": Side.B}))
        case "Reds":
            return replace(rules, reds=read_number(value, name, 1, FULL_RACK))
        case "Miss":
            miss = _pick(tag, _MISS_RULES)
            return replace(rules, miss=miss) if may_have_miss(rules) else rules
        case "MissLimit":
            return replace(rules, miss_limit=read_number(value, name, 0, HIGHEST_MISS_LIMIT))
        case "ColourAfterLastRed":
            follows = _pick(tag, {"yes": True, "no": False})
            if not follows and not may_skip_last_colour(rules):
                raise UnreadableError(
                    "Only the American game can be played with no colour after the last red"
                )
            return replace(rules, colour_after_last_red=follows)
        case _:
            return replace(rules, notes=(*rules.notes, (name, value)))


def may_have_miss(rules: Rules) -> bool:
    return GAMES[rules.game].miss != "off"


def may_skip_last_colour(rules: Rules) -> bool:
    return rules.game == "american"


def put(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    """The tuple with one item changed."""
    return (*items[:index], item, *items[index + 1 :])


def _pick(tag: Tag, options: dict[str, T]) -> T:
    for word, option in options.items():
        if word.lower() == tag.value.lower():
            return option
    raise UnreadableError(f"{tag.name} is {' or '.join(options)}, not {tag.value[:20]!r}")


def _spelling(tag: Tag) -> str:
    """The tag's name as it is kept. One slip away from a tag of the first release is refused."""
    name = tag.name.lower()
    if name in _FIRST_TAGS:
        return _FIRST_TAGS[name]
    if _is_later_tag(name):
        return tag.name
    for known, spelling in _FIRST_TAGS.items():
        if _one_edit_apart(name, known):
            raise UnreadableError(f"There is no tag {tag.name}: did you mean {spelling}?", tag.line, tag.name)
    return tag.name


def _is_later_tag(name: str) -> bool:
    return any(later.name.lower() == name.lower() for later in LATER_TAGS)


def _one_edit_apart(a: str, b: str) -> bool:
    """One letter added, dropped or changed, or two neighbours swapped."""
    while a and b and a[0] == b[0]:
        a, b = a[1:], b[1:]
    added, dropped, changed = a[1:] == b, a == b[1:], a[1:] == b[1:]
    swapped = a[:2] == b[:2][::-1] and a[2:] == b[2:]
    return added or dropped or changed or swapped


def tags_of(rules: Rules) -> dict[str, str]:
    """Every setting that applies to this match, as tags that `read_tags` turns back into it."""
    tags = {"Rules": rules.game, **{player.name: rules.names[player] for player in rules.players}}
    tags |= {"BestOf": str(rules.best_of), "Break": rules.first_break.name, "Reds": str(rules.reds)}
    tags |= {f"Start{side.name}": str(rules.starts[side]) for side in Side}
    if may_have_miss(rules):
        tags |= {"Miss": rules.miss, "MissLimit": str(rules.miss_limit)}
    if may_skip_last_colour(rules):
        tags["ColourAfterLastRed"] = "yes" if rules.colour_after_last_red else "no"
    tags |= {f"Rating{player.name}": str(rules.ratings[player]) for player in rules.players}
    for later in LATER_TAGS:
        if (value := later.write(rules)) is not None:
            tags = {name: text for name, text in tags.items() if name not in later.conflicts}
            tags[later.name] = value
    return tags | _note_tags(rules)


def _note_tags(rules: Rules) -> dict[str, str]:
    """The notes. One with a later tag's name gains "Note", so that it is never read back as a setting."""
    taken = {name.lower() for name, _ in rules.notes}
    tags = {}
    for name, value in rules.notes:
        if _is_later_tag(name):
            while name.lower() in taken:
                name += "Note"
        tags[name] = value
    return tags
