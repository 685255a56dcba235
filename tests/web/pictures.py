"""Draws the manual's pictures of the pages. Given a folder, it saves every page there as well."""

import io
import sys
import tempfile
from pathlib import Path

from PIL import Image

from tests.web.browser import chromium, open_phone
from tests.web.rig import PIN, ROOT, Club

ROSTER = "Name,Team,Handicap,Rating\nAda,Crown,7,1620\nBen,Anchor,7,1480\nCy,Crown,,\nDee,Anchor,21,1390\n"
PLAY = (
    "RED BLACK RED BLUE MENU RED B NEXT RED BLACK MENU RED A NEXT "
    "RED PINK NEXT RED BLACK RED PINK NEXT RED BLACK RED PINK RED BLUE RED BLACK RED"
)


def side_by_side(pictures, gap=24):
    sheet = Image.new(
        "RGB", (sum(one.width + gap for one in pictures) - gap, max(one.height for one in pictures)), "white"
    )
    left = 0
    for one in pictures:
        sheet.paste(one, (left, 0))
        left += one.width + gap
    return sheet


def shot(page, **options):
    page.wait_for_timeout(500)
    return Image.open(io.BytesIO(page.screenshot(**options)))


def draw(club, browser):
    pictures, phone = {}, open_phone(browser, club)

    def visit(name, path=None):
        if path:
            phone.goto(path)
        pictures[name] = shot(phone, full_page=True)

    visit("pair", "/remote")
    visit("pin", "/owner")
    phone.get_by_label("PIN").fill(PIN)
    phone.get_by_role("button").click()
    visit("owner")
    phone.goto("/owner/roster")
    phone.set_input_files(
        "[type=file]", {"name": "players.csv", "mimeType": "text/csv", "buffer": ROSTER.encode()}
    )
    phone.get_by_text("Read the file").click()
    visit("upload")
    phone.get_by_text("Use it", exact=True).click()
    visit("roster")
    visit("player", "/owner/roster/player?name=Ada")
    visit("night", "/remote/night")
    club.owner().post("/remote/match", Rules="international", A="Ada", B="Ben", format="BestOf", frames=5)
    club.press(PLAY)
    visit("live", "/")
    visit("remote", "/remote")

    wide = browser.new_page(viewport={"width": 1920, "height": 1080})
    wide.goto(club.url)
    pictures["television"] = shot(wide).resize((1280, 720), Image.LANCZOS)
    wide.goto(f"{club.url}/overlay")
    overlay = shot(wide, omit_background=True).crop((0, 860, 1920, 1080))
    pictures["overlay"] = Image.new("RGBA", (1920, 660), "#f4f1e8")
    pictures["overlay"].paste("#0f7a3c", (0, 220, 1920, 440))
    pictures["overlay"].paste("#050505", (0, 440, 1920, 660))
    for top in (0, 220, 440):
        pictures["overlay"].alpha_composite(overlay, (0, top))

    phone.locator("[data-open=pad]").tap()
    for digit in "23":
        phone.locator(f"[data-digit='{digit}']").tap()
    visit("pad")
    phone.get_by_text("Cancel").tap()
    phone.locator("[data-open=more]").tap()
    visit("more")
    phone.get_by_text("Close").tap()
    for name, keys in [
        ("question", "FOUL"),
        ("foul", "PINK"),
        ("menu", "MENU"),
    ]:
        club.press(keys)
        visit(name)
    club.press("UNDO")
    for path in ("remote/names", "remote/match", "owner/house", "owner/results", "owner/phones", "records/"):
        phone.goto(f"/{path}")
        for summary in phone.locator("summary").all()[:1]:
            summary.click()
        visit(path.strip("/").replace("/", "-"))
    club.kill(club.board)
    visit("lost", "/")
    return pictures


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Club(Path(folder)) as club, chromium() as browser:
        pictures = draw(club, browser)
    manual = ROOT / "docs/images/web"
    manual.mkdir(exist_ok=True)
    side_by_side([pictures[name] for name in ("live", "remote", "question", "night")]).save(
        manual / "phones.png", optimize=True
    )
    pictures["overlay"].convert("RGB").resize((1280, 440), Image.LANCZOS).save(
        manual / "overlay.png", optimize=True
    )
    for every in map(Path, sys.argv[1:]):
        for name, picture in pictures.items():
            picture.save(every / f"{name}.png")
