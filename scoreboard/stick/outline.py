"""What `restore` needs to know of one copy of a match, small enough to hold for every match at once."""

from pathlib import Path
from typing import NamedTuple

from scoreboard.files.checked_lines import UNREADABLE, write_line
from scoreboard.journal.amendments import all_in_force, frames_played
from scoreboard.journal.lines import read_times
from scoreboard.journal.reader import Journal, JournalError
from scoreboard.snooker import Side
from scoreboard.stick.copies import LARGEST_JOURNAL, Lines, identity_of

NOTHING_PLAYED = "nothing played"

UNUSABLE = (JournalError, OSError, *UNREADABLE)


class Outline(NamedTuple):
    number: int
    path: Path
    identity: bytes | None
    """`None` if no header could be read."""
    result: str = "unreadable"
    calls: int = -1
    """How many stand, or -1 if that cannot be told."""
    is_void: bool = False
    is_over: bool = False
    losses: tuple[str, ...] = ()
    match_id: str = ""
    has_no_header: bool = False
    """It was read to its end, and none was found."""
    is_cut_short: bool = False
    """Only a download's manifest can tell, since what is left may look whole."""

    @property
    def is_readable(self) -> bool:
        return self.calls >= 0

    @property
    def is_whole(self) -> bool:
        return self.is_readable and not self.losses and not self.is_cut_short

    @property
    def is_empty(self) -> bool:
        """A damaged match never counts as empty, since its play may be what it has lost."""
        return self.calls == 0 and self.is_whole

    def content(self) -> bytes:
        """A copy that was cut short gains a `lost` line, so that the board goes on reporting it."""
        content = self.path.read_bytes()
        if not self.is_cut_short or not self.is_readable:
            return content
        last = max(Lines(content).by_number.values())
        elapsed, date = read_times(last)
        fields = {"t": elapsed, "date": date and date.isoformat(), "lines": None}
        return content.removesuffix(b"\n") + b"\n" + write_line(last.number + 2, "lost", fields)


def outline(number: int, path: Path) -> Outline:
    """Raises nothing, whatever the file holds."""
    identity = None
    try:
        if path.stat().st_size > LARGEST_JOURNAL:
            return Outline(number, path, None, losses=(f"It is over {LARGEST_JOURNAL // 10**6} MB",))
        if (identity := identity_of(path)) is None:
            return Outline(number, path, None, losses=("None of it can be used",), has_no_header=True)
        journal = Journal(path).load()
        played = [] if journal.is_void else journal.played()[1:]
        is_over = bool(played) and played[-1].position.match_over
        result = _result(journal) if played else NOTHING_PLAYED
        losses = tuple(journal.losses)
        return Outline(
            number, path, identity, result, len(played), journal.is_void, is_over, losses, journal.match_id
        )
    except UNUSABLE as error:
        reason = str(error) if isinstance(error, JournalError) else "It cannot be read"
        return Outline(number, path, identity, losses=(reason,))


def _result(journal: Journal) -> str:
    """Such as "Ada 1-0 Ben, at 12-7 in frame 2", with all that was amended."""
    rules, end = journal.rules, journal.entry(journal.head_number).position
    amended = all_in_force(journal)
    parts = [f"{rules.side_name(Side.A)} {end.frames[0]}-{end.frames[1]} {rules.side_name(Side.B)}"]
    if end.match_over:
        parts.append("finished")
    elif frames_played(journal) == end.frame:
        parts.append(f"at {end.scores[0]}-{end.scores[1]} in frame {end.frame}")
    parts += [f"{player.name} is now {name or 'nameless'}" for player, name in sorted(amended.players)]
    parts += [f"frame {frame} given to {side.name}" for frame, side in sorted(amended.winners)]
    if amended.counts is False:
        parts.append("not counted")
    return ", ".join(parts)
