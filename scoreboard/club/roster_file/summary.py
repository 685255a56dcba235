"""Says what was taken from a roster's file and what was passed over, at length and in brief."""

from collections.abc import Sequence

from scoreboard.club.roster_file.table import Reading, short
from scoreboard.model.member import Member
from scoreboard.model.wording import count, sentences

LONGEST_REMARKS = 100
MOST_LISTED = 20


def in_full(reading: Reading, old: Sequence[Member]) -> list[str]:
    """Returns lines for a terminal or a page. `old` is the roster that this one replaces."""
    lines = [f"Used the sheet {reading.sheet}"] if reading.sheet else []
    used = [name if name.lower() == field else f"{name} ({field})" for name, field in reading.used.items()]
    lines.append(f"Columns used: {', '.join(used)}" if used else "Read as a list of names")
    if reading.left:
        lines.append(f"Columns left: {', '.join(reading.left)}")
    skipped = [f"Skipped line {row.line}, as not a player: {short(row.text, 60)}" for row in reading.skipped]
    renamed = [
        f"{before} is dropped and {after} is new. If they are one player, put {before} in a column headed was"
        for before, after in _renamed(old, reading.members)
    ]
    lone = [f"Taken as a player, with only a name: {name}" for name in reading.lone_names]
    for kind in (skipped, lone, reading.notes, renamed):
        lines += kind[:MOST_LISTED]
        if len(kind) > MOST_LISTED:
            lines.append(f"And {len(kind) - MOST_LISTED:,} more like that")
    return lines


def in_brief(reading: Reading, old: Sequence[Member]) -> str:
    """Returns a few words for the board's small screen. The lists are shortened until they fit."""
    renamed = _renamed(old, reading.members)
    hint = f"Renamed {short(renamed[0][0], 12)}? Use a was column" if renamed else ""
    skipped = f"Skipped {count(len(reading.skipped), 'line')}" if reading.skipped else ""
    used = [f"sheet {reading.sheet}"] if reading.sheet else []
    used += reading.used or ["names only"]
    for most in range(9, -1, -1):
        text = sentences(_some("Used", used, most), _some("Left", reading.left, most), skipped, hint)
        if len(text) <= LONGEST_REMARKS:
            break
    fuller = sentences(text, _some("Only a name:", reading.lone_names, 1))
    return fuller if len(fuller) <= LONGEST_REMARKS else text


def _some(verb: str, names: Sequence[str], most: int) -> str:
    if not names:
        return ""
    if most == 0:
        return f"{verb} {count(len(names), 'column')}"
    more = f" +{len(names) - most}" if len(names) > most else ""
    return f"{verb} {', '.join(short(name, 16) for name in names[:most])}{more}"


def _renamed(old: Sequence[Member], new: Sequence[Member]) -> list[tuple[str, str]]:
    """Pairs each dropped name with a new one like it, unless the `was` column already accounts for it."""
    before = {name.casefold() for member in old for name in member.names}
    after = {name.casefold() for member in new for name in (member.name, *member.was)}
    added = {
        key: one.name for one in new if one.name.casefold() not in before for key in _likenesses(one.name)
    }
    pairs = []
    for member in old:
        if after.isdisjoint(map(str.casefold, member.names)):
            like = [added[key] for key in _likenesses(member.name) if key in added]
            pairs += [(member.name, name) for name in like[:1]]
    return pairs


def _likenesses(name: str) -> list[str]:
    """Returns a name's first and last words. Two names that share one are alike."""
    words = name.casefold().replace(",", " ").split()
    return words[:1] + words[-1:]
