"""Opens the parts that a config names, and says at once everything that is missing."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from typing import NamedTuple, Protocol, TypeVar

from scoreboard.config.settings import Panel, Settings
from scoreboard.devices.buzzer import Buzzer, open_buzzer
from scoreboard.devices.errors import DeviceError
from scoreboard.devices.keys import open_keys
from scoreboard.devices.panels import open_panel
from scoreboard.devices.panels.display import Display
from scoreboard.devices.pins import Pins
from scoreboard.model.inputs import Post


class _Closable(Protocol):
    def close(self) -> None: ...


_Part = TypeVar("_Part", bound=_Closable)


class Hardware(NamedTuple):
    displays: list[Display]
    buzzers: list[Buzzer]


def open_hardware(
    held: ExitStack, settings: Settings, post: Post, waits_for_monitor: bool, pins: Pins
) -> Hardware:
    """The panels, keys, buzzer and numpad, which `held` closes. Raises DeviceError, a line for each problem.

    One panel is enough to play on, and the others are faults until they come.
    """
    displays, absences = open_displays(held, settings.panels, settings.board.font, pins, post)
    problems: list[str] = []

    def attempt(open_part: Callable[[], _Part | None]) -> list[_Part]:
        try:
            part = open_part()
        except DeviceError as error:
            problems.append(str(error))
            return []
        return [held.enter_context(closing(part))] if part else []

    attempt(lambda: open_keys(settings.keys, post, pins.factory))
    buzzers = attempt(lambda: open_buzzer(settings.buzzer, post, pins.factory))
    if settings.numpad.enabled:
        from scoreboard.devices.numpad import open_numpad

        attempt(lambda: open_numpad(settings.numpad, post))
    may_wait = waits_for_monitor and any(panel.type == "hdmi" for panel in settings.panels)
    if problems or (len(absences) == len(displays) and not may_wait):
        raise DeviceError("\n".join(dict.fromkeys(problems + absences)))
    return Hardware(displays, buzzers)


def open_displays(
    held: ExitStack, panels: Sequence[Panel], font: str, pins: Pins, post: Post
) -> tuple[list[Display], list[str]]:
    """A display for every panel, there or not, and what is wrong with each of those that are not."""
    displays, absences = [], []
    types = [panel.type for panel in panels]
    for number, panel in enumerate(panels, 1):
        try:
            driver = open_panel(panel, pins)
        except DeviceError as error:
            driver = None
            absences.append(str(error))
        name = panel.type.upper() if types.count(panel.type) == 1 else f"Panel {number}"
        displays.append(held.enter_context(closing(Display(name, panel, font, pins, post, driver))))
    return displays, absences
