"""Makes the guest's second disk, which has the test's tools and what an owner with a shell would carry."""

import shutil
import sys
from zipfile import ZipFile

from scoreboard.club import calibration
from scoreboard.geometry.layout import fresh_rack
from tests.appliance import compiled, roots
from tests.appliance.host import CHECKOUT, INSIDE, make_ext4, run
from tests.camera.film import Film
from tests.firmware.optics import taught

CLONE = ("pyproject.toml", "README.md", "hardware/install.sh")
PLATFORMS = ("manylinux2014_x86_64", "manylinux_2_28_x86_64", "manylinux_2_34_x86_64")
PIP = (sys.executable, "-m", "pip")

UPGRADES = {"newer": b"# A newer version.\n", "broken": b"open_pins = None\n"}
"""Two more versions of the program, and what each adds to the end of one module."""
PATCHED = "scoreboard/app/service.py"
PAGE_BUNDLE, RACK = "newer.bundle", "rack.avi"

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
idle = 86400
"""
"""The test never waits, so no press or drop may join the one before it. Its match outlasts the slow steps."""


def for_arm(scratch, bundle):
    """Gives a disk image that also holds a film for the camera, and a bundle for the phone to send."""
    folder = _with_tools(scratch)
    Film(fresh_rack()).wait(30).save(folder / RACK)
    (folder / PAGE_BUNDLE).write_bytes(bundle)
    return _image_of(folder)


def for_x86(scratch):
    """Gives a disk image that also holds the clone, the wheels, the upgrades, the header and lgpio."""
    folder = _with_tools(scratch)
    clone, wheels = folder / "clone", folder / "wheels"
    ours = build_wheel(clone, wheels)
    for_guest = [
        "--only-binary=:all:",
        "--python-version=3.11",
        *(f"--platform={name}" for name in PLATFORMS),
    ]
    run(*PIP, "download", *for_guest, "--dest", wheels, f"{ours}[web]")
    run(*PIP, "install", *for_guest, "--target", folder / "lgpio", compiled.LGPIO)
    shutil.copy(compiled.header(roots.BOOKWORM_X86), folder / "inside")
    for name, change in UPGRADES.items():
        patch(shutil.copytree(wheels, folder / name), change)
    return _image_of(folder)


def build_wheel(clone, wheels):
    """Builds our wheel from a copy of the checkout, which it leaves at `clone`."""
    shutil.copytree(
        CHECKOUT / "scoreboard", clone / "scoreboard", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in CLONE:
        (clone / name).parent.mkdir(exist_ok=True)
        shutil.copy(CHECKOUT / name, clone / name)
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", wheels, clone)
    return next(wheels.glob("*.whl"))


def patch(wheels, change):
    (wheel,) = wheels.glob("snooker_scoreboard-*.whl")
    with ZipFile(wheel) as old:
        members = {member: old.read(member) for member in old.infolist()}
    with ZipFile(wheel, "w") as new:
        for member, content in members.items():
            new.writestr(member, content + change if member.filename == PATCHED else content)


def _with_tools(scratch):
    folder = scratch / "payload"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(INSIDE, folder / "inside")
    (folder / "config.toml").write_text(CONFIG + NO_LIMITS)
    calibration.save(folder, {1: taught()})
    return folder


def _image_of(folder):
    make_ext4(folder.with_suffix(".img"), folder, "192M")
    return folder.with_suffix(".img")
