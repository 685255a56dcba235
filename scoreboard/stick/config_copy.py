"""Writes the copy of the config that a download carries.

It is written afresh from the settings that were understood, and the file itself is never read here. So
no comment and no unknown key can reach a stick, whatever secret it holds.
"""

import json
import re
from contextlib import suppress

from scoreboard.config.load import ConfigError
from scoreboard.config.settings import Settings
from scoreboard.snooker import UnreadableError
from scoreboard.snooker.text import decode

FILE = "config.toml"

_PREFACE = "# The board's settings when this was downloaded. Editing this copy changes nothing on the board."
NO_STREAM = "rtsp://left-out-of-this-copy"


def config_copy(settings: Settings) -> bytes:
    tables = [_PREFACE]
    if "://" in settings.camera.source:
        # A stream's password may be in any part of its URL.
        settings = settings._replace(camera=settings.camera._replace(source=NO_STREAM))
    for name, value in settings._asdict().items():
        heading, records = ("[[panel]]", value) if name == "panels" else (f"[{name}]", [value])
        for record in records:
            keys = [f"{key} = {_toml(key, one)}" for key, one in record._asdict().items() if one is not None]
            tables.append("\n".join([heading, *keys]))
    return ("\n\n".join(tables) + "\n").encode()


def with_stream(config: bytes, in_force: Settings) -> bytes:
    """Puts the camera's address back into a config that was edited from a download's copy."""
    source = in_force.camera.source
    with suppress(UnreadableError):
        if "://" in source and NO_STREAM in (text := decode(config)):
            return re.sub(f"[\"']{NO_STREAM}[\"']", lambda _: _toml("source", source), text).encode()
    return config


def check_stream(settings: Settings) -> None:
    """Raises `ConfigError` for settings that still lack the camera's address."""
    if settings.camera.source == NO_STREAM:
        raise ConfigError("[camera] source: A download leaves the camera's address out, so type it in again")


def _toml(key: str, value: object) -> str:
    if key == "map" and isinstance(value, tuple):
        return "{" + ", ".join(f'{name} = "{board_key}"' for name, board_key in value) + "}"
    # JSON spells text, numbers, truth and lists as TOML does.
    return json.dumps(value, ensure_ascii=False)
