"""True frames as club players play them, and the different ways in which people enter them."""

from typing import NamedTuple

from scoreboard.model.inputs import Key
from scoreboard.snooker import Ball, First, Foul, Player, Pot, Word, play, start
from scoreboard.snooker.figures import least_penalty

MOST_LOST_REDS = 3
DIGITS = "REPLACE RED YELLOW GREEN BROWN BLUE PINK BLACK FREE AGAIN".split()  # noqa: SIM905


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
    number = [
        "BREAK",
        *(DIGITS[int(digit)] for digit in str(sum(pot.ball * pot.count for pot in visit.pots))),
    ]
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
)
