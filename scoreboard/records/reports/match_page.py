"""One match's page: the result, then each frame with its chart and every visit."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from scoreboard.records.reports.chart import chart
from scoreboard.records.reports.match import Event, Match, Visit
from scoreboard.records.reports.pages import render
from scoreboard.records.reports.summary import Summary
from scoreboard.snooker import (
    Concede,
    Correction,
    First,
    Foul,
    FreeBallPot,
    Penalty,
    Points,
    Pot,
    Rules,
    Word,
)
from scoreboard.wording import count

_WORDS = {
    Word.AGAIN: "Asked to play again",
    Word.REPLACE: "Balls replaced",
    Word.FREE: "Free ball",
    Word.LIFT: "Blocker lifted",
    Word.WARN: "Warned: another miss loses the frame",
    Word.RERACK: "Re-rack",
}


class Mark(NamedTuple):
    """One thing in a visit's row. A name stands apart from the words round it, so that it can be isolated."""

    kind: Literal["ball", "foul", "note", "verdict"]
    text: str
    name: str = ""
    text_after: str = ""


class VisitRow(NamedTuple):
    side: str
    """The side's letter in lower case, or empty if nobody was at the table."""
    player: str
    marks: list[Mark]
    points: int
    scores: tuple[int, int]


def match_page(match: Match, summary: Summary, board: str, index: str, sheet: str) -> bytes:
    """`index` and `sheet` are the paths to link to."""
    rules = match.rules
    frames = [
        (result, chart(frame, rules.starts), [_row(rules, visit) for visit in frame.visits])
        for frame, result in zip(match.frames, summary.frames, strict=True)
    ]
    return render(
        "match.html",
        summary=summary,
        frames=frames,
        starts=rules.starts,
        given_date=dict(rules.notes).get("Date"),
        notes=[value for tag, value in rules.notes if tag != "Date"],
        is_damaged=match.is_damaged,
        board=board,
        index=index,
        sheet=sheet,
    )


def _row(rules: Rules, visit: Visit) -> VisitRow:
    side, name = "", ""
    if visit.player is not None:
        side, name = visit.player.side.name.lower(), rules.name(visit.player)
    marks = [mark for event in visit.events for mark in _marks(rules, event)]
    return VisitRow(side, name, marks, visit.points, visit.events[-1].entry.position.scores)


def _marks(rules: Rules, event: Event) -> Iterator[Mark]:
    call, position = event.entry.call, event.entry.position
    if event.follows_gap:
        yield Mark("foul", "Log damaged here")
    if event.balls:
        yield from (Mark("ball", f"{ball:d}") for ball in event.balls)
        if isinstance(call, FreeBallPot):
            yield Mark("note", "free ball potted")
    elif isinstance(call, Foul):
        yield Mark("foul", _foul(call, event.penalty))
    elif call is not Word.NO_POT:
        yield _ruling(rules, event)
    if event.entry.verdict:
        yield Mark("verdict", event.entry.verdict)
    if isinstance(call, Foul) and position.warned and position.winner is not None:
        yield Mark("foul", "Frame forfeited")
    if position.is_tied:
        yield Mark("note", "Level: the black is re-spotted")


def _foul(foul: Foul, penalty: int) -> str:
    details = [
        f"{'Foul and a miss' if foul.miss else 'Foul'}, {penalty} away",
        f"{count(foul.reds, 'red')} lost" if foul.reds else "",
        "cue ball in hand" if foul.in_hand else "",
        "before the stroke" if foul.before_stroke else "",
    ]
    return ", ".join(filter(None, details))


def _ruling(rules: Rules, event: Event) -> Mark:
    match event.entry.call:
        case Pot(ball):
            return Mark("note", f"{ball.word.title()} potted, no score")
        case Points(value):
            return Mark("note", f"{value}, given as a number")
        case Penalty():
            return Mark("note", f"Penalty against the opponent, {event.penalty}")
        case First(player):
            return Mark("note", "", rules.name(player), " plays first")
        case Concede(side):
            return Mark("note", "Conceded by ", rules.side_name(side))
        case Correction():
            return Mark("note", "Board corrected")
        case call:
            assert isinstance(call, Word)
            return Mark("note", _WORDS[call])
