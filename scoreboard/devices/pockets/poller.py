"""Counts each node's drops exactly once. It touches no port and reads no clock.

Every poll repeats the node's mark: the last report that the journal holds. The node forgets what the
mark covers and answers with the next report, so any line can be lost or doubled without harm.
"""

from collections.abc import Iterable, Mapping
from functools import partial
from math import inf

from scoreboard.devices.pockets.faults import Faults
from scoreboard.devices.pockets.protocol import NodeReply, Replies, poll_line
from scoreboard.model.inputs import POCKETS, Drop, Notice, Post, Report

TAGS = 10_000
SILENT_POLLS = 8
SILENT_SECONDS = 3.0
SILENT_RETRY = 1.0
"""A silent node is polled seldom, because each wait for it delays the others."""
UNLIT_SECONDS = 5.0
"""A lamp is called dead after this long, which is more than two of a node's checks."""
SAME_START = 2.0
"""Nodes that are first heard within this many seconds share one notice."""


class Node:
    """What the Pi knows of one node."""

    def __init__(self, pocket: int, mark: tuple[int, int]) -> None:
        self.pocket = pocket
        self.mark = mark
        self.former_mark = (0, 0)
        self.is_saving = False
        """A report is posted and not yet acknowledged. Meanwhile only the loop's thread moves the mark."""
        self.is_new = True
        self.health = "ok"
        self.tag: int | None = None
        """The tag of the poll that awaits its answer."""
        self.polled_at = -inf
        self.unanswered = 0
        self.unanswered_since = 0.0
        self.unlit_since = inf

    def health_in(self, reply: NodeReply, now: float) -> str:
        """Gives the health that the node reports, or "unlit" if all is well but for a dead lamp."""
        if reply.lighting:
            self.unlit_since = min(self.unlit_since, now) if reply.lighting.is_lamp_dead else inf
        return "unlit" if reply.health == "ok" and now - self.unlit_since >= UNLIT_SECONDS else reply.health

    def acknowledge(self, report: Report) -> None:
        if self.is_saving and (report.boot, report.sequence - 1) == self.mark:
            self.mark = report.boot, report.sequence
            self.is_saving = False


class Poller:
    def __init__(self, pockets: Iterable[int], marks: Mapping[int, tuple[int, int]], post: Post) -> None:
        self._nodes = {pocket: Node(pocket, marks.get(pocket, (0, 0))) for pocket in pockets}
        self._turns = list(self._nodes.values())
        self._post = post
        self._faults = Faults(post)
        self._replies = Replies()
        self._tag = 0
        self._doubted_at = -inf

    @property
    def is_waiting(self) -> bool:
        """Says whether the last poll is still unanswered."""
        return self._turns[-1].tag is not None

    def poll(self, now: float) -> bytes:
        """Gives the next line to send, or nothing if no node is due."""
        due = (
            node for node in self._turns if node.health != "silent" or now - node.polled_at >= SILENT_RETRY
        )
        if (node := next(due, None)) is None:
            return b""
        self._turns.remove(node)
        self._turns.append(node)
        if not node.unanswered:
            node.unanswered_since = now
        elif node.unanswered >= SILENT_POLLS and now - node.unanswered_since >= SILENT_SECONDS:
            self._set_health(node, "silent", now)
        node.unanswered += 1
        node.polled_at = now
        node.tag = self._tag = (self._tag + 1) % TAGS
        return poll_line(node.pocket, node.tag, *node.mark)

    def hear(self, data: bytes, now: float) -> None:
        for reply in self._replies.feed(data):
            if (node := self._nodes.get(reply.node)) and reply.tag == node.tag:
                node.tag = None
                node.unanswered = 0
                self._set_health(node, node.health_in(reply, now), now)
                if not node.is_saving:
                    self._catch_up(node, reply, now)
                    self._post_drop(node, reply, now)

    def lose_port(self, text: str, now: float) -> None:
        """Shows one fault for the adapter, in place of any for the pockets."""
        for node in self._turns:
            node.health, node.unanswered, node.tag = "ok", 0, None
        self._faults.show_adapter(text, now)

    def find_port(self, now: float) -> None:
        self._faults.show_adapter("", now)

    def _set_health(self, node: Node, health: str, now: float) -> None:
        if health != node.health:
            node.health = health
            self._faults.show_pockets({pocket: each.health for pocket, each in self._nodes.items()}, now)

    def _catch_up(self, node: Node, reply: NodeReply, now: float) -> None:
        """Moves the mark past what the node no longer has, and says so."""
        boot, sequence = node.mark
        news = ""
        if reply.boot != boot:
            node.unlit_since = inf
            # Even a node with no drop in the journal may have restarted and forgotten one.
            news = "restarted"
            # Two nodes with the same jumpers can answer by turns, and neither may be counted afresh.
            sequence = node.former_mark[1] if reply.boot == node.former_mark[0] else 0
            node.former_mark = node.mark
        missed = reply.sequence - sequence - (reply.age is not None)
        if missed > 0:
            news = f"lost {missed} drop{'s' if missed > 1 else ''}"
            sequence += missed
        node.mark = reply.boot, sequence
        # A node that has run on since its last saved drop has surely lost these, even if the board is new.
        if news and (not node.is_new or reply.boot == boot):
            self._post(Notice(now, f"{POCKETS[node.pocket]} pocket {news}: check the score", is_bad=True))
        elif news and now - self._doubted_at > SAME_START:
            # This is no alarm, since it happens whenever the table is switched on.
            self._doubted_at = now
            self._post(Notice(now, "Pockets back on: check the score"))
        node.is_new = False

    def _post_drop(self, node: Node, reply: NodeReply, now: float) -> None:
        if reply.age is not None and reply.sequence > node.mark[1]:
            node.is_saving = True
            report = Report(reply.boot, reply.sequence, reply.samples, reply.lighting)
            # The reply may have lain in a buffer, so its age is counted from the poll.
            age = reply.age + now - node.polled_at
            self._post(Drop(now, node.pocket, None, age, report, partial(node.acknowledge, report)))
