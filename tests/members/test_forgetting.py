"""Forgetting a member: on the card, on sticks, on other tables, and through power cuts."""

import shutil
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from scoreboard.app.owner_pin import set_owner_pin
from scoreboard.club import competition_file, forgotten, roster
from scoreboard.files import disk
from scoreboard.journal.check import check
from scoreboard.journal.erasing import erase
from scoreboard.journal.missing import StartReport
from scoreboard.journal.reader import Journal, journal_numbers, journal_path
from scoreboard.model.inputs import Forget, NewMatch, SetRoster
from scoreboard.model.member import Member
from scoreboard.snooker import INTERNATIONAL, Player
from scoreboard.stick.club_stick import give_pass
from scoreboard.stick.folder import Folder
from scoreboard.system.stick import unprivileged
from tests.journal.card import Card
from tests.members.club import frames, holding, play, ratings, rename, run, running, upload
from tests.records.matches import SHEET, amend, download, garble, restore, rows_of, store
from tests.web.rig import PIN, wait_for

FIXTURES = Path(__file__).parents[1] / "fixtures"
NAMES = ("Zoë Quill", "Zoë O'Vance", "Zoë O’Vance", "zoe-quill")


def forget(data, name="zoë quill"):
    assert run(data, "forget", name, "--yes") == 0


def play_a_season(data):
    play(data, "ZOË QUILL", "Ben", '[Event "The Zoë Quill Cup"]')
    roster.save(data, [Member("Zoë Quill", 1700), Member("Ben"), Member("Cy")])
    store(data, SHEET.replace("Ada", "Zoë Quill"))
    rename(data, "Zoë Quill", "Zoë O'Vance")
    play(data, "Cy", "Zoë O’Vance", '[Fixture "Crown v Ivy"] [TeamA "Crown"] [TeamB "Ivy"]')
    play(data, "Cy", "Ben")
    amend(data, 4, players=((Player.B, "Zoë O'Vance"),))
    play(data, "Ben", "Cy")


@pytest.fixture
def season(data):
    play_a_season(data)
    return data


def results(folder):
    return [(row["frames_a"], row["frames_b"], row["counts"]) for row in rows_of(folder / "matches.csv")]


def test_no_byte_of_the_card_or_the_next_download_has_a_name(season, stick):
    content = journal_path(season, 2).read_bytes()
    for name, piece in {
        "matches/000002.1a2b3c4d.kept": content,
        "matches/000002.1a2b3c4d.damaged": content[40:],
        "matches/000002.1a2b3c4d.torn": content[:200],
        "matches/.000002.journal.new": content,
        "incoming/1a2b": content,
        "roster.json.damaged": (season / "roster.json").read_bytes()[:-9],
    }.items():
        (season / name).parent.mkdir(exist_ok=True)
        (season / name).write_bytes(piece)
    garble(journal_path(season, 2), 8)
    folder, _ = download(season, stick)
    before, faults = (results(folder), ratings(season)), list(check(season))
    assert len(holding(stick, *NAMES)) > 10
    forget(season)
    assert holding(season, *NAMES) == [] and list(check(season)) == faults
    assert download(season, stick)[0] == folder and holding(stick, *NAMES) == []
    assert (results(folder), ratings(season)) == before
    assert frames(season) == {"Former member 1": 5, "Ben": 4, "Cy": 3}
    assert rows_of(folder / "matches.csv")[0]["event"] == "The Former member 1 Cup"


@pytest.mark.parametrize("fixture", ["journals-1", "journals-1-evening", "download-2/data"])
def test_journals_of_earlier_formats(data, stick, fixture):
    shutil.copytree(FIXTURES / fixture / "matches", data / "matches")
    journals = (Journal(journal_path(data, number)).load() for number in journal_numbers(data))
    name = next(name for journal in journals for name in journal.rules.names if name)
    folder, _ = download(data, stick)
    before = results(folder), ratings(data), list(check(data))
    forget(data, name)
    download(data, stick)
    assert (results(folder), ratings(data), list(check(data))) == before
    assert holding(data, f'"{name}"') == holding(stick, f'"{name}"', f">{name}<") == []


def test_a_stored_decision_still_knows_the_names(data):
    shutil.copytree(FIXTURES / "forgotten-1", data)
    assert frames(data) == {"Former member 1": 1, "Ben": 1} and not list(check(data))
    members = upload(data, "Ada Lee\nADDIE\nBen\nCy\n")
    assert members == (Member("Ben", junior=True), Member("Cy"))


def test_a_stick_of_the_last_release(tmp_path):
    shutil.copytree(FIXTURES / "download-2", tmp_path, dirs_exist_ok=True)
    data, stick = tmp_path / "data", tmp_path / "stick"
    forget(data, "Ada")
    _, outcome = download(data, stick)
    assert holding(data, "Ada") == []
    assert {path.split("/")[0] for path in holding(stick, "Ada")} == {"Table 2"}
    assert outcome.problems == ["Table 2: Still has the name of Former member 1: take the stick there"]


def test_a_member_whose_name_contains_hers_is_untouched(data):
    upload(data, "Ann\nAnn Smith\nJoanna\n")
    play(data, "Ann", "Ann Smith", '[Event "Ann Smith v ann"]')
    others = play(data, "Joanna", "Ann Smith", '[Event "The Ann Smith Cup"]').read_bytes()
    forget(data, "Ann")
    assert journal_path(data, 2).read_bytes() == others
    rules = Journal(journal_path(data, 1)).load().rules
    assert rules.names == ("Former member 1", "Ann Smith")
    assert rules.notes == (("Event", "Ann Smith v Former member 1"),)
    assert [one.name for one in roster.load(data)] == ["Ann Smith", "Joanna"]


def test_a_name_that_is_also_a_setting_changes_no_setting(data):
    play(data, "International", "A")
    forget(data, "International")
    forget(data, "A")
    assert frames(data) == {"Former member 1": 1, "Former member 2": 1} and not list(check(data))


def test_it_asks_first_and_refuses_a_stranger(season, monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda _: "no")
    assert run(season, "forget", "Zoë Quill") == run(season, "forget", "Zoe Quil", "--yes") == 1
    assert "but Zoë O'Vance is on the roster" in capsys.readouterr().err and not forgotten.load(season)
    monkeypatch.setattr("builtins.input", lambda _: "Yes")
    assert run(season, "forget", "Zoë Quill") == run(season, "forget", "Zoë O'Vance") == 0
    assert len(forgotten.load(season)) == 1


def test_damaged_decisions_are_not_replaced(season, capsys):
    forget(season)
    path = season / forgotten.FILE
    path.write_bytes(damaged := path.read_bytes()[:-9])
    assert run(season, "forget", "Ben", "--yes") == 1 and "is damaged" in capsys.readouterr().err
    with running(season) as board:
        assert "is damaged" in board.submit(Forget, ("Ben",)).refusal
    assert path.read_bytes() == damaged


def test_an_older_download_or_workbook_does_not_bring_her_back(season, stick):
    download(season, stick)
    before = ratings(season)
    forget(season)
    journal_path(season, 3).unlink()
    (season / "roster.json").unlink()
    assert restore(stick, season)[:2] == (1, 0)
    assert [one.name for one in upload(season, "Zoë Quill\nBen\n")] == ["Ben"]
    assert ratings(season) == before and holding(season, *NAMES) == [] and not list(check(season))


@pytest.mark.parametrize("order", [("old", "new"), ("new", "old"), ("old", "forget", "new")])
def test_a_new_card_forgets_whichever_stick_comes_first(season, tmp_path, order):
    download(season, tmp_path / "old")
    forget(season)
    download(season, tmp_path / "new")
    card = tmp_path / "card"
    for step in order:
        forget(card) if step == "forget" else restore(tmp_path / step, card)
    assert ratings(card) == ratings(season) and len(journal_numbers(card)) == 5
    assert holding(card, *NAMES) == []


def test_a_newcomer_may_have_the_same_name(season, stick):
    forget(season)
    upload(season, "Zoë Quill\nBen\n", "--rejoin")
    play(season, "Zoë Quill", "Ben")
    download(season, stick)
    assert restore(stick, season).added == 0
    assert frames(season)["Zoë Quill"] == 1
    forget(season)
    assert frames(season)["Former member 2"] == 1 and holding(season, *NAMES) == []


def test_a_competition_forgets_her_and_no_stick_brings_her_back(season, other, stick, tmp_path):
    (entrants := tmp_path / "entrants.csv").write_text("Zoë O'Vance\nBen\nCy\n")
    assert run(season, "competition", "Zoë Quill Cup", "--knockout", entrants, "--in-order") == 0
    for card, board in ((season, "Snooker"), (other, "Table 2")):
        download(card, stick, board)
    shutil.copytree(stick, tmp_path / "old")
    forget(season)
    restore(tmp_path / "old/Snooker", season)
    download(season, stick)
    [cup] = competition_file.load(season)
    assert (cup.name, len(cup.entrants)) == ("Former member 1 Cup", 3) and holding(season, *NAMES) == []
    assert {path.split("/")[0] for path in holding(stick, *NAMES)} == {"Table 2"}


def test_edited_files_are_named_and_left_alone(season, stick):
    folder, _ = download(season, stick)
    for path in (folder / "matches.csv", folder / "players.csv"):
        path.write_bytes(path.read_bytes() + b"Dee\r\n")
    (stick / "players.csv").write_text("Zoë Quill\n")
    forget(season)
    problems = download(season, stick)[1].problems
    left = ["Snooker/matches.csv", "Snooker/players.csv", "players.csv"]
    assert holding(stick, *NAMES) == left == [problem.split()[0] for problem in problems]


@pytest.fixture
def other(season, stick, tmp_path):
    """Table 2, where she has played too. The stick has both tables."""
    upload(tmp_path / "other", "Zoë Quill\nBen\nDee\n")
    play(tmp_path / "other", "Zoë Quill", "Dee")
    download(tmp_path / "other", stick, "Table 2")
    download(season, stick)
    return tmp_path / "other"


def test_a_stick_carries_the_decision_and_the_other_owner_confirms_it(season, other, stick):
    before = ratings(season, is_own=False)
    forget(season)
    download(season, stick)
    assert holding(season, *NAMES) == holding(stick / "All tables", *NAMES) == []
    assert ratings(season, is_own=False) == before
    set_owner_pin(other, PIN)
    with running(other) as board, Folder.at(stick) as folder:
        give_pass(folder, other)
        assert not unprivileged.download(stick, other, "Table 2").failure
        assert ratings(other, is_own=False) == before
        assert board.view.question.title == "Forget Zoë Quill?"
        board.press("RED")
        assert not forgotten.load(other)
        board.key_pin(PIN)
        wait_for(lambda: forgotten.load(other)[0].is_done)
    outcome = download(other, stick, "Table 2")[1]
    assert (outcome.problems, outcome.to_forget, ratings(other, is_own=False)) == ([], [], before)
    assert holding(other, *NAMES) == holding(stick, *NAMES) == []


def test_tables_that_forget_separately_keep_people_apart_and_together(season, other, stick):
    before = ratings(season, is_own=False)
    forget(season)
    forget(other, "Dee")
    forget(other)
    download(other, stick, "Table 2")
    download(season, stick)
    assert ratings(season, is_own=False) == before


def test_a_running_board_forgets_and_plays_on(season):
    with running(season) as board:
        board.submit(NewMatch, replace(INTERNATIONAL, names=("Zoë Quill", "Ben")))
        board.press("RED")
        forget(season)
        board.press("BLACK")
        assert (board.view.names[0], board.view.scores) == (("Former member 1",), (8, 0))
        board.press(*["NEXT"] * 20)
    assert holding(season, *NAMES) == [] and not list(check(season))


def test_a_roster_that_was_offered_earlier_does_not_bring_her_back(season):
    offered = roster.load(season)
    with running(season) as board:
        forget(season)
        assert not board.submit(SetRoster, offered).refusal
    assert holding(season, *NAMES) == [] and len(roster.load(season)) == 2


def test_a_board_finishes_what_a_power_cut_stopped(season):
    forgotten.decide(season, ["Zoë Quill"])
    with running(season):
        wait_for(lambda: forgotten.load(season)[0].is_done)
    assert holding(season, *NAMES) == []


def test_a_power_cut_at_any_point_loses_no_match(monkeypatch):
    data, chance, card, cuts = Path("/data"), Random(21), Card().insert(monkeypatch), []

    def scores():
        journals = [Journal(journal_path(data, number)).load() for number in journal_numbers(data)]
        return [(one.entry(one.head_number).position, len(one.amendments), one.damage) for one in journals]

    def forget_here():
        forgotten.decide(data, ["Zoë Quill"])
        erase(data)

    play_a_season(data)
    card.sync_all()
    before = scores()
    card.on_change = lambda: cuts.append(card.after_cut(chance))
    forget_here()
    assert len(cuts) > 50
    for cut in cuts:
        cut.insert(monkeypatch)
        assert scores() == before and not list(check(data))
        assert not StartReport(data, disk.names_in(data / "matches"), 5).matches
        forget_here()
        assert scores() == before and not list(check(data))
        assert [one.label for one in forgotten.load(data)] == ["Former member 1"]
        everything = b"".join(disk.read_whole(path, 10**6) for path in cut.files(data))
        assert "zoë" not in everything.decode(errors="replace").casefold()
