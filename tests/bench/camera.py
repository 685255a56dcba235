"""What watching, the ways and a key cost with a camera. docs/camera.md gives the method."""

import json
import statistics
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from time import process_time

import cv2

from scoreboard.camera.still import read_picture
from scoreboard.geometry.layout import Layout, Placed, fresh_rack
from scoreboard.geometry.strokes import stroke_between
from scoreboard.geometry.survey import survey
from scoreboard.geometry.ways import easiest_way, spread_of_ways
from scoreboard.model.inputs import CameraState, Key, Press, Seen
from scoreboard.screens import open_screen
from scoreboard.snooker import Ball
from tests.bench import Figure
from tests.camera.film import Film
from tests.camera.studio import TELEVISION
from tests.geometry.layouts import scattered
from tests.table import Table

# The camera runs in a process of its own, so that drawing the film adds nothing to its memory.
WATCH = """
import json, re, sys, time
from pathlib import Path
import scoreboard.cli.camera
from scoreboard.camera.process import CameraProcess
from scoreboard.config.settings import Camera

start = time.process_time()
CameraProcess(Camera(source=sys.argv[1]), Path(sys.argv[1]).parent).run(is_paced=False)
peak = int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
print(json.dumps([time.process_time() - start, peak / 1000]))
"""


def watching(film):
    """The share of a core, and the megabytes, that the camera's process takes to watch a film."""
    with tempfile.TemporaryDirectory() as folder:
        path = film.save(Path(folder, "film.avi"))
        seconds, megabytes = json.loads(subprocess.check_output([sys.executable, "-c", WATCH, path]))
    return seconds / film.seconds, megabytes


def busy_film(strokes):
    """Strokes on a full table, one every seven seconds, which is three times a quick player's pace."""
    film = Film(fresh_rack()).wait(1)
    for stroke in range(strokes):
        x, y = film.layout.cue_ball
        side = 1 if stroke % 2 else -1
        film.wait(1, hand=(x, y - 350)).wait(1, hand=(x + 20, y - 300))
        film.roll((x, y), (side * 862, 300), (side * 400, -500), seconds=4).wait(1)
    return film


def cpu(work):
    times = []
    for _ in range(3):
        start = process_time()
        work()
        times.append(process_time() - start)
    return min(times)


def walled_in():
    """A full table on which reds shut the black into a corner, so that every search runs to its end."""
    wall = [(x, y) for x in (850, 795, 740) for y in (1745, 1690, 1635)]
    colours = [placed for placed in fresh_rack().balls if placed.ball not in (Ball.RED, Ball.BLACK)]
    reds = [Placed(Ball.RED, place) for place in wall[1:] + scattered(0, reds=7).places(Ball.RED)]
    return Layout((*colours, *reds, Placed(Ball.BLACK, wall[0])), exact=False)


def key_times(panel, rounds):
    """The CPU time from each key to its drawn picture, with a camera and with none, which take turns."""
    keys = "RED BLACK RED PINK NEXT NOHIT FOUL REPLACE NEXT B RED BLUE NEXT"
    times = {True: [], False: []}
    with tempfile.TemporaryDirectory() as folder:
        boards = {sees: Table(Path(folder, str(sees)), "international") for sees in times}
        screens = {sees: open_screen(panel) for sees in times}
        for seed in range(rounds):
            lie = replace(scattered(seed), exact=False)
            white = Placed(Ball.WHITE, (0, 0))
            missed = replace(lie, balls=(white, *(one for one in lie.balls if one.ball is not Ball.WHITE)))
            for board in boards.values():
                board.play("set(A=0,B=0,reds=15)")
            for key in keys.split():
                if key == "NOHIT":
                    boards[True].post(Seen, survey(lie)).post(
                        Seen, survey(missed), stroke_between(lie, missed)
                    )
                for sees, board in boards.items():
                    board.now += 6
                    if sees:
                        board.post(CameraState, gap=0)
                    board.board.loop.wait_until(board.now)
                    screens[sees].draw(board.view, 0)
                    start = process_time()
                    board.post(Press, Key[key], gap=0)
                    screens[sees].draw(board.view, 0)
                    times[sees].append((key, process_time() - start))
                    if board.state["asking"] == "path":
                        board.play("RED", gap=1)
    return times[True], times[False]


def answering(panel, rounds=30):
    seeing, blind = key_times(panel, rounds)
    for name, chosen in (
        ("any key", Key.__members__),
        ("the ruling's key", ["FOUL"]),
        ("REPLACE", ["REPLACE"]),
    ):
        ours, theirs = (statistics.median(t for key, t in side if key in chosen) for side in (seeing, blind))
        detail = f"{ours * 1000:.2f} ms against {theirs * 1000:.2f} ms"
        yield Figure(
            f"To the {panel}, {name}: times with no camera", ours / theirs, at_most=1.25, detail=detail
        )


def measure():
    yield from answering("ssd1322")
    yield from answering("hdmi")
    cv2.setNumThreads(1)
    core, megabytes = watching(busy_film(6))
    yield Figure("Watching busy play: share of a core", core, at_most=0.1)
    yield Figure("Watching busy play: MB", megabytes, at_most=150)
    yield Figure("Watching ten times as long: MB", watching(busy_film(60))[1], at_most=150)
    yield Figure(
        "Watching a still table: share of a core", watching(Film(fresh_rack()).wait(40))[0], at_most=0.1
    )

    picture, table, on = TELEVISION.picture(fresh_rack()), walled_in(), (Ball.BLACK,)
    still = cpu(lambda: read_picture(picture))
    for name, in_hand in (("The ways and their spread", False), ("The same with the cue ball in hand", True)):
        ways = cpu(lambda h=in_hand: (easiest_way(table, on, h), spread_of_ways(table, on, h)))
        detail = f"{ways * 1000:.0f} ms, and a still {still * 1000:.0f} ms"
        yield Figure(f"{name}, in stills", ways / still, at_most=2, detail=detail)
