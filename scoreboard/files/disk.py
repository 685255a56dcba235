"""Writes files so that they survive a power cut. All but `write_unsynced` sync before they return."""

import fcntl
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

CHUNK = 1 << 16
LONGEST_LINE = 4_000_000
"""In bytes. It is room for a journal header that holds every tag of the largest sheet."""


class BusyError(Exception):
    """Another process holds the data folder's lock."""


@contextmanager
def _opened(path: Path, flags: int) -> Iterator[int]:
    file = os.open(path, flags, 0o644)
    try:
        yield file
    finally:
        os.close(file)


def _write(file: int, offset: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        written = os.pwrite(file, rest, offset)
        rest, offset = rest[written:], offset + written


def write_at(path: Path, offset: int, data: bytes, truncate: bool = False) -> None:
    """Writes into an existing file. `truncate` first drops all from the offset on."""
    with _opened(path, os.O_WRONLY) as file:
        if truncate:
            os.ftruncate(file, offset)
        _write(file, offset, data)
        os.fsync(file)


def write_unsynced(path: Path, offset: int, data: bytes) -> None:
    """Writes what a power cut may safely lose. The file is created if need be."""
    with _opened(path, os.O_WRONLY | os.O_CREAT) as file:
        _write(file, offset, data)


def replace_file(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Replaces a file's content. After a power cut on the way, it is all old or all new."""
    draft = path.with_name(f".{path.name}.new")
    with _opened(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC) as file:
        size = 0
        for piece in [data] if isinstance(data, bytes) else data:
            _write(file, size, piece)
            size += len(piece)
        os.fsync(file)
    os.replace(draft, path)
    sync(path.parent)


def remove(path: Path) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)
    sync(path.parent)


def sync(path: Path) -> None:
    """Syncs a file, or a folder's list of names."""
    with _opened(path, os.O_RDONLY) as file:
        os.fsync(file)


def make_folder(path: Path) -> None:
    try:
        os.mkdir(path)
    except FileExistsError:
        return
    except FileNotFoundError:
        make_folder(path.parent)
        os.mkdir(path)
    sync(path.parent)


def is_in_memory(folder: Path) -> bool:
    """Says whether a folder is on tmpfs, or under an overlay, which is how a root is made read-only."""
    try:
        device, mounts = folder.stat().st_dev, Path("/proc/self/mountinfo").read_bytes().splitlines()
    except OSError:
        return False
    number = f"{os.major(device)}:{os.minor(device)}".encode()
    kinds = {line.partition(b" - ")[2].split()[0] for line in mounts if line.split()[2] == number}
    return not kinds.isdisjoint((b"overlay", b"tmpfs"))


def names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except FileNotFoundError:
        return []


def read_at(path: Path, offset: int, size: int) -> bytes:
    with _opened(path, os.O_RDONLY) as file:
        return os.pread(file, size, offset)


def read_whole(path: Path, largest: int) -> bytes:
    """Reads a whole file, or raises `ValueError` if it has more than `largest` bytes."""
    content = bytearray()
    while chunk := read_at(path, len(content), CHUNK):
        content += chunk
        if len(content) > largest:
            raise ValueError(f"{path.name} is too large")
    return bytes(content)


def read_lines(path: Path, mark: re.Pattern[bytes]) -> Iterator[bytes]:
    """Yields the file's lines with their endings, in memory that does not grow with the file.

    A line of more than twice `LONGEST_LINE` comes in pieces, and its last piece is at least that long.
    Garbage can be millions of short lines, so a run of lines with no `mark` in it may come as one.
    """
    offset, rest = 0, bytearray()
    while chunk := read_at(path, offset, CHUNK):
        offset += len(chunk)
        *lines, unended = chunk.split(b"\n") if mark.search(chunk) else _in_three(chunk)
        if lines:
            first, rest = b"".join([rest, lines[0], b"\n"]), bytearray()
            yield first
        for line in lines[1:]:
            yield line + b"\n"
        rest += unended
        if len(rest) > 2 * LONGEST_LINE:
            yield bytes(memoryview(rest)[:LONGEST_LINE])
            del rest[:LONGEST_LINE]
    if rest:
        yield bytes(rest)


def _in_three(chunk: bytes) -> list[bytes]:
    """Splits only at the first and last line endings, since the outer lines run into other chunks."""
    first, *others = chunk.split(b"\n", 1)
    return [first, *others[0].rsplit(b"\n", 1)] if others else [first]


@contextmanager
def as_owner_of(data: Path) -> Iterator[None]:
    """Makes root act as the data folder's owner for a while. For any other user it does nothing.

    What is written meanwhile belongs to the owner, so the board can still change it, and no link in
    the folder can lead root to write elsewhere. It applies to every thread of the process.
    """
    if os.geteuid() != 0 or not data.exists():
        yield
        return
    group, owner = os.getegid(), data.stat()
    os.setegid(owner.st_gid)
    os.seteuid(owner.st_uid)
    try:
        yield
    finally:
        os.seteuid(0)
        os.setegid(group)


class Lock:
    """Makes this process the data folder's one writer, creating the folder if need be.

    The lock is on the folder itself, so it also works on a disk that is full or read-only.
    """

    def __init__(self, data: Path) -> None:
        make_folder(data)
        self._folder = os.open(data, os.O_RDONLY | os.O_DIRECTORY)
        try:
            fcntl.flock(self._folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.close()
            raise BusyError(f"{data} is in use by a running board: stop that one first") from None

    def close(self) -> None:
        os.close(self._folder)

    def __enter__(self) -> "Lock":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
