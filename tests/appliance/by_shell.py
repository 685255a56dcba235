"""The steps of an owner who has a shell: the installer, run from a clone. The x86 guest takes them."""

import re

from scoreboard.system.paths import CONFIG
from tests.appliance import disks
from tests.appliance.host import expect, expect_in
from tests.appliance.payload import PATCHED
from tests.appliance.player import Player

INSTALL = "/mnt/clone/hardware/install.sh"


class ByShell(Player):
    def boot(self):
        self.guest.insert(disks.x86_disk(self._club.scratch / "disk.img"))
        self._club.power_on()
        self.guest.sh("systemctl is-system-running --wait || true")
        return self.guest.describe()

    def install(self):
        output = self.guest.sh(f"{INSTALL} --config /mnt/config.toml --wheels /mnt/wheels")
        expect_in(output, "Not a Raspberry Pi. Skipping")
        self._notes.pin = re.search("PIN is ([0-9]+)", output)[1]
        self._see_scores()
        return f"the installer says\n{output}"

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
        self.guest.sh(f"python3 /mnt/inside/phone.py pair {self._notes.pin}")
        self._tap("A", "RED", "BLACK")
        self._score(0, 8)
        expect_in(self.guest.sh("python3 /mnt/inside/phone.py get /records/"), "</html>")
        board = self.guest.service("MainPID")
        self.guest.sh("systemctl kill --signal=KILL scoreboard-web")
        self._pot(0, 1)
        self._tap("PINK")
        self._score(0, 6)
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
        expect("What is left", left.split(), ["/etc/scoreboard", str(CONFIG)])
        expect("The config and the matches", self._kept(), before)
        expect("The terminal on show", self.guest.sh("cat /sys/class/tty/tty0/active"), "tty1\n")
        return "only the config and the matches are left, and the console is back"

    def _tap(self, *keys):
        self.guest.sh(f"python3 /mnt/inside/phone.py tap {' '.join(keys)}")

    def _installs(self, command, says, status=0):
        before = self._kept()
        expect_in(self.guest.sh(command, status), says)
        expect("The config and the matches", self._kept(), before)
        self._see_scores()
