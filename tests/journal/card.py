"""An SD card behind the system calls that `records.disk` makes.

A power cut may spoil what is unsynced, and age may spoil anything.
"""

import errno
import os
import re
from pathlib import Path
from types import SimpleNamespace

from scoreboard.files import disk


def _overwritten(content, at, other):
    return (content[:at] + other + content[at + len(other) :])[: len(content)]


def _other_digit(content, at, chance):
    at = chance.choice([found.start() for found in re.finditer(rb"[0-9]", content)])
    return _overwritten(content, at, bytes([content[at] ^ 1]))


SPOILS = {
    "zeroed sector": lambda content, at, chance: _overwritten(content, at - at % 512, bytes(512)),
    "zeroed end": lambda content, at, chance: content[:at].ljust(len(content), b"\0"),
    "garbled": lambda content, at, chance: _overwritten(content, at, chance.randbytes(700)),
    "flipped bit": lambda content, at, chance: _overwritten(
        content, at, bytes([content[at] ^ 1 << chance.randrange(8)])
    ),
    "flipped digit": _other_digit,
    "truncated": lambda content, at, chance: content[:at],
    "truncated at a line's end": lambda content, at, chance: content[: content.rfind(b"\n", 0, at) + 1],
    "deleted": lambda content, at, chance: None,
}


class Node:
    """A file's bytes or a folder's names: as the kernel has them, and as the card does."""

    def __init__(self, content):
        self.cached = content
        self.durable = content.copy()


class Card:
    def __init__(self, root=None):
        self.root = root or Node({})
        self.on_change = lambda: None
        """Called after every write, sync and change of a name."""
        self.error = None
        self.failing = ()
        """The calls that raise `error`."""
        self.syncs = True

    def insert(self, monkeypatch):
        monkeypatch.setattr(disk, "os", self)
        monkeypatch.setattr(disk, "fcntl", SimpleNamespace(flock=lambda *_: None, LOCK_EX=0, LOCK_NB=0))
        return self

    def after_cut(self, chance):
        """The card as it might be if the power went now."""
        return Card(_survivor(self.root, chance))

    def sync_all(self):
        for path in self.files(Path("/")):
            for node in self._find(path), self._find(path.parent):
                node.durable = node.cached.copy()

    def files(self, folder):
        """The path of every file in the folder, and below it."""
        for name, node in sorted(self._find(folder).cached.items()):
            yield from self.files(folder / name) if isinstance(node.cached, dict) else [folder / name]

    def spoil(self, path, way, chance):
        """Does one of `SPOILS` to a file that was synced long ago."""
        folder = self._find(path.parent)
        content = bytes(folder.cached.pop(path.name).cached)
        if (spoilt := SPOILS[way](content, chance.randrange(len(content)), chance)) is not None:
            folder.cached[path.name] = Node(bytearray(spoilt))
        folder.durable = folder.cached.copy()

    def __getattr__(self, flag):
        assert flag.startswith("O_")
        return getattr(os, flag)

    def _check(self, call):
        if call in self.failing:
            raise OSError(self.error, os.strerror(self.error))

    def _find(self, path):
        node = self.root
        for name in Path(path).parts[1:]:
            if name not in node.cached:
                raise FileNotFoundError(errno.ENOENT, "No such file")
            node = node.cached[name]
        return node

    def _link(self, path, node):
        self._find(path.parent).cached[path.name] = node
        self.on_change()

    def open(self, path, flags, mode=0):
        self._check("write" if flags & os.O_WRONLY else "read")
        if flags & os.O_TRUNC or (flags & os.O_CREAT and path.name not in self._find(path.parent).cached):
            self._link(path, Node(bytearray()))
        return self._find(path)

    def close(self, node):
        pass

    def mkdir(self, path):
        if path.name in self._find(path.parent).cached:
            raise FileExistsError
        self._check("write")
        self._link(path, Node({}))

    def listdir(self, path):
        self._check("read")
        return list(self._find(path).cached)

    def replace(self, old, new):
        self._link(new, self._find(old.parent).cached.pop(old.name))

    def unlink(self, path):
        self._find(path)
        del self._find(path.parent).cached[path.name]
        self.on_change()

    def pread(self, node, size, offset):
        return bytes(node.cached[offset : offset + size])

    def pwrite(self, node, data, offset):
        if "pwrite" in self.failing:
            data = data[: len(data) // 2]
        node.cached += bytes(max(0, offset - len(node.cached)))
        node.cached[offset : offset + len(data)] = data
        self._check("pwrite")
        self.on_change()
        return len(data)

    def ftruncate(self, node, size):
        del node.cached[size:]
        self.on_change()

    def fsync(self, node):
        if "fsync" in self.failing and isinstance(node.cached, bytearray):
            # Linux may drop the dirty pages of a failed sync, so that a second sync saves nothing.
            node.cached[len(node.durable) :] = bytes(len(node.cached[len(node.durable) :]))
        self._check("fsync")
        if self.syncs:
            node.durable = node.cached.copy()
        self.on_change()


def _survivor(node, chance):
    if isinstance(node.cached, dict):
        names = chance.choice([node.durable, node.cached])
        return Node({name: _survivor(child, chance) for name, child in names.items()})
    if node.cached == node.durable:
        return Node(node.durable.copy())
    kept = min(len(node.durable), len(node.cached))
    while not node.cached.startswith(node.durable[:kept]):
        kept -= 1
    unsynced = node.cached[kept:]
    start, end = sorted(chance.randint(0, len(unsynced)) for _ in range(2))
    fates = {
        "dropped": node.durable[kept:],
        "written": unsynced,
        "torn": unsynced[:end],
        "all but the last byte": unsynced[:-1],
        "zeroed": unsynced[:start] + bytes(end - start) + unsynced[end:],
        "garbled": unsynced[:start] + chance.randbytes(end - start) + unsynced[end:],
    }
    return Node(node.cached[:kept] + chance.choice(list(fates.values())))
