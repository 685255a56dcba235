"""Draws one match's page: the result, then each frame with its chart and every visit."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from scoreboard.geometry.plan import plan
from scoreboard.geometry.svg import plan_svg
from scoreboard.model.typed_results import as_played
from scoreboard.model.wording import count, listed
from scoreboard.records import todays_names
from scoreboard.records.aliases import Aliases
from scoreboard.records.changes import Phrase, changes, side_phrase
from scoreboard.records.chart import chart
from scoreboard.records.match import Event, Match, PlayedVisit
from scoreboard.records.pages import render
from scoreboard.records.summary import Summary, frame_results, summarise
from scoreboard.snooker import (
    Ball,
    Concede,
    Correction,
    First,
    Foul,
    FreeBallPot,
    Order,
    Penalty,
    Player,
    Points,
    Position,
    Pot,
    Rules,
    Side,
    Won,
    Word,
)
from scoreboard.snooker.calls import is_stroke

_RULINGS = {
    Word.FREE: "Free ball",
    Word.LIFT: "Blocker lifted",
    Word.WARN: "Warned: another miss loses the frame",
    Word.RERACK: "Re-rack",
    Word.STALEMATE: "Stalemate: the black is spotted again",
    Word.HAND: "Took the cue ball in hand",
    Word.TIME: "Time",
    Word.END: "End of play",
}


class Mark(NamedTuple):
    """One thing in a visit's row."""

    kind: Literal["ball", "foul", "note", "aside", "verdict"]
    phrase: Phrase


_BALL_MARKS = {ball: Mark("ball", (f"{ball:d}",)) for ball in Ball}


class VisitRow(NamedTuple):
    number: int
    player: Player | None
    marks: tuple[Mark, ...]
    points: int
    scores: tuple[int, int]
    plans: list[tuple[str, str]]
    """For a failure to hit that a camera saw, the plan as SVG and the easiest way in words."""


def match_page(match: Match, aliases: Aliases, board: str, sheet: str) -> bytes:
    """Draws the page. `sheet` is the file name of the match's sheet, which it links to."""
    if aliases.initials:
        match = todays_names.in_match(match, aliases.as_played)
    summary = aliases.join(summarise(match))
    if summary.practice:
        return _session_page(match, summary, board, sheet)
    frames = [
        (
            result,
            frame.last_entry.position.winner,
            chart(frame, match.rules.starts),
            [_row(match, number, visit) for number, visit in enumerate(frame.visits, 1) if _is_keyed(visit)],
        )
        for frame, result in zip(match.frames, frame_results(match), strict=True)
    ]
    rules = match.rules
    pieces = render(
        "match.html",
        summary=summary,
        played_as=[[rules.name(player) for player in rules.players[side::2]] for side in Side],
        seats={player: rules.name(player) for player in rules.players},
        frames=frames,
        notes=[
            *_limits(rules),
            *filter(None, [rules.fixture]),
            *(text for tag, text in (as_played(rules) if summary.typed else rules).notes if tag != "Date"),
        ],
        changes=list(changes(match)),
        is_solo=not summary.counts and match.amendment.counts is not False,
        is_damaged=match.is_damaged,
        losses=match.journal.losses,
        board=board,
        root="../../",
        sheet=sheet,
    )
    return b"".join(pieces)


def _session_page(match: Match, summary: Summary, board: str, sheet: str) -> bytes:
    visits = (visit for frame in match.frames for visit in frame.visits)
    attempts = [
        _row(match, 0, one) for one in visits if any(is_stroke(event.entry.call) for event in one.events)
    ]
    pieces = render(
        "session.html",
        summary=summary,
        attempts=attempts,
        is_damaged=match.is_damaged,
        board=board,
        root="../../",
        sheet=sheet,
    )
    return b"".join(pieces)


def _limits(rules: Rules) -> Iterator[str]:
    if rules.target:
        yield f"{rules.target} up"
    if rules.frame_clock:
        yield f"{rules.frame_clock} min a {rules.unit}"
    if rules.shot_clock:
        yield f"{rules.shot_clock} s a shot"


def _is_keyed(visit: PlayedVisit) -> bool:
    """Tells a visit that somebody keyed from one that the board put in to bring the next player on."""
    return any(event.follows_gap or not _is_inferred_turn(event) for event in visit.events)


def _is_inferred_turn(event: Event) -> bool:
    return event.entry.call is Word.UNCOUNTED or (event.entry.call is Word.NO_POT and event.entry.is_inferred)


def _is_markers(event: Event) -> bool:
    """Tells whether a marker keyed it, so that no stroke can have come between it and the one before."""
    return not (event.entry.is_inferred or event.entry.is_claimed or event.entry.source == "pocket")


def _row(match: Match, number: int, visit: PlayedVisit) -> VisitRow:
    marks = tuple([mark for event in visit.events for mark in _marks(match, event)])
    seen = [event.entry.evidence for event in visit.events if event.entry.evidence]
    plans = [(plan_svg(plan(one.layout, one.route)), one.way.words) for one in seen]
    return VisitRow(number, visit.player, marks, visit.points, visit.events[-1].entry.position.scores, plans)


def _marks(match: Match, event: Event) -> Iterator[Mark]:
    call, position = event.entry.call, event.entry.position
    if event.follows_gap:
        yield Mark("foul", ("Log damaged here",))
    elif Word.AGAIN in event.before.offers and (is_stroke(call) or call is Word.LIFT) and _is_markers(event):
        yield Mark("note", ("Played on",))
        if call is Word.NO_POT:
            yield Mark("aside", ("No pot",))
    if event.balls:
        yield from map(_BALL_MARKS.__getitem__, event.balls)
        if isinstance(call, FreeBallPot):
            yield Mark("note", ("free ball potted",))
    elif isinstance(call, Foul):
        yield Mark("foul", (_foul(call, event.penalty),))
    elif call not in (Word.NO_POT, Word.UNCOUNTED):
        yield Mark("note", _ruling(match, event))
    if event.entry.verdict:
        yield Mark("verdict", (event.entry.verdict,))
    if isinstance(call, Foul) and position.warned and position.winner is not None:
        yield Mark("foul", ("Frame forfeited",))
    if position.is_tied:
        yield Mark("note", ("Level: the black is re-spotted",))
    if position.level_at_time:
        yield Mark("note", ("Level: a tie-break decides",))


def _foul(foul: Foul, penalty: int) -> str:
    details = [
        "Foul and a miss" if foul.miss else "Foul",
        f"{penalty} away" if penalty else "",
        f"{count(foul.reds, 'red')} lost" if foul.reds else "",
        "cue ball in hand" if foul.in_hand else "",
        "before the stroke" if foul.before_stroke else "",
    ]
    return ", ".join(filter(None, details))


def _ruling(match: Match, event: Event) -> Phrase:
    rules, after = match.rules, event.entry.position
    chooser = "" if event.player is None else rules.name(event.player)
    match event.entry.call:
        case Pot(ball):
            return (f"{ball.word.title()} potted, no score",)
        case Points(value):
            return (f"{value}, given as a number",)
        case Penalty():
            return (f"Penalty against the opponent, {event.penalty}",)
        case First(player):
            return ("", rules.name(player), " plays first")
        case Order(players):
            first, *rest = map(rules.name, players)
            return ("Order of play: ", first, *(piece for name in rest for piece in (", ", name)))
        case Concede() if not after.counted:
            return (_RULINGS[Word.END],)
        case Concede(side):
            given_up = 0 if event.follows_gap else sum(after.scores) - sum(event.before.scores)
            return (
                *side_phrase(match, "Conceded by ", side),
                f", with {given_up} on the table" if given_up else "",
            )
        case Won(side):
            return side_phrase(match, "Tie-break won by ", side)
        case Correction():
            return _correction(rules, event.before, after)
        case Word.AGAIN if after.striker is not None:
            return ("", chooser, " asked ", rules.name(after.striker), " to play again")
        case Word.REPLACE:
            return ("", chooser, " had the balls replaced")
        case call:
            assert isinstance(call, Word)
            return (_RULINGS[call],)


def _correction(rules: Rules, before: Position, after: Position) -> Phrase:
    """Words a correction, as in "Board corrected: Ada from 0 to 13; reds from 15 to 9"."""
    found: list[Phrase] = []
    for side in Side:
        if before.scores[side] != after.scores[side]:
            change = f"’s score from {before.scores[side]} to {after.scores[side]}"
            found.append(
                (
                    "",
                    rules.name(rules.players[side]),
                    change if len(rules.players) == 2 else f"’s side{change}",
                )
            )
    if not before.counted and after.counted:
        found.append((f"{count(after.reds, 'red')} counted", "", ""))
    elif before.reds != after.reds:
        found.append((f"reds from {before.reds} to {after.reds}", "", ""))
    if before.colours != after.colours:
        found.append((f"colours left: {listed([ball.word for ball in after.colours])}", "", ""))
    if after.striker is not None and after.striker is not before.striker:
        found.append(("", rules.name(after.striker), " to play"))
    phrase = ["Board corrected" if found else "Board checked, with no change"]
    for place, (words, name, end) in enumerate(found):
        phrase[-1] += f"{'; ' if place else ': '}{words}"
        if name:
            phrase += [name, end]
    return tuple(phrase)
