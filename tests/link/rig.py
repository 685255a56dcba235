"""A real socket whose messages land in a queue."""

import queue
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from scoreboard.app.link_server import LinkServer
from scoreboard.link import address, client
from scoreboard.model.inputs import Notice


@contextmanager
def listening(data):
    """The socket is in a runtime folder of its own, open to the user that a stick job becomes."""
    posted = queue.SimpleQueue()
    with tempfile.TemporaryDirectory(dir="/tmp") as runtime, pytest.MonkeyPatch.context() as patch:
        patch.setattr(address, "RUNTIME", Path(runtime))
        with closing(LinkServer(data, posted.put)):
            wait_for(data, posted)
            for path in (Path(runtime), *Path(runtime).iterdir()):
                path.chmod(0o777)
            yield posted


def wait_for(data, posted):
    deadline = time.monotonic() + 20
    while not client.send(data, Notice(0, "Hello")):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert posted.get_nowait().text == "Hello"
