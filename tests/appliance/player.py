"""What every step does to the board, as somebody with the USB keypad and the monitor would."""

from dataclasses import dataclass, field

from scoreboard.system.paths import CONFIG, PLAYING
from tests.appliance import reading
from tests.appliance.guest import wait_for
from tests.appliance.pocket import Pocket

DATA = "/var/lib/scoreboard"
KEYS = {"NEXT": "kp_enter", "FOUL": "kp_subtract", "UNDO": "kp_decimal", "MENU": "kp_0"}


@dataclass
class Notes:
    """What one step leaves for the next. It is saved with the disk, so that a run can resume."""

    scores: list[int] = field(default_factory=lambda: [0, 0])
    pin: str = ""
    host_name: str = ""


class Club:
    """What the steps of one run share."""

    def __init__(self, guest, scratch, notes):
        self.guest, self.scratch, self.notes = guest, scratch, notes
        self.pocket = Pocket()

    def power_on(self):
        self.guest.power_on()
        self.pocket.connect(self.guest.pocket_wire)


class Player:
    """A subclass's public methods are steps. Each builds on the last, and gives a line about what it saw."""

    def __init__(self, club):
        self._club, self.guest, self._notes = club, club.guest, club.notes

    def picture(self):
        return self.guest.screen()

    def _cut_power_and_start(self):
        self.guest.cut_power()
        self._club.power_on()

    def _wait_until_ready(self):
        """After a start, a press is lost until the board has found the keypad."""
        wait_for("the board to play", lambda: self.guest.service("StatusText") == PLAYING)
        self._wait_for_keypad()
        answers = self._club.pocket.answers
        wait_for("the board to poll the pocket", lambda: self._club.pocket.answers > answers + 20)

    def _wait_for_keypad(self):
        open_files = "ls -l /proc/$(systemctl show --value --property=MainPID scoreboard)/fd || true"
        wait_for("the board to open the keypad", lambda: "/dev/input/event" in self.guest.sh(open_files))

    def _press(self, *keys):
        for key in keys:
            self.guest.press(KEYS.get(key, f"kp_{key}"))
            # QEMU's keyboard holds eight presses and drops the rest, so the guest gets time to take each.
            self.guest.sh("sleep 0.1")

    def _agree_to(self, question):
        """Takes an offer that is waiting for MENU, with the owner's PIN."""
        self._press("MENU")
        self._see(question)
        self._press(1, *self._notes.pin, "NEXT")

    def _pot(self, side, *balls):
        for ball in balls:
            self._press(ball)
            self._score(side, ball)

    def _score(self, side, points):
        self._notes.scores[side] += points
        self._see_scores()

    def _see_scores(self):
        wanted = tuple(self._notes.scores)
        wait_for(f"the screen to show {wanted}", lambda: reading.scores(self.guest.screen()) == wanted)

    def _shown(self):
        return "{}-{}".format(*wait_for("a score", lambda: reading.scores(self.guest.screen())))

    def _see(self, text):
        wait_for(f'the screen to say "{text}"', lambda: reading.shows(self.guest.screen(), text))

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
