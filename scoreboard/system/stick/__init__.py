"""The one-shot job for a USB stick: mount, download as the service's user, unmount, tell the board."""

import fcntl
import json
import logging
import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from scoreboard.link.client import send
from scoreboard.model.inputs import Notice
from scoreboard.model.wording import sentences
from scoreboard.snooker.text import printable
from scoreboard.stick.folder import Folder
from scoreboard.system.stick.mount import OPTIONS, MountError, format_of, is_present, mounted
from scoreboard.system.stick.unprivileged import BUSY, FAILED, Downloaded, download

log = logging.getLogger(__name__)

SAFE = "Safe to remove"
PULLED = "Stick pulled out: put it in again"
UNKNOWN = "Unknown format: use FAT32 or exFAT"


def serve(device: Path, data: Path, board: str, uid: int, gid: int, config: bytes = b"") -> bool:
    """Downloads to one stick, and returns `False` if that failed. `config` comes from `config_copy`."""
    # When the stick is pulled out, systemd sends SIGTERM. That ends the child that is downloading, but this
    # process must live on to tell the board.
    usual = signal.signal(signal.SIGTERM, lambda *_: None)
    try:
        if (kind := format_of(device)) is None:
            return True
        job = partial(download, Path(), data, board, config)
        result = _download(device, kind, data, job, uid, gid) if kind in OPTIONS else Downloaded(UNKNOWN)
        failure = result.failure if is_present(device) else PULLED
        text = failure or (f"{SAFE}. {result.warning}" if result.warning else SAFE)
        is_bad = text != SAFE
        if result.place and not failure:
            text = sentences(text, result.place)
        log.log(logging.WARNING if is_bad else logging.INFO, "%s", printable(text))
        send(data, Notice(time.monotonic(), text, is_bad=is_bad))
        return not failure
    finally:
        signal.signal(signal.SIGTERM, usual)


def _download(
    device: Path, kind: str, data: Path, job: Callable[[], Downloaded], uid: int, gid: int
) -> Downloaded:
    send(data, Notice(time.monotonic(), BUSY, is_progress=True))
    try:
        with _waiting_for_other_partitions(device), mounted(device, kind, uid, gid) as point:
            return _download_as(uid, gid, point, job)
    except MountError as error:
        return Downloaded(str(error))
    except Exception:
        log.exception("The stick job failed")
        return Downloaded(FAILED)


@contextmanager
def _waiting_for_other_partitions(device: Path) -> Iterator[None]:
    """Waits, at the end, for the jobs of the stick's other partitions.

    None may say "Safe to remove" until all have unmounted.
    """
    with ExitStack() as opened:
        node = Path("/sys/class/block", device.name).resolve()
        disk = opened.enter_context(Folder.at(node.parent)) if (node / "partition").exists() else None
        if disk:
            fcntl.flock(disk.handle, fcntl.LOCK_SH)
        yield
        if disk:
            fcntl.flock(disk.handle, fcntl.LOCK_UN)
            fcntl.flock(disk.handle, fcntl.LOCK_EX)


def _download_as(uid: int, gid: int, point: Path, job: Callable[[], Downloaded]) -> Downloaded:
    """Runs the job as that user, with the stick as its working folder."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            os.chdir(point)
            os.setgroups([])
            os.setgid(gid)
            os.setuid(uid)
            # Play comes first.
            os.nice(10)
            # On ext4, as on FAT, whoever holds the stick may edit the files.
            os.umask(0)
            os.write(writer, json.dumps(job()).encode())
        except Exception:
            log.exception("The download died")
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        answer = pipe.read()
    _, status = os.waitpid(child, 0)
    with suppress(ValueError):
        return Downloaded(*json.loads(answer))
    if os.WIFSIGNALED(status):
        log.error("The download was ended by signal %d", os.WTERMSIG(status))
    return Downloaded(FAILED)
