"""A seeded player who presses anything, but pots the ball on often enough to finish frames."""

from scoreboard.model.inputs import Drop, Key, Press
from scoreboard.snooker import Ball

GAPS = (0.1, 0.5, 0.5, 2, 3, 5, 9, 10, 10, 10, 25)


class Monkey:
    def __init__(self, table, chance):
        self.table = table
        self.chance = chance

    def _ball_on(self):
        return self.table.board.matches.head.position.ball_on or Ball(self.chance.randint(2, 7))

    def key(self):
        luck = self.chance.random()
        if luck < 0.3:
            return Key(self._ball_on())
        if luck < 0.55:
            return self.chance.choice([Key.NEXT, Key.NOHIT, Key.FOUL, Key.REPLACE, Key.RED, Key.YELLOW])
        return self.chance.choice(list(Key))

    def act(self, restarts=True):
        luck, gap = self.chance.random(), self.chance.choice(GAPS)
        if luck < 0.01 and restarts:
            self.table.restart()
        elif luck < 0.02:
            self.table.play("wait:1000")
        elif luck < 0.2:
            ball = self.chance.choice(
                [self._ball_on(), self._ball_on(), None, Ball(self.chance.randrange(8))]
            )
            self.table.post(
                Drop, self.chance.randint(1, 6), ball, age=self.chance.choice([0] * 9 + [5]), gap=gap
            )
        else:
            self.table.post(Press, self.key(), gap=gap)
