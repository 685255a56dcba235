"""How much one client, and all of them together, may ask for."""

import asyncio
import socket
import time
from typing import cast

from aiohttp import web

from scoreboard.club.roster_file import LARGEST_WORKBOOK

LARGEST_BODY = 16_000
LARGEST_UPLOAD = LARGEST_WORKBOOK + LARGEST_BODY
MOST_HEADERS = 40
HEADER_SECONDS = 5.0
BODY_SECONDS = 5.0
UPLOAD_SECONDS = 30.0
UNREAD_SECONDS = 15
"""A client that takes nothing of what it is sent for this long is dropped."""
CONNECTIONS = (80, 400)
STREAMS = (60, 200)
"""From one address, and in all. Streams are fewer than connections, so watchers cannot crowd out a remote."""
STREAMS_OF_A_PHONE = 8

_BUSY = (
    b"HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nRetry-After: 5\r\n"
    b"Content-Type: text/plain\r\n\r\nToo many connections. Try again in a moment.\n"
)


class Rate:
    """Allows each name `most` goes, in the `seconds` that follow its first."""

    _MOST_NAMES = 5000

    def __init__(self, most: int, seconds: float) -> None:
        self._most = most
        self._seconds = seconds
        self._counts: dict[str, tuple[float, int]] = {}

    def is_used_up(self, name: str) -> bool:
        return self._count(name)[1] >= self._most

    def add(self, name: str, step: int = 1) -> None:
        since, count = self._count(name)
        self._counts[name] = (since, count + step)
        if len(self._counts) > self._MOST_NAMES:
            del self._counts[next(iter(self._counts))]

    def _count(self, name: str) -> tuple[float, int]:
        now = time.monotonic()
        since, count = self._counts.get(name, (now, 0))
        return (since, count) if now < since + self._seconds else (now, 0)


class Places:
    """Limits the streams that are open at once: for each name, and in all."""

    def __init__(self, each: int, in_all: int) -> None:
        self._each = each
        self._in_all = in_all
        self._names: dict[asyncio.Transport, str] = {}

    def take(self, name: str, transport: asyncio.Transport) -> None:
        """Takes a place until the connection closes, or refuses the request if there is none."""
        self._names = {other: known for other, known in self._names.items() if not other.is_closing()}
        if len(self._names) >= self._in_all or list(self._names.values()).count(name) >= self._each:
            raise web.HTTPServiceUnavailable(text="Too many are watching. Try again in a moment")
        self._names[transport] = name


class Admission(asyncio.Protocol):
    """Hands a new connection to aiohttp, which has no limit of its own, if there is room for it."""

    def __init__(self, server: web.Server) -> None:
        self._server = server

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        peers = [_address(other.transport) for other in self._server.connections if other.transport]
        each, in_all = CONNECTIONS
        if len(peers) >= in_all or peers.count(_address(transport)) >= each:
            cast(asyncio.Transport, transport).write(_BUSY)
            transport.close()
            return
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            connection = transport.get_extra_info("socket")
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * UNREAD_SECONDS)
        handler = self._server()
        transport.set_protocol(handler)
        handler.connection_made(transport)


def _address(transport: asyncio.BaseTransport) -> str:
    peer = transport.get_extra_info("peername")
    return peer[0] if peer else ""
