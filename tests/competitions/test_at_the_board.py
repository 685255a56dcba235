import time

import pytest

from scoreboard.club import roster
from scoreboard.model.member import Member
from tests.competitions.club import rows, ties
from tests.table import Table

MEMBERS = [
    Member("Ada", 1700, -7, "Crown"),
    Member("Ben", None, 14, "Ivy"),
    Member("Cy", None, 0, "Crown"),
    Member("Di", None, None, "Ivy"),
]
A_WINS = "RED BLACK MENU RED B"


def choose(board, *labels):
    """Returns a table on which the first label has been chosen under Competitions, and then the rest."""
    table = Table(board.data)
    # A clock that runs ahead of the real one waits for the index.
    table.now += time.monotonic() + 1000
    table.play("MENU")
    assert "Competitions" not in [label for _, label in table.view.question.answers]
    return table.pick("Competitions", *labels)


def rules_of(table):
    return table.board.matches.rules


@pytest.fixture(autouse=True)
def members(board):
    roster.save(board.data, MEMBERS)


def test_a_tie_brings_its_names_starts_and_format(board):
    board.make(
        "Cup", "knockout", ["Ben", "Ada", "Cy", "Di"], "--handicaps", "--game", "six-red", "--best-of", 3
    )
    rules = rules_of(choose(board, "Cup", "Ada v Ben"))
    assert (rules.names, rules.starts, rules.ratings[0]) == (("Ada", "Ben"), (0, 21), 1700)
    assert (rules.game, rules.best_of, dict(rules.notes)["Event"]) == ("six-red", 3, "Cup")


def test_a_tie_of_billiards_ends_at_its_target(board):
    board.make("Cup", "knockout", ["Ada", "Ben"], "--game", "billiards", "--target", 5)
    choose(board, "Cup", "Ada v Ben").play("GREEN GREEN").has(scores=[5, 0])
    assert board.json("Cup")["champion"] == "Ada"


def test_the_game_after_a_tie_is_a_friendly(board):
    board.make("Group", "round-robin", ["Ada", "Ben", "Cy"])
    table = choose(board, "Group", "Ada v Ben").has(scores=[0, 0]).play(A_WINS)
    assert rows(board.json("Group"))[0] == ("Ada", 1, 1, 0, 0, 1)
    assert rules_of(table.play("NEXT", gap=30)).notes == ()


def test_any_two_entrants_can_be_chosen_and_a_missing_handicap_is_named(board):
    board.make("Cup", "knockout", ["Ada", "Ben", "Cy", "Di"], "--handicaps")
    table = choose(board, "Cup").play("FREE").pick("Di", "Ada")
    assert rules_of(table).names == ("Di", "Ada")
    assert "no handicap for Di" in str(table.view)


def test_six_presses_reach_the_last_tie_of_64_entrants(board):
    names = [f"Player {number:02}" for number in range(64)]
    assert ties(board.make("Cup", "knockout", names))[0][-1] == (*names[-2:], None)
    table = Table(board.data)
    table.now += time.monotonic() + 1000
    table.play("MENU NEXT GREEN RED BLUE BROWN")
    assert rules_of(table).names == tuple(names[-2:])


def test_a_league_s_tie_is_a_team_night_with_the_league_s_starts(board):
    board.make("League", "league", ["Anchor", "Crown", "Ivy"])
    table = choose(board, "League")
    assert [label for _, label in table.view.question.answers] == ["Crown", "Ivy", "Anchor"]
    table.pick("Crown", "Ivy", "Ada", "Ben").play(A_WINS).play("NEXT", gap=30)
    table.pick("Cy", "Ben").has(scores=[0, 0]).play(A_WINS)
    assert rows(board.json("League"))[0] == ("Crown", 1, 1, 0, 0, 2)


def test_a_club_with_no_competitions_has_no_such_item(board):
    table = Table(board.data).play("MENU NEXT")
    assert "Competitions" not in [label for _, label in table.view.question.answers]
