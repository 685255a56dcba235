"""Reads the config file's tables with `tomllib`, and explains a line that it refuses."""

import re
import tomllib
from pathlib import Path
from typing import Any

from scoreboard.config.errors import ConfigError
from scoreboard.snooker.errors import UnreadableError
from scoreboard.snooker.text import decode

LARGEST_CONFIG = 100_000
MOST_DOTS = 100
"""In one line. The memory that tomllib needs for a dotted key grows with the square of its parts."""

_CAUSES = (
    (r"^\[", "Write a heading as [keys] or [[panel]]"),
    (r"^[^\"'#]*[“”„«‘’‚]|^[^#]*[“”’]\s*(#|$)", 'Use straight "quotes", not curly ones'),
    (r"^[^\"'#]*[^\x00-\x7f]", 'Retype the spaces and dashes, and put text in "quotes"'),
    (r"^(?![\w.-]+\s*=)", "Write key = value, or start a note with #"),
    (r"=\s*(#|$)", "Give a value, or delete the line"),
    (r"\\", "Write / in place of \\"),
    (r"(?i)=\s*(true|false)\b", "Write true or false in small letters"),
    (r"=\s*(\[|\d+\s*,\s*\d+\s*,)", "Write a list as [1, 2, 3]"),
    (r"=\s*[-+.\d]", "Write a plain number, such as 60, 0.5 or 0x3C"),
    (r"", 'Put text in "quotes"; write true or false without'),
)
"""What a refused line may look like, with the likely fix. The first that fits is given."""


def read_tables(path: Path, encoding: str | None = None) -> dict[str, Any]:
    """Parses the file, or raises `ConfigError` with the line and the likely cause."""
    lines = _read_lines(path, encoding)
    try:
        return tomllib.loads("\n".join(lines))
    except (ValueError, RecursionError) as error:
        raise ConfigError(_explain(str(error), lines)) from None


def readable_tables(path: Path) -> list[tuple[str, object]]:
    """Returns what can be made of a file with mistakes, so that the right panel can show them."""
    lines = _read_lines(path)
    try:
        return list(tomllib.loads("\n".join(lines)).items())
    except (ValueError, RecursionError):
        pass
    tables: list[tuple[str, object]] = []
    table: dict[str, Any] = {}
    for line in lines:
        code = line.partition("#")[0].strip()
        if code.startswith("["):
            name, _, inner = code.strip("[] ").partition(".")
            if inner:
                table[inner] = {}
                table = table[inner]
            else:
                tables.append((name, table := {}))
            continue
        try:
            table |= tomllib.loads(line)
        except (ValueError, RecursionError):
            key, _, value = code.partition("=")
            table[key.strip()] = value.strip().strip("\"'“”‘’")
    return tables


def _read_lines(path: Path, encoding: str | None = None) -> list[str]:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_CONFIG + 1)
        if len(data) > LARGEST_CONFIG:
            raise ConfigError("Too large for a config file. Keep it under 100 kB")
        lines = decode(data.decode(encoding, "replace") if encoding else data).rstrip().split("\n")
    except FileNotFoundError:
        raise ConfigError("No such file. Check the name") from None
    except OSError as error:
        raise ConfigError(f"{error.strerror}. It must be a file that this user can read") from None
    except UnreadableError:
        raise ConfigError("Not a config file. Save it as plain text, in UTF-8") from None
    for number, line in enumerate(lines, 1):
        if line.count(".") > MOST_DOTS and not line.lstrip().startswith("#"):
            raise ConfigError(f"line {number}: Far too many dots. Delete the line")
    return lines


def _explain(complaint: str, lines: list[str]) -> str:
    # tomllib gives the place only in its message, and gives none for the end of the file.
    place = re.search(r"at line (\d+)", complaint)
    number = int(place[1]) if place else len(lines)
    # It notices a list that was left open only on a later line.
    codes = [line.partition("#")[0].rstrip() for line in lines[: number - 1]]
    above = max((at for at, code in enumerate(codes) if code), default=None)
    if above is not None and re.search(r"=\s*\[[^\]]*[^\],]$", codes[above][:200]):
        number = above + 1
    line = lines[number - 1].strip(" \t")[:200]
    key = line.partition("=")[0].strip()
    if complaint.startswith(("Cannot overwrite", "Cannot declare", "Cannot mutate", "Duplicate")):
        fix = "Write [[panel]] for each panel" if key.lower() == "[panel]" else "Given twice. Keep one"
    else:
        fix = next(fix for pattern, fix in _CAUSES if re.search(pattern, line))
    return f"line {number}, {key[:24]}: {fix}"
