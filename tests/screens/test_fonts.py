import unicodedata
from pathlib import Path

import pytest
from luma.core.device import dummy

from scoreboard.screens import open_screen
from scoreboard.screens.fonts import FOLDER
from scoreboard.screens.fonts.bitmap import BitmapFont
from scoreboard.screens.fonts.fallback import MISSING, Fallback, runs
from scoreboard.screens.fonts.outline import OutlineFont
from tests.bench.drawing import draw_the_usual_way
from tests.screens.pages import PANELS
from tests.screens.views import screens

ROBOTO = str(Path(FOLDER, "RobotoCondensed-Regular.ttf"))
ALPHABETS = (
    "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýÿāăąćčďđēėęěğīįķĺļľłńņňőœŕřśşšșțťūůűųźżž"
    "ơưạảấầẩẫậắằẳẵặẹẻẽếềểễệỉịọỏốồổỗộớờởỡợụủứừửữựỳỵỷỹ"
    "αβγδεζηθικλμνξοπρστυφχψωάέήίόύώϊϋ"
    "абвгдеёжзийклмнопрстуфхцчшщъыьэюяєіїґђјљњћџўѓќ"
)
FONTS = {
    "small": lambda fallback=None: BitmapFont("text-8", fallback),
    "large": lambda fallback=None: BitmapFont("text-10", fallback),
    "hdmi": lambda fallback=None: OutlineFont("Bold", 40, fallback),
}


@pytest.mark.parametrize("name", FONTS)
def test_latin_vietnamese_greek_and_cyrillic_letters_are_drawn_with_their_accents(name):
    font = FONTS[name]()
    for letter in ALPHABETS + ALPHABETS.upper():
        bare = unicodedata.normalize("NFD", letter)[0]
        wrong = {font(other).tobytes() for other in (MISSING, bare) if other != letter}
        assert font(letter).tobytes() not in wrong, letter


@pytest.mark.parametrize("name", FONTS)
def test_an_accent_may_be_typed_apart_and_an_unknown_letter_leaves_a_mark(name):
    font = FONTS[name]()
    assert font("Zoe\u0308").tobytes() == font("Zoë").tobytes()
    assert font("丁\x07").tobytes() == font(MISSING * 2).tobytes()
    assert font("Ａ").tobytes() == font("A").tobytes()


@pytest.mark.parametrize("name", ["small", "large"])
def test_the_font_setting_draws_only_what_the_bitmaps_lack(name):
    plain, helped = FONTS[name](), FONTS[name](Fallback(ROBOTO))
    assert helped("Ada").tobytes() == plain("Ada").tobytes()
    assert plain("Ѡ").tobytes() == plain(MISSING).tobytes()
    assert helped("Ѡ").tobytes() not in (helped("Ѭ").tobytes(), plain("Ѡ").tobytes())


def test_on_hdmi_the_font_setting_is_asked_for_what_roboto_lacks():
    plain, helped = FONTS["hdmi"](), FONTS["hdmi"](Fallback(ROBOTO))
    assert helped("Ada").tobytes() == plain("Ada").tobytes()
    assert helped("丁").tobytes() != plain("丁").tobytes()


def test_the_words_of_a_foreign_name_stay_in_one_run():
    assert runs("by דוד לוי?", str.isascii, True) == [("by ", True), ("דוד לוי", False), ("?", True)]


@pytest.mark.parametrize("panel", PANELS)
def test_a_bad_font_setting_says_why(panel, tmp_path):
    with pytest.raises(ValueError, match=r"nothing\.ttf cannot be read: No such file"):
        open_screen(panel, font=str(tmp_path / "nothing.ttf"))
    for path in (__file__, str(Path(FOLDER, "text-10.bdf"))):
        with pytest.raises(ValueError, match="not a scalable TrueType or OpenType font"):
            open_screen(panel, font=path)


@pytest.mark.parametrize("panel", ["ssd1322", "ssd1306"])
def test_freetype_reads_the_bitmaps_alike_so_the_benchmarks_baseline_draws_the_same_picture(panel):
    screen = open_screen(panel)
    device = dummy(*screen.image.size, mode="1" if panel == "ssd1306" else "RGB")
    for name, view in screens().items():
        screen.draw(view, 0.0)
        draw_the_usual_way(device, screen.cells)
        assert device.image.convert("L").tobytes() == screen.image.convert("L").tobytes(), name


def test_a_font_with_windows_line_endings_draws_the_same(tmp_path):
    usual, copy = BitmapFont("text-8"), BitmapFont("text-8")
    copy.path = tmp_path / "text-8.bdf"
    copy.path.write_bytes(Path(usual.path).read_bytes().replace(b"\n", b"\r\n"))
    assert copy.columns("PIN 123") == usual.columns("PIN 123") != b""
