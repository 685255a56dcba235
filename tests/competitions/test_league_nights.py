"""A league counts a team night once, however its tables came to it."""

from scoreboard.club import roster
from tests.competitions.club import rows
from tests.competitions.test_at_the_board import A_WINS, MEMBERS, choose
from tests.records.matches import download
from tests.records.test_fixtures import play


def test_a_second_table_with_the_teams_the_other_way_round_is_in_the_same_night(board, tmp_path):
    board.make("League", "league", ["Crown", "Ivy"])
    play(board.data, Fixture="Crown v Ivy, 2026-03-14", Event="League")
    play(tmp_path / "two", Fixture="Ivy v Crown, 2026-03-14", TeamA="Ivy", TeamB="Crown")
    download(tmp_path / "two", tmp_path / "stick", "Two")
    download(board.data, tmp_path / "stick", "One")
    assert rows(board.json("League"))[0] == ("Crown", 1, 0, 1, 0, 1)


def test_choosing_tonights_tie_again_offers_to_carry_on(board):
    roster.save(board.data, MEMBERS)
    board.make("League", "league", ["Anchor", "Crown", "Ivy"])
    table = choose(board, "League").pick("Crown", "Ivy", "Ada", "Ben").play(A_WINS)
    table.play("MENU").pick("Competitions", "League", "Ivy", "Crown", "Carry on", "Cy", "Di").play(A_WINS)
    assert rows(board.json("League"))[0] == ("Crown", 1, 1, 0, 0, 2)
