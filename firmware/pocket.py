"""Makes drops of the beam's edges and the sensor's samples. Times are ticks, in milliseconds."""

from time import ticks_diff

from lamp import Lamp
from outbox import Outbox
from ticks import Ticks

SHORTEST_BALL = 4
SHORTEST_GAP = 2
GAP_SHARE = 32  # Two touching balls clear the beam for about a tenth of a passage. Far less is chatter.
STUCK = 1000  # A ball that stops in the beam is reported after this long, with no colour.
BLOCKED = 3000  # After this long the pocket is reported as blocked.
FREED = 500  # The beam must then stay clear this long, so that the hand that frees the ball is not counted.
MOST_SAMPLES = 16
EMPTY_EVERY = 250
EMPTY_SAMPLES = 8  # Averaged, because the Pi subtracts this one reading from all the others.


class Empty:
    """Keeps track of how the pocket looks with no ball in it."""

    def __init__(self, now: Ticks) -> None:
        self.light: tuple[int, ...] | None = None
        self.start_again(now)

    def start_again(self, now: Ticks) -> None:
        self._at = now
        self._recent: list[tuple[int, ...]] = []
        self._next: tuple[int, ...] | None = None

    def forget(self) -> None:
        self.light = self._next = None

    def add(self, now: Ticks, sample: tuple[int, ...]) -> None:
        self._recent.append(sample)
        if len(self._recent) > EMPTY_SAMPLES:
            self._recent.pop(0)
        if not 0 <= ticks_diff(now, self._at) < EMPTY_EVERY:
            # A ball is in sight before it breaks the beam, so a reading is trusted only once it has aged.
            self.light = self._next or self.light
            self._next = tuple(round(sum(counts) / len(counts)) for counts in zip(*self._recent))
            self._at = now


class Passage:
    """Collects the samples of one thing's passage through the beam."""

    def __init__(self, at: Ticks) -> None:
        self.at = at
        self.cleared_at: Ticks | None = None
        self.is_stuck = False
        self.samples: list[tuple[int, ...]] = []
        self._count = 0
        self._stride = 1

    def add(self, sample: tuple[int, ...]) -> None:
        """Keeps an even spread of samples, however slow the ball."""
        if self._count % self._stride == 0:
            self.samples.append(sample)
        self._count += 1
        if len(self.samples) > MOST_SAMPLES:
            self.samples = self.samples[::2]
            self._stride *= 2

    def is_over(self, now: Ticks) -> bool:
        if self.cleared_at is None:
            return False
        length = ticks_diff(self.cleared_at, self.at)
        gap = FREED if self.is_stuck else max(SHORTEST_GAP, length // GAP_SHARE)
        return ticks_diff(now, self.cleared_at) >= gap


class Pocket:
    def __init__(self, outbox: Outbox, lamp: Lamp, is_blocked: bool, now: Ticks) -> None:
        self.is_blocked = False
        self._outbox = outbox
        self._lamp = lamp
        self._passage: Passage | None = None
        self._empty = Empty(now)
        if is_blocked:
            # What was there at power-up may have been reported before.
            self._passage = Passage(now)
            self._passage.is_stuck = True

    def see_edge(self, at: Ticks, is_blocked: bool) -> None:
        self._end_passage(at)
        if self._passage:
            self._passage.cleared_at = None if is_blocked else at
        elif is_blocked:
            self._passage = Passage(at)

    def see_light(self, now: Ticks, sample: tuple[int, ...]) -> None:
        if self._passage:
            if self._passage.cleared_at is None and not self._passage.is_stuck:
                self._passage.add(sample)
        else:
            self._empty.add(now, sample)

    def go_blind(self) -> None:
        self._empty.forget()

    def tick(self, now: Ticks) -> None:
        self._end_passage(now)
        passage = self._passage
        if passage and passage.cleared_at is None:
            length = ticks_diff(now, passage.at)
            if length >= STUCK and not passage.is_stuck:
                passage.is_stuck = True
                self._outbox.add(passage.at, [], self._lamp.reading)
            if length >= BLOCKED:
                self.is_blocked = True

    def _end_passage(self, now: Ticks) -> None:
        passage = self._passage
        if not passage or passage.cleared_at is None or not passage.is_over(now):
            return
        if not passage.is_stuck and ticks_diff(passage.cleared_at, passage.at) >= SHORTEST_BALL:
            empty = self._empty.light
            self._outbox.add(passage.at, [empty] + passage.samples if empty else [], self._lamp.reading)
        self._passage = None
        self._empty.start_again(now)
        self.is_blocked = False
