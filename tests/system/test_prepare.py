"""What runs on the club's computer: the bundle, and the card."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import charset_normalizer
import pytest

from scoreboard.cli import main
from scoreboard.config.load import load
from scoreboard.system import bundle, card, paths
from scoreboard.system.laptop import prepare, wheels
from scoreboard.upkeep import first_boot
from tests.system.bundles import PYTHON, small_bundle

IMAGERS = {
    "config.txt": b"arm_64bit=1\n",
    "cmdline.txt": b"rootwait ds=nocloud;i=rpi-imager-1\n",
    "meta-data": b"instance-id: rpi-imager-1\n",
    "user-data": b"#cloud-config\nhostname: club\nruncmd:\n- [rfkill, unblock, wifi]\n",
    "network-config": b"network:\n  version: 2\n",
}
AS_ON_WINDOWS = """
import os, socket, sys
sys.modules.update(dict.fromkeys(["fcntl", "pwd", "grp", "termios", "resource", "tty", "pty"]))
for name in "geteuid getuid getegid fork statvfs chown pread pwrite O_NOFOLLOW O_NONBLOCK".split():
    delattr(os, name)
del socket.AF_UNIX
import shutil, subprocess, types
shutil.disk_usage = lambda _: types.SimpleNamespace(free=10**9)
subprocess.run = lambda words, **_: subprocess.CompletedProcess(words, 0)
from scoreboard.cli import main
sys.exit(main(sys.argv[1:]))
"""


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def bootfs(tmp_path):
    (folder := tmp_path / "bootfs").mkdir()
    for name, content in IMAGERS.items():
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture
def ready(tmp_path):
    (tmp_path / "a.bundle").write_bytes(small_bundle("1", wheels.PYTHON, wheels.MACHINE))
    return tmp_path / "a.bundle"


def test_imagers_files_stay_and_nothing_differs_between_two_cards(bootfs, ready, tmp_path):
    other = shutil.copytree(bootfs, tmp_path / "other")
    (config := tmp_path / "mine.toml").write_bytes('[board]\r\nname = "Café"\r\n'.encode("utf-16"))
    for folder in (bootfs, other):
        assert main(["prepare", str(folder), f"--config={config}", f"--bundle={ready}", "--hotspot=gb"]) == 0
    assert files_in(bootfs) == files_in(other)
    assert files_in(bootfs).items() >= IMAGERS.items()
    settings = load(bootfs / card.CONFIG)
    assert (settings.board.name, settings.web.enabled) == ("Café", True)
    assert (bootfs / card.HOTSPOT).read_text() == "GB\n"
    assert main(["prepare", str(bootfs), f"--bundle={ready}"]) == 0
    assert files_in(bootfs) == files_in(other)


def test_the_united_kingdom_is_not_uk(bootfs, ready, capsys):
    assert main(["prepare", str(bootfs), f"--bundle={ready}", "--hotspot=uk"]) == 1
    assert "GB for the United Kingdom" in capsys.readouterr().err and files_in(bootfs) == IMAGERS


def test_a_card_that_cannot_be_written_is_named(bootfs, ready, capsys):
    (bootfs / card.BUNDLE).mkdir()
    assert main(["prepare", str(bootfs), f"--bundle={ready}"]) == 1
    assert f"The card is not ready. {bootfs / card.BUNDLE}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cmdline.txt", None, "not a Pi's boot partition"),
        ("user-data", None, "no cloud-init"),
        ("kernel7.img", b"", "32-bit"),
        ("vendor-data", b"#cloud-config\n", "somebody else's"),
        ("config.toml", b"[bord]\n", "Did you mean [board]?"),
        ("config.toml", b'[camera]\nsource = "rtsp://left-out-of-this-copy"', "type it in again"),
        ("config.toml", b"", "is empty"),
        ("../a.bundle", b"PK", "cut short or altered"),
        pytest.param("../a.bundle", small_bundle("1", "3.13", "x86_64"), "3.13 on x86_64", id="x86"),
        pytest.param("../a.bundle", small_bundle("1", "3.11", "aarch64"), "3.11 on aarch64", id="Bookworm"),
    ],
)
def test_a_refusal_writes_nothing(bootfs, ready, capsys, name, content, message):
    (bootfs / name).unlink() if content is None else (bootfs / name).write_bytes(content)
    before = files_in(bootfs)
    assert main(["prepare", str(bootfs), f"--bundle={ready}"]) == 1
    assert message in capsys.readouterr().err
    assert files_in(bootfs) == before


def test_a_bundle_that_is_cut_or_altered_anywhere_is_refused(ready):
    whole = ready.read_bytes()
    assert bundle.check(ready).version == "1"
    for at in [*range(0, len(whole), 23), len(whole) - 1]:
        for spoilt in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :], whole + b"\n"):
            ready.write_bytes(spoilt)
            with pytest.raises(bundle.BundleError, match="cut short or altered"):
                bundle.check(ready)


def test_an_installed_wheel_prepares_a_card_with_only_what_windows_has(bootfs, tmp_path):
    site = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps", "--no-compile"]
    subprocess.run([*pip, f"--target={site}", wheels.write_own_wheel(tmp_path)], check=True)
    (site / "charset_normalizer").symlink_to(Path(charset_normalizer.__file__).parent)
    command = [sys.executable, "-S", "-c", AS_ON_WINDOWS, "prepare", bootfs, "--web"]
    done = subprocess.run(command, cwd=site, capture_output=True, text=True)
    assert "The card is ready" in done.stdout, done.stderr
    assert bundle.check(bootfs / card.BUNDLE)[2:] == ("3.13", "aarch64")


def test_a_bundle_runs_on_a_python_with_no_libraries(tmp_path):
    wheels.write_own_wheel(tmp_path)
    bundle.pack(tmp_path, tmp_path / "a.bundle", PYTHON, platform.machine())
    command = [sys.executable, "-I", "-S", tmp_path / "a.bundle", "upkeep", "--help"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "first-boot" in done.stdout, done.stderr


def test_the_hook_reports_a_bundle_that_cannot_run(bootfs, tmp_path):
    hook = prepare.HOOK.read_text()
    assert all(str(path) in hook for path in (paths.PROVEN, first_boot.UNFINISHED, paths.BOOT))
    # This stands in for systemd, which runs the last word after making each $$ a $.
    runner = tmp_path / "systemd-run"
    runner.write_text('#!/bin/sh\nfor last; do :; done\nsh -c "$(printf %s "$last" | sed "s/[$][$]/$/g")"\n')
    runner.chmod(0o755)
    (bootfs / card.BUNDLE).write_bytes(small_bundle("1")[:500])
    hook = hook.replace(str(paths.BOOT), str(bootfs)).replace(str(paths.PROVEN), str(tmp_path / "none"))
    subprocess.run(["sh", "-c", hook], env={"PATH": f"{tmp_path}:{os.environ['PATH']}"}, check=True)
    assert "Run scoreboard prepare on this card again" in (bootfs / card.REPORT).read_text()
