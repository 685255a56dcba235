from dataclasses import replace

import cv2
import numpy as np
import pytest

from scoreboard.camera.errors import CameraError
from scoreboard.camera.still import Doubt, read_picture
from scoreboard.geometry.layout import Layout, Placed, fresh_rack
from scoreboard.geometry.moves import moves
from scoreboard.geometry.table import Table
from scoreboard.snooker import Ball
from tests.camera.studio import TELEVISION, Studio
from tests.geometry.layouts import layout, mid_frame, scattered

OVERHEAD = Studio(eye=(30, 0, 3000), aim=(0, 0, 0), lens=0.72)
VIEWS = {
    "television": TELEVISION,
    "a wall, askew": Studio(eye=(400, 3900, 2500), aim=(0, 600, 0), lens=0.95, roll=2),
    "the side": Studio(eye=(3200, 0, 2800), aim=(100, 0, 0), lens=0.9),
    "overhead": OVERHEAD,
    "the baulk end": Studio(eye=(0, -6500, 3500), aim=(0, -250, 0)),
    "a blue cloth": Studio(cloth=(170, 110, 30)),
    "no glints": Studio(glint=0),
}
CHANGES = {
    "dark": lambda picture: cv2.convertScaleAbs(picture, alpha=0.5),
    "washed out": lambda picture: cv2.convertScaleAbs(picture, alpha=0.75, beta=25),
    "warm": lambda picture: cv2.multiply(picture, (0.85, 1, 1.15, 0)),
    "blurred": lambda picture: cv2.GaussianBlur(picture, (0, 0), 1),
    "contrasty": lambda picture: cv2.LUT(picture, (255 * np.linspace(0, 1, 256) ** 1.3).astype(np.uint8)),
    "large": lambda picture: cv2.resize(picture, (1920, 1080)),
}


def assert_reads(picture, truth):
    reading = read_picture(picture, truth.table)
    assert (moves(truth, reading.layout, within=20), reading.doubts) == ([], set())
    assert reading.layout.sure and not reading.layout.exact


@pytest.mark.parametrize("view", VIEWS)
def test_the_table_is_found_and_read(view):
    assert_reads(VIEWS[view].picture(mid_frame()), mid_frame())


@pytest.mark.parametrize("change", CHANGES)
def test_a_rack_is_counted_in_another_light(change):
    assert_reads(CHANGES[change](TELEVISION.picture(fresh_rack())), fresh_rack())


@pytest.mark.parametrize("seed", range(3))
def test_scattered_balls_are_read(seed):
    assert_reads(TELEVISION.picture(scattered(seed)), scattered(seed))


def test_a_smaller_table_is_read():
    rack = fresh_rack(Table(2540, 1270))
    assert_reads(Studio(table=rack.table, lens=2.6).picture(rack), rack)


def test_balls_under_the_near_cushion_and_over_pockets_are_seen():
    truth = layout(white=(0, 0), red=[(200, 1758), (872, 0), (-855, -1750)], black=(-300, 1758))
    assert_reads(TELEVISION.picture(truth), truth)


def test_a_hand_is_no_ball():
    assert_reads(TELEVISION.picture(mid_frame(), hand=(-650, -300)), mid_frame())


@pytest.mark.parametrize(
    ("studio", "truth", "hand", "doubt"),
    [
        (TELEVISION, mid_frame(), (-250, -1020), Doubt.HIDDEN),
        (TELEVISION, layout(black=(0, 1460)), None, Doubt.NO_CUE_BALL),
        (TELEVISION, Layout((*mid_frame().balls, Placed(Ball.BLUE, (300, 300)))), None, Doubt.STRAY),
        (TELEVISION, layout(white=(44, -1700), black=(39, -1755), pink=(0, 892)), None, Doubt.BEHIND),
        (OVERHEAD, scattered(0), None, Doubt.ENDS),
        (replace(TELEVISION, lens=0.9), mid_frame(), None, Doubt.SMALL),
        (replace(TELEVISION, aim=(800, 250, 0)), mid_frame(), None, Doubt.PARTIAL),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_it_says_why_it_is_unsure(studio, truth, hand, doubt):
    reading = read_picture(studio.picture(truth, hand))
    assert doubt in reading.doubts and not reading.layout.sure


def test_a_pack_with_no_glints_is_unsure():
    assert not read_picture(VIEWS["no glints"].picture(fresh_rack())).layout.sure


def test_other_pictures_have_no_table():
    green = np.full((360, 640, 3), (30, 140, 30), np.uint8)
    noise = np.random.default_rng(0).integers(0, 256, green.shape, np.uint8)
    disc = cv2.circle(np.zeros_like(green), (320, 180), 150, (30, 140, 30), -1)
    for picture in (green, green * 0, noise, disc, green[:1, :1], TELEVISION.picture(mid_frame())[:400]):
        with pytest.raises(CameraError, match="No whole table"):
            read_picture(picture)
