"""What players who keep their own score must be able to read, on every layout."""

import pytest
from PIL import ImageChops

from scoreboard.referee.wording import LESSON, SENSED_LESSON
from scoreboard.screens import open_screen
from tests.screens.pages import PANELS, pages, texts
from tests.screens.test_layouts import check_fit, is_spelt_out
from tests.screens.test_screen import OLEDS, wakings
from tests.screens.views import screens


def first_words(panel, view):
    screen = open_screen(panel)
    screen.arrange(view, 0.0)
    return " ".join(texts(screen.cells))


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize("name", ["opening", "idle"])
@pytest.mark.parametrize("lesson", [LESSON, (SENSED_LESSON, *LESSON[1:])])
@pytest.mark.parametrize("faults", [(), ("NOT SAVING",)])
def test_the_whole_lesson_comes_round_within_40_seconds_at_any_hour(panel, name, lesson, faults):
    screen, view = open_screen(panel), screens()[name]._replace(lesson=lesson, faults=faults)
    check_fit(panel, screen, view)
    screen.arrange(view, 0.0)
    seen = ""
    for second in range(7200, 7240):
        screen.arrange(view, second)
        seen += "".join(texts(screen.cells))
    assert all(is_spelt_out(event + keys, seen * 2) for event, keys in lesson)


@pytest.mark.parametrize("panel", OLEDS)
def test_an_idle_oled_moves_its_lesson_every_two_minutes_and_lights_no_pixel_for_good(panel):
    screen, view = open_screen(panel), screens()["idle"]
    assert list(wakings(screen, view, 500)) == [120, 240, 360, 480]
    always = screen.image.copy()
    for _ in wakings(screen, view, 1200):
        always = ImageChops.darker(always, screen.image)
    assert always.getbbox() is None


@pytest.mark.parametrize("panel", PANELS)
def test_a_notice_is_not_kept_waiting_by_the_lesson(panel):
    view = screens()["idle"]._replace(is_asleep=False, notice="Safe to remove")
    assert "Safe to remove" in first_words(panel, view)


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize("name", ["claimed", "reds-gone"])
def test_the_first_picture_says_what_the_board_has_moved(panel, name):
    view = screens()[name]
    assert view.prompt
    assert view.prompt in first_words(panel, view)


def test_the_matrix_begins_a_question_with_what_the_board_has_moved():
    view = screens()["value"]
    asked = view.question._replace(keys=f"8 to Ben. {view.question.keys}")
    assert "8 to Ben" in first_words("max7219", view._replace(question=asked, prompt="8 to Ben"))


@pytest.mark.parametrize("panel", PANELS)
def test_a_number_being_keyed_is_on_every_page_with_the_scores(panel):
    view = screens()["keying"]
    asked = view.question._replace(title="Christopher Featherstonehaugh's break: 23")
    for cells in pages(open_screen(panel), view._replace(scores=(7, 8), question=asked)):
        assert {"7", "8", "23"} <= set(" ".join(texts(cells)).split())


@pytest.mark.parametrize("panel", PANELS)
def test_an_uncounted_table_has_no_figure_that_may_be_false_and_is_no_tie(panel):
    shown = first_words(panel, screens()["uncounted"]._replace(title="", entries=())).lower()
    assert not [
        word for word in ("red", "left", "remaining", "snooker", "tie", "none", " on") if word in shown
    ]
    assert panel == "max7219" or "break23" in shown.replace(" ", "")
