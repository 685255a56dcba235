"""The referee's time, and everything that is due to happen with no input."""

from collections.abc import Callable, Iterator

from scoreboard.model.view import Sound

INSTANT = 1e-6
"""Times this close are the same time, whatever rounding has done to them."""
JUST_AFTER = 0.001
"""Added to a limit, so that a key pressed exactly at the limit is still in time."""

Action = Callable[[], Sound | None]


class Deadlines:
    """Each deadline has a name. Setting it again moves it, and it is gone once it has passed."""

    def __init__(self, now: float) -> None:
        self.now = now
        self._pending: dict[str, tuple[float, Action]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._pending

    @property
    def next(self) -> float | None:
        return min((at for at, _ in self._pending.values()), default=None)

    def set(self, name: str, seconds: float | None, action: Action = lambda: None) -> None:
        """Calls `action` in that many seconds. `None` cancels the deadline."""
        self._pending.pop(name, None)
        if seconds is not None:
            self._pending[name] = (self.now + seconds, action)

    def advance(self, now: float) -> None:
        """Moves the time on. Inputs from different threads can arrive a little out of order."""
        self.now = max(self.now, now)

    def rewind(self, earlier: float) -> None:
        """Moves the time back, so that old inputs can be played again at their own times."""
        self.now = earlier

    def due(self) -> Iterator[Action]:
        while names := [name for name, (at, _) in self._pending.items() if at <= self.now + INSTANT]:
            yield self._pending.pop(names[0])[1]
