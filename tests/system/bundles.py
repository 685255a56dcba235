"""Makes small bundles for this computer, whose wheel holds only its version's number."""

import platform
import sys
import tempfile
from pathlib import Path

from scoreboard.system import bundle

PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
MACHINE = platform.machine()


def small_bundle(version, python=PYTHON, machine=MACHINE):
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, f"snooker_scoreboard-{version}-py3-none-any.whl").write_text(version)
        bundle.pack(Path(scratch), file := Path(scratch, "a.bundle"), python, machine)
        return file.read_bytes()
