"""Changes a setting in a config's text, and keeps the owner's comments and layout."""

import re

from scoreboard.snooker.text import decode

_ENABLED = re.compile(r"(?im)^([ \t]*enabled[ \t]*=[ \t]*)[^\s#]+")


def with_enabled(config: bytes, table: str, is_on: bool) -> bytes:
    """Sets `enabled` in one table of a config, and leaves every other line as it was."""
    text, value = decode(config).rstrip("\n") + "\n", "true" if is_on else "false"
    if not (heading := re.search(rf"(?im)^[ \t]*\[[ \t]*{table}[ \t]*\].*\n", text)):
        return f"{text}\n[{table}]\nenabled = {value}\n".encode()
    before, after = text[: heading.end()], text[heading.end() :]
    section, *rest = re.split(r"(?m)^(?=[ \t]*\[)", after, maxsplit=1)
    section, found = _ENABLED.subn(rf"\g<1>{value}", section)
    return "".join([before, "" if found else f"enabled = {value}\n", section, *rest]).encode()
