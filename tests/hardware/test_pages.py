import re
import runpy
from pathlib import Path

import pytest

from scoreboard.devices.numpad_keys import STANDARD_MAP
from scoreboard.model.inputs import Key

ROOT = Path(__file__).parents[2]
HARDWARE = ROOT / "hardware"
GUIDE = ROOT / "docs/building.md"
PAGES = sorted(HARDWARE.glob("[1-3]-*/README.md"))
LABELS = runpy.run_path(str(HARDWARE / "labels/labels.py"))


def totalled_columns(page):
    """The last column of each table that ends in a total."""
    for table in re.findall(r"(?m)(?:^\|.*\n)+", page.read_text(encoding="utf-8")):
        if "**Total**" in table:
            yield [int(row.split("|")[-2]) for row in table.splitlines()[2:]]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.parent.name)
def test_totals_add_up(page):
    columns = list(totalled_columns(page))
    assert len(columns) == 2
    assert [sum(column[:-1]) for column in columns] == [column[-1] for column in columns]


def test_the_guides_prices_are_those_of_the_parts_lists():
    (keys, _), (matrix, beams), (nodes, _) = ([c[-1] for c in totalled_columns(page)] for page in PAGES)
    prices = re.findall(r"\| \$(\d+) \|", GUIDE.read_text(encoding="utf-8"))
    assert [*map(int, prices)] == [keys, keys + matrix + beams, keys + matrix + nodes]


def test_the_pages_link_to_every_picture_and_printable_file():
    linked = {
        (page.parent / link).resolve()
        for page in [GUIDE, *PAGES]
        for link in re.findall(r'(?:\]\(|src=")([^)"]+\.(?:png|stl|pdf))', page.read_text(encoding="utf-8"))
    }
    assert linked == {
        path.resolve() for path in HARDWARE.rglob("*") if path.suffix in (".png", ".stl", ".pdf")
    }


@pytest.mark.parametrize("page", PAGES[1:], ids=lambda page: page.parent.name)
def test_a_page_with_sensors_says_which_tables_they_fit_before_its_parts(page):
    before_parts = page.read_text(encoding="utf-8").partition("## Parts")[0]
    assert "## Which tables it fits" in before_parts and "drop pocket" in before_parts


def test_the_label_sheet_is_up_to_date():
    assert (HARDWARE / "labels/labels.svg").read_text().splitlines() == list(LABELS["sheet"]())


def test_the_numpads_labels_cover_every_key():
    names = [place[0] for row in LABELS["NUMPAD"] for place in row if place]
    assert sorted(STANDARD_MAP[f"KEY_{name}"].value for name in names) == [key.value for key in Key]


def words_on(part):
    return re.findall(r">([^<]+)</text>", "".join(LABELS[part](0, 0)))


def test_the_boards_labels_cover_every_key_and_show_the_ten_digits():
    buttons = words_on("buttons")
    assert {words.split()[-1] for words in buttons + words_on("fifth_row")} == set(Key.__members__)
    assert {"1 RED", "7 BLACK", "8 FREE", "9 AGAIN", "0 REPLACE"} <= set(buttons)
    assert "FREE 8 AGAIN 9 REPLACE 0" in " ".join(words_on("keypad"))


def test_a_numpads_labels_show_its_own_digits():
    assert "MENU 0 on 0" in " ".join(words_on("numpad"))
    assert "REPLACE on +" in " ".join(words_on("numpad"))


def test_the_labels_fit_the_enclosure():
    source = (HARDWARE / "printed/enclosure.scad").read_text()
    assert f"keypad = {list(LABELS['KEYPAD'])};" in source
    assert f"button_pitch = {LABELS['BUTTON_PITCH']};" in source
    assert f"button_hole = {LABELS['BUTTON_HOLE']};" in source
