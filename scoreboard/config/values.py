"""Readers for the config's values. Each returns the setting, or raises `ConfigError` with the fix."""

import re
from collections.abc import Callable, Sequence
from ipaddress import IPv4Address

from scoreboard.config.errors import ConfigError, suggest
from scoreboard.geometry.table import GeometryError, Table
from scoreboard.model.house import HOUSE_SETTINGS
from scoreboard.model.inputs import Key
from scoreboard.snooker.rules import LONGEST_NAME
from scoreboard.snooker.text import plain_dashes, printable
from scoreboard.snooker.values import Choice, Number

Reader = Callable[[object], object]


def like_house(key: str) -> Reader:
    """Makes the reader for a key that the house can set too, so that both take the same values."""
    kind = HOUSE_SETTINGS[key].kind
    if isinstance(kind, Number):
        return whole(range(kind.least, kind.most + 1), f"{kind.least} to {kind.most}")
    return one_of(*kind.words) if isinstance(kind, Choice) else _name


def _shown(value: object) -> str:
    text = f'"{value}"' if isinstance(value, str) else str(value).lower()
    return text if len(text) <= 20 else text[:17] + "..."


def _as_number(value: object) -> float | None:
    if isinstance(value, str):
        text = plain_dashes(value).strip().lower()
        if re.fullmatch(r"0x[0-9a-f]{1,4}", text):
            return int(text, 16)
        return float(text) if re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]+)?", text) else None
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def whole(allowed: range | tuple[int, ...], fix: str) -> Callable[[object], int]:
    def read(value: object) -> int:
        number = _as_number(value)
        if number is None or number not in allowed:
            raise ConfigError(f"Use {fix}, not {_shown(value)}")
        return int(number)

    return read


def seconds(least: float, most: float) -> Reader:
    def read(value: object) -> float:
        number = _as_number(value)
        if number is None or not least <= number <= most:
            raise ConfigError(f"Use {least} to {most} seconds, not {_shown(value)}")
        return float(number)

    return read


def one_of(*words: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        for word in words:
            if str(value).strip().lower() == word.lower():
                return word
        fix = suggest(str(value)[:40], words, '"{}"')
        raise ConfigError(f"{_shown(value)} is unknown. {fix}")

    return read


def several(item: Callable[[object], int], counts: Sequence[int]) -> Reader:
    def read(value: object) -> tuple[int, ...]:
        if not isinstance(value, list) or len(value) not in counts:
            count = f"{counts[0]} to {counts[-1]}" if len(counts) > 2 else " or ".join(map(str, counts))
            raise ConfigError(f"Give {count} numbers in [ ], with commas")
        numbers = tuple(map(item, value))
        for number in numbers:
            if numbers.count(number) > 1:
                raise ConfigError(f"{number} is there twice. Change one")
        return numbers

    return read


def truth(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ConfigError(f"Use true or false, not {_shown(value)}")
    return word in ("true", "yes", "on", "1")


def _name(value: object) -> str:
    name = printable(str(value)) if type(value) in (str, int) else ""
    if not 1 <= len(name) <= LONGEST_NAME:
        raise ConfigError(f'Give 1 to {LONGEST_NAME} characters in "quotes"')
    return name


def path(*, may_be_empty: bool) -> Callable[[object], str]:
    def read(value: object) -> str:
        if not isinstance(value, str) or re.search(r"[\x00-\x1f]", value):
            raise ConfigError('Give a path in "quotes", with / between folders')
        if not value.strip() and not may_be_empty:
            raise ConfigError("Give a path, or delete the line")
        if value.strip().startswith("~"):
            raise ConfigError("Write the full path, without ~")
        return value.strip()

    return read


def serial_port(value: object) -> str:
    port = path(may_be_empty=True)(value)
    if not port or "/" in port:
        return port
    return f"/dev/{port}" if port.startswith("tty") else f"/dev/serial/by-id/{port}"


def camera_source(value: object) -> str:
    """Reads where the pictures come from. No message repeats it, since a stream's URL may hold a password."""
    source = value.strip() if isinstance(value, str) else ""
    if source.lower() == "pi":
        return "pi"
    if not re.fullmatch(r"(?i)(/|(rtsps?|https?)://)[^\x00-\x1f]{1,500}", source):
        raise ConfigError('Use "/dev/video0", "pi", an rtsp:// or http:// address, or a clip\'s full path')
    return source


def table_size(value: object) -> str:
    try:
        Table.parse(str(value))
    except GeometryError as error:
        raise ConfigError(str(error)) from None
    return str(value).strip()


def i2c_address(value: object) -> int:
    number = _as_number(value)
    # Modules are printed with the address shifted left, and i2cdetect prints it with no 0x.
    if number in (0x78, 0x7A):
        raise ConfigError(f"A module marked 0x{int(number):X} is at 0x{int(number) // 2:X}. Use that")
    return whole(range(0x08, 0x78), "an I2C address such as 0x3C")(value)


def key_map(value: object) -> tuple[tuple[str, str], ...]:
    if not isinstance(value, dict):
        raise ConfigError('Write [numpad.map], then lines like KEY_KP0 = "UNDO"')
    read_key = one_of(*Key.__members__, "none")
    pairs: dict[str, str] = {}
    for typed, key in value.items():
        name = typed.strip().upper()
        if not re.fullmatch(r"(KEY|BTN)_[A-Z0-9_]+", name):
            raise ConfigError(f"{_shown(typed)} is no key name. Use one like KEY_KP0")
        if name in pairs:
            raise ConfigError(f"{name} is there twice. Keep one")
        try:
            pairs[name] = read_key(key)
        except ConfigError as error:
            raise ConfigError(f"{name}: {error}") from None
    return tuple(pairs.items())


def gpio(value: object) -> int:
    if _as_number(value) in (0, 1):
        raise ConfigError(f"GPIO {value} is kept for the ID EEPROM. Use 2 to 27")
    return whole(range(2, 28), "a GPIO (BCM) number from 2 to 27")(value)


def network_address(value: object) -> str:
    try:
        return str(IPv4Address(str(value).strip()))
    except ValueError:
        raise ConfigError(f'Use an address such as "192.168.1.20", not {_shown(value)}') from None


def host_name(value: object) -> str:
    name = value.strip().lower() if isinstance(value, str) else None
    if name is None or not re.fullmatch(r"[a-z0-9.-]{0,253}", name):
        raise ConfigError(f'Use a name such as "table1.club.lan", not {_shown(value)}')
    return name
