"""The program itself: Debian's packages, and a virtual environment for each version."""

import hashlib
import importlib
import importlib.util
import sys
import time
from pathlib import Path

from scoreboard.config.settings import Settings
from scoreboard.system import paths
from scoreboard.system.install.machine import InstallError, Machine

PYTHON = Path("/usr/bin/python3")
"""The Python that apt's packages are built for."""
PIP_WHEELS = Path("/usr/share/python-wheels")
RUNNING_FROM = Path(__file__).resolve().parents[3]
IMPORTS = (
    "import charset_normalizer, gpiozero, jinja2, luma.led_matrix.device, luma.oled.device, "
    "PIL.ImageFont, serial, scoreboard.app.service"
)

DECODER = "python3-charset-normalizer"
APT_PATIENCE = 300
APT_RETRY = 5
APT_LOCKS = ("/lists/lock", "/archives/lock")
"""apt waits for dpkg's lock when it is told to, but never for these. It names them in every language."""


def provide_decoder(machine: Machine, wheels: Path | None) -> None:
    """Provides the one library that reading the config takes, if the system's bare Python lacks it."""
    if importlib.util.find_spec("charset_normalizer"):
        return
    if wheels:
        if (wheel := max(wheels.glob("charset_normalizer-*.whl"), default=None)) is None:
            raise InstallError(
                f"--wheels: {wheels} has no charset_normalizer wheel. Gather the wheels again."
            )
        sys.path.append(str(wheel))
    elif machine.is_dry:
        raise InstallError(f"A dry run cannot read the config until you run: sudo apt install {DECODER}")
    else:
        machine.say(f"Packages: installing {DECODER}, to read the config")
        _apt(machine, "update")
        _apt(machine, "install", "--no-install-recommends", DECODER)
        importlib.invalidate_caches()


def find_source(machine: Machine, wheels: Path | None) -> Path | None:
    """Finds the wheel or checkout to install. It gives None if this is the installed program, which stays."""
    if RUNNING_FROM.is_relative_to(machine.at(paths.PROGRAM).resolve()):
        if wheels:
            # The units and rules that the installer writes must be those of the version it installs.
            raise InstallError("To upgrade, run hardware/install.sh from the new version's folder.")
        return None
    if wheels:
        if not any(wheels.glob("*.whl")):
            raise InstallError(f"--wheels: there are no wheels in {wheels}.")
        ours = sorted(wheels.glob("snooker_scoreboard-*.whl"))
        if len(ours) == 1:
            return ours[0].resolve()
        raise InstallError(f"--wheels: {wheels} needs one snooker_scoreboard wheel, and has {len(ours)}.")
    if not (RUNNING_FROM / "pyproject.toml").exists():
        raise InstallError("There is nothing to install from. Run hardware/install.sh, or give --wheels.")
    return RUNNING_FROM


def install_packages(machine: Machine, settings: Settings, is_offline: bool) -> None:
    wanted = ["python3-venv"]
    # With a network, fetch also what a later config may need: by then the board may have none.
    if settings.numpad.enabled or not is_offline:
        wanted.append("python3-evdev")
    if any(panel.type == "hdmi" for panel in settings.panels) or not is_offline:
        wanted.append("kbd")
    if machine.is_pi:
        wanted += ["python3-lgpio", "python3-spidev"]
    status = ("dpkg-query", "--show", "--showformat=${db:Status-Status}")
    missing = [name for name in wanted if machine.ask(*status, name) != "installed"]
    machine.say(f"Packages: installing {', '.join(missing)}" if missing else "Packages: all present")
    if missing:
        if not is_offline:
            _apt(machine, "update")
        _apt(machine, "install", "--no-install-recommends", *missing)


def _apt(machine: Machine, *words: str) -> None:
    """Runs apt, and waits for its locks, which its own daily job may hold on a new card."""
    for waited in range(0, APT_PATIENCE + 1, APT_RETRY):
        try:
            machine.run("apt-get", "--yes", "-o", f"DPkg::Lock::Timeout={APT_PATIENCE}", *words)
            return
        except InstallError as error:
            if waited == APT_PATIENCE or not any(lock in str(error) for lock in APT_LOCKS):
                raise
        if not waited:
            machine.say("    waiting for another apt to finish")
        time.sleep(APT_RETRY)


def build(machine: Machine, source: Path, wheels: Path | None) -> Path:
    """Gives a working environment that holds `source`, and leaves the one in use alone."""
    home = paths.PROGRAM / _fingerprint(machine, source)
    python = machine.at(home / "bin/python")
    current = machine.target_of(paths.CURRENT)
    if home == current and machine.ask(python, "-I", "-B", "-c", IMPORTS) is not None:
        machine.say("Program: up to date")
        return home
    machine.say(f"Program: installing {source}, which takes a few minutes")
    try:
        machine.remove(home)
        machine.run(PYTHON, "-m", "venv", "--system-site-packages", "--without-pip", machine.at(home))
        pip_install(machine, home, wheels, source)
        machine.run(python, "-I", "-c", IMPORTS)
        machine.run("sync")
    except BaseException:
        machine.remove(home)
        raise
    return home


def pip_install(machine: Machine, environment: Path, wheels: Path | None, *packages: str | Path) -> None:
    # pip runs straight from Debian's wheel of it. Installing a copy first would double the time.
    pip = max(machine.at(PIP_WHEELS).glob("pip-*.whl"), default=PIP_WHEELS / "pip.whl") / "pip"
    offline = ("--no-index", "--find-links", str(wheels.resolve())) if wheels else ()
    python = machine.at(environment / "bin/python")
    machine.run(python, "-I", pip, "install", "--no-cache-dir", "--prefer-binary", *offline, *packages)


def remove_others(machine: Machine, *kept: Path | None) -> None:
    for found in machine.at(paths.PROGRAM).glob("venv-*"):
        if (home := paths.PROGRAM / found.name) not in kept:
            machine.remove(home)


def _fingerprint(machine: Machine, source: Path) -> str:
    """Names an environment by a hash of the program and of Python's version."""
    files = [source] if source.is_file() else [source / "pyproject.toml", *source.glob("scoreboard/**/*")]
    digest = hashlib.sha256(machine.at(PYTHON).resolve().name.encode())
    for file in sorted(files):
        if file.is_file() and "__pycache__" not in file.parts:
            digest.update(f"{file.relative_to(source)}\0".encode() + file.read_bytes())
    return f"venv-{digest.hexdigest()[:12]}"
