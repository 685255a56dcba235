"""The frame's breaks and fouls, on the layouts that have room for them."""

import pytest

from scoreboard.model.view import ShownVisit
from scoreboard.screens import open_screen
from scoreboard.snooker import Side
from tests.screens.pages import is_text, pages
from tests.screens.views import screens

ROOMY = ("ssd1322", "ssd1306", "hdmi")


def shown_visits(panel, view):
    """Finds what the visits add to the picture: each side's texts in reading order, and those on a plate."""
    screen = open_screen(panel)
    without = pages(screen, view._replace(visits=()))[0]
    added = [cell for cell in pages(screen, view)[0] if cell not in without]
    plates = [cell for cell in added if cell.stencil is None]
    sides, picked = ([], []), []
    for cell in sorted(filter(is_text, added), key=lambda cell: (cell.top, cell.left)):
        sides[cell.left > screen.image.width // 2].append(cell.arguments[0])
        x, y = (cell.left + cell.right) // 2, (cell.top + cell.bottom) // 2
        if any(plate.left < x < plate.right and plate.top < y < plate.bottom for plate in plates):
            picked.append(cell.arguments[0])
    return *sides, picked


@pytest.mark.parametrize("panel", ROOMY)
def test_each_side_has_its_own_breaks_and_fouls_and_the_newest_is_picked_out(panel):
    foul = "foul +" if panel == "hdmi" else "F"
    assert shown_visits(panel, screens()["new-frame"]) == (
        ["5", "24", f"{foul}6", "8", "9"],
        ["12", f"{foul}4", "1", "16"],
        ["9"],
    )


@pytest.mark.parametrize("panel", ROOMY)
@pytest.mark.parametrize("name", ["break", "reminder", "claimed", "side-key", "clocks", "fault", "uncounted"])
def test_the_latest_visits_are_in_view_in_ordinary_play_however_many_there_are(panel, name):
    visits = tuple(ShownVisit(Side(points % 2), points, False, "") for points in range(10, 70))
    a, b, picked = shown_visits(panel, screens()[name]._replace(visits=visits))
    assert (a[-3:], b[-3:], picked) == (["64", "66", "68"], ["65", "67", "69"], ["69"])


def test_the_monitor_counts_the_visits_that_it_has_no_room_for():
    a, _, _ = shown_visits("hdmi", screens()["many-visits"])
    assert a == ["2 earlier", "foul +6", "8", *"111111"]


def test_the_monitor_keeps_the_visits_after_the_frame():
    assert shown_visits("hdmi", screens()["ended"])[1] == ["12", "foul +4", "1", "16"]
