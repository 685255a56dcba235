"""Root's whole part in a download: naming a stick's format, mounting it and unmounting it."""

import os
import stat
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

GUARDS = "nosuid,nodev,noexec,noatime"
# Without dirsync, a rename on FAT may reach the stick only in part before it is pulled out.
OPTIONS = {
    "vfat": "uid={uid},gid={gid},utf8,shortname=mixed,dirsync",
    "exfat": "uid={uid},gid={gid},dirsync",
    "ext4": "errors=remount-ro",
}
# Kinds of partition that the user never sees: EFI and reserved ones, which Macs and Windows add, and
# extended ones, which only hold other partitions.
_UNSEEN = (
    *("c12a7328-f81f-11d2-ba4b-00a0c93ec93b", "0xef", "e3c9e316-0b5c-4db8-817d-f92df00215ae"),
    *("0x5", "0xf", "0x85"),
)


class MountError(Exception):
    """The message is for the screen."""


def format_of(device: Path) -> str | None:
    """Names the file system: "" if there is none, or `None` for what is only part of a stick's layout."""
    lines = _run("blkid", "--probe", "--output", "export", str(device)).stdout.splitlines()
    facts = dict(line.partition("=")[::2] for line in lines)
    return None if facts.get("PART_ENTRY_TYPE") in _UNSEEN else facts.get("TYPE", "")


def is_present(device: Path) -> bool:
    try:
        with device.open("rb") as file:
            return file.seek(0, os.SEEK_END) > 0
    except OSError:
        return False


@contextmanager
def mounted(device: Path, kind: str, uid: int, gid: int) -> Iterator[Path]:
    """Mounts the stick inside a folder that only root can enter. A read-only stick mounts as such."""
    private = Path(tempfile.mkdtemp(prefix="scoreboard-stick-"))
    point = private / "stick"
    point.mkdir()
    try:
        options = f"{GUARDS},{OPTIONS[kind].format(uid=uid, gid=gid)}"
        if _run("mount", "--internal-only", "-t", kind, "-o", options, str(device), str(point)).returncode:
            raise MountError("Stick unreadable: repair or format it")
        try:
            with _open_to_all(point, kind):
                yield point
        finally:
            if _run("umount", str(point)).returncode:
                _run("umount", "--lazy", str(point))
                raise MountError("Stick did not unmount: try again")
    finally:
        with suppress(OSError):
            point.rmdir()
            private.rmdir()


@contextmanager
def _open_to_all(point: Path, kind: str) -> Iterator[None]:
    """Makes an ext4 stick's top folder writable for a while, since it belongs to whoever formatted it."""
    mode = stat.S_IMODE(point.stat().st_mode)
    if kind == "ext4":
        with suppress(OSError):
            point.chmod(0o1777)
    try:
        yield
    finally:
        if kind == "ext4":
            with suppress(OSError):
                point.chmod(mode)


def _run(*words: str) -> subprocess.CompletedProcess[str]:
    """Runs a tool. What the tool complains of goes to the system's log."""
    return subprocess.run(
        words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, errors="replace"
    )
