"""All that the club's reports need of a match. The summary cache keeps it."""

import json
from collections import Counter
from typing import NamedTuple

from scoreboard.journal.amendments import is_solo
from scoreboard.model.typed_results import how_typed
from scoreboard.records.match import Frame, Match
from scoreboard.snooker import Player, Side

HIGH_BREAKS = 10
PLAYERS_BREAKS = 5
NOTABLE_BREAK = 20

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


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
    """Empty for a player with no name."""
    seat: int
    """As in `Player`, so `seat % 2` is the side."""
    frame: int
    visit: int
    balls: str


class Summary(NamedTuple):
    """A match as it was amended. Each pair is side A's, then side B's."""

    number: int
    match_id: str
    board: str
    """The name of its board's folder. It is empty until a download has gathered the match."""
    date: str | None
    """As "2026-03-14 19:30", or "2026-03-14"."""
    date_text: str
    """A `Date` tag that could not be read as a date, and is shown in its place."""
    game: str
    best_of: int
    play_all: int
    aggregate: bool
    fixture: str
    event: str
    venue: str
    typed: str
    """`WALKOVER` or `TYPED_IN`, for a result that was not played on the board."""
    counts: bool
    winner: int | None
    is_over: bool
    """With no `winner`, it was drawn."""
    sides: tuple[str, ...]
    """As played, for the spreadsheets: "Ada & Cy", or "Player A"."""
    teams: tuple[str, ...]
    starts: tuple[int, ...]
    won: tuple[int, ...]
    points: tuple[int, ...]
    """Over the match so far, with the starts."""
    high_breaks: tuple[int, ...]
    names: tuple[tuple[str, ...], ...]
    """Each side's players, and "" for one with no name. `Aliases` brings these and the breaks' up to date."""
    ratings: tuple[tuple[int, ...], ...]
    """In the same shape as `names`."""
    frames: tuple[FrameResult, ...]
    breaks: tuple[Break, ...]
    """Highest first: all of 20 or more, and any others that the records can use."""

    @property
    def seconds(self) -> int:
        return sum(frame.seconds for frame in self.frames)

    @property
    def status(self) -> str:
        if self.is_over:
            return "finished"
        return "unfinished" if self.best_of or self.play_all else "open-ended"

    @property
    def is_drawn(self) -> bool:
        return self.is_over and self.winner is None

    def shown(self, side: int) -> list[str]:
        """The side's players, with "Player A" for one who has no name."""
        return [
            name or f"Player {Player(side + 2 * place).name}" for place, name in enumerate(self.names[side])
        ]


_FIRST_PAIR = Summary._fields.index("sides")


class Result(NamedTuple):
    won: tuple[int, ...]
    winner: int | None
    is_over: bool


def summarise(match: Match) -> Summary:
    rules, end = match.rules, match.entries[-1].position
    notes, winners = dict(rules.notes), dict(match.amendment.winners)
    names = tuple(rules.names[side::2] for side in Side)
    return Summary(
        number=match.number,
        match_id=match.journal.match_id,
        board="",
        date=match.date,
        date_text=match.date_text,
        game=rules.game,
        best_of=rules.best_of,
        play_all=rules.play_all,
        aggregate=rules.aggregate,
        fixture=rules.fixture,
        event=notes.get("Event", ""),
        venue=notes.get("Venue", ""),
        typed=how_typed(rules),
        counts=match.amendment.counts is not False and not is_solo(*names),
        sides=tuple(map(rules.side_name, Side)),
        teams=rules.teams,
        starts=rules.starts,
        points=_points(match),
        high_breaks=end.high_breaks,
        names=names,
        ratings=tuple(rules.ratings[: len(rules.names)][side::2] for side in Side),
        frames=tuple(_frame_result(frame, winners) for frame in match.frames),
        breaks=_breaks(match),
        **result_of(match)._asdict(),
    )


def pack(summary: Summary) -> bytes:
    """A quarter of the size that it has in memory, and one line."""
    return _encode(summary).encode()


def unpack(packed: bytes) -> Summary:
    *fields, names, ratings, frames, breaks = json.loads(packed)
    # JSON gives back a list for every tuple.
    return Summary._make(
        [
            *fields[:_FIRST_PAIR],
            *map(tuple, fields[_FIRST_PAIR:]),
            tuple(map(tuple, names)),
            tuple(map(tuple, ratings)),
            tuple(
                [
                    FrameResult(frame, tuple(scores), winner, tuple(high_breaks), tuple(fouls), seconds)
                    for frame, scores, winner, high_breaks, fouls, seconds in frames
                ]
            ),
            tuple(map(Break._make, breaks)),
        ]
    )


def result_of(match: Match) -> Result:
    """The board's own result, unless a frame's winner was amended."""
    rules, end = match.rules, match.entries[-1].position
    if not match.amendment.winners:
        return Result(end.frames, end.match_winner, end.match_over)
    won = _amended_frames(match)
    is_over = sum(won) >= rules.play_all if rules.play_all else 0 < rules.best_of < 2 * max(won)
    a, b = end.points if rules.play_all and rules.aggregate else won
    leader = Side.A if a > b else Side.B
    return Result(won, leader if is_over and a != b else None, is_over)


def _amended_frames(match: Match) -> tuple[int, ...]:
    end = match.entries[-1].position
    ends = [frame.last_entry.position for frame in match.frames]
    winners = {one.frame: one.winner for one in ends if one.winner is not None}
    # In a damaged journal, the score in frames may hold wins whose lines are lost.
    lost = Counter({side: end.frames[side] for side in Side}) - Counter(winners.values())
    for frame, side in match.amendment.winners:
        # UNDO may since have taken the frame back.
        if frame <= ends[-1].frame:
            if frame not in winners and frame < end.frame:
                lost -= Counter([side if lost[side] else side.other])
            winners[frame] = side
    won = lost + Counter(winners.values())
    return tuple(won[side] for side in Side)


def _points(match: Match) -> tuple[int, ...]:
    if match.journal.format > 1:
        return match.entries[-1].position.points
    # The first release kept no running total.
    return tuple(sum(frame.last_entry.position.scores[side] for frame in match.frames) for side in Side)


def _frame_result(frame: Frame, amended_winners: dict[int, Side]) -> FrameResult:
    """The figures are those that the board kept as the frame was played."""
    last = frame.last_entry
    high_breaks = list(last.tally.high_breaks)
    # A stored tally may lack the black that levelled the scores, because a tie clears the break.
    for event in frame.events:
        if event.entry.position.is_tied and event.player is not None:
            high_breaks[event.player.side] = max(high_breaks[event.player.side], event.break_points)
    end = last.position
    winner = amended_winners.get(end.frame, end.winner)
    return FrameResult(
        end.frame, end.scores, winner, tuple(high_breaks), last.tally.fouls, round(frame.seconds)
    )


def _breaks(match: Match) -> tuple[Break, ...]:
    made = [
        Break(
            visit.points,
            match.rules.names[visit.player],
            visit.player,
            frame.last_entry.position.frame,
            number,
            "".join(map(str, visit.potted)),
        )
        for frame in match.frames
        for number, visit in enumerate(frame.visits, 1)
        if visit.points and visit.player is not None
    ]
    kept = []
    named: Counter[str] = Counter()
    for one in sorted(made, key=lambda one: -one.points):
        may_be_a_record = named.total() < HIGH_BREAKS or named[one.name] < PLAYERS_BREAKS
        if one.points >= NOTABLE_BREAK or (one.name and may_be_a_record):
            kept.append(one)
            named.update(filter(None, [one.name]))
    return tuple(kept)
