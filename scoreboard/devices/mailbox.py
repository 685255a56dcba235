"""The Unix sockets through which other processes reach the loop.

Each message is a line of JSON, and so is its reply. The first release ended its one message by
closing its side instead, which reads as a last line. A socket is named after the data folder and kept
outside it, because that disk may be full or read-only and its path may be too long for a socket.
Only the board's own user and root can open it.
"""

import json
import os
import select
import socket
import stat
import time
from binascii import crc32
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from socketserver import BaseRequestHandler, ThreadingUnixStreamServer
from typing import Any

from scoreboard.devices.messages import Asked, read_input, write_input
from scoreboard.devices.worker import Worker
from scoreboard.model.inputs import Notice, Post, RosterOffer
from scoreboard.model.request import Outcome, PostRequest, Request

RUNTIME = Path("/run/scoreboard")
LONGEST_LINE = 6_000_000
MOST_CONNECTIONS = 16
PATIENCE = 5.0
"""Seconds for which a connection may be silent."""
SLOWEST_SYNC = 20.0
RECEIPT = b"ok\n"
NOT_SAVED = "The board has the change, but cannot save it: its card is full or read-only"


class Listener:
    """Calls `converse` with each connection, on a thread of its own, and then closes the connection.

    It never raises over the socket: a failure is posted as a fault of `part`, and tried again.
    """

    def __init__(self, part: str, name: str, converse: Callable[[socket.socket], None], post: Post) -> None:
        self._name = name
        self._converse = converse
        self._open: set[socket.socket] = set()
        self._woken, self._waker = socket.socketpair()
        self._worker = Worker(part, self._listen, post)
        self._worker.start()

    def close(self) -> None:
        self._worker.close(wake=self._waker.close)
        self._woken.close()
        for connection in list(self._open):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _listen(self, worker: Worker) -> None:
        path = _own_folder() / self._name
        with socket.socket(socket.AF_UNIX) as probe:
            if probe.connect_ex(str(path)) == 0:
                raise FileExistsError(f"Another board is listening at {path}")
        path.unlink(missing_ok=True)
        with _Server(path, self._converse, self._open) as server:
            try:
                path.chmod(0o600)
                worker.is_well()
                # `serve_forever` would wake twice a second to see whether it should stop.
                while select.select([server.socket, self._woken], [], [])[0] == [server.socket]:
                    server.handle_request()
            finally:
                path.unlink(missing_ok=True)


class _Server(ThreadingUnixStreamServer):
    daemon_threads = True
    request_queue_size = MOST_CONNECTIONS

    def __init__(self, path: Path, converse: Callable[[socket.socket], None], opened: set[Any]) -> None:
        super().__init__(str(path), BaseRequestHandler)
        self._converse = converse
        self._open = opened

    def verify_request(self, request: Any, client_address: Any) -> bool:
        self._open.add(request)
        return len(self._open) <= MOST_CONNECTIONS

    def finish_request(self, request: Any, client_address: Any) -> None:
        request.settimeout(PATIENCE)
        with suppress(OSError, ValueError, RecursionError):
            self._converse(request)

    def close_request(self, request: Any) -> None:
        self._open.discard(request)
        request.close()


def open_mailbox(data: Path, post: PostRequest) -> Listener:
    """News is acknowledged once it is queued, and a change once the loop has ruled on it and synced."""

    def converse(sender: socket.socket) -> None:
        for message in read_lines(sender):
            event = read_input(message, time.monotonic())
            if isinstance(event, Notice | RosterOffer):
                post(event)
                sender.sendall(RECEIPT)
            else:
                sender.sendall(line_of({"refusal": _submit(post, event)}))

    return Listener("USB download", socket_name(data), converse, post)


def send(data: Path, news: Notice | RosterOffer) -> bool:
    """Hands news to the board that is running on this data folder. False if there is none to take it."""
    return _exchange(data, write_input(news), PATIENCE) == RECEIPT


def ask(data: Path, event: Asked) -> str | None:
    """Hands an input to the board that is running on this data folder.

    Returns "" once it is saved, the reason if it was refused, or None if no board answers.
    """
    reply = _exchange(data, write_input(event), SLOWEST_SYNC)
    return str(json.loads(reply)["refusal"]) if reply.endswith(b"\n") else None


def read_lines(connection: socket.socket) -> Iterator[Any]:
    """Raises `ValueError` at a line that is too long or is not JSON."""
    with connection.makefile("rb") as lines:
        while line := lines.readline(LONGEST_LINE + 1):
            if len(line) > LONGEST_LINE:
                raise ValueError("The message is too long")
            yield json.loads(line)


def line_of(message: object) -> bytes:
    return f"{json.dumps(message, ensure_ascii=False)}\n".encode(errors="replace")


def socket_name(data: Path, purpose: str = "") -> str:
    return f"{crc32(os.fsencode(os.path.realpath(data))):08x}{purpose}.sock"


def connect(data: Path, purpose: str = "") -> socket.socket | None:
    """A connection to the board that is running on this data folder, if there is one."""
    users = {os.geteuid()}
    with suppress(OSError):
        users.add(data.stat().st_uid)
    for folder in (RUNTIME, *(_user_folder(user) for user in users if _is_private(user))):
        board = socket.socket(socket.AF_UNIX)
        board.settimeout(PATIENCE)
        if board.connect_ex(str(folder / socket_name(data, purpose))) == 0:
            return board
        board.close()
    return None


def _submit(post: PostRequest, event: Asked) -> str:
    outcomes: SimpleQueue[Outcome] = SimpleQueue()
    post(Request(event.at, lambda submit: outcomes.put(submit(event))))
    try:
        outcome = outcomes.get(timeout=SLOWEST_SYNC)
    except Empty:
        raise TimeoutError from None
    return outcome.refusal or ("" if outcome.is_saved else NOT_SAVED)


def _exchange(data: Path, message: object, patience: float) -> bytes:
    if board := connect(data):
        with suppress(OSError), board, board.makefile("rb") as replies:
            board.settimeout(patience)
            board.sendall(line_of(message))
            # A board of the first release reads until the sender has closed its side.
            board.shutdown(socket.SHUT_WR)
            return replies.readline(LONGEST_LINE)
    return b""


def _own_folder() -> Path:
    """The service's runtime folder, or a private one for a board that was started by hand."""
    if os.access(RUNTIME, os.W_OK):
        return RUNTIME
    folder = _user_folder(os.geteuid())
    folder.mkdir(0o700, exist_ok=True)
    if not _is_private(os.geteuid()):
        raise PermissionError(f"{folder} is open to other users")
    return folder


def _user_folder(user: int) -> Path:
    # Not $TMPDIR, which may be too long, and differs between a shell and sudo.
    return Path(f"/tmp/scoreboard-{user}")


def _is_private(user: int) -> bool:
    try:
        found = _user_folder(user).lstat()
    except OSError:
        return False
    return stat.S_ISDIR(found.st_mode) and found.st_uid == user and not found.st_mode & 0o077
