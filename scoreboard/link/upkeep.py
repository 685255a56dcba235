"""Reaches the two sockets that systemd keeps for upkeep: one for the owner's requests, one for the doctor."""

import json
import re
import socket
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, get_args

from scoreboard.model.inputs import UpkeepJob

REQUESTS = Path("/run/scoreboard-upkeep.sock")
DOCTOR = Path("/run/scoreboard-doctor.sock")
LONGEST_REQUEST = 1000
LARGEST_REPORT = 1_000_000
DOCTORS_PATIENCE = 60.0


class Confirmed(NamedTuple):
    """Asks root for a job, on the incoming file that has this checksum."""

    job: UpkeepJob
    checksum: str
    pin: str


def ask_root(job: UpkeepJob, checksum: str, pin: str) -> None:
    """Hands over the request without waiting, or raises `OSError`. Root tells the board how it went."""
    with socket.socket(socket.AF_UNIX) as root:
        root.setblocking(False)
        root.connect(str(REQUESTS))
        root.sendall(f"{json.dumps([job, checksum, pin])}\n".encode())


def read_request(line: bytes) -> Confirmed:
    match json.loads(line):
        case [job, str(checksum), str(pin)] if job in get_args(UpkeepJob):
            if re.fullmatch("[0-9a-f]{64}", checksum):
                return Confirmed(job, checksum, pin)
    raise ValueError("That is not a request for upkeep")


def doctors_report() -> bytes:
    """Fetches the doctor's findings and the recent log. It gives nothing where the board is not installed."""
    with suppress(OSError), socket.socket(socket.AF_UNIX) as doctor:
        doctor.settimeout(DOCTORS_PATIENCE)
        doctor.connect(str(DOCTOR))
        with doctor.makefile("rb") as report:
            return report.read(LARGEST_REPORT)
    return b""
