"""The pages for phones. The config says whether they are on, so an upgrade keeps the owner's choice."""

from pathlib import Path

from scoreboard.config.edit import with_pages
from scoreboard.config.load import ConfigError, load
from scoreboard.system import paths
from scoreboard.system.install import program, service
from scoreboard.system.install.machine import InstallError, Machine

PACKAGES = ("aiohttp>=3.14.5", "ifaddr>=0.2", "segno>=1.6")
"""The package's `web` extra."""
IMPORTS = "import segno, scoreboard.web.server"
UNIT = paths.UNITS / paths.WEB_SERVICE
DROP_IN = paths.UNITS / f"{paths.WEB_SERVICE}.d/data.conf"
CACHE = Path("/var/cache/scoreboard-web")


def add_packages(machine: Machine, environment: Path, wheels: Path | None) -> None:
    python = machine.at(environment / "bin/python")
    if machine.ask(python, "-I", "-B", "-c", IMPORTS) is None:
        machine.say("Phones: installing the web pages' libraries")
        program.pip_install(machine, environment, wheels, *PACKAGES)
        machine.run(python, "-I", "-c", IMPORTS)


def start(machine: Machine, data: Path, port: int) -> None:
    machine.say(f"Phones: {paths.WEB_SERVICE}, on port {port}")
    machine.put(UNIT, (service.SHIPPED / UNIT.name).read_bytes())
    machine.put(DROP_IN, service.drop_in(data))
    machine.run("systemctl", "enable", paths.WEB_SERVICE)
    if service.has_systemd(machine):
        machine.run("systemctl", "daemon-reload")
        machine.run("systemctl", "restart", paths.WEB_SERVICE)


def remove(machine: Machine) -> None:
    if machine.read(UNIT) is None:
        return
    machine.say("Phones: off")
    if service.has_systemd(machine):
        machine.run("systemctl", "stop", paths.WEB_SERVICE)
    machine.run("systemctl", "disable", paths.WEB_SERVICE)
    service.remove_files(machine, DROP_IN, UNIT, CACHE)


def set_in_config(machine: Machine, is_on: bool) -> None:
    """Turns the pages on or off in the config. If the edit spoils the file, it is put back."""
    machine.say(f"Config: turning the pages {'on' if is_on else 'off'}")
    if machine.is_dry or (old := machine.read(paths.CONFIG)) is None:
        return
    machine.put(paths.CONFIG, with_pages(old, is_on))
    try:
        if load(machine.at(paths.CONFIG)).web.enabled == is_on:
            return
    except ConfigError:
        pass
    machine.put(paths.CONFIG, old)
    raise InstallError(f"Set enabled under [web] in {paths.CONFIG} yourself, and install again.")
