"""Measures the naming of synthetic balls: `python -m tests.referee.colour_trial`."""

import random
from collections import Counter

from scoreboard.model.inputs import Key
from scoreboard.referee.sensing.calibration import Guide
from scoreboard.referee.sensing.colours import calibrate, name_ball
from scoreboard.referee.sensing.light import light_trouble
from scoreboard.snooker import Ball
from tests.firmware.optics import ROOMS, SHROUDS, any_passage, any_pocket


def as_it_is(thing, chance):
    return thing


def follow_guide(pocket, chance):
    """Calibrates as a person would, with balls that show their marks."""
    guide = Guide([1])
    guide.press(Key.RED)
    rolls = 0
    while not guide.taught:
        if guide.question.answers:
            guide.press(Key.RED if rolls < 40 else Key.YELLOW)
        else:
            ball = Ball[guide.question.title.split()[-1].upper()]
            guide.drop(1, any_passage(pocket, ball, chance, drift=0).roll(chance))
            rolls += 1
    return calibrate(guide.taught[1])


def trial(seeds, drops, built=None, played=as_it_is):
    """Each seed builds and calibrates a pocket, and drops each ball into it `drops` times.

    `built` holds what is the same in every pocket, and `played` changes each passage after calibration.
    """
    counts = Counter()
    for seed in seeds:
        chance = random.Random(seed)
        pocket = any_pocket(chance)._replace(**built or {})
        calibration = follow_guide(pocket, chance)
        for ball in list(Ball) * drops:
            roll = played(any_passage(pocket, ball, chance), chance).roll(chance)
            named = name_ball(calibration, roll)
            counts["drops"] += 1
            counts["unsure" if named is None else "right" if named is ball else "wrong"] += 1
            counts["faults"] += (
                roll.lighting.is_lamp_dead or light_trouble(calibration.usual, roll.lighting) != ""
            )
    return counts


def brightest_room(passage, chance):
    return passage._replace(room=4)


def dead_lamp(passage, chance):
    return passage._replace(lamp=(0, 0, 0))


def dirty_window(passage, chance):
    return passage._replace(window=chance.uniform(0.2, 1), haze=chance.uniform(0, 0.03))


def bare(shroud):
    """The hardest pocket with this shroud: it has no white strip, and the most light from the room."""
    return {"shroud": shroud, "strip": 0, "room": ROOMS[1]}


TRIALS = {
    "Any shroud, 0 to 4 times the room light": (500, None, as_it_is),
    "0.3% with no strip, 4 times the room light": (200, bare(SHROUDS[0]), brightest_room),
    "4% with no strip, 4 times the room light": (200, bare(SHROUDS[1]), brightest_room),
    "A dead lamp": (25, None, dead_lamp),
    "A dirty window": (50, None, dirty_window),
}

if __name__ == "__main__":
    for name, (pockets, built, played) in TRIALS.items():
        counts = trial(range(5_000_000, 5_000_000 + pockets), 25, built, played)
        unsure, faults = (counts[kind] / counts["drops"] for kind in ("unsure", "faults"))
        named = f"{counts['drops']} drops, {counts['wrong']} wrong, {unsure:.1%} unsure"
        print(f"{name}: {named}, {faults:.2%} show a fault", flush=True)
