"""Runs the firmware on an emulated RP2040, against the board's own poller, referee and journal.

Both sides keep the emulator's time, so a slow computer changes nothing but the wait.
"""

import random
import tempfile
from contextlib import closing
from pathlib import Path

from scoreboard.club import calibration
from scoreboard.config.settings import Limits, Pockets, Settings
from scoreboard.devices.pockets.bus import PATIENCE, REST
from scoreboard.devices.pockets.poller import Poller
from scoreboard.model.inputs import Drop, Notice
from scoreboard.referee.sensing.colours import calibrate, name_ball
from scoreboard.snooker import Ball
from tests.chip import toolchain
from tests.chip.chip import Chip
from tests.firmware.optics import EMPTY, UNLIT, taught
from tests.firmware.processes import FIRMWARE, timeline
from tests.table import Table

POCKET = 5
SETTINGS = Settings(
    pockets=Pockets("nodes", nodes=(POCKET,)),
    # With no time limits each ball is a stroke of its own, however quickly the next follows.
    limits=Limits(same_stroke=0, cue_ball=0, pairing=0),
)
COLOURS = (Ball.YELLOW, Ball.GREEN, Ball.BROWN, Ball.BLUE, Ball.PINK, Ball.BLACK)


class Trial:
    """Each step returns a line about what it measured."""

    def __init__(self, chip, table):
        self.chip, self.table = chip, table
        self.heard = []
        self.answer_times = []
        self._chance = random.Random(0)
        self._epoch = table.now
        self._poller = Poller([POCKET], table.board.matches.marks, self._post)

    def start(self):
        self.chip.tell("shine", [EMPTY], UNLIT)
        self._wait_for_node()
        return f"MicroPython compiled the firmware, and it answered {self.chip.now:.1f} s after power-up"

    def polls(self):
        self._play(0.7)
        assert not self.table.view.faults, self.table.view.faults
        return f"{len(self.answer_times)} in a row were answered"

    def colours(self):
        balls = [*(ball for colour in COLOURS for ball in (Ball.RED, colour)), Ball.WHITE]
        drops = [self._pot(ball, self._chance.uniform(0.4, 1)) for ball in balls]
        named = [name_ball(calibrate(taught()), drop.report.roll) for drop in drops]
        assert named == balls, named
        assert all(drop.report.lighting for drop in drops)
        self.table.has(scores=[33, 0], asking="foul").play("UNDO")
        self._epoch = self.table.now - self.chip.now
        samples = [len(drop.report.samples) - 1 for drop in drops]
        return (
            f"{len(balls)} of {len(balls)} balls were named, from {min(samples)} to {max(samples)} "
            "samples each. The board scored a break of 33, and asked about the in-off"
        )

    def ball_in_the_dark(self):
        self._play_until(lambda: not self.chip.seen["isLit"], 3, "The lamp never went off")
        # The ball starts at the beam, so that it arrives while the lamp is still off.
        lights, start, end = timeline(Ball.RED, 1.0, self._chance)
        drop = self._roll(lights[int(start) :], 0, end - start)
        self.table.has(scores=[34, 0], asking=None)
        samples = len(drop.report.samples) - 1
        return f"a red at 1 m/s cut a check of the lamp short, and scored from {samples} samples"

    def reset_in_mid_drop(self):
        before = len(self._of(Drop))
        lights, start, end = timeline(Ball.BLACK, 0.25, self._chance)
        self.chip.tell("shine", lights, UNLIT)
        self.chip.tell("block", start, end)
        self._play((start + end) / 2000)
        self.chip.tell("reset")
        self._wait_for_node()
        self._play(0.7)
        assert len(self._of(Drop)) == before
        notice = self._of(Notice)[-1].text
        assert notice == "Baulk left pocket restarted: check the score", notice
        self._pot(Ball.PINK, 0.7)
        self.table.has(scores=[40, 0], asking=None)
        return f'the board said "{notice}", and the next ball scored'

    def dead_lamp(self):
        self.chip.tell("shine", [UNLIT], UNLIT)
        self._pot(Ball.RED, 0.7, lamp=(0, 0, 0))
        self.table.has(scores=[40, 0], asking="ball")
        self._play_until(lambda: self.table.view.faults, 9, "No fault was shown")
        assert self.table.view.faults == ("Baulk left lamp dead",), self.table.view.faults
        return 'the very next ball was asked about, and the board went on to show "Baulk left lamp dead"'

    def lost_sensor(self):
        self.chip.tell("shine", [EMPTY], UNLIT)
        self.chip.tell("connect_sensor", False)
        self._play(0.6)
        assert self.table.view.faults == ("Baulk left colour sensor dead",), self.table.view.faults
        self.chip.tell("connect_sensor", True)
        self._play_until(lambda: not self.table.view.faults, 2, "The fault stayed")
        return "the fault was shown, and it cleared when the lead was put back"

    def timing(self):
        seen = self.chip.seen
        assert not seen["bites"], "The watchdog reset the chip"
        assert max(seen["longestLoop"], seen["longestHold"]) < REST, seen
        return (
            f"the longest of {seen['loops']} turns of the loop took {1000 * seen['longestLoop']:.1f} ms, "
            f"and the bus was held for at most {1000 * seen['longestHold']:.1f} ms after an answer "
            f"(the Pi rests for {1000 * REST:.0f}). "
            f"All {len(self.answer_times)} polls of a running node were answered, "
            f"the slowest in {1000 * max(self.answer_times):.0f} ms (the Pi waits {1000 * PATIENCE:.0f})"
        )

    def _post(self, event):
        self.heard.append(event)
        self.table.board.loop.handle(event)

    def _of(self, kind):
        return [event for event in self.heard if isinstance(event, kind)]

    def _poll(self):
        """One exchange, as the bus's thread makes it. Returns how long the answer took, if one came."""
        assert not self.chip.run(REST), "The node spoke out of turn"
        started = self.chip.now
        answer = self.chip.run(PATIENCE, self._poller.poll(self._epoch + started))
        self.table.now = self._epoch + self.chip.now
        self._poller.hear(answer, self.table.now)
        return None if self._poller.is_waiting else self.chip.now - started

    def _wait_for_node(self):
        assert any(self._poll() for _ in range(25)), "The node never answered"

    def _play_until(self, condition, seconds, failure):
        deadline = self.chip.now + seconds
        while not condition():
            assert self.chip.now < deadline, failure
            self.answer_times.append(self._poll())
            assert self.answer_times[-1], "A poll was not answered"

    def _play(self, seconds):
        end = self.chip.now + seconds
        self._play_until(lambda: self.chip.now >= end, seconds + 1, "")

    def _pot(self, ball, speed, **changes):
        return self._roll(*timeline(ball, speed, self._chance, **changes))

    def _roll(self, lights, start, end):
        before = len(self._of(Drop))
        self.chip.tell("shine", lights, UNLIT)
        self.chip.tell("block", start, end)
        self._play(len(lights) / 1000)
        self._play_until(lambda: self._of(Drop)[before:], 1, "The ball was not reported")
        (drop,) = self._of(Drop)[before:]
        return drop


STEPS = {
    "Start": Trial.start,
    "Polls": Trial.polls,
    "Every colour": Trial.colours,
    "A ball while the lamp is off": Trial.ball_in_the_dark,
    "A reset in mid-drop": Trial.reset_in_mid_drop,
    "A dead lamp": Trial.dead_lamp,
    "An unplugged sensor": Trial.lost_sensor,
    "Timing": Trial.timing,
}


def main():
    toolchain.prepare()
    print("MicroPython 1.25 on an emulated RP2040. The sensor and its light are simulated.", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "data")
        with (
            closing(Table(data, "international", SETTINGS)) as table,
            closing(Chip(FIRMWARE, POCKET, Path(folder))) as chip,
        ):
            calibration.save(data, {POCKET: taught()})
            trial = Trial(chip, table)
            for name, step in STEPS.items():
                print(f"ok  {name}: {step(trial)}.", flush=True)
    print(f"All {len(STEPS)} steps passed, in {chip.now:.1f} s of the chip's time.")


main()
