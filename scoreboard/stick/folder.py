"""Works in a folder on a stick, where nothing is trusted: it follows no link, and reads only plain files."""

import errno
import os
import stat
from binascii import crc32
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO, NamedTuple

CHUNK = 1 << 18
_SAFELY = os.O_NOFOLLOW | os.O_NONBLOCK


class Checksum(NamedTuple):
    size: int
    crc: int


class Folder:
    """Holds the folder open. Each `path` is from it, with a slash between names."""

    def __init__(self, handle: int) -> None:
        self.handle = handle

    @classmethod
    def at(cls, path: Path) -> "Folder":
        return cls(os.open(path, os.O_RDONLY | os.O_DIRECTORY))

    def __enter__(self) -> "Folder":
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.handle)

    def child(self, path: str) -> "Folder":
        return Folder(self._open(path, os.O_RDONLY | os.O_DIRECTORY))

    def make_folder(self, path: str) -> None:
        """Makes a folder, and those on the way to it, unless something is already there."""
        if path and self.status(path) is None:
            self.make_folder(path.rpartition("/")[0])
            with self._parent_of(path) as (parent, name):
                os.mkdir(name, dir_fd=parent)
                os.fsync(parent)

    def names(self, path: str = "") -> list[str]:
        if not path:
            return sorted(os.listdir(self.handle))
        with self.child(path) as folder:
            return folder.names()

    def status(self, path: str) -> os.stat_result | None:
        with suppress(FileNotFoundError, NotADirectoryError), self._parent_of(path) as (parent, name):
            return os.stat(name, dir_fd=parent, follow_symlinks=False)
        return None

    def is_writable(self) -> bool:
        """Says whether this user may write here.

        A read-only stick counts as writable, so that the first write fails and gives the true reason.
        """
        is_read_only = os.fstatvfs(self.handle).f_flag & os.ST_RDONLY
        return bool(is_read_only) or os.access(".", os.W_OK, dir_fd=self.handle)

    def has_folder(self, path: str) -> bool:
        return (found := self.status(path)) is not None and stat.S_ISDIR(found.st_mode)

    def has_file(self, path: str) -> bool:
        return (found := self.status(path)) is not None and stat.S_ISREG(found.st_mode)

    def has_content(self, path: str, checksum: Checksum) -> bool:
        found = self.status(path)
        if found is None or found.st_size != checksum.size or (file := self.open(path)) is None:
            return False
        with file:
            return starts_with(file, checksum)

    def open(self, path: str) -> BinaryIO | None:
        """Returns `None` unless it is a plain file that we may read."""
        with suppress(PermissionError):
            if self.has_file(path):
                return os.fdopen(self._open(path, os.O_RDONLY), "rb")
        return None

    def read(self, path: str, most: int) -> bytes | None:
        if (file := self.open(path)) is None:
            return None
        with file:
            return file.read(min(most, os.fstat(file.fileno()).st_size))

    def create(self, path: str) -> BinaryIO:
        return os.fdopen(self._open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL), "wb")

    def append(self, path: str) -> BinaryIO:
        return os.fdopen(self._open(path, os.O_WRONLY | os.O_APPEND), "wb")

    def move(self, path: str, new_path: str) -> None:
        with self._parent_of(path) as (source, name), self._parent_of(new_path) as (target, new_name):
            os.replace(name, new_name, src_dir_fd=source, dst_dir_fd=target)

    def remove(self, path: str) -> None:
        with self._parent_of(path) as (parent, name):
            os.unlink(name, dir_fd=parent)

    def sync(self, path: str = "") -> None:
        """Syncs a file, or a folder's list of names."""
        handle = self._open(path, os.O_RDONLY) if path else os.dup(self.handle)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)

    def _open(self, path: str, flags: int) -> int:
        with self._parent_of(path) as (parent, name):
            return os.open(name, flags | _SAFELY, 0o666, dir_fd=parent)

    @contextmanager
    def _parent_of(self, path: str) -> Iterator[tuple[int, str]]:
        """Gives the open folder that the path ends in, and the last name. Each step refuses a link."""
        *steps, name = names = path.split("/")
        if not {"", ".", ".."}.isdisjoint(names) or "\0" in path:
            raise OSError(errno.EINVAL, "Not a path inside the folder", path)
        handles = [self.handle]
        try:
            for step in steps:
                handles.append(os.open(step, os.O_RDONLY | os.O_DIRECTORY | _SAFELY, dir_fd=handles[-1]))
            yield handles[-1], name
        finally:
            for handle in handles[1:]:
                os.close(handle)


def checksum_of(pieces: Iterable[bytes]) -> Checksum:
    size, crc = 0, 0
    for piece in pieces:
        size, crc = size + len(piece), crc32(piece, crc)
    return Checksum(size, crc)


def starts_with(file: BinaryIO, checksum: Checksum) -> bool:
    """Says whether the file's first bytes, as many as the checksum covers, have that checksum."""
    sizes = (min(CHUNK, checksum.size - done) for done in range(0, checksum.size, CHUNK))
    return checksum_of(map(file.read, sizes)) == checksum


def spellings(stem: str, suffix: str = "") -> Iterator[str]:
    """Yields a name, then those to try when it is taken: "players.csv", "players (2).csv" and so on."""
    yield stem + suffix
    yield from (f"{stem} ({number}){suffix}" for number in count(2))
