"""What the doctor has to say about a part."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from scoreboard.devices.errors import DeviceError, PartError


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "FAIL"]
    """A note is for what could not be tried, or does not stop play."""
    text: str
    fix: str = ""


Report = Iterator[tuple[str, Finding]]
"""Findings, each with the name of its part."""


def about(part: str, check: Iterable[Finding]) -> Report:
    """Runs a check. Whatever goes wrong in it is a finding, so that the other parts are still checked."""
    try:
        for finding in check:
            yield part, finding
    except DeviceError as error:
        if isinstance(error, PartError) and error.part.lower() in part.lower():
            yield part, Finding("FAIL", error.problem)
        else:
            yield part, Finding("FAIL", str(error))
    except PermissionError as error:
        yield part, Finding("FAIL", f"cannot look: {error}", "Run the doctor with sudo.")
    except Exception as error:
        yield part, Finding("FAIL", f"the check stopped: {error!r}", "Look at this part, and try again.")
