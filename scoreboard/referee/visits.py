"""Works out a frame's breaks and fouls from its entries."""

from typing import NamedTuple

from scoreboard.model.storage import Entry, Matches
from scoreboard.snooker import Foul, FreeBallPot, Penalty, Player, Points, Pot, Side, Word
from scoreboard.snooker.calls import is_stroke
from scoreboard.snooker.figures import points_for

FRESH_TABLES = (Word.NEXT_FRAME, Word.RERACK)
MOST_ENTRIES = 1000
"""Far more entries than a frame has. Visits before the latest this many are left out."""
REMEMBERED = 16


class Visit(NamedTuple):
    """A break or a foul. A turn in which nothing was scored is not listed, unless it was an attempt."""

    player: Player
    """Who made the break, or who fouled."""
    points: int
    is_foul: bool
    entries: tuple[int, ...]
    """The numbers of its strokes' entries."""

    @property
    def scored_by(self) -> Side:
        return self.player.side.other if self.is_foul else self.player.side


class Visits:
    """Each key needs the list, so it is carried on from the list for an earlier entry."""

    def __init__(self, matches: Matches) -> None:
        self._matches = matches
        self._known: dict[tuple[str, int], tuple[Visit, ...]] = {}

    def up_to(self, last: Entry) -> tuple[Visit, ...]:
        """Lists the visits in that entry's frame, oldest first."""
        match_id, entry, later = self._matches.match_id, last, list[Entry]()
        while entry.call not in (None, *FRESH_TABLES) and len(later) < MOST_ENTRIES:
            if (match_id, entry.number) in self._known:
                break
            later.append(entry)
            entry = self._matches.entry(entry.parent)
        visits = self._known.get((match_id, entry.number), ())
        for following in reversed(later):
            visits, entry = _with_entry(visits, entry, following), following
        self._known[match_id, last.number] = visits
        if len(self._known) > REMEMBERED:
            del self._known[next(iter(self._known))]
        return visits

    def latest(self) -> tuple[Visit, ...]:
        """Lists the visits of this frame or, until it has any, of the frame that has just ended."""
        entry = self._matches.head
        if visits := self.up_to(entry):
            return visits
        last_frame = entry.tally.last_frame
        return self.up_to(self._matches.entry(last_frame)) if last_frame else ()


def _with_entry(visits: tuple[Visit, ...], before: Entry, entry: Entry) -> tuple[Visit, ...]:
    if (player := entry.player) is None:
        return visits
    points = points_for(before.position, entry.call, entry.position)
    if entry.position.attempts:
        return _with_attempt(visits, before, entry, points)
    if isinstance(entry.call, Foul | Penalty):
        offender = player if isinstance(entry.call, Foul) else Player(player.side.other)
        return (*visits, Visit(offender, points, True, (entry.number,)))
    if not isinstance(entry.call, Pot | FreeBallPot | Points) or not points:
        return visits
    # A penalty against the non-striker can come in the middle of a break.
    breaks = [index for index, visit in enumerate(visits) if not visit.is_foul]
    if not before.position.potted or not breaks:
        return (*visits, Visit(player, points, False, (entry.number,)))
    at, going_on = breaks[-1], visits[breaks[-1]]
    longer = going_on._replace(points=going_on.points + points, entries=(*going_on.entries, entry.number))
    return (*visits[:at], longer, *visits[at + 1 :])


def _with_attempt(visits: tuple[Visit, ...], before: Entry, entry: Entry, points: int) -> tuple[Visit, ...]:
    """Adds a stroke of practice. An attempt includes its foul or miss, so removing it leaves nothing."""
    if not is_stroke(entry.call):
        return visits
    if not before.position.potted or not visits:
        return (*visits, Visit(Player.A, points, False, (entry.number,)))
    last = visits[-1]
    return (*visits[:-1], last._replace(points=last.points + points, entries=(*last.entries, entry.number)))
