import resource
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from scoreboard.web import limits
from scoreboard.web.remote import TAPS
from tests.web.rig import ROOT, Client, wait_for


def connect(club, source="127.0.0.1"):
    return socket.create_connection(("127.0.0.1", club.port), 30, (source, 0))


def head(client, path, *lines):
    return "\r\n".join(
        [f"POST {path} HTTP/1.1", "Host: localhost", f"Cookie: {client.cookie}", *lines, "", ""]
    ).encode()


def test_a_key_that_cannot_be_saved_says_so(club):
    phone = club.owner()
    phone.play("RED")
    _, most = usual = resource.prlimit(club.board.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(club.board.pid, resource.RLIMIT_FSIZE, (0, most))
    for _ in range(2):
        reply = phone.tap("BLACK", id="once")
        assert (reply.status, reply.json["scores"]) == (507, [8, 0])
        assert reply.json["error"].startswith("NOT SAVING")
    resource.prlimit(club.board.pid, resource.RLIMIT_FSIZE, usual)
    assert phone.play("RED")["scores"] == [9, 0]


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "", "[", "a@localhost"])
def test_a_wrong_host_is_refused(owner, host):
    reply = owner.get("/api/position", Host=host)
    assert reply.status == 421 and "scores" not in reply.text


def test_the_machines_own_names_are_known(owner):
    for host in (
        "localhost:80",
        "LOCALHOST.",
        "[::1]:8080",
        f"{socket.gethostname().partition('.')[0]}.local",
    ):
        assert owner.get("/", Host=host).status == 200


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1"])
def test_a_wrong_origin_is_refused_even_with_the_cookie(shared_club, owner, origin):
    assert owner.request("POST", "/api/keys", '{"key": "RED"}', {"Origin": origin}).status == 403
    assert shared_club.press("")["scores"] == [0, 0]


@pytest.mark.parametrize(
    ("path", "line", "status"),
    [
        ("/api/keys", f"Content-Length: {limits.LARGEST_BODY + 1}", b"413"),
        ("/pin", f"Content-Length: {limits.LARGEST_BODY + 1}", b"413"),
        ("/owner/roster/upload", f"Content-Length: {limits.LARGEST_UPLOAD + 1}", b"413"),
        ("/api/keys", "Transfer-Encoding: chunked", b"411"),
        pytest.param("/api/keys", "Long: " + "a" * 9000, b"400", id="long header"),
    ],
)
def test_too_much_is_refused_before_it_is_sent(shared_club, owner, path, line, status):
    with connect(shared_club) as connection:
        connection.sendall(head(owner, path, line))
        assert connection.recv(100).split()[1] == status


@pytest.mark.parametrize(
    "kind",
    [
        "multipart/form-data",
        "multipart/form-data; boundary=x",
        "application/x-www-form-urlencoded; charset=x",
    ],
)
def test_a_malformed_form_is_refused(owner, kind):
    assert owner.request("POST", "/owner/roster/upload", b"\xff=1", {"Content-Type": kind}).status == 400


def test_slow_clients_are_dropped_and_hold_up_nobody(shared_club, owner):
    with connect(shared_club) as silent, connect(shared_club) as trickling, connect(shared_club) as body:
        body.sendall(head(owner, "/api/keys", "Content-Length: 20") + b"{")
        assert owner.get("/owner").status == 200
        with pytest.raises(OSError):
            for letter in b"GET / HTTP/1.1\r\nHost: localhost\r\nSlow: " + b"a" * 100:
                trickling.send(bytes([letter]))
                time.sleep(0.2)
        assert silent.recv(1) == b""
        assert body.recv(100).split()[1] == b"408"


def test_one_address_cannot_take_every_place(club):
    owner, greedy = club.owner(), Client(club, "127.0.0.2")
    with ExitStack() as held:
        streams = [
            held.enter_context(greedy.open("GET", "/api/events")) for _ in range(limits.STREAMS[0] + 1)
        ]
        assert [stream.status for stream in streams] == [200] * limits.STREAMS[0] + [503]
        idle = [held.enter_context(connect(club, "127.0.0.2")) for _ in range(limits.CONNECTIONS[0] - 50)]
        assert b"Too many connections" in idle[-1].recv(200)
        assert owner.play("RED")["scores"] == [1, 0]
        assert next(owner.events())[1]["scores"] == [1, 0]
    assert wait_for(lambda: greedy.open("GET", "/api/events").status == 200)


def test_a_flood_of_taps_is_refused_and_the_keys_and_other_phones_go_on(club):
    flooder, phone = club.phone(), club.phone()
    with ThreadPoolExecutor(8) as pool:
        replies = pool.map(lambda _: flooder.tap("CLOCK").status, range(2 * TAPS[0] + 100))
        assert club.press("RED")["scores"] == [1, 0]
        assert set(replies) == {409, 429}
    assert phone.play("BLACK")["scores"] == [8, 0]


def test_a_watcher_that_fell_behind_skips_to_the_newest(club):
    with socket.socket() as slow:
        slow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        slow.settimeout(30)
        slow.connect(("127.0.0.1", club.port))
        slow.sendall(b"GET /events/live HTTP/1.0\r\nHost: localhost\r\n\r\n")
        phone, changes = club.owner(), 100
        phone.play("NEXT " * changes + "RED")
        events = (line for line in slow.makefile("rb") if line.startswith(b'data: "'))
        assert next(number for number, event in enumerate(events) if b"red, 1" in event) < changes / 2


def test_the_keys_work_while_the_pages_hang_or_are_dead_and_nothing_is_lost(club):
    phone = club.phone()
    phone.tap("RED", id="first")
    club.pages.send_signal(signal.SIGSTOP)
    assert club.press("BLACK" + " NEXT" * 500)["scores"] == [8, 0]
    club.kill(club.pages)
    assert club.press("RED")["scores"] == [9, 0]
    club.start_pages()
    assert phone.tap("RED", id="first").json["scores"] == [9, 0]
    assert phone.play("PINK")["scores"] == [15, 0]


def test_a_board_that_hangs_or_restarts_is_never_shown_as_live(club):
    phone = club.phone()
    seen, events = phone.mark(), Client(club).events()
    phone.tap("RED", id="first", seen=seen)
    assert next(events)[1]["scores"] == [1, 0]
    club.board.send_signal(signal.SIGSTOP)
    assert next(events)[0] == "lost"
    assert (phone.get("/api/position").status, phone.tap("BLACK").status) == (503, 503)
    club.kill(club.board)
    club.start_board()
    assert next(events)[1]["scores"] == [1, 0]
    assert "restarted" in phone.tap("RED", id="first", seen=seen).json["error"]


def test_the_simulator_prints_a_link_that_works_and_its_pages_end_with_it(tmp_path):
    (tmp_path / "keys").write_text("RED BLACK")
    command = [
        sys.executable,
        "-m",
        "scoreboard",
        "sim",
        "--web",
        "0",
        "--script",
        tmp_path / "keys",
        "--data",
        tmp_path,
    ]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as simulator:
        try:
            address, _, secret = simulator.stdout.readline().split()[1].partition("/p/")
            host, simulator.port = address.split(":")[1], int(address.split(":")[2])
            browser = Client(simulator)
            assert (host, browser.tap("RED").status) == ("//127.0.0.1", 401)
            assert browser.get(f"/p/{secret}").status == 303
            wait_for(lambda: browser.get("/api/position").status == 200)
            assert browser.play("RED")["scores"] == [9, 0]
            assert browser.get("/owner").status == 200
            second = subprocess.run(
                [*command[:5], str(simulator.port)], cwd=ROOT, capture_output=True, text=True
            )
            assert second.returncode == 1 and "cannot listen at 127.0.0.1" in second.stderr
        finally:
            simulator.kill()
        # The pages hold the other end of this pipe until they end.
        simulator.stdout.read()
    with pytest.raises(ConnectionRefusedError):
        browser.get("/")
