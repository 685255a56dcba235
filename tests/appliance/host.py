"""What the test needs from the machine that it runs on."""

import os
import shutil
import subprocess
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("APPLIANCE_CACHE", CHECKOUT / ".tools" / "appliance"))
INSIDE = CHECKOUT / "tests/appliance/inside"
"""What runs in the guest."""

PACKAGES = {
    "mmdebstrap": "mmdebstrap",
    "arch-test": "arch-test",
    "qemu-aarch64-static": "qemu-user-static",
    "qemu-system-aarch64": "qemu-system-arm",
    "qemu-system-x86_64": "qemu-system-x86",
    "fdtput": "device-tree-compiler",
    "sfdisk": "fdisk",
    "qemu-img": "qemu-utils",
    "mke2fs": "e2fsprogs",
    "mkfs.fat": "dosfstools",
    "mkfs.exfat": "exfatprogs",
    "mcopy": "mtools",
}
"""Each tool, and the Debian package that has it."""


class Failure(Exception):
    """Ends the test with this message."""


def expect(what, seen, wanted):
    if seen != wanted:
        raise Failure(f"{what}: expected {wanted!r}, and found {seen!r}")


def expect_in(output, text):
    if text not in output:
        raise Failure(f"Expected {text!r} in:\n{output}")


def check_tools():
    os.environ["PATH"] += ":/usr/sbin:/sbin"
    if missing := sorted(package for tool, package in PACKAGES.items() if not shutil.which(tool)):
        raise Failure(f"This test needs more tools: sudo apt-get install {' '.join(missing)}")


def run(*words, **options):
    words = [str(word) for word in words]
    done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options)
    if done.returncode:
        raise Failure(f"`{' '.join(words)}` failed:\n{(done.stdout + done.stderr)[-3000:]}")
    return done.stdout


def make_ext4(image, folder, size):
    run("mke2fs", "-q", "-F", "-t", "ext4", "-d", folder, image, size)
