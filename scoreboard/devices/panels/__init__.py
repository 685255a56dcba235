"""The panels: a driver for each controller, and the thread that keeps one up to date."""

from typing import Protocol

from scoreboard.config.settings import Panel
from scoreboard.devices.panels.bus import open_bus
from scoreboard.devices.panels.framebuffer import Framebuffer
from scoreboard.devices.panels.max7219 import Max7219
from scoreboard.devices.panels.oled import OLEDS
from scoreboard.devices.pins import Pins
from scoreboard.model.view import View
from scoreboard.screens import Screen


class Driver(Protocol):
    @property
    def size(self) -> tuple[int, int]: ...

    def show(self, screen: Screen, view: View, now: float) -> None:
        """Has the screen draw the view, and sends the panel what has changed."""

    def refresh(self) -> None:
        """Restores a picture that the panel may have lost unnoticed."""

    def close(self) -> None: ...


def open_panel(panel: Panel, pins: Pins) -> Driver:
    """Opens and initialises a panel, or raises DeviceError with the fix."""
    if panel.type == "hdmi":
        return Framebuffer(panel.device)
    driver = Max7219 if panel.type == "max7219" else OLEDS[panel.type]
    return driver(open_bus(panel, pins), panel)
