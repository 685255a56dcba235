import contextlib
import os
import pty
import re
import signal
import subprocess
import sys
import termios

import pytest

from tests.devices.wires import wait_until

PROGRAM = """
import queue, signal, sys
from scoreboard.devices.terminal import Terminal
from scoreboard.model.inputs import Key, Stop
from scoreboard.model.view import Sound, View

signal.signal(signal.SIGINT, signal.default_int_handler)
inputs = queue.SimpleQueue()
with Terminal(None, "", inputs.put) as terminal:
    terminal.show(View())
    while not isinstance(item := inputs.get(), Stop):
        if item.key is Key.FOUL:
            raise RuntimeError("in the loop")
        if item.key is Key.MENU:
            terminal.show(View(names=None))
        terminal.play({Key.BLACK: Sound.TIME, Key.PINK: Sound.TICK}.get(item.key, Sound.REFUSED))
"""


class Session:
    def __init__(self):
        self.ours, self.theirs = pty.openpty()
        os.set_blocking(self.ours, False)
        termios.tcsetwinsize(self.theirs, (24, 80))
        self.modes = termios.tcgetattr(self.theirs)
        self.output = b""
        self.process = subprocess.Popen(
            [sys.executable, "-c", PROGRAM],
            stdin=self.theirs,
            stdout=self.theirs,
            stderr=subprocess.PIPE,
            env={**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
            process_group=0,
        )

    def expect(self, text):
        def has_come():
            with contextlib.suppress(BlockingIOError):
                self.output += os.read(self.ours, 1 << 16)
            return text.encode() in self.output

        wait_until(has_come)
        seen, _, self.output = self.output.partition(text.encode())
        return seen.decode()

    def expect_restored(self):
        self.expect("\x1b[?25h\x1b[?1049l")
        assert termios.tcgetattr(self.theirs) == self.modes


@pytest.fixture
def session():
    session = Session()
    session.first_page = session.expect("quit")
    yield session
    session.process.kill()
    session.process.communicate()
    os.close(session.theirs)
    with contextlib.suppress(OSError):
        os.close(session.ours)


def test_it_draws_follows_a_resize_and_quits(session):
    assert "┌ ssd1306" in session.first_page
    assert re.search("[⠁-⣿]", session.first_page)
    assert not termios.tcgetattr(session.theirs)[3] & termios.ECHO
    termios.tcsetwinsize(session.theirs, (30, 140))
    session.process.send_signal(signal.SIGWINCH)
    session.expect("┌ ssd1322 ")
    os.write(session.ours, b"1")
    session.expect("\a")
    os.write(session.ours, b"q")
    session.expect_restored()
    assert session.process.wait(20) == 0


@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGTERM, 0), (signal.SIGHUP, 0), (signal.SIGINT, -signal.SIGINT)]
)
def test_a_signal_restores_the_terminal(session, number, status):
    session.process.send_signal(number)
    session.expect_restored()
    assert session.process.wait(20) == status


@pytest.mark.parametrize(("typed", "error"), [(b"f", b"RuntimeError"), (b"m", b"TypeError")])
def test_an_error_in_the_loop_or_in_drawing_restores_the_terminal_and_is_told(session, typed, error):
    os.write(session.ours, typed)
    session.expect_restored()
    assert session.process.wait(20) == 1
    assert error in session.process.stderr.read()


def test_it_hands_the_terminal_back_while_suspended(session):
    session.process.send_signal(signal.SIGTSTP)
    session.expect_restored()
    assert os.WIFSTOPPED(os.waitpid(session.process.pid, os.WUNTRACED)[1])
    session.process.send_signal(signal.SIGCONT)
    assert "┌ ssd1306" in session.expect("quit")
    os.write(session.ours, b"q")
    session.expect_restored()


def test_it_ends_quietly_when_the_link_drops(session):
    os.close(session.ours)
    session.ours = -1
    assert session.process.wait(20) == 0


def test_a_pipe_is_no_terminal():
    result = subprocess.run([sys.executable, "-c", PROGRAM], input=b"", capture_output=True)
    assert b"DeviceError: The simulator needs a terminal" in result.stderr
    assert result.stdout == b""


def test_a_clock_rings_when_it_runs_out_but_not_for_its_last_seconds(session):
    os.write(session.ours, b"6")
    assert "\a" not in session.expect("♪ tick")
    os.write(session.ours, b"7")
    session.expect("\a")
