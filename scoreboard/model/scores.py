"""Works out a match's score with its amendments, and a team night's score.

The keys, the command line and the pages all call these functions, so they cannot disagree.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from scoreboard.model.storage import Entry
from scoreboard.snooker import Position, Rules, Side, Word


class FrameScore(NamedTuple):
    frame: int
    scores: tuple[int, int]
    winner: Side | None
    is_finished: bool
    """A frame that is finished with no `winner` ended level, and counts only for its points."""


class MatchScore(NamedTuple):
    frames: tuple[FrameScore, ...]
    won: tuple[int, int]
    winner: Side | None
    is_over: bool
    """A match that is over with no `winner` was drawn."""


class NightScore(NamedTuple):
    """A team night's totals. Each pair is the home team's figure, and then the away team's."""

    frames: tuple[int, int]
    points: tuple[int, int]


def frame_ends(last: Entry, entry: Callable[[int], Entry]) -> list[Entry]:
    """Returns the last entry of each frame in which anything was played, up to `last` and in order."""
    ends = [last]
    while ends[-1].tally.last_frame:
        ends.append(entry(ends[-1].tally.last_frame))
    return [end for end in reversed(ends) if end.call not in (None, Word.NEXT_FRAME)]


def match_score(rules: Rules, ends: Sequence[Entry], winners: Mapping[int, Side]) -> MatchScore:
    """Returns the board's own result, but for the frames that amendments have given to `winners`.

    `ends` has the last entry of each frame, in order.
    """
    if not ends:
        return MatchScore((), (0, 0), None, False)
    played = [end.position for end in ends]
    frames = tuple(_frame_score(one, winners.get(one.frame)) for one in played)
    last = played[-1]
    if not winners:
        return MatchScore(frames, last.frames, last.match_winner, last.match_over)
    won = _frames_won(played, winners)
    level = sum(one.is_finished and one.winner is None for one in frames)
    is_over = sum(won) + level >= rules.play_all if rules.play_all else 0 < rules.best_of < 2 * max(won)
    a, b = last.points if rules.play_all and rules.aggregate else won
    leader = Side.A if a > b else Side.B
    return MatchScore(frames, won, leader if is_over and a != b else None, is_over)


def _frame_score(end: Position, amended: Side | None) -> FrameScore:
    if amended is not None:
        return FrameScore(end.frame, end.scores, amended, is_finished=True)
    return FrameScore(end.frame, end.scores, end.winner, is_finished=end.frame_over)


def _frames_won(played: Sequence[Position], amended: Mapping[int, Side]) -> tuple[int, int]:
    last = played[-1]
    winners = {one.frame: one.winner for one in played if one.winner is not None}
    # In a damaged journal, the score in frames may include wins whose lines are lost.
    lost_wins = Counter({side: last.frames[side] for side in Side}) - Counter(winners.values())
    for frame, side in amended.items():
        # UNDO may have taken the frame back since it was amended.
        if frame <= last.frame:
            if frame not in winners and frame < last.frame:
                lost_wins -= Counter([side if lost_wins[side] else side.other])
            winners[frame] = side
    won = lost_wins + Counter(winners.values())
    return won[Side.A], won[Side.B]


def sides_of_teams(teams: Sequence[str], in_match: Sequence[str]) -> tuple[Side, Side]:
    """Returns each of a night's teams' side in one match, which may have the teams the other way round."""
    ours, theirs = ([team.casefold() for team in pair] for pair in (teams, in_match))
    return (Side.B, Side.A) if theirs != ours and theirs[::-1] == ours else (Side.A, Side.B)


def night_score(
    teams: Sequence[str], matches: Iterable[tuple[Sequence[str], Iterable[FrameScore]]]
) -> NightScore:
    """Adds up the finished frames of a night. Each match is given as its own teams, and its frames."""
    won, points = [0, 0], [0, 0]
    for in_match, frames in matches:
        sides = sides_of_teams(teams, in_match)
        for frame in frames:
            if frame.winner is not None:
                won[sides.index(frame.winner)] += 1
            if frame.is_finished:
                for team, side in enumerate(sides):
                    points[team] += frame.scores[side]
    return NightScore((won[0], won[1]), (points[0], points[1]))
