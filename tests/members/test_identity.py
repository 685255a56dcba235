"""A member is one person, whatever he is called."""

import pytest

from scoreboard.club import roster
from scoreboard.journal.reader import Journal
from scoreboard.model.inputs import Rename, RosterOffer
from scoreboard.model.member import Member, alphabetical
from tests.members.club import frames, play, rename, upload
from tests.records.matches import download

OLD = "name,handicap\nAda Lee,7\nBen,0\n"
UPDATED = "name,handicap\nAda Smith,7\nBen,0\n"


@pytest.fixture
def renamed(data):
    """Ada has played as a guest, as a member, and under a new name."""
    play(data, "Ada Lee", "Ben")
    upload(data, OLD)
    play(data, "Ada Lee", "Ben")
    rename(data, "Ada Lee", "Ada Smith")
    play(data, "Ben", "Ada Smith")
    return data


def test_a_journal_records_the_members_ids(data):
    ada, _ = upload(data, OLD)
    assert Journal(play(data, "ADA LEE", "Guest")).load().members == {"ADA LEE": ada.id}


@pytest.mark.parametrize("workbook", [OLD, UPDATED, "name,was\nAda Lee,\nBen,\n"])
def test_a_renamed_member_has_one_history_whichever_name_the_file_has(renamed, workbook):
    ids = [one.id for one in roster.load(renamed)]
    assert [one.id for one in upload(renamed, workbook)] == ids
    assert frames(renamed) == {"Ada Smith": 3, "Ben": 3}


def test_she_stays_whole_off_the_roster_and_when_she_comes_back(renamed):
    ada, _ = roster.load(renamed)
    upload(renamed, "Ben\n")
    upload(renamed, "Ben\nCy\n")
    assert frames(renamed) == {"Ada Smith": 3, "Ben": 3}
    assert upload(renamed, OLD)[0].id == ada.id


def test_a_newcomer_with_her_old_name_is_somebody_else(data):
    upload(data, OLD)
    play(data, "Ada Lee", "Ben")
    rename(data, "Ada Lee", "Ada Smith")
    upload(data, "Ada Smith\nAda Lee\nBen\n")
    play(data, "Ada Lee", "Ben")
    play(data, "Ada Lee", "Ada Smith")
    assert frames(data) == {"Ada Smith": 2, "Ada Lee": 2, "Ben": 2}


@pytest.mark.parametrize("later", [OLD, UPDATED])
def test_tables_that_load_a_file_separately_agree(renamed, stick, tmp_path, later):
    other = tmp_path / "table 2"
    upload(other, OLD)
    play(other, "Ada Lee", "Ben")
    upload(other, later)
    download(renamed, stick, "Table 1")
    download(other, stick, "Table 2")
    download(renamed, stick, "Table 1")
    assert frames(renamed, is_own=False) == frames(other, is_own=False) == {"Ada Smith": 4, "Ben": 4}


def test_going_back_undoes_a_wrong_joining(data):
    upload(data, "Ben\nBob\nCy\n")
    play(data, "Ben", "Cy")
    play(data, "Bob", "Cy")
    upload(data, "name,was\nBen,Bob\nCy,\n")
    assert frames(data) == {"Ben": 2, "Cy": 2}
    roster.save(data, roster.load_before(data))
    assert frames(data) == {"Ben": 1, "Bob": 1, "Cy": 2}


def test_a_column_that_the_file_lacks_is_left_as_it_is(data):
    upload(data, "name,rating,handicap,team,was,junior\nAda,1650,-7,Crown,Addie,yes\n")
    assert upload(data, "Ada\n") == (Member("Ada", 1650, -7, "Crown", ("Addie",), junior=True),)
    assert upload(data, "name,handicap\nAda,\n") == (Member("Ada", 1650, None, "Crown", ("Addie",), True),)


def test_the_preview_shows_each_change(data, capsys, open_table):
    upload(data, "name,rating,handicap\nAda,1650,-7\nBen,1400,14\n")
    members = upload(data, "name,rating,handicap\nAda,1500,0\n")
    said = capsys.readouterr().err
    assert "Ada: rating 1650 to 1500, handicap -7 to 0" in said and "Dropped Ben: rating 1400" in said
    table = open_table()
    roster.save(table.data, roster.load_before(data))
    table.post(RosterOffer, members).pick("Show the changes")
    assert table.view.question.text == "Ada: rating 1650 to 1500, handicap -7 to 0"
    table.play("NEXT NEXT").pick("Use it")
    assert roster.load(table.data) == members


def test_a_curly_apostrophe_is_the_same_player(data):
    play(data, "Sean O’Brien", "Ben")
    upload(data, "Sean O'Brien\nBen\n")
    play(data, "Sean O'Brien", "Ben")
    assert frames(data) == {"Sean O'Brien": 2, "Ben": 2}


def test_three_names_are_refused(open_table):
    table = open_table(None).post(Rename, ("Ada", "Ben", "Cy", ""))
    assert "Three names" in table.board.referee.refusal


def test_accented_names_sort_under_their_letters(data, stick):
    names = ["Dan", "Émile", "Eve", "Lars", "Łukasz", "Max", "Øystein", "Zoë"]
    assert sorted(set(names), key=alphabetical) == names
    for winner, loser in zip(names[:4], names[4:], strict=True):
        play(data, winner, loser)
    page = (download(data, stick)[0] / "index.html").read_text()
    assert sorted(names, key=lambda name: page.index(f">{name}<")) == names
