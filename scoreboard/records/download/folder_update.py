"""Brings one folder's files up to date, in a way that survives a pulled stick and spares the user's files.

New content goes to drafts. `commit` syncs them, saves a ledger that knows both the old and the new
content, and only then renames them. So wherever it stops, each file is whole and known to be ours.
A file that the ledger does not know is the user's, and ours takes the next free name.
"""

import os
from binascii import crc32
from contextlib import ExitStack, suppress
from typing import Any, BinaryIO

from scoreboard.records.download import manifest
from scoreboard.records.download.folder import Folder, checksum, chunks, spellings
from scoreboard.records.download.manifest import Ledger, Written, read_ledger

DRAFT = ".draft"


class Shelf:
    """Whatever of ours is neither kept nor put by the time of `commit` is removed."""

    def __init__(self, home: Folder, folder: Folder, name: str) -> None:
        self.folder = folder
        self.old = read_ledger(home, name)
        self.changed = 0
        self._name = name
        self._files: dict[str, Written] = {}
        self._moves: dict[str, str] = {}
        self._open = ExitStack()
        self._ledgers = self._open.enter_context(home.child(manifest.FOLDER, make=True))
        self._clear_drafts()

    def __enter__(self) -> "Shelf":
        return self

    def __exit__(self, *_: object) -> None:
        # On a full or pulled stick, the error that matters is already on its way.
        with suppress(OSError):
            self._clear_drafts()
        with suppress(OSError):
            self._open.close()

    def keep(self, wanted: str) -> str | None:
        """Leaves a file as it is, and returns its name. `None` if it is gone or changed."""
        if (known := self.old.files.get(wanted)) is None or (found := self.folder.status(known.name)) is None:
            return None
        is_untouched = (found.st_size, found.st_mtime_ns) == (known.size, known.modified)
        if (self.old.former or not is_untouched) and not self.folder.holds(known.name, known.size, known.crc):
            return None
        self._files[wanted] = known._replace(modified=found.st_mtime_ns)
        return known.name

    def put(self, wanted: str, content: bytes, is_editable: bool = False) -> str:
        """Returns the name that the file will have."""
        draft = self.draft(wanted)
        draft.write(content)
        return self.place(draft, is_editable)

    def previous(self, wanted: str) -> BinaryIO | None:
        """The file where the last download left it, whatever it holds now."""
        known = self.old.files.get(wanted)
        return self.folder.open(known.name) if known else None

    def draft(self, wanted: str) -> "Draft":
        draft = Draft(wanted, self._ledgers, f"{self._name}-{wanted}{DRAFT}", self.previous(wanted))
        self._open.callback(draft.close)
        return draft

    def place(self, draft: "Draft", is_editable: bool = False) -> str:
        """Finds the finished draft a name. In a file meant for editing, a missing end may be an edit."""
        is_new = draft.finish()
        name = self.old.files[draft.wanted].name if not is_new else self._free_name(draft, is_editable)
        if is_new and not self.folder.holds(name, draft.size, draft.crc):
            self._moves[draft.name] = name
            found = self._ledgers.status(draft.name)
        else:
            found = self.folder.status(name)
        self._files[draft.wanted] = Written(name, draft.size, draft.crc, found.st_mtime_ns if found else 0)
        return name

    def commit(self, notes: dict[str, Any]) -> None:
        current = {one[:3] for one in self._files.values()}
        former = [one for one in (*self.old.files.values(), *self.old.former) if one[:3] not in current]
        new = Ledger(dict(sorted(self._files.items())), former, notes)
        if not self._moves and new.encode() == self.old.encode() and not former:
            return
        for draft in self._moves:
            self._ledgers.sync_file(draft)
        self._save(new)
        for draft, name in self._moves.items():
            self._ledgers.move(draft, self.folder, name)
        names = {one.name for one in self._files.values()}
        for one in former:
            if one.name not in names and self.folder.holds(one.name, one.size, one.crc):
                self.folder.remove(one.name)
        self.folder.sync()
        if former:
            self._save(new._replace(former=[]))
        self.changed = len(self._moves)

    def _free_name(self, draft: "Draft", is_editable: bool) -> str:
        return next(
            name
            for name in spellings(*os.path.splitext(draft.wanted))
            if self.folder.status(name) is None
            or self.old.owns(self.folder, name)
            or self.folder.holds(name, draft.size, draft.crc)
            or (not is_editable and self._is_cut_short(name, draft))
        )

    def _is_cut_short(self, name: str, draft: "Draft") -> bool:
        """Whether a file of ours has lost its end in mid-line, as on a stick that lies about syncing."""
        known, found = self.old.files.get(draft.wanted), self.folder.status(name)
        if known is None or known.name != name or found is None or found.st_size >= known.size:
            return False
        size = found.st_size
        if (file := self._ledgers.open(draft.name)) is None:
            return False
        with file:
            crc = checksum(file, size)
            file.seek(max(0, size - 1))
            return not set(file.read(2)) & set(b"\r\n") and self.folder.holds(name, size, crc)

    def _save(self, new: Ledger) -> None:
        draft = self._name + DRAFT
        with self._ledgers.create(draft) as file:
            file.write(new.encode())
        self._ledgers.sync_file(draft)
        self._ledgers.move(draft, self._ledgers, self._name + manifest.SUFFIX)
        self._ledgers.sync()

    def _clear_drafts(self) -> None:
        for name in self._ledgers.names():
            if name.startswith(self._name) and name.endswith(DRAFT):
                self._ledgers.remove(name)


class Draft:
    """A file's new content. Nothing is written for as long as it agrees with the file's `twin`."""

    def __init__(self, wanted: str, folder: Folder, name: str, twin: BinaryIO | None) -> None:
        self.wanted = wanted
        self.name = name
        self.size = 0
        self.crc = 0
        self._folder = folder
        self._twin = twin
        self._file: BinaryIO | None = None

    def write(self, content: bytes) -> None:
        if self._file or self._twin is None or self._twin.read(len(content)) != content:
            self._started().write(content)
        self.size += len(content)
        self.crc = crc32(content, self.crc)

    def finish(self) -> bool:
        """False if the content is just the twin's."""
        if self._twin is None or self._twin.read(1):
            self._started()
        is_new = self._file is not None
        self.close()
        return is_new

    def close(self) -> None:
        files, self._twin, self._file = (self._twin, self._file), None, None
        for file in filter(None, files):
            file.close()

    def _started(self) -> BinaryIO:
        if self._file is None:
            self._file = self._folder.create(self.name)
            if self._twin:
                self._file.writelines(chunks(self._twin, self.size))
        return self._file
