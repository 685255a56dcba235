"""Reads and writes a bundle: one file that holds the program and its libraries, for a board with no network.

It is a zip of wheels that Python can run. Its comment is the SHA-256 of all the bytes before the comment, so
a bundle that was cut short or altered is refused. That shows damage, and says nothing of who made it.
"""

import hashlib
import json
import os
import platform
import re
import sys
import zipfile
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, NamedTuple

SUFFIX = ".bundle"
FORMAT = 1
LARGEST = 300_000_000
WHEELS = "wheels"
LABEL = "bundle.json"
OUR_WHEEL = "snooker_scoreboard-*.whl"
LAUNCHER = Path(__file__).with_name("launcher.py")

_DIGEST_LENGTH = 64
_CHUNK = 1 << 20
_LARGEST_LABEL = 1000


class BundleError(Exception):
    """Says why a bundle cannot be used, in words that follow the file's name."""


class Label(NamedTuple):
    """What a bundle says about itself."""

    version: str
    made: str
    """When it was made, in UTC and ISO form, so that a later one sorts after an earlier."""
    python: str
    machine: str

    def __str__(self) -> str:
        return f"{self.version} of {self.made[:10]}"

    @property
    def order(self) -> tuple[list[int], str]:
        """Sorts bundles by version, and those of one version by when they were made."""
        return numbers_in(self.version), self.made


def numbers_in(version: str) -> list[int]:
    return [int(digits) for digits in re.findall("[0-9]+", version)]


def pack(wheels: Path, bundle: Path, python: str, machine: str) -> Label:
    """Writes a bundle of the wheels in a folder, for that version of Python and kind of processor."""
    (ours,) = wheels.glob(OUR_WHEEL)
    label = Label(ours.name.split("-")[1], datetime.now(UTC).isoformat(timespec="seconds"), python, machine)
    with zipfile.ZipFile(bundle, "w", strict_timestamps=False) as archive:
        archive.write(LAUNCHER, "__main__.py")
        archive.writestr(f"{WHEELS}/{LABEL}", json.dumps({"format": FORMAT, **label._asdict()}))
        for wheel in sorted(wheels.glob("*.whl")):
            archive.write(wheel, f"{WHEELS}/{wheel.name}")
        archive.comment = b"0" * _DIGEST_LENGTH
    with bundle.open("r+b") as file:
        file.write(_digest_of(file))
    return label


def check(bundle: Path) -> Label:
    """Reads the label of a bundle that is whole. Nothing in the bundle is run."""
    with bundle.open("rb") as file:
        if file.seek(0, os.SEEK_END) > LARGEST:
            raise BundleError(f"is over {LARGEST // 10**6} MB")
        if _digest_of(file) != file.read():
            raise BundleError("is cut short or altered")
    try:
        with zipfile.ZipFile(bundle) as archive, archive.open(f"{WHEELS}/{LABEL}") as member:
            return _read_label(member.read(_LARGEST_LABEL))
    except (zipfile.BadZipFile, KeyError):
        raise BundleError("is not a bundle of the scoreboard") from None


def check_for_this_board(bundle: Path) -> Label:
    """Does what `check` does, and also refuses a bundle whose libraries would not load here."""
    label = check(bundle)
    python, machine = f"{sys.version_info.major}.{sys.version_info.minor}", platform.machine()
    if (label.python, label.machine) != (python, machine):
        raise BundleError(
            f"is for Python {label.python} on {label.machine}, and this board has {python} on {machine}"
        )
    return label


def installed_label(environment: Path) -> Label | None:
    """Returns the label of the bundle that an environment was built from, if it was."""
    try:
        return _read_label((environment / WHEELS / LABEL).read_bytes())
    except (OSError, BundleError):
        return None


def _read_label(content: bytes) -> Label:
    try:
        fields = json.loads(content)
        if fields["format"] != FORMAT:
            raise BundleError("is of a kind that this version cannot read")
        return Label(*(str(fields[name])[:40] for name in Label._fields))
    except (ValueError, LookupError, TypeError):
        raise BundleError("is not a bundle of the scoreboard") from None


def _digest_of(file: IO[bytes]) -> bytes:
    """Hashes all but the comment, and leaves the file at the comment's start."""
    left, digest = file.seek(0, os.SEEK_END) - _DIGEST_LENGTH, hashlib.sha256()
    file.seek(0)
    while left > 0 and (chunk := file.read(min(left, _CHUNK))):
        digest.update(chunk)
        left -= len(chunk)
    return digest.hexdigest().encode()
