from dataclasses import replace

import pytest

from scoreboard.camera import following
from scoreboard.camera.errors import CameraError
from scoreboard.camera.following import Still
from scoreboard.camera.watcher import Learned, Sight, Watcher
from scoreboard.geometry.layout import Placed, fresh_rack
from scoreboard.geometry.moves import moves
from scoreboard.geometry.strokes import StrokeLayouts
from scoreboard.geometry.table import FULL_SIZE
from scoreboard.snooker import Ball
from tests.camera.film import Film
from tests.camera.studio import PAINT, TELEVISION
from tests.geometry.layouts import layout, mid_frame

CORNER, OTHER_CORNER, MIDDLE = (889, 1784.5), (-889, 1784.5), (-889, 0)
BLACK_SPOT = FULL_SIZE.spots[Ball.BLACK]


def watch(film, watcher=None):
    watcher = watcher or Watcher()
    return [event for picture, time in film for event in watcher.feed(picture, time)]


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


def pots(events):
    return [(list(stroke.potted), stroke.sure) for stroke in only(StrokeLayouts, events)]


def shows(seen, truth):
    return seen.sure and not moves(truth, seen, within=20)


def test_a_break_with_a_hand_and_a_respot():
    film = Film(mid_frame()).wait(1).wait(1, hand=(-450, 150))
    film.pot((400, 1100), CORNER, leave=(300, 1300)).wait(1)
    film.pot(BLACK_SPOT, OTHER_CORNER, leave=(-200, 700)).wait(1).place(Ball.BLACK, BLACK_SPOT).wait(1)
    film.roll((-200, 700), (-862, 300), (-400, -300)).wait(1)
    events = watch(film)
    assert pots(events) == [([(Ball.RED, CORNER)], True), ([(Ball.BLACK, OTHER_CORNER)], True), ([], True)]
    assert shows(only(StrokeLayouts, events)[0].before, mid_frame())
    assert shows(only(StrokeLayouts, events)[-1].after, film.layout)


def test_a_colour_that_is_spotted_before_the_cue_ball_stops_is_still_a_pot():
    film = (
        Film(mid_frame())
        .wait(1)
        .roll((-300, 300), (0, 1400), seconds=0.7)
        .roll(BLACK_SPOT, CORNER, seconds=1)
    )
    film.roll((0, 1400), (-700, 0), seconds=2.4)
    film.layout = replace(film.layout, balls=(*film.layout.balls, Placed(Ball.BLACK, BLACK_SPOT)))
    film.roll((-700, 0), (-500, -300), seconds=0.7).wait(1)
    assert pots(watch(film)) == [([(Ball.BLACK, CORNER)], True)]


def test_an_in_off_is_a_pot():
    film = Film(mid_frame()).wait(1).roll((-300, 300), MIDDLE).wait(1.4)
    assert pots(watch(film)) == [([(Ball.WHITE, MIDDLE)], True)]


def test_a_ball_that_stops_in_the_jaws_is_not_potted():
    film = Film(mid_frame()).wait(1).pot((400, 1100), (850, 1740), leave=(300, 1300)).wait(1)
    assert pots(watch(film)) == [([], True)]


def test_a_ball_that_vanishes_unseen_is_an_unsure_pot():
    film = Film(mid_frame()).wait(1).roll((400, 1100), CORNER, seconds=0).roll((-300, 300), (0, 500)).wait(4)
    ((potted, sure),) = pots(watch(film))
    assert [ball for ball, _ in potted] == [Ball.RED] and not sure


def test_a_hand_over_the_cue_ball_is_no_stroke():
    events = watch(Film(mid_frame()).wait(1).wait(1.4, hand=(-270, 330)).wait(1))
    assert [type(event) for event in events] == [Sight, Still]


def test_a_stroke_waits_for_a_covered_cue_ball():
    film = Film(mid_frame()).wait(1).roll((400, 1100), CORNER).wait(2, hand=(-270, 330))
    film.roll((-300, 300), (-200, 700), seconds=0).wait(1)
    assert pots(watch(film)) == [([(Ball.RED, CORNER)], True)]


def test_nothing_is_read_while_nothing_moves(monkeypatch):
    reads, read = [], following.read
    monkeypatch.setattr(following, "read", lambda *arguments: reads.append(1) or read(*arguments))
    watch(Film(mid_frame()).wait(4))
    assert len(reads) == 1


def test_no_stroke_is_made_up_across_a_block():
    film = Film(mid_frame()).wait(1).block(1.4)
    film.layout = layout(white=(0, 0), black=BLACK_SPOT)
    events = watch(film.wait(1))
    assert only(Sight, events) == [Sight.CLEAR, Sight.BLOCKED, Sight.CLEAR] and not pots(events)
    assert shows(events[-1].layout, film.layout)


def test_the_table_is_found_again_after_a_knock():
    events = watch(Film(mid_frame()).wait(1).knock().wait(3))
    assert only(Sight, events) == [Sight.CLEAR, Sight.KNOCKED, Sight.CLEAR] and not pots(events)
    assert shows(events[-1].layout, mid_frame())


def test_dragged_corners_are_used_until_a_knock():
    events = watch(Film(mid_frame()).wait(1).knock().wait(2), Watcher(corners=TELEVISION.corners))
    assert shows(events[1].layout, mid_frame()) and events[2:] == [Sight.KNOCKED]


def test_corners_in_the_wrong_order_are_refused():
    with pytest.raises(CameraError, match="clockwise"):
        watch(Film(mid_frame()).wait(1), Watcher(corners=TELEVISION.corners[::-1]))


def test_play_goes_on_through_a_change_of_light():
    events = watch(
        Film(mid_frame()).wait(1).dim(0.6).wait(1).pot((400, 1100), CORNER, leave=(0, 600)).wait(1)
    )
    assert only(Sight, events) == [Sight.CLEAR]
    assert pots(events) == [([(Ball.RED, CORNER)], True)]


def test_a_rack_teaches_unusual_colours():
    studio = replace(TELEVISION, paint=tuple((PAINT | {Ball.BLUE: (170, 20, 130)}).items()))
    assert not only(Still, watch(Film(mid_frame(), studio).wait(1)))[0].layout.sure
    learned = only(Learned, watch(Film(fresh_rack(), studio).wait(2)))[-1]
    events = watch(Film(mid_frame(), studio).wait(1), Watcher(FULL_SIZE, *learned))
    assert shows(events[-1].layout, mid_frame())


def test_a_rack_puts_exchanged_ends_right():
    watcher = Watcher(corners=TELEVISION.corners[[2, 3, 0, 1]])
    assert shows(only(Still, watch(Film(fresh_rack()).wait(2), watcher))[-1].layout, fresh_rack())
