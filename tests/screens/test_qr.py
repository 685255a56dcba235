import pytest
from PIL import ImageOps

from scoreboard.screens import open_screen, qr
from scoreboard.screens.screen import SHIFT_SECONDS
from tests.screens.pages import PANELS, pages, texts
from tests.screens.views import QR_CODE, screens


@pytest.mark.parametrize(
    ("panel", "module", "margin"), [("ssd1306", 2, 3), ("ssd1322", 2, 3), ("hdmi", 18, 72)]
)
def test_a_code_is_dark_on_a_lit_ground_with_a_margin_wherever_the_picture_has_walked(panel, module, margin):
    screen = open_screen(panel)
    for step, across in enumerate((0, 1, 2, 2)):
        screen.draw(screens()["qr"], step * SHIFT_SECONDS)
        [code] = [cell for cell in screen.cells if cell.stencil is qr._modules]
        left, top, right, bottom = code.moved(0 if panel == "hdmi" else across, 0)[:4]
        seen = screen.image.convert("L").crop((left - margin, top - margin, right + margin, bottom + margin))
        assert ImageOps.invert(seen).getbbox() == (margin, margin, margin + 29 * module, margin + 29 * module)
        places = range(margin, margin + 29 * module, module)
        assert (
            tuple("".join("0" if seen.getpixel((x, y)) else "1" for x in places) for y in places) == QR_CODE
        )


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize("modules", [21, 33, 177])
def test_the_digits_and_the_address_are_shown_with_a_code_of_any_size(panel, modules):
    view = screens()["qr"]._replace(qr=("1" * modules,) * modules)
    shown = "".join(text for cells in pages(open_screen(panel), view) for text in texts(cells))
    assert "482 913" in shown
    assert all(part in shown for part in ("192.168.100.", "200:8080"))
