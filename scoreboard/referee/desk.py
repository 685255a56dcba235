"""The referee's desk: the book, what is remembered of the last few seconds, and the reply to an input."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from scoreboard.config.settings import Limits
from scoreboard.referee.dialog import Refused
from scoreboard.referee.stroke import LONG_AGO, Sighting, Stroke, recalled
from scoreboard.referee.wording import short_name
from scoreboard.snooker import Ball, Call, Correction, IllegalError, Player, Position, Rules, Word, play
from scoreboard.snooker.calls import is_stroke
from scoreboard.snooker.miss import Route
from scoreboard.storage import Book, Club, Entry, Source

REMEMBERED = 64
CHOICES = (Word.AGAIN, Word.REPLACE, Word.FREE, Word.LIFT, Word.WARN)


class Desk:
    def __init__(self, book: Book, club: Club, limits: Limits, now: float) -> None:
        self.book = book
        self.club = club
        self.limits = limits
        self.now = now
        self.source: Source = "key"
        self.reply = ""
        """What the last input is told, in place of the position's own prompt."""
        self.is_refused = False
        self.sightings: deque[Sighting] = deque(maxlen=REMEMBERED)
        """Recent keys and drops, for pairing."""
        self.waiting: deque[Sighting] = deque()
        """Drops that have not been ruled on."""
        self.keyed_at = LONG_AGO
        """When a key last made an entry."""
        self.fouled_at = LONG_AGO
        """When a foul was entered, until play moves on or a NEXT has been put down to habit."""
        self.draft: Rules | None = None
        """A new match's settings, kept in case the menu closes before it starts."""
        self._strokes: dict[int, Stroke] = {}

    @property
    def rules(self) -> Rules:
        return self.book.rules

    @property
    def position(self) -> Position:
        return self.book.head.position

    def name(self, player: Player | None) -> str:
        assert player is not None
        return short_name(self.rules, player)

    def refuse(self, reason: str) -> None:
        self.reply = reason
        self.is_refused = True

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """Turns what cannot be done into the reply."""
        try:
            yield
        except (Refused, IllegalError) as error:
            self.refuse(str(error))
        except OSError:
            self.refuse("The card cannot be read")

    def require_play(self) -> None:
        if self.position.match_winner is not None:
            raise Refused("The match is over. NEXT for a rematch, or UNDO")
        if self.position.striker is None:
            raise Refused("The frame is over. NEXT starts the next, or UNDO")

    def history(self, latest: Entry | None = None) -> Iterator[Entry]:
        """The entries that stand, latest first."""
        entry = latest or self.book.head
        while entry.call is not None:
            yield entry
            entry = self.book.entry(entry.parent)

    def played(self, parent: Entry, calls: Iterable[Call]) -> list[Entry]:
        """The entries that these calls would make. Raises `IllegalError`."""
        entries = []
        for call in calls:
            before = parent.position
            position = play(self.rules, before, call)
            parent = Entry(
                call, position, before.striker, _route_after(parent, call, position), source=self.source
            )
            entries.append(parent)
        return entries

    def call(self, *calls: Call) -> None:
        """Plays on from the last entry."""
        self.enter(self.book.head, self.played(self.book.head, calls))

    def enter(self, parent: Entry, entries: list[Entry], stroke: Stroke | None = None) -> None:
        """Writes the entries as one, citing the drops of the last stroke among them."""
        if stroke:
            drops = tuple((seen.drop, seen.ball) for seen in stroke.balls if seen.drop is not None)
            for seen in stroke.balls:
                seen.drop = None
            entries[-1] = entries[-1]._replace(drops=drops, source="pocket" if drops else self.source)
        self.book.enter(parent, entries, self.now)
        if not all(entry.call in CHOICES for entry in entries):
            self.fouled_at = LONG_AGO
        if self.source == "key":
            self.keyed_at = self.now
        if stroke:
            entered = next(entry for entry in self.history() if is_stroke(entry.call))
            self.remember(stroke._replace(base=self.book.entry(entered.parent), entered=entered))

    def remember(self, stroke: Stroke) -> None:
        assert stroke.entered is not None
        self._strokes[stroke.entered.number] = stroke
        if len(self._strokes) > REMEMBERED:
            del self._strokes[next(iter(self._strokes))]

    def stroke_of(self, entry: Entry) -> Stroke:
        return self._strokes.get(entry.number) or recalled(self.book.entry(entry.parent), entry)

    def colours_lost(self, entry: Entry) -> list[Ball]:
        """The colours that are known to have gone down in this entry's stroke."""
        return self._strokes[entry.number].colours() if entry.number in self._strokes else []

    def settle(self, balls: Iterable[Sighting], why: str, counted: bool = False) -> None:
        """Closes the drops among these balls that lead to no call of their own."""
        drops = []
        for seen in balls:
            seen.may_pair = seen.may_pair and counted
            if seen.drop is not None:
                drops.append((seen.drop, seen.ball if counted else None))
                seen.drop = None
        self.book.settle(drops, why, self.now)

    def forget_match(self) -> None:
        """Another match has been opened. Only pairing outlasts that, for the last black's sake."""
        for seen in self.waiting:
            seen.may_pair = False
        self.waiting.clear()
        self._strokes.clear()
        self.fouled_at = LONG_AGO

    def begin(self, rules: Rules) -> None:
        self.book.begin(rules, self.now)
        self.forget_match()
        self.draft = None


def _route_after(parent: Entry, call: Call, after: Position) -> Route | None:
    """The answer about the path holds through choices and rulings that leave the balls alone."""
    before = parent.position
    moved = isinstance(call, Correction) and (before.reds, before.colours) != (after.reds, after.colours)
    is_open = after.misses > 0 or after.offender is not None
    return parent.route if is_open and not moved and not is_stroke(call) else None
