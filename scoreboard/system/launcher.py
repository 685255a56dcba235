"""Runs a command of the scoreboard from inside a bundle, where this file is `__main__.py`.

A board upgrades by running `python3 -I BUNDLE install`, so every later version must keep that working.
"""

import importlib
import sys
import tempfile
import zipfile
from pathlib import Path

NEEDED_TO_INSTALL = ("snooker_scoreboard-", "charset_normalizer-")
SCRATCH = Path("/var/tmp/scoreboard-bundle-")
"""How the name of the folder that a bundle is unpacked in begins. On a Pi /tmp is memory, which is scarce."""


def main() -> int:
    with tempfile.TemporaryDirectory(prefix=SCRATCH.name, dir=SCRATCH.parent) as scratch:
        wheels, library = Path(scratch, "wheels"), Path(scratch, "library")
        with zipfile.ZipFile(sys.argv[0]) as bundle:
            bundle.extractall(scratch)
        for wheel in wheels.iterdir():
            if wheel.name.startswith(NEEDED_TO_INSTALL):
                with zipfile.ZipFile(wheel) as archive:
                    archive.extractall(library)
        sys.path.insert(0, str(library))
        words = sys.argv[1:]
        if words[:1] == ["install"]:
            words += ["--wheels", str(wheels)]
        return int(importlib.import_module("scoreboard.cli").main(words))


if __name__ == "__main__":
    sys.exit(main())
