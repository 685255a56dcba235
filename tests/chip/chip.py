"""The emulator's process, with MicroPython and the firmware's own files in its flash."""

import json
import subprocess
import sys
from pathlib import Path

from tests.chip.toolchain import LIBRARIES, MICROPYTHON, TOOLS

FLASH_BYTES = 2048 * 1024
BLOCK_BYTES = 4096
FILE_BLOCKS = 352
"""MicroPython keeps its files in this many blocks at the end of a Pico's flash."""


def flash_image(firmware):
    sys.path.append(str(LIBRARIES))
    from littlefs import LittleFS

    files = LittleFS(block_size=BLOCK_BYTES, block_count=FILE_BLOCKS, prog_size=256, disk_version=0x20000)
    for source in sorted(firmware.glob("*.py")):
        with files.open(source.name, "wb") as copy:
            copy.write(source.read_bytes())
    program = MICROPYTHON.read_bytes().ljust(FLASH_BYTES - BLOCK_BYTES * FILE_BLOCKS, b"\xff")
    return program + files.context.buffer


class Chip:
    def __init__(self, firmware, address, folder):
        (folder / "flash.bin").write_bytes(flash_image(firmware))
        command = [
            "node",
            Path(__file__).with_name("emulator.mjs"),
            TOOLS,
            folder / "flash.bin",
            str(address),
        ]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.seen = {"now": 0.0}
        """What the emulator has measured so far. Times are in seconds."""

    @property
    def now(self):
        return self.seen["now"]

    def tell(self, *command):
        print(json.dumps(command), file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        assert answer, "The emulator stopped"
        return json.loads(answer)

    def run(self, seconds, poll=b""):
        """What the node sends on the bus. With a poll, this returns as soon as the node has answered."""
        self.seen = self.tell("run", seconds, poll.hex())
        assert not self.seen["console"], f"The firmware printed: {self.seen['console']}"
        return bytes.fromhex(self.seen["sent"])

    def close(self):
        self._process.communicate()
