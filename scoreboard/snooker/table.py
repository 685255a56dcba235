"""The balls, and the people who play them."""

from enum import IntEnum


class Ball(IntEnum):
    """A ball, equal to its value. The cue ball is worth nothing."""

    WHITE = 0
    RED = 1
    YELLOW = 2
    GREEN = 3
    BROWN = 4
    BLUE = 5
    PINK = 6
    BLACK = 7

    @property
    def word(self) -> str:
        return self.name.lower()


COLOURS = (Ball.YELLOW, Ball.GREEN, Ball.BROWN, Ball.BLUE, Ball.PINK, Ball.BLACK)


class Side(IntEnum):
    """A side, equal to its index in a pair of scores."""

    A = 0
    B = 1

    @property
    def other(self) -> "Side":
        return _SIDES[1 - self]


_SIDES = tuple(Side)
"""Looking a side up here is quicker than calling `Side`, and each key does it many times."""


class Player(IntEnum):
    """A player, equal to his index in the names and ratings. A2 and B2 play only in doubles."""

    A = 0
    B = 1
    A2 = 2
    B2 = 3

    @property
    def side(self) -> Side:
        return _SIDES[self % 2]

    @property
    def partner(self) -> "Player":
        return Player((self + 2) % 4)


def with_side(pair: tuple[int, int], side: Side, value: int) -> tuple[int, int]:
    """Gives the pair with one side's figure changed."""
    return (value, pair[1]) if side is Side.A else (pair[0], value)
