"""From light on the sensor's registers to the score."""

import shutil
import threading
import time
from contextlib import closing
from pathlib import Path
from queue import SimpleQueue

import pytest

from scoreboard.app.board import Board
from scoreboard.club import calibration
from scoreboard.config.settings import Limits, Pockets, Settings
from scoreboard.devices.pockets import open_pockets
from scoreboard.devices.pockets.poller import Poller
from scoreboard.model.inputs import POCKETS, NewMatch, Stop
from scoreboard.snooker import INTERNATIONAL, Ball
from scoreboard.snooker.table import COLOURS
from tests.firmware.bench import Bench
from tests.firmware.optics import POCKET, REFLECTS, Passage, roll, taught
from tests.firmware.processes import FIRMWARE, SimulatedBus, until
from tests.table import Table

MAXIMUM = (*(Ball.RED, Ball.BLACK) * 15, *COLOURS)
FIRST_FIRMWARE = Path(__file__).with_name("fixtures") / "firmware-1"
FIRST_CALIBRATION = Path(__file__).parents[1] / "fixtures/calibration-1/calibration.json"


def test_six_nodes_score_a_147_with_no_presses(tmp_path):
    calibration.save(tmp_path, dict.fromkeys(POCKETS, taught()))
    # With no time limits each ball is a stroke of its own, however quickly the next follows.
    limits = Limits(same_stroke=0, cue_ball=0, pairing=0)
    settings = Settings(pockets=Pockets("nodes", port=str(tmp_path / "ttyUSB0")), limits=limits)
    inbox = SimpleQueue()
    inbox.put(NewMatch(time.monotonic(), INTERNATIONAL))
    with (
        closing(SimulatedBus(tmp_path / "ttyUSB0", POCKETS)) as bus,
        Board(settings, tmp_path, time.monotonic()) as board,
        closing(open_pockets(settings.pockets, inbox.put, None, board.matches.marks)),
    ):
        loop = threading.Thread(target=board.loop.run, args=(inbox,))
        loop.start()
        try:
            for count, ball in enumerate(MAXIMUM, 1):
                bus.nodes[1 + (count + count // 6) % 6].roll(ball)
                until(
                    lambda count=count: (
                        sum(board.loop.view.scores) == sum(MAXIMUM[:count]) or board.loop.view.question
                    )
                )
                assert board.loop.view.question is None
        finally:
            inbox.put(Stop(time.monotonic()))
            loop.join()
    with closing(Table(tmp_path)) as table:
        table.has(scores=[147, 0], high_breaks=[147, 0], winner="A")
        assert sum(sequence for _, sequence in table.board.matches.marks.values()) == len(MAXIMUM)


class Pocket:
    """One node, polled by hand for a `Table`."""

    def __init__(self, table, firmware=FIRMWARE):
        self.table = table
        self.bench = Bench(firmware=firmware)
        self.connect()

    def connect(self):
        self.inbox = []
        self.poller = Poller([1], self.table.board.matches.marks, self.inbox.append)

    def roll(self, ball, **changes):
        self.table.now += 10
        passage = Passage(POCKET, REFLECTS[ball])._replace(**changes)
        self.bench.pico.light, self.bench.pico.room_light = lambda us: passage.empty(), passage.unlit()
        self.bench.run(2600, step=7)
        self.bench.run(self.bench.roll(ball, **changes))
        return self

    def poll(self):
        self.poller.hear(self.bench.exchange(self.poller.poll(self.table.now)), self.table.now)
        return self

    def deliver(self):
        self.poll()
        while self.inbox:
            self.table.board.loop.handle(self.inbox.pop(0))

    def cut_power(self, seconds):
        self.bench.run(1000 * seconds, step=100)
        self.table.now += seconds
        self.table.restart()
        self.connect()


@pytest.fixture
def table(tmp_path):
    with closing(Table(tmp_path, "international", Settings(pockets=Pockets("nodes", nodes=(1,))))) as table:
        yield table


def test_a_saved_drop_whose_node_was_never_told_counts_once(table):
    calibration.save(table.data, {1: taught()})
    pocket = Pocket(table)
    pocket.roll(Ball.RED).deliver()
    pocket.cut_power(30)
    pocket.deliver()
    table.has(scores=[1, 0], asking=None)
    assert pocket.bench.ask().age is None


def test_an_unsaved_drop_is_asked_about_after_a_power_cut(table):
    calibration.save(table.data, {1: taught()})
    pocket = Pocket(table)
    pocket.roll(Ball.RED).poll().cut_power(30)
    pocket.deliver()
    table.has(scores=[0, 0], asking="ball").play("RED").has(scores=[1, 0], asking=None)


def test_a_dirty_window_is_shown_and_asked_about_until_it_is_cleaned(table):
    calibration.save(table.data, {1: taught()})
    pocket = Pocket(table)
    pocket.roll(Ball.RED, window=0.4).deliver()
    assert table.view.faults == ("Top left window dirty",)
    table.has(scores=[0, 0], asking="ball").play("RED")
    pocket.roll(Ball.PINK).deliver()
    assert table.view.faults == ()
    table.has(scores=[7, 0], asking=None)


def test_a_bright_room_changes_nothing(table):
    calibration.save(table.data, {1: taught()})
    pocket = Pocket(table)
    for ball in (Ball.RED, Ball.BLACK):
        pocket.roll(ball, room=4).deliver()
    table.has(scores=[8, 0], asking=None)


@pytest.mark.parametrize(
    ("firmware", "is_calibration_old"),
    [(FIRST_FIRMWARE, True), (FIRST_FIRMWARE, False), (FIRMWARE, True)],
    ids=["both old", "old node", "old calibration"],
)
def test_the_first_releases_nodes_and_calibration_still_score(table, firmware, is_calibration_old):
    # This is the pocket whose rolls are in the old file.
    built = POCKET._replace(shroud=0.04, strip=0)
    if is_calibration_old:
        shutil.copy(FIRST_CALIBRATION, table.data)
    else:
        calibration.save(table.data, {1: {ball: [roll(ball, pocket=built)] for ball in Ball}})
    pocket = Pocket(table, firmware)
    for colour in COLOURS:
        pocket.roll(Ball.RED, pocket=built).deliver()
        pocket.roll(colour, pocket=built).deliver()
    table.has(scores=[33, 0], asking=None)
    assert table.view.faults == ()
    pocket.roll(Ball.RED, pocket=built, lamp=(0, 0, 0)).deliver()
    table.has(scores=[33, 0], asking="ball")


def test_a_pocket_is_a_beam_until_it_is_calibrated_from_the_menu(table):
    pocket = Pocket(table)
    pocket.roll(Ball.RED).deliver()
    table.has(asking="ball").play("UNDO MENU").pick("Calibrate", "Top left")
    for ball in sorted([*Ball, *Ball]):
        pocket.roll(ball).deliver()
    table.play("NEXT").has(scores=[0, 0], asking=None)
    pocket.roll(Ball.RED).deliver()
    pocket.roll(Ball.PINK).deliver()
    table.has(scores=[7, 0], asking=None)
