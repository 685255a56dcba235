"""Clocks, starts that are owed, totals, draws and team nights, on every layout."""

import pytest
from PIL import ImageChops

from scoreboard.config.settings import Panel
from scoreboard.devices.panels.max7219 import Max7219
from scoreboard.devices.panels.oled import OLEDS
from scoreboard.screens import open_screen
from scoreboard.snooker import Side
from tests.bench.drawing import CountingBus
from tests.screens.pages import PANELS, pages, texts
from tests.screens.test_screen import LONG
from tests.screens.views import screens


def all_words(panel, view):
    """Each page's texts run together, because HDMI has a cell for each digit."""
    return ["".join(texts(cells)) for cells in pages(open_screen(panel), view)]


def after(view, seconds):
    return view._replace(shot_clock=60 - seconds, frame_clock=437 - seconds)


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize("name", ["clocks", "foul", "value", "menu", "help", "tie"])
def test_a_clock_is_on_every_page_in_play_and_during_a_question(panel, name):
    view = screens()[name]._replace(shot_clock=None, frame_clock=None)
    assert all("07:17" in shown for shown in all_words(panel, view._replace(frame_clock=437)))
    assert all("59" in shown for shown in all_words(panel, after(view, 1)))
    paused = all_words(panel, view._replace(frame_clock=437, clocks_paused=True))
    assert all("‖" in shown or "PAUSED" in shown for shown in paused)


@pytest.mark.parametrize(
    ("panel", "most"), [("ssd1322", 200), ("ssd1306", 70), ("sh1106", 70), ("max7219", 256)]
)
@pytest.mark.parametrize("name", ["clocks", "timed-question"])
def test_a_tick_costs_the_bus_only_a_few_bytes(panel, most, name):
    bus, screen = CountingBus(), open_screen(panel)
    driver = (OLEDS.get(panel) or Max7219)(bus, Panel(panel))
    driver.show(screen, after(screens()[name], 0), 0.0)
    for seconds in range(1, 61):
        bus.sent = 0
        driver.show(screen, after(screens()[name], seconds), 0.0)
        assert 0 < bus.sent <= most


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize("name", ["clocks", "timed-question"])
def test_a_tick_changes_only_its_own_digit(panel, name):
    screen, view = open_screen(panel), after(screens()[name], 0)
    screen.draw(view._replace(shot_clock=13), 0.0)
    before = screen.image.copy()
    screen.draw(view._replace(shot_clock=12), 0.0)
    left, _, right, _ = ImageChops.difference(before, screen.image).getbbox()
    assert right - left <= (110 if panel == "hdmi" else 6)


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize("is_asked", [False, True])
def test_a_tick_does_not_start_pages_or_scrolling_again(panel, is_asked):
    view = screens()["foul"]._replace(prompt=LONG)
    if is_asked:
        view = view._replace(question=screens()["menu"].question._replace(text=LONG * 3))
    ticking, still, turns = open_screen(panel), open_screen(panel), set()
    for second in range(60):
        ticking.arrange(after(view, second), second)
        still.arrange(after(view, 0), second)
        assert ticking.wakes_at == still.wakes_at
        turns.add(ticking.wakes_at)
    assert len(turns) > 1


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize("name", ["owing", "value"])
def test_a_score_that_is_owed_has_its_minus_sign(panel, name):
    for shown in all_words(panel, screens()[name]._replace(scores=(-14, -7))):
        assert "-14" in shown and "-7" in shown


@pytest.mark.parametrize("panel", PANELS)
def test_between_frames_the_nights_and_the_matchs_totals_are_shown(panel):
    view = screens()["night"]
    shown = "".join(all_words(panel, view._replace(points=(171, 138))))
    assert all(
        text in shown for text in ("Red Lion A", "Railway", *map(str, view.night.points), "171", "138")
    )


def test_hdmi_has_the_night_all_the_time():
    for view in screens().values():
        if not view.faults:
            assert all(
                "2 – 1" in shown for shown in all_words("hdmi", view._replace(night=screens()["night"].night))
            )


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize(
    ("name", "verdicts"),
    [("drawn", {"draw"}), ("level", {"tie", "level"}), ("level-frame", {"tie", "level"})],
)
def test_a_draw_or_a_level_frame_has_no_winner(panel, name, verdicts):
    shown = "".join(all_words(panel, screens()[name]._replace(prompt="", question=None, entries=()))).lower()
    assert any(verdict in shown for verdict in verdicts)
    assert "won" not in shown and "none" not in shown


def test_on_aggregate_the_matchs_winner_may_have_lost_its_last_frame():
    view = screens()["match"]._replace(match_winner=Side.B, match_over=True)
    assert view.winner is Side.A
    assert "MATCHWON BYBen" in all_words("hdmi", view)[0]
    assert "Match won ▸" in all_words("ssd1322", view)[0]
