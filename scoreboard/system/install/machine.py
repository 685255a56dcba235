"""The machine that is being changed. Every change goes through here, so a dry run can withhold it."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from scoreboard.files import disk
from scoreboard.system import paths

Runner = Callable[[list[str]], tuple[int, str]]
"""Runs a command, and gives its status and all that it printed."""

LINES_OF_A_FAILURE = 15
PI_OS_MARK = Path("/etc/rpi-issue")
COMPLAINT = "scoreboard: "


class InstallError(Exception):
    """Says what stopped the installer, and what to do."""


def run_command(words: list[str]) -> tuple[int, str]:
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    environment["PATH"] = f"{environment.get('PATH', os.defpath)}:/usr/sbin:/sbin"
    # With the checkout on Python's path, a new environment would seem to hold the program already.
    environment.pop("PYTHONPATH", None)
    try:
        done = subprocess.run(
            words,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment,
            errors="replace",
        )
    except OSError as error:
        return 127, f"{words[0]}: {error.strerror}"
    return done.returncode, done.stdout


class Machine:
    """Reads and changes files, and runs commands. A path is as the board sees it, and lies under `root`."""

    def __init__(self, is_dry: bool, root: Path = Path("/"), runner: Runner = run_command) -> None:
        self.is_dry = is_dry
        self._root = root
        self._runner = runner

    @property
    def is_pi(self) -> bool:
        """Goes by the system's own files first, since in a chroot the hardware is another computer's."""
        if any(self.at(path).exists() for path in (paths.BOOT_CONFIG, PI_OS_MARK)):
            return True
        return (self.read(paths.PI_MODEL) or b"").startswith(b"Raspberry Pi")

    def at(self, path: Path) -> Path:
        return self._root / path.relative_to("/")

    def say(self, text: str) -> None:
        print(text, flush=True)

    def read(self, path: Path) -> bytes | None:
        try:
            return self.at(path).read_bytes()
        except FileNotFoundError:
            return None

    def target_of(self, link: Path) -> Path | None:
        return link.parent / self.at(link).readlink() if self.at(link).is_symlink() else None

    def ask(self, *words: str | Path) -> str | None:
        """Runs a command that changes nothing. Gives what it printed, or None if it failed."""
        status, output = self._runner([str(word) for word in words])
        return None if status else output

    def run(self, *words: str | Path) -> None:
        command = [str(word) for word in words]
        if self._may(f"run {shlex.join(command)}"):
            status, output = self._runner(command)
            if status:
                last = output.splitlines()[-LINES_OF_A_FAILURE:]
                raise InstallError("\n  ".join([f"This failed: {shlex.join(command)}", *last]))

    def run_ours(self, *words: str | Path) -> str:
        """Runs a command of the scoreboard's, and gives what it printed.

        A failure is worded by its complaint alone, because the rest of what it printed may hold a password.
        """
        status, output = self._runner([str(word) for word in words])
        if status:
            lines = output.splitlines()
            complaint = [line.removeprefix(COMPLAINT) for line in lines if line.startswith(COMPLAINT)]
            raise InstallError("\n".join(complaint or lines[-1:]))
        return output

    def put(self, path: Path, content: bytes | None, is_secret: bool = False) -> bool:
        """Writes a file, or for None removes it. Gives whether that was a change."""
        # A dry run may not be root, and then cannot read a secret.
        if not (is_secret and self.is_dry) and self.read(path) == content:
            return False
        if content is None:
            self.remove(path)
        elif self._may(f"write {path}"):
            disk.make_folder(self.at(path.parent))
            usual = os.umask(0o077 if is_secret else 0o022)
            try:
                disk.replace_file(self.at(path), content)
            finally:
                os.umask(usual)
        return True

    def link(self, link: Path, target: Path) -> None:
        if self.target_of(link) != target and self._may(f"link {link} to {target}"):
            disk.make_folder(self.at(link.parent))
            draft = self.at(link.with_name(f".{link.name}.new"))
            draft.unlink(missing_ok=True)
            draft.symlink_to(target)
            draft.replace(self.at(link))
            disk.sync(draft.parent)

    def make_folder(self, path: Path) -> None:
        if not self.at(path).is_dir() and self._may(f"create {path}"):
            disk.make_folder(self.at(path))

    def copy_folder(self, source: Path, path: Path) -> None:
        if self._may(f"copy {source} to {path}"):
            shutil.copytree(source, self.at(path))

    def remove(self, path: Path) -> None:
        found = self.at(path)
        if os.path.lexists(found) and self._may(f"remove {path}"):
            if found.is_dir() and not found.is_symlink():
                shutil.rmtree(found)
            else:
                found.unlink()

    def _may(self, change: str) -> bool:
        if self.is_dry:
            self.say(f"    would {change}")
        return not self.is_dry
