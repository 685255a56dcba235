import pytest
from PIL import Image, ImageChops

from tests.screens.pages import PANELS
from tests.screens.references import PICTURES, picture
from tests.screens.views import screens

STALE = "If the change is meant, run `python -m tests.screens.references` and look at the pictures."


def differs(drawn, stored):
    if drawn.mode != "RGB":
        return (drawn.mode, drawn.size, drawn.tobytes()) != (stored.mode, stored.size, stored.tobytes())
    # HDMI's letters come from FreeType, whose versions can move an edge by a pixel, and the stored
    # picture has a palette. Blocks of 8 by 8 screen pixels even that out, and still show a wrong letter.
    blocks = ImageChops.difference(drawn.reduce(4), stored.convert("RGB").reduce(4))
    return drawn.size != stored.size or max(high for _, high in blocks.getextrema()) > 40


@pytest.mark.parametrize("panel", PANELS)
def test_every_screen_matches_its_reference(panel):
    assert {path.stem for path in (PICTURES / panel).iterdir()} == set(screens()), STALE
    changed = []
    for name, view in screens().items():
        with Image.open(PICTURES / panel / f"{name}.png") as stored:
            if differs(picture(panel, view), stored):
                changed.append(name)
    assert not changed, STALE


def test_the_allowance_for_freetype_still_catches_one_small_wrong_digit():
    view = screens()["break"]
    assert differs(picture("hdmi", view._replace(frame=8)), picture("hdmi", view))
