"""The two ways to reach a node: the RS-485 bus, and its own USB port."""

import select
import sys
import time

from machine import UART, Pin

import pins

BAUD = 115_200
LONGEST_POLL = 64
STRAY_BYTES = 2  # A transceiver may glitch as it lets go of the bus.
TURNAROUND_US = 500


class Listener:
    """Finds the lines in what is heard. It keeps only the last few bytes, so noise takes no memory."""

    def __init__(self) -> None:
        self._heard = b""

    def hear(self, data: bytes) -> bytes:
        """Returns the line that has just ended, if any. The bus has moved on from any earlier one."""
        lines = (self._heard + data)[-LONGEST_POLL:].split(b"\n")
        self._heard = lines[-1]
        return lines[-2] if len(lines) > 1 and len(lines[-1]) <= STRAY_BYTES else b""


class Bus:
    def __init__(self, address: int) -> None:
        self.address = address
        self._drive = Pin(pins.DRIVE, Pin.OUT, value=0)
        # The transceiver lets RX float while it sends.
        rx = Pin(pins.RX, Pin.IN, Pin.PULL_UP)
        # The buffer holds the longest answer, so that a write never waits.
        self._uart = UART(0, BAUD, tx=Pin(pins.TX), rx=rx, txbuf=640, rxbuf=1024, timeout=0)
        self._listener = Listener()
        self._is_sending = False

    def receive(self) -> bytes:
        if self._is_sending and self._uart.txdone():
            self.release()
        # Asking for more than is waiting would block for as long as another node talks.
        waiting = self._uart.any()
        line = self._listener.hear(self._uart.read(waiting) or b"") if waiting else b""
        return b"" if self._is_sending else line

    def send(self, line: bytes) -> None:
        time.sleep_us(TURNAROUND_US)
        self._is_sending = True
        self._drive.value(1)
        self._uart.write(line)

    def release(self) -> None:
        # Older MicroPython reports `txdone` while the last byte is still on its way out.
        time.sleep_us(100)
        self._drive.value(0)
        self._is_sending = False


class Usb:
    def __init__(self, address: int) -> None:
        self.address = address
        self._port = select.poll()
        self._port.register(sys.stdin, select.POLLIN)
        self._listener = Listener()

    def receive(self) -> bytes:
        data = b""
        while len(data) < LONGEST_POLL and self._port.poll(0):
            byte = sys.stdin.buffer.read(1)
            if not byte:
                break
            data += byte
        return self._listener.hear(data) if data else b""

    def send(self, line: bytes) -> None:
        sys.stdout.buffer.write(line)
