"""Stand-ins for the kernel's SPI, I2C and framebuffer devices, under the real luma and gpiozero."""

import errno
import fcntl
import os
import struct
import sys
import time
import types

import smbus2

from scoreboard.devices.panels import framebuffer
from scoreboard.devices.panels.pixels import ChannelBits, PixelFormat

RGB565 = PixelFormat(16, ChannelBits(11, 5), ChannelBits(5, 6), ChannelBits(0, 5))


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.002)
    return result


def spidev_module(chips):
    """`chips` maps (port, chip select) to a chip and its DC pin, or `None` for a chip without one."""

    class SpiDev:
        def open(self, port, chip_select):
            if (port, chip_select) not in chips:
                raise FileNotFoundError(errno.ENOENT, "No such file or directory")
            self.chip, self.dc = chips[port, chip_select]

        def writebytes(self, values):
            assert 0 < len(values) <= 4096
            if self.dc is None or self.dc.state:
                self.chip.data(values)
            else:
                self.chip.command(*values)

        def close(self):
            pass

    return types.SimpleNamespace(SpiDev=SpiDev)


def attach_spi(monkeypatch, chips):
    monkeypatch.setitem(sys.modules, "spidev", spidev_module(chips))


def attach_i2c(monkeypatch, chips):
    """`chips` maps an address on bus 1 to a chip. Take one out to unplug it."""

    class SMBus:
        def __init__(self, port):
            if port != 1:
                raise FileNotFoundError(errno.ENOENT, "No such file or directory", f"/dev/i2c-{port}")

        def write_i2c_block_data(self, address, control, values):
            if address not in chips:
                raise OSError(errno.EIO, "Input/output error")
            if control == 0x40:
                chips[address].data(values)
            else:
                chips[address].command(*values)

        def i2c_rdwr(self, message):
            control, *values = bytes(message)
            self.write_i2c_block_data(message.addr, control, values)

        def close(self):
            pass

    monkeypatch.setattr(smbus2, "SMBus", SMBus)


class Monitor:
    """A file that answers the framebuffer's ioctls. It exists once it is plugged in."""

    def __init__(self, monkeypatch, path):
        self.path = path
        real_ioctl = fcntl.ioctl

        def ioctl(file, request, *rest):
            if request not in (framebuffer.GET_VARIABLE_INFO, framebuffer.GET_FIXED_INFO):
                return real_ioctl(file, request, *rest)
            if not os.fstat(file).st_nlink:
                raise OSError(errno.ENODEV, "No such device")
            return self.variable if request == framebuffer.GET_VARIABLE_INFO else self.fixed

        monkeypatch.setattr(fcntl, "ioctl", ioctl)

    def plug(self, size=(1280, 720), pixel=RGB565, padding=0, pan=(0, 0)):
        self.size, self.pixel, self.pan = size, pixel, pan
        self.stride = (size[0] + pan[0]) * pixel.bits // 8 + padding
        fields = [number for field in pixel[1:] for number in (*field, 0)]
        self.variable = struct.pack("20I80x", *size, *size, *pan, pixel.bits, 0, *fields)
        self.fixed = struct.pack("16sL4I3HI64x", b"test", 0, 0, 0, 0, 2, 0, 0, 0, self.stride)
        draft = self.path.with_suffix(".new")
        draft.write_bytes(b"\x5a" * self.stride * (size[1] + pan[1]))
        draft.rename(self.path)

    def unplug(self):
        self.path.unlink()

    def pixels(self):
        """The visible bytes. Those around them must be untouched."""
        memory = self.path.read_bytes()
        left, length = (count * self.pixel.bits // 8 for count in (self.pan[0], self.size[0]))
        rows = [memory[start : start + self.stride] for start in range(0, len(memory), self.stride)]
        hidden, rows = rows[: self.pan[1]], rows[self.pan[1] :]
        assert set(b"".join(hidden + [row[:left] + row[left + length :] for row in rows])) <= {0x5A}
        return b"".join(row[left : left + length] for row in rows)
