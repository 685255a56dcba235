"""What a competition is: the few facts that cannot be worked out from the matches."""

from collections.abc import Callable
from typing import NamedTuple

from scoreboard.model.wording import count
from scoreboard.snooker.match_settings import GAME
from scoreboard.snooker.values import Choice, Number

KNOCKOUT = "knockout"
ROUND_ROBIN = "round-robin"
LEAGUE = "league"
KIND = Choice({KNOCKOUT: "Knockout", ROUND_ROBIN: "Round robin", LEAGUE: "Team league"})

MOST_COMPETITIONS = 200
MOST_ENTRANTS = 256
MOST_RESULTS = 5000
"""The most results that may be given to one competition, besides those that the boards have scored."""
BOXES = Number(1, MOST_ENTRANTS // 2)
MEETINGS = Number(0, 99)
POINTS = Number(0, 99)
FRAMES = Number(0, 999)
AGGREGATE = Number(-99_999, 99_999)


class Format(NamedTuple):
    """How a competition's matches are played, and what they are worth. In a league, a match is a pairing."""

    game: str
    best_of: int = 1
    play_all: int = 0
    """Exactly this many frames are played. `best_of` is then 0."""
    handicaps: bool = False
    for_win: int = 0
    """The points for a win. While this is 0, each frame is worth a point."""
    for_draw: int = 0
    for_aggregate: int = 0
    meetings: int = 0
    """How often each two teams of a league meet. While this is 0, the league has no end and no champion."""
    target: int = 0
    """The score that wins a game of billiards. In any other game it is 0."""

    @property
    def frames_to_win(self) -> int:
        return self.play_all or self.best_of // 2 + 1


class Result(NamedTuple):
    """One meeting of two entrants. Each pair of figures has the home side's first."""

    home: str
    away: str
    frames: tuple[int, int]
    aggregate: tuple[int, int] = (0, 0)
    is_walkover: bool = False
    """The home side was given the tie. Its frames follow from the format."""
    on_aggregate: bool = False
    """The aggregate decided it, whatever the frames."""
    id: str = ""
    """Names a result that the owner gave by itself, so that it can be taken back."""
    match: tuple[str, int] | None = None
    """The `board` and the `number` of its match, if a board scored it."""

    @property
    def winner(self) -> str | None:
        home, away = (1, 0) if self.is_walkover else self.aggregate if self.on_aggregate else self.frames
        return None if home == away else self.home if home > away else self.away

    @property
    def pair(self) -> frozenset[str]:
        return frozenset((self.home, self.away))

    def renamed(self, name_of: Callable[[str], str]) -> "Result":
        return self._replace(home=name_of(self.home), away=name_of(self.away))


class EventMatch(NamedTuple):
    """What a competition needs to know of a match that has an event, or is part of a team night."""

    identity: str
    """The match's id and a checksum of its header, which are the same in every copy."""
    extent: tuple[int, int, int]
    """How many calls, amendments and lines its journal has. Of two copies, the greater is the better."""
    board: str
    """Its table's folder on the stick. For this board it is empty."""
    number: int
    date: str
    event: str
    fixture: str
    side_a: tuple[str, ...]
    """A `reference` to each player."""
    side_b: tuple[str, ...]
    team_a: str
    team_b: str
    frames: tuple[int, int]
    aggregate: tuple[int, int]
    status: str
    counts: bool
    on_aggregate: bool
    is_walkover: bool

    @property
    def id(self) -> str:
        return self.identity.partition(" ")[0]


class Competition(NamedTuple):
    name: str
    """Its matches have this as their `Event` tag, in any letter case."""
    kind: str
    entrants: tuple[str, ...]
    """In the order of the draw. Each is a team's name, or a `reference` to a player."""
    format: Format
    boxes: int = 1
    given: tuple[Result, ...] = ()
    """The walkovers and results that the owner gave one at a time, latest first."""
    imported: tuple[Result, ...] = ()
    """The results from the last file."""
    earlier: tuple[str, ...] = ()
    """The ids of the matches that had this name as their event before, such as last year's. None counts."""

    def renamed(self, name_of: Callable[[str], str]) -> "Competition":
        """Returns the same competition, with each entrant's name put through a function."""
        return self._replace(
            entrants=tuple(map(name_of, self.entrants)),
            given=tuple(result.renamed(name_of) for result in self.given),
            imported=tuple(result.renamed(name_of) for result in self.imported),
        )


class OnOffer(NamedTuple):
    """A competition that is not over, as the menu needs it. Its entrants have today's names."""

    competition: Competition
    ties: tuple[tuple[str, str], ...]
    """The ties that can be played next."""


def in_words(competition: Competition) -> str:
    """Describes a competition, such as "Knockout of 23 · International, best of 3, with handicaps"."""
    format = competition.format
    frames = f"best of {format.best_of}" if format.best_of > 1 else count(format.frames_to_win, "frame")
    frames = f"{format.target} up" if format.target else frames
    frames += " a pairing" if competition.kind == LEAGUE else ""
    boxes = f" in {competition.boxes} boxes" if competition.boxes > 1 else ""
    handicaps = "with handicaps" if format.handicaps else "no handicaps"
    size = f"{KIND.show(competition.kind)} of {len(competition.entrants)}{boxes}"
    return f"{size} · {GAME.show(format.game)}, {frames}, {handicaps}"
