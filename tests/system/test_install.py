"""The installer on a temporary root, with its commands recorded. tests/appliance runs the real ones."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import charset_normalizer
import pytest

from scoreboard.cli import main
from scoreboard.config.load import DEFAULT_CONFIG
from scoreboard.system import paths
from scoreboard.system.install import camera, pi, program, service, web
from scoreboard.system.install.machine import InstallError, Machine, run_command
from scoreboard.system.install.steps import install, uninstall

BOOT_CONFIG = "#dtparam=spi=on\ndtoverlay=vc4-kms-v3d\n\n[cm5]\ndtoverlay=dwc2\n"
QUESTIONS = ("dpkg-query", "dpkg --print", "getent", "stat", "systemctl show")
LOOKS = tuple(program.PIN_LIBRARIES.values())
DATA = Path("/var/lib/scoreboard")
I2C_PANEL = '[[panel]]\ntype = "ssd1309"\nbus = "i2c"\n'
LOCKED = "E: Could not get lock /var/lib/apt/lists/lock. It is held by process 812 (apt-get)\n"
MONITOR = '[[panel]]\ntype = "hdmi"\n'


class Pi:
    """A root folder, and just enough of the commands to answer the installer."""

    def __init__(self, folder):
        self.folder, self.root = folder, folder / "root"
        self.commands, self.packages = [], {"python3-venv"}
        self.accounts = {("group", name) for name in paths.DEVICE_GROUPS}
        self.failing, self.hollow = None, set()
        self.architecture, self.locked_tries = "arm64", 0
        self.bad_version = self.running = None
        self.at = self.machine().at
        self.write(paths.PI_MODEL, "Raspberry Pi Zero 2 W Rev 1.0\0")
        self.write(paths.BOOT_CONFIG, BOOT_CONFIG)
        for path in ("/usr/bin/apt-get", "/bin/systemctl", "/run/systemd/system/unit"):
            self.write(Path(path), "")

    def machine(self, is_dry=False):
        return Machine(is_dry, self.root, self.run)

    def write(self, path, text):
        self.at(path).parent.mkdir(parents=True, exist_ok=True)
        self.at(path).write_text(text)

    def install(self, config=None, version=None, is_dry=False, **phones):
        """With a `version`, from a folder of wheels; else from this checkout."""
        self.commands.clear()
        wheels = version and self.folder / f"wheels-{version}"
        if wheels:
            wheels.mkdir(exist_ok=True)
            (wheels / f"snooker_scoreboard-{version}-py3-none-any.whl").write_text(version)
        if config is not None:
            (self.folder / "mine.toml").write_text(config)
        install(self.machine(is_dry), None if config is None else self.folder / "mine.toml", wheels, **phones)

    def reboot(self):
        self.at(pi.REBOOT_OWED).unlink(missing_ok=True)
        self.running = self.version()

    def version(self):
        return (self.at(self.machine().target_of(paths.CURRENT)) / "version").read_text()

    def files(self):
        return {
            path: path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes()
            for path in self.root.rglob("*")
        }

    def ran(self, text):
        return [command for command in self.commands if text in command]

    def run(self, words):
        self.commands.append(" ".join(words))
        if self.failing and self.failing in self.commands[-1]:
            return 1, "the reason"
        match words:
            case ["dpkg-query", *_, name]:
                return (0, "installed") if name in self.packages else (1, "")
            case ["dpkg", "--print-architecture"]:
                return 0, f"{self.architecture}\n"
            case ["apt-get", *_] if self.locked_tries:
                self.locked_tries -= 1
                return 100, LOCKED
            case ["apt-get", *rest]:
                self.packages.update(rest)
            case ["getent", kind, name]:
                return (0, name) if (kind, name) in self.accounts else (2, "")
            case ["groupadd" | "useradd" as command, *_, name]:
                self.accounts.add(("group" if command == "groupadd" else "passwd", name))
            case [_, "-m", "venv", *_, home]:
                Path(home).mkdir(parents=True)
            case [_, "-I", "-B", "-c", script] if script in LOOKS:
                working = self.packages - self.hollow
                return (0 if script in map(program.PIN_LIBRARIES.get, working) else 1), ""
            case [python, "-I", "-B", "-c", web.IMPORTS]:
                return (0 if (Path(python).parents[1] / "web").exists() else 1), ""
            case [python, "-I", "-B", "-c", camera.IMPORTS]:
                return (0 if (Path(python).parents[1] / "camera").exists() else 1), ""
            case [python, "-I", _, "install", *_, source] if source in camera.PACKAGES:
                (Path(python).parents[1] / "camera").touch()
            case [python, "-I", _, "install", *_, source] if source in web.PACKAGES:
                (Path(python).parents[1] / "web").touch()
            case [python, "-I", _, "install", *_, source]:
                version = Path(source).read_text() if source.endswith(".whl") else "checkout"
                (Path(python).parents[1] / "version").write_text(version)
            case ["systemctl", "restart", _]:
                self.running = None if self.version() == self.bad_version else self.version()
            case ["systemctl", "show", *_]:
                status = paths.PLAYING if self.running else "Cannot start: the reason"
                return 0, f"MainPID=7\nStatusText={status}\nActiveState=active\n"
        return 0, ""


@pytest.fixture
def board(tmp_path, monkeypatch):
    monkeypatch.setattr(service, "SETTLING_TIME", 0)
    return Pi(tmp_path)


@pytest.fixture
def installed(board):
    """Version 1, running, with a match played."""
    board.install('[board]\nname = "Club"\n', "1")
    board.reboot()
    board.write(DATA / "matches/000001.journal", "a match")
    return board


def test_a_first_install(board, capsys):
    board.install()
    assert board.at(paths.CONFIG).read_bytes() == DEFAULT_CONFIG.read_bytes()
    assert board.at(paths.COMMAND).readlink() == paths.CURRENT / "bin/scoreboard"
    assert board.version() == "checkout"
    assert all(board.at(path).is_file() for path in (*service.FILES, pi.WATCHDOG))
    assert board.at(DATA).is_dir()
    assert f'"-{DATA}"' in board.at(service.DROP_IN).read_text()
    assert board.ran("install --no-install-recommends python3-evdev kbd python3-lgpio python3-spidev")
    assert board.ran("--groups=gpio,spi,i2c,video,input,dialout scoreboard")
    assert board.ran("systemctl enable")
    assert "sudo reboot" in capsys.readouterr().out


def test_a_pi_5s_header_is_linked_before_the_board_starts(installed):
    installed.install(version="2")
    rules = installed.at(paths.UDEV_RULES).read_text().partition('SUBSYSTEM!="block"')[0]
    assert f'DRIVERS=="pinctrl-rp1", SYMLINK+="{paths.GPIO_CHIPS[1].name}"' in rules
    (trigger,), (restart,) = installed.ran("--sysname-match=gpiochip*"), installed.ran("systemctl restart")
    assert installed.commands.index(trigger) < installed.commands.index(restart)


def test_the_reboot_is_asked_for_until_it_has_happened(board, capsys):
    board.install(version="1")
    board.install(version="1")
    assert capsys.readouterr().out.count("sudo reboot") == 2
    assert not board.running


def test_a_second_install_changes_nothing(installed, capsys):
    before = installed.files()
    installed.install('[board]\nname = "Club"\n', "1")
    assert installed.files() == before
    assert not any(map(installed.ran, ("apt-get", "pip install", "useradd", "groupadd")))
    assert "The board is running" in capsys.readouterr().out


def test_a_dry_run_only_asks(board, capsys):
    before = board.files()
    board.install(is_dry=True)
    assert board.files() == before
    assert all(command.startswith(QUESTIONS) or command.endswith(LOOKS) for command in board.commands)
    said = capsys.readouterr().out
    assert f"would write {paths.BOOT_CONFIG}" in said
    assert "would run useradd" in said


def test_a_dry_upgrade_and_a_dry_uninstall_change_nothing(installed):
    before = installed.files()
    installed.install(version="2", is_dry=True)
    uninstall(installed.machine(is_dry=True))
    assert installed.files() == before
    assert all(command.startswith(QUESTIONS) or command.endswith(LOOKS) for command in installed.commands)


def test_an_upgrade_keeps_the_config_and_the_matches(installed, capsys):
    installed.install(MONITOR, "2")
    assert installed.running == "2"
    assert len(list(installed.at(paths.PROGRAM).glob("venv-*"))) == 1
    assert "Club" in installed.at(paths.CONFIG).read_text()
    assert "dtparam=spi=on\n# END" in installed.at(paths.BOOT_CONFIG).read_text()
    assert installed.at(DATA / "matches/000001.journal").read_text() == "a match"
    assert f"sudo cp {installed.folder}/mine.toml {paths.CONFIG}" in capsys.readouterr().out


@pytest.mark.parametrize("failing", ["-m venv", "pip install", program.IMPORTS])
def test_an_upgrade_that_cannot_be_built_changes_nothing(installed, failing):
    before = installed.files()
    installed.failing = failing
    with pytest.raises(InstallError, match="the reason"):
        installed.install(version="2")
    assert installed.files() == before
    assert not installed.ran("systemctl")


def test_an_upgrade_that_does_not_start_is_taken_back(installed):
    installed.write(paths.UNITS / paths.SERVICE, "the old unit")
    before = installed.files()
    installed.bad_version = "2"
    with pytest.raises(InstallError, match="old one is running again"):
        installed.install(version="2")
    assert installed.files() == before
    assert installed.running == "1"


def test_a_first_start_that_fails_points_to_the_doctor(board):
    board.bad_version = "1"
    with pytest.raises(InstallError, match="sudo scoreboard doctor"):
        board.install(MONITOR, "1")
    assert board.version() == "1"


def test_the_installed_command_applies_a_changed_config(installed, monkeypatch):
    monkeypatch.setattr(program, "RUNNING_FROM", installed.at(paths.PROGRAM / "venv-1/lib"))
    installed.write(paths.CONFIG, f'[board]\ndata = "/data/club"\n{I2C_PANEL}')
    installed.install()
    assert installed.version() == "1"
    assert installed.at(Path("/data/club")).is_dir()
    assert "/data/club" in installed.at(service.DROP_IN).read_text()
    assert "\ndtparam=spi=on" not in installed.at(paths.BOOT_CONFIG).read_text()
    assert installed.at(pi.MODULES).read_text() == "i2c-dev\n"
    with pytest.raises(InstallError, match=r"hardware/install\.sh"):
        installed.install(version="2")


def test_uninstalling_leaves_only_the_config_and_the_matches(installed):
    uninstall(installed.machine())
    uninstall(installed.machine())
    assert installed.at(paths.BOOT_CONFIG).read_text() == BOOT_CONFIG
    left = {path.relative_to(installed.root) for path, content in installed.files().items() if content}
    assert {str(path) for path in left if "scoreboard" in str(path)} == {
        "etc/scoreboard/config.toml",
        "var/lib/scoreboard/matches/000001.journal",
    }


def test_lines_added_after_the_block_are_kept(installed):
    boot = installed.at(paths.BOOT_CONFIG)
    boot.write_bytes((boot.read_bytes() + b"dtoverlay=i2c-rtc,ds3231\n").replace(b"\n", b"\r\n"))
    installed.install(version="1")
    assert boot.read_text().count(pi.OPENING) == 1
    uninstall(installed.machine())
    assert boot.read_text() == BOOT_CONFIG + "dtoverlay=i2c-rtc,ds3231\n"


@pytest.mark.parametrize(
    ("config", "lines"),
    [
        ("", ["dtparam=spi=on"]),
        (MONITOR, []),
        (I2C_PANEL, ["dtparam=i2c_arm=on", "dtparam=i2c_arm_baudrate=400000"]),
        (
            f"[keys]\nrows = [2, 3, 8, 14]\n{MONITOR}",
            ["dtparam=spi=off", "dtparam=i2c_arm=off", "enable_uart=0"],
        ),
        (
            '[keys]\nwiring = "none"\n[buzzer]\npin = 4\n'
            '[[panel]]\ntype = "max7219"\nport = 1\nchip_select = 1',
            ["dtoverlay=spi1-2cs"],
        ),
    ],
)
def test_only_the_buses_in_use_are_on(board, config, lines):
    board.install(config, "1")
    added = board.at(paths.BOOT_CONFIG).read_text().removeprefix(BOOT_CONFIG).splitlines()
    assert added == ([pi.OPENING, "[all]", *lines, pi.CLOSING] if lines else [])


def test_offline_and_off_a_pi(board, capsys):
    board.at(paths.PI_MODEL).unlink()
    board.at(paths.BOOT_CONFIG).unlink()
    board.packages |= {"python3-lgpio", "python3-evdev"}
    board.accounts -= {("group", "gpio"), ("group", "spi"), ("group", "i2c")}
    board.install(f"[numpad]\nenabled = true\n{I2C_PANEL}", "1")
    assert "Skipping lgpio, spidev, SPI, I2C" in capsys.readouterr().out
    assert not board.at(pi.WATCHDOG).exists() and not board.ran("apt-get")
    assert board.ran("--no-index")
    assert board.ran("--groups=video,input,dialout ")
    assert board.running == "1"


@pytest.mark.parametrize(
    ("config", "files", "message"),
    [
        ("[buzzer]\npin = 5", {}, r"mine\.toml: .*GPIO 5 is taken"),
        ("", {paths.CONFIG: "[bord]"}, r"(?s)config\.toml: .*sudo cp"),
        ('[board]\ndata = "matches"', {}, "full path"),
        ('[board]\ndata = "/tmp/club"', {}, "would not last"),
        ('[board]\ndata = "/"', {}, "folder of its own"),
        ('[board]\ndata = "/home/pi"', {"/home/pi/.bashrc": ""}, "/home/pi/scoreboard"),
        ("", {"/proc/cmdline": "overlayroot=tmpfs:recurse=0 rootwait"}, "read-only"),
        ("", {"/usr/bin/apt-get": None}, "scoreboard sim"),
        ("", {paths.BOOT_CONFIG: None}, "Bookworm or Trixie"),
    ],
)
def test_a_refusal_comes_before_any_change(board, config, files, message):
    for path, text in files.items():
        board.at(Path(path)).unlink() if text is None else board.write(Path(path), text)
    before = board.files()
    with pytest.raises(InstallError, match=message):
        board.install(config)
    assert board.files() == before
    assert all(command.startswith(QUESTIONS) or command.endswith(LOOKS) for command in board.commands)


def test_a_32_bit_system_is_refused_before_anything_changes(board):
    board.architecture = "armhf"
    before = board.files()
    with pytest.raises(InstallError, match=r"32-bit.*Lite \(64-bit\)"):
        board.install()
    assert board.files() == before
    assert all(command.startswith(QUESTIONS) or command.endswith(LOOKS) for command in board.commands)


def test_a_board_that_already_runs_on_32_bits_can_be_upgraded(installed):
    installed.architecture = "armhf"
    installed.install(version="2")
    assert installed.running == "2"


def test_apts_daily_job_is_waited_for_but_not_for_ever(board, monkeypatch, capsys):
    waits = []
    monkeypatch.setattr(program.time, "sleep", waits.append)
    board.locked_tries = 1000
    with pytest.raises(InstallError, match="Could not get lock"):
        board.install()
    assert sum(waits) == program.APT_PATIENCE
    assert capsys.readouterr().out.count("waiting for another apt") == 1
    board.locked_tries = 2
    board.install()
    assert len(board.ran(" update")) == 3
    assert board.version() == "checkout"


def test_another_failure_of_apt_is_not_waited_for(board):
    board.failing = "update"
    with pytest.raises(InstallError, match="the reason"):
        board.install()
    assert len(board.ran("apt-get")) == 1


def test_a_python_with_no_libraries_can_install_from_wheels(board):
    board.install(version="1", is_dry=True)
    wheels, library = board.folder / "wheels-1", Path(charset_normalizer.__file__).parent
    archive = shutil.make_archive(wheels / "library", "zip", library.parent, library.name)
    Path(archive).rename(wheels / "charset_normalizer-3-py3-none-any.whl")
    script = f"""
from pathlib import Path
from scoreboard.cli.install import Machine, install
install(Machine(True, Path("{board.root}"), lambda _: (1, "")), None, Path("{wheels}"))
"""
    bare = [sys.executable, "-S", "-c", script]
    done = subprocess.run(bare, cwd=program.RUNNING_FROM, capture_output=True, text=True)
    assert "That was a dry run" in done.stdout, done.stderr


def test_without_wheels_the_library_that_reads_the_config_comes_from_apt(board, monkeypatch):
    monkeypatch.setattr(program.importlib.util, "find_spec", lambda _: None)
    with pytest.raises(InstallError, match="no charset_normalizer wheel"):
        board.install(version="1")
    board.install()
    assert program.DECODER in board.packages


def test_a_dry_run_needs_no_library_at_all(board):
    script = f"""
from pathlib import Path
from scoreboard.cli.install import Machine, install
install(Machine(True, Path("{board.root}"), lambda _: (1, "")), None, None)
"""
    bare = [sys.executable, "-S", "-c", script]
    done = subprocess.run(bare, cwd=program.RUNNING_FROM, capture_output=True, text=True)
    assert "dtparam=spi=on" in done.stdout and "That was a dry run" in done.stdout, done.stderr


def test_in_a_chroot_the_systems_files_say_that_it_is_a_pi(board):
    board.at(paths.PI_MODEL).unlink()
    shutil.rmtree(board.at(Path("/run/systemd")))
    board.install(version="1")
    assert "python3-lgpio" in board.packages
    assert "\ndtparam=spi=on" in board.at(paths.BOOT_CONFIG).read_text()


@pytest.mark.parametrize("package", program.PIN_LIBRARIES)
def test_a_library_that_the_config_needs_must_work(board, package):
    board.hollow = {package}
    with pytest.raises(InstallError, match=f"{package}, and this system has none that works"):
        board.install(version="1")
    assert not board.at(paths.CURRENT).is_symlink()
    board.install(f'[keys]\nwiring = "none"\n[buzzer]\ntype = "none"\n{MONITOR}', "1")
    assert board.running == "1"


def test_a_folder_of_wheels_must_hold_ours(board, tmp_path):
    (tmp_path / "pillow-13-py3-none-any.whl").touch()
    with pytest.raises(InstallError, match="needs one snooker_scoreboard wheel, and has 0"):
        install(board.machine(), None, tmp_path)


def test_a_data_folder_out_of_the_users_reach_is_reported(board):
    board.failing = "test -w"
    with pytest.raises(InstallError, match=f"cannot use {DATA}"):
        board.install(version="1")


def test_a_missing_tool_is_a_failure_with_its_name():
    assert run_command(["/no-such-tool"]) == (127, "/no-such-tool: No such file or directory")


def test_the_command_asks_for_sudo(monkeypatch, capsys):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr("scoreboard.cli.install.Machine", None)
    assert main(["install"]) == 1
    assert "sudo" in capsys.readouterr().err


def test_the_script_needs_only_the_systems_python(tmp_path):
    if run_command([str(program.PYTHON), "-c", "import tomllib"])[0]:
        pytest.skip("the system's Python is too old")
    script = program.RUNNING_FROM / "hardware/install.sh"
    done = subprocess.run([script, "--help"], cwd=tmp_path, capture_output=True, text=True)
    assert "usage: scoreboard install" in done.stdout, done.stderr
