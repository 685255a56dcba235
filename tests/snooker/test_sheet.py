import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoreboard.snooker import (
    AMERICAN,
    INTERNATIONAL,
    IllegalError,
    Step,
    UnreadableError,
    legal_calls,
    play,
    read_call,
    read_sheet,
    start,
    write_call,
    write_sheet,
)
from scoreboard.snooker.text import decode, printable, read_number

SHEET = """[Rules "international"]
[A "Zoë O’Neill"]
[B "Ben"]
[RatingA "1650"]

Frame 1
A: -
B: 1 7 1 5 1x2 6 -     # a break of 22
A: M4
B: replace
A: 1 F7w
B: free * 7 1 -
A: concede=A
= 1-42
"""


@pytest.mark.parametrize(
    "data",
    [
        SHEET.encode("utf-8-sig"),
        SHEET.encode("utf-16"),
        b"\xfe\xff" + SHEET.encode("utf-16-be"),
        SHEET.encode("cp1252"),
        SHEET.replace("\n", "\r\n").encode(),
        SHEET.replace("\n", "\r").encode(),
        SHEET.replace("-", "–").replace(' "', " “").replace('"]', "”]").encode(),
        SHEET.replace("1650", "1,650").encode(),
        SHEET.replace("1650", "1650.0").encode(),
        SHEET.replace("\n", " \t\n\n  ").replace("= 1-42", "=1 - 42").encode(),
        SHEET.replace("1 7 1 5", "RED;Black\tred, BLUE")
        .replace("Rules", "rules")
        .replace("M4", "m4")
        .encode(),
        SHEET.replace("ë", "e\u0308").replace(" 7 ", "\u00a07\u00a0").encode(),
        ("Friday league, table 2\n\n" + SHEET).encode(),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(data):
    assert read_sheet(data) == read_sheet(SHEET)
    assert read_sheet(data).position.scores == (1, 42)


@pytest.mark.parametrize(
    ("text", "error", "line", "words"),
    [
        ("1 7", UnreadableError, 1, "Start with"),
        ('[Rules "pool"]', UnreadableError, 1, "american or international"),
        ('[Rules "american"]\n[BestOff "3"]', UnreadableError, 2, "did you mean BestOf"),
        ('[Rules "american"]\n[Rdes "3"]', UnreadableError, 2, "did you mean Reds"),
        ('[Rules "american"]\n[BestOf "4"]', UnreadableError, 2, "odd"),
        ('[Rules "american"]\n[Reds "16"]', UnreadableError, 2, "1 to 15"),
        ('[Rules "american"]\n[RatingA "1.650"]', UnreadableError, 2, "fraction or thousands"),
        ('[Rules "american"]\n[A2 "Cy"]', UnreadableError, 2, "both A2 and B2"),
        ('[Rules "american"]\n[A "x"]\n[a "y"]', UnreadableError, 3, "twice"),
        (f'[Rules "american"]\n[A "{"x" * 41}"]', UnreadableError, 2, "at most 40"),
        ('[Rules "american"]\n[A "Ada]', UnreadableError, 2, "A tag is written"),
        ('[Rules "international"]\n[ColourAfterLastRed "no"]', UnreadableError, 2, "Only the American"),
        ('[Rules "american"]\n1\n[Reds "6"]', UnreadableError, 3, "Tags come first"),
        ('1 7\n[Rules "american"]', UnreadableError, 2, "Tags come first"),
        ('[Rules "american"]\n\n1 banana', UnreadableError, 3, "not a call"),
        ('[Rules "american"]\n1\n7 5', IllegalError, 3, "Red is on, not blue"),
        ('[Rules "american"]\n1\nFrame 2', IllegalError, 3, "Frame 1 is not over"),
        ('[Rules "american"]\nFrame 2', IllegalError, 2, "Frame 1"),
        ("#" * 1_000_001, UnreadableError, None, "over 1 MB"),
        ("PK\x03\x04\0 and then a long stretch of other bytes", UnreadableError, None, "not a text file"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_refusal_gives_the_line_and_the_cause(text, error, line, words):
    with pytest.raises(error, match=words) as caught:
        read_sheet(text)
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("name,rating\nمحمد,1376\n", "utf-8"),
        ("name\trating\nИван\t923\nNguyễn\t1116\nŽofie\t1768\n", "utf-8"),
        ("Päivi Määttä", "utf-8"),
        ("Päivi Määttä", "cp1252"),
        ("João\nSeán Ó Sé", "cp1252"),
        ("O’Neill\n", "cp1252"),
        ("丁俊晖", "utf-16"),
        ("Päivi Määttä\nΓιώργος\nMüller", "utf-16"),
        ("name,rating\nZoë,1\nИван,2\n", "utf-8"),
        ("Zoë\nBen", "utf-32"),
    ],
)
def test_a_short_list_of_names_keeps_its_letters(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("data", [b"PK\3\4\0 and then a long stretch of other bytes", b"Ada \x81\x8d"])
def test_other_bytes_are_not_taken_for_text(data):
    with pytest.raises(UnreadableError, match="not a text file"):
        decode(data)


def test_unknown_tags_are_kept():
    assert read_sheet('[Rules "american"] [Referee "Jan"]').rules.notes == (("Referee", "Jan"),)


@given(st.text(st.sampled_from("a \\\"“”]['#=\x1b\n‘’"), max_size=12).map(printable))
def test_a_name_stays_text_in_its_tag(name):
    rules = replace(AMERICAN, names=(name, "Ben"))
    assert read_sheet(write_sheet(rules, [])).rules == rules


@pytest.mark.parametrize("seed", range(12))
def test_a_written_sheet_scores_to_the_same_steps(seed):
    chance = random.Random(seed)
    rules = replace(
        (AMERICAN, INTERNATIONAL)[seed % 2], reds=2, names=("Ada", "", "Cy", "Di")[: 2 + seed // 6 * 2]
    )
    position, steps = start(rules), []
    for _ in range(150):
        calls = legal_calls(rules, position)
        kind = chance.choice(sorted({type(call).__name__ for call in calls}))
        call = chance.choice([call for call in calls if type(call).__name__ == kind])
        assert read_call(write_call(call)) == call
        steps.append(Step(call, position := play(rules, position, call)))
    assert read_sheet(write_sheet(rules, steps)) == (rules, tuple(steps))


@pytest.mark.parametrize(("text", "number"), [("1 650", 1650), ("1.650,00", 1650), ("−14", -14), ("+7", 7)])
def test_numbers_as_people_write_them(text, number):
    assert read_number(text, "It", -99, 9999) == number


def test_a_long_sheets_steps_are_the_same_by_index_as_in_order():
    steps = read_sheet('[Rules "international"]\n' + "F F5 - " * 30).steps
    in_order = tuple(steps)
    assert [steps[index] for index in range(-90, 90)] == [*in_order, *in_order]
    assert steps[30:40] == in_order[30:40]
