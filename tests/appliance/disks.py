"""The guests' disks before the board is on them: a plain one for x86, and a Pi's card for Arm."""

import shutil
import subprocess

from tests.appliance import compiled, roots
from tests.appliance.host import INSIDE, run

MEGABYTE = 1 << 20
BOOT_START, ROOT_START, CARD_SIZE = 8 * MEGABYTE, 520 * MEGABYTE, 4096 * MEGABYTE
"""The boot partition has the size that Raspberry Pi OS gives it."""

FOR_EVERY_GUEST = {
    "etc/hosts": "127.0.0.1 localhost\n",
    "etc/resolv.conf": "",
    "etc/machine-id": "",
}

ON_X86 = {"etc/fstab": "/dev/vda / ext4 defaults,noatime 0 1\n", "etc/hostname": "guest\n"}

AS_ON_A_PI = {
    "etc/fstab": "/dev/vda1 /boot/firmware vfat defaults 0 2\n/dev/vda2 / ext4 defaults,noatime 0 1\n",
    "etc/hostname": "raspberrypi\n",
    "etc/cloud/cloud.cfg.d/99_raspberry-pi.cfg": (
        "datasource_list: [NoCloud, None]\ndatasource: {NoCloud: {seedfrom: 'file:///boot/firmware'}}\n"
    ),
    "etc/systemd/system/cloud-init-local.service.d/card.conf": "[Unit]\nRequiresMountsFor=/boot/firmware\n",
    "etc/modules-load.d/header.conf": "header\n",
    "etc/modprobe.d/header.conf": "install header insmod /usr/local/lib/header.ko\n",
}

FLASHED = {
    "config.txt": "#dtparam=spi=on\narm_64bit=1\n\n[cm4]\notg_mode=1\n\n[all]\n",
    "cmdline.txt": "console=serial0,115200 console=tty1 root=/dev/vda2 rootfstype=ext4 rootwait\n",
    "meta-data": "dsmode: local\ninstance_id: rpios-image\n",
    "network-config": "# No network is set up.\n",
    "user-data": (
        "#cloud-config\ntimezone: Europe/London\nusers:\n- {name: steward, shell: /bin/bash}\n"
        "runcmd:\n- [touch, /etc/imager-was-here]\n"
    ),
}
"""The boot partition as Raspberry Pi Imager leaves it, less the Pi's firmware and kernel."""


def x86_disk(image):
    tree = _copy_of(roots.BOOKWORM_X86, image.with_suffix(".tree"), ON_X86)
    run("mke2fs", "-q", "-F", "-t", "ext4", "-d", tree, image, "3G")
    shutil.rmtree(tree)
    return image


def flashed_boot_partition(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, text in FLASHED.items():
        (folder / name).write_text(text)
    return folder


def card(image, boot_partition):
    """Makes a card with a stock system, whose boot partition holds the files of that folder."""
    with image.open("wb") as file:
        file.truncate(CARD_SIZE)
    table = f"{BOOT_START // 512},{(ROOT_START - BOOT_START) // 512},c\n{ROOT_START // 512},,83\n"
    subprocess.run(["sfdisk", "--quiet", image], input=table, text=True, check=True)
    boot_blocks = (ROOT_START - BOOT_START) // 1024
    run("mkfs.fat", "-F", "32", "-n", "bootfs", "--offset", BOOT_START // 512, image, boot_blocks)
    run("mcopy", "-s", "-i", f"{image}@@{BOOT_START}", *boot_partition.iterdir(), "::")
    tree, size = _stock_system(image.with_suffix(".tree")), f"{(CARD_SIZE - ROOT_START) // 1024}k"
    run("mke2fs", "-q", "-F", "-t", "ext4", "-E", f"offset={ROOT_START},nodiscard", "-d", tree, image, size)
    shutil.rmtree(tree)
    return image


def _stock_system(tree):
    """Adds to Debian what Raspberry Pi OS Lite has and the board needs."""
    _copy_of(roots.TRIXIE_ARM, tree, AS_ON_A_PI)
    (tree / "boot/firmware").mkdir()
    shutil.copy(compiled.header(roots.TRIXIE_ARM), tree / "usr/local/lib")
    shutil.copy(INSIDE / "99-header.rules", tree / "etc/udev/rules.d")
    shutil.copytree(compiled.lgpio_for_arm(), tree / "usr/lib/python3/dist-packages", dirs_exist_ok=True)
    for group in ("gpio", "spi", "i2c"):
        run("groupadd", "--prefix", tree, "--system", "--force", group)
    return tree


def _copy_of(recipe, tree, files):
    """Copies the recipe's system, with the test's shell and these files."""
    shutil.rmtree(tree, ignore_errors=True)
    # Links are quicker than copies, but /etc is about to be changed.
    run("cp", "--archive", "--link", roots.system(recipe), tree)
    shutil.rmtree(tree / "etc")
    run("cp", "--archive", roots.system(recipe) / "etc", tree)
    for name, text in (FOR_EVERY_GUEST | files).items():
        (tree / name).parent.mkdir(exist_ok=True)
        (tree / name).unlink(missing_ok=True)
        (tree / name).write_text(text)
    units = tree / "etc/systemd/system"
    shutil.copy(INSIDE / "test-shell.service", units)
    (units / "multi-user.target.wants/test-shell.service").symlink_to("../test-shell.service")
    return tree
