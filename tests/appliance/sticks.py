"""Images of USB sticks, formatted as they come from a shop or a computer."""

import shutil
import struct

from tests.appliance.host import make_ext4, run

SIZE = 256 << 20
SECTOR = 512
START = 1 << 20
"""Of the FAT stick's one partition."""
FAT32 = 0x0C


def blank(image):
    with image.open("wb") as file:
        file.truncate(SIZE)
    return image


def fat(image, files):
    """Partitioned, and holding `files`, which maps names to text or bytes."""
    entry = struct.pack("<4xB3xII", FAT32, START // SECTOR, (SIZE - START) // SECTOR)
    with blank(image).open("r+b") as file:
        file.write(bytes(446) + entry.ljust(64, b"\0") + b"\x55\xaa")
    run("mkfs.fat", "-F", "32", "--offset", START // SECTOR, image, (SIZE - START) // 1024)
    for name, content in files.items():
        (image.parent / name).write_bytes(content.encode() if isinstance(content, str) else content)
        run("mcopy", "-i", f"{image}@@{START}", image.parent / name, "::")
    return image


def copy_from_fat(image):
    """Gives a folder with what is really in the image: nothing comes from the guest's memory."""
    folder = image.with_suffix(".files")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    run("mcopy", "-s", "-i", f"{image}@@{START}", "::*", folder)
    return folder


def exfat(image):
    run("mkfs.exfat", blank(image))
    return image


def ext4(image):
    (empty := image.with_suffix(".files")).mkdir(exist_ok=True)
    make_ext4(image, empty, f"{SIZE >> 20}M")
    return image
