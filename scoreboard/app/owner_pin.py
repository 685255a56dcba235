"""Sets and checks the owner's PIN, which is stored as a salted hash beside the paired phones.

In the file, `digits` is the hash of a PIN that is known to be all digits. A file without it has only
`hash`, whose PIN may have letters. Nothing can tell from a hash, so `ensure_pin` adds a PIN of digits
beside it. From then on the earlier PIN opens only if it is all digits too.
"""

import os
from contextlib import suppress
from math import ceil
from pathlib import Path
from random import SystemRandom

from scoreboard.app.paired_phones import FOLDER, PIN_FILE, pin_salt, read_file, write_file
from scoreboard.files import disk
from scoreboard.model.storage import PinError
from scoreboard.model.wording import count
from scoreboard.referee.owner import MOST_DIGITS

FEWEST_DIGITS = 6
NEW_DIGITS = 8
GUESSES = 5
GUESSES_IN_ALL = 30
WAIT_SECONDS = 300
"""Once the free guesses are used up, each further one must wait this long."""
GUESSERS_KEPT = 100


class TooManyGuessesError(PinError):
    """The PIN was not tried, because there have been too many wrong ones."""


def set_owner_pin(data: Path, pin: str) -> None:
    """Stores a new PIN, or raises `ValueError` if the keys could not give it. Root may call it."""
    pin = pin.strip()
    if not (_is_digits(pin) and FEWEST_DIGITS <= len(pin) <= MOST_DIGITS):
        raise ValueError(f"A PIN has {FEWEST_DIGITS} to {MOST_DIGITS} digits, and nothing else")
    salt = os.urandom(16).hex()
    hashed = _hash_pin(pin, salt)
    with disk.as_owner_of(data):
        write_file(data, PIN_FILE, {"salt": salt, "hash": hashed, "digits": hashed})


def random_pin() -> str:
    return f"{SystemRandom().randrange(10**NEW_DIGITS):0{NEW_DIGITS}}"


def copy_pin(data: Path, other: Path) -> None:
    """Gives another folder the same PIN, unless it has one."""
    if not pin_salt(other):
        with disk.as_owner_of(data):
            stored = read_file(data, PIN_FILE)
        write_file(other, PIN_FILE, stored)


def ensure_pin(data: Path) -> str | None:
    """Makes a PIN of digits and returns it, unless the board is known to have one. Root may call it."""
    stored = read_file(data, PIN_FILE)
    if "digits" in stored:
        return None
    pin = random_pin()
    if "salt" not in stored:
        set_owner_pin(data, pin)
        return pin
    # The salt stays, so the phones that are the owner's stay his.
    with disk.as_owner_of(data):
        write_file(data, PIN_FILE, stored | {"digits": _hash_pin(pin, str(stored["salt"]))})
    return pin


def is_pin(data: Path, pin: str) -> bool:
    """Checks a PIN, with no limit on guesses. This is slow on purpose."""
    stored, pin = read_file(data, PIN_FILE), pin.strip()
    if "digits" in stored and not _is_digits(pin):
        return False
    # The time that a comparison takes tells nothing, since a guesser does not know the salt.
    return _hash_pin(pin, str(stored.get("salt"))) in (stored.get("hash"), stored.get("digits"))


class OwnerPin:
    """Checks the PIN for one process, and keeps its count of wrong guesses in a file of that process's own.

    Guesses are counted for each guesser and for his kind, so nobody on the network can shut out the wall.
    The board may have no date, so a wait is in running time, and a restart only begins it again.
    """

    def __init__(self, data: Path, process: str, now: float) -> None:
        self._data = data
        self._file = f"guesses-{process}.json"
        self._started_at = now
        self._guessed_at: dict[str, float] = {}
        stored = read_file(data, self._file)
        wrong = stored.get("wrong")
        self._salt = stored.get("salt")
        self._wrong: dict[str, int] = wrong if isinstance(wrong, dict) else {}

    def is_set(self) -> bool:
        """Says whether the owner has a PIN.

        A file that is damaged or out of reach counts as a PIN, which then lets nobody in.
        """
        try:
            return PIN_FILE in disk.names_in(self._data / FOLDER)
        except OSError:
            return True

    def check(self, pin: str, place: str, now: float, kind: str = "") -> None:
        """Raises `PinError` unless the PIN is right. With no `kind`, the place is a phone or the wall."""
        if self._salt != (salt := pin_salt(self._data)):
            self._salt, self._wrong = salt, {}
        kind = kind or ("phones" if place else "wall")
        limits = {f"{kind} {place}": GUESSES, kind: GUESSES_IN_ALL}
        if (wait := self._wait(limits, now)) > 0:
            raise TooManyGuessesError(f"Too many wrong PINs. Wait {count(ceil(wait / 60), 'minute')}")
        is_right, before = is_pin(self._data, pin), dict(self._wrong)
        for name in limits:
            wrong = self._wrong.pop(name, 0)
            if not is_right:
                self._wrong[name], self._guessed_at[name] = wrong + 1, now
        if self._wrong != before:
            self._save()
        if not is_right:
            raise PinError("That is not the PIN")

    def _wait(self, limits: dict[str, int], now: float) -> float:
        used_up = [name for name, most in limits.items() if self._wrong.get(name, 0) >= most]
        ends = [self._guessed_at.get(name, self._started_at) + WAIT_SECONDS for name in used_up]
        return max(ends, default=now) - now

    def _save(self) -> None:
        # The counts for whole kinds are never dropped, since they are what limits a guesser with many names.
        guessers = [name for name in self._wrong if " " in name and not name.startswith("wall")]
        for name in guessers[:-GUESSERS_KEPT]:
            del self._wrong[name]
            self._guessed_at.pop(name, None)
        # On a card that cannot be written, the count still holds until the next start.
        with suppress(OSError):
            write_file(self._data, self._file, {"salt": self._salt, "wrong": self._wrong})


def _is_digits(pin: str) -> bool:
    return pin.isascii() and pin.isdigit()


def _hash_pin(pin: str, salt: str) -> str:
    # hashlib loads 4 MB of OpenSSL, which a board should not carry until somebody gives a PIN.
    import hashlib

    return hashlib.scrypt(pin.encode(errors="replace"), salt=salt.encode(), n=1 << 13, r=8, p=2).hex()
