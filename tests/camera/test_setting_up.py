"""The camera's sources, and the owner's page, with the board, the pages and the camera as real processes."""

import os
import threading
import time
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest

from scoreboard.camera import setup_file, sources
from scoreboard.camera.colours import USUAL
from scoreboard.camera.errors import CameraError
from scoreboard.camera.motion import Glance
from scoreboard.camera.view import Viewpoint
from scoreboard.camera.watcher import Sight, Watcher
from scoreboard.config.load import ConfigError, load
from scoreboard.geometry.table import FULL_SIZE
from scoreboard.link import camera
from scoreboard.stick.config_copy import config_copy
from scoreboard.system.doctor.camera import check_camera
from scoreboard.system.doctor.findings import Finding
from tests.camera.film import Film
from tests.camera.studio import TELEVISION
from tests.geometry.layouts import mid_frame
from tests.web.rig import ROOT, Client, Club, wait_for


@contextmanager
def streaming(picture):
    """Serves the picture on loopback as a network camera would, and yields its URL."""
    jpeg = cv2.imencode(".jpg", picture)[1].tobytes()
    part = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n" % (len(jpeg), jpeg)

    class Stream(BaseHTTPRequestHandler):
        def do_GET(self):
            with suppress(OSError):
                self.wfile.write(
                    b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace;boundary=frame\r\n\r\n"
                )
                while True:
                    self.wfile.write(part)
                    time.sleep(0.1)

    with ThreadingHTTPServer(("127.0.0.1", 0), Stream) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://club:hunter2@127.0.0.1:{server.server_port}/table"
        server.shutdown()


@contextmanager
def club_with_camera(folder):
    with (
        streaming(TELEVISION.picture(mid_frame())) as url,
        Club(folder, f'[camera]\nenabled = true\nsource = "{url}"\n') as club,
    ):
        process = club._start("scoreboard", "camera")
        try:
            wait_for(lambda: (status := camera.status(club.data)) and status.layout, 60)
            yield club
        finally:
            club.kill(process)


def form_of(corners):
    return {
        f"{axis}{n}": round(at)
        for n, corner in enumerate(corners)
        for axis, at in zip("xy", corner, strict=True)
    }


def test_only_the_owner_sees_the_picture_and_sets_the_corners(tmp_path):
    with club_with_camera(tmp_path) as club:
        owner = club.owner()
        assert "It is sure of every ball" in owner.get("/owner/camera").text
        assert list(check_camera(club.data)) == [Finding("ok", "it is sure of 10 balls, at 1280 by 720")]
        assert owner.get("/owner/camera/picture.jpg").body.startswith(b"\xff\xd8")
        assert Client(club).get("/owner/camera/picture.jpg").status == 303
        assert "clockwise" in owner.post("/owner/camera", **form_of(TELEVISION.corners[::-1])).text
        assert "two numbers" in owner.post("/owner/camera", x0="nan").text
        assert owner.post("/owner/camera", **form_of(TELEVISION.corners)).status == 303
        assert np.allclose(setup_file.load(club.data).corners, TELEVISION.corners, atol=0.5)
        assert wait_for(lambda: camera.status(club.data).layout)["sure"]
        assert owner.post("/owner/camera", find="").status == 303
        assert setup_file.load(club.data).corners is None
        stored = b"".join(path.read_bytes() for path in club.data.rglob("*") if path.is_file())
        assert b"JFIF" not in stored and "hunter2" not in club.log.read_text()
        assert b"hunter2" not in config_copy(load(club.config))
    assert "not running" in next(check_camera(club.data)).text


def test_a_knock_while_the_board_was_off_is_noticed(tmp_path):
    view = Viewpoint(TELEVISION.corners, TELEVISION.size, FULL_SIZE)
    landmarks = Glance(view, TELEVISION.picture(mid_frame())).landmarks
    setup_file.save(tmp_path, setup_file.Setup(corners=TELEVISION.corners.tolist(), landmarks=landmarks))
    palette, corners, landmarks = setup_file.load(tmp_path)

    def sight_after(film):
        watcher = Watcher(FULL_SIZE, corners, palette, landmarks)
        for picture, at in film:
            watcher.feed(picture, at)
        return watcher.sight

    assert sight_after(Film(mid_frame()).knock().wait(2)) is Sight.KNOCKED
    assert sight_after(Film(mid_frame()).block(2).wait(1)) is Sight.CLEAR


def test_format_1_opens():
    setup = setup_file.load(ROOT / "tests/fixtures/camera-1")
    assert setup.corners[0] == (358, 44) and setup.palette == USUAL and setup.landmarks.cloth.shape == (3,)


def test_a_damaged_setup_is_logged_and_left_for_a_fresh_one(tmp_path, caplog):
    (tmp_path / setup_file.FILE).write_text('{"format": 1, "palette": []}')
    assert setup_file.load(tmp_path) == setup_file.Setup() and "starts afresh" in caplog.text


def test_a_pi_cameras_frames_are_read_until_it_stops(tmp_path, monkeypatch):
    picture = TELEVISION.picture(mid_frame())
    cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420).tofile(tmp_path / "frame")
    program = tmp_path / "rpicam-vid"
    program.write_text(f"#!/bin/sh\ncat {tmp_path / 'frame'}\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    with closing(sources.frames("pi")) as frames:
        assert cv2.absdiff(next(frames)[0], picture).mean() < 4
        with pytest.raises(CameraError, match="no picture"):
            next(frames)


def test_a_camera_that_is_not_plugged_in_gives_no_picture():
    with pytest.raises(CameraError, match="no picture"):
        next(sources.frames("/dev/video-unplugged"))


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ('source = "ftp://club:hunter2@camera"', "rtsp://"),
        ('size = "12 ft"', "3569x1778"),
        ('pots = true\n[pockets]\ntype = "beams"', "already score"),
    ],
)
def test_a_mistake_in_the_config_is_explained(tmp_path, lines, reason):
    (tmp_path / "config.toml").write_text(f"[camera]\nenabled = true\n{lines}\n")
    with pytest.raises(ConfigError, match=reason) as error:
        load(tmp_path / "config.toml")
    assert "hunter2" not in str(error.value)
