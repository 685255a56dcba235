"""The state machine: `play` takes a position and a call to the next position.

`legal.refusal` judges the call first, so each step here may assume that it is legal. No step asks
which game this is: the differences are all fields of `Rules`.
"""

from dataclasses import replace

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
from scoreboard.snooker.errors import IllegalError
from scoreboard.snooker.figures import (
    colours_worth,
    deciding_scores,
    leader,
    least_penalty,
    points_on_table,
    snookers,
)
from scoreboard.snooker.legal import refusal
from scoreboard.snooker.position import Lie, Position, incoming, rack
from scoreboard.snooker.rules import Rules
from scoreboard.snooker.table import COLOURS, Ball, Player, Side, with_side

MISSES_BEFORE_WARNING = 2


def play(rules: Rules, position: Position, call: Call) -> Position:
    """Returns the position after the call. Raises `IllegalError` if the rules do not allow it."""
    if reason := refusal(rules, position, call):
        raise IllegalError(reason)
    if position.frame_over and isinstance(call, Pot):
        return _finish_break(position, call)
    if rules.practice and is_stroke(call) and not position.potted:
        position = _new_attempt(position)
    after = _step(rules, position, call)
    return _stop_at_target(rules, after) if rules.target else after


def _step(rules: Rules, position: Position, call: Call) -> Position:
    match call:
        case Pot(ball, count) if not rules.counts_balls:
            return _score(position, (ball,) * count)
        case Pot(ball, count, is_counted=False):
            return _pot_uncounted(rules, position, ball, count)
        case Pot(Ball.RED, count):
            return _pot_reds(rules, position, count, count)
        case Pot(ball) if not position.counted and not position.on_colour:
            colours = position.colours[position.colours.index(ball) :]
            counted = replace(position, reds=0, colours=colours, counted=True)
            return _pot_colour(rules, counted, ball, stays_down=True)
        case Points(value):
            return _numbered_break(rules, position, value)
        case Pot(ball):
            return _pot_colour(rules, position, ball, stays_down=not position.on_colour)
        case FreeBallPot(reds) if position.reds:
            return _pot_reds(rules, position, reds, reds + 1)
        case FreeBallPot():
            return _pot_colour(rules, position, position.colours[0], stays_down=False)
        case Foul():
            return _foul(rules, position, call)
        case Penalty(value):
            after = _award(position, _striker(position).side, value or least_penalty(rules, position))
            return _decide(rules, after) if position.is_last_black else after
        case First(player):
            return replace(position, striker=player, first_at_black=player)
        case Concede(side):
            given_up = points_on_table(position) if rules.aggregate else 0
            return _win(rules, _award(position, side.other, given_up), side.other)
        case Won(side):
            return _win(rules, replace(position, level_at_time=False), side)
        case Order(players):
            return replace(position, order=players, striker=players[0])
        case Correction():
            return _correct(rules, position, call)
        case _:
            return _word(rules, position, call)


def _word(rules: Rules, position: Position, word: Word) -> Position:
    match word:
        case Word.NO_POT:
            return _pass_turn(rules, position)
        case Word.AGAIN:
            return _new_turn(position, position.offender)
        case Word.REPLACE:
            return _replace_balls(position)
        case Word.FREE:
            return replace(position, free_ball=True, offers=position.offers - {word})
        case Word.LIFT:
            return replace(_close_choices(position), lifted=True)
        case Word.WARN:
            return replace(position, warned=True, offers=position.offers - {word})
        case Word.RERACK:
            return rack(rules, position.frame, position)
        case Word.NEXT_FRAME:
            return rack(rules, position.frame + 1, position)
        case Word.STALEMATE:
            return replace(_new_turn(position, position.first_at_black), in_hand=True)
        case Word.HAND:
            return replace(_close_choices(position), in_hand=True)
        case Word.TIME if leader(position.scores) is None and not rules.may_be_drawn:
            return replace(_new_turn(position, None), in_hand=False, at_break=False, level_at_time=True)
        case Word.TIME | Word.END:
            return end_by_score(rules, position)
        case Word.UNCOUNTED:
            return replace(position, counted=False)


def _striker(position: Position) -> Player:
    assert position.striker is not None
    return position.striker


def _award(position: Position, side: Side, points: int) -> Position:
    return replace(position, scores=with_side(position.scores, side, position.scores[side] + points))


def _new_attempt(position: Position) -> Position:
    """Clears the last attempt's score, which stays on the board until the next one begins."""
    return replace(position, scores=(0, 0), earlier_points=position.points, attempts=position.attempts + 1)


def _stop_at_target(rules: Rules, position: Position) -> Position:
    side = leader(position.scores)
    if side is None or position.frame_over or position.scores[side] < rules.target:
        return position
    return _win(rules, replace(position, scores=with_side(position.scores, side, rules.target)), side)


def _finish_break(position: Position, pot: Pot) -> Position:
    """Adds a stroke to the break that reached the target, and leaves the score alone."""
    side, potted = position.winner, position.potted + (pot.ball,) * pot.count
    assert side is not None
    high_break = max(position.high_breaks[side], sum(potted))
    return replace(position, potted=potted, high_breaks=with_side(position.high_breaks, side, high_break))


def _close_choices(position: Position) -> Position:
    """Ends all that a foul left open, the count of misses included."""
    return replace(
        position,
        free_ball=False,
        lifted=False,
        offers=frozenset(),
        offender=None,
        lie=None,
        misses=0,
        warned=False,
    )


def _new_turn(position: Position, player: Player | None) -> Position:
    return replace(_close_choices(position), striker=player, potted=(), on_colour=False)


def _pass_turn(rules: Rules, position: Position) -> Position:
    return replace(_new_turn(position, incoming(rules, position)), in_hand=False, at_break=False)


def _score(position: Position, balls: tuple[Ball, ...]) -> Position:
    side = _striker(position).side
    potted = position.potted + balls
    high_breaks = with_side(position.high_breaks, side, max(position.high_breaks[side], sum(potted)))
    after = _award(_close_choices(position), side, sum(balls))
    return replace(after, potted=potted, high_breaks=high_breaks, in_hand=False, at_break=False)


def _pot_reds(rules: Rules, position: Position, down: int, points: int) -> Position:
    reds = position.reds - down
    if position.lifted:
        return replace(_pass_turn(rules, position), reds=reds)
    after = _score(position, (Ball.RED,) * points)
    return replace(after, reds=reds, on_colour=reds > 0 or rules.colour_after_last_red)


def _pot_colour(rules: Rules, position: Position, ball: Ball, stays_down: bool) -> Position:
    if position.lifted:
        return _pass_turn(rules, position)
    colours = position.colours[1:] if stays_down else position.colours
    after = replace(_score(position, (ball,)), colours=colours, on_colour=False)
    return after if colours else _decide(rules, after)


def _pot_uncounted(rules: Rules, position: Position, ball: Ball, count: int) -> Position:
    if position.lifted:
        return replace(_pass_turn(rules, position), counted=False)
    may_follow_red = ball is Ball.RED and position.reds > 0
    return replace(_score(position, (ball,) * count), on_colour=may_follow_red, counted=False)


def _numbered_break(rules: Rules, position: Position, points: int) -> Position:
    if colours := colours_worth(position, points):
        for ball in colours:
            position = _pot_colour(rules, position, ball, stays_down=True)
        return position if position.striker is None else _pass_turn(rules, position)
    side = _striker(position).side
    high_break = max(position.high_breaks[side], position.break_points + points)
    after = _award(_pass_turn(rules, position), side, points)
    return replace(after, high_breaks=with_side(position.high_breaks, side, high_break), counted=False)


def _foul(rules: Rules, position: Position, foul: Foul) -> Position:
    offender = _striker(position)
    after = _award(
        _pass_turn(rules, position), offender.side.other, foul.value or least_penalty(rules, position)
    )
    if not rules.counts_balls:
        return after
    after = replace(after, reds=position.reds - foul.reds, in_hand=foul.in_hand or rules.hand_after_foul)
    if position.is_last_black:
        return _decide(rules, after)

    # A run of misses goes on only if the balls were replaced. If `offender` is still set they were not,
    # and the misses so far were the other player's.
    run_goes_on = position.offender is None and (foul.miss or foul.before_stroke)
    misses = position.misses if run_goes_on else 0
    if foul.miss:
        misses += 1
    warned = run_goes_on and position.warned
    if foul.miss and warned:
        return replace(_win(rules, after, offender.side.other), misses=misses, warned=True)

    offers = {
        Word.AGAIN: not rules.hand_after_foul,
        Word.HAND: rules.hand_at_limit
        and foul.miss
        and rules.is_at_limit(misses)
        and snookers(rules, after) == 0,
        Word.FREE: rules.has_free_ball,
        Word.LIFT: rules.has_lift,
        Word.REPLACE: foul.before_stroke
        or (foul.miss and not rules.is_at_limit(misses))
        or (position.at_break and rules.replaces_bad_break),
    }
    lie = Lie(position.reds, position.on_colour, position.in_hand, position.free_ball, position.at_break)
    return replace(
        after,
        offers=frozenset(word for word, is_open in offers.items() if is_open),
        offender=offender,
        lie=lie if offers[Word.REPLACE] else None,
        misses=misses,
        warned=warned,
    )


def _replace_balls(position: Position) -> Position:
    lie = position.lie
    assert lie is not None
    offers = {
        Word.FREE: lie.free_ball,
        Word.WARN: position.misses >= MISSES_BEFORE_WARNING and not position.warned,
    }
    return replace(
        _new_turn(position, position.offender),
        reds=lie.reds,
        on_colour=lie.on_colour,
        in_hand=lie.in_hand,
        at_break=lie.at_break,
        offers=frozenset(word for word, is_open in offers.items() if is_open),
        misses=position.misses,
        warned=position.warned,
    )


def _decide(rules: Rules, position: Position) -> Position:
    """Ends the frame after the last black is potted or fouled, or re-spots that black at a tie.

    On aggregate a frame may end level. Only the totals at the end of the last frame can tie.
    """
    may_tie = not rules.aggregate or rules.goes_by_totals(position.frame)
    if may_tie and leader(deciding_scores(rules, position)) is None:
        return respot(position)
    return end_by_score(rules, position)


def respot(position: Position) -> Position:
    """Returns the position with only the black on the table, and who plays first still to be said."""
    undecided = replace(position, is_level_frame=False, match_winner=None)
    return replace(_new_turn(undecided, None), colours=(Ball.BLACK,), in_hand=True, first_at_black=None)


def end_by_score(rules: Rules, position: Position) -> Position:
    """Ends the frame for whoever leads in it, whatever is left to play."""
    return _win(rules, position, leader(position.scores))


def _win(rules: Rules, position: Position, side: Side | None) -> Position:
    """Ends the frame for that side, or level for `None`, and ends the match if that decides it."""
    frames, match_winner = position.frames, None
    if side is not None:
        frames = with_side(frames, side, frames[side] + 1)
        match_winner = side if rules.best_of > 0 and frames[side] > rules.best_of // 2 else None
    is_last_frame = position.frame == rules.play_all or (rules.may_be_drawn and rules.best_of == 1)
    if is_last_frame:
        match_winner = leader(position.points if rules.aggregate else frames)
    return replace(
        _close_choices(position),
        striker=None,
        on_colour=False,
        in_hand=False,
        at_break=False,
        frames=frames,
        winner=side,
        match_winner=match_winner,
        is_drawn=is_last_frame and match_winner is None,
        is_level_frame=side is None,
    )


def _correct(rules: Rules, position: Position, correction: Correction) -> Position:
    a, b = position.scores
    scores = (a if correction.a is None else correction.a, b if correction.b is None else correction.b)
    reds = position.reds if correction.reds is None else correction.reds
    named = position.colours if correction.colours is None else correction.colours
    colours = tuple(ball for ball in COLOURS if ball in named)
    is_recount = correction.reds is not None or correction.colours is not None
    after = replace(position, scores=scores, counted=position.counted or is_recount)
    if (reds, colours) != (position.reds, position.colours):
        after = replace(
            after,
            reds=reds,
            colours=colours,
            on_colour=after.on_colour and colours == COLOURS and (reds > 0 or rules.colour_after_last_red),
            at_break=False,
            offers=after.offers - {Word.REPLACE},
            lie=None,
            first_at_black=None,
        )
    if after.is_last_black:
        # With one ball left nothing can block it, stand in for it or be a miss.
        after = replace(after, free_ball=False, lifted=False, offers=after.offers & {Word.AGAIN})
    return after if correction.striker is None else _new_turn(after, correction.striker)
