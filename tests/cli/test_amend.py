import pytest

from scoreboard.cli import main
from scoreboard.club import roster
from scoreboard.files import disk
from scoreboard.model.member import Member
from tests.link.test_link import playing  # noqa: F401
from tests.records.matches import SHEET, TAGS, contents, query, store


@pytest.fixture
def data(tmp_path):
    for sheet in (SHEET, SHEET.replace("Ben", "ada"), TAGS, TAGS + "1 7"):
        store(tmp_path, sheet)
    return tmp_path


def amend(data, *words):
    return main(["amend", *words, "--data", str(data)])


def test_it_adds_one_line_to_that_match_and_says_how_it_now_stands(data, capsys):
    before = contents(data / "matches")
    assert (
        amend(data, "1", "--player", "a = Cy  Dee", "--winner", "1=a", "--winner", "2=A", "--counts", "NO")
        == 0
    )
    assert capsys.readouterr().out == "Match 1 is amended: Cy Dee 2-0 Ben, won by Cy Dee. It does not count\n"
    after = contents(data / "matches")
    assert after.pop("000001.journal").removeprefix(before.pop("000001.journal")).count(b"\n") == 1
    assert after == before
    assert main(["check", "--data", str(data)]) == 0


def test_more_frames_than_the_match_needs_are_refused(tmp_path, capsys):
    store(tmp_path, TAGS + "1 concede=A Frame 2 1 concede=B Frame 3 1 concede=A")
    assert amend(tmp_path, "1", "--winner", "2=B") == 1
    assert "A best of 3 cannot end 0-3" in capsys.readouterr().err
    assert amend(tmp_path, "1", "--winner", "1=A", "--winner", "2=B") == 0
    assert capsys.readouterr() == ("Match 1 is amended: Ada 1-2 Ben, won by Ben\n", "")


def test_a_name_that_is_not_on_the_roster_is_pointed_out(data, capsys):
    roster.save(data, [Member("Ada")])
    assert amend(data, "1", "--player", "B=Bne") == 0
    assert "Bne is not on the roster" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("9 --counts no", "There is no match 9"),
        ("0 --counts no", "There is no match 0"),
        ("one --counts no", "MATCH is a match's number"),
        ("3 --counts no", "Nothing was played"),
        ("1", "Say what to change"),
        ("1 --player A=Cy --winner 3=A", "Frame 3 of match 1 was never played"),
        ("1 --winner 0=A", "Frame 0 of match 1 was never played"),
        ("1 --winner 1=Ada", "A or B, such as 2=B"),
        ("1 --winner 1=A --winner 1=B", "two winners"),
        ("1 --player A2=Cy", "no seat A2"),
        ("1 --player Cy", "--player is A, B, A2 or B2"),
        ("1 --player A=Cy --player A=Di", "two names"),
        ("1 --player A=" + "x" * 41, "at most 40"),
        ("1 --counts maybe", "yes or no"),
        ("2 --counts yes", "one player on both sides"),
    ],
)
def test_what_makes_no_sense_is_refused_and_changes_nothing(data, capsys, words, reason):
    before = contents(data)
    assert amend(data, *words.split()) == 1
    assert reason in capsys.readouterr().err
    assert contents(data) == before


def test_a_power_cut_leaves_all_of_it_or_none(data):
    path = data / "matches/000001.journal"
    old_size, progress = path.stat().st_size, (data / "progress").read_bytes()
    amend(data, "1", "--player", "A=Cy", "--winner", "1=A")
    whole = path.read_bytes()
    # Progress is recorded only once the line is safe.
    (data / "progress").write_bytes(progress)
    seen = set()
    for size in (*range(old_size, len(whole), 7), len(whole)):
        path.write_bytes(whole[:size])
        seen.update(
            query(
                data,
                "SELECT problem, side_a, frames_a, frames_b"
                " FROM journal JOIN match USING (id) WHERE match.number = 1",
            )
        )
    assert seen == {("", "Ada", 0, 2), ("", "Cy", 1, 1)}


def test_a_folder_in_use_by_something_else_is_left(data, capsys):
    with disk.Lock(data):
        assert amend(data, "1", "--counts", "no") == 1
    assert "no board answers" in capsys.readouterr().err


def test_it_works_while_the_board_runs(tmp_path, playing, capsys):  # noqa: F811
    assert amend(tmp_path, "1", "--winner", "2=B") == 1
    assert "never played" in capsys.readouterr().err
    assert amend(tmp_path, "1", "--player", "B=Ben", "--winner", "1=B") == 0
    assert capsys.readouterr().out == "Match 1 is amended: Player A 0-1 Ben, open-ended\n"
