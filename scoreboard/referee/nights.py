"""Finds the matches of the latest team nights, and keeps a night's score for the screen."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from scoreboard.model.inputs import Amendment
from scoreboard.model.night_names import day_of, identity
from scoreboard.model.scores import FrameScore, MatchScore, frame_ends, match_score, night_score
from scoreboard.model.storage import Entry, Matches, PastMatch
from scoreboard.model.view import Night
from scoreboard.snooker import Rules

LONGEST_GAP = 10
"""The search for a night's matches ends after this many others in a row."""


def recent(matches: Matches, now: datetime | None) -> Iterator[Rules]:
    """Yields the settings of the last few matches and of all today's, latest first."""
    for age, match in enumerate(matches.past()):
        is_todays = now and (match.last.date or "") >= day_of(now).isoformat()
        if age > LONGEST_GAP and not is_todays:
            return
        yield match.rules


def to_carry_on(on_board: Rules, played: Iterable[Rules], now: datetime | None) -> list[Rules]:
    """Returns the latest settings of the last night, and of any other of today's."""
    nights: dict[str, Rules] = {}
    for rules in (on_board, *played):
        if rules.fixture and (not nights or is_tonights(rules, now)):
            nights.setdefault(rules.fixture, rules)
    return list(nights.values())


def is_tonights(rules: Rules, now: datetime | None) -> bool:
    night = identity(rules.fixture, rules.teams)
    return bool(night and now and night.day == day_of(now).isoformat())


def matches_of(matches: Matches, fixture: str) -> Iterator[PastMatch]:
    """Yields the night's matches, latest first."""
    gap = 0
    for match in matches.past():
        gap = 0 if match.rules.fixture == fixture else gap + 1
        if gap == 0:
            yield match
        elif gap > LONGEST_GAP:
            return


def score_of(match: PastMatch) -> MatchScore:
    return match_score(match.rules, frame_ends(match.last, match.entry), dict(match.amendment.winners))


class NightScorer:
    """Gives the night's score at each entry. It reads the other matches once, and again after `forget`."""

    def __init__(self, matches: Matches) -> None:
        self._matches = matches
        self._read_for = ""
        self._others: list[tuple[Sequence[str], Sequence[FrameScore]]] = []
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
                    self._others.append((match.rules.teams, score_of(match).frames))
        rules, counted = matches.rules, list(self._others)
        if self._amendment.counts is not False:
            own = match_score(rules, frame_ends(entry, matches.entry), dict(self._amendment.winners))
            counted.append((rules.teams, own.frames))
        home, away = rules.teams
        return Night((home or "Home", away or "Away"), *night_score(rules.teams, counted))
