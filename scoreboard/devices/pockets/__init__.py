"""The pocket sensors: break-beams on the Pi's own pins, or colour nodes on a serial bus."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from scoreboard.config.settings import Pockets
from scoreboard.model.inputs import Post


class OpenPockets(Protocol):
    def close(self) -> None: ...


class NoPockets:
    def close(self) -> None:
        """Nothing was opened."""


def open_pockets(
    settings: Pockets, post: Post, pin_factory: Callable[[], Any], marks: Mapping[int, tuple[int, int]]
) -> OpenPockets:
    """Starts posting drops. `marks` holds the boot id and sequence number last saved from each node."""
    if settings.type == "beams":
        from scoreboard.devices.pockets.beams import Beams

        return Beams(settings, post, pin_factory())
    if settings.type == "nodes":
        from scoreboard.devices.pockets.bus import Bus

        return Bus(settings, post, marks)
    return NoPockets()
