"""Works out a competition's rounds, tables and champion from its draw and its results.

Everything here is a pure function, so two boards that hold the same facts cannot disagree. Entrants are
compared as plain text: the caller has already settled who is who. A result is never placed in a round.
It belongs to whichever tie has its two entrants, so boards may hear of the rounds in any order.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations
from typing import NamedTuple

from scoreboard.model.competition import KNOCKOUT, LEAGUE, Competition, Format, Result

NOT_ENTERED = "They are not both entered"
NOT_DRAWN = "They do not meet in the draw as it stands"
DECIDED = "Their tie already has a result"
WAITING = "It waits for the result of an earlier round"
MET_ENOUGH = "They have already met as often as the league allows"
LEVEL = "It was drawn, so the tie must be played again"


class Tie(NamedTuple):
    """Two entrants' place in a round. One who is not known yet is `None`, and so is a bye's `b`."""

    a: str | None
    b: str | None
    result: Result | None = None
    is_bye: bool = False

    @property
    def winner(self) -> str | None:
        return self.a if self.is_bye else self.result.winner if self.result else None


class Row(NamedTuple):
    """One entrant's line in a table."""

    name: str
    played: int
    won: int
    drawn: int
    lost: int
    points: int
    frames_for: int
    frames_against: int

    @property
    def merit(self) -> tuple[int, int, int]:
        return self.points, self.won, self.frames_for - self.frames_against


class Standing(NamedTuple):
    rounds: list[list[Tie]]
    """A league has none."""
    tables: list[list[Row]]
    """A table for each box. A knockout has none."""
    counted: list[Result]
    left_out: list[tuple[Result, str]]
    """Each result that does not count, with the reason."""
    is_over: bool
    champion: str | None
    repeats: int = 0
    """How many of a league's results were only another report of a night that is counted."""

    @property
    def open_ties(self) -> list[tuple[str, str]]:
        ties = (tie for ties in self.rounds for tie in ties)
        return [(tie.a, tie.b) for tie in ties if tie.a and tie.b and not tie.result]


def standing_of(competition: Competition, played: Sequence[Result]) -> Standing:
    """Works out how a competition stands. `played` has the boards' results, in the order of play.

    Where a tie has several results, the first stands, and the owner's word comes before the boards'.
    """
    entered = set(competition.entrants)
    to_win = competition.format.frames_to_win
    sources = (competition.given, competition.imported, played)
    every = _each_night_once(*sources) if competition.kind == LEAGUE else list(chain(*sources))
    results, strangers = [], []
    for result in every:
        if len(result.pair & entered) < 2:
            strangers.append((result, NOT_ENTERED))
        else:
            results.append(result._replace(frames=(to_win, 0)) if result.is_walkover else result)
    work_out = {KNOCKOUT: _knockout, LEAGUE: _league}.get(competition.kind, _round_robin)
    standing = work_out(competition, results)
    repeats = sum(map(len, sources)) - len(every)
    return standing._replace(left_out=standing.left_out + strangers, repeats=repeats)


def _each_night_once(*sources: Sequence[Result]) -> list[Result]:
    """Joins the lists of a league's results, any two of which may report the same night.

    Results in different lists are one night if they have the same home team, away team and frames. Those
    in one list are always different nights, since two teams may meet again and get the same score.
    """
    nights: dict[object, Result] = {}
    for results in sources:
        seen: Counter[object] = Counter()
        for result in results:
            score = result.home, result.away, result.frames
            seen[score] += 1
            # The board's own report comes last and so is kept, because it has the aggregate and a page.
            nights[score, seen[score]] = result
    return list(nights.values())


def _knockout(competition: Competition, results: list[Result]) -> Standing:
    deciding = _first_of_each_pair([result for result in results if result.winner])

    def paired(entrants: Sequence[str | None]) -> list[Tie]:
        pairs = zip(entrants[::2], entrants[1::2], strict=True)
        return [Tie(a, b, deciding.get(frozenset((a, b)))) for a, b in pairs]

    entrants = competition.entrants
    byes = 2 ** (len(entrants) - 1).bit_length() - len(entrants)
    rounds = [[Tie(name, None, is_bye=True) for name in entrants[:byes]] + paired(entrants[byes:])]
    while len(rounds[-1]) > 1:
        rounds.append(paired([tie.winner for tie in rounds[-1]]))

    counted = [tie.result for ties in rounds for tie in ties if tie.result]
    decided = {result.pair for result in counted}
    knocked_out = {name for result in counted for name in result.pair if name != result.winner}
    left_out = []
    for result in _all_but(results, counted):
        if not result.winner:
            # A drawn match is worth a word only until it has been played again.
            left_out += [] if result.pair in decided else [(result, LEVEL)]
        elif result.pair in decided:
            left_out.append((result, DECIDED))
        else:
            left_out.append((result, NOT_DRAWN if result.pair & knocked_out else WAITING))
    champion = rounds[-1][0].winner
    return Standing(rounds, [], counted, left_out, champion is not None, champion)


def _round_robin(competition: Competition, results: list[Result]) -> Standing:
    deciding = _first_of_each_pair(results)
    boxes = boxes_of(competition.entrants, competition.boxes)
    rounds: list[list[Tie]] = []
    for box in boxes:
        for number, pairs in enumerate(_all_play_all(box)):
            if number == len(rounds):
                rounds.append([])
            rounds[number] += [Tie(a, b, deciding.get(frozenset((a, b)))) for a, b in pairs]

    counted = [tie.result for ties in rounds for tie in ties if tie.result]
    decided = {result.pair for result in counted}
    left_out = [(one, DECIDED if one.pair in decided else NOT_DRAWN) for one in _all_but(results, counted)]
    rows = _rows(competition, counted)
    tables = [_in_order([rows[name] for name in box]) for box in boxes]
    is_over = len(counted) == sum(map(len, rounds))
    return Standing(rounds, tables, counted, left_out, is_over, _leader(tables) if is_over else None)


def _league(competition: Competition, results: list[Result]) -> Standing:
    meetings = competition.format.meetings
    met: Counter[frozenset[str]] = Counter()
    counted, left_out = [], []
    for result in results:
        met[result.pair] += 1
        if meetings and met[result.pair] > meetings:
            left_out.append((result, MET_ENOUGH))
        else:
            counted.append(result)
    tables = [_in_order(list(_rows(competition, counted).values()))]
    pairs = combinations(competition.entrants, 2)
    is_over = meetings > 0 and all(met[frozenset(pair)] >= meetings for pair in pairs)
    return Standing([], tables, counted, left_out, is_over, _leader(tables) if is_over else None)


def boxes_of(entrants: Sequence[str], boxes: int) -> list[Sequence[str]]:
    """Cuts the draw into boxes from the top. Where they cannot be equal, the first are larger by one."""
    size, larger = divmod(len(entrants), boxes)
    starts = [box * size + min(box, larger) for box in range(boxes + 1)]
    return [entrants[starts[box] : starts[box + 1]] for box in range(boxes)]


def _all_play_all(box: Sequence[str]) -> Iterator[list[tuple[str, str]]]:
    """Yields each round's pairs. The entrants sit round a table, and all but the first move up each time."""
    # With an odd number, whoever faces the empty seat has the round off.
    seats = [*box, ""] if len(box) % 2 else list(box)
    for _ in range(len(seats) - 1):
        facing = ((seats[at], seats[-1 - at]) for at in range(len(seats) // 2))
        yield [(a, b) for a, b in facing if a and b]
        seats.insert(1, seats.pop())


def _first_of_each_pair(results: list[Result]) -> dict[frozenset[str | None], Result]:
    return {result.pair: result for result in reversed(results)}


def _all_but(results: list[Result], counted: list[Result]) -> list[Result]:
    """Leaves out each counted result once, since two results may be exactly alike."""
    return list((Counter(results) - Counter(counted)).elements())


def _rows(competition: Competition, results: list[Result]) -> dict[str, Row]:
    figures = {name: [0] * (len(Row._fields) - 1) for name in competition.entrants}
    for result in results:
        for side, name in enumerate((result.home, result.away)):
            one = _row_of_result(competition.format, result, side, name)
            figures[name] = [total + more for total, more in zip(figures[name], one[1:], strict=True)]
    return {name: Row(name, *totals) for name, totals in figures.items()}


def _row_of_result(format: Format, result: Result, side: int, name: str) -> Row:
    won, drawn = result.winner == name, result.winner is None
    frames, against = result.frames[side], result.frames[1 - side]
    points = format.for_win * won if format.for_win else frames
    points += format.for_draw * drawn
    points += format.for_aggregate * (result.aggregate[side] > result.aggregate[1 - side])
    return Row(name, 1, won, drawn, not won and not drawn, points, frames, against)


def _in_order(rows: list[Row]) -> list[Row]:
    """Sorts by points, matches won and frame difference. Those who are level on all three stay as drawn."""
    return sorted(rows, key=lambda row: row.merit, reverse=True)


def _leader(tables: list[list[Row]]) -> str | None:
    """Returns whoever is alone at the top. Boxes have a leader each, and so no one champion."""
    first, *others = tables[0]
    is_alone = len(tables) == 1 and all(row.merit < first.merit for row in others)
    return first.name if is_alone else None


def round_names(rounds: int) -> list[str]:
    """Names a knockout's rounds, the first of which has any byes."""
    last = ["Quarter-finals", "Semi-finals", "Final"][-rounds:]
    return [f"Round {number + 1}" for number in range(rounds - len(last))] + last
