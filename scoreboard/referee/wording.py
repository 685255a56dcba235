"""What the board says about entries and positions."""

from collections.abc import Sequence
from typing import NamedTuple

from scoreboard.model.names import for_prompt
from scoreboard.model.storage import Entry
from scoreboard.model.typed_results import how_typed
from scoreboard.model.wording import count, listed, score_line, sentences
from scoreboard.referee.visits import Visit
from scoreboard.snooker import SHOOT_OUT, Ball, Player, Position, Rules, Side, snookers
from scoreboard.snooker.calls import (
    Concede,
    Correction,
    First,
    Foul,
    FreeBallPot,
    Order,
    Penalty,
    Points,
    Pot,
    Won,
    Word,
)
from scoreboard.snooker.figures import trailer
from scoreboard.snooker.miss import NOT_JUDGED

LESSON = (
    ("Scored", "Your button, then the balls, or BREAK"),
    ("Fouled", "Your button, then FOUL"),
    ("Frame over", "MENU 1, then the loser's button"),
)
"""The card's three lines. With colour sensors, `SENSED_LESSON` takes the place of the first."""
SENSED_LESSON = ("Scored", "Your button, when your break ends")
LEGAL_BREAK = "Hit a red first, send a red to a cushion or pocket, and the cue ball on to a cushion"


class Prompt(NamedTuple):
    news: str
    """What has just happened. Phones show it too, so it names none of the wall's keys."""
    hint: str = ""
    """Which of the wall's keys now apply."""


def short_name(rules: Rules, player: Player) -> str:
    """Returns a name that fits a prompt, and still tells the players apart."""
    others = [rules.name(other) for other in rules.players if other is not player]
    return for_prompt(rules.name(player), others, player.name)


def side_name(rules: Rules, side: Side) -> str:
    return "/".join(short_name(rules, player) for player in rules.players if player.side is side)


def game_title(rules: Rules) -> str:
    if rules.practice:
        return rules.practice
    if not rules.is_snooker:
        return rules.game.title()
    return "Snooker Shoot Out" if rules.game == SHOOT_OUT.game else f"{rules.game.title()} Snooker"


def reds(number: int) -> str:
    return "red" if number == 1 else f"{number} reds"


def headline(foul: Foul) -> str:
    return f"{'MISS' if foul.miss else 'FOUL'} {foul.value or ''}".strip()


def entry_text(rules: Rules, entry: Entry) -> str:
    """Words an entry with the player that it was credited to, such as "Ada: black, 7"."""
    position = entry.position
    match entry.call:
        case None:
            return "New match"
        case Word.NEXT_FRAME:
            return f"{rules.unit.title()} {position.frame}"
        case Word.RERACK:
            return "Re-rack"
        case Word.STALEMATE:
            return "Stalemate"
        case Word.TIME:
            return "Time"
        case Word.END:
            return f"End of {rules.unit}"
        case Word.UNCOUNTED:
            return "Table not counted"
        case Won(side):
            return f"{side_name(rules, side)}: won the tie-break"
        case Order(players):
            return f"Order: {', '.join(short_name(rules, player) for player in players)}"
        case First(player):
            return f"{short_name(rules, player)} plays first"
        case Concede() if typed := how_typed(rules):
            return typed.capitalize()
        case Concede(side):
            return f"{side_name(rules, side)}: conceded" if position.counted else f"End of {rules.unit}"
        case Correction() as correction:
            return f"Corrected: {_corrected(rules, correction)}"
        case Word.AGAIN | Word.REPLACE:
            assert position.striker is not None
            name = short_name(rules, position.striker)
            return f"{name} plays again" if entry.call is Word.AGAIN else f"{name}: balls replaced"
    assert entry.player is not None
    return f"{short_name(rules, entry.player)}: {_deed(rules, entry, entry.player.side)}"


def visit_label(rules: Rules, visit: Visit) -> str:
    name = short_name(rules, visit.player)
    return f"Foul by {name}" if visit.is_foul else name


def visit_text(rules: Rules, visit: Visit) -> str:
    return f"{visit_label(rules, visit)}{',' if visit.is_foul else ''} {visit.points}"


def _deed(rules: Rules, entry: Entry, side: Side) -> str:
    position = entry.position
    match entry.call:
        case Pot(ball, number) if not rules.is_snooker:
            return str(ball * number)
        case Foul() if rules.practice:
            return "foul"
        case Pot(ball, number):
            balls = reds(number) if ball is Ball.RED else ball.word
            return f"{balls}, no score" if _was_lifted(entry) else f"{balls}, {ball * number}"
        case FreeBallPot(0):
            return f"free ball, {position.potted[-1]:d}"
        case FreeBallPot(number):
            return f"free ball and {reds(number)}, {number + 1}"
        case Foul(value, lost, miss=miss):
            off = f", {reds(lost)} off" if lost else ""
            return f"{'miss' if miss else 'foul'}, {value} to {side_name(rules, side.other)}{off}"
        case Points(value):
            return f"break of {value}"
        case Penalty(value):
            return f"awarded {value}"
        case Word.FREE:
            return "free ball given"
        case Word.HAND:
            return "cue ball in hand"
        case Word.LIFT:
            return "lifts the blocker"
        case Word.WARN:
            return "balls replaced, warned"
        case _:
            return "no pot"


def _was_lifted(entry: Entry) -> bool:
    """Tells whether a pot was made with the blocker lifted, the only kind that passes the turn."""
    return entry.position.striker not in (None, entry.player)


def _corrected(rules: Rules, correction: Correction) -> str:
    scores = zip(Side, (correction.a, correction.b), strict=True)
    parts = [f"{side_name(rules, side)} {score}" for side, score in scores if score is not None]
    if correction.reds is not None:
        parts.append(count(correction.reds, "red"))
    if correction.colours and not correction.reds:
        parts.append(f"{correction.colours[0].word} up")
    if correction.striker is not None:
        parts.append(f"{short_name(rules, correction.striker)} to play")
    return ", ".join(parts)


def prompt(rules: Rules, entry: Entry, lost_colours: Sequence[Ball], has_side_keys: bool) -> Prompt:
    """Says what just happened and which keys now apply. `lost_colours` went down in a foul."""
    position = entry.position
    if position.frame_over:
        return _result(rules, entry, has_side_keys)
    if position.striker is None:
        return Prompt("")
    name = short_name(rules, position.striker)
    if rules.practice:
        return _in_practice(entry, has_side_keys)
    if position.at_break and not rules.is_snooker:
        return Prompt(f"{name} starts", _how_to_score("each stroke's value", has_side_keys))
    if position.offender is not None or (isinstance(entry.call, Foul) and not rules.counts_balls):
        return _after_foul(rules, entry, lost_colours)
    if position.lifted:
        return Prompt(f"{name} lifts the blocker and plays, but cannot score. Then put it back")
    if position.at_break and not position.misses:
        if rules.replaces_bad_break:
            return Prompt(f"{name} breaks from the D. {LEGAL_BREAK}")
        news = sentences(
            "Put the balls back" if entry.call is Word.REPLACE else "", f"{name} breaks from the D"
        )
        return Prompt(news, _opening_hint(rules) if entry.call is None else "")
    can_claim = position.counted and not rules.aggregate and snookers(rules, position) is None
    news = sentences(
        miss_warning(rules, position, name),
        f"Put the balls back. {name} plays again" if entry.call in (Word.REPLACE, Word.WARN) else "",
        _free_ball(name, position) if position.free_ball else "",
        _respot(entry) if rules.counts_balls else "",
        f"No score. {name} is on" if isinstance(entry.call, Pot) and _was_lifted(entry) else "",
        f"{name} plays from {'anywhere' if entry.call is Word.HAND else 'the D'}" if position.in_hand else "",
        f"{side_name(rules, trailer(rules, position).other)} can claim the frame" if can_claim else "",
    )
    free = "FREE if the free ball still stands" if Word.FREE in position.offers else ""
    return Prompt(news, sentences(free, "MENU 1 ends it" if can_claim else ""))


def miss_warning(rules: Rules, position: Position, name: str) -> str:
    """Says what one more miss would bring, if that is more than its penalty."""
    is_last = rules.hand_at_limit and rules.is_at_limit(position.misses + 1)
    return sentences(
        f"Warning: one more miss loses {name} the frame" if position.warned else "",
        "The next miss is the last" if is_last else "",
    )


def _in_practice(entry: Entry, has_side_keys: bool) -> Prompt:
    position = entry.position
    if not position.attempts:
        return Prompt("Practice", _how_to_score("the balls", has_side_keys))
    if isinstance(entry.call, Foul):
        return Prompt(f"Foul. The attempt ends at {position.scores[Side.A]}")
    return Prompt("")


def _how_to_score(strokes: str, has_side_keys: bool) -> str:
    return f"Your button, then {strokes} or BREAK" if has_side_keys else f"Key {strokes}, then NEXT"


def _opening_hint(rules: Rules) -> str:
    """Points to the match form, unless clocks or a fixture show that somebody has already used it."""
    return "" if rules.shot_clock or rules.frame_clock or rules.fixture else "MENU, 7 sets up a match"


def _free_ball(name: str, position: Position) -> str:
    if position.counted:
        return f"Free ball for {name}. If it drops, enter its colour"
    if position.reds:
        return f"Free ball for {name}: it scores as a red. On the colours, undo and enter the ball on instead"
    return f"Free ball for {name}. If it drops, enter the ball on"


def _respot(entry: Entry) -> str:
    match entry.call:
        case FreeBallPot():
            return "Re-spot the free ball"
        case Pot(ball, is_counted=True) if ball in entry.position.colours:
            return f"Re-spot the {ball.word}"
    return ""


def _after_foul(rules: Rules, entry: Entry, lost_colours: Sequence[Ball]) -> Prompt:
    position = entry.position
    assert position.striker is not None
    name = short_name(rules, position.striker)
    is_bad_break = Word.REPLACE in position.offers and rules.replaces_bad_break
    meanings = {
        Word.AGAIN: "AGAIN from here" if is_bad_break else "AGAIN",
        Word.REPLACE: "REPLACE to rack again after a bad break" if is_bad_break else "REPLACE",
        Word.HAND: "REPLACE for the cue ball in hand",
        Word.FREE: "FREE for a free ball",
        Word.LIFT: "FREE to lift a blocker",
    }
    options = [meaning for word, meaning in meanings.items() if word in position.offers]
    if entry.verdict == str(NOT_JUDGED):
        options.append("REPLACE to judge it")
    if position.free_ball:
        opening = _free_ball(name, position)
    elif isinstance(entry.call, Foul):
        award = f"{entry.call.value} to {side_name(rules, position.striker.side)}"
        opening = f"{entry.verdict}. {award}" if entry.call.miss and entry.verdict else _award(entry, award)
    else:
        opening = f"{name} is on after the foul"
    news = sentences(
        opening,
        f"Re-spot the {listed([ball.word for ball in lost_colours])}" if lost_colours else "",
        f"Cue ball in hand{' anywhere' if rules.hand_after_foul else ''}" if position.in_hand else "",
    )
    return Prompt(news, listed(["Play on", *options], "or") if options else "")


def _award(entry: Entry, award: str) -> str:
    assert isinstance(entry.call, Foul)
    return sentences(f"{'Foul and a miss' if entry.call.miss else 'Foul'}, {award}", entry.verdict)


def _result(rules: Rules, entry: Entry, has_side_keys: bool) -> Prompt:
    position, winner = entry.position, entry.position.winner
    cause = ""
    if typed := how_typed(rules):
        cause = typed.capitalize()
    elif position.warned:
        cause = "A miss after the warning"
    elif isinstance(entry.call, Foul | Penalty):
        cause = "Foul on the last black" if rules.counts_balls else "Foul"
    elif isinstance(entry.call, Concede) and position.counted:
        cause = f"{side_name(rules, entry.call.side)} conceded"
    elif entry.call is Word.TIME:
        cause = "Time"
    start = "Your button or NEXT" if has_side_keys else "NEXT"
    if not position.match_over:
        result = f"The {rules.unit} is level at {position.scores[Side.A]}"
        if winner is not None:
            score = score_line(position.scores[winner], position.scores[winner.other])
            result = f"{rules.unit.title()} to {side_name(rules, winner)}, {score}"
        return Prompt(sentences(cause, result), f"{start} starts {rules.unit} {position.frame + 1}")
    totals = position.points if rules.aggregate and rules.play_all else position.frames
    if not rules.is_snooker and position.frame == 1:
        totals = position.scores
    score = score_line(max(totals), min(totals))
    result = (
        "Match drawn"
        if position.match_winner is None
        else f"Match to {side_name(rules, position.match_winner)}"
    )
    return Prompt(sentences(cause, f"{result}, {score}"), new_game_hint(rules, has_side_keys))


def new_game_hint(rules: Rules, has_side_keys: bool) -> str:
    if rules.fixture:
        return "NEXT for the night's next match"
    return f"NEXT for a rematch. New players: {'your button' if has_side_keys else 'MENU, 5'}"
