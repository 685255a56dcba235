"""A folder on a stick, in which nothing is trusted: no link is followed, and only plain files are read."""

import errno
import os
import stat
from binascii import crc32
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

CHUNK = 1 << 18


class Folder:
    """Holds the folder open. Each `name` is one name inside it, never a path."""

    def __init__(self, handle: int) -> None:
        self.handle = handle

    @classmethod
    def at(cls, path: Path) -> "Folder":
        return cls(os.open(path, os.O_RDONLY | os.O_DIRECTORY))

    def __enter__(self) -> "Folder":
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.handle)

    def child(self, name: str, make: bool = False) -> "Folder":
        if make and self.status(name) is None:
            os.mkdir(name, dir_fd=self.handle)
            self.sync()
        return Folder(self._open(name, os.O_RDONLY | os.O_DIRECTORY))

    def names(self) -> list[str]:
        return sorted(os.listdir(self.handle))

    def status(self, name: str) -> os.stat_result | None:
        try:
            return os.stat(_plain(name), dir_fd=self.handle, follow_symlinks=False)
        except FileNotFoundError:
            return None

    def is_writable(self) -> bool:
        """A read-only stick counts as writable, so that the first write fails and gives the true reason."""
        is_read_only = os.fstatvfs(self.handle).f_flag & os.ST_RDONLY
        return bool(is_read_only) or os.access(".", os.W_OK, dir_fd=self.handle)

    def has_folder(self, name: str) -> bool:
        return (found := self.status(name)) is not None and stat.S_ISDIR(found.st_mode)

    def has_file(self, name: str) -> bool:
        return (found := self.status(name)) is not None and stat.S_ISREG(found.st_mode)

    def open(self, name: str) -> BinaryIO | None:
        """`None` unless it is a plain file that we may read."""
        with suppress(PermissionError):
            if self.has_file(name):
                return os.fdopen(self._open(name, os.O_RDONLY), "rb")
        return None

    def read(self, name: str, most: int) -> bytes | None:
        if (file := self.open(name)) is None:
            return None
        with file:
            return file.read(min(most, os.fstat(file.fileno()).st_size))

    def holds(self, name: str, size: int, crc: int) -> bool:
        found = self.status(name)
        if found is None or found.st_size != size or (file := self.open(name)) is None:
            return False
        with file:
            return checksum(file, size) == crc

    def create(self, name: str, mode: int = 0o666) -> BinaryIO:
        return os.fdopen(self._open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb")

    def move(self, name: str, to: "Folder", new_name: str) -> None:
        os.replace(_plain(name), _plain(new_name), src_dir_fd=self.handle, dst_dir_fd=to.handle)

    def remove(self, name: str) -> None:
        os.unlink(_plain(name), dir_fd=self.handle)

    def sync(self) -> None:
        os.fsync(self.handle)

    def sync_file(self, name: str) -> None:
        file = self._open(name, os.O_RDONLY)
        try:
            os.fsync(file)
        finally:
            os.close(file)

    def _open(self, name: str, flags: int, mode: int = 0o666) -> int:
        return os.open(_plain(name), flags | os.O_NOFOLLOW | os.O_NONBLOCK, mode, dir_fd=self.handle)


def _plain(name: str) -> str:
    if "/" in name or name in ("", ".", ".."):
        raise OSError(errno.EINVAL, "Not a file name", name)
    return name


def checksum(file: BinaryIO, size: int) -> int:
    """The CRC of the next `size` bytes."""
    crc = 0
    while size and (chunk := file.read(min(size, CHUNK))):
        size -= len(chunk)
        crc = crc32(chunk, crc)
    return crc


def spellings(stem: str, suffix: str = "") -> Iterator[str]:
    """A name, then those to try when it is taken: "players.csv", "players (2).csv" and so on."""
    yield stem + suffix
    yield from (f"{stem} ({number}){suffix}" for number in count(2))
