"""The stick job on real ext4 images. It takes root and a loop device, and is skipped without them."""

import logging
import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from scoreboard.cli import main
from scoreboard.model.inputs import Notice, RosterOffer
from scoreboard.model.member import Member
from scoreboard.system import stick
from scoreboard.system.stick import mount, unprivileged
from tests.link.rig import listening
from tests.records.matches import store

NOBODY = 65534


def shell(*words):
    return subprocess.run(list(map(str, words)), check=True, capture_output=True, text=True).stdout


class Socket:
    """A board with one match, and the stick that goes into it."""

    def __init__(self, root, posted):
        self.data, self.image, self.files = root / "data", root / "image", root / "files"
        self.posted = posted
        self.device = None
        self.files.mkdir()
        store(self.data)
        self.image.touch()
        os.truncate(self.image, 8 << 20)

    def format(self):
        shell("mkfs.ext4", "-q", "-d", self.files, self.image)

    def insert(self, *options):
        """Returns all that the board was told."""
        try:
            self.device = Path(shell("losetup", "--find", "--show", *options, self.image).strip())
        except subprocess.CalledProcessError:
            pytest.skip("needs a loop device")
        self.is_done = stick.serve(self.device, self.data, "Snooker", NOBODY, NOBODY)
        assert f"{self.device} " not in Path("/proc/mounts").read_text()
        return [self.posted.get() for _ in range(self.posted.qsize())]

    def status(self, path):
        return " ".join(shell("debugfs", "-R", f"stat {path}", self.image).split())

    def close(self):
        if self.device:
            shell("losetup", "--detach", self.device)


@pytest.fixture
def socket():
    if os.geteuid() != 0 or not all(map(shutil.which, ("losetup", "mkfs.ext4", "debugfs", "blkid"))):
        pytest.skip("needs root, util-linux and e2fsprogs")
    with ExitStack() as opened:
        root = Path(opened.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))
        root.chmod(0o755)
        posted = opened.enter_context(listening(root / "data"))
        yield opened.enter_context(closing(Socket(root, posted)))


def test_a_fresh_stick_is_written_as_the_service_and_unmounted_before_it_is_safe(socket, monkeypatch):
    def send(data, notice):
        assert notice.is_progress or f"{socket.device} " not in Path("/proc/mounts").read_text()
        return real_send(data, notice)

    def download(*arguments):
        line = next(
            line for line in Path("/proc/mounts").read_text().splitlines() if f"{socket.device} " in line
        )
        assert "nosuid,nodev,noexec" in line
        return unprivileged.download(*arguments)

    real_send = stick.send
    monkeypatch.setattr(stick, "send", send)
    monkeypatch.setattr(stick, "download", download)
    monkeypatch.setattr(unprivileged, "PROGRESS_EVERY", 0)
    socket.format()
    assert [told[1:] for told in socket.insert()] == [
        ("Downloading: leave the stick in", False, True),
        ("Downloading 0%: leave the stick in", False, True),
        ("Safe to remove", False, False),
    ]
    assert socket.is_done
    assert f"User: {NOBODY} Group: {NOBODY}" in socket.status("/Snooker/index.html")
    assert "Mode: 0755" in socket.status("/")


def test_a_read_only_stick_still_offers_its_roster(socket):
    (socket.files / "players.csv").write_text("Ada")
    socket.format()
    *_, offer, last = socket.insert("--read-only")
    assert (type(offer), offer.members) == (RosterOffer, (Member("Ada"),))
    assert last == Notice(last.at, "Stick is read-only: nothing copied", is_bad=True)


def test_a_bad_roster_is_reported_with_the_all_clear(socket):
    (socket.files / "players.csv").write_text("name,rating\n,1500")
    socket.format()
    assert socket.insert()[-1].text == "Safe to remove. players.csv, line 2: The name is missing"


def test_the_board_names_a_folder_that_could_not_take_its_name(socket):
    (socket.files / "Snooker").write_text("mine")
    socket.format()
    last = socket.insert()[-1]
    assert (last.text, last.is_bad) == ("Safe to remove. The folder is Snooker (2)", False)


def test_a_full_stick(socket):
    (socket.files / "film").write_bytes(b"\1" * 4_000_000)
    shell("mkfs.ext4", "-q", "-m", "40", "-d", socket.files, socket.image)
    assert socket.insert()[-1].text == "Stick full: make room and try again"
    assert not socket.is_done


def test_a_download_that_dies_leaves_a_traceback(socket, monkeypatch, tmp_path):
    monkeypatch.setattr(unprivileged, "export", lambda *_: 1 / 0)
    socket.format()
    with closing(logging.FileHandler(tmp_path / "log")) as handler:
        monkeypatch.setattr(stick.log, "handlers", [handler])
        assert socket.insert()[-1].text == "Download failed: try another stick"
    assert "ZeroDivisionError" in (tmp_path / "log").read_text().partition("Traceback")[2]


def test_an_unformatted_stick(socket):
    assert [told.text for told in socket.insert()] == ["Unknown format: use FAT32 or exFAT"]


def test_a_stick_that_goes_in_mid_download(socket, monkeypatch):
    def download_as(*arguments):
        os.truncate(socket.image, 0)
        shell("losetup", "--set-capacity", socket.device)
        return real(*arguments)

    real = stick._download_as
    monkeypatch.setattr(stick, "_download_as", download_as)
    socket.format()
    assert socket.insert()[-1].text == "Stick pulled out: put it in again"


@pytest.mark.parametrize(
    ("probed", "kind"),
    [
        ("TYPE=exfat\n", "exfat"),
        ("", ""),
        ("TYPE=vfat\nPART_ENTRY_TYPE=c12a7328-f81f-11d2-ba4b-00a0c93ec93b\n", None),
    ],
)
def test_a_macs_efi_partition_is_passed_over(monkeypatch, probed, kind):
    monkeypatch.setattr(mount, "_run", lambda *words: subprocess.CompletedProcess(words, 0, probed))
    assert mount.format_of(Path("stick")) == kind


def test_only_root_may_run_it(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert main(["stick", str(tmp_path / "stick")]) == 1
    assert "Only root" in capsys.readouterr().err
