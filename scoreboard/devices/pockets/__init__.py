"""The pocket sensors: break-beams on the Pi's own pins, or colour nodes on a serial bus."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack

from scoreboard.config.settings import Pockets
from scoreboard.devices.pins import PinFactory
from scoreboard.devices.pockets.beams import Beams
from scoreboard.devices.pockets.bus import PocketBus
from scoreboard.model.inputs import Post


def open_pockets(
    settings: Pockets, post: Post, factory: Callable[[], PinFactory], marks: Mapping[int, tuple[int, int]]
) -> Beams | PocketBus | ExitStack:
    """Posts drops until it is closed. `marks` has the boot id and sequence last saved from each node."""
    if settings.type == "beams":
        return Beams(settings, post, factory())
    return PocketBus(settings, post, marks) if settings.type == "nodes" else ExitStack()
