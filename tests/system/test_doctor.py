"""The doctor on a made-up Pi: real checks and drivers, over mock pins, recording buses and a pty."""

import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from scoreboard.cli import doctor, main
from scoreboard.club import calibration
from scoreboard.devices import probes
from scoreboard.devices.pockets.bus import open_port
from scoreboard.files import disk
from scoreboard.files.disk import Lock
from scoreboard.model.inputs import Key
from scoreboard.snooker import Ball
from scoreboard.system import paths
from scoreboard.system.doctor import parts
from scoreboard.system.install import service
from tests.devices import chips
from tests.devices.wires import Monitor, attach_i2c, wait_until
from tests.firmware.bench import Bench
from tests.firmware.optics import taught
from tests.firmware.processes import Adapter
from tests.system.doctor_pi import STATE, Grounded, Pi

BEAMS = '[pockets]\ntype = "beams"\n'


@pytest.fixture(autouse=True)
def lasting_disk(monkeypatch):
    """The tests' own folders may be on an overlay."""
    monkeypatch.setattr(disk, "is_in_memory", lambda _: False)


@pytest.fixture
def pi(tmp_path, monkeypatch):
    return Pi(tmp_path, monkeypatch)


def test_a_good_board_passes_part_by_part_and_is_left_as_it_was(pi):
    lines = [line.partition(":")[0] for line in pi.examine(BEAMS) if " Clock" not in line]
    before = ["ok Config", "ok Data", "ok Access", "ok Power", "note Service"]
    assert lines == [*before, "ok GPIO", "ok Keys", "ok Buzzer", "ok SSD1322", *["ok Beams"] * 6]
    assert not list(pi.data.iterdir())
    assert not pi.keypad.has_shorted


def test_the_buzzer_sounds_and_the_panel_shows_a_picture(pi, monkeypatch):
    buzzer = pi.keypad.factory.pin(18)
    beeps = []

    def listen(_):
        if not beeps:
            beeps.extend(wait_until(lambda: [change for change in buzzer.states if change.state]))

    monkeypatch.setattr(parts, "time", SimpleNamespace(sleep=listen))
    for line in pi.examine():
        if line.startswith("ok Buzzer"):
            assert beeps
        if line.startswith("ok SSD1322"):
            assert pi.oled.picture().getbbox()
    assert line.startswith("ok SSD1322")


def test_a_bad_config_stops_only_the_parts(pi):
    assert "[buzzer] pin: GPIO 10 is taken by SPI0" in pi.failure("[buzzer]\npin = 10")
    report = pi.report("[buzzer]\npin = 10")
    assert f"ok Data: {pi.data}" in report
    assert "GPIO:" not in report


@pytest.mark.parametrize(
    ("config", "failure"),
    [
        ('font = "/no/such.ttf"', "FAIL Font: The font /no/such.ttf cannot be read"),
        ('[keys]\nwiring = "none"', "neither keys nor a numpad"),
        ('[[panel]]\ntype = "max7219"\nchip_select = 1', "FAIL MAX7219: there is no /dev/spidev0.1"),
        ('[[panel]]\ntype = "hdmi"\ndevice = "/no/fb"', "FAIL HDMI: there is no /no/fb"),
        ('[pockets]\ntype = "nodes"\nport = "/no/tty"', "Plug the adapter in"),
        ('[numpad]\nenabled = true\n[numpad.map]\nKEY_KP00 = "UNDO"', "FAIL Numpad"),
        (BEAMS + 'blocked = "high"', 'all six are blocked | Check their 5 V, or set `blocked = "low"`'),
    ],
)
def test_a_part_that_is_not_as_the_config_says(pi, config, failure):
    assert failure in pi.failure(config)


@pytest.mark.parametrize(
    ("question", "answer", "failure"),
    [
        ("vcgencmd get_throttled", "throttled=0x50005\n", "under-voltage now"),
        ("vcgencmd get_throttled", "throttled=0x50000\n", "under-voltage since the last boot"),
        ("vcgencmd get_throttled", "throttled=0xZ", "FAIL Power: the check stopped"),
        ("systemctl is-enabled", None, "sudo systemctl enable scoreboard"),
        (STATE, "failed\n", "journalctl -u scoreboard"),
        (STATE, "activating\n", "keeps restarting"),
        ("id -u", None, "there is no user scoreboard"),
    ],
)
def test_trouble_that_the_system_reports(pi, question, answer, failure):
    pi.answers[question] = answer
    assert failure in pi.failure()


@pytest.mark.parametrize("path", [paths.UDEV_RULES, service.DROP_IN], ids=str)
def test_a_missing_part_of_the_install(pi, path):
    pi.machine.at(path).unlink()
    assert "sudo scoreboard install" in pi.failure()


def test_an_unknown_date_is_only_a_note(pi):
    pi.machine.at(Path("/run/systemd/timesync/synchronized")).unlink()
    assert "note Clock: the date is unknown" in pi.report()


def test_a_missing_data_folder_is_not_made(pi):
    pi.data.rmdir()
    assert "does not exist" in pi.failure()
    assert not pi.data.exists()
    pi.data.touch()
    assert "is not a folder" in pi.failure()


def test_a_full_disk(pi, monkeypatch):
    usage = shutil.disk_usage(pi.data)._replace(free=3_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    assert "only 3 MB free" in pi.failure()


def test_access_is_judged_for_the_services_user_and_not_the_doctors(pi):
    pi.answers["id -u"] = "54321"
    pi.data.chmod(0o770)
    device = pi.machine.at(Path("/dev/spidev0.0"))
    device.chmod(0o640)
    assert f"scoreboard cannot use {device}" in pi.failure()
    device.chmod(0o660)
    (pi.data / "roster.json").touch()
    (pi.data / "roster.json").chmod(0o644)
    assert "FAIL" not in pi.report()
    (pi.data / "matches").mkdir()
    (pi.data / "matches").chmod(0o750)
    assert "matches | Run `sudo chown -R scoreboard:" in pi.failure()
    (pi.data / "roster.json").chmod(0o600)
    assert "roster.json | Run `sudo chown -R scoreboard:" in pi.failure()


def test_a_pi_5s_header_is_judged_through_its_link(pi):
    pi.answers["id -u"] = "54321"
    pi.data.chmod(0o770)
    pi.write("/dev/spidev0.0", b"").chmod(0o660)
    pi.write("/dev/gpiochip15", b"").chmod(0o600)
    pi.machine.at(Path("/dev/gpiochip4")).symlink_to("gpiochip15")
    assert "/dev/gpiochip4" in pi.failure()


def test_stuck_keys_are_named(pi):
    pi.keypad.down(Key.GREEN, Key.FOUL)
    assert "held down: GREEN, FOUL |" in pi.failure()


def test_a_stuck_key_on_its_own_pin(pi):
    pi.keypad.factory.pin(27, pin_class=Grounded)
    assert "held down: GREEN |" in pi.failure('[keys]\nwiring = "direct"')


def test_a_blocked_beam_is_named(pi):
    pi.keypad.factory.pin(22, pin_class=Grounded)
    assert "Middle right: its beam is blocked" in pi.failure(BEAMS)


def test_each_panel_is_tried(pi, monkeypatch, tmp_path):
    attach_i2c(monkeypatch, {0x3C: chips.Ssd1306()})
    monitor = Monitor(monkeypatch, tmp_path / "fb")
    monitor.plug()
    oled = '[[panel]]\ntype = "ssd1306"\nbus = "i2c"\n'
    config = f'{oled}address = 0x3D\n{oled}[[panel]]\ntype = "hdmi"\ndevice = "{monitor.path}"'
    seen = {line: len(set(monitor.path.read_bytes())) for line in pi.examine(config)}
    *_, absent, present, hdmi = seen
    assert absent.startswith("FAIL SSD1306 (1): nothing answers at 0x3D")
    assert present.startswith("ok SSD1306 (2)")
    assert hdmi.startswith("ok HDMI")
    assert seen[hdmi] > 10


def test_a_running_service_keeps_its_parts(pi):
    pi.answers[STATE] = "active"
    report = pi.report()
    assert "ok Service: running" in report
    assert "sudo systemctl stop scoreboard" in report
    assert "FAIL" not in report
    assert "GPIO" not in report
    assert "there is no /dev/spidev0.1" in pi.failure("[[panel]]\nchip_select = 1")


def test_a_service_that_is_up_only_to_show_an_error(pi):
    pi.answers |= {STATE: "active", "systemctl show --property=StatusText": "Cannot start: Keys: GPIO busy\n"}
    assert "FAIL Service: it is up, but not playing. Cannot start: Keys: GPIO busy" in pi.failure()


def test_a_board_run_by_hand_keeps_its_parts(pi):
    with Lock(pi.data):
        assert f"Stop the board that is using {pi.data}" in pi.report()
    assert "ok Keys" in pi.report()


@pytest.fixture
def nodes(tmp_path, monkeypatch):
    """The real firmware behind a pty. It answers within the write, so a busy machine makes none late."""
    benches = {address: Bench(address) for address in (1, 2)}
    with closing(Adapter(tmp_path / "tty")) as adapter:

        def open_wired(name):
            port = open_port(name)
            send = port.write

            def exchange(line):
                send(line)
                heard = os.read(adapter.wire, 4096)
                os.write(adapter.wire, b"".join(bench.exchange(heard) for bench in benches.values()))

            port.write = exchange
            return port

        monkeypatch.setattr(probes, "open_port", open_wired)
        yield benches, f'[pockets]\ntype = "nodes"\nport = "{adapter.port}"\nnodes = [1, 2, 6]'


def test_each_node_is_asked_and_keeps_its_drop(pi, nodes):
    benches, config = nodes
    benches[1].run(benches[1].roll(Ball.RED) + 200)
    benches[2].block(60_000)
    benches[2].run(4000, step=50)
    calibration.save(pi.data, {1: taught()})
    *_, first, second, sixth, colours = pi.examine(config)
    assert first.startswith("ok Pocket bus: Top left")
    assert second.startswith("FAIL Pocket bus: Top right: its beam is blocked")
    assert sixth.startswith("FAIL Pocket bus: Baulk right: its node does not answer")
    assert colours.startswith("note Calibration: not done for top right, baulk right |")
    assert len(benches[1].collect()) == 1


def test_a_dead_bus_and_a_damaged_calibration(pi, nodes):
    benches, config = nodes
    benches.clear()
    (pi.data / calibration.FILE).write_text("{")
    *_, bus, colours = pi.examine(config)
    assert "swap A and B" in bus
    assert "FAIL Calibration" in colours


def test_the_command_exits_1_only_on_a_failure(pi, monkeypatch, capsys):
    monkeypatch.setattr(doctor, "Machine", lambda is_dry: pi.machine)
    command = ["doctor", "--config", str(pi.write("/c.toml", b"")), "--data", str(pi.data)]
    assert main(command) == 0
    assert capsys.readouterr().out.endswith("Nothing to fix.\n")
    pi.keypad.down(Key.RED)
    assert main(command) == 1
    assert "FAIL  Keys         held down: RED\n" in capsys.readouterr().out


def test_with_no_hardware_and_an_ascii_terminal_it_still_reports(tmp_path):
    config = tmp_path / "config.toml"
    config.write_text('[[panel]]\ntype = "hdmi"\ndevice = "/no/écran"', encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-m", "scoreboard", "doctor", "--config", config, "--data", tmp_path],
        env=os.environ | {"PYTHONIOENCODING": "ascii", "GPIOZERO_PIN_FACTORY": "lgpio"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (1, "")
    assert "FAIL  HDMI" in done.stdout
