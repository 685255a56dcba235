"""Sets and checks the owner's PIN, which is stored as a salted hash beside the paired phones.

It is apart from them because the board never hashes, and `hashlib` would cost it 4 MB of memory.
"""

import hashlib
import hmac
import os
from pathlib import Path

from scoreboard.app.paired_phones import PIN_FILE, read_file, write_file
from scoreboard.files import disk

PIN_LENGTHS = range(6, 65)


def set_owner_pin(data: Path, pin: str) -> None:
    """Stores a new PIN, or raises `ValueError` if it is too short or too long. Root may call it."""
    pin = pin.strip()
    if len(pin) not in PIN_LENGTHS:
        raise ValueError(f"A PIN has {PIN_LENGTHS[0]} to {PIN_LENGTHS[-1]} digits or letters")
    salt = os.urandom(16).hex()
    with disk.as_owner_of(data):
        write_file(data, PIN_FILE, {"salt": salt, "hash": _hash_pin(pin, salt)})


def is_pin(data: Path, pin: str) -> bool:
    """Checks a PIN. This is slow on purpose, to hold back guessing."""
    stored = read_file(data, PIN_FILE)
    given = _hash_pin(pin.strip(), str(stored.get("salt")))
    return hmac.compare_digest(given.encode(), str(stored.get("hash")).encode())


def _hash_pin(pin: str, salt: str) -> str:
    return hashlib.scrypt(pin.encode(errors="replace"), salt=salt.encode(), n=1 << 13, r=8, p=2).hex()
