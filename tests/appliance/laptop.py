"""The club's laptop, which has our wheel installed and no checkout. It prepares cards and makes bundles."""

import shutil
import sys
from zipfile import ZipFile

from scoreboard.system import bundle
from tests.appliance import disks, payload
from tests.appliance.host import expect, run


def set_up(scratch):
    """Installs the wheel, and has the installed command make the bundle that the cards will get."""
    home = scratch / "laptop"
    shutil.rmtree(home, ignore_errors=True)
    wheel = payload.build_wheel(home / "clone", home / "wheels")
    run(sys.executable, "-m", "venv", home / "venv")
    run(home / "venv/bin/pip", "install", "--no-compile", wheel)
    _scoreboard(scratch, "bundle", "first.bundle")


def prepare_card(scratch, name, config, *flags):
    """Gives the image of a card that has been flashed and then prepared."""
    boot_partition = disks.flashed_boot_partition(scratch / "laptop" / name)
    (scratch / "laptop/config.toml").write_text(config)
    _scoreboard(scratch, "prepare", name, "--config", "config.toml", "--bundle", "first.bundle", *flags)
    expect(
        "Imager's files", {file: (boot_partition / file).read_text() for file in disks.FLASHED}, disks.FLASHED
    )
    return disks.card(scratch / f"{name}.img", boot_partition)


def later_bundle(scratch, name):
    """Gives the bytes of a bundle that is made now, of one of the versions in `payload.UPGRADES`."""
    first, later = scratch / "laptop/first.bundle", scratch / f"laptop/{name}.bundle"
    with ZipFile(first) as archive:
        archive.extractall(later.with_suffix(""))
    wheels, label = later.with_suffix("") / bundle.WHEELS, bundle.check(first)
    payload.patch(wheels, payload.UPGRADES[name])
    bundle.pack(wheels, later, label.python, label.machine)
    return later.read_bytes()


def _scoreboard(scratch, *words):
    run(scratch / "laptop/venv/bin/scoreboard", *words, cwd=scratch / "laptop")
