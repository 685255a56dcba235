"""Keeps the files that wait for the owner's PIN: a bundle, a config, or a download to restore.

Each is named by its checksum, so what the owner confirms is the very file that he was asked about.
"""

import errno
import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from scoreboard.config.file import LARGEST_CONFIG
from scoreboard.config.load import ConfigError, load
from scoreboard.config.settings import Settings
from scoreboard.system import bundle, card

FOLDER = "incoming"
LARGEST = {"upgrade": bundle.LARGEST, "settings": LARGEST_CONFIG, "restore": 1_000_000_000}
"""In bytes, for each job."""
KEPT_FREE = 50_000_000
"""The room that is left on the card for the matches."""
CHUNK = 1 << 20


def path_of(data: Path, checksum: str) -> Path:
    return data / FOLDER / checksum


def clear(data: Path) -> None:
    """Drops the files that were never confirmed."""
    shutil.rmtree(data / FOLDER, ignore_errors=True)


@contextmanager
def draft(data: Path, size: int) -> Iterator[Path]:
    """Gives a path for a file of about that size, which is deleted unless `keep` is called for it."""
    # Root's copy and the unpacked libraries need room too.
    if shutil.disk_usage(data).free < 3 * size + KEPT_FREE:
        raise OSError(errno.ENOSPC, "The board's card has no room for it")
    (data / FOLDER).mkdir(0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=data / FOLDER, ignore_cleanup_errors=True) as scratch:
        yield Path(scratch, "draft")


def keep(data: Path, file: Path) -> str:
    """Keeps a draft, and returns its checksum."""
    with file.open("rb") as content:
        checksum = hashlib.file_digest(content, "sha256").hexdigest()
    file.replace(path_of(data, checksum))
    return checksum


def settings_in(content: bytes) -> Settings:
    """Reads a config's content. A mistake is named as the owner knows the file, with no path."""
    # A stick or card that is pulled out too soon can leave such a file, which would reset every setting.
    if not content.strip():
        raise ConfigError(f"{card.CONFIG} is empty")
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, card.CONFIG)).write_bytes(content)
        try:
            return load(path)
        except ConfigError as error:
            raise ConfigError(str(error).replace(str(path), card.CONFIG)) from None


def copy_within(source: IO[bytes], target: IO[bytes], largest: int) -> None:
    while chunk := source.read(CHUNK):
        if (largest := largest - len(chunk)) < 0:
            raise OSError(errno.EFBIG, "The file is too large")
        target.write(chunk)
