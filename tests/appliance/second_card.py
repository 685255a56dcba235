"""The first card has died, and a blank one goes into a board with a matrix of keys and an OLED."""

import shlex
from contextlib import suppress

from scoreboard.model.inputs import Key
from scoreboard.system import paths
from scoreboard.system.paths import BOOT_CONFIG, OUTCOME, PROVEN
from scoreboard.upkeep.requests import BUSY
from tests.appliance import header, laptop, reading, sticks
from tests.appliance.guest import INSTALL_PATIENCE, Stopped, wait_for
from tests.appliance.host import Failure, expect, expect_in
from tests.appliance.no_shell import DOWNLOAD, wait_for_first_boot, welcome_pages
from tests.appliance.payload import NO_LIMITS, PAGE_BUNDLE, PATCHED, RACK
from tests.appliance.player import DATA
from tests.appliance.wired import INSIDE, MATRIX, Wired
from tests.devices.chips import CHIPS

CONFIG = (
    '[board]\nname = "Club"\ngame = "international"\n[keys]\nwiring = "matrix"\n[[panel]]\ntype = "ssd1322"\n'
)
DIGITS = dict(zip("1234567890", [*map(Key, range(1, 8)), Key.FREE, Key.AGAIN, Key.REPLACE], strict=True))


class SecondCard(Wired):
    def blank_card(self):
        self.guest.cut_power()
        self.guest.insert(laptop.prepare_card(self._club.scratch, "second-card", CONFIG + NO_LIMITS, "--web"))
        self._club.power_on()
        with suppress(Stopped, ConnectionError):
            said = wait_for_first_boot(self.guest)
            expect_in(said, "Installed version")
            wait_for("the board to restart itself", lambda: self.guest.sh("true"))
        self.guest.cut_power()
        self._club.power_on()
        expect_in(self.guest.sh(f"cat {BOOT_CONFIG}"), "\ndtparam=spi=on")
        name = self.guest.sh("uname -n").strip()
        expect_in(name, "scoreboard-")
        expect("Its name is the first card's", name == self._club.notes.host_name, False)
        return f"{name} installs, turns on SPI, and restarts itself"

    def oled_welcome(self):
        self._watch([0, 0])
        titles = welcome_pages(self.guest)
        for title in titles:
            self._see(title)
            self._tap(Key.NEXT)
        pin = titles[0].removeprefix("PIN ")
        expect("Its PIN is the first card's", pin == self._club.notes.pin, False)
        self._club.notes.pin = pin
        self._wait_until_ready()
        return "the OLED shows a PIN of its own and the pages' address, each until NEXT on the matrix"

    def restore(self):
        self._watch(self._club.notes.scores)
        image = self._club.scratch / DOWNLOAD
        journals = [file.read_text() for file in sorted(sticks.copy_from_fat(image).rglob("*.journal"))]
        self.guest.plug_stick(image)
        self._see("Restore Club?")
        self._tap(Key.RED, *(DIGITS[digit] for digit in self._club.notes.pin), Key.NEXT)
        outcome = wait_for("the restore", self._final_outcome)
        self.guest.pull_stick(image)
        self._wait_until_ready()
        if not journals or not self.guest.sh(f"cat {DATA}/matches/*.journal").startswith("".join(journals)):
            raise Failure("The journals are not the download's")
        expect_in(self.guest.sh("scoreboard players"), "Zoë")
        self._pot(1, 1, 7)
        return f"the journal and the roster are back, and play goes on to {self._shown()}\n{outcome}"

    def phone(self):
        self._watch(self._club.notes.scores)
        self.guest.sh(f"python3 {INSIDE}/phone.py pair {self._club.notes.pin}")
        self.guest.sh(f"python3 {INSIDE}/phone.py tap B RED")
        self._scores[1] += 1
        self._wait_until_ready()
        expect_in(self.guest.sh(f"python3 {INSIDE}/phone.py get /records/"), "</html>")
        return f"a phone pairs with the PIN, scores to {self._shown()}, and reads the records"

    def page_upgrade(self):
        self._watch(self._club.notes.scores)
        outcome = self._send(f"/mnt/{PAGE_BUNDLE}")
        expect_in(outcome, "Upgraded to")
        self.guest.sh(f"grep -q 'A newer version' {PROVEN}/lib/*/*/{PATCHED}")
        self._pot(1, 7)
        return f'"{outcome}", from the owner\'s page; the new version plays on to {self._shown()}'

    def camera(self):
        self._watch(self._club.notes.scores)
        config = self.guest.sh(f"cat {paths.CONFIG}")
        self._send_settings(f'{config}\n[camera]\nenabled = true\nsource = "/mnt/{RACK}"\n')
        doctor = "COLUMNS=200 scoreboard doctor | grep 'it is sure of' || true"
        sight = wait_for("the camera to read the table", lambda: self.guest.sh(doctor), INSTALL_PATIENCE)
        expect_in(sight, "sure of 22 balls")
        self._pot(1, 1)
        free = self.guest.sh("awk '/MemAvailable/ {print int($2 / 1024)}' /proc/meminfo").strip()
        expect("Processes killed for memory", self.guest.sh("grep oom_kill /proc/vmstat"), "oom_kill 0\n")
        self._send_settings(config)
        expect("The camera", self.guest.sh(f"systemctl is-active {paths.CAMERA_SERVICE}", None), "inactive\n")
        return (
            "settings from the owner's page turn the camera on and off, with no network; it reads a rack, "
            f"with {free} MB free beside the board and the pages"
        )

    def _send_settings(self, config):
        self.guest.sh(f"printf %s {shlex.quote(config)} >/run/config.toml")
        expect("The outcome", self._send("/run/config.toml"), "The new settings are in use")

    def _send(self, file):
        """Gives a file to the owner's page, and returns the outcome once the board plays again."""
        phone, pin = f"python3 {INSIDE}/phone.py", self._club.notes.pin
        self.guest.sh(f"rm -f {OUTCOME}; {phone} pair {pin}")
        expect_in(self.guest.sh(f"{phone} send {file} {pin}"), "The board has the file")
        outcome = wait_for("root to finish", self._final_outcome, INSTALL_PATIENCE)
        self._wait_until_ready()
        return outcome

    def _final_outcome(self):
        outcome = self.guest.sh(f"cat {OUTCOME} 2>&- || true")
        return "" if outcome in BUSY.values() else outcome

    def _watch(self, scores):
        """Follows the OLED from the start of this boot, since the board has set it up already."""
        self._keys, self._scores = MATRIX, scores
        self._oled = self._oled or header.Oled(self.guest, CHIPS["ssd1322"]())

    def _see(self, text):
        wait_for(f'the OLED to say "{text}"', lambda: reading.oled_shows(self.picture(), text))

    def _tap(self, *keys):
        for key in keys:
            header.pulse(self.guest, *self._contact(key), seconds=0.3)
            self.guest.sh("sleep 0.3")
