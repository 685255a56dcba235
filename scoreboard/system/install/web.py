"""The pages for phones. The config says whether they are on, so an upgrade keeps the owner's choice."""

from pathlib import Path

from scoreboard.system import paths
from scoreboard.system.install import program, service
from scoreboard.system.install.machine import Machine

PACKAGES = ("aiohttp>=3.14.5", "ifaddr>=0.2", "segno>=1.6")
"""The package's `web` extra."""
IMPORTS = "import segno, scoreboard.web.server"
UNIT = paths.UNITS / paths.WEB_SERVICE
CACHE = Path("/var/cache/scoreboard-web")


def add_packages(machine: Machine, environment: Path, wheels: Path | None) -> None:
    news = "Phones: installing the web pages' libraries"
    program.add_extra(machine, environment, wheels, news, PACKAGES, IMPORTS)


def start(machine: Machine, data: Path, port: int) -> None:
    machine.say(f"Phones: {paths.WEB_SERVICE}, on port {port}")
    service.start_beside(machine, paths.WEB_SERVICE, data)


def remove(machine: Machine) -> None:
    service.remove_beside(machine, paths.WEB_SERVICE, "Phones: off", CACHE)
