"""Sums a match up as the rows that the index keeps: its result, its frames and its breaks."""

from collections import Counter
from typing import NamedTuple

from scoreboard.journal.amendments import is_solo
from scoreboard.model.scores import MatchScore, match_score
from scoreboard.model.typed_results import how_typed
from scoreboard.records.match import Frame, Match
from scoreboard.snooker import Player, Side

HIGH_BREAKS = 10
PLAYERS_BREAKS = 5
NOTABLE_BREAK = 20
AMENDED = "amended"
PARTNERS = "\n"
"""What stands between a side's two names when they are one text. A name is never more than one line."""


class Summary(NamedTuple):
    """A match as it was amended, and a row of the table `match`. The properties pair side A's with B's."""

    number: int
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
    status: str
    """"finished", "unfinished" or "open-ended". A finished match with no `winner` was drawn."""
    remark: str
    """What must be said beside a score that would otherwise pass for a plain win as it was played."""
    seconds: int
    names_a: str
    """The side's players, with "" for one who has no name. Each is a `reference` until `Aliases.join`."""
    names_b: str
    team_a: str
    team_b: str
    start_a: int
    start_b: int
    frames_a: int
    frames_b: int
    points_a: int
    """Over the match so far, with the starts."""
    points_b: int
    high_break_a: int
    high_break_b: int
    side_a: str
    """As played, for the spreadsheets: "Ada & Cy", or "Player A"."""
    side_b: str
    is_snooker: bool
    practice: str
    """The routine, if this is a session of practice. Side A's points are then those of all its attempts."""
    attempts: int
    board: str = ""

    @property
    def names(self) -> tuple[list[str], list[str]]:
        return self.names_a.split(PARTNERS), self.names_b.split(PARTNERS)

    @property
    def is_amended(self) -> bool:
        return self.remark.endswith(AMENDED)

    @property
    def sides(self) -> tuple[str, str]:
        return self.side_a, self.side_b

    @property
    def teams(self) -> tuple[str, str]:
        return self.team_a, self.team_b

    @property
    def starts(self) -> tuple[int, int]:
        return self.start_a, self.start_b

    @property
    def won(self) -> tuple[int, int]:
        return self.frames_a, self.frames_b

    @property
    def score(self) -> tuple[int, int]:
        """Gives the frames won or, for a single game of billiards, its points."""
        is_one_game = not self.is_snooker and max(self.best_of, self.play_all) == 1 and not self.typed
        return (self.points_a, self.points_b) if is_one_game else self.won

    @property
    def high_breaks(self) -> tuple[int, int]:
        return self.high_break_a, self.high_break_b

    def shown(self, side: int) -> list[str]:
        return shown_names(self.names_b if side else self.names_a, side)


class FrameRow(NamedTuple):
    """A row of the table `frame`, with the figures that the board kept as the frame was played."""

    frame: int
    score_a: int
    score_b: int
    winner: int | None
    is_finished: bool
    """With no `winner`, it ended level."""
    high_break_a: int
    high_break_b: int
    fouls_a: int
    fouls_b: int
    seconds: int

    @property
    def scores(self) -> tuple[int, int]:
        return self.score_a, self.score_b


class Break(NamedTuple):
    """A row of the table `break`."""

    points: int
    name: str
    """A `reference`, which is empty for a player with no name."""
    seat: int
    """As in `Player`, so `seat % 2` is the side."""
    frame: int
    visit: int
    balls: str


def shown_names(names: str, side: int) -> list[str]:
    """Returns a side's players, with "Player A" for one who has no name."""
    seats = enumerate(names.split(PARTNERS))
    return [name or f"Player {Player(side + 2 * place).name}" for place, name in seats]


def score_of(match: Match) -> MatchScore:
    ends = [frame.last_entry for frame in match.frames]
    return match_score(match.rules, ends, dict(match.amendment.winners))


def summarise(match: Match) -> Summary:
    rules, end, score = match.rules, match.entries[-1].position, score_of(match)
    notes = dict(rules.notes)
    names_a, names_b = (match.references[side::2] for side in Side)
    points_a, points_b = _points(match)
    status = (
        "finished" if score.is_over else "unfinished" if rules.best_of or rules.play_all else "open-ended"
    )
    is_amended = match.amendment.players or match.amendment.winners
    remarks = (_remark(score) if score.is_over else status, AMENDED if is_amended else "")
    return Summary(
        number=match.number,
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
        counts=match.amendment.counts is not False and not is_solo(names_a, names_b),
        winner=score.winner,
        status=status,
        remark=", ".join(filter(None, remarks)),
        seconds=sum(round(frame.seconds) for frame in match.frames),
        names_a=PARTNERS.join(names_a),
        names_b=PARTNERS.join(names_b),
        team_a=rules.teams[Side.A],
        team_b=rules.teams[Side.B],
        start_a=rules.starts[Side.A],
        start_b=rules.starts[Side.B],
        frames_a=score.won[Side.A],
        frames_b=score.won[Side.B],
        points_a=points_a,
        points_b=points_b,
        high_break_a=end.high_breaks[Side.A],
        high_break_b=end.high_breaks[Side.B],
        side_a=rules.side_name(Side.A),
        side_b=rules.side_name(Side.B),
        is_snooker=rules.is_snooker,
        practice=rules.practice,
        attempts=end.attempts,
    )


def _remark(score: MatchScore) -> str:
    if score.winner is None:
        return "drawn"
    return "decided on aggregate" if score.won[score.winner] <= score.won[score.winner.other] else ""


def _points(match: Match) -> tuple[int, ...]:
    if match.journal.format > 1:
        return match.entries[-1].position.points
    # Format 1 has no running total.
    return tuple(sum(frame.last_entry.position.scores[side] for frame in match.frames) for side in Side)


def frame_results(match: Match) -> list[FrameRow]:
    results = []
    for frame, score in zip(match.frames, score_of(match).frames, strict=True):
        figures = (*_high_breaks(frame), *frame.last_entry.tally.fouls, round(frame.seconds))
        results.append(FrameRow(score.frame, *score.scores, score.winner, score.is_finished, *figures))
    return results


def _high_breaks(frame: Frame) -> tuple[int, int]:
    best = list(frame.last_entry.tally.high_breaks)
    # A stored tally may lack the black that levelled the scores, because a tie clears the break.
    for event in frame.events:
        if event.break_points and event.entry.position.is_tied and event.player is not None:
            best[event.player.side] = max(best[event.player.side], event.break_points)
    return best[Side.A], best[Side.B]


def notable_breaks(match: Match) -> list[Break]:
    """Returns the breaks of 20 or more, and any lower ones that a list of high breaks could use."""
    visits = [
        (visit, visit.player, frame.last_entry.position.frame, number)
        for frame in match.frames
        for number, visit in enumerate(frame.visits, 1)
        if visit.points and visit.player is not None
    ]
    kept, names = [], match.references
    by_name: Counter[str] = Counter()
    for visit, player, frame, number in sorted(visits, key=lambda one: -one[0].points):
        name = names[player]
        may_be_listed = name and (by_name[name] < PLAYERS_BREAKS or by_name.total() < HIGH_BREAKS)
        if visit.points >= NOTABLE_BREAK or may_be_listed:
            kept.append(Break(visit.points, name, player, frame, number, "".join(map(str, visit.potted))))
            if name:
                by_name[name] += 1
    return kept
