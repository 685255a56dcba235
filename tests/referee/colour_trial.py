"""Measures the naming of synthetic balls: `python -m tests.referee.colour_trial`."""

import random
from collections import Counter

from scoreboard.inputs import Key
from scoreboard.referee.sensing.calibration import Guide
from scoreboard.referee.sensing.colours import calibrate, name_ball
from scoreboard.snooker import Ball
from tests.firmware.optics import any_passage, any_pocket


def follow_guide(pocket, chance):
    """Calibrates as a person would, with balls that show their marks. Returns the rolls that it took, too."""
    guide = Guide([1])
    guide.press(Key.RED)
    rolls = 0
    while not guide.taught:
        if guide.question.answers:
            guide.press(Key.RED if rolls < 40 else Key.YELLOW)
        else:
            ball = Ball[guide.question.title.split()[-1].upper()]
            guide.drop(1, any_passage(pocket, ball, chance, drift=0).samples(chance))
            rolls += 1
    return calibrate(guide.taught[1]), rolls


def trial(seeds, drops):
    """Each seed builds and calibrates a pocket, and drops each ball into it `drops` times."""
    counts = Counter()
    for seed in seeds:
        chance = random.Random(seed)
        pocket = any_pocket(chance)
        calibration, rolls = follow_guide(pocket, chance)
        counts["rolls"] += rolls
        for ball in list(Ball) * drops:
            named = name_ball(calibration, any_passage(pocket, ball, chance).samples(chance))
            counts["drops"] += 1
            counts["unsure" if named is None else "right" if named is ball else "wrong"] += 1
    return counts


if __name__ == "__main__":
    seeds = range(3_000_000, 3_000_500)
    counts = trial(seeds, 25)
    print(f"{counts['drops']} drops: {counts['wrong']} wrong, {counts['unsure']} unsure")
    print(f"{counts['rolls'] / len(seeds):.1f} rolls to calibrate a pocket")
