"""Stands in for the socket on which systemd takes requests for root."""

import socket
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from scoreboard.link import upkeep


@contextmanager
def root_listening():
    """Gives a function that returns the requests that have come since it was last called."""

    def requests():
        found = []
        try:
            while True:
                with listener.accept()[0] as connection:
                    found.append(upkeep.read_request(connection.recv(upkeep.LONGEST_REQUEST)))
        except BlockingIOError:
            return found

    with tempfile.TemporaryDirectory(dir="/tmp") as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(upkeep, "REQUESTS", Path(folder, "socket"))
        with socket.create_server(str(upkeep.REQUESTS), family=socket.AF_UNIX) as listener:
            listener.setblocking(False)
            yield requests
