"""Looks once at each input, for the doctor. A look that fails raises DeviceError with the fix."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from typing import Any

from scoreboard.config.settings import Keys, Pockets
from scoreboard.devices.pins import PinFactory, open_input
from scoreboard.devices.pockets.bus import PATIENCE, REST, open_port
from scoreboard.devices.pockets.protocol import LONGEST_LINE, Replies, poll_line
from scoreboard.model.inputs import POCKETS, Key

RISE = 0.005
"""Seconds for a pull-up to charge a long wire."""
TRIES = 3


def held_keys(keys: Keys, factory: PinFactory) -> list[Key]:
    if keys.wiring == "direct":
        with _pulled_up("Keys", keys.pins, factory) as pins:
            return [key for key, pin in zip(Key, pins, strict=False) if not pin.state]
    levels = []
    with _pulled_up("Keys", keys.rows + keys.columns, factory) as pins:
        for row in pins[: len(keys.rows)]:
            row.output_with_state(False)
            time.sleep(RISE)
            levels += [column.state for column in pins[len(keys.rows) :]]
            row.function = "input"
    return [key for key, level in zip(Key, levels, strict=False) if not level]


def beam_healths(pockets: Pockets, factory: PinFactory) -> dict[int, str]:
    """Says whether each pocket's beam is "ok" or "blocked"."""
    with _pulled_up("Beams", pockets.pins, factory) as pins:
        return {
            pocket: "blocked" if bool(pin.state) == (pockets.blocked == "high") else "ok"
            for pocket, pin in zip(POCKETS, pins, strict=True)
        }


def node_healths(pockets: Pockets) -> dict[int, str]:
    """Asks each node how it is, which may also be "unlit" or "silent". Its drops stay with it."""
    healths = dict.fromkeys(pockets.nodes, "silent")
    with open_port(pockets.port) as port:
        replies = Replies()
        for node in pockets.nodes * TRIES:
            if healths[node] != "silent":
                continue
            time.sleep(REST)
            port.write(poll_line(node, 1, 0, 0))
            deadline = time.monotonic() + PATIENCE
            while healths[node] == "silent" and time.monotonic() < deadline:
                for reply in replies.feed(port.read(min(max(port.in_waiting, 1), LONGEST_LINE))):
                    is_unlit = reply.health == "ok" and reply.lighting and reply.lighting.is_lamp_dead
                    if reply.node in healths:
                        healths[reply.node] = "unlit" if is_unlit else reply.health
    return healths


@contextlib.contextmanager
def _pulled_up(part: str, numbers: Sequence[int], factory: PinFactory) -> Iterator[list[Any]]:
    with contextlib.ExitStack() as held:
        pins = [open_input(held, part, number, factory) for number in numbers]
        time.sleep(RISE)
        yield pins
