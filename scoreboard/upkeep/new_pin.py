"""Makes a new PIN for an owner who has no shell, and has the board show it."""

from scoreboard.app import welcome
from scoreboard.app.owner_pin import random_pin, set_owner_pin
from scoreboard.config.load import salvage
from scoreboard.system import paths
from scoreboard.system.install import hotspot, identity
from scoreboard.system.install.machine import Machine
from scoreboard.upkeep.changes import needs_reboot
from scoreboard.upkeep.jobs import data_folder


def make_and_show_pin(machine: Machine) -> None:
    """Makes a PIN, and shows it with the address and hotspot password, which may be lost too."""
    data, pin, web = data_folder(machine), random_pin(), salvage(machine.at(paths.CONFIG)).web
    pages = [(f"PIN {pin}", "The owner's PIN. Write it down")]
    if network := hotspot.name_and_password(machine):
        pages.append((network[1], f"The password of the Wi-Fi {network[0]}"))
    if web.enabled:
        host = hotspot.ADDRESS if network else f"{identity.host_name(machine)}.local"
        pages.append(("For phones", f"{host}:{web.port}".removesuffix(":80")))
    set_owner_pin(data, pin)
    set_owner_pin(machine.at(paths.UPKEEP), pin)
    welcome.save(data, pages)
    if not needs_reboot(machine):
        machine.run("systemctl", "restart", paths.SERVICE)
