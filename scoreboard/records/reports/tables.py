"""The rows of matches.csv, frames.csv and strokes.csv. Columns are public: add new ones at the end."""

from scoreboard.records.csv_format import BOM, row, text_cell
from scoreboard.records.reports.match import Match
from scoreboard.records.reports.summary import Summary
from scoreboard.snooker import Call, Concede, Correction, First, Foul, FreeBallPot, Penalty, Pot, Word

COLUMNS = {
    "matches": "match date game best_of player_a player_b frames_a frames_b winner status"
    " high_break_a high_break_b seconds",
    "frames": "match frame date player_a player_b score_a score_b winner"
    " high_break_a high_break_b fouls_a fouls_b seconds",
    "strokes": "match frame visit seconds side player event ball points penalty break"
    " score_a score_b reds verdict source",
}
UNKNOWN = "unknown"

_EVENTS: dict[object, str] = {
    Pot: "pot",
    FreeBallPot: "free ball pot",
    Foul: "foul",
    Penalty: "penalty",
    First: "first",
    Concede: "concede",
    Correction: "correction",
    Word.NO_POT: "no pot",
    Word.FREE: "free ball",
}


def header(table: str) -> bytes:
    return (BOM + row(COLUMNS[table].split())).encode()


def match_row(summary: Summary) -> bytes:
    sides = [text_cell(side) for side in summary.sides]
    winner = None if summary.winner is None else sides[summary.winner]
    start = (summary.number, summary.date or UNKNOWN, summary.game, summary.best_of, *sides)
    return row((*start, *summary.won, winner, summary.status, *summary.high_breaks, summary.seconds)).encode()


def frame_rows(summary: Summary) -> bytes:
    sides = [text_cell(side) for side in summary.sides]
    rows = []
    for frame in summary.frames:
        winner = None if frame.winner is None else sides[frame.winner]
        start = (summary.number, frame.frame, summary.date or UNKNOWN, *sides)
        rows.append(row((*start, *frame.scores, winner, *frame.high_breaks, *frame.fouls, frame.seconds)))
    return "".join(rows).encode()


def stroke_rows(match: Match) -> bytes:
    rules = match.rules
    players = {player: f"{player.side.name},{text_cell(rules.name(player))}" for player in rules.players}
    rows = []
    for frame in match.frames:
        for number, visit in enumerate(frame.visits, 1):
            for entry, player, balls, penalty, break_points, _ in visit.events:
                call, position = entry.call, entry.position
                if isinstance(call, Concede):
                    who = f"{call.side.name},{text_cell(rules.side_name(call.side))}"
                else:
                    player = call.player if isinstance(call, First) else player
                    who = "," if player is None else players[player]
                ball = call.ball.word if isinstance(call, Pot) else balls[0].word if balls else ""
                rows.append(
                    f"{match.number},{position.frame},{number},{entry.elapsed:.0f},{who},{_event(call)},{ball},"
                    f"{sum(balls)},{penalty},{break_points},{position.scores[0]},{position.scores[1]},"
                    f"{position.reds},{entry.verdict and text_cell(entry.verdict)},{entry.source}\r\n"
                )
    return "".join(rows).encode()


def _event(call: Call | None) -> str:
    if isinstance(call, Word):
        return _EVENTS.get(call, call.value)
    return "miss" if isinstance(call, Foul) and call.miss else _EVENTS[type(call)]
