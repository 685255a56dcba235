"""The command in a process of its own, with a node on USB."""

import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from scoreboard.cli import main
from scoreboard.club import calibration
from scoreboard.config.load import load
from scoreboard.config.settings import Pockets
from scoreboard.files.disk import Lock
from scoreboard.snooker import Ball
from tests.firmware.optics import taught
from tests.firmware.processes import Adapter, NodeProcess, until


@pytest.fixture
def options(tmp_path):
    config = tmp_path / "config.toml"
    config.write_text(f'[pockets]\ntype = "nodes"\nport = "{tmp_path}/ttyACM0"\nnodes = [1]\n')
    return ["calibrate", "--config", str(config), "--data", str(tmp_path)]


@pytest.fixture
def node(tmp_path):
    with closing(Adapter(tmp_path / "ttyACM0")) as adapter, closing(NodeProcess(1, usb=adapter.wire)) as node:
        yield node


@contextmanager
def running(options, screen):
    with (
        screen.open("w") as output,
        subprocess.Popen(
            [sys.executable, "-m", "scoreboard", *options],
            stdin=subprocess.PIPE,
            stdout=output,
            bufsize=0,
            # A shell starts its background jobs with Ctrl-C ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as command,
    ):
        try:
            yield command
        finally:
            command.kill()


def prompted(screen, rolls):
    """The screen, once it has responded to this many rolls."""
    text = screen.read_text()
    return text if text.count(" of 8.") > rolls or "is done" in text else ""


def test_one_pocket_is_calibrated_and_the_others_are_kept(tmp_path, options, node):
    calibration.save(tmp_path, {2: taught()})
    screen = tmp_path / "screen"
    with running(options, screen) as command:
        command.stdin.write(b"what?\n5\n1\n")
        rolls = 0
        while "is done" not in (text := until(lambda rolls=rolls: prompted(screen, rolls))):
            node.roll(Ball[text.split("roll the ")[-1].split()[0].upper()])
            rolls += 1
        command.stdin.write(b"q\n")
        assert command.wait(60) == 0
    assert "That means nothing now" in screen.read_text()
    assert screen.read_text().endswith("Calibrated and saved: top left.\n")
    assert calibration.load(tmp_path)[2] == taught()
    assert list(calibration.load(tmp_path)[1]) == list(Ball)


def test_watching_prints_the_readings_and_the_ball(tmp_path, options, node):
    calibration.save(tmp_path, {1: taught()})
    screen = tmp_path / "screen"
    with running([*options, "--watch", str(tmp_path / "ttyACM0")], screen) as command:
        node.roll(Ball.WHITE)
        until(lambda: screen.read_text().count("\nball ") > 4)
        command.send_signal(signal.SIGINT)
        assert command.wait(60) == 130
    assert " s ago: white\n        clear    red  green   blue\nempty " in screen.read_text()


def test_the_end_of_input_changes_nothing(tmp_path, options):
    (tmp_path / "calibration.json").write_text("{")
    command = [sys.executable, "-m", "scoreboard", *options]
    result = subprocess.run(command, input="1\n", capture_output=True, text=True, check=True)
    assert result.stdout.endswith("Nothing was changed.\n")
    assert "calibration.json is damaged" in result.stderr
    assert (tmp_path / "calibration.json").read_text() == "{"


def test_a_running_board_is_calibrated_from_its_menu(tmp_path, options, capsys):
    with Lock(tmp_path):
        assert main(options) == 1
    assert "press MENU" in capsys.readouterr().err


def test_a_folder_that_cannot_be_written_is_refused_before_any_roll(options, capsys, monkeypatch):
    # Permissions do not bind root, who may be running this.
    monkeypatch.setattr("os.access", lambda *_: False)
    assert main(options) == 1
    assert "Run this with sudo" in capsys.readouterr().err


def test_beams_need_no_calibration(tmp_path, options, capsys):
    (tmp_path / "config.toml").write_text('[pockets]\ntype = "beams"\n')
    assert main(options) == 1
    assert 'type = "nodes"' in capsys.readouterr().err


def test_the_manuals_config_is_enough(tmp_path):
    page = (Path(__file__).parents[2] / "docs/pockets.md").read_text()
    (tmp_path / "config.toml").write_text(page.split("```toml\n")[1].split("```")[0])
    assert load(tmp_path / "config.toml").pockets == Pockets("nodes")
