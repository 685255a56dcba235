"""Opens the parts that a config names, and says at once everything that is missing."""

from collections.abc import Sequence
from contextlib import ExitStack, closing

from scoreboard.config.settings import Panel, Settings
from scoreboard.devices.buzzer import BuzzerDriver, open_buzzer
from scoreboard.devices.errors import DeviceError
from scoreboard.devices.keys import open_keys
from scoreboard.devices.numpad import open_numpad
from scoreboard.devices.panels import open_panel
from scoreboard.devices.panels.display import PanelDisplay
from scoreboard.devices.pins import Pins
from scoreboard.model.inputs import Post


def open_hardware(
    held: ExitStack, settings: Settings, post: Post, waits_for_monitor: bool, pins: Pins
) -> tuple[list[PanelDisplay], list[BuzzerDriver]]:
    """Opens the panels, keys, buzzer and numpad, which `held` closes, and returns the outputs.

    It raises DeviceError, with a line for each problem. One panel is enough to play on, and the others
    are faults until they come.
    """
    displays, absences = open_displays(held, settings.panels, settings.board.font, pins, post)
    problems, parts = [], []
    for open_part in (
        lambda: open_keys(settings.keys, post, pins.factory),
        lambda: open_buzzer(settings.buzzer, post, pins.factory),
        lambda: open_numpad(settings.numpad, post),
    ):
        try:
            if part := open_part():
                parts.append(held.enter_context(closing(part)))
        except DeviceError as error:
            problems.append(str(error))
    may_wait = waits_for_monitor and any(panel.type == "hdmi" for panel in settings.panels)
    if problems or (len(absences) == len(displays) and not may_wait):
        raise DeviceError("\n".join(dict.fromkeys(problems + absences)))
    return displays, [part for part in parts if isinstance(part, BuzzerDriver)]


def open_displays(
    held: ExitStack, panels: Sequence[Panel], font: str, pins: Pins, post: Post
) -> tuple[list[PanelDisplay], list[str]]:
    """Starts a display for every panel, present or not, and says what is wrong with each absent one."""
    displays, absences = [], []
    types = [panel.type for panel in panels]
    for number, panel in enumerate(panels, 1):
        try:
            driver = open_panel(panel, pins)
        except DeviceError as error:
            driver = None
            absences.append(str(error))
        name = panel.type.upper() if types.count(panel.type) == 1 else f"Panel {number}"
        displays.append(held.enter_context(closing(PanelDisplay(name, panel, font, pins, post, driver))))
    return displays, absences
