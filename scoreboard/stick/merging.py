"""Makes one journal out of the board's copy of a match and the download's. Nothing is written here.

A journal only grows, and its lines are numbered. So two copies that agree wherever both have a line are one
history, and the union of their good lines mends the damage in either. If they disagree about a line of
play, they have parted: the one in which more calls stand is the match, and the other is put aside.
Amendments are no part of the play. Whichever copy is used, it gets the amendments of both.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from scoreboard.files.checked_lines import Line, write_line
from scoreboard.journal.amendments import combined, read_amendment
from scoreboard.stick.copies import Copy, Lines


class Merged(NamedTuple):
    content: bytes
    to_keep: list[bytes]
    """The copies that hold something which `content` does not: other play, or damaged bytes."""
    has_parted: bool
    is_ours: bool
    """Whether it ends with play that only the board had."""


class _Version(NamedTuple):
    copy: Copy
    content: bytes
    lines: Lines


def merge(held: Copy, downloaded: Copy) -> Merged:
    """Joins the two copies or, if they have parted, chooses the one with more play. Raises `OSError`."""
    held_content, content = held.path.read_bytes(), downloaded.content()
    if content == held_content:
        return Merged(content, [], has_parted=False, is_ours=False)
    ours, theirs = (
        _Version(held, held_content, Lines(held_content)),
        _Version(downloaded, content, Lines(content)),
    )
    if (lines := _joined(ours.lines, theirs.lines)) is None:
        winner, other = (theirs, ours) if downloaded.calls > held.calls else (ours, theirs)
        content = _with_amendments(winner.content, ours.lines, theirs.lines)
        is_trimmed = not winner.copy.is_whole and content != winner.content
        to_keep = [other.content, winner.content] if is_trimmed else [other.content]
        return Merged(content, to_keep, has_parted=True, is_ours=winner is ours)
    whole_first = sorted((ours, theirs), key=lambda one: not one.copy.is_whole)
    same = (one.content for one in whole_first if one.lines.by_number == lines)
    content = _with_amendments(next(same, None) or _encode(lines.values()), ours.lines, theirs.lines)
    to_keep = [one.content for one in (ours, theirs) if not one.copy.is_whole and one.content != content]
    is_ours = max(_to_last_play(ours.lines)) > max(_to_last_play(theirs.lines))
    return Merged(content, to_keep, has_parted=False, is_ours=is_ours)


def _joined(ours: Lines, theirs: Lines) -> dict[int, Line] | None:
    """Returns the good lines of both, or `None` if each has been played on in its own way."""
    if _played_on_without(ours, theirs) or _played_on_without(theirs, ours):
        return None
    if _agree(ours.by_number, theirs.by_number):
        return ours.by_number | theirs.by_number
    our_play, their_play = _to_last_play(ours), _to_last_play(theirs)
    if not _agree(our_play, their_play):
        return None
    # They differ only in what was written after one of them stopped being played.
    return our_play | theirs.by_number if max(their_play) > max(our_play) else their_play | ours.by_number


def _played_on_without(one: Lines, other: Lines) -> bool:
    """Says whether a copy lost its end, which the other has, and was played on from the earlier score."""
    last_play = max(_to_last_play(one))
    for before, line in pairwise(sorted(one.by_number.values())):
        is_own_loss = line.kind == "lost" and line.number not in other.by_number
        if (
            is_own_loss
            and line.number < last_play
            and any(played.number > before.number for played in other.play)
        ):
            return True
    return False


def _agree(one: dict[int, Line], other: dict[int, Line]) -> bool:
    return all(other.get(number, line) == line for number, line in one.items())


def _to_last_play(lines: Lines) -> dict[int, Line]:
    last = max((line.number for line in lines.play), default=min(lines.by_number))
    return {number: line for number, line in lines.by_number.items() if number <= last}


def _with_amendments(content: bytes, ours: Lines, theirs: Lines) -> bytes:
    """Adds the amendments of either copy that the content lacks. Where they disagree, the later one holds."""
    merged = Lines(content)
    lacking = ours.amendments_not_in(merged) + theirs.amendments_not_in(merged, ours)
    if not lacking:
        return content
    every = merged.amendments + lacking
    if all(line.fields.get("date") for line in every):
        by_date = sorted(every, key=lambda line: line.fields["date"])
        if _effect(by_date) != _effect(every):
            # A journal only grows, so an amendment that must prevail is written again.
            lacking = by_date[min(map(by_date.index, lacking)) :]
    first = max(merged.by_number) + 1
    added = [line._replace(number=number) for number, line in enumerate(lacking, first)]
    return _encode([*merged.by_number.values(), *added])


def _effect(lines: list[Line]) -> object:
    amended = combined(read_amendment(line.fields) for line in lines)
    return dict(amended.players), dict(amended.winners), amended.counts


def _encode(lines: Iterable[Line]) -> bytes:
    return b"".join(write_line(line.number, line.kind, line.fields) for line in sorted(lines))
