"""From a stick to the owner's PIN on the keys, and the new PIN on the screen."""

import json
import shutil
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from scoreboard.app import welcome
from scoreboard.app.owner_pin import copy_pin, is_pin, set_owner_pin
from scoreboard.cli import main
from scoreboard.config.load import load
from scoreboard.config.settings import Settings
from scoreboard.files import disk
from scoreboard.loop import Inbox
from scoreboard.model.inputs import Fault, Key, Press, Stop, UpkeepOffer
from scoreboard.stick.config_copy import config_copy
from scoreboard.system import bundle, incoming, paths
from scoreboard.system.stick import offers, unprivileged
from tests.records.matches import store
from tests.system.bundles import small_bundle
from tests.system.root_socket import root_listening
from tests.table import Table

PIN = "471108"


class Stick:
    def __init__(self, folder, sent):
        self.point, self.data, self.sent = folder / "stick", folder / "data", sent
        self.point.mkdir()
        self.data.mkdir()

    def insert(self, files=(), data=None):
        """Returns the offers, and the warning that goes with "Safe to remove"."""
        for name, content in dict(files).items():
            (self.point / name).write_bytes(content)
        self.sent.clear()
        done = unprivileged.download(self.point, data or self.data, "Snooker", config_copy(Settings()))
        assert not done.failure
        return list(self.sent), done.warning


@pytest.fixture
def stick(tmp_path, monkeypatch):
    sent = []
    monkeypatch.setattr(offers, "send", lambda _, offer: sent.append(offer))
    monkeypatch.setattr(unprivileged, "doctors_report", lambda: b"ok    Config\n")
    monkeypatch.setattr(paths, "CURRENT", tmp_path / "current")
    return Stick(tmp_path, sent)


def test_a_bundle_is_copied_and_offered_unless_the_board_has_one_as_late(stick):
    new = small_bundle("2")
    [offer], warning = stick.insert({"New.BUNDLE": new, "._New.BUNDLE": b"a Mac's"})
    assert (offer.job, offer.title, warning) == ("upgrade", "Upgrade to 2?", "")
    assert incoming.path_of(stick.data, offer.checksum).read_bytes() == new
    shutil.unpack_archive(stick.point / "New.BUNDLE", paths.CURRENT, "zip")
    wheels = paths.CURRENT / bundle.WHEELS
    assert stick.insert() == ([], "")
    label = json.loads((wheels / bundle.LABEL).read_text())
    (wheels / bundle.LABEL).write_text(json.dumps(label | {"made": "2020-01-01"}))
    assert stick.insert()[0]


@pytest.mark.parametrize(("version", "made", "is_offered"), [("2.9", "2099", True), ("2.11", "2020", False)])
def test_the_version_counts_before_the_day_on_which_it_was_packed(stick, version, made, is_offered):
    (wheels := paths.CURRENT / bundle.WHEELS).mkdir(parents=True)
    label = {"format": 1, "version": version, "made": made, "python": "", "machine": ""}
    (wheels / bundle.LABEL).write_text(json.dumps(label))
    assert bool(stick.insert({"a.bundle": small_bundle("2.10")})[0]) == is_offered


@pytest.mark.parametrize(
    ("name", "content", "warning"),
    [
        ("a.bundle", b"PK", "a.bundle is cut short or altered"),
        ("config.toml", b"[board]\ngame = pool", "config.toml: line 2, game: Put text"),
        ("config.toml", b"", "config.toml is empty"),
        ("config.toml", b"# The same as the board's.", ""),
    ],
)
def test_a_bad_file_is_named_and_not_offered(stick, name, content, warning):
    made, said = stick.insert({name: content})
    assert not made and said.startswith(warning) and bool(said) == bool(warning)


def test_settings_are_found_as_notepad_saves_them(stick):
    [offer], _ = stick.insert({"Config.toml.txt": '[board]\r\nname = "Café"'.encode("utf-16")})
    assert offer.job == "settings"


def test_only_a_board_with_no_matches_offers_a_restore_unless_it_is_asked(stick, tmp_path, capsys):
    Table(old := tmp_path / "old", "international").play("RED BLACK").close()
    assert stick.insert(data=old) == ([], "")
    assert (stick.point / "Snooker/doctor.txt").read_text() == "ok    Config\n"
    [offer], _ = stick.insert()
    assert offer.title == "Restore Snooker?" and "1 match" in offer.text
    copy = incoming.path_of(stick.data, offer.checksum)
    assert not any(name.endswith(".html") for name in zipfile.ZipFile(copy).namelist())
    assert main(["restore", str(copy), f"--data={stick.data}"]) == 0
    said = capsys.readouterr().out
    assert said.startswith("1 match restored") and "damaged" not in said
    assert not stick.insert()[0]
    assert stick.insert({"scoreboard-restore.txt": b""})[0]


def test_a_new_card_whose_keys_have_been_tried_still_offers_its_table_s_download(stick, tmp_path):
    store(stick.data, '[Rules "international"] 1')
    for _ in range(offers.FEW_MATCHES + 1):
        assert not stick.insert()[0]
        store(tmp_path / "old", '[Rules "international"] 1 7')
        stick.insert(data=tmp_path / "old")
    for _ in range(offers.FEW_MATCHES - 1):
        store(stick.data, '[Rules "international"] 1')
        assert [offer.title for offer in stick.insert()[0]] == ["Restore Snooker (2)?"]
    store(stick.data, '[Rules "international"] 1')
    assert not stick.insert()[0]


def test_a_camera_s_new_address_is_offered_although_a_download_hides_it(stick, tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "CONFIG", tmp_path / "config.toml")
    paths.CONFIG.write_text(in_force := '[camera]\nsource = "rtsp://old"')
    copy = config_copy(load(paths.CONFIG))
    for content, count in ((copy, 0), (in_force.encode(), 0), (b'[camera]\nsource = "rtsp://new"', 1)):
        (stick.point / "config.toml").write_bytes(content)
        offers.offer_all(stick.point, stick.data, "Snooker", copy)
        assert len(stick.sent) == count


def test_root_hears_of_an_offer_only_with_the_pin_which_is_asked_for_each_time(open_table):
    table = open_table().play("NEXT")
    set_owner_pin(table.data, PIN)
    with root_listening() as requests:
        for checksum, job in (("a", "upgrade"), ("b", "settings"), ("c", "restore")):
            table.post(UpkeepOffer, job, checksum * 64, f"{job}?", "")
        assert "see the menu" in table.view.notice
        table.play("RED").has(scores=[0, 1]).play("MENU").pick("No", "Yes").type("111111")
        assert requests() == []
        table.type(PIN).has(asking=None)
        assert requests() == [("settings", "b" * 64, PIN)]
        table.post(UpkeepOffer, "restore", "c" * 64, "restore?", "").play("MENU").pick("Yes")
        table.play("UNDO").has(scores=[0, 1], asking=None)
        assert requests() == []


def test_roots_copy_of_the_pin_is_taken_only_once(tmp_path):
    for pin in (PIN, "111111"):
        set_owner_pin(tmp_path / "data", pin)
        copy_pin(tmp_path / "data", tmp_path / "root")
    assert is_pin(tmp_path / "root", PIN)


def test_a_new_pin_is_shown_at_each_start_until_next_has_passed_every_page(tmp_path):
    def start(*events):
        inbox, shown = Inbox(), []
        for event in events:
            inbox.put(event)
        welcome.show(tmp_path, [SimpleNamespace(show=shown.append)], inbox, lambda: None, True)
        titles = dict.fromkeys(view.question.title for view in shown)
        return list(titles), [inbox.get() for _ in range(inbox.qsize())]

    welcome.save(tmp_path, [("PIN 1", ""), ("password", "")])
    fault, stop = Fault(0, "panel", "Dark"), Stop(9)
    assert start(Press(1, Key.RED), fault, stop) == (["PIN 1"], [fault, stop])
    assert start(Press(1, Key.NEXT), Press(1.1, Key.NEXT), stop) == (["PIN 1", "password"], [stop])
    assert start(Press(1, Key.NEXT), Press(2, Key.NEXT)) == (["PIN 1", "password"], [])
    assert start() == ([], [])


def test_a_board_with_no_keys_turns_the_pages_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(welcome, "UNATTENDED", 0)
    monkeypatch.setattr(welcome, "BEAT", 0)
    welcome.save(tmp_path, [("PIN 1", "Write it down"), ("password", "")])
    shown = []
    for _ in range(2):
        welcome.show(tmp_path, [SimpleNamespace(show=shown.append)], Inbox(), lambda: None, False)
    assert [view.question.title for view in shown] == ["PIN 1", "password"]
    assert shown[0].question.text == "Write it down"


@pytest.mark.skipif(not Path("/dev/shm").is_mount(), reason="needs a tmpfs")
def test_a_folder_in_memory_is_noticed():
    assert disk.is_in_memory(Path("/dev/shm")) and not disk.is_in_memory(Path("/proc"))
