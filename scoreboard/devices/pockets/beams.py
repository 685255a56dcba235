"""Break-beams on the Pi's own pins. They know the pocket, and nothing of the ball."""

import queue
import time
from contextlib import ExitStack
from functools import partial
from math import inf
from typing import Any, NamedTuple

from scoreboard.config.settings import Pockets
from scoreboard.devices.pins import PinFactory, open_input
from scoreboard.devices.pockets.faults import Faults
from scoreboard.devices.worker import Worker
from scoreboard.model.inputs import POCKETS, Drop, Post

BOUNCE = 0.001
"""lgpio drops shorter pulses, and a fast ball is through in 0.012 s."""
SHORTEST_GAP = 0.02
"""A beam that was clear for less is still seeing the same ball, or one that touches it."""
SHORTEST_BALL = 0.01
BLOCKED = 3.0
FREED = 0.5
"""The shortest gap after a blockage, because the hand that clears it is no ball."""


class Beam:
    def __init__(self, is_blocked: bool, now: float) -> None:
        self._blocked_at = now if is_blocked else inf
        self._armed_at = inf if is_blocked else -inf
        self._edge_at = self._blocked_at
        self._last_length = 0.0

    @property
    def stuck_at(self) -> float:
        """Gives the time at which the beam will count as blocked, if nothing changes."""
        return self._blocked_at + BLOCKED if self._armed_at == inf else inf

    def block(self, at: float) -> bool:
        """Notes that the beam is broken, and says whether a new ball did it."""
        is_new = at >= self._armed_at
        if is_new:
            self._blocked_at, self._last_length = at, 0.0
        self._armed_at, self._edge_at = inf, at
        return is_new

    def clear(self, at: float) -> bool:
        """Notes that the beam is clear, and says whether a second ball has just passed.

        Balls that touch take about as long as each other to pass, and chatter does not.
        """
        was_stuck = at >= self.stuck_at
        self._armed_at = at + (FREED if was_stuck else SHORTEST_GAP)
        if was_stuck or (length := at - self._edge_at) < SHORTEST_BALL:
            return False
        last, self._last_length = self._last_length, length
        return last / 2 < length < 2 * last


class _Edge(NamedTuple):
    receiver: "_Receiver"
    heard_at: float
    ticks: float
    level: int


class _Receiver:
    """Watches one beam's pin. The kernel times its edges, because a busy Python hears them in a bunch."""

    def __init__(
        self, pocket: int, pin: Any, blocked_level: bool, edges: "queue.SimpleQueue[_Edge | None]"
    ) -> None:
        self.pocket = pocket
        self._pin = pin
        self._blocked_level = blocked_level
        self._edges = edges
        pin.bounce = BOUNCE
        pin.edges = "both"
        pin.when_changed = self._on_edge
        self._level = bool(pin.state)
        self._ticks: float | None = None
        self._at = self._heard_at = time.monotonic()
        self._beam = Beam(self._level == blocked_level, self._at)

    @property
    def stuck_at(self) -> float:
        # The pin is read too, because the edge that cleared it may still be on its way.
        if self._level != self._blocked_level or bool(self._pin.state) != self._level:
            return inf
        return self._heard_at + self._beam.stuck_at - self._at

    def is_ball(self, edge: _Edge) -> bool:
        if bool(edge.level) == self._level:
            return False
        # Ticks may count from any moment, so only the time between two is used.
        if self._ticks is None:
            self._at = edge.heard_at
        else:
            self._at += self._pin.factory.ticks_diff(edge.ticks, self._ticks)
        self._heard_at, self._ticks, self._level = edge.heard_at, edge.ticks, bool(edge.level)
        return (
            self._beam.block(self._at) if self._level == self._blocked_level else self._beam.clear(self._at)
        )

    def _on_edge(self, ticks: float, level: int) -> None:
        self._edges.put(_Edge(self, time.monotonic(), ticks, level))


class Beams:
    def __init__(self, settings: Pockets, post: Post, factory: PinFactory) -> None:
        self._post = post
        self._faults = Faults(post)
        self._edges: queue.SimpleQueue[_Edge | None] = queue.SimpleQueue()
        self._receivers: list[_Receiver] = []
        with ExitStack() as held:
            for pocket, number in zip(POCKETS, settings.pins, strict=True):
                # Receivers of either sense have an open collector, so the pin is always pulled up.
                pin = open_input(held, f"{POCKETS[pocket]} beam", number, factory)
                self._receivers.append(_Receiver(pocket, pin, settings.blocked == "high", self._edges))
            self._pins = held.pop_all()
        self._worker = Worker("Pocket beams", self._work, post)
        self._worker.start()

    def close(self) -> None:
        self._worker.close(wake=partial(self._edges.put, None))
        self._pins.close()

    def _work(self, worker: Worker) -> None:
        worker.is_well()
        while not worker.stopping.is_set():
            now = time.monotonic()
            stuck_at = {receiver.pocket: receiver.stuck_at for receiver in self._receivers}
            self._faults.show_pockets(
                {pocket: "blocked" for pocket, at in stuck_at.items() if at <= now}, now
            )
            wait = min((at - now for at in stuck_at.values() if now < at < inf), default=None)
            try:
                edge = self._edges.get(timeout=wait)
            except queue.Empty:
                continue
            if edge and edge.receiver.is_ball(edge):
                self._post(Drop(edge.heard_at, edge.receiver.pocket))
