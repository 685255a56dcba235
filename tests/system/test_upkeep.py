"""Root's jobs, on a temporary root with the real installer and recorded commands."""

import hashlib
import io
import json
import shutil
import tempfile
from contextlib import redirect_stdout, suppress
from itertools import count
from pathlib import Path

import pytest

from scoreboard.app import paired_phones, welcome
from scoreboard.app.owner_pin import is_pin, set_owner_pin
from scoreboard.config.load import load
from scoreboard.stick.config_copy import NO_STREAM, config_copy
from scoreboard.system import bundle, card, incoming, paths
from scoreboard.system.install import hotspot, identity, pi, program, service
from scoreboard.system.install.machine import InstallError, Machine
from scoreboard.system.install.steps import install
from scoreboard.upkeep import changes, jobs, requests
from scoreboard.upkeep.boot import at_boot
from scoreboard.upkeep.first_boot import BUNDLE, HOTSPOT, UNFINISHED, first_boot
from tests.system.bundles import small_bundle
from tests.system.test_install import DATA, I2C_PANEL, Pi

CLUB = '[board]\nname = "Club"\n'
NO_ADDRESS = f'[camera]\nsource = "{NO_STREAM}"\n'
UNPLAYABLE = '[board]\nname = "Unplayable"\n'
"""Settings that are valid, and under which this Pi's board does not start."""


class PowerCut(BaseException):
    """Ends whatever is running."""


class Card(Pi):
    """A Pi whose card has been prepared."""

    def __init__(self, folder):
        super().__init__(folder)
        self.restored = []
        self.packages |= {"python3-lgpio", "python3-spidev"}
        self.write(identity.HOST_NAME, "raspberrypi\n")
        self.write(identity.MACHINE_ID, folder.name)
        self.write(jobs.CARD_CONFIG, CLUB)
        self.at(BUNDLE).write_bytes(small_bundle("1"))

    def switch_on(self):
        """Boots, and again for as long as the jobs ask for a reboot."""
        for _ in range(4):
            self.commands.clear()
            self.at(pi.REBOOT_OWED).unlink(missing_ok=True)
            is_installed = self.at(paths.PROVEN).is_symlink()
            if is_installed:
                self.run(["systemctl", "restart", paths.SERVICE])
                at_boot(self.machine())
            if self.at(BUNDLE).exists() and (not is_installed or self.at(UNFINISHED).exists()):
                first_boot(self.machine())
            if not self.ran("--no-block reboot"):
                return self
        raise AssertionError("It reboots for ever")

    def pages(self):
        return paired_phones.read_file(self.at(DATA), welcome.FILE)["pages"]

    def pin(self):
        return self.pages()[0][0].removeprefix("PIN ")

    def report(self):
        return self.at(paths.BOOT / card.REPORT).read_text()

    def name(self):
        return load(self.at(paths.CONFIG)).board.name

    def confirm(self, job, content, pin=None, swapped_for=None):
        """Asks as the board does, and returns what the owner is told."""
        self.commands.clear()
        checksum = hashlib.sha256(content).hexdigest()
        (path := incoming.path_of(self.at(DATA), checksum)).parent.mkdir(exist_ok=True)
        path.write_bytes(swapped_for or content)
        requests.serve(self.machine(), io.BytesIO(json.dumps([job, checksum, pin or self.pin()]).encode()))
        return self.at(paths.OUTCOME).read_text()

    def run(self, words):
        match words:
            case [_, "-I", file, "install", *flags] if Path(file).is_file():
                with tempfile.TemporaryDirectory() as scratch:
                    shutil.unpack_archive(file, scratch, "zip")
                    return self._install(words, Path(scratch, bundle.WHEELS), *flags[1:])
            case [command, "install"] if command.endswith("bin/scoreboard"):
                return self._install(words, None)
            case ["stat", *_]:
                return 0, f"{paths.USER}\n"
            case ["runuser", *_, "restore", file]:
                self.restored.append(Path(file).read_bytes())
                return 0, "2 matches restored\nTo use its config, run `sudo scoreboard install`\n"
            case ["systemctl", "restart", paths.SERVICE] if self.name() == "Unplayable":
                self.running = None
                return 0, ""
        return super().run(words)

    def _install(self, words, wheels, country=None):
        self.commands.append(" ".join(words))
        with pytest.MonkeyPatch.context() as patch, redirect_stdout(io.StringIO()) as said:
            if wheels is None:
                patch.setattr(program, "RUNNING_FROM", self.at(paths.PROGRAM / "venv/lib"))
            try:
                install(self.machine(), None, wheels, True if country else None, country)
            except InstallError as error:
                return 1, said.getvalue() + "".join(f"scoreboard: {one}\n" for one in str(error).splitlines())
        return 0, said.getvalue()


@pytest.fixture
def prepared(tmp_path, monkeypatch):
    monkeypatch.setattr(service, "SETTLING_TIME", 0)
    monkeypatch.setattr(requests, "WRONG_PIN_WAIT", 0)
    monkeypatch.setattr("os.fsync", lambda _: None)
    monkeypatch.setattr("scoreboard.app.owner_pin._hash_pin", lambda pin, salt: f"{hash((pin, salt))}")
    return Card(tmp_path)


@pytest.fixture
def board(prepared):
    return prepared.switch_on()


def cut_at_each_change(board, job):
    """Runs the job with the power cut before each of its changes in turn, and yields after the next boot."""
    saved, running = shutil.copytree(board.root, board.folder / "saved", symlinks=True), board.running
    for cut in count():
        shutil.rmtree(board.root)
        shutil.copytree(saved, board.root, symlinks=True)
        board.running, made = running, count()

        def may(*_, made=made, cut=cut):
            if next(made) >= cut:
                raise PowerCut
            return True

        with pytest.MonkeyPatch.context() as patch, suppress(PowerCut):
            patch.setattr(Machine, "_may", may)
            job()
            assert cut > 10
            return
        yield board.switch_on()


def test_the_first_boot_installs_with_no_network_and_shows_a_pin_of_its_own(prepared):
    prepared.failing = "apt-get"
    board = prepared.switch_on()
    assert (board.running, board.name(), board.report()) == ("1", "Club", "The board is running.\n")
    assert is_pin(board.at(DATA), board.pin()) and is_pin(board.at(paths.UPKEEP), board.pin())
    assert not board.at(BUNDLE).exists()
    assert board.at(identity.HOST_NAME).read_text() == f"scoreboard-{identity.short_id(board.machine())}\n"
    pin = board.pin()
    assert board.switch_on().pin() == pin and not board.ran("install")


def test_two_cards_share_no_secret_and_none_is_left_on_the_boot_partition(prepared, tmp_path):
    shown = []
    for board in (prepared, Card(tmp_path / "second")):
        board.write(hotspot.NETWORK_MANAGER, "")
        board.write(Path("/sys/class/net/wlan0/type"), "")
        board.write(HOTSPOT, "GB\n")
        _, (password, network), (_, address) = board.switch_on().pages()
        assert f"psk={password}\n" in board.at(hotspot.PROFILE).read_text() and address == "10.42.0.1:8080"
        on_card = "".join(path.read_text() for path in board.at(paths.BOOT).iterdir())
        assert password not in on_card and board.pin() not in on_card
        shown.append({board.pin(), password, network})
    assert shown[0].isdisjoint(shown[1])


@pytest.mark.parametrize(
    ("config", "reason"),
    [
        (NO_ADDRESS, "Not installed. [camera] source: A download leaves"),
        ("[bord]", "Not installed. config.toml: [bord]: Unknown table"),
        ("[numpad]\nenabled = true", "Not installed. The board needs python3-evdev, from the internet"),
    ],
)
def test_a_failure_is_written_on_the_card_and_the_next_boot_tries_again(prepared, config, reason):
    prepared.failing = "apt-get"
    prepared.write(jobs.CARD_CONFIG, config)
    assert prepared.switch_on().report().startswith(reason)
    prepared.write(jobs.CARD_CONFIG, CLUB)
    assert prepared.switch_on().running == "1"


def test_a_power_cut_at_any_point_of_the_first_boot_is_made_good(prepared):
    for board in cut_at_each_change(prepared, lambda: first_boot(prepared.machine())):
        assert board.running == "1" and is_pin(board.at(paths.UPKEEP), board.pin())


def test_an_upgrade_with_the_pin(board):
    assert board.confirm("upgrade", small_bundle("2")).startswith("Upgraded to 2 of 20")
    assert board.running == "2" and len(list(board.at(paths.PROGRAM).glob("venv-*"))) == 1
    assert not any(board.at(DATA / incoming.FOLDER).iterdir())


def test_root_runs_nothing_but_the_whole_file_that_came_with_its_own_pin(board):
    new = small_bundle("2")
    set_owner_pin(board.at(DATA), "111111")
    for reason, attempt in {
        "not the PIN": lambda: board.confirm("upgrade", new, pin="111111"),
        "not the one that was confirmed": lambda: board.confirm(
            "upgrade", new, swapped_for=small_bundle("3")
        ),
        "cut short or altered": lambda: board.confirm("upgrade", new[:-1]),
        "is for Python 3.9": lambda: board.confirm("upgrade", small_bundle("2", python="3.9")),
    }.items():
        assert reason in attempt()
        assert (board.commands, board.running) == ([], "1")
    for line in (
        b"",
        b"[]",
        b'["upgrade", "../config.toml", "1"]',
        json.dumps(["run", "0" * 64, "1"]).encode(),
    ):
        assert not requests.serve(board.machine(), io.BytesIO(line)) and not board.commands


def test_the_old_version_comes_back_if_the_new_one_does_not_start(board):
    board.bad_version = "2"
    assert "The old one is running again" in board.confirm("upgrade", small_bundle("2"))
    assert board.running == board.switch_on().running == "1"


@pytest.mark.parametrize(("bad_version", "versions"), [(None, {"1", "2"}), ("2", {"1"})])
def test_a_power_cut_at_any_point_of_an_upgrade_leaves_one_that_runs(board, bad_version, versions):
    board.bad_version, new, seen = bad_version, small_bundle("2"), set()
    for _ in cut_at_each_change(board, lambda: board.confirm("upgrade", new)):
        seen.add(board.running)
        if outcome := (board.machine().read(paths.OUTCOME) or b"").decode():
            assert outcome.startswith("Upgraded to 2" if board.running == "2" else "Not upgraded")
        assert len(list(board.at(paths.PROGRAM).glob("venv-*"))) == 1
        assert board.at(paths.CURRENT).readlink() == board.at(paths.PROVEN).readlink()
    assert seen == versions


def test_another_versions_unit_is_replaced_at_boot(board):
    board.write(paths.UNITS / paths.SERVICE, "another version's")
    assert service.has_own_units(board.switch_on().machine())


def test_a_card_that_is_prepared_again_is_upgraded_and_keeps_its_pin(board):
    pin = board.pin()
    board.at(BUNDLE).write_bytes(small_bundle("2"))
    assert (board.switch_on().running, board.pin()) == ("2", pin)


@pytest.mark.parametrize("panel", ["", I2C_PANEL])
def test_settings_from_the_card_or_a_stick_end_up_in_both_places(board, panel):
    board.write(jobs.CARD_CONFIG, f'[board]\nname = "Edited"\n{panel}')
    assert (board.switch_on().name(), board.running) == ("Edited", "1")
    board.confirm("settings", b'[board]\nname = "Stick"\n')
    assert board.switch_on().name() == load(board.at(jobs.CARD_CONFIG)).board.name == "Stick"
    board.write(paths.CONFIG, '[board]\nname = "Shell"\n')
    assert board.switch_on().name() == load(board.at(jobs.CARD_CONFIG)).board.name == "Shell"


@pytest.mark.parametrize(
    "bad", ["", NO_ADDRESS, "[bord]", '[board]\ndata = "/data"', UNPLAYABLE, UNPLAYABLE + I2C_PANEL]
)
def test_bad_settings_are_named_and_the_last_good_ones_stay(board, bad):
    board.write(jobs.CARD_CONFIG, bad)
    for _ in range(2):
        assert (board.switch_on().name(), board.running) == ("Club", "1")
        assert board.report().startswith("Settings not changed")
        assert board.at(jobs.CARD_CONFIG).read_text() == bad
    board.write(jobs.CARD_CONFIG, CLUB)
    board.switch_on().confirm("settings", bad.encode())
    assert (board.switch_on().name(), board.running) == ("Club", "1")
    assert board.at(jobs.CARD_CONFIG).read_text() == CLUB


@pytest.mark.parametrize("between", [CLUB, UNPLAYABLE + I2C_PANEL])
def test_a_hotspot_comes_back_with_the_pages(prepared, between):
    prepared.write(hotspot.NETWORK_MANAGER, "")
    prepared.write(Path("/sys/class/net/wlan0/type"), "")
    prepared.write(HOTSPOT, "GB\n")
    board = prepared.switch_on()
    network, with_pages = hotspot.name_and_password(board.machine()), board.at(paths.CONFIG).read_bytes()
    board.confirm("settings", between.encode())
    assert not board.at(hotspot.PROFILE).exists() and board.at(hotspot.SET_ASIDE).stat().st_mode & 0o077 == 0
    board.switch_on().confirm("settings", with_pages)
    assert hotspot.name_and_password(board.switch_on().machine()) == network is not None
    assert board.running == "1"


def test_an_edit_of_a_download_s_config_keeps_the_camera_s_address(board):
    source = "rtsp://owner:secret@camera/1"
    board.confirm("settings", f'{CLUB}[camera]\nsource = "{source}"\n'.encode())
    copy = config_copy(load(board.at(paths.CONFIG))).decode()
    board.confirm("settings", copy.replace("Club", "Stick").encode("utf-16"))
    assert (board.name(), load(board.at(paths.CONFIG)).camera.source) == ("Stick", source)
    board.write(jobs.CARD_CONFIG, copy.replace(f'"{NO_STREAM}"', f"'{NO_STREAM}'"))
    assert (board.switch_on().name(), load(board.at(paths.CONFIG)).camera.source) == ("Club", source)
    assert not board.switch_on().ran("install")


def test_a_power_cut_while_bad_settings_are_tried_leaves_the_good_ones(board):
    for _ in cut_at_each_change(board, lambda: board.confirm("settings", UNPLAYABLE.encode())):
        assert (board.name(), board.running) == ("Club", "1")


def test_the_pages_libraries_come_from_the_bundle_when_they_are_turned_on_later(board):
    board.confirm("settings", b"[web]\nenabled = true\n")
    assert "--no-index" in board.ran("aiohttp")[0] and not board.ran("apt-get")


@pytest.mark.parametrize(
    "name", ["scoreboard-new-pin.txt", "Scoreboard-New-PIN.txt.txt", "scoreboard-new-pin"]
)
def test_a_file_on_the_card_makes_one_new_pin(board, name):
    lost = board.pin()
    board.write(paths.BOOT / name, "")
    pin = board.switch_on().pin()
    assert pin != lost and board.switch_on().pin() == pin
    assert all(is_pin(board.at(one), pin) and not is_pin(board.at(one), lost) for one in (DATA, paths.UPKEEP))


def test_a_restore_runs_with_the_board_stopped_and_is_finished_after_a_power_cut(board):
    assert board.confirm("restore", b"a zip") == "2 matches restored"
    assert board.commands == [f"systemctl {verb} {paths.SERVICE}" for verb in ("stop", "start")]
    board.write(changes.RESTORING, "interrupted")
    assert board.switch_on().switch_on().restored == [b"a zip", b"interrupted"]
