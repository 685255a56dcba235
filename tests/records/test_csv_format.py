import csv

import pytest

from scoreboard.files.csv_format import lines, plain, text_cell


def test_an_ordinary_row_has_no_quotes():
    assert lines([(1, "Ada Lee", None, -7)]) == b"1,Ada Lee,,-7\r\n"


def test_a_cell_with_a_semicolon_is_quoted():
    assert lines([(1, text_cell("Ada;=1+1"), -7), (2, "Ben", 0)]) == b'1,"Ada;=1+1",-7\r\n2,Ben,0\r\n'


@pytest.mark.parametrize(
    "name",
    ["TRUE", "false", "Jan 5", "5 January", "Sept-26", "may 2026", "#N/A", "#DIV/0!", "#NAME?", "5 pm"],
)
def test_a_name_is_no_date_truth_value_or_error(name):
    assert (text_cell(name), plain(text_cell(name))) == (f"'{name}", name)


@pytest.mark.parametrize("name", ["Jan", "May Smith", "Mark 2", "True Blue", "#1 Fan", "Table 5"])
def test_an_ordinary_name_is_left_as_it_is(name):
    assert text_cell(name) == name


@pytest.mark.parametrize("name", ["=1+1", "'=1", "007", "@Ada", 'Ada "Ace", Jr', "a;b", "Zoë"])
def test_a_name_is_no_formula_or_number_and_reads_back(name):
    [[cell]] = csv.reader([lines([[text_cell(name)]]).decode()])
    assert cell[0] not in "=@0"
    assert plain(cell) == name
