import configparser
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from scoreboard.config.load import DEFAULT_CONFIG, load
from scoreboard.system import paths
from scoreboard.system.install import service, web

UNITS = sorted([*service.SHIPPED.glob("*.service"), *service.SHIPPED.glob("*.socket")])

needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")


def verify(*units):
    command = ["systemd-analyze", "verify", "--recursive-errors=no", *units]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def service_section(name):
    unit = configparser.ConfigParser(interpolation=None)
    unit.read(service.SHIPPED / name)
    return unit["Service"]


@needs_systemd
def test_systemd_accepts_the_units_as_they_are_installed(tmp_path):
    copies = [shutil.copy(unit, tmp_path) for unit in UNITS]
    drop_in = tmp_path / service.DROP_IN.relative_to(paths.UNITS)
    drop_in.parent.mkdir()
    drop_in.write_bytes(service.drop_in(Path('/data/100% "club"')))
    status, output = verify(*copies)
    assert status == 0, output
    assert "scoreboard" not in output


@needs_systemd
def test_the_check_would_catch_a_misspelt_key(tmp_path):
    unit = tmp_path / paths.SERVICE
    unit.write_text((service.SHIPPED / paths.SERVICE).read_text().replace("WatchdogSec", "WatchdogSecs"))
    assert verify(unit)[0] != 0


def test_every_shipped_file_is_installed():
    assert {path.name for path in service.SHIPPED.iterdir()} == {
        path.name for path in (*service.FILES, web.UNIT)
    } | {paths.CAMERA_SERVICE}


def test_the_units_and_rules_agree_with_the_paths():
    board = service_section(paths.SERVICE)
    assert board["ExecStart"].endswith(f" {paths.COMMAND} run --config {paths.CONFIG}")
    pages = service_section(paths.WEB_SERVICE)
    assert pages["ExecStart"].endswith(f" {paths.COMMAND} web --config {paths.CONFIG}")
    assert "INET" in pages["RestrictAddressFamilies"] and "INET" not in board["RestrictAddressFamilies"]
    assert "web" not in (service.SHIPPED / paths.SERVICE).read_text()
    assert board["User"] == board["Group"] == paths.USER
    assert board["WorkingDirectory"] == f"/run/{board['RuntimeDirectory']}"
    assert service_section(paths.STICK_JOB)["ExecStart"].endswith(f" {paths.COMMAND} stick /dev/%I")
    assert service_section(service.CONSOLE_JOB)["ExecCondition"].endswith(f" {paths.CONFIG}")
    assert paths.STICK_JOB.replace("@", "@%k") in (service.SHIPPED / paths.UDEV_RULES.name).read_text()


def test_udev_keeps_the_pockets_port_for_the_board_and_leaves_only_a_waiting_pico_alone():
    rules = (service.SHIPPED / paths.UDEV_RULES.name).read_text().splitlines()
    [port] = [rule for rule in rules if rule.startswith('SUBSYSTEM=="tty"')]
    assert port.endswith('GROUP:="dialout"')
    # Raspberry Pi's own hub and flash drive share the vendor, so the product must be named too.
    [pico] = [rule for rule in rules if rule.startswith('ATTRS{idVendor}=="2e8a"')]
    assert 'ATTRS{idProduct}=="0003|000f"' in pico


@pytest.mark.parametrize(
    "text",
    [
        DEFAULT_CONFIG.read_text(),
        '[[panel]]\ntype = "hdmi"\n',
        "[[panel]]\nType='HDMI'  # on the wall\n",
        'panel = [{type = "ssd1322"}, {type = "hdmi"}]\n',
        '[[panel]]\n# type = "hdmi"\n',
    ],
)
def test_the_console_moves_only_for_a_monitor(tmp_path, text):
    (tmp_path / "config.toml").write_text(text)
    pattern = service_section(service.CONSOLE_JOB)["ExecCondition"].split('"')[1]
    is_found = any(re.search(pattern, line, re.IGNORECASE) for line in text.splitlines())
    assert is_found == any(panel.type == "hdmi" for panel in load(tmp_path / "config.toml").panels)
