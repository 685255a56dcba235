import random
import tracemalloc

import pytest

from scoreboard.devices.pockets.protocol import poll_line
from scoreboard.model.inputs import Roll
from scoreboard.referee.sensing.colours import calibrate, name_ball
from scoreboard.snooker import Ball
from tests.firmware.bench import Bench, load
from tests.firmware.optics import EMPTY, UNLIT, taught
from tests.firmware.pico import BEAM, DRIVE, LAMP, TICKS, Pico

CALIBRATION = calibrate(taught())
DAY = 86_400_000


def named(bench):
    return [name_ball(CALIBRATION, Roll(report.samples, report.lighting)) for report in bench.collect()]


@pytest.mark.parametrize("address", range(1, 7))
def test_a_node_answers_only_to_its_jumpers(address):
    bench = Bench(address)
    assert [node for node in range(1, 7) if bench.exchange(poll_line(node, 1, 0, 0))] == [address]
    assert bench.pico.levels[DRIVE] == 0


def test_a_poll_that_the_bus_has_moved_past_is_not_answered():
    bench = Bench()
    assert not bench.exchange(poll_line(1, 1, 0, 0) + poll_line(2, 2, 0, 0))
    assert not bench.exchange(poll_line(1, 1, 0, 0) + b"\nP")
    assert bench.exchange(b"\xff\x00" + poll_line(1, 1, 0, 0) + b"\xff")


def test_a_poll_that_crossed_with_the_answer_gets_no_second_one():
    bench = Bench()
    bench.pico.uart.hear(poll_line(1, 1, 0, 0))
    bench.node.step()
    bench.pico.uart.heard = poll_line(1, 2, 0, 0)
    bench.run(20)
    assert len(bench.pico.uart.sent) == 1


def test_a_poll_may_arrive_a_byte_at_a_time():
    bench = Bench()
    answers = [bench.exchange(bytes([byte])) for byte in poll_line(1, 9999, 999_999_999, 999_999_999)]
    assert answers[-1] and not any(answers[:-1])


@pytest.mark.parametrize("ball", Ball)
@pytest.mark.parametrize("speed", [0.06, 0.25, 1.0])
def test_a_ball_is_sampled_well_enough_to_be_named(ball, speed):
    bench = Bench()
    bench.run(bench.roll(ball, speed))
    (report,) = bench.collect()
    assert report.samples[0] == tuple(map(round, EMPTY))
    assert 6 <= len(report.samples) - 1 <= 16
    assert name_ball(CALIBRATION, Roll(report.samples, report.lighting)) is ball


@pytest.mark.parametrize(
    "brightness", [0.1, 1, 20], ids=["a count or two", "usual", "too bright for high gain"]
)
def test_the_empty_pocket_is_measured_with_the_lamp_on_and_off(brightness):
    lit, unlit = ([brightness * count for count in light] for light in (EMPTY, UNLIT))

    def prepare(pico):
        pico.light, pico.room_light = lambda us: lit, unlit

    lighting = Bench(prepare=prepare).ask().lighting
    assert lighting.room == pytest.approx(unlit[1:], abs=0.07, rel=0.01)
    lamp = [on - off for on, off in zip(lit[1:], unlit[1:], strict=True)]
    assert lighting.lamp == pytest.approx(lamp, abs=0.13, rel=0.01)


@pytest.mark.parametrize("ms", range(-100, 60, 8))
def test_a_ball_at_any_moment_of_a_check_is_named_and_does_not_spoil_the_reading(ms):
    bench = Bench()
    before = bench.ask().lighting
    # The second check comes two seconds after the first has ended, and its lamp goes off half way through.
    twin = Bench()
    while twin.pico.levels[LAMP]:
        twin.run(2, step=2)
    bench.run((twin.pico.us - bench.pico.us) / 1000 + ms - 16, step=2)
    bench.run(bench.roll(Ball.BROWN, 1.0) + 300)
    assert named(bench) == [Ball.BROWN]
    assert bench.ask().lighting == before
    assert bench.pico.levels[LAMP]


def test_a_sensor_that_is_lost_during_a_check_leaves_the_lamp_on():
    bench = Bench()
    while bench.pico.levels[LAMP]:
        bench.run(2, step=2)
    bench.pico.sensor.is_connected = False
    bench.run(10)
    assert bench.pico.levels[LAMP]
    assert bench.ask().lighting is None


def test_sampling_goes_on_while_a_long_report_is_sent():
    bench = Bench()
    bench.run(bench.roll(Ball.RED, 0.42))
    for _ in range(bench.roll(Ball.BROWN, 1.0)):
        bench.pico.uart.hear(poll_line(1, 1, 0, 0))
        bench.run(1)
    bench.run(50)
    assert len(bench.pico.uart.sent) >= 3
    assert named(bench) == [Ball.RED, Ball.BROWN]


def test_a_fast_ball_during_a_garbage_collection_is_counted_but_not_named():
    bench = Bench()
    bench.pico.wait(1000 * bench.roll(Ball.WHITE, 4.5))
    bench.run(10)
    assert named(bench) == [None]


@pytest.mark.parametrize(
    ("lengths", "drops"),
    [
        pytest.param((47, 4, 47), 2, id="touching balls, fast"),
        pytest.param((190, 16, 190), 2, id="touching balls, slow"),
        pytest.param((1, 1, 1, 3, 190, 3, 5, 1, 1), 1, id="chatter at both edges"),
        pytest.param((0.01,) * 200 + (50,), 1, id="more chatter than there are slots"),
        pytest.param((2,), 0, id="a flicker"),
    ],
)
def test_balls_are_counted(lengths, drops):
    bench = Bench()
    bench.block(*lengths)
    bench.run(600, step=3)
    assert len(bench.collect()) == drops


def test_a_stuck_ball_is_one_drop_and_then_a_blocked_pocket():
    bench = Bench()
    bench.block(5000, 100, 200)
    bench.run(1100, step=10)
    assert [report.samples for report in bench.collect()] == [()]
    bench.run(2000, step=10)
    assert bench.ask().health == "blocked"
    bench.run(3000, step=10)
    assert bench.ask()[3:6] == (1, "ok", None)


def test_a_beam_blocked_at_power_up_is_no_drop():
    bench = Bench(prepare=lambda pico: pico.grounded.add(BEAM))
    bench.run(3000, step=10)
    assert bench.ask()[3:6] == (0, "blocked", None)


def test_without_its_sensor_a_node_is_a_beam_until_the_sensor_returns():
    bench = Bench()
    bench.pico.sensor.is_connected = False
    bench.run(bench.roll(Ball.RED))
    assert [(report.health, report.samples) for report in bench.collect()] == [("blind", ())]
    bench.pico.sensor.power_up()
    bench.pico.sensor.is_connected = True
    bench.run(1200, step=10)
    bench.run(bench.roll(Ball.RED))
    assert bench.ask().health == "ok"
    assert named(bench) == [Ball.RED]


@pytest.mark.parametrize(("chip_id", "health"), [(0x44, "ok"), (0x4D, "ok"), (0x10, "ok"), (0x50, "blind")])
def test_the_sensor_is_known_by_its_id(chip_id, health):
    def prepare(pico):
        pico.sensor.registers[0x12] = chip_id

    assert Bench(prepare=prepare).ask().health == health


def test_a_sensor_that_lost_its_settings_is_started_again():
    bench = Bench()
    bench.pico.sensor.power_up()
    bench.run(1200, step=10)
    bench.run(bench.roll(Ball.BLUE))
    assert named(bench) == [Ball.BLUE]


def test_a_report_is_kept_until_its_own_boot_and_number_are_acknowledged():
    bench = Bench()
    bench.run(bench.roll(Ball.RED))
    boot = bench.ask().boot
    assert bench.ask(boot + 1, 1).age is not None
    assert bench.ask(boot, 0).age is not None
    assert bench.ask(boot, 1).age is None


def test_overflow_leaves_a_gap_in_the_numbers():
    bench = Bench()
    bench.block(*(20, 20) * 39, 20)
    bench.run(1700, step=10)
    assert [report.sequence for report in bench.collect()] == list(range(1, 33))
    assert bench.ask().sequence == 40


def test_age_survives_the_wrap_and_never_looks_new_again():
    bench = Bench(ticks=TICKS - 650)
    bench.block(100)
    bench.run(1000, step=10)
    assert bench.ask().age == pytest.approx(1, abs=0.02)
    for _ in range(26):
        bench.run(DAY, step=DAY)
        assert bench.ask().age == pytest.approx(DAY / 1000, abs=1)


def test_endless_noise_takes_no_memory():
    bench = Bench()
    noise = random.Random(0).randbytes(1000).replace(b"\n", b"")
    tracemalloc.start()
    for _ in range(2000):
        bench.exchange(noise)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200_000
    assert bench.ask().health == "ok"


@pytest.mark.parametrize(("error", "will_reset"), [(KeyboardInterrupt, False), (MemoryError, True)])
def test_mpremote_stops_the_watchdog_and_a_crash_does_not(error, will_reset):
    pico = Pico(1, lambda us: EMPTY)

    def sleep_us(us):
        pico.wait(us)
        if pico.uart.sending and us > 100:
            raise error
        if pico.us > 20_000:
            pico.uart.hear(poll_line(1, 1, 0, 0))

    if will_reset:
        with pytest.raises(error):
            load("main", pico, sleep_us=sleep_us)
    else:
        load("main", pico, sleep_us=sleep_us)
    assert pico.fed_at > 0
    assert bool(pico.memory[0x40058000]) is will_reset
    assert pico.levels[DRIVE] == 0
