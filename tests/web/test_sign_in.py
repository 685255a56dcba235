import io
import os
import re
import shutil
import tempfile
import time
from pathlib import Path

import pytest

from scoreboard.app import paired_phones
from scoreboard.app.owner_pin import is_pin, set_owner_pin
from scoreboard.cli import main
from scoreboard.link.address import board_key
from scoreboard.web.sign_in import GUESSES, GUESSES_IN_ALL, _invitation
from scoreboard.web.site import id_of
from tests.web.rig import PIN, Client, Club

FIXTURES = Path(__file__).parent / "fixtures"
PIN_KEYS = "BROWN BLACK RED RED REPLACE FREE NEXT"
FORMS = ["/remote/names", "/remote/match", "/remote/night"]
OWNERS = [
    "/owner/house",
    "/owner/results",
    "/owner/phones",
    *(f"/owner/roster/{end}" for end in ("player", "upload", "confirm")),
]


def path_of(link):
    return link[link.index("/p/") :]


def strangers(club):
    return [Client(club, f"127.0.0.{2 + number}") for number in range(GUESSES_IN_ALL // GUESSES)]


def test_an_unpaired_phone_changes_nothing_and_a_paired_one_is_not_the_owner(shared_club):
    stranger, phone, before = Client(shared_club), shared_club.phone(), shared_club.press("")
    for stranger.cookie in ("", phone.cookie[:-3], phone.cookie.partition("=")[0] + "=../pin"):
        assert stranger.tap("RED").status == 401
        assert stranger.get("/events/remote").status == 401
    assert {stranger.post(path, A="Eve", B="").status for path in FORMS} == {401}
    assert {client.post(path, name="Eve").status for path in OWNERS for client in (stranger, phone)} == {403}
    assert phone.get("/owner/download.zip").headers["Location"] == "/pin"
    assert shared_club.press("") == before


def test_watchers_never_see_the_menu_or_the_code(shared_club):
    watcher, (code, link) = Client(shared_club), shared_club.invite()
    assert watcher.get("/api/position").json["asking"] is None
    for path in ("/api/events", "/events/live", "/events/overlay"):
        seen = str(next(watcher.events(path)))
        assert "0" in seen and not any(secret in seen for secret in (code, link[-12:], "Code", "enu"))
    shared_club.press("NEXT")


def test_the_qr_code_pairs_and_fits_a_small_panel(shared_club):
    phone, (_, link) = Client(shared_club), shared_club.invite()
    assert link.startswith(f"{shared_club.url}/p/")
    assert len(f"http://192.168.100.100:65535{path_of(link)}") <= 53
    assert len(shared_club.press("")["qr"]) <= 29
    assert phone.get("/p/wrong").status == 403
    reply = phone.get(path_of(link))
    assert "HttpOnly" in reply.headers["Set-Cookie"] and "SameSite=Lax" in reply.headers["Set-Cookie"]
    assert phone.get(reply.headers["Location"]).status == 200
    shared_club.press("NEXT")


def test_a_code_runs_out(tmp_path):
    class Request:
        def __init__(self, until):
            self.app = self.link = self
            self.data = tmp_path
            self.present_state = lambda: {"invitation": {"code": "1", "link": "a", "until": until}}

        def __getitem__(self, key):
            return self

    assert _invitation(Request(time.monotonic() + 60))
    assert not _invitation(Request(time.monotonic() - 1))


def test_unpairing_from_the_menu_ends_taps_streams_and_the_code(club):
    phone = club.phone()
    events, (code, _) = phone.events("/events/remote"), club.invite()
    next(events)
    club.press(f"NEXT MENU Phones Unpair {PIN_KEYS}")
    assert phone.tap("RED").status == 401
    assert [name for name, _ in events][-1] == "unpaired"
    assert phone.post("/pair", code=code).status == 403
    assert club.press("")["scores"] == [0, 0]


def test_guessing_is_limited_and_shuts_out_nobody_who_is_at_the_board(club):
    code, link = club.invite()
    for stranger in strangers(club):
        assert [stranger.post("/pair", code="x").status for _ in range(GUESSES)] == [403] * GUESSES
        assert stranger.post("/pair", code=code).status == 429
        assert [stranger.post("/pin", pin="x").status for _ in range(GUESSES)] == [403] * GUESSES
        assert stranger.post("/pin", pin=PIN).status == 429
    owner = Client(club)
    assert [owner.post("/pair", code=code).status, owner.post("/pin", pin=PIN).status] == [429, 429]
    assert owner.get(path_of(link)).status == 303
    assert owner.post("/pin", pin=PIN).status == 303
    assert owner.get("/owner").status == 200
    club.press("NEXT")
    assert club.phone("127.0.0.2").play("RED")["scores"] == [1, 0]


def test_the_owner_unpairs_a_phone_and_a_new_pin_ends_his_own_rights(club, monkeypatch):
    owner, phone = club.owner(), club.phone()
    owner.post("/owner/phones", unpair=id_of(phone.cookie.partition("=")[2]))
    assert phone.tap("RED").status == 401
    monkeypatch.setattr("sys.stdin", io.StringIO("90817263\n"))
    assert main(["web", "--set-pin", f"--config={club.config}", f"--data={club.data}"]) == 0
    assert (owner.get("/owner").status, owner.tap("RED").status) == (303, 200)
    assert [owner.post("/pin", pin=pin).status for pin in (PIN, "90817263")] == [403, 303]
    stored = b"".join(path.name.encode() + path.read_bytes() for path in (club.data / "phones").iterdir())
    assert b"90817263" not in stored and owner.cookie.partition("=")[2].encode() not in stored


@pytest.mark.parametrize(("private", "live"), [("records", 200), ("everything", 303)])
def test_the_owner_can_keep_pages_for_paired_phones(tmp_path, private, live):
    with Club(tmp_path, f'private = "{private}"') as club:
        stranger, phone = Client(club), club.phone()
        assert [stranger.get(path).status for path in ("/", "/overlay", "/records/")] == [live, live, 303]
        assert stranger.get("/api/position").status == (200 if live == 200 else 401)
        assert {phone.get(path).status for path in ("/", "/api/position", "/records/")} == {200}


def test_a_missing_or_damaged_pin_lets_nobody_in(tmp_path):
    with pytest.raises(ValueError, match="6 to 64"):
        set_owner_pin(tmp_path, "1234")
    assert not any(is_pin(tmp_path, pin) for pin in ("", "None", "1234"))
    set_owner_pin(tmp_path, PIN)
    (tmp_path / "phones/pin.json").write_text("[")
    assert not is_pin(tmp_path, PIN)


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can write as another user")
def test_a_pin_that_root_sets_belongs_to_the_boards_user():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chown(folder, 4242, 4243)
        set_owner_pin(Path(folder), PIN)
        assert [(path.stat().st_uid, path.stat().st_gid) for path in Path(folder).rglob("*")] == [
            (4242, 4243)
        ] * 2
    assert os.geteuid() == 0


def test_the_earliest_phone_makes_way_but_never_the_owners(tmp_path, monkeypatch):
    monkeypatch.setattr(paired_phones, "MOST_PHONES", 3)
    for date, salt in [("1", ""), ("2", None), ("3", None), ("4", None)]:
        paired_phones.add(tmp_path, paired_phones.Phone(date, "Phone", "", date, salt))
    assert sorted(paired_phones.ids(tmp_path)) == ["1", "3", "4"]


def test_each_board_has_its_own_cookie_and_one_from_before_still_pairs(club, shared_club):
    first, second = (one.owner().cookie for one in (club, shared_club))
    assert first.partition("=")[0] != second.partition("=")[0]
    assert club.owner().cookie.partition("=")[0] == first.partition("=")[0]
    assert first.partition("=")[0] != f"scoreboard-{board_key(club.data)}"
    for board in (club, shared_club):
        assert Client(board).get("/owner", Cookie=f"{first}; {second}").status == 200
    shutil.copytree(FIXTURES / "phones-1", club.data / "phones", dirs_exist_ok=True)
    assert Client(club).get("/owner", Cookie=f"scoreboard-{board_key(club.data)}=cookie").status == 200


@pytest.mark.parametrize("whom", ["one", "others"])
def test_unpairing_on_the_page_ends_the_live_code(club, whom):
    owner, phone, (code, link) = club.owner(), Client(club), club.invite()
    assert phone.post("/pair", code=code).status == 303
    owner.post("/owner/phones", unpair=id_of(phone.cookie.partition("=")[2]) if whom == "one" else whom)
    club.kill(club.pages)
    club.start_pages()
    assert (phone.post("/pair", code=code).status, phone.get(path_of(link)).status) == (403, 403)
    assert phone.tap("RED").status == 401
    club.press("NEXT")
    assert club.phone().tap("RED").status == 200


def test_phones_are_told_apart_by_name_and_last_use(club):
    owner, named, code = club.owner(), Client(club), club.invite()[0]
    named.post("/pair", code=code, name="Ada <b>")
    Client(club).post("/pair", code=code)
    paired_phones.add(
        club.data, paired_phones.Phone("old", "iPad", "", "2026-01-02 19:00", None, used="2026-03-04")
    )
    owner.post("/owner/phones", rename="old", name="Behind the bar")
    listed = dict(re.findall(r"(?s)<bdi>(.*?)</bdi>.*?<small>(.*?)</small>", owner.get("/owner/phones").text))
    recent = dict.fromkeys(["Phone 1", "Phone 2", "Ada &lt;b&gt;"], "Used just now")
    assert listed == recent | {"Behind the bar": "Last used on 2026-03-04"}


def test_a_restart_of_the_pages_gives_no_more_guesses(club):
    stranger = Client(club)
    assert [stranger.post("/pin", pin="1").status for _ in range(GUESSES)] == [403] * GUESSES
    club.kill(club.pages)
    club.start_pages()
    assert stranger.post("/pin", pin=PIN).status == 429


def test_format_1_opens(tmp_path):
    shutil.copytree(FIXTURES / "phones-1", tmp_path / "phones")
    assert is_pin(tmp_path, PIN)
    assert paired_phones.is_owner(tmp_path, paired_phones.find(tmp_path, id_of("cookie")))
