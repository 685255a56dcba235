"""Which board key each key of a numpad is, however the pad chooses to send it."""

import difflib
from typing import NamedTuple

from scoreboard.config.settings import Numpad
from scoreboard.devices.errors import PartError
from scoreboard.model.inputs import Key

_DIGITS = {**{key.value: key for key in Key if key.ball}, 8: Key.FREE, 9: Key.AGAIN, 0: Key.MENU}
_SIGNS = {"ENTER": Key.NEXT, "MINUS": Key.FOUL, "SLASH": Key.REDOFF, "DOT": Key.UNDO}
# Some numpads send the main keyboard's codes, to be independent of NumLock.
_PREFIXES = ("KEY_KP", "KEY_")

STANDARD_MAP: dict[str, Key] = {
    **{f"{prefix}{name}": key for prefix in _PREFIXES for name, key in [*_DIGITS.items(), *_SIGNS.items()]},
    "KEY_KPASTERISK": Key.NOHIT,
    "KEY_KPPLUS": Key.REPLACE,
    "KEY_BACKSPACE": Key.UNDO,
    "KEY_KPLEFTPAREN": Key.A,
    "KEY_KPEQUAL": Key.BREAK,
    "KEY_EQUAL": Key.BREAK,
    "KEY_TAB": Key.CLOCK,
    "KEY_KPRIGHTPAREN": Key.B,
}
WHILE_NUMLOCK_IS_HELD = {4: Key.A, 5: Key.BREAK, 8: Key.CLOCK, 6: Key.B}
"""The fifth row, for a pad with no spare keys. The arrows on 4 and 6 point to the two scores."""
HOLD = 0.1
"""The least seconds from NumLock to a digit. Some pads send NumLock themselves, just before each digit."""

_WITH_NUMLOCK_OFF = {
    "KEY_INSERT": "KEY_KP0",
    "KEY_END": "KEY_KP1",
    "KEY_DOWN": "KEY_KP2",
    "KEY_PAGEDOWN": "KEY_KP3",
    "KEY_LEFT": "KEY_KP4",
    "KEY_RIGHT": "KEY_KP6",
    "KEY_HOME": "KEY_KP7",
    "KEY_UP": "KEY_KP8",
    "KEY_PAGEUP": "KEY_KP9",
    "KEY_DELETE": "KEY_KPDOT",
}
# Some pads send a sign as Alt with the digits of its character code, and others as Shift with a key.
_WITH_ALT = {ord("("): "KEY_KPLEFTPAREN", ord(")"): "KEY_KPRIGHTPAREN", ord("="): "KEY_KPEQUAL"}
_WITH_SHIFT = {
    "KEY_8": "KEY_KPASTERISK",
    "KEY_9": "KEY_KPLEFTPAREN",
    "KEY_0": "KEY_KPRIGHTPAREN",
    "KEY_EQUAL": "KEY_KPPLUS",
}
_LARGEST_ALT_CODE = 9999
_DIGIT_OF = {f"{prefix}{digit}": digit for prefix in _PREFIXES for digit in range(10)}

UP, DOWN = 0, 1
"""An event's value. A held key repeats with 2."""


class Meaning(NamedTuple):
    key: Key
    digit: int | None = None


class KeyMap:
    """Maps a pad's codes to board keys: the standard map, with the config's laid over it."""

    def __init__(self, numpad: Numpad) -> None:
        """Builds the map, or raises DeviceError with the fix."""
        try:
            # A board with no numpad may not have this library.
            from evdev.ecodes import ecodes
        except ImportError:
            raise PartError(
                "Numpad",
                "the evdev library is missing. Run `sudo apt install python3-evdev`, "
                "or set `enabled = false` under [numpad].",
            ) from None
        self.keys = dict(STANDARD_MAP)
        for name, meaning in numpad.map:
            if name not in ecodes or not name.startswith(("KEY_", "BTN_")):
                raise PartError(
                    "Numpad", _no_such_key(name, [known for known in ecodes if known.startswith("KEY_")])
                )
            if meaning.upper() == "NONE":
                self.keys.pop(name, None)
            else:
                self.keys[name] = Key[meaning]
        self.codes = {ecodes[name] for name in self.keys}
        # A few codes have two names, so the config's own spelling goes in last.
        self.names = {code: name for name, code in ecodes.items() if name.startswith("KEY_")}
        self.names |= {ecodes[name]: twin for name, twin in _WITH_NUMLOCK_OFF.items()}
        self.names |= {ecodes[name]: name for name, _ in numpad.map}


def _no_such_key(name: str, known: list[str]) -> str:
    near = difflib.get_close_matches(name, known, 1)
    guess = f"Did you mean {near[0]}? " if near else ""
    return (
        f"[numpad.map] has {name}, and there is no such key. {guess}"
        "`evtest` prints the name of each key as you press it."
    )


class KeyReader:
    """Turns one pad's key events into board keys. It remembers whether Alt, Shift or NumLock is held."""

    def __init__(self, key_map: KeyMap) -> None:
        self._map = key_map
        self._alt_code: int | None = None
        """The number typed since Alt went down, or None while Alt is up."""
        self._is_shifted = False
        self._numlock_since: float | None = None

    def read(self, code: int, value: int, at: float) -> Meaning | None:
        """Takes one event. `at` is the kernel's time, which keeps apart events that are read in a bunch."""
        if value not in (UP, DOWN):
            return None
        name, is_down = self._map.names.get(code, ""), value == DOWN
        # The config may make a board key of Alt, Shift or NumLock, which then changes no other key.
        match None if name in self._map.keys else name:
            case "KEY_LEFTALT" | "KEY_RIGHTALT":
                typed, self._alt_code = self._alt_code, 0 if is_down else None
                return self._meaning(_WITH_ALT[typed]) if typed in _WITH_ALT else None
            case "KEY_LEFTSHIFT" | "KEY_RIGHTSHIFT":
                self._is_shifted = is_down
            case "KEY_NUMLOCK":
                self._numlock_since = at if is_down else None
            case _ if is_down:
                return self._press(name, at)
        return None

    def _press(self, name: str, at: float) -> Meaning | None:
        if self._alt_code is not None:
            self._alt_code = min(10 * self._alt_code + _DIGIT_OF.get(name, 0), _LARGEST_ALT_CODE)
            return None
        if self._is_shifted:
            name = _WITH_SHIFT.get(name, name)
        if self._numlock_since is not None:
            if at - self._numlock_since < HOLD:
                self._numlock_since = None
            elif (digit := _DIGIT_OF.get(name)) in WHILE_NUMLOCK_IS_HELD:
                return Meaning(WHILE_NUMLOCK_IS_HELD[digit])
        return self._meaning(name)

    def _meaning(self, name: str) -> Meaning | None:
        key = self._map.keys.get(name)
        return Meaning(key, _DIGIT_OF.get(name)) if key else None
