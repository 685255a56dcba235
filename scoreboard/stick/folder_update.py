"""Brings one folder's files up to date, in a way that survives a pulled stick and spares the user's files.

New content goes to drafts. `commit` syncs them, saves a manifest that knows both the old and the new
content, and only then renames them. So wherever it stops, each file is whole and known to be ours.
A file that the manifest does not know is the user's, and ours takes the next free name.
"""

import os
from binascii import crc32
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from scoreboard.stick import manifest
from scoreboard.stick.folder import Folder, spellings
from scoreboard.stick.manifest import Manifest, Written, read_manifest

DRAFT = ".draft"

Pieces = Callable[[], Iterable[bytes]]
"""Gives a file's content from its start, each time that it is called."""


class FolderUpdate:
    """Whatever of ours is neither kept nor put by the time of `commit` is removed."""

    def __init__(self, board_folder: Folder, folder: Folder, manifest_name: str) -> None:
        self.folder = folder
        self.old = read_manifest(board_folder, manifest_name)
        self.changed = 0
        """How many files `commit` wrote."""
        self._manifest_name = manifest_name
        self._files: dict[str, Written] = {}
        self._drafts: dict[str, str] = {}
        """The name that each draft will take."""
        self._hidden = board_folder.child(manifest.FOLDER, make=True)

    def __enter__(self) -> "FolderUpdate":
        self._clear_drafts()
        return self

    def __exit__(self, *_: object) -> None:
        # On a full or pulled stick this fails too, and must not hide the first error.
        with suppress(OSError), self._hidden:
            self._clear_drafts()

    def keep(self, wanted: str) -> str | None:
        """Leaves a file as it is, and returns its name. `None` if it is gone or changed."""
        if (known := self.old.files.get(wanted)) is None or (found := self.folder.status(known.name)) is None:
            return None
        looks_untouched = (found.st_size, found.st_mtime_ns) == (known.size, known.modified)
        # After a download that was cut short, the file may still be the one before, so it must be read.
        is_trusted = looks_untouched and not self.old.former
        if not is_trusted and not self.folder.holds(known.name, known.size, known.crc):
            return None
        self._files[wanted] = known._replace(modified=found.st_mtime_ns)
        return known.name

    def put(self, wanted: str, content: bytes, is_editable: bool = False) -> str:
        """Returns the name that the file will have. Nothing is written if it already has this content."""
        return self.put_pieces(wanted, lambda: [content], is_editable)

    def put_pieces(self, wanted: str, pieces: Pieces, is_editable: bool = False) -> str:
        """As `put`, for content that is too large to hold in memory."""
        size, crc = 0, 0
        for piece in pieces():
            size, crc = size + len(piece), crc32(piece, crc)
        known = self.old.files.get(wanted)
        if known and self.folder.holds(known.name, size, crc):
            name, is_there = known.name, True
        else:
            # In a file that is meant for editing, a missing end may be an edit.
            cut_short = None if is_editable else self._name_if_cut_short(known, pieces)
            name = self._free_name(wanted, size, crc, cut_short)
            is_there = self.folder.holds(name, size, crc)
        found = self.folder.status(name) if is_there else self._write_draft(name, pieces)
        self._files[wanted] = Written(name, size, crc, found.st_mtime_ns if found else 0)
        return name

    def commit(self, notes: dict[str, Any]) -> None:
        current = {one.identity for one in self._files.values()}
        former = [one for one in (*self.old.files.values(), *self.old.former) if one.identity not in current]
        new = Manifest(dict(sorted(self._files.items())), former, notes)
        if not self._drafts and not former and new.encode() == self.old.encode():
            return
        for draft in self._drafts:
            self._hidden.sync_file(draft)
        self._save(new)
        for draft, name in self._drafts.items():
            self._hidden.move(draft, self.folder, name)
            # On FAT a file's size is stored beside its name, and syncing the folder does not save it.
            self.folder.sync_file(name)
        names = {one.name for one in self._files.values()}
        for one in former:
            if one.name not in names and self.folder.holds(one.name, one.size, one.crc):
                self.folder.remove(one.name)
        self.folder.sync()
        if former:
            self._save(new._replace(former=[]))
        self.changed = len(self._drafts)

    def _free_name(self, wanted: str, size: int, crc: int, cut_short: str | None) -> str:
        """The first spelling of the name under which nothing of the user's would be lost."""
        return next(
            name
            for name in spellings(*os.path.splitext(wanted))
            if self.folder.status(name) is None
            or self.old.owns(self.folder, name)
            or self.folder.holds(name, size, crc)
            or name == cut_short
        )

    def _name_if_cut_short(self, known: Written | None, pieces: Pieces) -> str | None:
        """Finds a file of ours that has lost its end in mid-line, as on a stick that lies about syncing.

        One that stops at the end of a line may have had rows deleted by the user, so it does not count.
        """
        if known is None or (found := self.folder.status(known.name)) is None or found.st_size >= known.size:
            return None
        left, crc, round_the_cut = found.st_size, 0, b""
        for piece in pieces():
            start, rest = piece[:left], piece[left:]
            left, crc = left - len(start), crc32(start, crc)
            round_the_cut = (start[-1:] or round_the_cut) + rest[:1]
            if rest:
                break
        is_in_mid_line = b"\r" not in round_the_cut and b"\n" not in round_the_cut
        return known.name if is_in_mid_line and self.folder.holds(known.name, found.st_size, crc) else None

    def _write_draft(self, name: str, pieces: Pieces) -> os.stat_result | None:
        draft = f"{self._manifest_name}-{name}{DRAFT}"
        with self._hidden.create(draft) as file:
            file.writelines(pieces())
        self._drafts[draft] = name
        return self._hidden.status(draft)

    def _save(self, new: Manifest) -> None:
        draft = self._manifest_name + DRAFT
        with self._hidden.create(draft) as file:
            file.write(new.encode())
        self._hidden.sync_file(draft)
        self._hidden.move(draft, self._hidden, self._manifest_name + manifest.SUFFIX)
        self._hidden.sync_file(self._manifest_name + manifest.SUFFIX)
        self._hidden.sync()

    def _clear_drafts(self) -> None:
        for name in self._hidden.names():
            if name.startswith(self._manifest_name) and name.endswith(DRAFT):
                self._hidden.remove(name)
