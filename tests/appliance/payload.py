"""What a club would carry to a Pi with no network: the clone, a folder of wheels, and a config."""

import shutil
import sys
from zipfile import ZipFile

from scoreboard.club import calibration
from scoreboard.system.install.web import PACKAGES
from tests.appliance import base
from tests.appliance.host import CHECKOUT, INSIDE, make_ext4, run
from tests.firmware.optics import taught

CLONE = ("pyproject.toml", "README.md", "hardware/install.sh")
PLATFORMS = ("manylinux2014", "manylinux_2_28", "manylinux_2_34")
LGPIO = "lgpio==0.2.2.0"
"""Debian has no package of it. A Pi gets this version from apt."""

UPGRADES = {"newer": b"# A newer version.\n", "broken": b"open_pins = None\n"}
"""Two more folders of wheels, and what each adds to the end of one module."""
PATCHED = "scoreboard/app/service.py"

CONFIG = """\
[board]
name = "Club"
game = "international"

[keys]
wiring = "none"

[numpad]
enabled = true

[buzzer]
type = "none"

[[panel]]
type = "hdmi"

[pockets]
type = "nodes"
nodes = [1]
"""
NO_LIMITS = """
[limits]
double_press = 0
same_stroke = 0
pairing = 0
foul_after_pot = 0
habit = 0
"""
"""The test never waits, so no press or drop may join the one before it."""


def build(scratch, suite):
    """Gives a disk image that holds those, the upgrades, a calibration of the pocket, and the header."""
    folder = scratch / "payload"
    clone, wheels = folder / "clone", folder / "wheels"
    shutil.copytree(
        CHECKOUT / "scoreboard", clone / "scoreboard", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in CLONE:
        (clone / name).parent.mkdir(exist_ok=True)
        shutil.copy(CHECKOUT / name, clone / name)
    pip = (sys.executable, "-m", "pip")
    run(*pip, "wheel", "--no-deps", "--wheel-dir", wheels, clone)
    for_guest = [
        f"--python-version={base.PYTHONS[suite]}",
        *(f"--platform={name}_x86_64" for name in PLATFORMS),
    ]
    run(
        *pip,
        "download",
        "--only-binary=:all:",
        *for_guest,
        "--dest",
        wheels,
        *wheels.glob("*.whl"),
        *PACKAGES,
    )
    inside = shutil.copytree(INSIDE, folder / "inside")
    if suite in base.WITH_LGPIO:
        shutil.copy(base.module(suite), inside)
        run(*pip, "install", "--only-binary=:all:", *for_guest, "--target", folder / "lgpio", LGPIO)
    (folder / "config.toml").write_text(CONFIG + NO_LIMITS)
    calibration.save(folder, {1: taught()})
    for name, change in UPGRADES.items():
        _patch(shutil.copytree(wheels, folder / name), change)
    make_ext4(scratch / "payload.img", folder, "192M")
    return scratch / "payload.img"


def _patch(wheels, change):
    (wheel,) = wheels.glob("snooker_scoreboard-*.whl")
    with ZipFile(wheel) as old:
        members = {member: old.read(member) for member in old.infolist()}
    with ZipFile(wheel, "w") as new:
        for member, content in members.items():
            new.writestr(member, content + change if member.filename == PATCHED else content)
