import json
import subprocess
import sys

import cv2
import pytest
from PIL import Image

from scoreboard.camera import files
from scoreboard.camera.errors import CameraError
from scoreboard.cli import main
from tests.camera.film import Film
from tests.camera.studio import TELEVISION
from tests.geometry.layouts import layout, mid_frame


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("look")
    cv2.imwrite(str(folder / "table.jpg"), TELEVISION.picture(mid_frame()))
    Film(mid_frame()).wait(0.7).pot((400, 1100), (889, 1784.5), (0, 600)).block(1.4).save(folder / "pot.avi")
    snooker = layout(white=(0, -500), blue=(0, 400), red=[(0, 1300)])
    (folder / "snooker.json").write_text(json.dumps(snooker.to_json()))
    return folder


@pytest.fixture
def look(folder, capsys, monkeypatch):
    def look(words, status=0):
        assert main(["look", *words.split()]) == status
        printed = capsys.readouterr()
        return (
            [json.loads(line) for line in printed.out.splitlines()] if "--json" in words else "".join(printed)
        )

    monkeypatch.chdir(folder)
    return look


def test_each_file_gets_a_line(look):
    assert look("table.jpg pot.avi").splitlines() == [
        "table.jpg: 3 reds, white, yellow, green, brown, blue, pink, black.",
        "pot.avi: Potted the red in the black pocket on the yellow's side.",
    ]


def test_json_has_a_line_for_each_file_even_a_missing_one(look):
    picture, missing, clip = look("table.jpg nothing.png pot.avi --json --on red", status=1)
    assert (picture["sure"], picture["way"], len(picture["balls"]["red"])) == (True, 1, 3)
    assert missing == {"file": "nothing.png", "error": "No such file or directory"}
    assert (clip["potted"], clip["sure"]) == ([{"ball": "red", "pocket": [889, 1784]}], True)
    assert [len(clip[when]["balls"]["red"]) for when in ("before", "after")] == [3, 2]


def test_a_rating_gives_the_verdict_and_the_plan_shows_the_route(look):
    assert look("snooker.json --on Red --rating 1600 --png plan.png") == (
        "snooker.json: 1 red, white, blue. Snookered. Way 3: one cushion. "
        "Miss: one cushion, rated above 1500.\n"
    )
    look("snooker.json --png bare.png")
    white = [Image.open(name).convert("L").histogram()[255] for name in ("plan.png", "bare.png")]
    assert white[0] > white[1] + 500


def test_a_photo_that_is_stored_on_its_side_is_read_upright(look):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.open("table.jpg").rotate(90, expand=True).save("phone.jpg", exif=exif, quality=95)
    assert look("phone.jpg").startswith("phone.jpg: 3 reds, white, yellow, green, brown, blue, pink, black.")


@pytest.mark.parametrize("name", ["table.jpg", "pot.avi"])
@pytest.mark.parametrize("share", [0.001, 0.5])
def test_a_cut_file_is_refused(look, folder, name, share):
    whole = (folder / name).read_bytes()
    (folder / "cut").write_bytes(whole[: int(len(whole) * share)])
    assert "cut short" in look("cut", status=1)


def test_a_cut_clip_is_refused_before_any_frame_is_decoded(folder):
    whole = (folder / "pot.avi").read_bytes()
    (folder / "cut").write_bytes(whole[: len(whole) * 3 // 4])
    with pytest.raises(CameraError, match="cut short"):
        next(files.clip_frames(folder / "cut"))


def test_other_files_are_refused(look, folder, monkeypatch):
    (folder / "list.mp4").write_text("#EXTM3U\npot.avi\n")
    Image.new("1", (9000, 9000)).save("huge.png")
    Image.new("RGB", (640, 360)).save("night.png")
    monkeypatch.setattr(files, "LONGEST_CLIP", 1)
    assert [answer["error"][:26] for answer in look("list.mp4 huge.png night.png pot.avi . --json", 1)] == [
        "This is not a picture (JPE",
        "A picture has at most 64 m",
        "No whole table is in the p",
        "A clip of one stroke is at",
        "This is not a file",
    ]


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("--on white", "never the ball on"),
        ("--on pink", "No ball on"),
        ("--rating 1600", "needs the ball on"),
        ("--table 12ft", "in millimetres"),
        ("--png snooker.json", "would write over"),
        ("table.jpg --png plan.png", "give one file"),
    ],
)
def test_bad_flags_are_explained(look, flags, reason):
    assert reason in look(f"snooker.json {flags}", status=1)


def test_a_layout_needs_no_extra(folder):
    code = "import sys; sys.modules.update(cv2=None, numpy=None); from scoreboard.cli import main; main()"
    words = ["look", "snooker.json", "table.jpg", "--on", "red"]
    done = subprocess.run([sys.executable, "-c", code, *words], cwd=folder, capture_output=True, text=True)
    assert "Way 3" in done.stdout and "[camera]" in done.stderr
