"""Restores the roster, the calibration and the house settings. One that the board already has stays."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from scoreboard.club import calibration, house_file, roster
from scoreboard.files import disk
from scoreboard.model.house import House
from scoreboard.stick.board_files import LARGEST, LOADERS
from scoreboard.stick.folder import Folder
from scoreboard.stick.manifest import TOP, ManifestError, read_manifest

_WORDS = {
    roster.FILE: ("The roster is restored", "a roster of its own, which stays"),
    calibration.FILE: ("The calibration is restored", "a calibration of its own, which stays"),
    house_file.FILE: ("The house settings are restored", "house settings of its own, which stay"),
}


def restore_files(board_folder: Path, data: Path, keeps_name: bool) -> Iterator[str]:
    """With `keeps_name`, the board does not take the name in the download's house settings."""
    for name, load in LOADERS.items():
        if (path := downloaded_file(board_folder, name)) is None:
            continue
        # Each loader takes a folder, and the download's copy may be under another name.
        with tempfile.TemporaryDirectory() as scratch:
            try:
                (Path(scratch) / name).write_bytes(disk.read_at(path, 0, LARGEST))
                theirs = load(Path(scratch))
            except (ValueError, OSError):
                yield f"{name} in the download cannot be read"
                continue
            if isinstance(theirs, House) and keeps_name and theirs.name:
                house_file.save(Path(scratch), theirs := theirs._replace(name=None))
            content = (Path(scratch) / name).read_bytes()
        ours = None
        try:
            ours = load(data) if (data / name).exists() else None
        except ValueError:
            os.replace(data / name, data / f"{name}.damaged")
            yield f"The board's {name} cannot be read. It is kept as {data / name}.damaged"
        if not ours:
            write(data / name, content)
            yield _WORDS[name][0]
        elif ours != theirs:
            yield f"The board has {_WORDS[name][1]}"


def downloaded_file(board_folder: Path, name: str) -> Path | None:
    """The download's own copy, which is beside a file of that name if someone has edited that."""
    with Folder.at(board_folder) as folder:
        with suppress(ManifestError, OSError, LookupError, TypeError):
            if folder.has_file(own := read_manifest(folder, TOP).files[name].name):
                return board_folder / own
        return board_folder / name if folder.has_file(name) else None


def write(path: Path, content: bytes) -> None:
    """After `sudo scoreboard restore`, the service must still be able to write, even if it was cut short."""
    disk.replace_file(path, content)
    give_to_owner(path, path.parent)


def give_to_owner(path: Path, folder: Path) -> None:
    if os.geteuid() == 0:
        owner = folder.stat()
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)
