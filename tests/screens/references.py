"""The reference pictures. `python -m tests.screens.references` draws them again, with the docs' gallery."""

from pathlib import Path

from PIL import Image, ImageDraw

from scoreboard.screens import open_screen
from scoreboard.screens.fonts.outline import OutlineFont
from tests.screens.pages import PANELS
from tests.screens.views import screens

PICTURES = Path(__file__).with_name("pictures")
GALLERY = Path(__file__).parents[2] / "docs" / "images" / "screens"
PAPER = (40, 44, 48)
SHOWN_ON_HDMI = (
    "opening",
    "many-visits",
    "keying",
    "which-visit",
    "doubles",
    "foul",
    "path",
    "menu",
    "night",
    "fault",
    "clocks",
    "qr",
)


def picture(panel, view):
    """The first picture, and below it each later page that stands still. HDMI is at half size.

    Two of an idle OLED's many places are enough.
    """
    screen = open_screen(panel)
    shots, now = [], 0.0
    for page in screen.lay_out(view).pages or [None]:
        screen.draw(view, now)
        now = screen.wakes_at
        if page is None or (page.seconds > 0.5 and not (page.seconds > 60 and len(shots) > 1)):
            shots.append(screen.image.reduce(2) if panel == "hdmi" else screen.image.copy())
    width, height = shots[0].size
    whole = Image.new(shots[0].mode, (width, height * len(shots)))
    for index, shot in enumerate(shots):
        whole.paste(shot, (0, height * index))
    return whole


def as_seen(panel, image):
    """The first page, enlarged and lit as the panel would show it."""
    if panel == "hdmi":
        return image.crop((0, 0, 960, 540)).convert("RGB").resize((640, 360), Image.Resampling.LANCZOS)
    if panel != "max7219":
        zoom = 2 if panel == "ssd1322" else 3
        return image.crop((0, 0, image.width, 64)).resize(
            (image.width * zoom, 64 * zoom), Image.Resampling.NEAREST
        )
    leds = Image.new("RGB", (64 * 6, 16 * 6))
    draw = ImageDraw.Draw(leds)
    for x in range(64):
        for y in range(16):
            draw.ellipse(
                (6 * x, 6 * y, 6 * x + 4, 6 * y + 4), "#ff4030" if image.getpixel((x, y)) else "#241010"
            )
    return leds


def contact_sheet(tiles, columns):
    font = OutlineFont("Regular", 18, None)
    width, height = next(iter(tiles.values())).size
    across, down = width + 16, height + 40
    sheet = Image.new("RGB", (across * columns + 16, down * -(-len(tiles) // columns) + 16), PAPER)
    for index, (name, tile) in enumerate(tiles.items()):
        x, y = 16 + across * (index % columns), 12 + down * (index // columns)
        sheet.paste((200, 204, 208), (x, y), font(name.replace("-", " ").capitalize()))
        sheet.paste(tile, (x, y + 26))
    return sheet


def save(image, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    if image.mode == "RGB":
        image = image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE)
    image.save(path, optimize=True)


def main():
    for stale in PICTURES.glob("*/*.png"):
        stale.unlink()
    for panel in PANELS:
        pictures = {name: picture(panel, view) for name, view in screens().items()}
        for name, image in pictures.items():
            save(image, PICTURES / panel / f"{name}.png")
        shown = SHOWN_ON_HDMI if panel == "hdmi" else pictures
        tiles = {name: as_seen(panel, pictures[name]) for name in shown}
        save(contact_sheet(tiles, 2 if panel in ("hdmi", "ssd1322") else 3), GALLERY / f"{panel}.png")
    hero = open_screen("hdmi", (1280, 720))
    hero.draw(screens()["break"], 0.0)
    hero.image.save(GALLERY / "hero.png", optimize=True)


if __name__ == "__main__":
    main()
