"""A Wi-Fi network of the board's own, for a club that has none."""

import os
import re
import secrets
import uuid
from pathlib import Path

from scoreboard.system import countries, paths
from scoreboard.system.install import identity, pi, service
from scoreboard.system.install.machine import InstallError, Machine

NETWORK_MANAGER = Path("/usr/bin/nmcli")
PROFILE = Path("/etc/NetworkManager/system-connections/scoreboard.nmconnection")
SET_ASIDE = paths.UPKEEP / "hotspot.nmconnection"
"""The profile, while the settings have the pages off. An owner with no shell could not make it again."""
ADDRESS = "10.42.0.1"
NAMES = Path("/etc/NetworkManager/dnsmasq-shared.d/scoreboard.conf")
CHECKED_NAMES = (
    *("connectivitycheck.gstatic.com", "connectivitycheck.android.com", "clients3.google.com"),
    *("www.google.com", "play.googleapis.com"),
)
"""The names at which Android looks for the internet. The pages answer for them."""
LONGEST_NAME = 32
"""Bytes in a network's name."""
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
"""A password's letters, which nobody mistakes for each other."""


def check(machine: Machine, country: str) -> None:
    if problem := countries.problem_with(country):
        raise InstallError(problem)
    # In a chroot the radios that can be seen are another computer's.
    has_radio = machine.at(Path("/sys/class/net/wlan0")).exists() or not service.has_systemd(machine)
    if not machine.at(NETWORK_MANAGER).exists() or not has_radio:
        raise InstallError("A hotspot needs NetworkManager and a Wi-Fi radio called wlan0.")


def profile(network: str, password: str) -> bytes:
    # The name is written as its bytes, so that no letter in it needs escaping.
    name = "".join(f"{byte};" for byte in network.encode())
    # Sharing would pass guests on to any wired network. The rule refuses all that is not for the board.
    return f"""\
[connection]
id=scoreboard
uuid={uuid.uuid5(uuid.NAMESPACE_DNS, "scoreboard-hotspot")}
type=wifi
interface-name=wlan0
autoconnect-priority=100

[wifi]
mode=ap
band=bg
ssid={name}

[wifi-security]
key-mgmt=wpa-psk
proto=rsn;
pairwise=ccmp;
group=ccmp;
pmf=1
psk={password}

[ipv4]
method=shared
address1={ADDRESS}/24
routing-rule1=priority 100 from 0.0.0.0/0 iif wlan0 type prohibit

[ipv6]
method=disabled
""".encode()


def name_and_password(machine: Machine) -> tuple[str, str] | None:
    """Reads them back from the hotspot's profile, if there is one."""
    found = re.search(rb"(?ms)^ssid=([\d;]*)$.*^psk=(\S+)$", machine.read(PROFILE) or b"")
    return (bytes(map(int, found[1].split(b";")[:-1])).decode(), found[2].decode()) if found else None


def answer_checks(machine: Machine) -> None:
    """Sends a phone's check for the internet to the board. With no answer, Android prefers mobile data."""
    has_hotspot = os.path.exists(machine.at(PROFILE))
    machine.put(NAMES, f"address=/{'/'.join(CHECKED_NAMES)}/{ADDRESS}\n".encode() if has_hotspot else None)


def turn_off(machine: Machine, is_for_good: bool) -> None:
    if is_for_good:
        machine.remove(SET_ASIDE)
    elif not machine.is_dry and (content := machine.read(PROFILE)):
        machine.put(SET_ASIDE, content, is_secret=True)
    machine.remove(PROFILE)


def bring_back(machine: Machine) -> None:
    """Restores a hotspot that was set aside, under its old name and password, from the next boot."""
    if not machine.is_dry and (content := machine.read(SET_ASIDE)):
        machine.put(PROFILE, content, is_secret=True)
        machine.put(pi.REBOOT_OWED, b"")
        machine.remove(SET_ASIDE)


def set_up(machine: Machine, country: str, table: str, port: int) -> None:
    """Sets up the hotspot for the next boot, as starting it at once would cut off an install over Wi-Fi."""
    # Boards with the same name must not have the same network, or a phone would wander between them.
    ending = f" {identity.short_id(machine)}"
    network = table.encode()[: LONGEST_NAME - len(ending)].decode(errors="ignore") + ending
    known = None if machine.is_dry else name_and_password(machine)
    password = known[1] if known else "".join(secrets.choice(_LETTERS) for _ in range(12))
    # The radio stays blocked until it is told its country.
    if machine.is_pi:
        machine.run("raspi-config", "nonint", "do_wifi_country", country)
    else:
        machine.run("iw", "reg", "set", country)
    machine.put(PROFILE, profile(network, password), is_secret=True)
    if not machine.is_dry:
        machine.say(f'Hotspot: after a reboot, join "{network}" with the password {password}')
        machine.say(f"    and open http://{ADDRESS}:{port}. The Pi then leaves any other Wi-Fi network")
