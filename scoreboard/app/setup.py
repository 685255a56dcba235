"""Finds and reads the settings for a run of the board."""

import os
from pathlib import Path

from scoreboard.app.errors import SettingsError
from scoreboard.config.load import ConfigError, load
from scoreboard.config.settings import Settings
from scoreboard.system.paths import CONFIG


def find_config(given: Path | None) -> Path | None:
    return given or (CONFIG if os.path.exists(CONFIG) else None)


def read_settings(given: Path | None) -> Settings:
    """Reads the given config file, or else the installed one. With neither, it gives the defaults."""
    if (path := find_config(given)) is None:
        return Settings()
    try:
        return load(path)
    except ConfigError as error:
        raise SettingsError(str(error)) from None
