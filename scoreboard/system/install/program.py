"""The program itself: Debian's packages, and a virtual environment for each version."""

import hashlib
import importlib
import importlib.util
import sys
import time
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from pathlib import Path

from scoreboard.config.pins import bus_of, claims
from scoreboard.config.settings import Settings
from scoreboard.system import bundle, paths
from scoreboard.system.install.machine import InstallError, Machine

PYTHON = Path("/usr/bin/python3")
"""The Python that apt's packages are built for."""
PIP_WHEELS = Path("/usr/share/python-wheels")
RUNNING_FROM = Path(__file__).resolve().parents[3]
IMPORTS = (
    "import charset_normalizer, gpiozero, jinja2, luma.led_matrix.device, luma.oled.device, "
    "PIL.ImageFont, serial, scoreboard.app.service, scoreboard.cli.upkeep"
)

PIN_LIBRARIES = {
    # Importing lgpio makes a FIFO in the working folder. PyPI has an empty module of the same name.
    "python3-lgpio": (
        "import contextlib, tempfile\n"
        "with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):\n"
        "    from lgpio import gpiochip_open"
    ),
    "python3-spidev": "from spidev import SpiDev",
}
"""Each package, with a script that fails unless its library works."""

DECODER = "python3-charset-normalizer"
APT_PATIENCE = 300
APT_RETRY = 5
APT_LOCKS = ("/lists/lock", "/archives/lock")
"""apt waits for dpkg's lock when it is told to, but never for these. It names them in every language."""


def provide_decoder(machine: Machine, wheels: Path | None) -> bool:
    """Provides the one library that reading the config takes, and says whether it could. A dry run cannot."""
    if importlib.util.find_spec("charset_normalizer"):
        return True
    if wheels:
        if (wheel := max(wheels.glob("charset_normalizer-*.whl"), default=None)) is None:
            raise InstallError(
                f"--wheels: {wheels} has no charset_normalizer wheel. Gather the wheels again."
            )
        sys.path.append(str(wheel))
        return True
    machine.say(f"Packages: installing {DECODER}, to read the config")
    _apt(machine, "update")
    _apt(machine, "install", "--no-install-recommends", DECODER)
    importlib.invalidate_caches()
    return not machine.is_dry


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
        wanted += [name for name in PIN_LIBRARIES if not _works(machine, PYTHON, name)]
    status = ("dpkg-query", "--show", "--showformat=${db:Status-Status}")
    missing = [name for name in wanted if machine.ask(*status, name) != "installed"]
    machine.say(f"Packages: installing {', '.join(missing)}" if missing else "Packages: all present")
    if not missing:
        return
    try:
        # With no network, apt may still have the packages in its cache.
        with suppress(InstallError) if is_offline else nullcontext():
            _apt(machine, "update")
        _apt(machine, "install", "--no-install-recommends", *missing)
    except InstallError as error:
        need = (
            f"The board needs {', '.join(missing)}, from the internet. Give the Pi a network, and try again"
        )
        raise InstallError(f"{need}\n{error}") from None


def check_pin_libraries(machine: Machine, home: Path, settings: Settings) -> None:
    """Refuses an environment that could not work the keys, the buzzer or a panel that the config names."""
    is_needed = {
        "python3-lgpio": any(not claim.is_bus for claim in claims(settings)),
        "python3-spidev": any((bus := bus_of(panel)) and bus[0] == "spi" for panel in settings.panels),
    }
    for name in PIN_LIBRARIES:
        if is_needed[name] and not machine.is_dry and not _works(machine, home / "bin/python", name):
            raise InstallError(
                f"The config needs the library of {name}, and this system has none that works. "
                "Raspberry Pi OS has it."
            )


def _works(machine: Machine, python: Path, package: str) -> bool:
    return machine.ask(machine.at(python), "-I", "-B", "-c", PIN_LIBRARIES[package]) is not None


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
        if wheels and (wheels / bundle.LABEL).exists():
            # Later settings may need more of the bundle's libraries, on a board with no network.
            machine.copy_folder(wheels, home / bundle.WHEELS)
        pip_install(machine, home, wheels, source)
        machine.run(python, "-I", "-c", IMPORTS)
    except BaseException:
        machine.remove(home)
        raise
    return home


def pip_install(machine: Machine, environment: Path, wheels: Path | None, *packages: str | Path) -> None:
    # pip runs straight from Debian's wheel of it. Installing a copy first would double the time.
    pip = max(machine.at(PIP_WHEELS).glob("pip-*.whl"), default=PIP_WHEELS / "pip.whl") / "pip"
    if wheels is None and machine.at(environment / bundle.WHEELS).is_dir():
        wheels = machine.at(environment / bundle.WHEELS)
    offline = ("--no-index", "--find-links", str(wheels.resolve())) if wheels else ()
    python = machine.at(environment / "bin/python")
    machine.run(python, "-I", pip, "install", "--no-cache-dir", "--prefer-binary", *offline, *packages)


def add_extra(
    machine: Machine, environment: Path, wheels: Path | None, news: str, packages: Sequence[str], imports: str
) -> None:
    """Installs an extra's libraries, unless the script `imports` shows that they are there."""
    python = machine.at(environment / "bin/python")
    if machine.ask(python, "-I", "-B", "-c", imports) is None:
        machine.say(news)
        pip_install(machine, environment, wheels, *packages)
        machine.run(python, "-I", "-c", imports)


def remove_others(machine: Machine, *kept: Path | None) -> None:
    for found in machine.at(paths.PROGRAM).glob("venv-*"):
        if (home := paths.PROGRAM / found.name) not in kept:
            machine.remove(home)


def _fingerprint(machine: Machine, source: Path) -> str:
    """Names an environment by a hash of the program and of Python's version."""
    if source.is_file():
        folder, files = source.parent, [source, source.with_name(bundle.LABEL)]
    else:
        folder, files = source, [source / "pyproject.toml", *source.glob("scoreboard/**/*")]
    digest = hashlib.sha256(machine.at(PYTHON).resolve().name.encode())
    for file in sorted(files):
        if file.is_file() and "__pycache__" not in file.parts:
            digest.update(f"{file.relative_to(folder)}\0".encode() + file.read_bytes())
    return f"venv-{digest.hexdigest()[:12]}"
