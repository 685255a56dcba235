"""The display controllers as their data sheets describe them: bytes in, a picture out."""

import threading

from PIL import Image


class Chip:
    """It has luma's bus interface, so that it can stand where a bus would."""

    ARGUMENTS = ()

    def __init__(self):
        self.lock = threading.RLock()
        self.received = 0
        self.power_on()

    def power_on(self):
        self.is_on = False
        self.registers = {}
        self.pending = []

    def command(self, *values):
        with self.lock:
            self.received += len(values)
            for value in values:
                self.take_command(value)

    def data(self, values):
        with self.lock:
            self.received += len(values)
            for value in values:
                self.take_data(value)

    def cleanup(self):
        pass

    def take_command(self, value):
        self.pending.append(value)
        code, *arguments = self.pending
        if len(arguments) == dict(self.ARGUMENTS).get(code, 0):
            self.pending = []
            self.registers[code] = arguments
            if code in (0xAE, 0xAF):
                self.is_on = code == 0xAF
            self.obey(code, *arguments)


class Sh1106(Chip):
    COLUMNS = 132
    ARGUMENTS = tuple((code, 1) for code in (0x81, 0xA8, 0xAD, 0xD3, 0xD5, 0xD9, 0xDA, 0xDB))

    def power_on(self):
        super().power_on()
        self.memory = [bytearray(b"\x5a" * self.COLUMNS) for _ in range(8)]
        self.page = self.column = 0

    def obey(self, code, *arguments):
        if code < 0x10:
            self.column = self.column & 0xF0 | code
        elif code < 0x20:
            self.column = self.column & 0x0F | (code & 0x0F) << 4
        elif 0xB0 <= code < 0xB8:
            self.page = code & 7

    def take_data(self, value):
        self.memory[self.page][self.column] = value
        self.column += 1

    def picture(self):
        margin = (self.COLUMNS - 128) // 2
        with self.lock:
            lit = [self.memory[y // 8][x + margin] >> y % 8 & 1 for y in range(64) for x in range(128)]
        return Image.frombytes("1", (128, 64), bytes(lit), "raw", "1;8")


class Ssd1306(Sh1106):
    COLUMNS = 128
    ARGUMENTS = (*Sh1106.ARGUMENTS, (0x20, 1), (0x21, 2), (0x22, 2), (0x8D, 1))

    def obey(self, code, *arguments):
        if code == 0x21:
            self.column = arguments[0]
        elif code == 0x22:
            self.page = arguments[0]

    def take_data(self, value):
        if not {0x20, 0x21, 0x22} <= self.registers.keys():
            return  # The power came back in the middle of a picture.
        assert self.registers[0x20] == [0], "only horizontal addressing is modelled"
        super().take_data(value)
        (left, right), (top, bottom) = self.registers[0x21], self.registers[0x22]
        if self.column > right:
            self.column = left
            self.page = top if self.page == bottom else self.page + 1


class Ssd1322(Chip):
    """A command's arguments come as data."""

    def power_on(self):
        super().power_on()
        self.memory = [bytearray(b"\x5a" * 240) for _ in range(128)]
        self.code = None

    def take_command(self, value):
        self.code = value
        self.registers[value] = []
        if value in (0xAE, 0xAF):
            self.is_on = value == 0xAF
        elif value == 0x5C and not (self.registers.get(0x15) and self.registers.get(0x75)):
            self.code = None
        elif value == 0x5C:
            self.place, self.row = 2 * self.registers[0x15][0], self.registers[0x75][0]

    def take_data(self, value):
        if self.code is None:
            return  # The power came back in the middle of a command.
        if self.code != 0x5C:
            self.registers[self.code].append(value)
            return
        (left, right), (top, bottom) = self.registers[0x15], self.registers[0x75]
        self.memory[self.row][self.place] = value
        self.place += 1
        if self.place == 2 * (right + 1):
            self.place = 2 * left
            self.row = top if self.row == bottom else self.row + 1

    def picture(self):
        with self.lock:
            pairs = b"".join(row[56:184] for row in self.memory[:64])
        return Image.frombytes("L", (256, 64), bytes(17 * n for pair in pairs for n in divmod(pair, 16)))


class Max7219(Chip):
    """Sixteen chips in one shift register. Each latches its word when a transfer ends."""

    def __init__(self, block_orientation=-90, blocks_reversed=False):
        super().__init__()
        self.angle, self.is_reversed = block_orientation, blocks_reversed

    def power_on(self):
        self.chain = bytes(32)
        self.chips = [{0x0C: 0, 0x0B: 0, 0x09: 0xFF, 0x0F: 1} for _ in range(16)]

    @property
    def is_on(self):
        return all([chip[code] for code in (0x0C, 0x0B, 0x09, 0x0F)] == [1, 7, 0, 0] for chip in self.chips)

    def data(self, values):
        with self.lock:
            self.received += len(values)
            self.chain = (self.chain + bytes(values))[-32:]
            for chip, code, value in zip(self.chips[::-1], self.chain[::2], self.chain[1::2], strict=True):
                chip[code] = value

    def picture(self):
        image = Image.new("1", (64, 16))
        with self.lock:
            for number, chip in enumerate(self.chips):
                lit = bytes(chip.get(1 + x, 0x5A) >> y & 1 for y in range(8) for x in range(8))
                block = Image.frombytes("1", (8, 8), lit, "raw", "1;8").rotate(-self.angle)
                row, column = divmod(number, 8)
                image.paste(block, (8 * (7 - column if self.is_reversed else column), 8 * row))
        return image


CHIPS = {"ssd1322": Ssd1322, "ssd1306": Ssd1306, "ssd1309": Ssd1306, "sh1106": Sh1106, "max7219": Max7219}


def shows(chip, image):
    """Whether the chip is lit with exactly this image, in the sixteen greys that it has."""
    if image.mode == "L":
        image = image.point(lambda level: 17 * (level >> 4))
    picture = chip.picture()
    return chip.is_on and (picture.mode, picture.size, picture.tobytes()) == (
        image.mode,
        image.size,
        image.tobytes(),
    )
