"""Turns the config's tables into `Settings`: strictly to play, or as far as they go to show a mistake."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

from scoreboard.config.errors import ConfigError, suggest
from scoreboard.config.file import read_tables, readable_tables
from scoreboard.config.pins import check_panels, check_wiring, panel_name, without_taken_resets
from scoreboard.config.settings import Buzzer, Keys, Panel, Pockets, Settings
from scoreboard.config.values import Reader
from scoreboard.snooker.text import printable

__all__ = ["DEFAULT_CONFIG", "ConfigError", "load", "salvage"]

DEFAULT_CONFIG = Path(__file__).with_name("default.toml")
MOST_PANELS = 8

RECORDS: dict[str, Any] = dict(
    ("panel", Panel) if name == "panels" else (name, record)
    for name, record in Settings.__annotations__.items()
)
"""The record for each table, by its heading."""
READERS: dict[str, dict[str, Reader]] = {
    name: {key: get_args(row)[1] for key, row in record.__annotations__.items()}
    for name, record in RECORDS.items()
}

# Keys that do nothing under their table's default. Whoever sets one alone has forgotten the other.
_NEEDS = {
    ("keys", "pins"): ("wiring", '"direct"'),
    ("numpad", "map"): ("enabled", "true"),
    ("panel", "address"): ("bus", '"i2c"'),
    ("panel", "block_orientation"): ("type", '"max7219"'),
    ("panel", "blocks_reversed"): ("type", '"max7219"'),
    ("panel", "device"): ("type", '"hdmi"'),
    ("pockets", "pins"): ("type", '"beams"'),
    ("pockets", "blocked"): ("type", '"beams"'),
    ("pockets", "port"): ("type", '"nodes"'),
    ("pockets", "nodes"): ("type", '"nodes"'),
}

# Keys of one table that people write in another, where moving them would not do what was meant.
_MEANT = {
    ("keys", "type"): "wiring",
    ("keys", "enabled"): "wiring",
    ("buzzer", "enabled"): "type",
    ("buzzer", "pins"): "pin",
    ("pockets", "enabled"): "type",
    ("pockets", "pin"): "pins",
    ("pockets", "device"): "port",
    ("web", "name"): "hostname",
    ("camera", "device"): "source",
    ("camera", "url"): "source",
    ("camera", "table"): "size",
}


def load(path: Path, encoding: str | None = None) -> Settings:
    """Reads the settings, in any encoding unless one is given. The first mistake raises `ConfigError`."""
    try:
        mistakes: list[str] = []
        settings = _read_settings(read_tables(path, encoding).items(), mistakes)
        if mistakes:
            raise ConfigError(mistakes[0])
        return _wired(settings)
    except ConfigError as error:
        raise ConfigError(printable(f"{path}: {error}")) from None


def salvage(path: Path) -> Settings:
    """Reads whatever is valid in the file, with defaults for the rest. Where pins clash, the panels win."""
    try:
        wanted = _read_settings(readable_tables(path), [])
    except ConfigError:
        return Settings()
    kept = wanted._replace(keys=Keys(wiring="none"), buzzer=Buzzer(type="none"), pockets=Pockets(), panels=())
    for panel in wanted.panels:
        kept = _if_wired(kept._replace(panels=(*kept.panels, panel)), kept)
    # The file does not say what is fitted, so try the usual panel and a monitor.
    kept = kept._replace(panels=kept.panels or (Panel(), Panel(type="hdmi")))
    for part in ("keys", "buzzer", "pockets"):
        kept = _if_wired(kept._replace(**{part: getattr(wanted, part)}), kept)
    return kept


def _wired(settings: Settings) -> Settings:
    # The panels are checked first, because the pins of a bus that does not exist cannot be listed.
    check_panels(settings.panels)
    settings = without_taken_resets(settings)
    check_wiring(settings)
    if settings.camera.pots and settings.pockets.type != "none":
        raise ConfigError("[camera] pots: The pockets already score each pot. Use false")
    return settings


def _if_wired(settings: Settings, otherwise: Settings) -> Settings:
    try:
        return _wired(settings)
    except ConfigError:
        return otherwise


def _read_settings(tables: Iterable[tuple[str, object]], mistakes: list[str]) -> Settings:
    """Builds the settings. What is wrong is left out, and described in `mistakes`."""
    records: dict[str, Any] = {}
    panels: list[Panel] | None = None
    for typed, table in tables:
        name = _plain_name(typed)
        if name not in RECORDS:
            mistakes.append(_unknown_table(typed, table))
        elif name == "panel":
            panels = (panels or []) + _read_panels(table, mistakes)
        elif name in records:
            mistakes.append(f"[{name}]: Given twice. Keep one")
        elif not isinstance(table, dict):
            mistakes.append(f"{name}: Write [{name}] on a line of its own, with its keys below")
        else:
            records[name] = RECORDS[name](**_read_table(name, f"[{name}]", table, mistakes))
    if panels is not None:
        records["panels"] = tuple(panels[:MOST_PANELS])
    return Settings(**records)


def _read_panels(value: object, mistakes: list[str]) -> list[Panel]:
    tables: list[Any] = value if isinstance(value, list) else [value]
    if not tables or not all(isinstance(table, dict) for table in tables):
        mistakes.append("panel: Write [[panel]] on a line of its own, with its keys below")
        return []
    if len(tables) > MOST_PANELS:
        mistakes.append(f"[[panel]]: There are {len(tables)}. Keep at most {MOST_PANELS}")
    panels = []
    for number, table in enumerate(tables, 1):
        heading = panel_name(number, len(tables))
        values = _read_table("panel", heading, table, mistakes)
        # Defaults in place of these would drive pins that may be wired to something else.
        if {"type", "bus", "dc", "reset"}.intersection(map(_plain_name, table)) <= values.keys():
            panels.append(_make_panel(heading, values, mistakes))
    return panels


def _make_panel(heading: str, values: dict[str, Any], mistakes: list[str]) -> Panel:
    panel = Panel(**values)
    if panel.bus != "i2c":
        return panel
    if panel.type == "max7219":
        mistakes.append(f"{heading} bus: A MAX7219 is always on SPI. Delete this line")
    if panel.type == "ssd1322":
        mistakes.append(f'{heading} bus: An SSD1322 has no I2C. Use "spi", or a type such as "ssd1306"')
        # Whatever is on the bus is most likely this, and can then show the mistake.
        panel = panel._replace(type="ssd1306")
    # Most I2C modules have no reset pin, so there is no default.
    return panel._replace(reset=values.get("reset"))


def _read_table(name: str, heading: str, table: dict[str, object], mistakes: list[str]) -> dict[str, Any]:
    values: dict[str, object] = {}
    for typed, value in table.items():
        key = _plain_name(typed)
        try:
            if key not in READERS[name]:
                raise ConfigError(_unknown_key(key, name))
            if key in values:
                raise ConfigError("Given twice. Keep one")
            values[key] = READERS[name][key](value)
        except ConfigError as error:
            mistakes.append(f"{heading} {typed[:24]}: {error}")
        except (ValueError, RecursionError):
            # Python will not even print a number this long, or tables nested this deep.
            mistakes.append(f"{heading} {typed[:24]}: Far too long. Delete the line")
    for key in values:
        if (need := _NEEDS.get((name, key))) and need[0] not in values and values[key] != ():
            mistakes.append(f"{heading} {key}: Add {need[0]} = {need[1]}, or delete this line")
    return values


def _plain_name(typed: str) -> str:
    return typed.strip().lower().replace("-", "_")


def _heading(name: str) -> str:
    return "[[panel]]" if name == "panel" else f"[{name}]"


def _move(key: str) -> str:
    homes = [_heading(name) for name, keys in READERS.items() if key in keys]
    return f"Move it under {' or '.join(homes)}" if homes else ""


def _unknown_key(key: str, table: str) -> str:
    if table == "web" and key in ("pin", "password"):
        return "The owner's PIN is never kept in this file. Delete the line"
    if meant := _MEANT.get((table, key)):
        return f"Unknown key. Did you mean {meant}?"
    return _move(key) or f"Unknown key. {suggest(key[:40], READERS[table])}"


def _unknown_table(typed: str, value: object) -> str:
    name = _plain_name(typed)[:24]
    if isinstance(value, dict) or (isinstance(value, list) and value and isinstance(value[0], dict)):
        fix = "Did you mean [numpad.map]?" if name == "map" else suggest(name, RECORDS, "[{}]")
        # The whole list of tables must fit a small panel.
        fix = fix.replace("one of ", "")
        return f"[{typed[:24]}]: Unknown table. {fix.replace('[panel]', _heading('panel'))}"
    return f"{typed[:24]}: {_move(name) or 'Unknown key. Keys go under a heading, such as [board]'}"
