"""One evening in the life of a board, however it was installed. Both guests take these steps."""

import csv
import json
import sys

from scoreboard.snooker import Ball
from scoreboard.system.paths import CONFIG, STICK_JOB
from tests.appliance import sticks
from tests.appliance.guest import wait_for
from tests.appliance.host import expect, expect_in, run
from tests.appliance.player import DATA, Player

NOTES = "The owner's own file.\n"


class Evening(Player):
    def service(self):
        user = self.guest.sh(f"stat -c %U /proc/{self.guest.service('MainPID')}").strip()
        expect("The board's user", user, "scoreboard")
        fed = self.guest.service("WatchdogTimestampMonotonic")
        wait_for("the watchdog to be fed", lambda: self.guest.service("WatchdogTimestampMonotonic") != fed)
        self.guest.sh(
            "cd /etc/systemd/system; systemd-analyze verify --recursive-errors=no scoreboard*.service"
        )
        expect_in(self.guest.sh("udevadm info /dev/ttyUSB0"), "ID_MM_DEVICE_IGNORE=1")
        self.guest.sh("seq 200 >/dev/console; for n in $(seq 60); do echo '<0>noise' >/dev/kmsg; done")
        self._see_scores()
        return (
            "runs as scoreboard and feeds the watchdog; the units verify; the console stays off the picture"
        )

    def frame(self):
        self._wait_until_ready()
        self._pot(0, 1, 7, 1, 7, 1, 6)
        self._press("NEXT")
        self._pot(1, 1, 5, 1, 4)
        self._press("FOUL")
        # The black's key answers "How many?", and the penalty goes to the other side.
        self._pot(0, 7)
        self._pot(0, 1, 7, 1, 2, 1, 3)
        self._press("NEXT")
        self._pot(1, *[1, 7] * 7, 2, 3, 4, 5, 6, 7)
        return f"a whole frame on the USB keypad, each score read from the framebuffer, ends {self._shown()}"

    def drop(self):
        self.guest.sh(f"install -o scoreboard /mnt/calibration.json {DATA}; systemctl restart scoreboard")
        self._wait_until_ready()
        self._press("NEXT")
        self._notes.scores = [0, 0]
        self._see_scores()
        for ball in (Ball.RED, Ball.BLUE):
            self._club.pocket.drop(ball)
            self._score(1, ball)
        return f"a red and a blue, from the firmware through the USB serial adapter, make it {self._shown()}"

    def fat_stick(self):
        files = {"notes.txt": NOTES, "players.csv": "name,rating\nZoë,1650\nBen,1400\n"}
        image = sticks.fat(self._club.scratch / "fat.img", files)
        self._download(image, "Safe to remove")
        stick = sticks.copy_from_fat(image)
        expect("The owner's file", (stick / "notes.txt").read_text(), NOTES)
        expect_in((stick / "Club/index.html").read_text(), "</html>")
        with (stick / "Club/frames.csv").open(encoding="utf-8-sig", newline="") as file:
            first = list(csv.reader(file))[1]
        expect_in(",".join(first), ",45,94,")
        (sheet,) = stick.rglob("*.snk")
        position = json.loads(run(sys.executable, "-m", "scoreboard", "replay", "--json", sheet))
        expect("The sheet, replayed", (position["frames"], position["scores"]), ([0, 1], self._notes.scores))
        names = sorted(path.name for path in (stick / "Club").rglob("*.*"))
        return f'"Safe to remove"; the sheet replays to the same score\n{" ".join(names)}'

    def roster(self):
        expect("Zoë, before anyone agreed", "Zoë" in self.guest.sh("scoreboard players"), False)
        self._agree_to("Use the new roster")
        wait_for("the roster", lambda: "Zoë" in self.guest.sh("scoreboard players"))
        self._see_scores()
        return "players.csv from that stick is taken once it is confirmed on the keys"

    def other_sticks(self):
        images = [make(self._club.scratch / f"{make.__name__}.img") for make in (sticks.exfat, sticks.ext4)]
        for image in images:
            self._download(image, "Safe to remove")
        self._download(sticks.blank(self._club.scratch / "blank.img"), "Unknown format")
        # This machine may be unable to mount them, so the guest does, with the job held off.
        self.guest.sh(f"systemctl mask --runtime {STICK_JOB}")
        for image in images:
            self._plug(image)
            copy = self.guest.sh(
                "mount -r /dev/sd? /media; cat /media/Club/matches/*/*.journal; umount /media"
            )
            expect("The journal's copy", copy, self.guest.sh(f"cat {DATA}/matches/*.journal"))
            self.guest.pull_stick(image)
        return 'unpartitioned exFAT and ext4 get the journal; a blank one gets "Unknown format"'

    def own_disk(self):
        image = sticks.fat(self._club.scratch / "own.img", {"config.txt": "\n"})
        self._plug(image)
        self.guest.sh(f"mount /dev/sd?1 /media; systemctl unmask --runtime {STICK_JOB}")
        self.guest.sh("systemctl start scoreboard-stick@$(basename /dev/sd?1)")
        expect("Its files", self.guest.sh("ls /media; umount /media").split(), ["config.txt"])
        self.guest.pull_stick(image)
        return "a USB disk that the system has mounted, as it would a boot disk, is left alone"

    def power_cut(self):
        self._pot(1, 1, 7, 1)
        before = self._shown()
        self._cut_power_and_start()
        self._see_scores()
        after = self._shown()
        self._wait_until_ready()
        self._press("UNDO")
        self._score(1, -1)
        self._pot(1, 1, 6)
        self.guest.sh("scoreboard check")
        return f"QEMU killed in mid-break at {before}; {after} after the reboot; UNDO and the break go on"

    def hang(self):
        stuck = self.guest.service("MainPID")
        self.guest.sh(f"kill -STOP {stuck}")
        wait_for("a new process", lambda: self.guest.service("MainPID") not in (stuck, "0"))
        self._wait_until_ready()
        expect_in(self.guest.sh("journalctl -b -u scoreboard"), "Watchdog timeout")
        self._pot(1, 1)
        return f"a frozen board is restarted by the watchdog, and plays on to {self._shown()}"

    def config_error(self):
        self.guest.sh(f"sed -i s/^game/gaem/ {CONFIG}; systemctl restart scoreboard")
        self._see("Config error")
        status = self.guest.service("StatusText")
        self.guest.sh(f"cp /mnt/config.toml {CONFIG}")
        self._see_scores()
        return f"shown on the screen until the file is mended\n{status}"

    def doctor(self):
        return f"finds nothing to fix\n{self.guest.sh('COLUMNS=100 scoreboard doctor')}"

    def _plug(self, image):
        self.guest.plug_stick(image)
        wait_for("the stick", lambda: "usb" in self.guest.sh("ls /dev/disk/by-id || true"))
        self.guest.sh("udevadm settle")
