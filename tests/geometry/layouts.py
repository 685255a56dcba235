"""Layouts for tests."""

import math
import random

from scoreboard.geometry.layout import Layout, Placed
from scoreboard.geometry.table import FULL_SIZE
from scoreboard.snooker import Ball


def layout(**balls):
    """Makes a layout from each colour's place, and a list of them for the reds."""
    places = {name: place if name == "red" else [place] for name, place in balls.items()}
    return Layout.from_json({"balls": {name: [list(p) for p in own] for name, own in places.items()}})


def scattered(seed, reds=15, table=FULL_SIZE):
    """Strews every ball at random."""
    chance, balls = random.Random(seed), []
    for ball in [*(ball for ball in Ball if ball is not Ball.RED), *[Ball.RED] * reds]:
        while True:
            place = tuple(chance.uniform(-reach, reach) for reach in table.reach)
            if not table.in_mouth(place) and all(math.dist(place, p) > table.ball for _, p in balls):
                break
        balls.append(Placed(ball, place))
    return Layout(tuple(balls), table)


def mid_frame():
    """The colours on their spots, with three loose reds."""
    spots = {ball.word: spot for ball, spot in FULL_SIZE.spots.items()}
    return layout(white=(-300, 300), red=[(400, 1100), (-550, 1200), (600, -500)], **spots)
