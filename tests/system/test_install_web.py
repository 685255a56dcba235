"""The installer's part in the pages for phones. tests/appliance runs the real unit."""

import configparser
import tomllib
from pathlib import Path

import pytest

from scoreboard.config.edit import with_enabled
from scoreboard.config.load import DEFAULT_CONFIG, load
from scoreboard.system import paths
from scoreboard.system.install import hotspot, identity, service, web
from scoreboard.system.install.machine import InstallError
from scoreboard.system.install.steps import uninstall
from tests.system.test_install import Pi


@pytest.fixture
def board(tmp_path, monkeypatch):
    monkeypatch.setattr(service, "SETTLING_TIME", 0)
    board = Pi(tmp_path)
    board.write(hotspot.NETWORK_MANAGER, "")
    board.write(Path("/sys/class/net/wlan0/type"), "")
    return board


def test_the_pages_are_off_until_asked_for_and_then_outlast_an_upgrade(board):
    board.install(version="1")
    assert not board.at(web.UNIT).exists() and not board.ran("aiohttp")
    board.install(version="1", pages=True)
    assert load(board.at(paths.CONFIG)).web.enabled and board.ran(f"restart {paths.WEB_SERVICE}")
    board.install(version="2")
    assert board.ran("aiohttp") and board.at(web.UNIT).exists()
    board.install(version="2", pages=False)
    assert (
        not board.at(web.UNIT).exists() and board.at(paths.CONFIG).read_text() == DEFAULT_CONFIG.read_text()
    )


def test_libraries_that_cannot_be_installed_leave_the_config_and_the_board_alone(board):
    board.install(version="1")
    before, board.failing = board.at(paths.CONFIG).read_bytes(), "aiohttp"
    with pytest.raises(InstallError, match="aiohttp"):
        board.install(version="1", pages=True)
    assert board.at(paths.CONFIG).read_bytes() == before and not board.ran("restart")


@pytest.mark.parametrize(
    "config",
    [
        b"",
        b'[board]\r\nname = "Club"',
        b"[Web]  # phones\nport = 80\n[numpad]\nenabled = false\n",
        b"[numpad]\nenabled = false\n[web]\nEnabled='no' # not yet\n",
        '[board]\nname = "Caf\xe9"\n'.encode("utf-16"),
    ],
)
def test_only_that_one_setting_changes(tmp_path, config):
    path = tmp_path / "config.toml"
    path.write_bytes(config)
    before = load(path)
    path.write_bytes(with_enabled(config, "web", True))
    assert load(path) == before._replace(web=before.web._replace(enabled=True))


def test_a_config_that_cannot_be_edited_stays_as_it_was(board):
    with pytest.raises(InstallError, match="yourself"):
        board.install("web = {port = 80}\n", pages=True)
    assert board.at(paths.CONFIG).read_text() == "web = {port = 80}\n"


def test_a_hotspot_has_a_password_of_its_own_that_only_root_can_read(board, capsys):
    board.install('[board]\nname = "Table; 1"\n', pages=True, country="GB")
    profile = configparser.ConfigParser()
    profile.read(board.at(hotspot.PROFILE))
    password = profile["wifi-security"]["psk"]
    assert board.ran("do_wifi_country GB") and password in capsys.readouterr().out
    assert (
        bytes(map(int, profile["wifi"]["ssid"].split(";")[:-1]))
        == f"Table; 1 {identity.short_id(board.machine())}".encode()
    )
    assert "/connectivitycheck.gstatic.com/" in board.at(hotspot.NAMES).read_text()
    assert board.at(hotspot.PROFILE).stat().st_mode & 0o077 == 0
    board.install(pages=True, country="GB")
    assert password in board.at(hotspot.PROFILE).read_text()
    uninstall(board.machine())
    assert not board.at(hotspot.PROFILE).exists() and not board.at(web.UNIT).exists()
    board.install(pages=True, country="GB")
    assert password not in board.at(hotspot.PROFILE).read_text()


def test_a_hotspot_needs_a_country_and_a_radio_before_anything_changes(board):
    before = board.files()
    with pytest.raises(InstallError, match="two letters"):
        board.install(pages=True, country="BRITAIN")
    assert board.files() == before
    board.at(hotspot.NETWORK_MANAGER).unlink()
    with pytest.raises(InstallError, match="NetworkManager"):
        board.install(pages=True, country="GB")


def test_a_dry_run_changes_nothing(board):
    before = board.files()
    board.install(is_dry=True, pages=True, country="GB")
    assert board.files() == before


def test_the_installer_knows_the_web_extra():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert list(web.PACKAGES) == project["optional-dependencies"]["web"]
