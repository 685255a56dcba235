"""The buzzer. Its sounds differ in rhythm, so a buzzer with one pitch tells them apart too."""

import queue
from collections.abc import Callable
from typing import Any, NamedTuple

from scoreboard.config import settings
from scoreboard.devices.pins import PinFactory, open_output
from scoreboard.devices.worker import Worker
from scoreboard.model.inputs import Post
from scoreboard.model.view import Sound


class Note(NamedTuple):
    hertz: int
    """The pitch, or 0 for a rest."""
    seconds: float


TUNES = {
    Sound.ACCEPTED: (Note(2400, 0.04),),
    Sound.REFUSED: (Note(440, 0.4),),
    Sound.QUESTION: (Note(1800, 0.07), Note(0, 0.07), Note(2700, 0.07)),
    Sound.TICK: (Note(3000, 0.12),),
    Sound.TIME: (Note(1200, 0.3), Note(0, 0.08), Note(1200, 0.3), Note(0, 0.08), Note(1200, 0.3)),
}
BREATH = Note(0, 0.03)
"""Keeps one tune from running into the next."""


class BuzzerDriver:
    def __init__(self, output: Any, is_passive: bool, post: Post) -> None:
        self._output = output
        self._is_passive = is_passive
        self._sounds: queue.SimpleQueue[Sound | None] = queue.SimpleQueue()
        self._worker = Worker("Buzzer", self._work, post)
        self._worker.start()

    def play(self, sound: Sound) -> None:
        """Queues a sound. Of those that come while one is playing, only the newest follows it."""
        self._sounds.put(sound)

    def close(self) -> None:
        self._worker.close(lambda: self._sounds.put(None))
        self._output.close()

    def _work(self, worker: Worker) -> None:
        while not worker.stopping.is_set():
            sound = self._sounds.get()
            while not self._sounds.empty():
                sound = self._sounds.get()
            if sound is not None:
                for note in (*TUNES[sound], BREATH):
                    self._sound(note.hertz)
                    worker.stopping.wait(note.seconds)
                worker.is_well()

    def _sound(self, hertz: int) -> None:
        pin = self._output.pin
        if hertz and self._is_passive:
            pin.frequency = hertz
            pin.state = 0.5
        else:
            # While a pin has a frequency, lgpio goes on writing to it, even in silence.
            pin.frequency = None
            pin.state = bool(hertz)


def open_buzzer(
    buzzer: settings.Buzzer, post: Post, factory: Callable[[], PinFactory]
) -> BuzzerDriver | None:
    """Opens the buzzer if the config has one, or raises DeviceError with the fix."""
    if buzzer.type == "none":
        return None
    return BuzzerDriver(open_output("Buzzer", buzzer.pin, factory()), buzzer.type == "passive", post)
