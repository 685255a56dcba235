import pytest

from scoreboard.devices.terminal.keyboard import Keyboard
from scoreboard.model.inputs import Key, Stop
from scoreboard.snooker import Ball


def test_every_key_can_be_typed_in_either_case():
    for typed in (b"1234567nfhobarum\x1b[Dkc\x1b[C", b"1234567 FHOBAR\x7fM\x1bODKC\x1bOC"):
        for cut in range(len(typed)):
            keyboard = Keyboard()
            presses = keyboard.read(typed[:cut], 1.0) + keyboard.read(typed[cut:], 1.0)
            assert [press.key for press in presses] == list(Key)


def test_a_digit_is_the_key_with_that_label_and_carries_its_digit():
    presses = Keyboard().read(b"0123456789b", 1.0)
    assert [press.digit for press in presses] == [*range(10), None]
    assert [presses[digit].key for digit in (8, 9, 0)] == [Key.FREE, Key.AGAIN, Key.REPLACE]


@pytest.mark.parametrize("typed", ["w!@#$%^&?", 'W!"£$%^&?'])
def test_every_ball_can_be_dropped(typed):
    assert [drop.ball for drop in Keyboard().read(typed.encode(), 1.0)] == [*Ball, None]


def test_other_arrows_and_function_keys_do_nothing_however_they_are_split():
    typed = b"\x1b[A\x1b[3~\x1bOB\x1b[1;5H\x1b[[A\x1b[15~\xff\x1bq"
    for cut in range(len(typed)):
        keyboard = Keyboard()
        assert keyboard.read(typed[:cut], 1.0) + keyboard.read(typed[cut:], 1.0) == [Stop(1.0)]
