"""Checks each part of a board in turn. It beeps and draws a test picture, and changes nothing."""

import contextlib
from pathlib import Path

from scoreboard.config.load import ConfigError, load, salvage
from scoreboard.config.settings import Settings
from scoreboard.files.disk import BusyError, Lock
from scoreboard.system import paths
from scoreboard.system.doctor import machine as computer
from scoreboard.system.doctor import parts
from scoreboard.system.doctor.camera import check_camera
from scoreboard.system.doctor.findings import Finding, Report, about
from scoreboard.system.install.machine import Machine


def examine(machine: Machine, config: Path | None, data: Path | None, tries_parts: bool = True) -> Report:
    """Runs every check. With no `config` the defaults apply, and with no `data` the config's folder."""
    settings, finding = _read_config(config)
    yield "Config", finding
    is_valid = finding.verdict == "ok"
    if settings.board.font:
        yield from about("Font", parts.check_font(settings.board.font))
    is_the_services = is_valid and config == machine.at(paths.CONFIG) and data is None
    data = (data or Path(settings.board.data)).absolute()

    if user := computer.board_user(machine):
        yield from about("Data", computer.check_data(machine, data, user))
        yield from about(
            "Access", computer.check_access(machine, user, parts.device_files(machine, settings))
        )
    else:
        yield "Access", Finding("FAIL", f"there is no user {paths.USER}", computer.REINSTALL)
    yield from about("Clock", computer.check_clock(machine, data))
    yield from about("Power", computer.check_power(machine))
    state = computer.service_state(machine)
    yield from about("Service", computer.check_service(machine, state, data if is_the_services else None))
    if settings.web.enabled:
        yield from about("Phones", computer.check_web(machine, settings.web.port))
    if settings.camera.enabled:
        yield from about("Camera", check_camera(data))

    if not is_valid:
        # A guess at the wiring could drive a pin that is wired to something else.
        yield "Parts", Finding("note", "not tried until the config is right")
        return
    if tries_parts:
        yield from _examine_parts(machine, settings, data, state)
    else:
        yield from parts.look_at_parts(machine, settings)
    if settings.pockets.type == "nodes":
        yield from about("Calibration", parts.check_calibration(settings.pockets, data))
    if settings.numpad.enabled:
        yield from about("Numpad", parts.check_numpad(settings.numpad))
    elif settings.keys.wiring == "none":
        fix = "Set `wiring` under [keys], or `enabled = true` under [numpad]."
        yield "Keys", Finding("FAIL", "the config has neither keys nor a numpad", fix)


def _read_config(config: Path | None) -> tuple[Settings, Finding]:
    if config is None:
        return Settings(), Finding("ok", f"there is no {paths.CONFIG}, so the defaults apply")
    try:
        return load(config), Finding("ok", str(config))
    except ConfigError as error:
        return salvage(config), Finding("FAIL", str(error))


def _examine_parts(machine: Machine, settings: Settings, data: Path, state: str) -> Report:
    with contextlib.ExitStack() as held:
        stop = "Run `sudo systemctl stop scoreboard`" if state in ("active", "activating") else ""
        if not stop:
            try:
                # Holding the lock also keeps a board from starting while the parts are tried.
                if data.is_dir():
                    held.enter_context(Lock(data))
            except BusyError:
                stop = f"Stop the board that is using {data}"
            except OSError:
                pass  # The data folder's own check has said why.
        if stop:
            fix = f"{stop} and run the doctor again, or use the self-test in the board's menu."
            yield "Parts", Finding("note", "the running board holds them, so they are not tried", fix)
            yield from parts.look_at_parts(machine, settings)
        else:
            yield from parts.try_parts(settings)
