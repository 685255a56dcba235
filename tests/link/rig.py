"""A real socket whose messages land in a queue."""

import queue
import tempfile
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
            greet(data, posted)
            for path in (Path(runtime), *Path(runtime).iterdir()):
                path.chmod(0o777)
            yield posted


def greet(data, posted):
    """A server answers as soon as it has been made, so this tries only once."""
    assert client.send(data, Notice(0, "Hello"))
    assert posted.get_nowait().text == "Hello"
