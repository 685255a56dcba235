"""Turns a view into a picture, with one layout for each shape of panel. It is pure: time is handed in."""

from scoreboard.config.settings import PanelType
from scoreboard.screens.fonts.fallback import Fallback
from scoreboard.screens.hdmi import Broadcast
from scoreboard.screens.hdmi.palette import BACKDROP
from scoreboard.screens.matrix import Matrix
from scoreboard.screens.painters import BitPainter, BoxPainter
from scoreboard.screens.screen import Screen
from scoreboard.screens.small_oled import SmallOled
from scoreboard.screens.wide_oled import WideOled

__all__ = ["Screen", "open_screen"]


def open_screen(panel: PanelType, size: tuple[int, int] | None = None, font: str = "") -> Screen:
    """Makes the screen for a type of panel. `size` is for HDMI only.

    `font` draws the letters that the bundled fonts lack. If it cannot be used, this raises `ValueError`.
    """
    fallback = Fallback(font) if font else None
    if panel == "ssd1322":
        return Screen(BoxPainter("L", (256, 64), 0), WideOled(fallback).lay_out, is_oled=True)
    if panel == "max7219":
        return Screen(BitPainter((64, 16)), Matrix(fallback).lay_out)
    if panel == "hdmi":
        size = size or (1920, 1080)
        return Screen(BoxPainter("RGB", size, BACKDROP), Broadcast(size, fallback).lay_out)
    return Screen(BitPainter((128, 64)), SmallOled(fallback).lay_out, is_oled=True)
