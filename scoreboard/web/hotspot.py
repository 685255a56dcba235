"""Answers Android's check for the internet on the hotspot, so that it keeps the pages off mobile data."""

import logging
import socket

from aiohttp import web

from scoreboard.system.install.hotspot import ADDRESS, CHECKED_NAMES, NAMES

PORT = 80
_IP_FREEBIND = 15
"""Linux's option for listening at an address that the radio does not have yet. Python 3.11 lacks it."""

log = logging.getLogger(__name__)


def answer_to_check(request: web.Request) -> web.Response | None:
    """Returns the empty reply that Android hopes for, if this request is its check."""
    is_check = request.headers.get("Host") in CHECKED_NAMES and request.path in ("/generate_204", "/gen_204")
    return web.Response(status=204) if is_check else None


def listen_for_checks(pages_port: int) -> socket.socket | None:
    """Opens the port to which the checks come, if there is a hotspot and the pages are on another port."""
    if pages_port == PORT or not NAMES.exists():
        return None
    listener = socket.socket()
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.setsockopt(socket.IPPROTO_IP, _IP_FREEBIND, 1)
        listener.bind((ADDRESS, PORT))
    except OSError as error:
        log.warning("Phones' checks for the internet cannot be answered: %s", error.strerror)
        listener.close()
        return None
    return listener
