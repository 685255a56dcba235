"""A real mailbox whose post lands in a queue."""

import queue
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from scoreboard.devices import mailbox
from scoreboard.model.inputs import Notice


@contextmanager
def listening(data):
    """The socket is in a runtime folder of its own, open to the user that a stick job becomes."""
    posted = queue.SimpleQueue()
    with tempfile.TemporaryDirectory(dir="/tmp") as runtime, pytest.MonkeyPatch.context() as patch:
        patch.setattr(mailbox, "RUNTIME", Path(runtime))
        with closing(mailbox.open_mailbox(data, posted.put)):
            wait_for(data, posted)
            for path in (Path(runtime), *Path(runtime).iterdir()):
                path.chmod(0o777)
            yield posted


def wait_for(data, posted):
    deadline = time.monotonic() + 20
    while not mailbox.send(data, Notice(0, "Hello")):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert posted.get_nowait().text == "Hello"
