"""Says where a board's socket is.

It is named after the data folder but kept outside it, because that disk may be full or read-only, and
its path may be too long for a socket. Only the board's own user and root can open it.
The camera's process has a socket too, and gives its `part` of the name.
"""

import os
import stat
from binascii import crc32
from contextlib import suppress
from pathlib import Path

RUNTIME = Path("/run/scoreboard")


def board_key(data: Path) -> str:
    """Gives eight hex digits that tell this data folder from the machine's others."""
    return f"{crc32(os.fsencode(os.path.realpath(data))):08x}"


def path_to_listen_at(data: Path, part: str = "") -> Path:
    """Chooses the service's runtime folder, or makes a private one for a board that was started by hand."""
    folder = Path(f"{RUNTIME}{part}")
    if not os.access(folder, os.W_OK):
        folder = _user_folder(os.geteuid())
        folder.mkdir(0o700, exist_ok=True)
        if not _is_private(os.geteuid()):
            raise PermissionError(f"{folder} is open to other users")
    return folder / f"{board_key(data)}{part}.sock"


def paths_to_try(data: Path, part: str = "") -> list[Path]:
    """Lists where a board may be listening: as the service, as this user, or as the data folder's owner."""
    users = {os.geteuid()}
    with suppress(OSError):
        users.add(data.stat().st_uid)
    folders = [Path(f"{RUNTIME}{part}"), *(_user_folder(user) for user in users if _is_private(user))]
    return [folder / f"{board_key(data)}{part}.sock" for folder in folders]


def _user_folder(user: int) -> Path:
    # $TMPDIR would not do: it may be too long, and it differs between a shell and sudo.
    return Path(f"/tmp/scoreboard-{user}")


def _is_private(user: int) -> bool:
    try:
        found = _user_folder(user).lstat()
    except OSError:
        return False
    return stat.S_ISDIR(found.st_mode) and found.st_uid == user and not found.st_mode & 0o077
