"""Finds what a stick brings for the board's upkeep, and asks the board to offer each thing to the owner.

This runs as the board's user, and runs nothing that it finds. Each file is copied to the card first, so the
stick can be taken out before the owner answers.
"""

import errno
import time
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from scoreboard.config.load import ConfigError, salvage
from scoreboard.config.settings import Settings
from scoreboard.link.client import send
from scoreboard.model.inputs import UpkeepJob, UpkeepOffer
from scoreboard.stick.backup import Backup
from scoreboard.stick.config_copy import NO_STREAM, config_copy
from scoreboard.stick.copies import played_on
from scoreboard.stick.folder import Folder
from scoreboard.stick.layout import downloads_on, is_named_after
from scoreboard.system import bundle, card, incoming, paths

RESTORE_ANYWAY = "scoreboard-restore"
"""A file whose name starts with this has a board offer a restore although it has matches."""
FEW_MATCHES = 3
"""A card with no more than this may be a new one, on which somebody has tried the keys."""
MOST_BUNDLES = 5
MOST_DOWNLOADS = 20
_NOT_RESTORED = (".html", ".csv", ".snk")


def offer_all(point: Path, data: Path, board: str, config: bytes) -> str:
    """Makes the offers, and returns what is wrong with any file. `config` comes from `config_copy`."""
    incoming.clear(data)
    with Folder.at(point) as stick:
        # A Mac leaves a hidden file, with the same ending, beside each one that it copies.
        files = [name for name in stick.names() if not name.startswith(".") and stick.has_file(name)]
        problems = [_offer_upgrade(point, files, data), _offer_settings(point, files, data, config)]
        is_asked = any(name.lower().startswith(RESTORE_ANYWAY) for name in files)
        played = list(islice(played_on(data), FEW_MATCHES + 1))
        names = sorted(downloads_on(stick), key=lambda name: not is_named_after(name, board))
        for name in names[:MOST_DOWNLOADS]:
            if is_asked or not played:
                problems.append(_offer_restore(point / name, data))
            elif len(played) <= FEW_MATCHES and is_named_after(name, board):
                problems.append(_offer_restore(point / name, data, played))
    return next(filter(None, problems), "")


def _offer_upgrade(point: Path, files: list[str], data: Path) -> str:
    """Offers the latest bundle, if it is later than the board's. One may stay on a club's stick for years."""
    problem, labels = "", {}
    for name in [name for name in files if name.lower().endswith(bundle.SUFFIX)][:MOST_BUNDLES]:
        try:
            labels[name] = bundle.check_for_this_board(point / name)
        except bundle.BundleError as error:
            problem = f"{name} {error}"
        except OSError:
            problem = f"{name} cannot be read"
    latest = max(labels, key=lambda name: labels[name].order, default=None)
    installed = bundle.installed_label(paths.CURRENT)
    if latest is None or (installed and labels[latest].order <= installed.order):
        return problem
    title, text = f"Upgrade to {labels[latest].version}?", f"Made on {labels[latest].made[:10]}"
    return _offer_file(point / latest, data, "upgrade", title, text) or problem


def _offer_settings(point: Path, files: list[str], data: Path, config: bytes) -> str:
    # Notepad adds .txt to a name.
    name = next((name for name in files if name.lower().removesuffix(".txt") == card.CONFIG), None)
    if name is None:
        return ""
    try:
        with (point / name).open("rb") as file:
            settings = incoming.settings_in(file.read(incoming.LARGEST["settings"] + 1))
    except ConfigError as error:
        return str(error)
    except OSError:
        return f"{name} cannot be read"
    if config_copy(settings) == config and not _has_other_stream(settings):
        return ""
    return _offer_file(point / name, data, "settings", "Use the stick's settings?", f"From {name}")


def _offer_file(file: Path, data: Path, job: UpkeepJob, title: str, text: str) -> str:
    try:
        size = file.stat().st_size
        with (
            _offering(data, size, job, title, text) as draft,
            file.open("rb") as theirs,
            draft.open("wb") as ours,
        ):
            incoming.copy_within(theirs, ours, incoming.LARGEST[job])
    except OSError as error:
        return f"{file.name}: {error.strerror}"
    return ""


def _offer_restore(folder: Path, data: Path, played: Sequence[bytes | None] = ()) -> str:
    """Offers a download. `played` are the board's own matches."""
    try:
        backup = Backup(folder)
        lacking = [copy for copy in backup.copies() if not copy.is_empty and copy.identity not in played]
        # Two new tables that share a name must not be offered each other's first matches.
        if len(lacking) <= (FEW_MATCHES if played else 0):
            return ""
        files = [
            path
            for path in sorted(folder.rglob("*"))
            if path.suffix not in _NOT_RESTORED and path.is_file() and not path.is_symlink()
        ]
        if (size := sum(path.stat().st_size for path in files)) > incoming.LARGEST["restore"]:
            raise OSError(errno.EFBIG, "It is too large to restore")
        with (
            _offering(data, size, "restore", f"Restore {folder.name}?", f"From {backup.describe()}") as draft,
            zipfile.ZipFile(
                draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as copy,
        ):
            for path in files:
                copy.write(path, path.relative_to(folder.parent))
    except OSError as error:
        return f"{folder.name}: {error.strerror}"
    return ""


@contextmanager
def _offering(data: Path, size: int, job: UpkeepJob, title: str, text: str) -> Iterator[Path]:
    """Gives a path to write, and then offers what was written."""
    with incoming.draft(data, size) as draft:
        yield draft
        send(data, UpkeepOffer(time.monotonic(), job, incoming.keep(data, draft), title, text))


def _has_other_stream(settings: Settings) -> bool:
    """Says whether the settings give a camera's new address, which a copy of the config would hide."""
    source = settings.camera.source
    return "://" in source and source not in (NO_STREAM, salvage(paths.CONFIG).camera.source)
