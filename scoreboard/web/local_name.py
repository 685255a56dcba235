"""Moves a phone that is pairing from the board's address to its `.local` name, if the phone can find that.

A pairing is a cookie, which belongs to the name in the address bar. An address from DHCP may change, and the
name does not. The QR code still holds the address, because older phones cannot look such a name up.
"""

import socket
from pathlib import Path

from aiohttp import web

from scoreboard.system.install import hotspot
from scoreboard.web.site import page

AVAHI = Path("/run/avahi-daemon/socket")
"""It exists while the system announces its name."""
ICON = Path(__file__).with_name("static") / "icon.svg"


def detour(request: web.Request) -> web.Response | None:
    """Answers a request whose pairing link is good, unless the phone should be paired where it is."""
    if "try" in request.query:
        # Only this board knows the link, so the picture shows that the name is not another board's.
        return web.Response(body=ICON.read_bytes(), content_type="image/svg+xml")
    name = f"{socket.gethostname().lower().partition('.')[0]}.local"
    is_browser = "text/html" in request.headers.get("Accept", "")
    is_settled = "here" in request.query or request.url.host in (name, hotspot.ADDRESS)
    if is_settled or not is_browser or not AVAHI.exists():
        return None
    by_name = request.url.with_host(name).with_query(None)
    response = page(request, "by_name.html", by_name=by_name)
    policy = f"default-src 'self'; img-src 'self' {by_name.origin()}; frame-ancestors 'none'"
    response.headers["Content-Security-Policy"] = policy
    return response
