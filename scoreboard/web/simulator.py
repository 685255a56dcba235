"""The pages beside the simulator, in a process of their own as on a board."""

import multiprocessing
import os
import secrets
import socket
import sys
import webbrowser
from contextlib import ExitStack
from pathlib import Path

from scoreboard.config.settings import Settings
from scoreboard.web.network import EVERYWHERE, address_for_phones


def start_pages(
    held: ExitStack, listener: socket.socket, settings: Settings, data: Path, config: Path | None
) -> None:
    """Starts the web process, and prints a private link that pairs a browser as the owner's."""
    secret = secrets.token_urlsafe(12)
    host, port = listener.getsockname()
    here = f"http://{'127.0.0.1' if host == EVERYWHERE else host}:{port}"
    lines = [
        f"Remote:  {here}/p/{secret}  (keep this link to yourself)",
        f"Live:    {here}/",
        f"Overlay: {here}/overlay",
        f"Camera:  {here}/owner/camera",
    ]
    if host == EVERYWHERE and (address := address_for_phones(listener)):
        lines.append(f"Phones:  http://{address}/")
    process = multiprocessing.get_context("spawn").Process(
        target=_serve, args=(listener, settings, data, config, secret)
    )
    process.start()
    held.callback(process.join)
    held.callback(process.terminate)
    listener.close()
    print(*lines, "Ctrl-C stops it.", sep="\n", flush=True)
    # With no desktop, Python would open a text browser over the terminal.
    has_desktop = sys.platform == "darwin" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if has_desktop and sys.stdout.isatty():
        webbrowser.open(f"{here}/p/{secret}")


def _serve(listener: socket.socket, settings: Settings, data: Path, config: Path | None, secret: str) -> None:
    # Only the pages' own process should carry aiohttp.
    from scoreboard.web.server import serve

    serve(listener, settings, data, config, secret)
