"""A made-up Pi for the doctor: files under a folder, mock pins, and an OLED on a recording bus."""

import os
from pathlib import Path

from gpiozero.pins.mock import MockPin

from scoreboard.devices import pins
from scoreboard.system import paths
from scoreboard.system.doctor import examine, parts
from scoreboard.system.install import service
from scoreboard.system.install.machine import Machine
from tests.devices import chips
from tests.devices.keypad import MatrixKeypad
from tests.devices.wires import attach_spi

STATE = "systemctl show --property=ActiveState"


class Grounded(MockPin):
    def _set_pull(self, value):
        self.drive_low()


class Pi:
    """Installed and in good order, with its service stopped."""

    def __init__(self, root, monkeypatch):
        self.data = root / "data"
        self.data.mkdir()
        self.answers = {
            "id -u": str(os.geteuid()),
            "id -G": str(os.getegid()),
            STATE: "inactive",
            "systemctl show --property=StatusText": "Playing\n",
            "systemctl is-enabled": "enabled",
            "vcgencmd get_throttled": "throttled=0x0\n",
        }
        self.machine = Machine(True, root, self._run)
        for path in (*service.FILES, paths.COMMAND, "/dev/spidev0.0", "/run/systemd/timesync/synchronized"):
            self.write(path, b"")
        self.write(paths.PI_MODEL, b"Raspberry Pi 4 Model B")
        self.write(service.DROP_IN, service.drop_in(self.data))
        self.keypad = MatrixKeypad()
        # Closing would forget the mock pins, and with them the wiring.
        self.keypad.factory.close = lambda: None
        self.oled = chips.Ssd1322()
        attach_spi(monkeypatch, {(0, 0): (self.oled, self.keypad.factory.pin(24))})
        monkeypatch.setattr(pins, "_open_factory", lambda: self.keypad.factory)
        monkeypatch.setattr(parts, "LOOK", 0)
        monkeypatch.setattr(parts, "LISTEN", 0)

    def _run(self, words):
        answer = self.answers.get(" ".join(words[: 3 if "show" in words else 2]))
        return (1, "") if answer is None else (0, answer)

    def write(self, path, content):
        found = self.machine.at(Path(path))
        found.parent.mkdir(parents=True, exist_ok=True)
        found.write_bytes(content)
        return found

    def examine(self, config=""):
        path = self.write(paths.CONFIG, f'[board]\ndata = "{self.data}"\n{config}'.encode())
        return (
            f"{finding.verdict} {part}: {finding.text} | {finding.fix}"
            for part, finding in examine(self.machine, path, None)
        )

    def report(self, config=""):
        return "\n".join(self.examine(config))

    def failure(self, config=""):
        (only,) = [line for line in self.examine(config) if line.startswith("FAIL")]
        return only
