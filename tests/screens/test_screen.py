import random

import pytest
from PIL import Image, ImageChops

from scoreboard.screens import open_screen
from scoreboard.screens.screen import SHIFT_SECONDS, SHIFTS
from tests.screens.pages import PANELS, is_text, texts
from tests.screens.views import random_play, screens

OLEDS = ("ssd1322", "ssd1306")
LONG = "Foul and a miss, 7 to Ben. Play on, AGAIN or REPLACE. " * 8


def drawn_afresh(screen, backdrop, shift):
    image = Image.new(screen.image.mode, screen.image.size, backdrop)
    for left, top, right, bottom, ink, stencil, arguments in screen.cells:
        mask = stencil(*arguments) if stencil else None
        box = (left + shift[0], top + shift[1], right + shift[0], bottom + shift[1])
        image.paste(mask if ink is None else ink, box, mask)
    return image


def wakings(screen, view, until):
    """Leaves the screen alone, and yields each time at which it redraws itself."""
    screen.draw(view, 0.0)
    while (now := screen.wakes_at) is not None and now < until:
        screen.draw(view, now)
        assert screen.wakes_at is None or screen.wakes_at > now
        yield now


@pytest.mark.parametrize("panel", PANELS)
def test_drawing_by_changes_equals_drawing_afresh_and_the_boxes_cover_them(panel):
    rng, now = random.Random(panel), 0.0
    screen = open_screen(panel, (1280, 720))
    backdrop = screen.image.getpixel((0, 0))
    copy = Image.new(screen.image.mode, screen.image.size, "white")
    for view in random_play(3, 80 if panel == "hdmi" else 400):
        for _ in range(2):
            for box in screen.draw(view, now):
                assert 0 <= box[0] < box[2] <= copy.width and 0 <= box[1] < box[3] <= copy.height
                copy.paste(screen.image.crop(box), box)
            across, down = SHIFTS[int(now // SHIFT_SECONDS) % len(SHIFTS)] if panel in OLEDS else (0, 0)
            fresh = drawn_afresh(screen, backdrop, (across, 0 if view.question else down))
            assert copy.tobytes() == screen.image.tobytes() == fresh.tobytes(), view
            now += rng.uniform(0, 6)


def test_a_monitors_tiles_make_the_same_picture_as_drawing():
    tiled, drawn = open_screen("hdmi", (1280, 720)), open_screen("hdmi", (1280, 720))
    copy = Image.new("RGB", (1280, 720), "white")
    for view in [*random_play(4, 60), screens()["break"]._replace(pattern="odd"), screens()["break"]]:
        for left, top, tile in tiled.tiles(view, 0.0):
            copy.paste(tile.draw(), (left, top))
        drawn.draw(view, 0.0)
        assert copy.tobytes() == drawn.image.tobytes(), view


@pytest.mark.parametrize("panel", PANELS)
def test_the_same_view_changes_nothing(panel):
    screen = open_screen(panel)
    assert screen.draw(screens()["break"], 0.0)
    assert screen.draw(screens()["break"], 1.0) == []


@pytest.mark.parametrize("panel", PANELS)
def test_a_long_prompt_turns_and_then_rests_until_the_burn_in_shift(panel):
    screen = open_screen(panel)
    times = list(wakings(screen, screens()["foul"]._replace(prompt=LONG), 850))
    assert times[0] < 30
    assert [now for now in times if now > 200] == ([240, 360, 480, 600, 720, 840] if panel in OLEDS else [])


def test_the_matrix_announces_a_foul_scrolls_all_of_its_prompt_and_rests_on_the_scores():
    screen, view = open_screen("max7219"), screens()["foul"]
    screen.draw(view, 0.0)
    assert "FOUL 7" in texts(screen.cells)
    lines = [
        cell for _ in wakings(screen, view, 900) for cell in screen.cells if cell.arguments == (view.prompt,)
    ]
    assert {line.left for line in lines} == set(range(64 - (lines[0].right - lines[0].left), 1))
    assert max(cell.bottom - cell.top for cell in screen.cells if is_text(cell)) == 14


def test_the_frames_clock_does_not_start_a_prompt_again():
    screen, view = open_screen("max7219"), screens()["foul"]
    *_, end = wakings(screen, view, 900)
    assert screen.draw(view._replace(minutes=view.minutes + 1), end + 1) == []
    assert screen.wakes_at is None


@pytest.mark.parametrize("panel", PANELS)
def test_a_question_or_a_list_of_faults_turns_until_the_board_sleeps(panel):
    asked = screens()["menu"]
    asked = asked._replace(question=asked.question._replace(text=LONG * 3))
    for view in (asked, screens()["break"]._replace(faults=("NOT SAVING", LONG[:120]))):
        screen = open_screen(panel)
        screen.draw(view, 0.0)
        screen.draw(view, 800.0)
        assert screen.wakes_at < 840
        screen.draw(view._replace(is_asleep=True), 900.0)
        assert screen.wakes_at is None


@pytest.mark.parametrize("panel", OLEDS)
def test_an_oled_walks_its_whole_picture_about(panel):
    screen, view = open_screen(panel), screens()["doubles"]
    screen.draw(view, 0.0)
    first = screen.image.copy()
    seen = [screen.image.tobytes() for _ in wakings(screen, view, 6 * SHIFT_SECONDS + 1)]
    assert seen == [ImageChops.offset(first, *shift).tobytes() for shift in (*SHIFTS[1:], SHIFTS[0])]


@pytest.mark.parametrize("panel", PANELS)
def test_only_an_oled_goes_dark_when_the_board_sleeps(panel):
    screen, view = open_screen(panel), screens()["break"]
    screen.draw(view, 0.0)
    awake = screen.image.tobytes()
    screen.draw(view._replace(is_asleep=True), 1.0)
    assert screen.image.tobytes() == (bytes(len(awake)) if panel in OLEDS else awake)
    screen.draw(view, 2.0)
    assert screen.image.tobytes() == awake


@pytest.mark.parametrize("panel", PANELS)
def test_the_self_test_lights_every_pixel_and_each_half_of_them(panel):
    screen, shown = open_screen(panel, (1365, 768)), {}
    screen.draw(screens()["break"], 0.0)
    for pattern in ("lit", "even", "odd"):
        screen.draw(screens()["break"]._replace(pattern=pattern), SHIFT_SECONDS + 1.0)
        shown[pattern] = screen.image.convert("L")
    assert shown["lit"].getextrema() == (255, 255)
    assert shown["even"].crop((0, 0, 2, 2)).tobytes() == b"\xff\x00\x00\xff"
    assert ImageChops.invert(shown["even"]).tobytes() == shown["odd"].tobytes()


@pytest.mark.parametrize("panel", ["ssd1309", "sh1106"])
def test_the_128_by_64_controllers_share_a_layout(panel):
    ours, theirs = open_screen(panel), open_screen("ssd1306")
    for screen in (ours, theirs):
        screen.draw(screens()["break"], 0.0)
    assert (ours.image.mode, ours.image.tobytes()) == ("1", theirs.image.tobytes())


@pytest.mark.parametrize(("name", "last_words"), [("break", "stick in"), ("menu", "7:New match")])
def test_a_downloads_progress_does_not_start_the_pages_again(name, last_words):
    screen, seen = open_screen("max7219"), []
    for tick in range(40 * 20):
        notice = f"Downloading {tick // 40}%: leave the stick in"
        screen.draw(screens()[name]._replace(notice=notice), tick / 40)
        seen += texts(cell for cell in screen.cells if cell.right <= 64)
    assert any(text.endswith(last_words) for text in seen)
