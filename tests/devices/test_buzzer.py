import threading

import pytest
from gpiozero.pins.mock import MockFactory, MockPin, MockPWMPin

from scoreboard.config.settings import Buzzer
from scoreboard.devices.buzzer import open_buzzer
from scoreboard.model.view import Sound
from tests.devices.wires import wait_until


class Piezo(MockPWMPin):
    def _change_state(self, value):
        if value:
            self.pitches = [*getattr(self, "pitches", []), self.frequency]
        return super()._change_state(value)


@pytest.mark.parametrize(
    ("sound", "lengths"),
    [
        (Sound.ACCEPTED, [0.03]),
        (Sound.QUESTION, [0.06, 0.06]),
        (Sound.REFUSED, [0.39]),
        (Sound.TICK, [0.11]),
        (Sound.TIME, [0.29] * 3),
    ],
)
def test_an_active_buzzer_has_three_rhythms(sound, lengths):
    factory = MockFactory()
    buzzer, pin = open_buzzer(Buzzer(), print, lambda: factory), factory.pin(18)
    buzzer.play(sound)
    wait_until(lambda: len(pin.states) == 1 + 2 * len(lengths))
    buzzer.close()
    beeps = [state.timestamp for state in pin.states[1:] if not state.state]
    assert all(beep >= least for beep, least in zip(beeps, lengths, strict=True))


def test_a_passive_buzzer_asks_with_a_rising_pitch():
    factory = MockFactory(pin_class=Piezo)
    buzzer, pin = open_buzzer(Buzzer("passive"), print, lambda: factory), factory.pin(18)
    buzzer.play(Sound.QUESTION)
    wait_until(lambda: len(pin.states) == 5)
    buzzer.close()
    assert [state.state for state in pin.states] == [0, 0.5, 0, 0.5, 0]
    assert pin.pitches[0] < pin.pitches[1]


def test_playing_never_waits_and_sounds_do_not_pile_up():
    is_sounding, is_freed = threading.Event(), threading.Event()

    class Stalling(MockPin):
        def _set_state(self, value):
            super()._set_state(value)
            if value:
                is_sounding.set()
                is_freed.wait(20)

    factory = MockFactory(pin_class=Stalling)
    buzzer, pin = open_buzzer(Buzzer(), print, lambda: factory), factory.pin(18)
    buzzer.play(Sound.ACCEPTED)
    assert is_sounding.wait(20)
    for sound in [Sound.REFUSED] * 100 + [Sound.QUESTION]:
        buzzer.play(sound)
    is_freed.set()
    wait_until(lambda: len(pin.states) == 7)
    buzzer.close()
    assert len(pin.states) == 7


def test_no_buzzer_needs_no_pins():
    assert open_buzzer(Buzzer("none"), print, pytest.fail) is None
