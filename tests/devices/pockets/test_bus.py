"""Real pyserial on a pty, with the firmware at the far end."""

import os
import threading
from contextlib import ExitStack, closing

import pytest

from scoreboard.config.settings import Pockets
from scoreboard.devices.errors import DeviceError
from scoreboard.devices.pockets import bus, open_pockets
from scoreboard.model.inputs import Drop, Fault
from scoreboard.referee.sensing.colours import calibrate, name_ball
from scoreboard.snooker import Ball
from tests.firmware.optics import taught
from tests.firmware.processes import Adapter, NodeProcess, SimulatedBus, until


@pytest.fixture
def keep():
    with ExitStack() as stack:
        yield lambda thing: stack.enter_context(closing(thing))


class Heard(list):
    @property
    def drops(self):
        return [each for each in self if isinstance(each, Drop)]

    @property
    def faults(self):
        return [each.text for each in self if isinstance(each, Fault) and each.part == "Pockets"]

    def open(self, port, nodes=(1,)):
        return open_pockets(Pockets("nodes", port=str(port), nodes=nodes), self.append, None, {})


def test_a_node_with_no_jumpers_works_alone_over_usb(tmp_path, keep):
    adapter = keep(Adapter(tmp_path / "ttyACM0"))
    node = keep(NodeProcess(0, usb=adapter.wire))
    heard = Heard()
    keep(heard.open(adapter.port))
    node.roll(Ball.GREEN)
    (drop,) = until(lambda: heard.drops)
    assert (drop.pocket, name_ball(calibrate(taught()), drop.report.roll)) == (1, Ball.GREEN)


def test_a_drop_outlasts_an_unplugged_adapter(tmp_path, keep):
    table = keep(SimulatedBus(tmp_path / "ttyUSB0", [4]))
    heard = Heard()
    keep(heard.open(table.port, nodes=(4,)))
    table.nodes[4].roll(Ball.RED)
    (first,) = until(lambda: heard.drops)
    table.is_plugged_in = False
    until(lambda: heard.faults == ["Pocket adapter missing"])
    first.acknowledge()
    table.nodes[4].roll(Ball.BLACK)
    table.is_plugged_in = True
    until(lambda: len(heard.drops) > 1)
    assert [drop.report.sequence for drop in heard.drops] == [1, 2]
    assert heard.faults[:2] == ["Pocket adapter missing", ""]


def test_the_board_starts_with_no_adapter_and_finds_it_later(tmp_path, keep, monkeypatch):
    monkeypatch.setattr(bus, "ADAPTERS", f"{tmp_path}/*")
    heard = Heard()
    keep(heard.open(""))
    until(lambda: heard.faults == ["Pocket adapter missing"])
    adapter = keep(Adapter(tmp_path / "usb-FTDI"))
    assert os.read(adapter.wire, 4) == b"\nP 1"
    assert heard.faults == ["Pocket adapter missing", ""]


def test_two_adapters_are_not_guessed_between(tmp_path, keep, monkeypatch):
    monkeypatch.setattr(bus, "ADAPTERS", f"{tmp_path}/*")
    keep(Adapter(tmp_path / "one"))
    keep(Adapter(tmp_path / "other"))
    with pytest.raises(DeviceError, match=r"set pockets\.port"):
        bus.open_port("")


def test_a_second_poller_is_refused(tmp_path, keep):
    port = str(keep(Adapter(tmp_path / "ttyUSB0")).port)
    with bus.open_port(port), pytest.raises(DeviceError, match="in use"):
        bus.open_port(port)


def test_closing_ends_the_thread(tmp_path):
    before = set(threading.enumerate())
    heard = Heard()
    pockets = heard.open(tmp_path / "absent")
    until(lambda: heard)
    pockets.close()
    assert set(threading.enumerate()) <= before
