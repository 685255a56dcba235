"""Tells systemd how the board is doing, with one datagram for each piece of news."""

import contextlib
import os
import socket
import time


class Systemd:
    """Sends systemd the board's status. It does nothing unless systemd started the process."""

    def __init__(self) -> None:
        self._address = os.environ.get("NOTIFY_SOCKET", "")
        self._fed_at = float("-inf")

    @property
    def is_present(self) -> bool:
        return bool(self._address)

    def ready(self, status: str) -> None:
        self._tell(f"READY=1\nSTATUS={' '.join(status.split())}")

    def feed_watchdog(self) -> None:
        """Tells systemd that the loop is alive. It is cheap enough to call at every turn."""
        if (now := time.monotonic()) - self._fed_at >= 0.5:
            self._fed_at = now
            self._tell("WATCHDOG=1")

    def stopping(self) -> None:
        self._tell("STOPPING=1")

    def _tell(self, news: str) -> None:
        if not self._address:
            return
        address = "\0" + self._address[1:] if self._address.startswith("@") else self._address
        # If systemd cannot hear, its watchdog will act. Play must not stop for it.
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
            line.sendto(news.encode(errors="replace"), socket.MSG_DONTWAIT, address)
