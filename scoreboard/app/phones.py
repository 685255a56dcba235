"""The board's end of the web pages: one more display, and one more source of inputs.

The web process asks over a Unix socket of its own, and each line gets one reply. It asks for the next
state only when it has dealt with the last, so if it hangs or dies nothing waits for it and nothing piles up.
"""

import errno
import socket
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from itertools import islice
from math import inf
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from scoreboard.app.board import Board
from scoreboard.app.taps import Tap, Taps
from scoreboard.config.settings import Settings
from scoreboard.loop import Display, Speaker
from scoreboard.model.inputs import Key, NewMatch
from scoreboard.model.request import PostRequest, Request, Submit
from scoreboard.model.storage import Invitation
from scoreboard.model.view import View
from scoreboard.snooker.tags import Tag, read_tags

SOCKET = "-phones"
HEARTBEAT = 2.0
"""The state is sent this often even if it is the same, so that silence means a board that is lost."""
PANELS_FIRST = 0.01
"""The state waits this long after a change, so that the phones take no processor time from the panels."""
CODE_SECONDS = 300
MATCHES_LISTED = 20

T = TypeVar("T")


def open_board_with_phones(
    held: ExitStack,
    settings: Settings,
    data: Path,
    post: PostRequest,
    displays: Sequence[Display],
    speakers: Sequence[Speaker],
    is_simulated: bool = False,
) -> Board:
    """In place of `Board(...)`, where the pages are turned on. `held` closes it."""
    phones = _Phones(data, post)
    board = Board(settings, data, time.monotonic(), [*displays, phones], speakers, is_simulated, phones)
    held.enter_context(board)
    # Imported only now, so that the first picture does not wait for it.
    from scoreboard.devices.mailbox import Listener, socket_name

    def converse(connection: socket.socket) -> None:
        phones.converse(board, connection)

    held.callback(Listener("Phones", socket_name(data, SOCKET), converse, post).close)
    return board


class _Phones:
    def __init__(self, data: Path, post: PostRequest) -> None:
        self._data = data
        self._post = post
        self._taps = Taps()
        self._views = 0
        self._changed = threading.Condition()
        self._invitation: dict[str, Any] | None = None
        self._address = ""
        self._heard_at = -inf

    # The loop's thread calls these.

    def show(self, view: View) -> None:
        self._taps.follow(view.question)
        with self._changed:
            self._views += 1
            self._changed.notify_all()

    def invite(self) -> Invitation:
        if time.monotonic() > self._heard_at + 3 * HEARTBEAT:
            raise OSError(errno.ECONNREFUSED, "The web pages are not running")
        if not self._address:
            raise OSError(errno.ENETDOWN, "The board is on no network")
        # The pages are running, so their extra is installed.
        import secrets

        import segno

        # The link's secret is too long to guess, so it still works when guessing has spoilt the digits.
        code, link = f"{secrets.randbelow(1_000_000):06}", secrets.token_urlsafe(9)
        self._invitation = {"code": code, "link": link, "until": time.monotonic() + CODE_SECONDS}
        qr = segno.make_qr(f"http://{self._address}/p/{link}", error="L")
        return Invitation(code, self._address, tuple("".join(map(str, row)) for row in qr.matrix))

    def paired(self) -> int:
        from scoreboard.app import pairings

        return len(pairings.ids(self._data))

    def revoke_all(self) -> None:
        from scoreboard.app import pairings

        self._invitation = None
        pairings.revoke(self._data, pairings.ids(self._data))

    def _state(self, board: Board) -> dict[str, Any]:
        from scoreboard.app.phone_state import state_of

        return state_of(board) | {
            "serial": self._views,
            "mark": self._taps.mark,
            "invitation": self._invitation,
        }

    # Each connection's own thread runs these.

    def converse(self, board: Board, connection: socket.socket) -> None:
        # It is imported on this thread first, so that no key waits for that.
        import scoreboard.app.phone_state  # noqa: F401
        from scoreboard.devices.mailbox import line_of, read_lines

        sent = -1
        for message in read_lines(connection):
            reply: Any
            match message:
                case {"watch": str(address)}:
                    self._address, self._heard_at = address, time.monotonic()
                    reply = self._next_state(board, sent)
                    sent = reply["serial"]
                case {"tap": str(name), "phone": str(phone)} if name in Key.__members__:
                    tap = Tap(phone, Key[name], *map(message.get, ("number", "seen", "asking")))
                    reply = self._tap(board, tap, message.get("id"))
                case {"match": dict(tags), "phone": str(phone), "id": str(form_id)}:
                    reply = self._new_match(board, tags, phone, form_id)
                case {"past": True}:
                    reply = self._past(board)
                case _:
                    raise ValueError("The board does not know that message")
            connection.sendall(line_of(reply))

    def _next_state(self, board: Board, sent: int) -> dict[str, Any]:
        with self._changed:
            self._changed.wait_for(lambda: self._views != sent, HEARTBEAT)
        time.sleep(PANELS_FIRST)
        return self._look(lambda: self._state(board))

    def _tap(self, board: Board, tap: Tap, tap_id: str | None) -> dict[str, Any]:
        def take(submit: Submit, at: float) -> dict[str, Any]:
            refusal = self._taps.once(tap.phone, tap_id, lambda: self._taps.take(tap, board, submit, at))
            return {"refusal": refusal, "state": self._state(board)}

        return self._on_loop(take)

    def _new_match(self, board: Board, tags: dict[str, str], phone: str, form_id: str) -> dict[str, Any]:
        rules = read_tags(Tag(name, value) for name, value in tags.items())

        def begin(submit: Submit, at: float) -> dict[str, Any]:
            refusal = self._taps.once(phone, form_id, lambda: submit(NewMatch(at, rules)).refusal)
            return {"refusal": refusal, "state": self._state(board)}

        return self._on_loop(begin)

    def _past(self, board: Board) -> list[dict[str, Any]]:
        """Each match is read in a turn of its own, so that a key never waits for them all."""
        from scoreboard.app.phone_state import summary_of

        matches = map(summary_of, islice(board.matches.past(), MATCHES_LISTED))
        return list(iter(lambda: self._look(lambda: next(matches, {})), {}))

    def _look(self, read: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        """Reading changes nothing, so an error in it ends this connection and leaves the board playing."""

        def attempt(submit: Submit, at: float) -> dict[str, Any] | Exception:
            try:
                return read()
            except Exception as error:
                return error

        if isinstance(result := self._on_loop(attempt), Exception):
            raise result
        return result

    def _on_loop(self, work: Callable[[Submit, float], T]) -> T:
        from scoreboard.devices.mailbox import SLOWEST_SYNC

        results: SimpleQueue[T] = SimpleQueue()
        at = time.monotonic()
        self._post(Request(at, lambda submit: results.put(work(submit, at))))
        try:
            return results.get(timeout=SLOWEST_SYNC)
        except Empty:
            raise TimeoutError from None
