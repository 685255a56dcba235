"""A monitor, through the Linux framebuffer.

It is written and never mapped. Early in a boot one driver replaces another, and a write to the old
one fails with an error where a mapped page could kill the process.
"""

import contextlib
import fcntl
import os
import stat
import struct
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scoreboard.devices.errors import PartError
from scoreboard.devices.panels.pixels import ChannelBits, PixelFormat, packer
from scoreboard.model.view import View
from scoreboard.screens import Screen
from scoreboard.screens.painters import Tile

GET_VARIABLE_INFO = 0x4600
GET_FIXED_INFO = 0x4602
VARIABLE_INFO = struct.Struct("20I")
FIXED_INFO = struct.Struct("16sL4I3HI")
INFO_SIZE = 160

CONSOLE = "/dev/tty0"
ACTIVE_TERMINAL = "/sys/class/tty/tty0/active"
BOARDS_TERMINAL = "tty8"
"""The installed board's. Nobody logs in there."""
HIDE_CURSOR = b"\x1b[?25l"
SHOW_CURSOR = b"\x1b[?25h"

STRIP = 1 << 17
"""Pixels written at a time: few enough to stay in the cache, and to let the other threads in."""
KEPT_BYTES = 8 << 20
"""The room for packed tiles. Digits, name plates and prompts come round again and again."""


Rows = Sequence[bytes | bytearray]


class Geometry(NamedTuple):
    size: tuple[int, int]
    stride: int
    pixel: PixelFormat
    start: int = 0
    """Where the visible picture begins, in bytes."""


def read_geometry(file: int) -> Geometry:
    width, height, _, _, left, top, bits, _, *channels = VARIABLE_INFO.unpack_from(
        fcntl.ioctl(file, GET_VARIABLE_INFO, bytes(INFO_SIZE))
    )
    stride = FIXED_INFO.unpack_from(fcntl.ioctl(file, GET_FIXED_INFO, bytes(INFO_SIZE)))[-1]
    stride = stride or width * bits // 8
    pixel = PixelFormat(bits, *map(ChannelBits, channels[0::3], channels[1::3]))
    return Geometry((width, height), stride, pixel, top * stride + left * bits // 8)


class Framebuffer:
    def __init__(self, path: str) -> None:
        try:
            self._file = os.open(path, os.O_RDWR)
        except FileNotFoundError:
            raise PartError("HDMI", f"there is no {path}. Plug the monitor in and switch it on.") from None
        except OSError as error:
            raise PartError(
                "HDMI", f"cannot open {path} ({error.strerror}). The user must be in the video group."
            ) from None
        try:
            self._geometry = read_geometry(self._file)
            self._pack = packer(self._geometry.pixel)
        except (OSError, ValueError) as error:
            os.close(self._file)
            raise PartError(
                "HDMI",
                f"{path} is not a framebuffer of 16 or 32 bits ({error}). Check `device` in the config.",
            ) from None
        self.size = self._geometry.size
        self._needs_whole = True
        """The monitor has had no picture yet, or the console has drawn over it."""
        self._has_picture = False
        self._has_console = False
        self._pixel_bytes = self._geometry.pixel.bits // 8
        self._row_bytes = self.size[0] * self._pixel_bytes
        # Changes gather in this copy of the picture, because one write of many rows beats a write for each.
        self._copy = memoryview(bytearray(self._row_bytes * self.size[1]))
        self._first_terminal = self._last_terminal = _active_terminal()
        self._kept: OrderedDict[Tile, Rows] = OrderedDict()
        self._kept_bytes = 0

    def show(self, screen: Screen, view: View, now: float) -> None:
        self.send_tiles(screen.tiles(view, now, self._needs_whole))

    def send_tiles(self, tiles: Iterable[tuple[int, int, Tile]]) -> None:
        """Draws each tile at its left and top, and writes the rows that they touch."""
        if not self._has_picture:
            self._has_picture = True
            self._has_console = stat.S_ISCHR(os.fstat(self._file).st_mode)
            if self._has_console:
                _tell_console(HIDE_CURSOR)
        self._needs_whole = False
        copy, step, bands = self._copy, self._row_bytes, []
        for left, top, tile in tiles:
            rows = self._rows_of(tile)
            place, length = top * step + left * self._pixel_bytes, len(rows[0])
            for row in rows:
                copy[place : place + length] = row
                place += step
            bands.append((top, top + len(rows)))
        start = end = 0
        for top, bottom in sorted(bands):
            if top > end:
                self._write(start, end)
                start = top
            end = max(end, bottom)
        self._write(start, end)

    def refresh(self) -> None:
        """Looks for what an idle board would never notice.

        It raises if the framebuffer has gone or changed its mode. If a switch of terminal has wiped
        the picture, it is drawn again once the board's terminal is back, so a login is left in peace.
        """
        if read_geometry(self._file) != self._geometry:
            raise PartError("HDMI", "the monitor's mode has changed.")
        before, active = self._last_terminal, _active_terminal()
        self._last_terminal = active
        if active == BOARDS_TERMINAL or before != active == self._first_terminal:
            # The backdrop is not quite black, so the top row tells the picture from a cleared console.
            top_row = os.pread(self._file, self._row_bytes, self._geometry.start)
            self._needs_whole |= top_row != self._copy[: self._row_bytes]

    def close(self) -> None:
        """Leaves the monitor black, so that a stopped board does not pass for a live one."""
        (_, height), stride, _, start = self._geometry
        with contextlib.suppress(OSError):
            if self._has_picture:
                for y in range(height):
                    os.pwrite(self._file, bytes(stride - start % stride), start + y * stride)
        os.close(self._file)
        if self._has_console:
            _tell_console(SHOW_CURSOR)

    def _rows_of(self, tile: Tile) -> Rows:
        width, height = tile.size
        if not tile.cells and tile.size != (1, 1):
            [pixel] = self._rows_of(tile._replace(size=(1, 1)))
            return [pixel * width] * height
        if tile in self._kept:
            self._kept.move_to_end(tile)
            return self._kept[tile]
        packed, length = self._pack(tile.draw()), width * self._pixel_bytes
        self._kept[tile] = rows = [packed[at : at + length] for at in range(0, len(packed), length)]
        self._kept_bytes += sum(map(len, rows))
        while self._kept_bytes > KEPT_BYTES:
            self._kept_bytes -= sum(map(len, self._kept.popitem(last=False)[1]))
        return rows

    def _write(self, top: int, bottom: int) -> None:
        _, stride, _, start = self._geometry
        step = self._row_bytes
        # Whatever lies between the rows is not the board's to overwrite.
        at_once = max(STRIP // self.size[0], 1) if stride == step else 1
        for y in range(top, bottom, at_once):
            os.pwrite(self._file, self._copy[y * step : min(y + at_once, bottom) * step], start + y * stride)


def _active_terminal() -> str:
    """Names the terminal that is on the monitor. A kernel without terminals shows only the board."""
    try:
        with open(ACTIVE_TERMINAL) as file:
            return file.read().strip()
    except OSError:
        return BOARDS_TERMINAL


def _tell_console(escapes: bytes) -> None:
    """Writes to the console, for a board that was started by hand. The service has a unit that does this."""
    with contextlib.suppress(OSError):
        console = os.open(CONSOLE, os.O_WRONLY | os.O_NOCTTY | os.O_NONBLOCK)
        try:
            os.write(console, escapes)
        finally:
            os.close(console)
