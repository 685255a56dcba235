import json
from dataclasses import replace

import pytest

from scoreboard.geometry.layout import Layout, Placed, fresh_rack, read_layout
from scoreboard.geometry.moves import moves
from scoreboard.geometry.plan import PAINT, Disc, plan
from scoreboard.geometry.table import GeometryError, Table
from scoreboard.snooker import Ball
from tests.geometry.layouts import layout, mid_frame


def test_a_layout_survives_json():
    table = replace(
        layout(white=(1, 2), red=[(300, 4)]), table=Table(2540, 1270, 54), sure=False, exact=False
    )
    assert read_layout(json.dumps(table.to_json()).encode()) == table


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_layout_may_be_saved_as_windows_does(encoding):
    assert read_layout('{"balls":\r\n{"White": [[1, 2.0]]}}'.encode(encoding)) == layout(white=(1, 2))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('{"balls": {"white": [[0, 0]]', "not JSON"),
        ("[]", "looks like"),
        ("[" * 60000, "not a layout"),
        (" " * 70000, "at most 64 kB"),
        ('{"balls": {"mauve": []}}', "No ball is called 'mauve'"),
        ('{"balls": {"red": [], "red": []}}', "given twice"),
        ('{"balls": {"red": [0, 0]}}', "list of places"),
        ('{"balls": {"red": [[true, 0]]}}', "list of places"),
        ('{"balls": {"red": [[NaN, 0]]}}', "off the table"),
        ('{"balls": {"red": [[1500, 0]]}}', "off the table"),
        ('{"balls": {"pink": [[0, 0]], "Pink": [[0, 99]]}}', "given twice"),
        ('{"balls": {"pink": [[0, 0], [0, 99]]}}', "at most 1"),
        ('{"balls": {}, "sure": "no"}', "true or false"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_layout_is_refused(text, reason):
    with pytest.raises(GeometryError, match=reason):
        read_layout(text.encode())


def test_a_tables_size_is_read_either_way_round():
    assert Table.parse("1881x943") == Table.parse(" 943 X 1881 ") == Table(1881, 943, 52.5)


@pytest.mark.parametrize("text", ["", "12x6", "3569", "3569x3569", "3569x1778x5", "nanxnan"])
def test_a_bad_size_is_refused(text):
    with pytest.raises(GeometryError):
        Table.parse(text)


def test_a_fresh_rack_is_known():
    assert all(fresh_rack(rows=rows).is_fresh_rack() for rows in (3, 4, 5))
    assert fresh_rack(Table(2540, 1270)).is_fresh_rack()
    white, _, *rest = fresh_rack().balls
    assert not Layout((white, Placed(Ball.RED, (200, 1000)), *rest)).is_fresh_rack()
    assert not Layout(fresh_rack().balls[:-1]).is_fresh_rack()
    assert not mid_frame().is_fresh_rack()


def test_the_words_guide_each_ball_back():
    before = layout(white=(0, 0), red=[(100, 900), (300, 900), (500, 0)], blue=(50, 400), pink=(0, 892))
    after = layout(white=(2, 30), red=[(500, 4), (180, 880), (300, 900)], pink=(0, 892), black=(0, 1460))
    assert [move.words for move in moves(before, after)] == [
        "White: 3 cm toward baulk",
        "Red: 8 cm toward green's side, 2 cm toward the black end",
        "Blue: put it back on the table",
        "Black: take it off the table",
    ]
    assert moves(before, before) == []


def test_the_plan_rings_a_moved_balls_old_place():
    before, after = layout(pink=(0, 0)), layout(pink=(100, 300))
    drawn = plan(after, moved=moves(before, after))
    ring, ball = (s for s in drawn.shapes if isinstance(s, Disc) and PAINT[Ball.PINK] in (s.fill, s.outline))
    assert ring.centre == (drawn.width / 2, drawn.height / 2) and ring.outline == ball.fill
    assert ball.centre == (drawn.width / 2 + 300, drawn.height / 2 + 100)


def test_a_layout_may_have_its_names_in_capitals():
    assert not read_layout(b'{"Balls": {"White": [[0, 0]]}, "Sure": false}').sure
