"""Drawn films, through the real camera process and socket to the loop, which runs on the film's time."""

import subprocess
import sys
from contextlib import contextmanager
from queue import Empty, Queue

from scoreboard.app.link_server import LinkServer
from scoreboard.camera.reporter import HEARTBEAT
from scoreboard.config.load import load
from scoreboard.geometry.layout import fresh_rack
from scoreboard.geometry.moves import moves
from scoreboard.geometry.table import FULL_SIZE
from scoreboard.model.inputs import CameraState, Seen
from scoreboard.snooker import Ball
from scoreboard.snooker.table import COLOURS
from tests.camera.film import Film
from tests.geometry.layouts import layout
from tests.table import Table

SPOTS = FULL_SIZE.spots
BEHIND_BROWN, ASTRAY = (0, -1200), (-480, 300)
LAST_REDS = [(-300, 1100), (300, 1270)]


class Club:
    """A board whose camera watches a film. The camera waits while the test presses keys."""

    def __init__(self, folder, film, rules, pots):
        config = folder / "config.toml"
        source = film.save(folder / "film.avi")
        config.write_text(f'[camera]\nenabled = true\nsource = "{source}"\npots = {str(pots).lower()}\n')
        self.board = Table(folder / "data", rules, load(config), A="Ada", B="Ben", RatingB="1600")
        self.command = ["camera", "--fast", f"--config={config}", f"--data={self.board.data}"]
        self._reports = Queue()
        self._is_holding = False

    @contextmanager
    def watching(self):
        server = LinkServer(self.board.data, self._post)
        self.camera = subprocess.Popen([sys.executable, "-m", "scoreboard", *self.command])
        try:
            yield self.board
        finally:
            self.camera.kill()
            self.camera.wait()
            server.close()
            self.board.close()

    def _post(self, report):
        self._reports.put(report)
        self._reports.join()

    def until(self, is_there):
        while True:
            if self._is_holding:
                self._reports.task_done()
            try:
                report = self._reports.get(timeout=20)
            except Empty:
                raise AssertionError(f"The film ended at {self.board.view}") from None
            self._is_holding = True
            self.board.post(type(report), *report[1:], gap=HEARTBEAT if type(report) is CameraState else 0)
            if is_there(report):
                return

    def strokes(self, count=1):
        for _ in range(count):
            self.until(lambda report: isinstance(report, Seen) and report.stroke)
        return self

    def press(self, keys):
        return self.board.play(keys, gap=0.5)


def pot(film, place, leave):
    pocket = (889 if place[0] >= 0 else -889, 1784.5 if place[1] > 500 else -1784.5 if place[1] < -700 else 0)
    film.pot(place, pocket, leave).wait(1)


def red_and_colour(film, red, colour, leave=(250, 500)):
    pot(film, red, (-250, 600))
    pot(film, SPOTS[colour], leave)
    film.place(colour, SPOTS[colour]).wait(1)


def miss(film):
    return film.roll(BEHIND_BROWN, (-862, -400), ASTRAY).wait(1.4)


def test_a_whole_frame_is_scored_and_its_miss_is_ruled_and_replaced(tmp_path):
    film = Film(fresh_rack(rows=3)).wait(2)
    loose = [(500, 1300), (-500, 1250), (600, 900), (-600, 850)]
    film.roll(film.layout.cue_ball, (150, 900), seconds=0.7)
    for red, place in zip(film.layout.places(Ball.RED), loose + LAST_REDS, strict=True):
        film.roll(red, place, seconds=0)
    film.roll((150, 900), (400, -400), seconds=0.7).wait(1.4)
    red_and_colour(film, loose[0], Ball.BLACK)
    red_and_colour(film, loose[1], Ball.BLUE)
    film.roll((250, 500), (300, -300)).wait(1.4)
    red_and_colour(film, loose[2], Ball.BLACK)
    red_and_colour(film, loose[3], Ball.PINK)
    film.roll((250, 500), BEHIND_BROWN).wait(1.4)
    snooker = film.layout
    miss(film).place(Ball.WHITE, (0, -1260), lifted_from=ASTRAY).wait(1.4)
    film.place(Ball.WHITE, BEHIND_BROWN, lifted_from=(0, -1260)).wait(1.4)
    red_and_colour(film, LAST_REDS[1], Ball.BLACK)
    red_and_colour(film, LAST_REDS[0], Ball.BLACK)
    for number, colour in enumerate(COLOURS):
        pot(film, SPOTS[colour], (-300 if number % 2 else 300, -500))

    club = Club(tmp_path, film.wait(1), "six-red", pots=True)
    with club.watching() as board:
        club.strokes().press("NEXT")
        club.strokes(5).press("NEXT").has(scores=[0, 14], reds=4)
        club.strokes(5).press("NEXT").has(scores=[15, 14], reds=2)
        club.strokes().press("NOHIT,FOUL").has(last="M4", scores=[19, 14], asking=None)
        assert "one cushion, rated above 1500" in board.view.prompt
        assert not moves(snooker, board.view.sketch.layout, within=20) and len(board.view.sketch.route) == 3
        assert club.press("REPLACE").view.prompt.startswith("White: 15")
        club.until(lambda _: board.view.prompt == "White: 6 cm toward the black end")
        club.until(lambda _: board.view.prompt == "All the balls are back. Ben plays again")
        club.until(lambda _: board.view.frame_over or board.view.question)
        board.has(scores=[19, 57], winner="B", high_breaks=[15, 43])


def test_the_board_asks_when_the_camera_is_blocked_knocked_or_killed(tmp_path):
    spots = {ball.word: spot for ball, spot in SPOTS.items()}
    snooker = layout(white=BEHIND_BROWN, red=LAST_REDS, **spots)
    film = Film(snooker).wait(1.4).block(2)
    film.layout = miss(Film(snooker)).layout
    film.wait(1.4).roll(ASTRAY, BEHIND_BROWN).wait(1.4).knock()
    miss(film).wait(2).roll(ASTRAY, BEHIND_BROWN).wait(1.4)
    miss(film).roll(ASTRAY, BEHIND_BROWN).wait(1.4)
    miss(film).wait(3)

    club = Club(tmp_path, film, "international", pots=False)

    def is_asked():
        is_path = club.press("B,NOHIT,FOUL").state["asking"] == "path"
        club.press("UNDO")
        return is_path

    with club.watching() as board:
        for trouble in ("Camera is blocked", "Camera was knocked"):
            club.until(lambda _, trouble=trouble: board.view.faults == (trouble,))
            assert is_asked()
            club.until(lambda report: isinstance(report, Seen))
            assert board.view.faults == () and is_asked()
        club.until(lambda report: isinstance(report, Seen) and report.survey.layout.cue_ball[1] < -1000)
        club.press("NEXT")
        club.strokes().press("B,NOHIT,FOUL").has(last="M4", asking=None)
        club.strokes().press("NEXT")
        club.strokes().camera.kill()
        assert board.play("wait:11").view.faults == ("Camera is off",) and is_asked()


def test_the_boards_process_loads_neither_numpy_nor_opencv():
    code = "import sys, scoreboard.cli.run, scoreboard.cli.sim; print({'numpy', 'cv2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
