"""Packs an RGB image into a framebuffer's little-endian pixels, with no loop in Python."""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

from PIL import Image, ImageChops

Pack = Callable[[Image.Image], bytes | bytearray]


class ChannelBits(NamedTuple):
    """Where a channel lies in a pixel, in bits."""

    offset: int
    length: int


class PixelFormat(NamedTuple):
    bits: int
    red: ChannelBits
    green: ChannelBits
    blue: ChannelBits
    alpha: ChannelBits = ChannelBits(0, 0)


def packer(pixel: PixelFormat) -> Pack:
    """Makes the function that packs this format, or raises ValueError if it has no true colour."""
    fields = (pixel.red, pixel.green, pixel.blue)
    starts = {field.offset for field in fields}
    if len(starts) == 3 and all(0 < f.length <= 8 and f.offset + f.length <= pixel.bits for f in fields):
        if pixel.bits == 16:
            return _sixteen_bits(pixel)
        if pixel.bits in (24, 32) and all(field.length == 8 and field.offset % 8 == 0 for field in fields):
            return _whole_bytes(pixel)
    raise ValueError(f"{pixel.bits} bits a pixel, in an unknown format")


def _sixteen_bits(pixel: PixelFormat) -> Pack:
    # Pillow has no packer for these, so each byte is summed from the channels' shares of it.
    words = [
        [level >> 8 - field.length << field.offset for level in range(256)]
        for field in (pixel.red, pixel.green, pixel.blue)
    ]
    opaque = (1 << pixel.alpha.length) - 1 << pixel.alpha.offset
    words[0] = [word | opaque for word in words[0]]
    low, high = ([[word >> shift & 0xFF for word in table] for table in words] for shift in (0, 8))
    shares = [[(band, table) for band, table in enumerate(half) if any(table)] for half in (low, high)]

    def pack(image: Image.Image) -> bytes:
        bands = image.split()
        halves = [
            reduce(ImageChops.add_modulo, [bands[band].point(table) for band, table in half])
            for half in shares
        ]
        return Image.merge("LA", halves).tobytes()

    return pack


def _whole_bytes(pixel: PixelFormat) -> Pack:
    letters = {pixel.red.offset: "R", pixel.green.offset: "G", pixel.blue.offset: "B"}
    order = "".join(letters.get(offset, "X") for offset in range(0, pixel.bits, 8))
    is_direct = order in ("RGB", "BGR", "RGBX", "BGRX", "XRGB", "XBGR") and not pixel.alpha.length

    def pack(image: Image.Image) -> bytes | bytearray:
        if is_direct:
            return image.tobytes("raw", order)
        packed = bytearray(b"\xff") * (image.width * image.height * len(order))
        for offset, letter in letters.items():
            packed[offset // 8 :: len(order)] = image.tobytes("raw", letter)
        return packed

    return pack
