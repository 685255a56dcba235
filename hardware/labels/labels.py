"""Prints the sheet of key labels as an SVG. It is A4, and fits US Letter too. Sizes are in mm."""

from collections.abc import Iterator

from scoreboard.devices.numpad_keys import STANDARD_MAP, WHILE_NUMLOCK_IS_HELD
from scoreboard.model.inputs import Key

# These follow printed/enclosure.scad.
KEYPAD = (69, 77)
BUTTON_PITCH = 26
BUTTON_HOLE = 16.3

SIDE_BUTTON_CAP = 20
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
# What each key is while a break is keyed as a number.
DIGITS = {**{key: key.value for key in PAINT}, Key.FREE: 8, Key.AGAIN: 9, Key.REPLACE: 0}

# Each key's evdev name, less KEY_, and what is printed on it. Only larger pads have the first row.
NUMPAD = (
    (("KPLEFTPAREN", "("), ("KPEQUAL", "="), ("TAB", "Tab"), ("KPRIGHTPAREN", ")")),
    (None, ("KPSLASH", "/"), ("KPASTERISK", "*"), ("KPMINUS", "-")),
    (("KP7", "7"), ("KP8", "8"), ("KP9", "9"), ("KPPLUS", "+")),
    (("KP4", "4"), ("KP5", "5"), ("KP6", "6"), None),
    (("KP1", "1"), ("KP2", "2"), ("KP3", "3"), ("KPENTER", "Enter")),
    (("KP0", "0"), None, ("KPDOT", "."), None),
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


def circle(x: float, y: float, diameter: float) -> str:
    return (
        f'<circle cx="{x:g}" cy="{y:g}" r="{diameter / 2:g}" fill="white" '
        'stroke="#777" stroke-width="0.2" stroke-dasharray="1"/>'
    )


def cap(x: float, y: float, key: Key, digit: int | None, side: float) -> Iterator[str]:
    fill, ink = PAINT.get(key, PLAIN)
    yield box(x, y, side, side, fill)
    if key.ball:
        yield text(x, y + 0.12 * side, str(digit), 0.58 * side, ink)
        yield text(x, y + 0.38 * side, key.name, 0.19 * side, ink)
    elif len(key.name) == 1:
        yield text(x, y + 0.25 * side, key.name, 0.7 * side)
    else:
        yield text(x, y + 0.08 * side, key.name, min(0.28, 1.24 / len(key.name)) * side)
        if digit is not None:
            yield text(x, y + 0.4 * side, str(digit), 0.3 * side)


def grid(x: float, y: float, across: float, down: float) -> Iterator[tuple[float, float, Key]]:
    """The first four rows. The fifth has its own place, under the scores."""
    for index, key in enumerate(list(Key)[:16]):
        yield x + (index % 4 - 1.5) * across, y + (index // 4 - 1.5) * down, key


def keypad(x: float, y: float) -> Iterator[str]:
    yield box(x, y, *KEYPAD, "#cfd8d2")
    for across, down, key in grid(x, y, *KEYPAD_PITCH):
        yield from cap(across, down, key, DIGITS.get(key), 15)


def button(x: float, y: float, key: Key) -> Iterator[str]:
    fill, ink = PAINT.get(key, PLAIN)
    words = f"{DIGITS[key]} {key.name}" if key in DIGITS else key.name
    yield box(x, y, BUTTON_PITCH - 1, BUTTON_PITCH - 1, fill)
    yield text(x, y - 7.6, words, 4, ink)
    yield circle(x, y + 3, BUTTON_HOLE)


def buttons(x: float, y: float) -> Iterator[str]:
    for place in grid(x, y, BUTTON_PITCH, BUTTON_PITCH):
        yield from button(*place)


def fifth_row(x: float, y: float) -> Iterator[str]:
    for side, small, big in ((-1, Key.BREAK, Key.A), (1, Key.CLOCK, Key.B)):
        across = x + side * BUTTON_PITCH / 2
        yield circle(across, y, SIDE_BUTTON_CAP)
        yield text(across, y + 5, big.name, 14)
        yield from button(across, y + BUTTON_PITCH, small)


def numpad(x: float, y: float) -> Iterator[str]:
    for row, places in enumerate(NUMPAD):
        for column, place in enumerate(places):
            if place:
                name, sign = place
                across, down = x + (column - 1.5) * NUMPAD_PITCH, y + (row - 2.5) * NUMPAD_PITCH
                yield from cap(
                    across, down, STANDARD_MAP[f"KEY_{name}"], int(sign) if sign.isdigit() else None, 13
                )
                yield text(across, down + 9.8, f"on {sign}", 3, "#555")
    yield from numlock(x - 1.5 * NUMPAD_PITCH, y - 1.5 * NUMPAD_PITCH)


def numlock(x: float, y: float) -> Iterator[str]:
    yield box(x, y, 13, 13, "white")
    lines = ["Hold, and", *(f"{digit} {key.name}" for digit, key in WHILE_NUMLOCK_IS_HELD.items())]
    for number, line in enumerate(lines):
        yield text(x - 5.4, y - 3.9 + 2.35 * number, line, 2.3, anchor="start")
    yield text(x, y + 9.8, "on NumLock", 3, "#555")


def sheet() -> Iterator[str]:
    yield (
        '<svg xmlns="http://www.w3.org/2000/svg" width="210mm" height="297mm" viewBox="0 0 210 297" '
        'font-family="Liberation Sans, Arial, sans-serif" font-weight="bold">'
    )
    yield text(18, 24, "Membrane keypad: stick on whole", 4, anchor="start")
    yield from keypad(52.5, 67)
    yield text(112, 24, "Numpad: one for each key", 4, anchor="start")
    yield from numpad(147, 82.5)
    yield text(18, 150, "16 mm buttons: cut out the circles", 4, anchor="start")
    yield from buttons(69.5, 206)
    yield text(136, 150, "The fifth row", 4, anchor="start")
    yield text(136, 156, "A and B go on the big buttons", 3, "#555", "start")
    yield from fifth_row(161.5, 170)
    yield text(165, 236, "Print at 100%.", 4)
    yield text(165, 242, "This line is 50 mm long:", 4)
    yield '<path d="M140 246v4m0 -2h50m0 -2v4" fill="none" stroke="black" stroke-width="0.3"/>'
    yield "</svg>"


if __name__ == "__main__":
    print(*sheet(), sep="\n")
