import json
import queue
import threading
import time
from contextlib import closing, suppress

import pytest

from scoreboard.app import link_server
from scoreboard.app.board import Board
from scoreboard.app.link_server import LinkServer
from scoreboard.club import house_file, roster
from scoreboard.config.settings import Settings
from scoreboard.link import address
from scoreboard.link.client import ask, connect, send
from scoreboard.link.messages import ListMatches, StartMatch, Tap, Watch, read_message, write_message
from scoreboard.loop import Inbox
from scoreboard.model.house import House
from scoreboard.model.inputs import (
    Amend,
    Amendment,
    Fault,
    Key,
    Notice,
    Press,
    Rename,
    RosterOffer,
    SetHouse,
    SetRoster,
    Stop,
)
from scoreboard.model.member import Member
from scoreboard.snooker import Player, Side
from tests.link.rig import greet, listening


def test_a_notice_is_made_fit_to_show(tmp_path):
    with listening(tmp_path) as posted:
        assert send(tmp_path, Notice(0, "Full\x1b\n" + "!" * 500, is_bad=True))
    assert posted.get_nowait()[1:] == ("Full " + "!" * 115, True, False)


def test_the_largest_roster_arrives(tmp_path):
    names = [f"{number:🎱>39}" for number in range(5000)]
    members = tuple(Member(name, 9999, -999, name, (f"{name}a", f"{name}b", f"{name}c")) for name in names)
    with listening(tmp_path) as posted:
        assert send(tmp_path, RosterOffer(0, members))
    assert posted.get_nowait().members == members


def test_a_roster_brings_its_teams_earlier_names_and_remarks(tmp_path):
    offer = RosterOffer(0, (Member("Ada Lee", None, 7, "Crown", ("Ada",)), Member("Ben")), "Used Name, H/C")
    with listening(tmp_path) as posted:
        assert send(tmp_path, offer)
    assert posted.get_nowait()[1:] == offer[1:]


@pytest.mark.parametrize(
    "message",
    [
        Watch(None, "10.0.0.2"),
        Tap("phone", Key.A, 57, None, "break", "7"),
        StartMatch("phone", "form", (("A", "Zoë"), ("BestOf", "3"))),
        ListMatches(),
    ],
)
def test_a_message_is_read_back_with_its_types(message):
    assert repr(read_message(write_message(message))) == repr(message)


def test_an_input_is_stamped_when_it_arrives():
    amend = Amend(0, 3, Amendment(((Player.B2, "Di"),), ((2, Side.B),), False))
    before = time.monotonic()
    arrived = read_message(write_message(amend))
    assert arrived.at >= before
    assert repr(arrived[1:]) == repr(amend[1:])


def test_a_board_started_by_hand_with_a_long_path_that_does_not_exist(tmp_path, monkeypatch):
    monkeypatch.setattr(address, "RUNTIME", tmp_path / "absent")
    data, posted = tmp_path / ("long" * 50), queue.SimpleQueue()
    with closing(LinkServer(data, posted.put)):
        greet(data, posted)
        assert not send(tmp_path / "another board", Notice(0, "Hello"))
    assert not send(data, Notice(0, "Hello"))


@pytest.mark.parametrize(
    "line",
    [
        b"\n",
        b"\xff\n",
        b'["Notice", 0, 1, false, false]\n',
        b'["Notice", 0, "Too few fields"]\n',
        b'["Stop", 0]\n',
        b'["Amend", 0, 1, [[[9, "Ada"]], [], null]]\n',
        b'["Amend", 0, 1, [[], [[1, []]], null]]\n',
        write_message(RosterOffer(0, ())),
        write_message(RosterOffer(0, (Member("Ada", 10**9),))),
        write_message(SetRoster(0, (Member("Ada\nLee"),))),
        write_message(SetHouse(0, House(brightness=0))),
        pytest.param(write_message(Watch(None, "")), id="pages off"),
        pytest.param(b"[" * 100_000 + b"\n", id="nested"),
        pytest.param(write_message(Notice(0, "a" * 7_000_000)), id="large"),
    ],
)
def test_a_bad_message_ends_its_connection_and_nothing_else(tmp_path, line):
    with listening(tmp_path) as posted:
        with connect(tmp_path) as sender, suppress(ConnectionError):
            sender.sendall(line)
            assert sender.recv(1) == b""
        greet(tmp_path, posted)
    assert posted.empty()


def test_a_silent_sender_is_given_up_on(tmp_path, monkeypatch):
    with listening(tmp_path) as posted:
        with monkeypatch.context() as patch:
            patch.setattr(link_server, "PATIENCE", 0.05)
            with connect(tmp_path) as sender:
                assert sender.recv(1) == b""
        greet(tmp_path, posted)


def test_a_second_server_is_a_fault_and_takes_nothing_from_the_first(tmp_path):
    second = queue.SimpleQueue()
    with listening(tmp_path) as posted:
        with closing(LinkServer(tmp_path, second.put)):
            assert isinstance(second.get(timeout=20), Fault)
        greet(tmp_path, posted)


@pytest.fixture
def playing(tmp_path):
    """A board on its own thread, with one red potted."""
    inbox = Inbox()
    with Board(Settings(), tmp_path, time.monotonic()) as board, closing(LinkServer(tmp_path, inbox.put)):
        board.loop.handle(Press(time.monotonic(), Key.RED))
        thread = threading.Thread(target=board.loop.run, args=(inbox,), daemon=True)
        thread.start()
        yield board
        inbox.put(Stop(time.monotonic()))
        thread.join()


def test_an_amendment_is_on_the_disk_when_it_is_answered(tmp_path, playing):
    assert ask(tmp_path, Amend(0, 1, Amendment(players=((Player.A, "Zelda"),)))) == ""
    assert any(b"Zelda" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_a_refusal_comes_back_with_its_reason(tmp_path, playing):
    assert "never played" in ask(tmp_path, Amend(0, 1, Amendment(winners=((9, Side.A),))))
    assert ask(tmp_path, Rename(0, ("Ada", "ada"))) == "Nobody can play himself"


def test_settings_and_a_roster_are_saved_without_a_question(tmp_path, playing):
    assert ask(tmp_path, SetHouse(0, House(brightness=40))) == ""
    assert ask(tmp_path, SetRoster(0, (Member("Ada", team="Crown"),))) == ""
    assert house_file.load(tmp_path).brightness == 40
    assert roster.load(tmp_path) == (Member("Ada", team="Crown"),)


def test_asking_with_no_board_is_not_a_refusal(tmp_path):
    assert ask(tmp_path, Rename(0, ("Ada", "Ben"))) is None


def test_one_connection_carries_several_lines_and_a_silent_one_holds_up_nobody(tmp_path):
    with listening(tmp_path) as posted, connect(tmp_path), connect(tmp_path) as sender:
        for text in ("One", "Two"):
            sender.sendall(write_message(Notice(0, text)))
            assert json.loads(sender.recv(99)) == {"refusal": ""}
    assert [posted.get_nowait().text for _ in range(2)] == ["One", "Two"]
