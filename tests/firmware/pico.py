"""A Pico and what is wired to it, on a virtual clock. It runs on MicroPython and on CPython."""

import struct

TICKS = 1 << 30
BYTE_US = 87
DRIVE, SDA, SCL, BEAM, LAMP = 2, 4, 5, 6, 7
JUMPERS = {10: 1, 11: 2, 12: 4}
EIO = 5


class Module:
    def __init__(self, **names):
        for name, value in names.items():
            setattr(self, name, value)


class Tcs34725:
    """The chip's registers. The Pico's `light(us)` and `room_light` are counts at 4.8 ms and a gain of 4."""

    def __init__(self, pico):
        self.pico = pico
        self.is_connected = True
        self.power_up()

    def power_up(self):
        self.registers = bytearray(0x20)
        self.registers[0x01] = 0xFF
        self.registers[0x12] = 0x44
        self.powered_at = self.cycle_start = 0
        self.began_with = None
        """The lamp and the gain when this cycle began. A sample in which either changes is nonsense."""

    def writeto(self, address, data):
        self._transfer(address, len(data))
        assert bytes(data) == b"\xe6"
        self.registers[0x13] &= ~0x10

    def writeto_mem(self, address, command, data):
        self._transfer(address, 1 + len(data))
        assert command & 0x80 and len(data) == 1
        register = command & 0x1F
        if register == 0x00:
            rising = data[0] & ~self.registers[0]
            if rising & 0x01:
                self.powered_at = self.pico.us
            if rising & 0x02:
                assert self.pico.us - self.powered_at >= 2400, "AEN came too soon after PON"
                self.cycle_start = self.pico.us
                self.began_with = self._conditions()
        self.registers[register] = data[0]

    def readfrom_mem(self, address, command, size):
        self._transfer(address, 2 + size)
        assert command & 0x80
        register = command & 0x1F
        if command & 0x60 == 0x20:
            return bytes(self.registers[register : register + size])
        return bytes([self.registers[register]] * size)

    def _transfer(self, address, size):
        self.pico.wait(23 * (1 + size))
        if address != 0x29 or not self.is_connected:
            raise OSError(EIO)
        self.catch_up()

    def _conditions(self):
        return self.pico.levels.get(LAMP), (1, 4, 16, 60)[self.registers[0x0F] & 3]

    def catch_up(self):
        enable, steps = self.registers[0x00], 256 - self.registers[0x01]
        cycle = 2400 * (1 + steps)
        if enable & 0x03 == 0x03 and self.pico.us - self.cycle_start >= cycle:
            cycles = (self.pico.us - self.cycle_start) // cycle
            self.cycle_start += cycles * cycle
            is_lit, gain = self._conditions()
            light = self.pico.light(self.cycle_start - 1200 * steps) if is_lit else self.pico.room_light
            if cycles == 1 and self.began_with != (is_lit, gain):
                light = (999, 999, 0, 999)
            self.began_with = is_lit, gain
            counts = [min(round(count * gain * steps / 8), 1024 * steps, 0xFFFF) for count in light]
            self.registers[0x14:0x1C] = struct.pack("<4H", *counts)
            self.registers[0x13] |= 0x11 if enable & 0x10 and not self.registers[0x0C] else 0x01


class Uart:
    """With its transceiver: a line reaches the bus only if DE was high until its last bit."""

    def __init__(self, pico):
        self.pico = pico
        self.heard = b""
        self.sending = b""
        self.done_at = 0
        self.sent = []
        self.rxbuf = self.txbuf = 0

    def open(self, number, baud, tx, rx, txbuf, rxbuf, timeout):
        assert (number, baud, tx.number, rx.number, timeout) == (0, 115200, 0, 1, 0)
        self.rxbuf, self.txbuf = rxbuf, txbuf
        return self

    def hear(self, data):
        if not self.pico.levels.get(DRIVE):
            self.heard = (self.heard + data)[: self.rxbuf]

    def any(self):
        return len(self.heard)

    def read(self, size):
        data, self.heard = self.heard[:size], self.heard[size:]
        return data or None

    def write(self, data):
        assert self.pico.levels[DRIVE] and not self.sending and len(data) <= self.txbuf
        self.sending = data
        self.done_at = self.pico.us + BYTE_US * len(data)

    def txdone(self):
        return self.pico.us >= self.done_at - BYTE_US

    def release(self):
        if self.sending:
            self.sent.append(self.sending if self.pico.us >= self.done_at else self.sending[:-1])
            self.sending = b""


class Pin:
    IN, OUT, OPEN_DRAIN, PULL_UP, IRQ_FALLING, IRQ_RISING = 0, 1, 2, 1, 4, 8

    def __init__(self, pico, number, pull, value):
        self.pico = pico
        self.number = number
        self.pull = pull
        if value is not None:
            self.value(value)

    def value(self, level=None):
        if level is None:
            return 0 if self.number in self.pico.grounded or self.pull != Pin.PULL_UP else 1
        if self.number == LAMP:
            self.pico.sensor.catch_up()
        self.pico.levels[self.number] = int(level)
        if self.number == DRIVE and not level:
            self.pico.uart.release()
        return None

    def irq(self, handler, trigger, hard):
        assert (self.number, trigger, hard) == (BEAM, 12, True)
        self.pico.interrupt = lambda: handler(self)


class Pico:
    def __init__(self, address, light, ticks=0, room_light=(0, 0, 0, 0)):
        self.light = light
        self.room_light = room_light
        """What the sensor sees with the lamp off."""
        self.us = 0
        self.ticks = ticks
        self.grounded = {pin for pin, worth in JUMPERS.items() if address & worth}
        self.levels = {}
        self.edges = []
        """The beam's coming changes, in order: when, and whether it is then blocked."""
        self.interrupt = lambda: None
        self.sensor = Tcs34725(self)
        self.uart = Uart(self)
        self.watchdog_ms = None
        self.fed_at = 0
        self.memory = {0x40058000: 1 << 30}

    def wait(self, us):
        """Time passes, and interrupts happen, whatever the firmware is doing."""
        end = self.us + us
        while self.edges and self.edges[0][0] <= end:
            at, is_blocked = self.edges.pop(0)
            self.us = max(self.us, at)
            (self.grounded.add if is_blocked else self.grounded.discard)(BEAM)
            self.interrupt()
        self.us = end

    def roll(self, lights, blocked_from, blocked_to):
        """Starts a ball's passage: the light in each millisecond, and those in which the beam is blocked."""
        start = self.us
        self.light = lambda us: lights[max(0, min((us - start) // 1000, len(lights) - 1))]
        self.edges += [(start + int(1000 * blocked_from), True), (start + int(1000 * blocked_to), False)]

    def modules(self, sleep_us=None):
        """Stand-ins for `machine` and `time`."""
        pico = self

        class BoundPin(Pin):
            def __init__(self, number, mode=None, pull=None, value=None):
                super().__init__(pico, number, pull, value)

        machine = Module(
            Pin=BoundPin, I2C=self._i2c, UART=self.uart.open, WDT=self._watchdog, mem32=self.memory
        )
        time = Module(
            ticks_ms=lambda: (self.ticks + self.us // 1000) % TICKS,
            ticks_add=lambda ticks, delta: (ticks + delta) % TICKS,
            ticks_diff=lambda a, b: (a - b + TICKS // 2) % TICKS - TICKS // 2,
            sleep_us=sleep_us or self.wait,
            sleep_ms=lambda ms: self.wait(1000 * ms),
        )
        return {"machine": machine, "time": time}

    def _i2c(self, number, sda, scl, freq, timeout):
        assert (number, sda.number, scl.number) == (0, SDA, SCL) and freq <= 400_000
        return self.sensor

    def _watchdog(self, timeout):
        assert timeout <= 8388
        self.watchdog_ms = timeout
        return Module(feed=self._feed)

    def _feed(self):
        assert self.us - self.fed_at < 1000 * self.watchdog_ms, "The watchdog bit"
        self.fed_at = self.us
