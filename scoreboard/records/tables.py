"""Makes the rows of matches.csv, frames.csv and strokes.csv. Columns are public: add new ones at the end."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from scoreboard.files import csv_format
from scoreboard.files.csv_format import Row, text_cell
from scoreboard.records.match import Event, Match
from scoreboard.records.summary import FrameRow, Summary
from scoreboard.snooker import (
    Ball,
    Call,
    Concede,
    Correction,
    First,
    Foul,
    FreeBallPot,
    Order,
    Penalty,
    Player,
    Points,
    Pot,
    Rules,
    Won,
    Word,
)

COLUMNS = {
    "matches": "match date game best_of player_a player_b frames_a frames_b winner status"
    " high_break_a high_break_b seconds counts start_a start_b fixture event venue",
    "frames": "match frame date player_a player_b score_a score_b winner"
    " high_break_a high_break_b fouls_a fouls_b seconds",
    "strokes": "match frame visit seconds side player event ball points penalty break"
    " score_a score_b reds verdict source",
}
UNKNOWN = "unknown"

_BALLS = {ball: ball.word for ball in Ball}
_EVENTS: dict[object, str] = {
    Pot: "pot",
    FreeBallPot: "free ball pot",
    Points: "break",
    Foul: "foul",
    Penalty: "penalty",
    First: "first",
    Concede: "concede",
    Won: "won",
    Order: "order",
    Correction: "correction",
    Word.NO_POT: "no pot",
    Word.FREE: "free ball",
}


def header(table: str, *more: str) -> bytes:
    return csv_format.header([*COLUMNS[table].split(), *more])


def match_row(summary: Summary, *more: str) -> Row:
    """Makes a row of matches.csv. `more` are the cells of any columns that `header` was given."""
    sides = [text_cell(side) for side in summary.sides]
    winner = None if summary.winner is None else sides[summary.winner]
    return (
        *(summary.number, _date(summary), summary.game, summary.best_of, *sides),
        *(*summary.won, winner, summary.status, *summary.high_breaks, summary.seconds),
        *("yes" if summary.counts else "no", *summary.starts),
        *map(text_cell, (summary.fixture, summary.event, summary.venue, *more)),
    )


def frame_rows(summary: Summary, frames: Iterable[FrameRow], *more: str) -> Iterator[Row]:
    sides = [text_cell(side) for side in summary.sides]
    date, end = _date(summary), [text_cell(cell) for cell in more]
    for frame in frames:
        winner = None if frame.winner is None else sides[frame.winner]
        start = (summary.number, frame.frame, date, *sides)
        figures = (frame.high_break_a, frame.high_break_b, frame.fouls_a, frame.fouls_b, frame.seconds)
        yield (*start, *frame.scores, winner, *figures, *end)


def _date(summary: Summary) -> str:
    return text_cell(summary.date_text) or summary.date or UNKNOWN


def stroke_rows(match: Match) -> bytes:
    return csv_format.lines(_strokes(match))


def _strokes(match: Match) -> Iterator[Row]:
    rules = match.rules
    seats = {player: (player.side.name, text_cell(rules.name(player))) for player in rules.players}
    for frame in match.frames:
        for visit_number, visit in enumerate(frame.visits, 1):
            for event in visit.events:
                entry, position = event.entry, event.entry.position
                yield (
                    match.number,
                    position.frame,
                    visit_number,
                    round(event.seconds),
                    *_side_and_player(rules, seats, event),
                    _event(entry.call, position.counted),
                    _ball(event) if rules.is_snooker else "",
                    event.points,
                    event.penalty,
                    event.break_points,
                    *position.scores,
                    position.reds if position.counted else None,
                    text_cell(entry.verdict),
                    entry.source,
                )


def _side_and_player(rules: Rules, seats: dict[Player, tuple[str, str]], event: Event) -> tuple[str, str]:
    call = event.entry.call
    if isinstance(call, (Concede, Won)):
        return call.side.name, text_cell(rules.side_name(call.side))
    player = event.entry.position.striker if isinstance(call, (First, Order)) else event.player
    return ("", "") if player is None else seats[player]


def _ball(event: Event) -> str:
    if isinstance(event.entry.call, Pot):
        return _BALLS[event.entry.call.ball]
    return _BALLS[event.balls[0]] if event.balls else ""


@lru_cache(maxsize=256)
def _event(call: Call | None, is_counted: bool) -> str:
    if isinstance(call, Concede) and not is_counted:
        # Nobody knows that any ball was left, so the frame may well have been played out.
        return Word.END.value
    if isinstance(call, Word):
        return _EVENTS.get(call, call.value)
    return "miss" if isinstance(call, Foul) and call.miss else _EVENTS[type(call)]
