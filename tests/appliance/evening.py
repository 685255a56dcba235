"""One evening in the life of a board. Each step builds on the last, and gives a line about what it saw."""

import csv
import json
import re
import sys

from scoreboard.snooker import Ball
from scoreboard.system.paths import PLAYING, STICK_JOB
from tests.appliance import reading, sticks
from tests.appliance.guest import wait_for
from tests.appliance.host import expect, expect_in, run
from tests.appliance.payload import PATCHED
from tests.appliance.pocket import Pocket

INSTALL = "/mnt/clone/hardware/install.sh"
CONFIG = "/etc/scoreboard/config.toml"
DATA = "/var/lib/scoreboard"
KEYS = {"NEXT": "kp_enter", "FOUL": "kp_subtract", "UNDO": "kp_decimal", "MENU": "kp_0"}
NOTES = "The owner's own file.\n"


class Evening:
    def __init__(self, guest, scratch):
        self.guest, self._scratch = guest, scratch
        self._pocket = Pocket()
        self._scores = [0, 0]
        self._pin = ""

    def picture(self):
        return self.guest.screen()

    def boot(self):
        self._power_on()
        expect("Network devices", self.guest.sh("ls /sys/class/net").split(), ["lo"])
        system = self.guest.sh('. /etc/os-release; echo "$PRETTY_NAME"; systemctl --version; python3 -V')
        lines = system.splitlines()
        return f"{lines[0]}, {lines[1].split(' (')[0]}, {lines[-1]}, no network device"

    def install(self):
        output = self.guest.sh(f"{INSTALL} --config /mnt/config.toml --wheels /mnt/wheels")
        expect_in(output, "Not a Raspberry Pi. Skipping")
        self._pin = re.search("PIN is ([0-9]+)", output)[1]
        self._see_scores()
        return f"the installer says\n{output}"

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
        self._scores = [0, 0]
        self._see_scores()
        for ball in (Ball.RED, Ball.BLUE):
            self._pocket.drop(ball)
            self._scores[1] += ball
            self._see_scores()
        return f"a red and a blue, from the firmware through the USB serial adapter, make it {self._shown()}"

    def fat_stick(self):
        files = {"notes.txt": NOTES, "players.csv": "name,rating\nZoë,1650\nBen,1400\n"}
        image = sticks.fat(self._scratch / "fat.img", files)
        self._download(image, "Safe to remove")
        stick = sticks.copy_from_fat(image)
        expect("The owner's file", (stick / "notes.txt").read_text(), NOTES)
        expect_in((stick / "Club/index.html").read_text(), "</html>")
        with (stick / "Club/frames.csv").open(encoding="utf-8-sig", newline="") as file:
            first = list(csv.reader(file))[1]
        expect_in(",".join(first), ",45,94,")
        (sheet,) = stick.rglob("*.snk")
        position = json.loads(run(sys.executable, "-m", "scoreboard", "replay", "--json", sheet))
        expect("The sheet, replayed", (position["frames"], position["scores"]), ([0, 1], self._scores))
        names = sorted(path.name for path in (stick / "Club").rglob("*.*"))
        return f'"Safe to remove"; the sheet replays to the same score\n{" ".join(names)}'

    def roster(self):
        expect("Zoë, before anyone agreed", "Zoë" in self.guest.sh("scoreboard players"), False)
        self._press("MENU")
        for key in (1, *map(int, self._pin), "NEXT"):
            self._press(key)
        wait_for("the roster", lambda: "Zoë" in self.guest.sh("scoreboard players"))
        self._see_scores()
        return "players.csv from that stick is taken once it is confirmed on the keys"

    def other_sticks(self):
        images = [make(self._scratch / f"{make.__name__}.img") for make in (sticks.exfat, sticks.ext4)]
        for image in images:
            self._download(image, "Safe to remove")
        self._download(sticks.blank(self._scratch / "blank.img"), "Unknown format")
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
        image = sticks.fat(self._scratch / "own.img", {"config.txt": "\n"})
        self._plug(image)
        self.guest.sh(f"mount /dev/sd?1 /media; systemctl unmask --runtime {STICK_JOB}")
        self.guest.sh("systemctl start scoreboard-stick@$(basename /dev/sd?1)")
        expect("Its files", self.guest.sh("ls /media; umount /media").split(), ["config.txt"])
        self.guest.pull_stick(image)
        return "a USB disk that the system has mounted, as it would a boot disk, is left alone"

    def power_cut(self):
        self._pot(1, 1, 7, 1)
        before = self._shown()
        self.guest.cut_power()
        self._power_on()
        self._see_scores()
        after = self._shown()
        self._wait_until_ready()
        self._press("UNDO")
        self._scores[1] -= 1
        self._see_scores()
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

    def install_again(self):
        self.guest.sh(f"echo '# Ours.' >>{CONFIG}")
        self._installs(f"{INSTALL} --config /mnt/config.toml --wheels /mnt/wheels", "Program: up to date")
        self._installs("scoreboard install", "The board is running")
        return "from the clone and from the installed command, with the config and the match untouched"

    def upgrade(self):
        self._installs(f"{INSTALL} --wheels /mnt/broken", "The old one is running again", status=1)
        self._installs(f"{INSTALL} --wheels /mnt/newer", "The board is running")
        self.guest.sh(f"grep -q 'A newer version' /opt/scoreboard/current/lib/*/*/{PATCHED}")
        return f"one that does not start is taken back; a good one resumes at {self._shown()}"

    def phones(self):
        # The guest has no network device, so the phone is a program inside it.
        self.guest.sh("python3 /mnt/inside/phone.py loopback")
        self.guest.sh(f"{INSTALL} --wheels /mnt/newer --web")
        self._wait_until_ready()
        self.guest.sh(f"python3 /mnt/inside/phone.py pair {self._pin}")
        self._tap("A", "RED", "BLACK")
        self._scores[0] += 8
        self._see_scores()
        expect_in(self.guest.sh("python3 /mnt/inside/phone.py get /records/"), "</html>")
        board = self.guest.service("MainPID")
        self.guest.sh("systemctl kill --signal=KILL scoreboard-web")
        self._pot(0, 1)
        self._tap("PINK")
        self._scores[0] += 6
        self._see_scores()
        expect("The board's process", self.guest.service("MainPID"), board)
        expect_in(self.guest.sh("journalctl -b -u scoreboard-web"), "status=9/KILL")
        self.guest.sh(
            "systemd-analyze verify --recursive-errors=no /etc/systemd/system/scoreboard-web.service"
        )
        return (
            f"a phone pairs and scores; the web unit is killed in mid-break; play goes on to {self._shown()}"
        )

    def uninstall(self):
        self.guest.sh(f"cp /mnt/config.toml {CONFIG}; systemctl restart scoreboard")
        self._see_scores()
        before = self._kept()
        self.guest.sh("scoreboard install --uninstall")
        left = self.guest.sh("find /etc /opt /usr/local /run/scoreboard* -path '*scoreboard*' 2>&- || true")
        expect("What is left", left.split(), ["/etc/scoreboard", CONFIG])
        expect("The config and the matches", self._kept(), before)
        expect("The terminal on show", self.guest.sh("cat /sys/class/tty/tty0/active"), "tty1\n")
        return "only the config and the matches are left, and the console is back"

    def _power_on(self):
        self.guest.power_on()
        self._pocket.connect(self.guest.pocket_wire)
        self.guest.sh("mount -r /dev/vdb /mnt")

    def _wait_until_ready(self):
        """After a start, a press is lost until the board has found the keypad."""
        wait_for("the board to play", lambda: self.guest.service("StatusText") == PLAYING)
        open_files = f"ls -l /proc/{self.guest.service('MainPID')}/fd || true"
        wait_for("the board to open the keypad", lambda: "/dev/input/event" in self.guest.sh(open_files))
        answers = self._pocket.answers
        wait_for("the board to poll the pocket", lambda: self._pocket.answers > answers + 20)

    def _press(self, key):
        self.guest.press(KEYS.get(key, f"kp_{key}"))

    def _tap(self, *keys):
        self.guest.sh(f"python3 /mnt/inside/phone.py tap {' '.join(keys)}")

    def _pot(self, side, *balls):
        for ball in balls:
            self._press(ball)
            self._scores[side] += ball
            self._see_scores()

    def _see_scores(self):
        wanted = tuple(self._scores)
        wait_for(f"the screen to show {wanted}", lambda: reading.scores(self.guest.screen()) == wanted)

    def _shown(self):
        return "{}-{}".format(*wait_for("a score", lambda: reading.scores(self.guest.screen())))

    def _see(self, text):
        wait_for(f'the screen to say "{text}"', lambda: reading.shows(self.guest.screen(), text))

    def _plug(self, image):
        self.guest.plug_stick(image)
        wait_for("the stick", lambda: "usb" in self.guest.sh("ls /dev/disk/by-id || true"))
        self.guest.sh("udevadm settle")

    def _download(self, image, verdict):
        def verdicts():
            return self.guest.sh("journalctl --boot --identifier=scoreboard-stick").count(verdict)

        # The screen may still show the last stick's.
        before = verdicts()
        self.guest.plug_stick(image)
        wait_for("the stick job", lambda: verdicts() > before)
        self._see(verdict)
        self.guest.pull_stick(image)

    def _kept(self):
        return self.guest.sh(f"sha256sum {CONFIG} {DATA}/matches/*")

    def _installs(self, command, says, status=0):
        before = self._kept()
        expect_in(self.guest.sh(command, status), says)
        expect("The config and the matches", self._kept(), before)
        self._see_scores()


STEPS = [name for name in vars(Evening) if not name.startswith("_") and name != "picture"]
