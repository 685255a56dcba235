import pytest

from scoreboard.cli import main
from scoreboard.files.checked_lines import read_line, write_line
from tests.records.matches import contents, garble, store


@pytest.fixture
def check(tmp_path, capsys):
    def check(status):
        before = contents(tmp_path)
        assert main(["check", "--data", str(tmp_path)]) == status
        assert contents(tmp_path) == before
        return capsys.readouterr().out

    return check


def test_sound_journals(tmp_path, check):
    store(tmp_path)
    assert check(0) == "1 journal checked: no damage\n"


def test_damage_is_named_by_file_and_line(tmp_path, check):
    garble(store(tmp_path), 4)
    store(tmp_path).write_bytes(b"")
    (tmp_path / "roster.json").write_text("{")
    assert check(1).splitlines() == [
        "000002.journal has no readable header",
        "000001.journal: damage at line 5. A line is missing after 0-1 in frame 1. "
        "Every good line is still used",
        "The roster is damaged: load it again",
        "2 journals checked: 3 faults",
    ]


@pytest.mark.parametrize(
    ("rows", "named"), [((4, 6), "5, 7"), (range(2, 13), "3, 4, 5, 6, 7, 8, 9, 10, 11, 12 and more")]
)
def test_several_damaged_lines_are_listed(tmp_path, check, rows, named):
    garble(store(tmp_path), *rows)
    assert f"damage at lines {named}. " in check(1)


def test_a_torn_tail_is_damage_only_where_no_power_cut_explains_it(tmp_path, check):
    first, last = store(tmp_path), store(tmp_path)
    last.write_bytes(last.read_bytes() + b'30 call {"t":')
    assert "000002.journal: a torn tail" in check(0)
    first.write_bytes(first.read_bytes()[:-30])
    assert "000001.journal: damage at line 29. A line is missing after 3-8 in frame 2" in check(1)
    (tmp_path / "progress").unlink()
    assert "000001.journal: the last" in check(1)


def test_a_whole_last_line_that_fails_its_check_is_damage(tmp_path, check):
    path = store(tmp_path)
    before, _, after = path.read_bytes().rpartition(b"position")
    path.write_bytes(before + b"posiUion" + after)
    (tmp_path / "progress").unlink()
    assert "000001.journal: the last" in check(1)


@pytest.mark.parametrize(("call", "cause"), [("6", "another position"), ("1", "refuse")])
def test_a_call_that_disagrees_with_its_position(tmp_path, check, call, cause):
    path = store(tmp_path)
    lines = path.read_bytes().splitlines(keepends=True)
    black = read_line(lines[4])
    lines[4] = write_line(black.number, black.kind, black.fields | {"call": call})
    path.write_bytes(b"".join(lines))
    report = check(1)
    assert f"line 5, {call}: " in report
    assert cause in report


def test_a_missing_journal_is_mentioned(tmp_path, check):
    [store(tmp_path) for _ in range(3)][1].unlink()
    assert "Match 2 is missing" in check(1)
    (tmp_path / "progress").unlink()
    assert "between matches 1 and 3" in check(0)


@pytest.mark.parametrize("names", [(), ("holiday.jpg",), ("matches", "matches.csv", "roster.json")])
def test_a_folder_that_is_not_a_data_folder(tmp_path, capsys, names):
    for name in names:
        (tmp_path / name).touch()
    assert main(["check", "--data", str(tmp_path)]) != 0
    assert "is not a data folder" in capsys.readouterr().err
