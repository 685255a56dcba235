"""Tells this board from the club's others, by the random id that the system makes at its first boot."""

import hashlib
import re
from pathlib import Path

from scoreboard.system.install.machine import Machine

MACHINE_ID = Path("/etc/machine-id")
HOST_NAME = Path("/etc/hostname")
HOSTS = Path("/etc/hosts")
STOCK_NAME = "raspberrypi"


def short_id(machine: Machine) -> str:
    """Gives four hex digits. They are hashed, because the id itself must not be seen on a network."""
    return hashlib.sha256(b"scoreboard" + (machine.read(MACHINE_ID) or b"")).hexdigest()[:4]


def host_name(machine: Machine) -> str:
    return (machine.read(HOST_NAME) or b"").decode(errors="replace").strip()


def name_machine(machine: Machine) -> None:
    """Gives a Pi with the stock name one of its own, which avahi then announces with `.local` after it."""
    if host_name(machine) != STOCK_NAME:
        return
    name = f"scoreboard-{short_id(machine)}"
    machine.put(HOSTS, re.sub(rf"\b{STOCK_NAME}\b".encode(), name.encode(), machine.read(HOSTS) or b""))
    machine.put(HOST_NAME, f"{name}\n".encode())
    machine.run("hostname", name)
    machine.ask("systemctl", "try-restart", "avahi-daemon.service")
