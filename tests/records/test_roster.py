import pytest

from scoreboard.member import Member
from scoreboard.records import roster

CLUB = (Member("Zoë", 1650, -7), Member("Ben"))


def test_no_file_is_an_empty_roster(tmp_path):
    assert (roster.load(tmp_path), roster.history(tmp_path)) == ((), [])


def test_a_saved_roster_loads_and_the_one_before_is_remembered(tmp_path):
    roster.save(tmp_path, CLUB[:1])
    roster.save(tmp_path, CLUB)
    assert roster.load(tmp_path) == CLUB
    assert roster.history(tmp_path) == [roster.fingerprint(CLUB[:1]), roster.fingerprint(CLUB[::-1])]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        '{"format": 2}',
        '{"format": 1, "players": [["Ada", "high", 0]], "earlier": []}',
        '{"format": 1, "players": [["\\u001b[2J", 1, 0]], "earlier": []}',
        pytest.param("[" * 100_000, id="nested"),
    ],
)
def test_a_damaged_roster_is_refused_and_can_be_replaced(tmp_path, text):
    (tmp_path / roster.FILE).write_text(text)
    with pytest.raises(ValueError, match="The roster is"):
        roster.load(tmp_path)
    roster.save(tmp_path, CLUB)
    assert roster.load(tmp_path) == CLUB
