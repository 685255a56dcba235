"""The guest before our installer has touched it: a small Debian that stands in for Raspberry Pi OS Lite."""

import hashlib
import os
import platform
import shutil
import tempfile
from pathlib import Path

from tests.appliance.host import CACHE, INSIDE, Failure, make_ext4, run

PYTHONS = {"bookworm": "3.11", "trixie": "3.13"}
WITH_LGPIO = ("bookworm",)
"""lgpio has no wheel for Trixie's Python."""

SYSTEM = ["systemd", "systemd-sysv", "udev", "dbus", "kmod", "initramfs-tools", "python3"]
# As on a Pi, apt's gpiozero is there already, and is too old for the board.
EXTRAS = ["linux-image-amd64", "python3-venv", "python3-gpiozero", "python3-spidev"]
# Left in apt's cache, so that the installer really installs them, with no network.
CACHED = ["python3-evdev", "kbd"]
# For the kernel module. The guest's disk is made first, so the installer never finds a compiler.
COMPILER = ["linux-headers-amd64", "make"]

SHELL_UNIT = """\
[Unit]
Description=The test's root shell, on the second serial port
After=basic.target

[Service]
ExecStart=/bin/sh -c 'stty raw -echo; echo listening; cat | sh'
StandardInput=tty
TTYPath=/dev/ttyS1
Restart=always
"""

FILES = {
    "etc/fstab": "/dev/vda / ext4 defaults,noatime 0 1\n",
    "etc/hostname": "guest\n",
    "etc/initramfs-tools/conf.d/small": "MODULES=list\n",
    "etc/initramfs-tools/modules": "virtio_pci\nvirtio_blk\ncrc32c_generic\next4\n",
    "etc/systemd/system/test-shell.service": SHELL_UNIT,
}


def folder_of(suite):
    """Holds disk.img, vmlinuz, initrd.img and a tree to compile in. A change of recipe gets a new one."""
    recipe = hashlib.sha256(repr((SYSTEM, EXTRAS, CACHED, COMPILER, FILES)).encode()).hexdigest()[:8]
    return CACHE / f"{suite}-{recipe}"


def build(suite):
    if os.geteuid() or platform.machine() != "x86_64":
        raise Failure("Building the guest needs root on an x86-64 machine: sudo make appliance-test")
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        tree, built = Path(scratch, "tree"), Path(scratch, "built")
        run("debootstrap", "--variant=minbase", f"--include={','.join(SYSTEM)}", suite, tree, *_mirror())
        for name, text in FILES.items():
            (tree / name).write_text(text)
        shutil.copy("/etc/hosts", tree / "etc/hosts")
        _apt(tree, "update")
        _apt(tree, "install", *EXTRAS)
        _apt(tree, "clean")
        _apt(tree, "install", "--download-only", *CACHED)
        run("chroot", tree, "systemctl", "enable", "--force", "getty@tty1.service")
        run("chroot", tree, "systemctl", "add-wants", "multi-user.target", "test-shell.service")
        built.mkdir()
        for name in ("vmlinuz", "initrd.img"):
            shutil.copy(next(tree.glob(f"boot/{name}-*")), built / name)
        make_ext4(built / "disk.img", tree, "3G")
        _apt(tree, "install", *COMPILER)
        tree.rename(built / "tree")
        built.rename(folder_of(suite))


def _mirror():
    """The Debian mirror that this machine uses. With none, debootstrap takes its own default."""
    if not shutil.which("apt-get"):
        return []
    return run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()[:1]


def _apt(tree, *words):
    quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive", "LC_ALL": "C"}
    run("chroot", tree, "apt-get", "--yes", "--no-install-recommends", *words, env=quiet)


def module(suite):
    """The header's kernel module, compiled for the guest's kernel whenever its source changes."""
    source = (INSIDE / "header.c").read_bytes()
    tree, name = folder_of(suite) / "tree", f"header-{hashlib.sha256(source).hexdigest()[:8]}"
    built = tree / name / "header.ko"
    if not built.exists():
        built.parent.mkdir(exist_ok=True)
        built.with_name("header.c").write_bytes(source)
        built.with_name("Kbuild").write_text("obj-m := header.o\n")
        (kernel,) = (tree / "lib/modules").iterdir()
        run("chroot", tree, "make", "-C", f"/lib/modules/{kernel.name}/build", f"M=/{name}", "modules")
    return built
