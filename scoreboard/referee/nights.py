"""A team night: the matches that share a fixture. Its score is always worked out from their journals."""

from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from random import randrange
from typing import NamedTuple

from scoreboard.model.inputs import Amendment
from scoreboard.model.storage import Entry, Matches, PastMatch
from scoreboard.model.view import Night
from scoreboard.snooker import Side

LONGEST_GAP = 10
"""The search for a night's matches ends after this many others in a row."""


class FrameScore(NamedTuple):
    frame: int
    scores: tuple[int, int]
    winner: Side


def fixture_name(teams: tuple[str, str], date: datetime | None) -> str:
    """Boards that know the date give one night the same name, and so share its card."""
    return f"{teams[0]} v {teams[1]}, {date.date() if date else f'night {randrange(1000, 10_000)}'}"


def matches_of(matches: Matches, fixture: str) -> Iterator[PastMatch]:
    gap = 0
    for match in matches.past():
        gap = 0 if match.rules.fixture == fixture else gap + 1
        if gap == 0:
            yield match
        elif gap > LONGEST_GAP:
            return


def finished_frames(
    last: Entry, entry: Callable[[int], Entry], winners: Mapping[int, Side]
) -> list[FrameScore]:
    """The latest first. `winners` are those that an amendment has named."""
    frames = []
    while True:
        end = last.position
        if (winner := winners.get(end.frame, end.winner)) is not None:
            frames.append(FrameScore(end.frame, end.scores, winner))
        if not last.tally.last_frame:
            return frames
        last = entry(last.tally.last_frame)


class NightScore:
    """The other matches are read once, since they cannot change unless one is amended."""

    def __init__(self, matches: Matches) -> None:
        self._matches = matches
        self._read_for = ""
        self._others: list[FrameScore] = []
        self._amendment = Amendment()
        self._frames = (0, 0)

    def forget(self) -> None:
        self._read_for = ""

    def at(self, entry: Entry) -> Night | None:
        matches = self._matches
        if not matches.rules.fixture:
            return None
        if self._amendment.winners and entry.position.frames != self._frames:
            # A frame that is played out takes the place of its amendment.
            self.forget()
        self._frames = entry.position.frames
        if self._read_for != matches.match_id:
            self._read_for, self._others, self._amendment = matches.match_id, [], Amendment()
            for match in matches_of(matches, matches.rules.fixture):
                if match.match_id == matches.match_id:
                    self._amendment = match.amendment
                elif match.amendment.counts is not False:
                    self._others += finished_frames(match.last, match.entry, dict(match.amendment.winners))
        frames = list(self._others)
        if self._amendment.counts is not False:
            frames += finished_frames(entry, matches.entry, dict(self._amendment.winners))
        won_a, won_b = (sum(frame.winner is side for frame in frames) for side in Side)
        points_a, points_b = (sum(frame.scores[side] for frame in frames) for side in Side)
        home, away = matches.rules.teams
        return Night((home or "Home", away or "Away"), (won_a, won_b), (points_a, points_b))
