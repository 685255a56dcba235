"""The owner's PIN at the keys."""

import re
import shutil
import subprocess
import sys
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path

import pytest

from scoreboard.app import owner_pin, paired_phones
from scoreboard.app.owner_pin import GUESSES, GUESSES_IN_ALL, WAIT_SECONDS, ensure_pin, is_pin, set_owner_pin
from scoreboard.cli import main
from scoreboard.club import house_file, roster
from scoreboard.config.settings import Settings
from scoreboard.model.inputs import Key, NewMatch, Press, Rename, RosterOffer
from scoreboard.model.member import Member
from scoreboard.model.storage import PinError
from scoreboard.snooker import INTERNATIONAL
from tests.table import DIGITS

PIN = "471108"
WIN = "RED BLACK MENU RED B"
CLUB = (Member("Ada"), Member("Ben"))
STRANGERS = (Member("Eve"),)
FORMAT_1 = Path(__file__).parents[1] / "web/fixtures/phones-1"


@pytest.fixture
def table(open_table):
    table = open_table(BestOf=1)
    roster.save(table.data, CLUB)
    set_owner_pin(table.data, PIN)
    return table


def asks_pin(table):
    return table.view.question is not None and "PIN" in table.view.question.title


def tap(table, keys, place="phone"):
    for key in keys:
        table.post(Press, Key[key], "phone", place=place)
    return table


def keys_of(pin):
    return [*(DIGITS[int(digit)] for digit in pin), "NEXT"]


def void_last_match(table, gap=2):
    return table.play("MENU", gap).pick("Put a result", "1:", "Counts", "No")


def test_a_strangers_stick_needs_the_pin_and_the_owner_can_go_back(table):
    assert asks_pin(table.post(RosterOffer, STRANGERS).play("RED"))
    assert "not the PIN" in table.type("111111").view.question.reply
    assert roster.load(table.data) == CLUB
    table.type(PIN)
    assert roster.load(table.data) == STRANGERS
    table.play("MENU", gap=60).pick("Roster before").type(PIN).pick("Use it")
    assert (roster.load(table.data), roster.load_before(table.data)) == (CLUB, STRANGERS)


def test_the_command_goes_back_and_forth(tmp_path, capsys):
    back = ["players", "--back", f"--data={tmp_path}"]
    roster.save(tmp_path, CLUB)
    assert main(back) == 1 and "no other roster" in capsys.readouterr().err
    roster.save(tmp_path, STRANGERS)
    roster.save(tmp_path, STRANGERS)
    assert (main(back), roster.load(tmp_path)) == (0, CLUB)
    assert (main(back), roster.load(tmp_path)) == (0, STRANGERS)


def test_with_no_pin_nothing_is_asked(open_table):
    table = open_table().play("MENU").pick("House settings", "Brightness", "A number").type(40)
    assert house_file.load(table.data).brightness == 40


def test_strangers_never_meet_the_pin(table):
    table.play(WIN).play("A RED BLACK", gap=3600).play("B FOUL BROWN UNDO")
    table.play("MENU").pick("Who is playing", "A:", "From the roster", "Ben", "Done")
    table.play("MENU RED B").play("MENU", gap=3600).pick(
        "Who is playing", "A new game", "A:", "No name", "Done"
    )
    assert not any(view.question and "PIN" in view.question.title for view in table.views)


def test_the_pin_is_asked_once_for_a_spell(table):
    table.play(WIN).play("MENU", gap=3600).pick("House settings").type(PIN).pick(
        "Brightness", "A number"
    ).type(40)
    void_last_match(table.play("UNDO UNDO"))
    assert next(table.board.matches.past()).amendment.counts is False


@pytest.mark.parametrize(
    "between",
    [
        lambda table: table.play("UNDO UNDO").play("MENU", gap=6),
        lambda table: table.play("UNDO,UNDO,RED,MENU"),
        lambda table: table.play("A,MENU"),
        lambda table: table.play("UNDO", gap=31),
        lambda table: tap(table, ["UNDO"]),
        lambda table: table.restart().play("MENU"),
    ],
)
def test_the_right_never_passes_to_the_next_person(table, between):
    table.play("MENU").pick("House settings").type(PIN)
    assert asks_pin(between(table).pick("House settings"))


def test_a_page_that_the_owner_left_open_changes_nothing(table):
    table.play("MENU").pick("House settings").type(PIN).pick("Brightness", "A number")
    assert asks_pin(tap(table, keys_of("40")))
    assert house_file.load(table.data).brightness != 40


def test_another_place_cannot_key_or_finish_the_pin(table):
    table.play("MENU").pick("House settings").play(" ".join(keys_of(PIN)[:-1]))
    assert asks_pin(tap(table, ["NEXT"]))
    assert table.play("NEXT").view.question.title.startswith("House settings")


def test_the_digits_are_neither_shown_nor_kept(table):
    """A match that has carried on after an interval keeps each key of play in its journal."""
    shown = []
    table.play("RED").play("BLACK", gap=1000)
    for pin in ("111111", "975320", PIN):
        journal = next(table.data.glob("matches/*.journal")).read_bytes()
        table.play("MENU").pick("House settings")
        table.views.clear()
        table.play(",".join(keys_of(pin)[:-1]))
        shown.append({view.question for view in table.views if "*" in view.question.title})
        table.play("NEXT UNDO UNDO").play("MENU UNDO", gap=6)
        assert next(table.data.glob("matches/*.journal")).read_bytes() == journal
    assert shown[0] == shown[1] == shown[2] and len(shown[0]) == len(PIN)


def test_the_rest_of_an_interrupted_pin_is_not_scored(table):
    table.play("MENU").pick("House settings").play("BROWN,BLACK").post(NewMatch, INTERNATIONAL, gap=0.1)
    assert "interrupted" in table.play("RED,RED").has(scores=[0, 0]).view.prompt
    table.play("RED", gap=16).has(scores=[1, 0])


def test_guesses_are_limited_across_restarts(table):
    table.play("MENU").pick("House settings")
    for _ in range(GUESSES):
        table.type("1")
    table.restart().play("MENU").pick("House settings")
    assert "Wait 5 minutes" in table.type(PIN).view.question.reply
    table.play("MENU", gap=WAIT_SECONDS).pick("House settings").type("1")
    assert "Wait 5 minutes" in table.type(PIN).view.question.reply
    assert not asks_pin(table.play("MENU", gap=WAIT_SECONDS).pick("House settings").type(PIN))


def test_many_phones_share_a_limit_and_never_shut_out_the_wall(tmp_path, monkeypatch):
    monkeypatch.setattr(owner_pin, "is_pin", lambda _, pin: pin == PIN)
    pin = owner_pin.OwnerPin(tmp_path, "keys", 0)
    for phone in range(GUESSES_IN_ALL):
        with pytest.raises(PinError, match="not the PIN"):
            pin.check("1", f"phone{phone}", 0)
    with pytest.raises(PinError, match="Too many"):
        pin.check(PIN, "another", 0)
    pin.check(PIN, "", 0)


def test_only_a_closed_match_needs_the_pin(table):
    assert not asks_pin(void_last_match(table.play(f"{WIN} NEXT RED")))
    assert asks_pin(void_last_match(table, gap=1000))
    assert next(table.data.glob("matches/*1.journal")).read_text().count('"source":"key"}') == 1


@pytest.mark.parametrize(("hours", "is_asked"), [(1, False), (24, True)])
def test_tonights_team_night_is_for_anyone(open_table, hours, is_asked):
    table = open_table(BestOf=1, Fixture="Crown v Anchor")
    set_owner_pin(table.data, PIN)
    table.board.referee._ctx.club.set_date(datetime(2026, 3, 5, 19), table.now)
    assert asks_pin(void_last_match(table.play(WIN), gap=3600 * hours)) is is_asked


@pytest.mark.parametrize("change", [("Swap",), ("No names",), ("A:", "No name")])
def test_renaming_a_closed_match_needs_the_pin(table, change):
    table.play(WIN).play("MENU", gap=3600).pick("Who is playing", "The match on", *change)
    assert asks_pin(table) and table.board.matches.rules.names == ("Ada", "Ben")
    assert table.type(PIN).board.matches.rules.names != ("Ada", "Ben")


def test_a_phone_may_fill_a_closed_matchs_empty_seat_and_no_other(open_table):
    table = open_table(BestOf=1, B="").play(WIN)
    set_owner_pin(table.data, PIN)
    table.post(Rename, ("Ada", "Ben"), is_for_old=True, gap=3600)
    assert "only the owner" in table.post(Rename, ("Eve", "Ben"), is_for_old=True).view.prompt
    assert table.board.matches.rules.names == ("Ada", "Ben")
    table.post(Rename, ("Eve", "Ben"), is_for_old=True, is_by_owner=True)
    assert table.board.matches.rules.names == ("Eve", "Ben")


def test_a_damaged_pin_lets_nobody_in_until_an_install_makes_another(table):
    (table.data / "phones/pin.json").write_text("[")
    assert asks_pin(table.play("MENU").pick("House settings").type(PIN))
    assert not asks_pin(table.type(ensure_pin(table.data)))


def test_an_upgrade_keeps_a_pin_of_digits_and_the_owners_phones(tmp_path):
    shutil.copytree(FORMAT_1, tmp_path / "phones")
    new = ensure_pin(tmp_path)
    assert new.isdigit() and is_pin(tmp_path, new) and is_pin(tmp_path, PIN)
    assert paired_phones.is_owner(tmp_path, paired_phones.phones(tmp_path)[0])
    assert ensure_pin(tmp_path) is None


def test_an_upgrade_replaces_a_pin_with_letters(tmp_path):
    paired_phones.write_file(tmp_path, "pin.json", {"salt": "s", "hash": owner_pin._hash_pin("letters", "s")})
    assert is_pin(tmp_path, ensure_pin(tmp_path)) and not is_pin(tmp_path, "letters")
    for pin in ("letters", "١٢٣٤٥٦"):
        with pytest.raises(ValueError, match="digits"):
            set_owner_pin(tmp_path, pin)


def test_an_install_with_no_pages_prints_a_pin_once(tmp_path, monkeypatch, capsys):
    settings = Settings()._replace(board=Settings().board._replace(data=str(tmp_path)))
    monkeypatch.setattr("scoreboard.cli.install.install", lambda *_: settings)
    monkeypatch.setattr("os.geteuid", lambda: 0)
    monkeypatch.setattr("os.umask", lambda _: 0)
    monkeypatch.setattr("scoreboard.files.disk.as_owner_of", lambda _: nullcontext())
    assert (main(["install"]), main(["install"])) == (0, 0)
    [pin] = re.findall("PIN is ([0-9]+)", capsys.readouterr().out)
    assert is_pin(tmp_path, pin)


def test_a_board_loads_no_hashing_until_a_pin_is_given():
    code = "import sys, scoreboard.cli.run; print({'hashlib', 'hmac', 'secrets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
