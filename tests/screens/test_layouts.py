"""Nothing is clipped, overlaps or goes unsaid, on any page of any layout."""

from functools import cache
from itertools import combinations

import pytest
from PIL import Image, ImageChops

from scoreboard.config.settings import Limits
from scoreboard.model.view import Answer, FrameResult, Night, Question, ShownVisit, View, message
from scoreboard.screens import open_screen
from scoreboard.screens.fonts.bitmap import BitmapFont
from scoreboard.screens.fonts.fallback import MISSING
from scoreboard.screens.hdmi.shapes import ball_picture
from scoreboard.snooker import Ball, Side
from tests.screens.pages import PANELS, is_text, pages, texts
from tests.screens.views import QR_CODE, random_play, screens

SIZES = [(1280, 720), (1280, 800), (1024, 768), (1280, 1024), (2560, 1080), (3840, 2160)]
LONG = ("W" * 39 + "A", "W" * 39 + "B", "Щ" * 40, "Alexandria Montgomery-Featherstonehaughs")
MIXED = tuple(map(Ball, [1, 7] * 11 + [1, 2, 1, 3, 1, 4, 1, 5, 1, 6, 2, 3, 4, 5, 6]))
SENTENCE = (
    "Foul and a miss, 7 to Bartholomew. Re-spot the yellow, green and brown. Play on, AGAIN or REPLACE. "
)
FAULTS = (
    "NOT SAVING",
    *(f"{pocket} pocket is silent" for pocket in ("Top left", "Middle right", "Baulk left")),
)


def extremes():
    full = screens()["break"]._replace(
        names=(LONG[:2], LONG[2:]),
        scores=(888, 100),
        frames=(17, 17),
        best_of=35,
        frame=35,
        minutes=188,
        high_breaks=(155, 147),
        potted=MIXED,
        reds=15,
        remaining=155,
        snookers=37,
        partner=1,
        visits=tuple(ShownVisit(Side(n % 2), 7 if n % 3 else 155, n % 3 > 0, "") for n in range(300)),
    )
    results = tuple(FrameResult(30 + n, (888, 100), Side.B, (155, 147), (28, 30), 188) for n in range(5))
    names = tuple(Answer(str(n), LONG[n % 4]) for n in range(1, 8))
    labels = tuple(Answer(str(n), f"Penalise the non-striker {n}00") for n in range(1, 8))
    questions = [
        Question("menu", SENTENCE[:60], labels, keys="NEXT more, UNDO back"),
        Question("menu", "Player A", names, keys="NEXT more, UNDO back"),
        Question("menu", SENTENCE[:60], (Answer("1-6", LONG[0]), names[6]), SENTENCE * 2, SENTENCE),
        Question("menu", "Only a title"),
        Question("break", "Christopher W.'s break: 155_", keys=SENTENCE, takes_digits=True, number="155"),
        Question("menu", "Ada: -999_", hint=SENTENCE, keys="NEXT done", takes_digits=True, number="-999"),
    ]
    league = {
        "scores": (-999, -14),
        "best_of": 0,
        "play_all": 99,
        "points": (-1998, 12345),
        "night": Night(LONG[2:], (18, 18), (2888, -1888)),
        "shot_clock": 30,
        "frame_clock": 3599,
        "clocks_paused": True,
    }
    for base in (
        full,
        full._replace(faults=FAULTS, notice="Copying match 120 of 10000"),
        full._replace(**league),
        full._replace(counted=False, snookers=0, on=None),
        full._replace(counted=False, snookers=0, on="colour", **league),
    ):
        over = base._replace(frame_over=True, striker=None, on=None, results=results)
        for view in (base, over, over._replace(winner=Side.B)):
            yield from (view._replace(prompt=(SENTENCE * 4)[:length]) for length in (0, 25, 55, 130, 300))
        yield from (base._replace(question=question) for question in questions)
    yield full._replace(names=(LONG[:1], LONG[1:2]), partner=0, on="yellow", scores=(99, 1), snookers=None)
    yield full._replace(potted=(), headline="MISS 7", tone="foul", free_ball=True, in_hand=True, on="colour")
    yield full._replace(scores=(1006, 999), frames=(100, 99), best_of=0)
    for name in ("opening", "foul", "side-key", "menu", "keying"):
        yield screens()[name]._replace(**league)
        yield screens()[name]._replace(
            scores=(104, -99), shot_clock=120, frame_clock=7200, clocks_paused=True
        )
        yield screens()[name]._replace(scores=(-9, 147), frame_clock=600, clocks_paused=True)
        yield screens()[name]._replace(shot_clock=5)
    yield from (full._replace(question=question, qr=QR_CODE, faults=FAULTS[:1]) for question in questions[:4])
    yield View()
    yield message("The config has an error", "/etc/" + "x" * 95 + " " + SENTENCE * 2)


@cache
def hard_views():
    return [*screens().values(), *extremes()]


@cache
def all_views():
    return list(dict.fromkeys([*hard_views(), *random_play(1, 150), *random_play(2, 150)]))


@cache
def ink_of(stencil, arguments):
    image = stencil(*arguments)
    mask = image.getchannel("A") if image.mode == "RGBA" else image
    return mask, mask.getbbox()


def inked(cells):
    """The texts and balls that leave a mark, each with the box of that mark."""
    for cell in cells:
        if is_text(cell) or cell.stencil is ball_picture:
            mask, box = ink_of(cell.stencil, cell.arguments)
            assert mask.size == (cell.right - cell.left, cell.bottom - cell.top)
            if box:
                yield cell, (cell.left + box[0], cell.top + box[1], cell.left + box[2], cell.top + box[3])


def meet(a, b):
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def within(a, b):
    return b[0] <= a[0] and b[1] <= a[1] and a[2] <= b[2] and a[3] <= b[3]


def share_pixels(a, b):
    mask = ink_of(a.stencil, a.arguments)[0]
    other = Image.new("L", mask.size)
    other.paste(ink_of(b.stencil, b.arguments)[0], (b.left - a.left, b.top - a.top))
    return ImageChops.darker(mask, other).getbbox()


def check_fit(panel, screen, view):
    width, height = screen.image.size
    if panel.startswith("ssd") and not view.is_asleep:
        width, height = width - 2, height - (not view.question)
    for cells in pages(screen, view):
        if panel == "max7219" and not view.question:
            if any(cell.ink == 0 for cell in cells):
                # A fault's name comes first, and black plates hide all of it but the part between the scores.
                cells = [cell for cell in cells[1:] if cell.ink]
            cells = [cell for cell in cells if cell.right - cell.left <= width]
        assert all(within(cell[:4], (0, 0, width, height)) for cell in cells), view
        marks = list(inked(cells))
        for (a, a_box), (b, b_box) in combinations(marks, 2):
            assert not (meet(a_box, b_box) and share_pixels(a, b)), (a, b)
        for plate in (cell for cell in cells if cell.stencil is None):
            for cell, box in marks:
                assert within(box, plate[:4]) or not meet(box, plate[:4]), (cell, plate)


@pytest.mark.parametrize("panel", PANELS)
def test_nothing_is_clipped_or_overlaps(panel):
    screen = open_screen(panel)
    for view in all_views():
        check_fit(panel, screen, view)


@pytest.mark.parametrize("size", SIZES)
def test_the_broadcast_fits_any_monitor(size):
    screen = open_screen("hdmi", size)
    for view in hard_views():
        check_fit("hdmi", screen, view)
        for left, top, tile in screen.tiles(view, 0.0):
            assert min(tile.size) > 0
            assert within((left, top, left + tile.size[0], top + tile.size[1]), (0, 0, *size))
    ink_of.cache_clear()
    screen = open_screen("hdmi", size)
    assert screen.draw(view, 0.0) == [(0, 0, *size)]


def is_spelt_out(text, shown):
    letters = iter(shown)
    return all(letter in letters for letter in "".join(text.split()))


@pytest.mark.parametrize("panel", PANELS)
def test_every_word_is_shown(panel):
    screen = open_screen(panel)
    for view in all_views():
        shown = "".join(text for cells in pages(screen, view) for text in texts(cells))
        asked = view.question
        if view.is_asleep:
            continue
        if panel == "max7219" and asked and asked.name == "break" and asked.number:
            # The matrix keeps its full scores, which leaves room for only the number.
            assert asked.number in shown
            continue
        told = (
            [asked.title, asked.text, asked.keys, *(a.label for a in asked.answers)]
            if asked
            else [view.prompt]
        )
        for text in (*told, view.notice, *view.faults):
            assert is_spelt_out(text, shown), (text, shown)


@pytest.mark.parametrize("panel", PANELS[:3])
def test_the_small_fonts_have_every_letter_asked_of_them(panel):
    screen = open_screen(panel)
    cells = {cell for view in all_views() for page in pages(screen, view) for cell in page}
    for font, letter in {(c.stencil, letter) for c in cells if is_text(c) for letter in c.arguments[0]}:
        assert isinstance(font, BitmapFont)
        assert font.columns(letter) != font.columns(MISSING), letter


@pytest.mark.parametrize("panel", PANELS)
def test_the_first_picture_has_both_scores_unless_a_question_needs_the_room(panel):
    screen = open_screen(panel)
    for view in all_views():
        if view.is_asleep and panel.startswith("ssd"):
            continue
        if view.question is None or (panel in ("hdmi", "max7219") and view.question.name != "message"):
            shown = "".join(texts(pages(screen, view)[0]))
            assert all(str(score) in shown for score in view.scores), view


@pytest.mark.parametrize("panel", ["ssd1322", "ssd1306", "hdmi"])
@pytest.mark.parametrize(
    "name",
    [
        "side-key",
        "claimed",
        "keying",
        "foul",
        "miss",
        "value",
        "menu",
        "menu-2",
        "end-frame",
        "which-visit",
        "repairs",
        "offer-foul",
        "new-frame",
    ],
)
def test_everyday_screens_need_no_second_page(panel, name):
    assert len(pages(open_screen(panel), screens()[name])) == 1


@pytest.mark.parametrize("name", ["value", "path", "menu", "new-match", "name", "help"])
def test_the_matrix_gets_through_a_question_before_it_times_out(name):
    scene = open_screen("max7219").lay_out(screens()[name])
    assert sum(page.seconds for page in scene.pages) < Limits().menu


def test_the_broadcast_shows_all_37_balls_of_a_break():
    view = screens()["break"]._replace(potted=MIXED, on="red")
    [cells] = pages(open_screen("hdmi"), view)
    assert [cell.arguments[0] for cell in cells if cell.stencil is ball_picture] == [Ball.RED, *MIXED]
    assert len(MIXED) == 37


def test_a_pair_too_long_for_a_line_parts_between_its_names():
    view = View(question=Question("menu", "Who breaks?", (Answer("1", "Ada/Christopher"),)))
    shown = [text for page in open_screen("max7219").lay_out(view).pages for text in texts(page.cells)]
    assert shown[-2:] == ["1:Ada/", "Christopher"]


def test_the_matrix_has_both_scores_on_every_page_of_a_question():
    screen = open_screen("max7219")
    for view in screens().values():
        if view.question and view.question.name != "message":
            for cells in pages(screen, view._replace(scores=(104, 57))):
                assert {"104", "57"} <= set(texts(cells)), view


def tallest_text(cells):
    return max(cell.bottom - cell.top for cell in cells if is_text(cell))


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize("faults", [FAULTS[:1], FAULTS])
def test_a_lasting_fault_stays_in_sight_and_leaves_the_digits_their_height(panel, faults):
    well, failing = open_screen(panel), open_screen(panel)
    for view in (view for view in screens().values() if not (view.question or view.lesson or view.night)):
        heights = []
        for screen, shown in ((well, view._replace(faults=())), (failing, view._replace(faults=faults))):
            screen.arrange(shown, 0.0)
            seen = set()
            heights.append(set())
            for second in range(300, 360):
                screen.arrange(shown, second)
                heights[-1].add(tallest_text(screen.cells))
                seen.update(texts(screen.cells))
        assert heights[0] == heights[1], view
        assert any("NOT SAVING" in text for text in seen)
