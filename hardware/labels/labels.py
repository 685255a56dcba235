"""Prints the sheet of key labels as an SVG. It is A4, and fits US Letter too. Sizes are in mm."""

from collections.abc import Iterator

from scoreboard.devices.numpad_keys import STANDARD_MAP
from scoreboard.inputs import Key

# These follow printed/enclosure.scad.
KEYPAD = (69, 77)
BUTTON_PITCH = 26
BUTTON_HOLE = 16.3

KEYPAD_PITCH = (16.4, 17.4)
NUMPAD_PITCH = 19

PAINT = {
    Key.RED: ("#d01c1f", "white"),
    Key.YELLOW: ("#ffd60a", "black"),
    Key.GREEN: ("#0a7d3b", "white"),
    Key.BROWN: ("#7b4420", "white"),
    Key.BLUE: ("#1450c8", "white"),
    Key.PINK: ("#ff9ec4", "black"),
    Key.BLACK: ("black", "white"),
}
PLAIN = ("white", "black")

# Each key's evdev name, less KEY_KP, and what is printed on it.
NUMPAD = (
    (None, ("SLASH", "/"), ("ASTERISK", "*"), ("MINUS", "-")),
    (("7", "7"), ("8", "8"), ("9", "9"), ("PLUS", "+")),
    (("4", "4"), ("5", "5"), ("6", "6"), None),
    (("1", "1"), ("2", "2"), ("3", "3"), ("ENTER", "Enter")),
    (("0", "0"), None, ("DOT", "."), None),
)


def text(x: float, y: float, words: str, size: float, ink: str = "black", anchor: str = "middle") -> str:
    return (
        f'<text x="{x:g}" y="{y:g}" font-size="{size:g}" fill="{ink}" text-anchor="{anchor}">{words}</text>'
    )


def box(x: float, y: float, width: float, height: float, fill: str) -> str:
    """Centred on x and y."""
    return (
        f'<rect x="{x - width / 2:g}" y="{y - height / 2:g}" width="{width:g}" height="{height:g}" '
        f'rx="1.5" fill="{fill}" stroke="#777" stroke-width="0.2"/>'
    )


def cap(x: float, y: float, key: Key, side: float) -> Iterator[str]:
    fill, ink = PAINT.get(key, PLAIN)
    yield box(x, y, side, side, fill)
    if key.ball:
        yield text(x, y + 0.12 * side, str(key.value), 0.58 * side, ink)
        yield text(x, y + 0.38 * side, key.name, 0.19 * side, ink)
    else:
        yield text(x, y + 0.08 * side, key.name, min(0.28, 1.3 / len(key.name)) * side)


def grid(x: float, y: float, across: float, down: float) -> Iterator[tuple[float, float, Key]]:
    for index, key in enumerate(Key):
        yield x + (index % 4 - 1.5) * across, y + (index // 4 - 1.5) * down, key


def keypad(x: float, y: float) -> Iterator[str]:
    yield box(x, y, *KEYPAD, "#cfd8d2")
    for place in grid(x, y, *KEYPAD_PITCH):
        yield from cap(*place, 15)


def buttons(x: float, y: float) -> Iterator[str]:
    for across, down, key in grid(x, y, BUTTON_PITCH, BUTTON_PITCH):
        fill, ink = PAINT.get(key, PLAIN)
        yield box(across, down, BUTTON_PITCH - 1, BUTTON_PITCH - 1, fill)
        yield text(across, down - 7.6, f"{key.value} {key.name}" if key.ball else key.name, 4.3, ink)
        yield (
            f'<circle cx="{across:g}" cy="{down + 3:g}" r="{BUTTON_HOLE / 2:g}" fill="white" '
            'stroke="#777" stroke-width="0.2" stroke-dasharray="1"/>'
        )


def numpad(x: float, y: float) -> Iterator[str]:
    for row, places in enumerate(NUMPAD):
        for column, place in enumerate(places):
            if place:
                across, down = x + (column - 1.5) * NUMPAD_PITCH, y + (row - 2) * NUMPAD_PITCH
                yield from cap(across, down, STANDARD_MAP[f"KEY_KP{place[0]}"], 13)
                yield text(across, down + 9.8, f"on {place[1]}", 3, "#555")


def sheet() -> Iterator[str]:
    yield (
        '<svg xmlns="http://www.w3.org/2000/svg" width="210mm" height="297mm" viewBox="0 0 210 297" '
        'font-family="Liberation Sans, Arial, sans-serif" font-weight="bold">'
    )
    yield text(18, 24, "Membrane keypad: stick on whole", 4, anchor="start")
    yield from keypad(52.5, 67)
    yield text(112, 24, "Numpad: one for each key", 4, anchor="start")
    yield from numpad(147, 73)
    yield text(18, 138, "16 mm buttons: cut out the circles", 4, anchor="start")
    yield from buttons(73.5, 198)
    yield text(165, 236, "Print at 100%.", 4)
    yield text(165, 242, "This line is 50 mm long:", 4)
    yield '<path d="M140 246v4m0 -2h50m0 -2v4" fill="none" stroke="black" stroke-width="0.3"/>'
    yield "</svg>"


if __name__ == "__main__":
    print(*sheet(), sep="\n")
