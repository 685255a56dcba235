"""The steps of an install and of an uninstall, in order."""

import shlex
from contextlib import suppress
from pathlib import Path

from scoreboard.config.edit import with_enabled
from scoreboard.config.load import DEFAULT_CONFIG, ConfigError, load
from scoreboard.config.settings import Settings
from scoreboard.journal.reader import MATCHES
from scoreboard.system import paths
from scoreboard.system.install import camera, hotspot, pi, program, service, web
from scoreboard.system.install.machine import InstallError, Machine

FORGETFUL_FOLDERS = ("/tmp", "/var/tmp", "/run", "/dev", paths.PROGRAM)


def install(
    machine: Machine,
    config: Path | None,
    wheels: Path | None,
    pages: bool | None = None,
    country: str | None = None,
    watches: bool | None = None,
) -> Settings:
    """Installs or upgrades the board, and returns the settings in force.

    `pages` turns the pages for phones on or off, and `None` leaves them. `watches` does the same for
    the camera. `country` asks for a hotspot.
    """
    _check_machine(machine)
    if country is not None:
        hotspot.check(machine, country)
    source = program.find_source(machine, wheels)
    # Until it has the library that tells encodings apart, a dry run takes the config for UTF-8.
    encoding = None if program.provide_decoder(machine, wheels) else "utf-8-sig"
    settings = _settings_in_force(machine, config, encoding)
    data = Path(settings.board.data)
    _check_data(machine, data)

    if not machine.is_pi:
        machine.say("Not a Raspberry Pi. Skipping lgpio, spidev, SPI, I2C and the hardware watchdog")
    program.install_packages(machine, settings, is_offline=wheels is not None or source is None)
    old_home = machine.target_of(paths.CURRENT)
    home = program.build(machine, source, wheels) if source else old_home
    if home is None:
        raise InstallError(f"{paths.CURRENT} is missing. Run hardware/install.sh again.")
    program.check_pin_libraries(machine, home, settings)
    has_pages = settings.web.enabled if pages is None else pages
    if has_pages:
        web.add_packages(machine, home, wheels)
    has_camera = settings.camera.enabled if watches is None else watches
    if has_camera:
        camera.add_packages(machine, home, wheels)
    _add_user(machine)
    _place_config(machine, config)
    if has_pages != settings.web.enabled:
        _set_in_config(machine, "web", "the pages", has_pages)
    if has_camera != settings.camera.enabled:
        _set_in_config(machine, "camera", "the camera", has_camera)
    _prepare_data(machine, data)
    if has_pages:
        hotspot.bring_back(machine)
    needs_reboot = machine.is_pi and pi.set_up(machine, settings)
    is_running = service.change_over(machine, home, data, needs_reboot)
    if has_pages:
        web.start(machine, data, settings.web.port)
    else:
        web.remove(machine)
        hotspot.turn_off(machine, is_for_good=pages is False)
    if has_camera:
        camera.start(machine, data)
    else:
        camera.remove(machine)
    if country is not None:
        hotspot.set_up(machine, country, settings.board.name, settings.web.port)
    hotspot.answer_checks(machine)
    # Until it is restarted, the old version still reads its own files.
    program.remove_others(machine, home, None if is_running else old_home, machine.target_of(paths.PROVEN))

    if machine.is_dry:
        machine.say("That was a dry run: nothing has changed.")
    elif is_running:
        machine.say("The board is running. To check each part: sudo scoreboard doctor")
    else:
        machine.say("The board starts at the next boot: sudo reboot")
    return settings._replace(web=settings.web._replace(enabled=has_pages))


def uninstall(machine: Machine) -> None:
    _check_root_is_writable(machine)
    machine.say("Removing the service, the udev rules, the bus settings and the program")
    camera.remove(machine)
    web.remove(machine)
    machine.remove(hotspot.PROFILE)
    machine.remove(hotspot.NAMES)
    service.remove(machine)
    pi.undo(machine)
    machine.remove(paths.PROGRAM)
    machine.remove(paths.UPKEEP)
    if machine.is_dry:
        machine.say("That was a dry run: nothing has changed.")
    else:
        machine.say(f"Kept: {paths.CONFIG}, the matches, and the user {paths.USER}, who owns them.")


def _check_machine(machine: Machine) -> None:
    if not all(machine.at(Path(tool)).exists() for tool in ("/usr/bin/apt-get", "/bin/systemctl")):
        raise InstallError(
            "The installer needs Raspberry Pi OS, or Debian with systemd. "
            "To try the board here, run: scoreboard sim"
        )
    if machine.is_pi and machine.read(paths.BOOT_CONFIG) is None:
        raise InstallError(f"There is no {paths.BOOT_CONFIG}. Use Raspberry Pi OS Bookworm or Trixie.")
    # A 32-bit Raspberry Pi OS may run on a 64-bit kernel, so it is dpkg that is asked.
    is_32_bit = (machine.ask("dpkg", "--print-architecture") or "").strip() in ("armhf", "armel", "i386")
    if is_32_bit and machine.target_of(paths.CURRENT) is None:
        raise InstallError(
            "This system is 32-bit, and some of the board's libraries are not built for it. "
            "Flash the card with Raspberry Pi OS Lite (64-bit)."
        )
    _check_root_is_writable(machine)


def _check_root_is_writable(machine: Machine) -> None:
    if b"overlayroot=tmpfs" in (machine.read(Path("/proc/cmdline")) or b""):
        raise InstallError(
            "The root is read-only, so the next boot would forget this. "
            "Take overlayroot out of cmdline.txt on the boot partition, reboot, and try again."
        )


def _settings_in_force(machine: Machine, config: Path | None, encoding: str | None) -> Settings:
    try:
        given = load(config or DEFAULT_CONFIG, encoding)
    except ConfigError as error:
        raise InstallError(str(error)) from None
    if machine.read(paths.CONFIG) is None:
        return given
    try:
        return load(machine.at(paths.CONFIG), encoding)
    except ConfigError as error:
        raise InstallError(f"{error}\n{_how_to_replace(config)}" if config else str(error)) from None


def _how_to_replace(config: Path) -> str:
    return f"To replace it: sudo cp {shlex.quote(str(config))} {paths.CONFIG}, and install again."


def _check_data(machine: Machine, data: Path) -> None:
    """Refuses a data folder that would not last or is someone else's, as the board's user will own it."""
    if not data.is_absolute() or ".." in data.parts:
        raise InstallError(f"[board] data: Give the full path, such as {Settings().board.data}")
    if any(data.is_relative_to(folder) for folder in FORGETFUL_FOLDERS):
        raise InstallError(f"[board] data: Matches would not last in {data}. Use {Settings().board.data}")
    found = machine.at(data)
    if not found.exists() or machine.ask("stat", "-L", "--format=%U", found) == f"{paths.USER}\n":
        return
    holds_others = not found.is_dir() or any(path.name != "lost+found" for path in found.iterdir())
    if holds_others and not (found / MATCHES).is_dir():
        raise InstallError(
            f"[board] data: {data} is in use for something else. "
            f"Give the board a folder of its own, such as {data / 'scoreboard'}"
        )


def _add_user(machine: Machine) -> None:
    groups = [group for group in paths.DEVICE_GROUPS if machine.ask("getent", "group", group)]
    machine.say(f"User: {paths.USER}, in the groups {', '.join(groups)}")
    if not machine.ask("getent", "group", paths.USER):
        machine.run("groupadd", "--system", paths.USER)
    if not machine.ask("getent", "passwd", paths.USER):
        no_login = ("--home-dir=/nonexistent", "--no-create-home", "--shell=/usr/sbin/nologin")
        machine.run("useradd", "--system", f"--gid={paths.USER}", *no_login, paths.USER)
    machine.run("usermod", "--append", f"--groups={','.join(groups)}", paths.USER)


def _place_config(machine: Machine, config: Path | None) -> None:
    present = machine.read(paths.CONFIG)
    if present is None:
        machine.say(f"Config: {paths.CONFIG}, from {config or 'the defaults'}")
        machine.put(paths.CONFIG, (config or DEFAULT_CONFIG).read_bytes())
    elif config and config.read_bytes() != present:
        machine.say(f"Config: keeping {paths.CONFIG}, which DIFFERS from {config}")
        machine.say(f"    {_how_to_replace(config)}")
    else:
        machine.say(f"Config: keeping {paths.CONFIG}")


def _set_in_config(machine: Machine, table: str, part: str, is_on: bool) -> None:
    """Turns a part on or off in the config. If the edit spoils the file, it is put back."""
    machine.say(f"Config: turning {part} {'on' if is_on else 'off'}")
    if machine.is_dry or (old := machine.read(paths.CONFIG)) is None:
        return
    machine.put(paths.CONFIG, with_enabled(old, table, is_on))
    with suppress(ConfigError):
        if getattr(load(machine.at(paths.CONFIG)), table).enabled == is_on:
            return
    machine.put(paths.CONFIG, old)
    raise InstallError(f"Set enabled under [{table}] in {paths.CONFIG} yourself, and install again.")


def _prepare_data(machine: Machine, data: Path) -> None:
    machine.say(f"Matches: in {data}")
    machine.make_folder(data)
    # All of it, because a board run under sudo leaves files that are root's. The slash follows a link.
    machine.run("chown", "--recursive", f"{paths.USER}:{paths.USER}", f"{machine.at(data)}/")
    for check, path in (("-w", data), ("-r", paths.CONFIG)):
        asked = ("runuser", "-u", paths.USER, "--", "test", check, machine.at(path))
        if not machine.is_dry and machine.ask(*asked) is None:
            raise InstallError(
                f"The user {paths.USER} cannot use {path}. Check its permissions and its parents'."
            )
