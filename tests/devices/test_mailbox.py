import queue
import socket
from contextlib import closing, suppress

import pytest

from scoreboard.devices import mailbox
from scoreboard.devices.mailbox import open_mailbox, send
from scoreboard.inputs import Fault, Notice, RosterOffer
from scoreboard.member import Member
from tests.records.letters import listening, wait_for


def connect():
    sender = socket.socket(socket.AF_UNIX)
    sender.settimeout(20)
    sender.connect(str(next(mailbox.RUNTIME.iterdir())))
    return sender


def test_a_notice_is_made_fit_to_show(tmp_path):
    with listening(tmp_path) as posted:
        assert send(tmp_path, Notice(0, "Full\x1b\n" + "!" * 500, is_bad=True))
    assert posted.get_nowait()[1:] == ("Full " + "!" * 115, True, False)


def test_the_largest_roster_arrives(tmp_path):
    members = tuple(Member(f"{number:🎱>40}", 9999, -999) for number in range(5000))
    with listening(tmp_path) as posted:
        assert send(tmp_path, RosterOffer(0, members))
    assert posted.get_nowait().members == members


def test_a_board_started_by_hand_with_a_long_path_that_does_not_exist(tmp_path, monkeypatch):
    monkeypatch.setattr(mailbox, "RUNTIME", tmp_path / "absent")
    data, posted = tmp_path / ("long" * 50), queue.SimpleQueue()
    with closing(open_mailbox(data, posted.put)):
        wait_for(data, posted)
        assert not send(tmp_path / "another board", Notice(0, "Hello"))
    assert not send(data, Notice(0, "Hello"))


@pytest.mark.parametrize(
    "letter",
    [
        b"",
        b"\xff",
        b'{"notice": [1, false, false]}',
        b'{"roster": []}',
        b'{"roster": [["Ada", 1e9, 0]]}',
        pytest.param(b"[" * 100_000, id="nested"),
        pytest.param(b'{"notice": ["%s", false, false]}' % (b"a" * 3_000_000), id="large"),
    ],
)
def test_a_bad_letter_is_dropped(tmp_path, letter):
    with listening(tmp_path) as posted:
        with connect() as sender, suppress(OSError):
            sender.sendall(letter)
        wait_for(tmp_path, posted)
    assert posted.empty()


def test_a_silent_sender_is_given_up_on(tmp_path, monkeypatch):
    with listening(tmp_path) as posted:
        with monkeypatch.context() as patch:
            patch.setattr(mailbox, "PATIENCE", 0.05)
            with connect() as sender:
                assert sender.recv(1) == b""
        wait_for(tmp_path, posted)


def test_a_second_mailbox_is_a_fault_and_takes_nothing_from_the_first(tmp_path):
    second = queue.SimpleQueue()
    with listening(tmp_path) as posted:
        with closing(open_mailbox(tmp_path, second.put)):
            assert isinstance(second.get(timeout=20), Fault)
        wait_for(tmp_path, posted)
