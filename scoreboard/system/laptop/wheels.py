"""Makes a bundle of the program that is running, with its libraries as they are built for the board."""

import hashlib
import subprocess
import sys
import tempfile
import zipfile
from base64 import urlsafe_b64encode
from importlib import metadata
from pathlib import Path

import scoreboard
from scoreboard.system import bundle

PYTHON = "3.13"
"""The version that Raspberry Pi OS Trixie has."""
MACHINE = "aarch64"
EXTRAS = "web,camera"
"""A board may have no network when its settings come to need these."""
PLATFORMS = ("manylinux2014", *(f"manylinux_2_{minor}" for minor in range(24, 37)))
"""Every C library up to Bookworm's. pip takes each name exactly as it is given."""
FOR_AN_OLDER_PYTHON = "typing_extensions"
"""pip judges what a library needs by this computer's Python, which may be newer than the board's."""

_ABOUT = ("METADATA", "WHEEL", "entry_points.txt")


def make_bundle(path: Path, python: str = PYTHON, machine: str = MACHINE) -> bundle.Label:
    with tempfile.TemporaryDirectory() as scratch:
        wheels = Path(scratch)
        _download(write_own_wheel(wheels), python, machine)
        return bundle.pack(wheels, path, python, machine)


def write_own_wheel(folder: Path) -> Path:
    """Packs this program as a wheel again, which works alike for a checkout and for an installed wheel."""
    installed, package = metadata.distribution("snooker-scoreboard"), Path(scoreboard.__file__).parent
    name = f"snooker_scoreboard-{installed.version}"
    members = {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for path in sorted(package.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
    members |= {f"{name}.dist-info/{file}": (installed.read_text(file) or "").encode() for file in _ABOUT}
    record = f"{name}.dist-info/RECORD"
    lines = [f"{path},sha256={_hash(content)},{len(content)}\n" for path, content in members.items()]
    members[record] = "".join([*lines, f"{record},,\n"]).encode()
    wheel = folder / f"{name}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in members.items():
            archive.writestr(path, content)
    return wheel


def _hash(content: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def _download(ours: Path, python: str, machine: str) -> None:
    for_board = [f"--python-version={python}", *(f"--platform={name}_{machine}" for name in PLATFORMS)]
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
    wanted = ["--only-binary=:all:", f"--dest={ours.parent}", f"{ours}[{EXTRAS}]", FOR_AN_OLDER_PYTHON]
    done = subprocess.run([*pip, *for_board, *wanted], capture_output=True, text=True, errors="replace")
    if done.returncode:
        reason = "\n".join(done.stderr.splitlines()[-3:])
        raise bundle.BundleError(f"could not be made. It needs pip and the internet.\n{reason}")
