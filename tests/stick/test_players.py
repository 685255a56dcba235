import os
import shutil
from pathlib import Path

import pytest

from scoreboard.club import roster
from scoreboard.model.member import Member
from scoreboard.stick.destination import find_destination
from scoreboard.stick.export import export
from scoreboard.stick.folder import Folder
from scoreboard.stick.roster_edits import propose
from tests.club.rosters import read_roster
from tests.club.workbooks import workbook, zipped

ADA, BEN, CY = Member("Ada", 1650, -7), Member("Ben"), Member("Cy")


class Club:
    def __init__(self, root):
        self.data, self.stick = root / "data", root / "stick"
        self.file = self.stick / "Snooker/players.csv"
        self.stick.mkdir()
        self.confirm(ADA, BEN)
        assert self.insert() == ()

    def confirm(self, *members):
        roster.save(self.data, members)

    def insert(self):
        with Folder.at(self.stick) as stick:
            name = find_destination(stick, "Snooker", self.data)
            members, problem, seen, self.remarks = propose(stick, name, self.data)
            export(self.data, stick, name, "Snooker", seen=seen)
        return problem or members

    def rosters(self):
        return {path.name: read_roster(path.read_bytes()) for path in self.file.parent.glob("players*")}


@pytest.fixture
def club(tmp_path):
    return Club(tmp_path)


def test_an_edit_is_offered_until_it_is_confirmed_and_never_overwritten(club):
    club.file.write_bytes(club.file.read_bytes().removesuffix(b"\r\nBen,,,,\r\n"))
    assert club.insert() == club.insert() == (ADA,)
    assert club.rosters() == {"players.csv": (ADA,), "players (2).csv": (ADA, BEN)}
    club.confirm(ADA)
    assert club.insert() == ()
    assert club.rosters() == {"players.csv": (ADA,)}


def test_an_old_download_is_refreshed_without_a_question(club):
    club.confirm(CY)
    assert club.insert() == ()
    assert club.rosters() == {"players.csv": (CY,)}


@pytest.mark.parametrize("name", ["Snooker/players.csv", "PLAYERS.CSV"])
def test_an_old_copy_saved_again_or_moved_undoes_nothing(club, name):
    (club.stick / name).write_text("Name;Rating;Handicap\nBen\nAda;1650;-7\n")
    club.confirm(CY)
    assert club.insert() == ()


def test_an_edit_is_not_offered_again_once_the_board_has_moved_on(club):
    (club.stick / "players.csv").write_text("Cy")
    assert club.insert() == (CY,)
    club.confirm(BEN)
    assert club.insert() == ()


def test_an_edit_back_to_an_earlier_roster_is_offered(club):
    club.confirm(ADA, BEN, CY)
    club.insert()
    club.file.write_text("name,rating,handicap\nAda,1650,-7\nBen\n")
    assert club.insert() == (ADA, BEN)


def test_the_newest_edit_wins(club):
    (club.stick / "players.csv").write_text("Cy")
    os.utime(club.stick / "players.csv", (0, 0))
    club.file.write_text("Ben")
    assert club.insert() == (BEN,)


@pytest.mark.parametrize("text", ["", "name,rating,handicap\n"])
def test_an_empty_file_loses_nothing(club, text):
    club.file.write_text(text)
    assert club.insert() == ()
    assert read_roster(club.file.with_name("players (2).csv").read_bytes()) == (ADA, BEN)


def test_a_bad_file_is_named_with_its_line(club):
    club.file.write_text("name,rating\nAda,1500\n,1600")
    assert club.insert() == "players.csv, line 3: The name is missing"


@pytest.mark.parametrize("name", ["players.xlsx", "Snooker/Players.XLSX", "players.csv.xlsx"])
def test_a_workbook_is_offered_with_its_columns_until_it_is_confirmed(club, name):
    (club.stick / name).write_bytes(
        content := workbook([["Player", "Team", "Phone"], ["Cy", "Crown", "0123"]])
    )
    cy = Member("Cy", team="Crown")
    assert (club.insert(), club.remarks) == ((cy,), "Used Player, Team. Left Phone")
    club.confirm(cy)
    assert club.insert() == ()
    assert (read_roster(club.file.read_bytes()), (club.stick / name).read_bytes()) == ((cy,), content)


def test_a_kind_of_file_that_cannot_be_read_is_named_but_hides_no_csv(club):
    (club.stick / "players.ods").write_bytes(zipped({"content.xml": ""}))
    assert "players.ods: The board cannot read this kind of file: save it as .xlsx" in club.insert()
    (club.stick / "players.csv").write_text("Cy")
    os.utime(club.stick / "players.csv", (0, 0))
    assert club.insert() == (CY,)


def test_the_first_releases_copies_are_not_offered(club):
    first = Path(__file__).parents[1] / "fixtures/roster-1"
    shutil.copy(first / roster.FILE, club.data)
    shutil.copy(first / "earlier.csv", club.stick / "players (2).csv")
    shutil.copy(first / "players.csv", club.stick)
    club.confirm(Member("Cy", team="Crown"))
    assert club.insert() == ()


def test_a_link_is_not_read(club, tmp_path):
    (tmp_path / "private").write_text("Cy")
    (club.stick / "players.csv").symlink_to(tmp_path / "private")
    assert club.insert() == ()
