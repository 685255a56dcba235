import random
import tracemalloc

import pytest

from scoreboard.devices.pockets.bus import REST
from scoreboard.devices.pockets.poller import Poller
from scoreboard.model.inputs import Drop, Fault, Notice
from tests.firmware.bench import Bench
from tests.firmware.optics import EMPTY, UNLIT
from tests.firmware.pico import DRIVE

SLOWEST_LOOP_MS = 15
"""A turn with a garbage collection in it. `make chip-test` measures this."""


class Rig:
    def __init__(self, pockets=(1,), marks=None, benches=None):
        self.benches = benches or {pocket: Bench(pocket, chance=random.Random(pocket)) for pocket in pockets}
        self.heard = []
        self.now = 0.0
        if marks is None:
            marks = {pocket: (bench.ask().boot, 0) for pocket, bench in self.benches.items()}
        self.poller = Poller(pockets, marks, self.heard.append)

    def run(self, seconds=1.0):
        for _ in range(round(10 * seconds)):
            self.now += 0.1
            poll = self.poller.poll(self.now)
            for bench in self.benches.values():
                self.poller.hear(bench.exchange(poll), self.now)
        return self

    def roll(self, pocket=1, times=1):
        for _ in range(times):
            self.benches[pocket].block(50)
            self.benches[pocket].run(100, step=10)
        return self

    def of(self, kind):
        return [each for each in self.heard if isinstance(each, kind)]

    def texts(self, kind):
        return [each.text for each in self.of(kind)]

    def save_all(self):
        for _ in range(40):
            self.run(0.2).of(Drop)[-1].acknowledge()
        return self


def test_the_next_report_waits_for_the_last_to_be_saved():
    rig = Rig().roll(times=2).run()
    (first,) = rig.heard
    first.acknowledge()
    rig.run()
    first.acknowledge()
    assert [drop.report.sequence for drop in rig.run().heard] == [1, 2]
    assert rig.benches[1].ask().age is not None


@pytest.mark.parametrize("was_saved", [True, False])
def test_after_a_power_cut_only_an_unsaved_drop_comes_again(was_saved):
    rig = Rig().roll().run()
    marks = {1: rig.heard[0].report[:2]} if was_saved else {}
    assert len(Rig(marks=marks, benches=rig.benches).run().of(Drop)) == (not was_saved)


def test_a_reply_that_lay_in_a_buffer_is_aged_and_one_to_an_earlier_poll_is_ignored():
    rig = Rig().roll()
    earlier = rig.benches[1].exchange(rig.poller.poll(0))
    latest = rig.benches[1].exchange(rig.poller.poll(1))
    rig.poller.hear(earlier, 5)
    assert not rig.heard
    rig.poller.hear(latest, 5)
    assert rig.heard[0].age == pytest.approx(4.1, abs=0.05)


def test_a_reboot_is_announced_and_its_drops_count_afresh():
    rig = Rig().roll().save_all()
    rig.benches[1] = Bench()
    rig.roll().save_all()
    assert [notice[1:3] for notice in rig.of(Notice)] == [
        ("Top left pocket restarted: check the score", True)
    ]
    assert [drop.report.sequence for drop in rig.of(Drop)] == [1, 1]


def test_overflow_is_announced_once():
    rig = Rig().run().roll(times=35).save_all()
    assert len(rig.of(Drop)) == 32
    assert rig.texts(Notice) == ["Top left pocket lost 3 drops: check the score"]


def test_drops_that_were_lost_while_the_board_was_off_are_an_alarm():
    rig = Rig().run().roll().save_all()
    [drop] = rig.of(Drop)
    rig.roll(times=35)
    restarted = Rig(marks={1: (drop.report.boot, 1)}, benches=rig.benches).run().save_all()
    assert [notice[1:3] for notice in restarted.of(Notice)] == [
        ("Top left pocket lost 3 drops: check the score", True)
    ]


def test_switching_the_table_on_gives_one_mild_notice():
    rig = Rig((1, 2, 3), marks={1: (7, 7), 2: (8, 8), 3: (9, 9)}).run()
    assert [notice[1:3] for notice in rig.heard] == [("Pockets back on: check the score", False)]


def test_a_restart_while_the_board_is_off_is_announced_though_the_node_never_reported_a_drop():
    rig = Rig(marks={}).run().roll()
    rig.benches[1] = Bench()
    assert Rig(marks={}, benches=rig.benches).run().texts(Notice) == ["Pockets back on: check the score"]


def test_the_next_poll_waits_for_a_node_that_was_held_up_to_leave_the_bus():
    rig = Rig()
    bench = rig.benches[1]
    bench.pico.uart.hear(rig.poller.poll(0))
    bench.node.step()
    bench.pico.wait(bench.pico.uart.done_at - bench.pico.us)
    bench.run(SLOWEST_LOOP_MS, step=SLOWEST_LOOP_MS)
    assert bench.pico.us - bench.pico.uart.done_at < 1e6 * REST
    assert bench.pico.levels[DRIVE] == 0


def test_two_nodes_with_one_address_count_nothing_twice():
    rig = Rig().roll().run()
    rig.heard[0].acknowledge()
    first, rig.benches[1] = rig.benches[1], Bench()
    rig.run()
    rig.benches[1] = first
    assert len(rig.run().of(Drop)) == 1


def test_a_silent_pocket_is_named_until_it_answers():
    rig = Rig((1, 4))
    away = rig.benches.pop(4)
    assert rig.run(2).texts(Fault) == []
    assert rig.run(2).texts(Fault) == ["Middle right pocket silent"]
    assert len(rig.roll().run(0.2).of(Drop)) == 1
    rig.benches[4] = away
    assert rig.run(1.2).texts(Fault) == ["Middle right pocket silent", ""]


def test_a_dead_bus_is_one_fault():
    rig = Rig((1, 2, 3))
    rig.benches.clear()
    shown = {fault.part: fault.text for fault in rig.run(10).heard}
    assert list(filter(None, shown.values())) == ["All pockets silent"]


def test_a_dead_sensor_and_a_blocked_beam_are_named():
    rig = Rig((5,))
    bench = rig.benches[5]
    bench.pico.sensor.is_connected = False
    rig.run()
    bench.block(9000)
    bench.run(3100, step=50)
    assert rig.run().texts(Fault) == ["Baulk left colour sensor dead", "Baulk left pocket blocked"]


def test_a_dead_lamp_is_named_with_no_ball_and_no_calibration():
    rig = Rig((5,))
    bench = rig.benches[5]
    for light, faults in ((UNLIT, ["Baulk left lamp dead"]), (EMPTY, ["Baulk left lamp dead", ""])):
        bench.pico.light = lambda us, light=light: light
        bench.run(2600, step=5)
        assert rig.run(4).texts(Fault) == (faults[:-1] if light is UNLIT else faults)
        assert rig.run(2).texts(Fault) == faults


def test_endless_noise_takes_no_memory():
    rig = Rig().roll()
    noise = random.Random(0).randbytes(4000).replace(b"\n", b"")
    tracemalloc.start()
    for _ in range(2000):
        rig.poller.hear(noise, 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200_000
    assert len(rig.run(0.1).of(Drop)) == 1
