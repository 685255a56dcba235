"""The steps of an owner who has only a laptop and a stick. The Arm guest takes them.

The test's shell watches these steps, and does no part of the owner's work but to edit the boot partition.
"""

import json
import shlex

from scoreboard.system import card
from scoreboard.system.paths import BOOT, CONFIG, CURRENT, OUTCOME, PROGRAM, PROVEN
from tests.appliance import laptop, payload, sticks
from tests.appliance.guest import INSTALL_PATIENCE, wait_for
from tests.appliance.host import expect, expect_in
from tests.appliance.player import DATA, Player

WELCOME = f"{DATA}/phones/welcome.json"
DOWNLOAD = "download.img"
"""The stick from which the second card is restored."""


def wait_for_first_boot(guest):
    """Gives the report on the card, once the first boot's job has ended."""
    wait_for("cloud-init", lambda: "result.json" in guest.sh("ls /run/cloud-init"), INSTALL_PATIENCE)
    job = "ls /run/systemd/transient"
    wait_for("the first boot", lambda: "scoreboard-first-boot" not in guest.sh(job), INSTALL_PATIENCE)
    return report(guest)


def report(guest):
    return guest.sh(f"cat {BOOT / card.REPORT}").strip()


def welcome_pages(guest):
    """Gives the titles that the screen should show before play. The first has the PIN."""
    return [title for title, _ in json.loads(guest.sh(f"cat {WELCOME}"))["pages"]]


class NoShell(Player):
    def first_boot(self):
        config = payload.CONFIG + payload.NO_LIMITS
        self.guest.insert(laptop.prepare_card(self._club.scratch, "first-card", config))
        self._club.power_on()
        said = wait_for_first_boot(self.guest)
        expect_in(said, "Installed version")
        expect("The bundle, on the card", card.BUNDLE in self.guest.sh(f"ls {BOOT}"), False)
        self.guest.sh("id steward; test -e /etc/imager-was-here; readlink /etc/localtime | grep London")
        self._notes.host_name = self.guest.sh("uname -n").strip()
        expect_in(self._notes.host_name, "scoreboard-")
        seconds = float(self.guest.sh("cat /proc/uptime").split()[0])
        return (
            f'{self.guest.describe()}\n"{said}", {seconds:.0f} s after the power by the guest\'s clock; '
            f"it is called {self._notes.host_name}, and Imager's user, time zone and command took effect"
        )

    def welcome(self):
        self._read_new_pin()
        return "the monitor shows the new PIN until NEXT, and then the score"

    def bad_bundle(self):
        whole, before = laptop.later_bundle(self._club.scratch, "newer"), self._versions()
        middle = len(whole) // 2
        altered = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
        for name, content in (("cut.bundle", whole[:middle]), ("altered.bundle", altered)):
            self._download(self._stick_with(name, content), f"Safe to remove. {name} is cut short")
        expect("Bundles on offer", self.guest.sh(f"find {DATA} -size +1000k"), "")
        expect("The versions", self._versions(), before)
        self._pot(1, 1, 7)
        return (
            f"one cut short and one with a changed bit are named and refused; play goes on to {self._shown()}"
        )

    def cut_while_building(self):
        before = self._versions()
        self._start_upgrade("newer")
        half_built = f"ls -d {PROGRAM}/venv-*/lib/*/site-packages/PIL"
        wait_for("pip", lambda: len(self.guest.sh(half_built).split()) > 1, INSTALL_PATIENCE)
        self._cut_power_and_start()
        self._play_on_with(before)
        return (
            f"QEMU killed while pip unpacks; the old version plays on to {self._shown()}\n{self._outcome()}"
        )

    def stick_upgrade(self):
        self._start_upgrade("newer")
        self._pot(1, 1)
        kept = self._kept()
        wait_for("the upgrade", lambda: not self._outcome().startswith("Upgrading"), INSTALL_PATIENCE)
        expect_in(self._outcome(), "Upgraded to")
        self.guest.sh(f"grep -q 'A newer version' {PROVEN}/lib/*/*/{payload.PATCHED}")
        expect("The config and the matches", self._kept(), kept)
        self._wait_until_ready()
        self._pot(1, 7)
        return (
            f'"{self._outcome()}", with a pot scored meanwhile; the new version plays on to {self._shown()}'
        )

    def cut_at_change_over(self):
        before = self._versions()
        self._start_upgrade("broken")
        # The moment lasts only seconds, so the guest watches for it.
        self.guest.sh(f"while [ {CURRENT} -ef {PROVEN} ] && grep -q ^Upgrading {OUTCOME}; do sleep 0.3; done")
        expect_in(self._outcome(), "Upgrading")
        self._cut_power_and_start()
        self.guest.sh(f"test ! {CURRENT} -ef {PROVEN}")
        self._play_on_with(before)
        return (
            f"QEMU killed just after a version that cannot start was put in service; the old one comes back, "
            f"and plays on to {self._shown()}\n{self._outcome()}"
        )

    def card_files(self):
        old_pin, edited = self._notes.pin, self.guest.sh(f"cat {BOOT / card.CONFIG}") + "menu = 25\n"
        self.guest.sh(
            f"cd {BOOT}; printf %s {shlex.quote(edited)} >{card.CONFIG}; touch {card.NEW_PIN}.txt; sync"
        )
        self._cut_power_and_start()
        self._wait_for_boot_job(is_playing=False)
        self._read_new_pin()
        expect("The PIN is new", self._notes.pin != old_pin, True)
        expect("The config in force", self.guest.sh(f"cat {CONFIG}"), edited)
        expect("The host name", self.guest.sh("uname -n").strip(), self._notes.host_name)
        return "a config edited on the boot partition is used, and a file there gets a new PIN shown"

    def last_download(self):
        image = sticks.fat(self._club.scratch / DOWNLOAD, {})
        self._download(image, "Safe to remove")
        stick = sticks.copy_from_fat(image)
        expect_in((stick / "Club/doctor.txt").read_text(), "scoreboard")
        for file in stick.rglob("*.*"):
            expect(
                f"The PIN, in {file.name}",
                file.is_file() and self._notes.pin.encode() in file.read_bytes(),
                False,
            )
        return f"the download at {self._shown()} has the doctor's report, and no file has the PIN"

    def _read_new_pin(self):
        (title,) = welcome_pages(self.guest)
        self._see(title)
        self._notes.pin = title.removeprefix("PIN ")
        self._wait_for_keypad()
        self._press("NEXT")
        self._see_scores()

    def _stick_with(self, name, content):
        return sticks.fat(self._club.scratch / "bundle.img", {name: content})

    def _start_upgrade(self, version):
        content = laptop.later_bundle(self._club.scratch, version)
        self._download(self._stick_with("scoreboard.bundle", content), "Safe to remove")
        self._agree_to("Upgrade to")
        wait_for("the upgrade to begin", lambda: self._outcome().startswith("Upgrading"))

    def _play_on_with(self, versions):
        """Checks that the boot took back an upgrade and left these versions, and then scores."""
        self._wait_for_boot_job()
        expect("The versions", self._versions(), versions)
        expect("What the upgrade left behind", self._leftovers(), [])
        expect_in(self._outcome(), "Not upgraded")
        self._pot(1, 1, 7)

    def _wait_for_boot_job(self, is_playing=True):
        ended = "systemctl show --value --property=ExecMainExitTimestampMonotonic scoreboard-boot"
        wait_for("the job at boot", lambda: int(self.guest.sh(ended)), INSTALL_PATIENCE)
        if is_playing:
            self._wait_until_ready()
            self._see_scores()

    def _outcome(self):
        return self.guest.sh(f"cat {OUTCOME} 2>&- || true").strip()

    def _versions(self):
        return self.guest.sh(f"readlink -f {CURRENT} {PROVEN}")

    def _leftovers(self):
        """Lists the large files of an upgrade, and any version but the one in use."""
        found = self.guest.sh(f"find /var/tmp {OUTCOME.parent} {DATA} -size +1000k; ls -d {PROGRAM}/venv-*")
        return sorted(set(found.split()) - set(self._versions().split()))
