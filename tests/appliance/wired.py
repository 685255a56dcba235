"""The installed board on the kernel's GPIO and SPI, through the real lgpio, spidev and gpiozero.

Each step starts the board afresh, so any may run alone, and gives a line about what it saw.
"""

import json
import shlex

from scoreboard.config.settings import Buzzer, Keys, Panel, Pockets
from scoreboard.model.inputs import Key
from scoreboard.system.paths import CONFIG, CURRENT, PLAYING, STICK_JOB
from tests.appliance import header, reading
from tests.appliance.guest import wait_for
from tests.appliance.host import Failure, expect, expect_in
from tests.appliance.payload import NO_LIMITS
from tests.devices.chips import CHIPS

INSIDE = "/mnt/inside"
DATA = "/var/lib/scoreboard/wired"
PYTHON = f"cd /tmp; {CURRENT}/bin/python"
MATRIX, DIRECT = Keys("matrix"), Keys("direct")
FIVE_ROWS = Keys("matrix", rows=(*MATRIX.rows, 15))
BEAMS = Pockets().pins
BALLS = 25


class Wired:
    def __init__(self, club):
        self._club, self.guest = club, club.guest
        self._oled = None

    def picture(self):
        return self._oled and self._oled.picture()

    def keys(self):
        heard = self._listen("keys")
        for (wiring, keys), count in zip(heard.items(), (16, 20, 16, 20), strict=True):
            expect(f"The keys heard, {wiring}", keys, list(range(1, count + 1)))
        expect("Shorted outputs", sum(line.shorts for line in header.lines(self.guest)), 0)
        return f"every key is heard once, through bouncing contacts: {', '.join(heard)}"

    def direct(self):
        self._play(DIRECT)
        self._pot(0, 1, 7, 1, 6)
        return f"the service scores {self._shown()} from keys on their own pins"

    def oled(self):
        self._play(MATRIX)
        self._pot(0, 1, 7, 1, 5)
        self._press(Key.NEXT, self._has_sounded())
        self._pot(1, 1, 7, 1, 2, 1, 6)
        expect("The clock", self._oled.speeds, {8_000_000})
        reset = header.lines(self.guest)[Panel().reset].low_for // 1000
        expect(f"A reset of {reset} ms is long enough", reset >= 100, True)
        return (
            f"a 4 by 4 matrix scores {self._shown()}, each score decoded from an SSD1322's "
            f"{self._oled.received:,} bytes at 8 MHz, after a reset of {reset} ms"
        )

    def small_oled(self):
        self._play(MATRIX, panel="sh1106")
        self._pot(0, 1, 7, 1, 4)
        expect("The clock", self._oled.speeds, {4_000_000})
        return f"{self._shown()} is decoded from an SH1106's bytes at 4 MHz"

    def five_rows(self):
        self._start(FIVE_ROWS)
        # A board with side keys opens on the lesson, where the scores are small.
        wait_for("the lesson", lambda: reading.oled_shows(self.picture(), "Your button, then FOUL"))
        self._pot(0, 1, 7, 1, 3)
        shown = self._shown()
        self._press(Key.B, self._has_sounded())
        self.guest.sh("systemctl stop scoreboard")
        header.switch(self.guest, *self._contact(Key.CLOCK), True)
        report = self.guest.sh(f"COLUMNS=200 scoreboard doctor --data {DATA}", None)
        header.switch(self.guest, *self._contact(Key.CLOCK), False)
        expect_in(report, "opened with LGPIOFactory")
        expect_in(report, "held down: CLOCK\n")
        return f"a 5 by 4 matrix scores {shown}, and B is answered; the doctor names a stuck CLOCK"

    def buzzer(self):
        rises = {}
        for kind in ("active", "passive"):
            self._play(MATRIX, buzzer=kind)
            before = self._resting_buzzer()
            self._pot(0, 1)
            wait_for("a sound", lambda before=before: self._buzzer().rises > before.rises)
            rises[kind] = self._resting_buzzer().rises - before.rises
        expect("An active buzzer's pulses", rises["active"], 1)
        # lgpio makes the wave in software, and an emulated processor cannot keep up the pitch.
        expect("A passive buzzer gets a wave", rises["passive"] > 1, True)
        return f"a pot is 1 pulse if active, or {rises['passive']} cycles if passive; at rest, no writes"

    def beams(self):
        expect("The pockets of the balls", self._listen(f"beams {BALLS}"), [1] * BALLS)
        return f"{BALLS} of {BALLS} balls of 12 ms are counted, while Python is held up for 250 ms at a time"

    def busy_pin(self):
        self._start_on_busy_pin(MATRIX.columns[-1])
        self._pot(0, 1, 4)
        return f"a key's busy pin is named; once it is freed, the same process scores {self._shown()}"

    def retried_start(self):
        process = self._start_on_busy_pin(BEAMS[-1])
        self._pot(0, 1)
        for pin, ball in ((BEAMS[0], 7), (BEAMS[-1], 1)):
            self._drop(pin)
            self._pot(0, ball)
        expect("The board's process", self.guest.service("MainPID"), process)
        return f"after starts that failed at the last beam, beams and keys both work, to {self._shown()}"

    def dead_thread(self):
        drop_in = "/run/systemd/system/scoreboard.service.d/fault.conf"
        self.guest.sh(f"install -D {INSIDE}/fault/fault.conf {drop_in}; systemctl daemon-reload")
        self._play(MATRIX, pockets="beams")
        self._pot(0, 1, 7)
        deaf = self.guest.service("MainPID")
        self.guest.sh(f"kill -USR1 {deaf}; sleep 1")
        header.pulse(self.guest, BEAMS[0])
        wait_for("the OLED to say so", lambda: reading.oled_shows(self.picture(), "Keys failed"))
        wait_for("a new process", lambda: self.guest.service("MainPID") not in (deaf, "0"))
        wait_for("the board to play", lambda: self.guest.service("StatusText") == PLAYING)
        # The board heard that ball before the thread died, and is still asking which it was.
        self._pot(0, 1)
        return f'lgpio\'s thread dies: "Keys failed", and a new process plays on to {self._shown()}'

    def udev_rules(self):
        rule = 'SUBSYSTEM=="tty", ATTRS{idVendor}=="0403", GROUP="plugdev"'
        self.guest.sh(
            f"mkdir -p /run/udev/rules.d; echo '{rule}' >/run/udev/rules.d/99-other.rules; "
            "udevadm control --reload; udevadm trigger --settle --action=add /dev/ttyUSB0"
        )
        expect("The adapter's group", self.guest.sh("stat -c %G /dev/ttyUSB0"), "dialout\n")
        self.guest.sh(f"systemctl mask --runtime {STICK_JOB}")
        for product, is_stick in (("0003", False), ("000f", False), ("0030", True)):
            facts = self.guest.sh(f"{INSIDE}/gadget.sh 2e8a {product}")
            expect(f"A download to 2e8a:{product}", "scoreboard-stick@" in facts, is_stick)
        self.guest.sh(f"systemctl unmask --runtime {STICK_JOB}")
        return "the adapter stays in dialout; of vendor 2e8a's disks, only the boot loaders get no download"

    def _stop(self):
        self.guest.sh(f"systemctl stop scoreboard; test -e {header.FOLDER} || {INSIDE}/set_up.sh")
        self._oled = None

    def _listen(self, words):
        self._stop()
        return json.loads(self.guest.sh(f"{PYTHON} {INSIDE}/listen.py {words}"))

    def _start(self, keys, panel="ssd1322", buzzer="active", pockets="none"):
        self._stop()
        rows = f"rows = {list(keys.rows)}" if keys.wiring == "matrix" else ""
        config = (
            f'[board]\ngame = "international"\ndata = "{DATA}"\n[keys]\nwiring = "{keys.wiring}"\n{rows}\n'
            f'[buzzer]\ntype = "{buzzer}"\n[[panel]]\ntype = "{panel}"\n[pockets]\ntype = "{pockets}"\n'
        )
        header.forget_bus(self.guest)
        self._keys, self._scores, self._oled = keys, [0, 0], header.Oled(self.guest, CHIPS[panel]())
        self.guest.sh(f"echo {shlex.quote(config + NO_LIMITS)} >{CONFIG}; rm -rf {DATA}")
        self.guest.sh("systemctl start scoreboard")

    def _play(self, keys, **parts):
        self._start(keys, **parts)
        self._wait_until_ready()

    def _start_on_busy_pin(self, pin):
        """Frees the pin once the board has tried again, and gives the process that then plays."""
        self._stop()
        hold = f"import lgpio, time; lgpio.gpio_claim_input(lgpio.gpiochip_open(0), {pin}); time.sleep(9999)"
        self.guest.sh(f"systemd-run --collect --unit=holder --working-directory=/tmp python3 -c '{hold}'")
        try:
            wait_for("the pin to be taken", lambda: "|lg" in self.guest.sh("cat /sys/kernel/debug/gpio"))
            self._start(MATRIX, pockets="beams")
            expect_in(self.guest.service("StatusText"), f"cannot use GPIO {pin} ('GPIO busy')")
            process = self.guest.service("MainPID")
            wait_for("the OLED to say so", lambda: reading.oled_shows(self.picture(), "Cannot start"))
            resets = header.lines(self.guest)[Panel().reset].rises
            wait_for("another try", lambda: header.lines(self.guest)[Panel().reset].rises > resets)
        finally:
            self.guest.sh("systemctl stop holder")
        self._wait_until_ready()
        expect("The board's process", self.guest.service("MainPID"), process)
        return process

    def _wait_until_ready(self):
        wait_for("the board to play", lambda: self.guest.service("StatusText") == PLAYING)
        wait_for(f"the OLED to show {self._scores}", self._shows_scores)

    def _contact(self, key):
        if self._keys.wiring == "direct":
            return self._keys.pins[key.value - 1], header.GROUND
        row, column = divmod(key.value - 1, 4)
        return self._keys.rows[row], self._keys.columns[column]

    def _press(self, key, has_answered):
        header.switch(self.guest, *self._contact(key), True)
        try:
            wait_for(f"an answer to {key.name}, from or to {self._scores}", has_answered)
        finally:
            header.switch(self.guest, *self._contact(key), False)
        self.guest.sh("sleep 0.2")

    def _pot(self, side, *balls):
        for ball in balls:
            self._scores[side] += ball
            self._press(Key(ball), self._shows_scores)

    def _drop(self, pin):
        has_sounded = self._has_sounded()
        header.pulse(self.guest, pin)
        wait_for("the board to ask which ball", has_sounded)

    def _shows_scores(self):
        return reading.oled_scores(self.picture()) == tuple(self._scores)

    def _shown(self):
        return "{}-{}".format(*wait_for("a score", lambda: reading.oled_scores(self.picture())))

    def _buzzer(self):
        return header.lines(self.guest)[Buzzer().pin]

    def _resting_buzzer(self):
        self.guest.sh("sleep 1")
        before = self._buzzer()
        self.guest.sh("sleep 1")
        if before.level or self._buzzer() != before:
            raise Failure(f"The buzzer is not at rest: {before}, and then {self._buzzer()}")
        return before

    def _has_sounded(self):
        before = self._resting_buzzer().rises
        return lambda: self._buzzer().rises > before
