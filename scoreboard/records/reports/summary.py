"""All that the index and the lists need of a match. The summary cache keeps it."""

from typing import Any, NamedTuple

from scoreboard.records.reports.match import Frame, Match
from scoreboard.snooker import Side

HIGH_BREAKS = 10


class FrameResult(NamedTuple):
    frame: int
    scores: tuple[int, ...]
    winner: int | None
    high_breaks: tuple[int, ...]
    fouls: tuple[int, ...]
    seconds: int


class Break(NamedTuple):
    points: int
    name: str
    frame: int
    balls: str


class Summary(NamedTuple):
    """Each pair is side A's, then side B's."""

    number: int
    date: str | None
    game: str
    best_of: int
    sides: tuple[str, ...]
    """As shown: "Ada & Cy", or "Player A"."""
    names: tuple[tuple[str, ...], ...]
    """As given, so empty for a player with no name."""
    won: tuple[int, ...]
    winner: int | None
    high_breaks: tuple[int, ...]
    frames: tuple[FrameResult, ...]
    breaks: tuple[Break, ...]
    """Only those that the records can use: named players' highest few, and each one's best."""

    @property
    def seconds(self) -> int:
        return sum(frame.seconds for frame in self.frames)

    @property
    def status(self) -> str:
        if not self.best_of:
            return "open-ended"
        return "unfinished" if self.winner is None else "finished"


def summarise(match: Match) -> Summary:
    rules, end = match.rules, match.entries[-1].position
    return Summary(
        match.number,
        match.date,
        rules.game,
        rules.best_of,
        tuple(map(rules.side_name, Side)),
        tuple(rules.names[side::2] for side in Side),
        end.frames,
        end.match_winner,
        end.high_breaks,
        tuple(map(_result, match.frames)),
        _breaks(match),
    )


def from_json(stored: list[Any]) -> Summary:
    summary = Summary(*_as_tuple(stored))
    return summary._replace(
        frames=tuple(FrameResult(*frame) for frame in summary.frames),
        breaks=tuple(Break(*made) for made in summary.breaks),
    )


def _as_tuple(items: list[Any]) -> tuple[Any, ...]:
    """JSON gives back a list for every tuple."""
    return tuple([_as_tuple(item) if isinstance(item, list) else item for item in items])


def _result(frame: Frame) -> FrameResult:
    """The figures are those that the board kept as the frame was played."""
    last = frame.last_entry
    high_breaks = list(last.tally.high_breaks)
    # A stored tally may lack the black that levelled the scores, because a tie clears the break.
    for event in frame.events:
        if event.entry.position.is_tied and event.player is not None:
            high_breaks[event.player.side] = max(high_breaks[event.player.side], event.break_points)
    seconds = round(max(0, last.elapsed - last.tally.began_at))
    end = last.position
    return FrameResult(end.frame, end.scores, end.winner, tuple(high_breaks), last.tally.fouls, seconds)


def _breaks(match: Match) -> tuple[Break, ...]:
    made = [
        Break(visit.points, name, frame.last_entry.position.frame, "".join(map(str, visit.potted)))
        for frame in match.frames
        for visit in frame.visits
        if visit.points and visit.player is not None and (name := match.rules.names[visit.player])
    ]
    kept: list[Break] = []
    for one in sorted(made, key=lambda one: -one.points):
        if len(kept) < HIGH_BREAKS or all(one.name != other.name for other in kept):
            kept.append(one)
    return tuple(kept)
