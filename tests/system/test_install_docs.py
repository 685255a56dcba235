import argparse
import re

from scoreboard.cli.install import add_arguments
from scoreboard.config.load import load
from scoreboard.system import paths
from scoreboard.system.install import pi, service
from tests.appliance.host import CHECKOUT, PACKAGES

PAGE = (CHECKOUT / "docs/installing.md").read_text(encoding="utf-8")


def test_the_pages_commands_are_accepted():
    parser = argparse.ArgumentParser()
    add_arguments(parser)
    commands = re.findall(r"^sudo (?:hardware/install\.sh|scoreboard install)(.*)", PAGE, re.MULTILINE)
    configs = [config for command in commands if (config := parser.parse_args(command.split()).config)]
    assert [pi.boot_lines(load(CHECKOUT / config))[0] for config in configs] == ["dtparam=spi=on"]


def test_the_page_lists_all_that_the_installer_touches():
    places = (paths.CONFIG, paths.PROGRAM, paths.COMMAND, paths.BOOT_CONFIG, pi.MODULES, pi.WATCHDOG)
    names = [*map(str, places), *(path.name for path in service.FILES), *paths.DEVICE_GROUPS]
    assert [name for name in names if f"{name}`" not in PAGE] == []


def test_the_page_on_testing_lists_the_guests_tools():
    page = (CHECKOUT / "docs/testing.md").read_text(encoding="utf-8")
    assert set(re.search("apt install (.*)", page)[1].split()) == set(PACKAGES.values())
