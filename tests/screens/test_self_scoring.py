"""What players who keep their own score must be able to read, on every layout."""

import pytest
from PIL import ImageChops

from scoreboard.referee.wording import LESSON, SENSED_LESSON
from scoreboard.screens import open_screen
from tests.screens.pages import PANELS, pages, texts
from tests.screens.test_layouts import check_fit, is_spelt_out, tallest_text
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
    asked = view.question._replace(keys=f"8 to Ben. {view.question.keys}", reply="8 to Ben")
    assert "8 to Ben" in first_words("max7219", view._replace(question=asked, prompt="8 to Ben"))


@pytest.mark.parametrize("panel", PANELS)
def test_a_number_being_keyed_is_on_every_page_with_the_scores(panel):
    view = screens()["keying"]
    asked = view.question._replace(title="Christopher Featherstonehaugh's break: 23_")
    for cells in pages(open_screen(panel), view._replace(scores=(7, 8), question=asked)):
        assert {"7", "8", "23"} <= set(" ".join(texts(cells)).replace("_", "").split())


@pytest.mark.parametrize("panel", PANELS)
def test_an_uncounted_table_has_no_figure_that_may_be_false_and_is_no_tie(panel):
    shown = first_words(panel, screens()["uncounted"]._replace(title="", entries=())).lower()
    assert not [
        word for word in ("red", "left", "remaining", "snooker", "tie", "none", " on") if word in shown
    ]
    assert panel in ("max7219", "ssd1306") or "break23" in shown.replace(" ", "")


def words_within(panel, view, start, end):
    screen, seen = open_screen(panel), []
    screen.arrange(view, 0.0)
    for second in range(start, end):
        screen.arrange(view, second)
        seen += [text for text in texts(screen.cells) if text not in seen]
    return " ".join(seen)


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize(
    ("name", "is_told"), [("uncounted", True), ("new-frame", True), ("break", False), ("ended", False)]
)
def test_only_an_uncounted_table_keeps_saying_how_to_end_the_frame(panel, name, is_told):
    shown = words_within(panel, screens()[name], 600, 630)
    assert ("MENU 1 ends" in shown and "the frame" in shown) == is_told


@pytest.mark.parametrize("panel", PANELS)
def test_the_offer_after_a_pause_keeps_coming_round(panel):
    view = screens()["offer-foul"]
    view = view._replace(prompt=f"Re-spot the pink and black. Cue ball in hand. {view.prompt}")
    assert "MENU 5" in words_within(panel, view, 600, 645)


@pytest.mark.parametrize("panel", PANELS)
def test_an_open_number_leaves_the_scores_their_height(panel):
    screen = open_screen(panel)
    [usual] = pages(screen, screens()["break"])
    assert all(tallest_text(cells) >= tallest_text(usual) for cells in pages(screen, screens()["keying"]))
