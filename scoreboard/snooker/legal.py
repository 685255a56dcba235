"""What is legal now. `refusal` is the one judge: the engine, the prompts and the tests all ask it."""

from collections.abc import Iterator
from itertools import pairwise

from scoreboard.snooker.calls import (
    Call,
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
    is_stroke,
)
from scoreboard.snooker.figures import (
    deciding_scores,
    leader,
    least_penalty,
    may_be_lowest,
    may_finish_break,
    remaining,
)
from scoreboard.snooker.position import Position
from scoreboard.snooker.rules import Rules
from scoreboard.snooker.table import COLOURS, Ball, Player, Side
from scoreboard.snooker.tags import HIGHEST_START


def refusal(rules: Rules, position: Position, call: Call) -> str | None:
    """Says why the call is illegal now, in a player's words, or returns `None` if it is legal."""
    if isinstance(call, Pot) and may_finish_break(rules, position):
        return _balls(call, rules.reds)
    if rules.practice and not _belongs_in_practice(position, call):
        return "Practice has only attempts: the balls, a number or a foul"
    if position.match_over:
        return "The match is over"
    if position.frame_over:
        return None if call is Word.NEXT_FRAME else f"The {rules.unit} is over"
    if position.level_at_time or isinstance(call, Won):
        if not position.level_at_time:
            return "A tie-break is played only when the scores are level at time"
        return None if isinstance(call, Won) else "It is level at time: say who won the tie-break"
    if isinstance(call, Concede) and rules.aggregate and not position.counted:
        return "On aggregate the table is given up, so first say which balls are left"
    if isinstance(call, Concede) or call is Word.RERACK:
        return None
    if call is Word.TIME:
        return None if rules.frame_clock else f"This match has no {rules.unit} clock"
    if isinstance(call, First):
        return _absent(rules, call.player) if position.is_tied else "The black has not been re-spotted"
    if position.is_tied:
        return "The black is re-spotted: say who plays first"
    match call:
        case Pot(is_counted=is_counted) if not (is_counted and rules.counts_balls):
            return _balls(call, rules.reds)
        case Pot():
            return None if _counts_table(rules, position, call) else _pot(position, call)
        case Points(value):
            return _points(rules, position, value)
        case FreeBallPot():
            return _reds(position, call.reds) if position.free_ball else "No free ball has been given"
        case Foul():
            return _foul(rules, position, call)
        case Penalty():
            return _value(rules, position, call.value)
        case Correction():
            return _correction(rules, position, call)
        case Order(players):
            return _order(rules, position, players)
        case Word():
            return _word(rules, position, call)
    raise TypeError(f"not a call: {call!r}")


def legal_calls(rules: Rules, position: Position) -> list[Call]:
    """Lists every legal call but corrections, orders of play, and calls that leave the table uncounted."""
    return [call for call in _candidates(rules, position) if refusal(rules, position, call) is None]


def _belongs_in_practice(position: Position, call: Call) -> bool:
    # A repair that leaves no attempt is entered as a correction that changes nothing.
    return is_stroke(call) or call in (Word.UNCOUNTED, Correction(*position.scores))


def _candidates(rules: Rules, position: Position) -> Iterator[Call]:
    yield from (word for word in Word if word is not Word.UNCOUNTED)
    yield from map(Concede, Side)
    yield from map(Won, Side)
    yield from map(First, Player)
    yield from map(Pot, COLOURS)
    values = range(rules.least_penalty, rules.most_penalty + 1)
    yield from map(Penalty, values)
    for reds in range(position.reds + 1):
        yield Pot(Ball.RED, reds)
        yield FreeBallPot(reds)
        for value in values:
            for in_hand in (False, True):
                yield Foul(value, reds, in_hand)
                yield Foul(value, reds, in_hand, before_stroke=True)
                yield Foul(value, reds, in_hand, miss=True)


def _pot(position: Position, pot: Pot) -> str | None:
    if not position.count(pot.ball):
        return off_table(pot.ball)
    if reason := _balls(pot, pot.count):
        return reason
    if position.on_colour:
        return "A colour is on, not red" if pot.ball is Ball.RED else None
    if pot.ball is not position.ball_on:
        return f"{position.on} is on, not {pot.ball.word}".capitalize()
    return _reds(position, pot.count) if pot.ball is Ball.RED else None


def _balls(pot: Pot, most_reds: int) -> str | None:
    if pot.ball == Ball.WHITE:
        return "Potting the cue ball is a foul"
    most = most_reds if pot.ball is Ball.RED else 1
    return None if 1 <= pot.count <= most else "A pot is one colour, or one or more reds"


def _counts_table(rules: Rules, position: Position, pot: Pot) -> bool:
    return pot.count == 1 and may_be_lowest(rules, position, pot.ball)


def _points(rules: Rules, position: Position, value: int) -> str | None:
    if position.lifted:
        return "With the blocker lifted nothing can be scored"
    if value < 1:
        return "A break is 1 or more"
    if not position.counted:
        # A number may hold a foul's points or a free ball as well as the balls that could be left.
        return None if value <= rules.highest_break else f"No break is more than {rules.highest_break}"
    most = remaining(rules, position)
    return None if value <= most else f"No more than {most} can be left"


def off_table(ball: Ball) -> str:
    return "No reds are left" if ball is Ball.RED else f"{ball.word.capitalize()} is off the table"


def _reds(position: Position, count: int) -> str | None:
    if 0 <= count <= position.reds:
        return None
    if not position.reds:
        return off_table(Ball.RED)
    return "Only 1 red is left" if position.reds == 1 else f"Only {position.reds} reds are left"


def _value(rules: Rules, position: Position, value: int | None) -> str | None:
    least, most = least_penalty(rules, position), rules.most_penalty
    if value is None or least <= value <= most:
        return None
    return (
        f"A foul costs {most or 'nothing'} here" if least == most else f"A foul costs {least} to {most} here"
    )


def _foul(rules: Rules, position: Position, foul: Foul) -> str | None:
    if foul.miss and rules.miss == "off":
        return "This match has no miss rule"
    if foul.before_stroke and not rules.replaces_before_stroke:
        return "In this game a foul before the stroke is a foul like any other"
    if foul.before_stroke and foul.miss:
        return "A foul before the stroke is not a miss"
    return _value(rules, position, foul.value) or _reds(position, foul.reds)


def _absent(rules: Rules, player: Player | None) -> str | None:
    return None if player is None or player in rules.players else f"{player.name} plays only in doubles"


def _order(rules: Rules, position: Position, players: tuple[Player, ...]) -> str | None:
    if len(rules.players) < len(Player):
        return "Only doubles have an order of play"
    if not position.at_break or position.scores != rules.starts:
        return f"The order is chosen before the {rules.unit}'s first stroke"
    if sorted(players) != list(Player) or any(one.side is other.side for one, other in pairwise(players)):
        return "An order has all four players, from each side in turn"
    side = rules.breaker(position.frame).side
    return None if players[0].side is side else f"It is side {side.name}'s break"


def _correction(rules: Rules, position: Position, correction: Correction) -> str | None:
    reds = position.reds if correction.reds is None else correction.reds
    colours = set(position.colours if correction.colours is None else correction.colours)
    if not rules.counts_balls and (correction.reds, correction.colours) != (None, None):
        return "The balls are not counted in this game"
    if 0 < rules.target < max(correction.a or 0, correction.b or 0):
        return f"A score stops at the target, {rules.target}"
    if min(correction.a or 0, correction.b or 0) < -HIGHEST_START:
        return f"A score cannot be below -{HIGHEST_START}"
    if not 0 <= reds <= rules.reds:
        return f"This frame has up to {rules.reds} reds"
    if not colours <= set(COLOURS):
        return "The colours are 2 to 7"
    if Ball.BLACK not in colours:
        return "The black is always on the table"
    if reds and len(colours) < len(COLOURS):
        return "All six colours are on the table while a red is up"
    return _absent(rules, correction.striker)


def _word(rules: Rules, position: Position, word: Word) -> str | None:
    if word in (Word.NO_POT, Word.UNCOUNTED) or word in position.offers:
        return None
    match word:
        case Word.NEXT_FRAME:
            return f"{rules.unit.title()} {position.frame} is not over"
        case Word.END if position.counted:
            return "Balls are left, so somebody must concede"
        case Word.END:
            may_be_level = rules.may_be_drawn or (
                rules.aggregate and not rules.goes_by_totals(position.frame)
            )
            is_level = leader(deciding_scores(rules, position)) is None
            return "The scores are level" if is_level and not may_be_level else None
        case _ if not rules.counts_balls:
            return "In this game a foul gives only its points"
        case Word.STALEMATE if position.first_at_black is None:
            return "This call is for a re-spotted black. Any other stalemate is a re-rack"
        case Word.STALEMATE:
            return None
        case Word.HAND:
            return (
                "The cue ball is taken in hand only at Six-Red's limit of misses, unless snookers are needed"
            )
        case Word.AGAIN | Word.REPLACE if rules.hand_after_foul:
            return "In this game a foul gives only the cue ball in hand"
        case Word.FREE if not rules.has_free_ball:
            return "This game has no free ball"
        case Word.FREE if position.free_ball:
            return "The free ball is already given"
        case Word.FREE:
            return "A free ball is given only straight after a foul"
        case Word.LIFT if not rules.has_lift:
            return "This game has no lifting of a blocker"
        case Word.WARN if position.warned:
            return "The warning is already given"
        case Word.WARN:
            return "The warning comes when the balls are replaced after a second miss"
        case _ if position.lifted:
            return "The blocker is lifted: the stroke must be played"
        case Word.LIFT:
            return "A blocker is lifted only straight after a foul"
        case Word.AGAIN:
            return "The offender plays again only straight after a foul"
        case _ if rules.replaces_bad_break:
            return "The balls go back only after a bad break"
        case _ if position.offender is not None and rules.is_at_limit(position.misses):
            return f"The limit of misses is {rules.miss_limit}: the balls stay"
        case _:
            return "The balls go back only after a miss, or a foul before the stroke"
