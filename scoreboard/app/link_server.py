"""The board's end of its socket: it answers the stick job, the commands and the web process."""

import select
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from scoreboard.devices.worker import Worker
from scoreboard.link.address import path_to_listen_at
from scoreboard.link.client import PATIENCE
from scoreboard.link.messages import (
    LONGEST_LINE,
    AskStatus,
    FromPages,
    Message,
    News,
    Reply,
    json_line,
    read_message,
)
from scoreboard.loop import call_on_loop
from scoreboard.model.inputs import Change
from scoreboard.model.request import PostRequest

MOST_CONNECTIONS = 16
NOT_SAVED = "The board has the change, but cannot save it: its card is full or read-only"


class LinkServer:
    """Listens until it is closed, and serves each connection on a thread of its own.

    If the socket cannot be opened, that is posted as a fault and tried again, and the board plays on.
    """

    def __init__(
        self,
        data: Path,
        post: PostRequest,
        answer_pages: Callable[[FromPages], Reply] | None = None,
        status: Callable[[], Reply] = dict,
    ) -> None:
        self._data = data
        self._post = post
        self._status = status
        self._answer_pages = answer_pages
        self._connections: set[socket.socket] = set()
        # Closing one of this pair makes the other readable, which ends the wait for a connection.
        self._woken, self._waker = socket.socketpair()
        self._worker = Worker("USB and phones", self._listen, post)
        self._worker.start()
        # Once the board says that it is ready, a stick's offer or the news of an upgrade may come at once.
        self._worker.wait_for_first_try()

    def close(self) -> None:
        self._worker.close(wake=self._waker.close)
        self._woken.close()
        for connection in list(self._connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _listen(self, worker: Worker) -> None:
        path = path_to_listen_at(self._data)
        with socket.socket(socket.AF_UNIX) as probe:
            if probe.connect_ex(str(path)) == 0:
                raise FileExistsError(f"Another board is listening at {path}")
        path.unlink(missing_ok=True)
        with socket.create_server(str(path), family=socket.AF_UNIX, backlog=MOST_CONNECTIONS) as listener:
            try:
                path.chmod(0o600)
                worker.is_well()
                while select.select([listener, self._woken], [], [])[0] == [listener]:
                    connection, _ = listener.accept()
                    if len(self._connections) >= MOST_CONNECTIONS:
                        connection.close()
                        continue
                    self._connections.add(connection)
                    threading.Thread(target=self._serve, args=(connection,), daemon=True).start()
            finally:
                path.unlink(missing_ok=True)

    def _serve(self, connection: socket.socket) -> None:
        """Answers each line in turn. A bad message, or silence, ends the connection."""
        connection.settimeout(PATIENCE)
        try:
            with suppress(OSError, ValueError, RecursionError), connection.makefile("rb") as lines:
                while (line := lines.readline(LONGEST_LINE)).endswith(b"\n"):
                    connection.sendall(json_line({"refusal": ""} | self._answer(read_message(line))))
        finally:
            self._connections.discard(connection)
            connection.close()

    def _answer(self, message: Message) -> Reply:
        if isinstance(message, News):
            self._post(message)
            return {}
        if isinstance(message, Change):
            receipt = call_on_loop(self._post, lambda submit, _: submit(message))
            return {"refusal": receipt.refusal or ("" if receipt.is_saved else NOT_SAVED)}
        if isinstance(message, AskStatus):
            return self._status()
        if self._answer_pages is None:
            raise ValueError("The pages are off")
        return self._answer_pages(message)
