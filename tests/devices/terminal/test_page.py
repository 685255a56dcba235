import re

import pytest
from PIL import Image

from scoreboard.devices.terminal.page import TerminalPage
from scoreboard.devices.terminal.pixels import braille
from scoreboard.model.inputs import Key
from scoreboard.model.view import Answer, Question, Sound, View
from scoreboard.screens import open_screen

VIEW = View(names=(("Ada",), ("Ben",)), scores=(147, 8), on="red", reds=15)
BLOCKS = {" ": "00", "▀": "10", "▄": "01", "█": "11"}
# Unicode's dot numbers, row by row.
DOTS = ((1, 4), (2, 5), (3, 6), (7, 8))


def text_of(panel, columns, lines, view=VIEW):
    drawn, _ = TerminalPage(panel, "", columns, lines).draw(view, 0.0, Sound.ACCEPTED)
    return [re.sub(r"\x1b\[[0-9;]*m", "", line) for line in drawn]


def picture_in(lines):
    rows = [line[1:-1] for line in lines if line.startswith("│")]
    if set("".join(rows)) <= BLOCKS.keys():
        lit = [[int(BLOCKS[cell][y]) for cell in row] for row in rows for y in (0, 1)]
    else:
        codes = [[ord(cell) - 0x2800 if cell != " " else 0 for cell in row] for row in rows]
        lit = [[code >> dot - 1 & 1 for code in row for dot in pair] for row in codes for pair in DOTS]
    return Image.frombytes("1", (len(lit[0]), len(lit)), b"".join(map(bytes, lit)), "raw", "1;8")


@pytest.mark.parametrize("panel", [None, "ssd1322", "ssd1306", "sh1106", "max7219", "hdmi"])
@pytest.mark.parametrize(("columns", "lines"), [(80, 24), (130, 24), (200, 60), (50, 16)])
def test_the_page_fits_with_its_whole_legend(panel, columns, lines):
    text = text_of(panel, columns, lines)
    assert len(text) <= lines
    assert max(map(len, text)) <= columns
    assert text[-1].endswith("q quit")
    assert any("♪ accepted" in line for line in text)


@pytest.mark.parametrize("panel", [None, "max7219", "hdmi"])
def test_the_legend_says_what_the_keys_mean_where_there_is_room(panel):
    roomy, cramped = ("\n".join(text_of(panel, 80, lines)) for lines in (30, 24))
    for key in ("NEXT", "REDOFF", "FREE", "AGAIN", "REPLACE"):
        assert f"{key}: " in roomy
        assert key in cramped and f"{key}:" not in cramped


def test_under_the_smallest_oled_the_legend_says_how_to_score_and_then_names_every_key():
    text = text_of("ssd1306", 80, 24)
    assert picture_in(text).size == (128, 64)
    assert [line.partition(":")[0] for line in text[18:21]] == ["Scored", "Fouled", "Frame over"]
    assert set(Key.__members__) <= set(re.findall(r"\w+", " ".join(text[18:])))


@pytest.mark.parametrize("panel", [None, "max7219", "hdmi"])
def test_a_tiny_terminal_gets_what_fits(panel):
    assert len(text_of(panel, 1, 1)) == 1


@pytest.mark.parametrize(
    ("asked", "columns", "lines", "shown"),
    [
        (None, 80, 24, "ssd1306"),
        ("ssd1322", 80, 24, "ssd1306"),
        ("ssd1306", 140, 40, "ssd1306"),
        ("max7219", 80, 24, "max7219"),
    ],
)
def test_the_pixels_are_the_panels_own(asked, columns, lines, shown):
    screen = open_screen(shown)
    screen.draw(VIEW, 0.0)
    expected = screen.image
    picture = picture_in(text_of(asked, columns, lines))
    assert (picture.size, picture.tobytes()) == (expected.size, expected.tobytes())


def test_the_wide_oled_is_taken_if_it_fits():
    assert picture_in(text_of(None, 130, 24)).size == (256, 64)


def test_bright_letters_stand_out_from_a_dim_band():
    band = Image.new("L", (4, 4), 0x44)
    band.putpixel((0, 0), 255)
    assert braille(band) == ["\x1b[48;5;238m\x1b[38;5;231m⠁ \x1b[0m"]


def test_a_shrunken_picture_has_its_words_beneath_it_as_harmless_text():
    view = VIEW._replace(question=Question("concede", "Who concedes?", (Answer("1", "Ada\x1b[2J"),)))
    text = "\n".join(text_of("hdmi", 80, 24, view))
    assert "Who concedes? | 1 Ada" in text
    assert "\x1b" not in text
