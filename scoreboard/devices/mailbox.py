"""The Unix socket through which other processes reach the loop, with a notice or a roster.

A letter is one JSON object on one connection, and the board answers once it is queued. The socket
is named after the data folder and kept outside it, because that disk may be full or read-only and
its path may be too long for a socket. Only the board's own user and root can open it.
Unknown keys are passed over, because during an upgrade the two ends are different releases.
"""

import json
import os
import select
import socket
import stat
import time
from binascii import crc32
from contextlib import suppress
from pathlib import Path

from scoreboard.devices.worker import Worker
from scoreboard.inputs import Notice, Post, RosterOffer
from scoreboard.snooker.text import printable

RUNTIME = Path("/run/scoreboard")
LARGEST_LETTER = 6_000_000
LONGEST_NOTICE = 120
PATIENCE = 5.0
RECEIPT = b"ok\n"


class Mailbox:
    def __init__(self, data: Path, post: Post) -> None:
        self._data = data
        self._post = post
        self._alarm, self._bell = socket.socketpair()
        self._worker = Worker("USB download", self._listen, post)
        self._worker.start()

    def close(self) -> None:
        self._worker.close(wake=self._bell.close)
        self._alarm.close()

    def _listen(self, worker: Worker) -> None:
        path = _own_folder() / _name(self._data)
        with socket.socket(socket.AF_UNIX) as probe:
            if probe.connect_ex(str(path)) == 0:
                raise FileExistsError(f"Another board is listening at {path}")
        path.unlink(missing_ok=True)
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(str(path))
            try:
                path.chmod(0o600)
                listener.listen()
                worker.is_well()
                while self._is_ready(listener, None):
                    with listener.accept()[0] as sender, suppress(OSError, ValueError, RecursionError):
                        self._post(_open_letter(self._receive(sender)))
                        sender.sendall(RECEIPT)
            finally:
                path.unlink(missing_ok=True)

    def _is_ready(self, waited: socket.socket, timeout: float | None) -> bool:
        return select.select([waited, self._alarm], [], [], timeout)[0] == [waited]

    def _receive(self, sender: socket.socket) -> bytes:
        letter = bytearray()
        deadline = time.monotonic() + PATIENCE
        while len(letter) <= LARGEST_LETTER and self._is_ready(sender, max(0, deadline - time.monotonic())):
            if not (chunk := sender.recv(1 << 16)):
                return bytes(letter)
            letter += chunk
        raise ValueError("The letter is too long or too slow")


def open_mailbox(data: Path, post: Post) -> Mailbox:
    """Never raises over the socket: a failure is posted as a fault, and tried again."""
    return Mailbox(data, post)


def send(data: Path, news: Notice | RosterOffer) -> bool:
    """Hands news to the board that is running on this data folder. False if there is none to take it."""
    if isinstance(news, Notice):
        letter = json.dumps({"notice": news[1:]}, ensure_ascii=False)
    else:
        from scoreboard.records.roster import details_of, rows_of

        rows, details = rows_of(news.members), details_of(news.members)
        letter = json.dumps({"roster": rows, "details": details, "remarks": news.remarks}, ensure_ascii=False)
    users = {os.geteuid()}
    with suppress(OSError):
        users.add(data.stat().st_uid)
    for folder in (RUNTIME, *(_user_folder(user) for user in users if _is_private(user))):
        with suppress(OSError), socket.socket(socket.AF_UNIX) as board:
            board.settimeout(PATIENCE)
            board.connect(str(folder / _name(data)))
            board.sendall(letter.encode(errors="replace"))
            board.shutdown(socket.SHUT_WR)
            return board.recv(len(RECEIPT)) == RECEIPT
    return False


def _open_letter(letter: bytes) -> Notice | RosterOffer:
    match json.loads(letter):
        case {"notice": [str(text), bool(is_bad), bool(is_progress)]}:
            return Notice(time.monotonic(), _short(text), is_bad, is_progress)
        case {"roster": [_, *_] as rows, **rest} if isinstance(remarks := rest.get("remarks", ""), str):
            from scoreboard.records.roster import members_of

            return RosterOffer(time.monotonic(), members_of(rows, rest.get("details")), _short(remarks))
    raise ValueError("The letter is neither a notice nor a roster")


def _short(text: str) -> str:
    return printable(text[: 2 * LONGEST_NOTICE])[:LONGEST_NOTICE]


def _name(data: Path) -> str:
    return f"{crc32(os.fsencode(os.path.realpath(data))):08x}.sock"


def _own_folder() -> Path:
    """The service's runtime folder, or a private one for a board that was started by hand."""
    if os.access(RUNTIME, os.W_OK):
        return RUNTIME
    folder = _user_folder(os.geteuid())
    folder.mkdir(0o700, exist_ok=True)
    if not _is_private(os.geteuid()):
        raise PermissionError(f"{folder} is open to other users")
    return folder


def _user_folder(user: int) -> Path:
    # Not $TMPDIR, which may be too long, and differs between a shell and sudo.
    return Path(f"/tmp/scoreboard-{user}")


def _is_private(user: int) -> bool:
    try:
        found = _user_folder(user).lstat()
    except OSError:
        return False
    return stat.S_ISDIR(found.st_mode) and found.st_uid == user and not found.st_mode & 0o077
