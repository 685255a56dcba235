"""Where the pages listen, and where phones can find them."""

import os
import socket
from importlib.util import find_spec
from ipaddress import ip_address

from scoreboard.app.errors import CommandError

EVERYWHERE = "0.0.0.0"


def listen(host: str, port: int) -> socket.socket:
    """Opens the pages' port. It first checks for their libraries, so that a mistake is reported at once."""
    if not all(map(find_spec, ("aiohttp", "ifaddr", "segno"))):
        raise CommandError(
            "The pages need the extra called web. In the project's folder: pip install '.[web]'"
        )
    try:
        return socket.create_server((host, port))
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "This machine has no such name"
        raise CommandError(f"The pages cannot listen at {host}:{port}: {reason}") from None


def address_for_phones(listener: socket.socket) -> str:
    """Gives an address such as "192.168.1.20:8080", or "" with no network. Wi-Fi comes before a cable."""
    host, port = listener.getsockname()
    if host == EVERYWHERE:
        # This comes with the web extra, and boards without that import this module too.
        from ifaddr import get_adapters

        adapters = sorted(get_adapters(), key=lambda one: (one.name[:2] != "wl", one.name[:1] != "e"))
        found = (ip_address(own.ip) for adapter in adapters for own in adapter.ips if isinstance(own.ip, str))
        host = next((str(ip) for ip in found if not ip.is_loopback and not ip.is_link_local), "")
    return f"{host}:{port}".removesuffix(":80") if host else ""
