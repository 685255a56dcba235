"""True frames as club players play them, and the different ways in which people enter them."""

from typing import NamedTuple

from scoreboard.model.inputs import Key, Press
from scoreboard.snooker import Ball, First, Foul, Player, Pot, Word, play, start
from scoreboard.snooker.figures import least_penalty
from tests.table import DIGITS

MOST_LOST_REDS = 3


class Visit(NamedTuple):
    player: Player
    pots: list
    foul: Foul | None
    dropped: list
    """The balls that went down in the foul."""
    is_sent_back: bool
    """The incoming player had him play again."""
    is_first: bool
    """He played first at a re-spotted black."""

    @property
    def button(self):
        return self.player.side.name

    @property
    def balls(self):
        return [Key(pot.ball).name for pot in self.pots for _ in range(pot.count)]

    @property
    def digits(self):
        return digits(sum(pot.ball * pot.count for pot in self.pots))

    @property
    def other_button(self):
        return self.player.side.other.name


def digits(number):
    return [DIGITS[int(digit)] for digit in str(number)]


def true_frame(rules, chance):
    """The visits, and the position that they end in."""
    position, visits, lost = start(rules), [], 0
    while position.winner is None:
        if is_first := position.is_tied:
            position = play(rules, position, First(chance.choice(rules.players)))
        player, pots, foul, dropped, is_sent_back = position.striker, [], None, [], False
        while position.striker is player:
            luck = chance.random()
            if luck < 0.08:
                foul, dropped = _foul(rules, position, chance, may_lose_red=lost < MOST_LOST_REDS)
                position, lost = play(rules, position, foul), lost + foul.reds
                if is_sent_back := Word.AGAIN in position.offers and chance.random() < 0.2:
                    position = play(rules, position, Word.AGAIN)
                break
            if luck > (0.6 if pots else 0.35):
                position = play(rules, position, Word.NO_POT)
                break
            ball = position.ball_on or Ball(chance.randint(2, 7))
            pots.append(Pot(ball, 2 if ball is Ball.RED and position.reds > 1 and luck < 0.1 else 1))
            position = play(rules, position, pots[-1])
        visits.append(Visit(player, pots, foul, dropped, is_sent_back, is_first))
    return visits, position


def _foul(rules, position, chance, may_lose_red):
    on = position.ball_on or Ball(chance.randint(2, 7))
    wrong = chance.choice([ball for ball in (Ball.RED, *position.colours) if position.count(ball)])
    dropped = chance.choice([[], [], [Ball.WHITE], [on, Ball.WHITE], [wrong]])
    if not may_lose_red:
        dropped = [ball for ball in dropped if ball is not Ball.RED]
    value = max(least_penalty(rules, position), *dropped, chance.choice([4, 4, 4, 5, 6, 7]))
    return Foul(int(value), dropped.count(Ball.RED), Ball.WHITE in dropped), dropped


def _value(table, visit):
    if table.state["asking"] == "value":
        table.play(Key(visit.foul.value).name, gap=1)


def _trip(table, visit, keys):
    """One walk to the board, if there is anything to say. A foul follows the score in the same trip."""
    if visit.foul:
        table.play(",".join([*(keys or [visit.button]), "FOUL"]), gap=40)
        _value(table, visit)
    elif keys:
        table.play(",".join(keys), gap=40)


def marker(table, visit, chance):
    if visit.is_first:
        table.play(Key(visit.player + 1).name)
    for pot in visit.pots:
        table.play(",".join([Key(pot.ball).name] * pot.count))
    if visit.foul:
        _value(table.play("FOUL"), visit)
        table.play(" ".join(["REDOFF"] * visit.foul.reds + ["AGAIN"] * visit.is_sent_back))
    elif table.state["striker"] == visit.player.name:
        table.play("NEXT")


def button_then_balls(table, visit, chance):
    _trip(table, visit, visit.pots and [visit.button, *visit.balls])


def balls_then_button(table, visit, chance):
    _trip(table, visit, visit.pots and [*visit.balls, visit.button])


def a_number(table, visit, chance):
    number = ["BREAK", *visit.digits]
    _trip(table, visit, visit.pots and chance.choice([[visit.button, *number], [*number, visit.button]]))


def walking_away(table, visit, chance, gap=8, keys=("FOUL", "NOHIT")):
    """He keys a foul's value only if it is more than the least, and answers nothing else."""
    if visit.pots or visit.foul:
        table.play(",".join([visit.button, *visit.balls]), gap=gap)
    if visit.foul:
        question = table.play(chance.choice(keys), gap=1).view.question
        if question and question.name == "value" and int(question.answers[0].key) < visit.foul.value:
            _value(table, visit)


def after_every_ball(table, visit, chance):
    for pot in visit.pots:
        table.play(",".join([visit.button, *[Key(pot.ball).name] * pot.count]), gap=25)
    _trip(table, visit, [])


def with_sensors(table, visit, chance):
    for pot in visit.pots:
        table.play(",".join([f"drop:{pot.ball.word}"] * pot.count), gap=25)
    if visit.foul:
        table.play(",".join(["wait:0", *(f"drop:{ball.word}" for ball in visit.dropped)]), gap=25)
        _value(table.play(f"{visit.button},FOUL", gap=4), visit)
    elif visit.pots:
        table.play(visit.button, gap=chance.choice([2, 15, 40]))


def slow_between_digits(table, visit, chance):
    if visit.pots:
        table.play(f"{visit.button},BREAK", gap=40)
        for digit in visit.digits:
            table.play(digit, gap=chance.uniform(3, 14.5))
    _trip(table, visit, [])


def foul_points_for_himself(table, visit, chance):
    """He moves his own slide by whatever he gains, and never presses FOUL."""
    if visit.pots:
        table.play(",".join([visit.button, "BREAK", *visit.digits]), gap=40)
    if visit.foul:
        # On a counted table a ball that is not on is asked about, so there he learns to use the number.
        as_ball = not table.state["counted"] and chance.random() < 0.5
        table.play(f"{visit.other_button},{'' if as_ball else 'BREAK,'}{DIGITS[visit.foul.value]}", gap=40)


def on_two_phones(table, visit, chance):
    """Each has a phone, and the opponent often taps his own name too soon."""

    def tap(place, key):
        table.post(Press, Key[key], "phone", place=place, gap=chance.uniform(0.3, 2))

    if not (visit.pots or visit.foul):
        return
    table.now += chance.choice([0, 40])
    keys = [*visit.balls, *["FOUL"] * bool(visit.foul)]
    early_at = chance.randrange(2 * len(keys))
    if len(table.board.matches.rules.players) > 2:
        # In doubles a name that is tapped twice running means the partner.
        table.now, early_at = table.now + 10, None
    tap(visit.button, visit.button)
    for at, key in enumerate(keys):
        if at == early_at and key != "FOUL":
            tap(visit.other_button, visit.other_button)
        tap(visit.button, key)
    if table.state["asking"] == "value":
        tap(visit.button, DIGITS[visit.foul.value])


class MendsAWrongSide:
    """He keys some breaks under the wrong button, and notices three visits later."""

    __name__ = "mends_a_wrong_side"

    def __init__(self):
        self._wrong = {}

    def __call__(self, table, visit, chance):
        if visit.pots:
            is_slip = table not in self._wrong and chance.random() < 0.3
            button = visit.other_button if is_slip else visit.button
            table.play(",".join([button, "BREAK", *visit.digits]), gap=40)
            if is_slip:
                self._wrong[table] = len(table.view.visits)
        _trip(table, visit, [])
        if len(table.view.visits) >= self._wrong.get(table, 1000) + 3:
            self.finish(table)

    def finish(self, table):
        if table in self._wrong:
            newer = len(table.view.visits) - self._wrong.pop(table)
            table.play(f"MENU,YELLOW,{DIGITS[newer + 1]},RED", gap=20)


def a_mixture(table, visit, chance):
    if chance.random() < 0.2:
        walking_away(table, visit, chance, gap=40, keys=["FOUL"])
    else:
        chance.choice([button_then_balls, balls_then_button, a_number, after_every_ball])(
            table, visit, chance
        )


WAYS = (
    marker,
    button_then_balls,
    balls_then_button,
    a_number,
    walking_away,
    after_every_ball,
    with_sensors,
    a_mixture,
    slow_between_digits,
    foul_points_for_himself,
    on_two_phones,
    MendsAWrongSide(),
)


def play_frame(table, way, visits, end, chance, ends_it=True):
    """Enters a whole frame in that way. Players who used a number then shake hands, and may say who lost."""
    for visit in visits:
        way(table, visit, chance)
    getattr(way, "finish", lambda table: None)(table)
    if not table.play("wait:30").state["counted"] and ends_it:
        table.play("MENU,RED").play(chance.choice([end.winner.other.name, "wait:30"]))
