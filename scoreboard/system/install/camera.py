"""The camera's process. The config says whether it is on, so an upgrade keeps the owner's choice."""

from pathlib import Path

from scoreboard.system import paths
from scoreboard.system.install import program, service
from scoreboard.system.install.machine import Machine

PACKAGES = ("numpy>=1.26", "opencv-python-headless>=4.10")
"""The package's `camera` extra."""
IMPORTS = "import scoreboard.camera.desk"


def add_packages(machine: Machine, environment: Path, wheels: Path | None) -> None:
    program.add_extra(machine, environment, wheels, "Camera: installing numpy and OpenCV", PACKAGES, IMPORTS)


def start(machine: Machine, data: Path) -> None:
    machine.say(f"Camera: {paths.CAMERA_SERVICE}")
    service.start_beside(machine, paths.CAMERA_SERVICE, data)


def remove(machine: Machine) -> None:
    service.remove_beside(machine, paths.CAMERA_SERVICE, "Camera: off")
