import os
import signal
import socket
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import pytest
from gpiozero.pins.mock import MockFactory

from scoreboard.app.errors import CommandError
from scoreboard.app.service import Service
from scoreboard.devices import pins
from scoreboard.devices.panels.display import PanelDisplay
from scoreboard.files.disk import Lock
from scoreboard.link import client
from scoreboard.model.inputs import Key, Notice, Press
from tests.devices import chips
from tests.devices.wires import Monitor, attach_i2c, wait_until

NO_PINS = '[keys]\nwiring = "none"\n[buzzer]\ntype = "none"\n[numpad]\nenabled = true\n'
OLED = '[[panel]]\ntype = "ssd1306"\nbus = "i2c"\n'


@pytest.fixture(autouse=True)
def bare_computer(monkeypatch):
    """No pins, buses or keyboards, even if the tests run on a Pi."""
    for name in ("NOTIFY_SOCKET", "GPIOZERO_PIN_FACTORY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setitem(sys.modules, "lgpio", None)
    monkeypatch.setattr("scoreboard.devices.hardware.open_numpad", lambda *_: None)
    monkeypatch.setattr("scoreboard.app.service.LOOK", 0.01)


@pytest.fixture
def hear(monkeypatch, tmp_path_factory):
    """Plays systemd. Waits for news that holds the given words, and returns it."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(str(tmp_path_factory.mktemp("s") / "n"))
        listener.settimeout(20)
        monkeypatch.setenv("NOTIFY_SOCKET", listener.getsockname())
        yield lambda words: wait_until(lambda: words in (news := listener.recv(4096).decode()) and news)


@pytest.fixture
def chip(monkeypatch):
    chip = chips.Ssd1306()
    attach_i2c(monkeypatch, {0x3C: chip})
    return chip


@pytest.fixture
def views(monkeypatch):
    views, show = [], PanelDisplay.show
    monkeypatch.setattr(PanelDisplay, "show", lambda it, view: (show(it, view), views.append(view)))
    return views


def service_for(folder, config):
    (folder / "config.toml").write_text(config)
    return Service(folder / "config.toml", folder / "data")


@pytest.fixture
def start(tmp_path):
    running = []

    def start(config):
        service = service_for(tmp_path, config)
        running.append((service, threading.Thread(target=service.run, daemon=True)))
        running[-1][1].start()
        return service

    yield start
    for service, thread in running:
        service.stop()
        thread.join(20)
        assert not thread.is_alive()


def command(folder, preparation, **options):
    program = f"import sys\n{preparation}\nfrom scoreboard.cli import main\nsys.exit(main())"
    (folder / "config.toml").write_text("")
    words = ["run", "--config", folder / "config.toml", "--data", folder / "data"]
    return subprocess.Popen(
        [sys.executable, "-c", program, *words], stderr=subprocess.PIPE, text=True, **options
    )


def test_with_no_hardware_it_says_what_is_missing(tmp_path):
    process = command(tmp_path, "sys.modules.update(lgpio=None, spidev=None)")
    gpio, panel, advice = process.communicate(timeout=30)[1].splitlines()
    assert process.returncode == 1
    assert "python3-lgpio" in gpio
    assert "SSD1322" in panel
    assert "scoreboard sim" in advice
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_systemd_hears_of_the_start_the_heartbeat_and_the_stop(tmp_path, hear, number):
    preparation = """
from unittest.mock import Mock
import scoreboard.loop
scoreboard.loop.HEARTBEAT = 0.05
sys.modules["spidev"] = Mock()
"""
    process = command(tmp_path, preparation, env={**os.environ, "GPIOZERO_PIN_FACTORY": "mock"})
    try:
        assert hear("READY=1") == "READY=1\nSTATUS=Playing"
        hear("WATCHDOG=1")
        process.send_signal(number)
        hear("STOPPING=1")
        assert process.communicate(timeout=30)[1] == ""
        assert process.returncode == 0
    finally:
        process.kill()


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("[board]\ngaem = 1\n" + OLED, "gaem"),
        ('[board]\nfont = "/no/such.ttf"\n' + NO_PINS + OLED, r"\[board\] font: The font /no/such.ttf"),
        (OLED, "python3-lgpio"),
        (NO_PINS + '[[panel]]\ntype = "hdmi"\ndevice = "/no/such/fb0"\n', "no /no/such/fb0"),
    ],
)
def test_by_hand_a_failure_ends_it(tmp_path, chip, config, words):
    with pytest.raises(CommandError, match=words):
        service_for(tmp_path, config).run()
    assert not chip.is_on
    assert not (tmp_path / "data").exists()


def test_a_missing_second_panel_is_a_fault_until_it_comes(monkeypatch, tmp_path, chip, views, start):
    monitor = Monitor(monkeypatch, tmp_path / "fb0")
    start(NO_PINS + OLED + f'[[panel]]\ntype = "hdmi"\ndevice = "{monitor.path}"\n')
    wait_until(lambda: chip.is_on and views and views[-1].faults == ("HDMI failed",))
    monitor.plug()
    wait_until(lambda: views[-1].faults == ())
    assert len(set(monitor.pixels())) > 10


def test_the_service_waits_for_its_only_monitor(monkeypatch, tmp_path, hear, start):
    monitor = Monitor(monkeypatch, tmp_path / "fb0")
    start(NO_PINS + f'[[panel]]\ntype = "hdmi"\ndevice = "{monitor.path}"\n')
    assert hear("READY=1").endswith("Playing")
    monitor.plug()
    wait_until(lambda: len(set(monitor.pixels())) > 10)


def test_the_service_shows_a_config_error_until_it_is_mended(tmp_path, hear, chip, views, start, caplog):
    start('[board]\ngaem = "international"\n' + NO_PINS + OLED)
    assert "Config error" in hear("READY=1")
    hear("WATCHDOG=1")
    wait_until(lambda: chip.is_on)
    assert "gaem" in views[-1].question.text
    assert caplog.text.count("gaem") == 1
    (tmp_path / "mended").write_text('[board]\ngame = "international"\n' + NO_PINS + OLED)
    (tmp_path / "mended").rename(tmp_path / "config.toml")
    hear("Playing")
    wait_until(lambda: chip.is_on)
    assert views[-1].question is None


def test_the_service_outwaits_another_writer(monkeypatch, tmp_path, hear, chip, views, start, caplog):
    monkeypatch.setattr("scoreboard.app.service.FIRST_RETRY", 0.01)
    with Lock(tmp_path / "data"):
        start(NO_PINS + OLED)
        for _ in range(2):
            hear("Cannot start")
    hear("Playing")
    assert len(caplog.records) == 1


def test_the_service_can_be_stopped_while_it_shows_an_error(hear, chip, start):
    service = start(OLED + "brightness = 200")
    hear("Config error")
    service.stop()
    hear("STOPPING=1")


def test_a_board_that_cannot_hear_its_keys_says_so_and_ends_unfed(monkeypatch, tmp_path, hear, chip, views):
    dead = SimpleNamespace(_notify_thread=threading.Thread())
    monkeypatch.setitem(sys.modules, "lgpio", dead)
    monkeypatch.setattr("scoreboard.loop.HEARTBEAT", 0.01)
    monkeypatch.setattr("scoreboard.app.service.WARNING_TIME", 0.05)
    service = service_for(tmp_path, NO_PINS + OLED)
    monkeypatch.setattr(service._systemd, "feed_watchdog", lambda: pytest.fail("It looks healthy"))
    with pytest.raises(CommandError, match="lgpio has stopped"):
        service.run()
    assert views[-1].faults == ("Keys failed: restarting",)


def test_a_beam_reaches_the_screen(monkeypatch, chip, views, start):
    factory = MockFactory()
    monkeypatch.setattr(pins, "_open_factory", lambda: factory)
    last_beam = factory.pin(26)
    service = start(NO_PINS + OLED + '[pockets]\ntype = "beams"\n')
    wait_until(lambda: last_beam.when_changed)
    service._inbox.put(Press(time.monotonic(), Key.NEXT))
    factory.pin(4).drive_low()
    assert wait_until(lambda: views[-1].question).name == "ball"


def test_the_usb_job_reaches_the_screen(tmp_path, chip, views, start):
    start(NO_PINS + OLED)
    wait_until(lambda: client.send(tmp_path / "data", Notice(0, "Safe to remove")))
    wait_until(lambda: views[-1].notice == "Safe to remove")
