"""The shot clock and the frame clock. A clock sounds and offers; it never awards."""

from functools import partial
from math import ceil

from scoreboard.model.storage import Matches
from scoreboard.model.view import Sound
from scoreboard.referee.deadlines import INSTANT, Deadlines
from scoreboard.referee.notices import Refused
from scoreboard.snooker.calls import is_stroke

BEEPS = 5
BUTTON_TO_FOUL = 5
"""The seconds that a player may take between his side key and FOUL."""
SAVE_SECONDS = 20
"""A power cut gives back no more time than this."""


class Countdown:
    def __init__(self, deadlines: Deadlines, seconds: float) -> None:
        self._deadlines = deadlines
        self._left = seconds
        self._since: float | None = None

    @property
    def left(self) -> float:
        spent = 0 if self._since is None else self._deadlines.now - self._since
        return max(0, self._left - spent)

    @property
    def shown(self) -> int:
        return ceil(self.left - INSTANT)

    @property
    def is_running(self) -> bool:
        return self._since is not None and self.shown > 0

    def start(self, seconds: float) -> None:
        self._left, self._since = seconds, self._deadlines.now

    def stop(self) -> None:
        self._left, self._since = self.left, None


class Clocks:
    """Runs both clocks. Each frame has its own time, and each new entry restarts the shot clock."""

    def __init__(self, matches: Matches, deadlines: Deadlines) -> None:
        self._matches = matches
        self._deadlines = deadlines
        self._latest = 0
        """The highest number of an entry that the clocks have followed."""
        self._open_frame()

    @property
    def shot(self) -> int | None:
        return self._shot.shown if self._matches.rules.shot_clock else None

    @property
    def frame(self) -> int | None:
        return self._frame.shown if self._matches.rules.frame_clock else None

    @property
    def exist(self) -> bool:
        return self.shot is not None or self.frame is not None

    @property
    def is_running(self) -> bool:
        return self._frame.is_running or self._shot.is_running

    @property
    def is_paused(self) -> bool:
        return self._is_paused and self._is_in_play and self.frame != 0

    @property
    def is_time_up(self) -> bool:
        return self.frame == 0 and self._is_in_play

    @property
    def is_shot_late(self) -> bool:
        return self.shot == 0 and self._is_in_play and not self._is_paused

    @property
    def has_run_out(self) -> bool:
        """Says whether the shot clock is at 0, or was until the offender pressed his button a moment ago."""
        return self.shot == 0 or "ran out" in self._deadlines

    @property
    def takes_key(self) -> bool:
        """Whether the CLOCK key would do anything."""
        is_only_frame_running = self.shot is None and self._frame.is_running
        return self.exist and self._is_in_play and not self.is_time_up and not is_only_frame_running

    def press(self) -> None:
        """Stops a running shot clock, or else starts the clocks, as the CLOCK key does."""
        if not self._is_in_play or self.is_time_up:
            raise Refused(f"The clocks have stopped for this {self._matches.rules.unit}")
        if self._shot.is_running:
            self._shot.stop()
        elif self.shot is None and self._frame.is_running:
            raise Refused(f"The {self._matches.rules.unit} clock is running. The menu can pause it")
        else:
            self._is_paused = False
            self._start()

    def pause(self) -> None:
        self._is_paused = True
        self._stop()

    def follow(self) -> None:
        """Brings the clocks into step with the journal, after each input and each deadline."""
        head = self._matches.head
        if self._playing != (self._matches.match_id, head.position.frame):
            self._open_frame(is_restart=False)
        if not self.exist:
            return
        is_new, self._latest = head.number > self._latest, max(head.number, self._latest)
        if not self._is_in_play or self.is_time_up:
            self._stop()
        elif is_new and not self._is_paused and (self._has_started or is_stroke(head.call)):
            self._deadlines.set("ran out", BUTTON_TO_FOUL if head.is_inferred and self.has_run_out else None)
            self._start()
        for name, clock in (("frame clock", self._frame), ("shot clock", self._shot)):
            seconds = clock.left - (clock.shown - 1) if clock.is_running else None
            self._deadlines.set(name, seconds, partial(_sound, clock))
        if self._has_started and (not self.is_running or "save clocks" not in self._deadlines):
            self._save()

    @property
    def _is_in_play(self) -> bool:
        position = self._matches.head.position
        return not position.frame_over and not position.level_at_time

    def _open_frame(self, is_restart: bool = True) -> None:
        rules, head = self._matches.rules, self._matches.head
        stored = self._matches.clocks.get(str(head.position.frame))
        frame_left, shot_left = stored or (60 * rules.frame_clock, rules.shot_clock)
        self._playing = (self._matches.match_id, head.position.frame)
        self._frame, self._shot = (
            Countdown(self._deadlines, frame_left),
            Countdown(self._deadlines, shot_left),
        )
        self._has_started = self._is_paused = stored is not None
        self._latest = head.number if is_restart or stored else 0
        for name in ("frame clock", "shot clock", "save clocks"):
            self._deadlines.set(name, None)

    def _start(self) -> None:
        rules = self._matches.rules
        self._has_started = True
        self._frame.start(self._frame.left)
        is_late = rules.late_shot_clock and rules.frame_clock and self._frame.left <= 30 * rules.frame_clock
        self._shot.start(min(rules.shot_clock, rules.late_shot_clock) if is_late else rules.shot_clock)

    def _stop(self) -> None:
        self._frame.stop()
        self._shot.stop()

    def _save(self) -> None:
        """Writes down the time left, for the frame before too, so that UNDO gives none back there."""
        frame, stored = self._playing[1], self._matches.clocks
        before = {str(frame - 1): stored[str(frame - 1)]} if str(frame - 1) in stored else {}
        left = before | {str(frame): [self._frame.shown, self._shot.shown]}
        self._matches.keep_clocks(left, self._deadlines.now)
        self._deadlines.set("save clocks", SAVE_SECONDS if self.is_running else None)


def _sound(clock: Countdown) -> Sound | None:
    if clock.shown == 0:
        return Sound.TIME
    return Sound.TICK if clock.shown <= BEEPS else None
