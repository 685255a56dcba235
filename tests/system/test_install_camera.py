"""The installer's part in the camera."""

import tomllib
from pathlib import Path

from scoreboard.config.load import DEFAULT_CONFIG, load
from scoreboard.system import paths
from scoreboard.system.install import camera, service
from tests.system.test_install import Pi


def test_the_camera_is_off_until_asked_for_and_then_outlasts_an_upgrade(tmp_path, monkeypatch):
    monkeypatch.setattr(service, "SETTLING_TIME", 0)
    board = Pi(tmp_path)
    unit = board.at(paths.UNITS / paths.CAMERA_SERVICE)
    board.install(version="1")
    assert not unit.exists() and not board.ran("opencv")
    board.install(version="1", watches=True)
    assert load(board.at(paths.CONFIG)).camera.enabled and board.ran(f"restart {paths.CAMERA_SERVICE}")
    board.install(version="2")
    assert board.ran("opencv") and unit.exists()
    board.install(version="2", watches=False)
    assert not unit.exists() and board.at(paths.CONFIG).read_text() == DEFAULT_CONFIG.read_text()


def test_it_installs_the_packages_extra():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert list(camera.PACKAGES) == project["optional-dependencies"]["camera"]
