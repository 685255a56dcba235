"""The board's end of the web pages: one more display, and one more source of inputs.

The web process asks for the next state only when it has dealt with the last. So if it hangs or dies,
nothing waits for it and nothing piles up.
"""

import errno
import os
import threading
import time
from base64 import urlsafe_b64encode
from collections.abc import Callable
from itertools import islice
from math import inf
from pathlib import Path
from random import SystemRandom
from typing import Any, TypeVar

from scoreboard.app import paired_phones, taps
from scoreboard.app.board import Board
from scoreboard.app.phone_state import state_of, summary_of
from scoreboard.app.spoken_calls import Caller
from scoreboard.link.messages import (
    HEARTBEAT,
    AskWhatIsNext,
    FromPages,
    ListMatches,
    Reply,
    StartMatch,
    Tap,
    Watch,
)
from scoreboard.loop import call_on_loop
from scoreboard.model.inputs import NewMatch
from scoreboard.model.request import PostRequest, Submit
from scoreboard.model.storage import Invitation
from scoreboard.model.view import View
from scoreboard.referee import nights
from scoreboard.referee.turns import next_of_night
from scoreboard.snooker.tags import Tag, read_tags, tags_of

PANELS_FIRST = 0.01
"""The state waits this long after a change, so that the phones take no processor time from the panels."""
CODE_SECONDS = 300
MATCHES_LISTED = 20

Read = TypeVar("Read")


class PhoneDesk:
    """Follows the board's views, makes its codes for phones, and answers the web process."""

    def __init__(self, data: Path, post: PostRequest) -> None:
        self._data = data
        self._post = post
        self._taps = taps.Taps()
        self._caller = Caller()
        self._views = 0
        self._changed = threading.Condition()
        self._invitation: dict[str, Any] | None = None
        self._address = ""
        self._heard_at = -inf

    # The loop's thread calls these.

    def show(self, view: View) -> None:
        self._taps.follow(view)
        with self._changed:
            self._views += 1
            self._changed.notify_all()

    def invite(self) -> Invitation:
        """Makes a new code and its QR code, or raises `OSError` if no phone could use them."""
        if time.monotonic() > self._heard_at + 3 * HEARTBEAT:
            raise OSError(errno.ECONNREFUSED, "The web pages are not running")
        if not self._address:
            raise OSError(errno.ENETDOWN, "The board is on no network")
        # The pages are running, so their extra is installed.
        import segno

        # This is the source that `secrets` uses, without the 4 MB of OpenSSL that it would load.
        code = f"{SystemRandom().randrange(1_000_000):06}"
        # The link's secret is too long to guess, so it still works when guessing has spoilt the digits.
        link = urlsafe_b64encode(os.urandom(9)).decode()
        self._invitation = {"code": code, "link": link, "until": time.monotonic() + CODE_SECONDS}
        qr = segno.make_qr(f"http://{self._address}/p/{link}", error="L")
        return Invitation(code, self._address, tuple("".join(map(str, row)) for row in qr.matrix))

    def paired(self) -> int:
        return len(paired_phones.ids(self._data))

    def revoke_all(self) -> None:
        self._invitation = None
        paired_phones.revoke(self._data, paired_phones.ids(self._data))

    def _state(self, board: Board) -> dict[str, Any]:
        return state_of(board) | {
            "serial": self._views,
            "mark": self._taps.mark,
            "asker": self._taps.asker,
            "call": self._caller.latest_call(board)._asdict(),
            "invitation": self._invitation,
        }

    # Each connection's own thread runs these.

    def answer(self, board: Board, message: FromPages) -> Reply:
        match message:
            case Watch():
                self._address, self._heard_at = message.address, time.monotonic()
                with self._changed:
                    self._changed.wait_for(lambda: self._views != message.serial, HEARTBEAT)
                time.sleep(PANELS_FIRST)
                return {"state": self._read(lambda: self._state(board))}
            case Tap():
                return self._enter(
                    board, message, lambda submit, at: self._taps.take(message, board, submit, at)
                )
            case StartMatch():
                rules = read_tags(Tag(name, value) for name, value in message.tags)
                return self._enter(
                    board, message, lambda submit, at: submit(NewMatch(at, rules, message.result)).refusal
                )
            case AskWhatIsNext():
                return self._what_is_next(board)
            case ListMatches():
                # Each match is read in a turn of its own, so that a key never waits for them all.
                matches = map(summary_of, islice(board.matches.past(), MATCHES_LISTED))
                return {"matches": list(iter(lambda: self._read(lambda: next(matches, {})), {}))}

    def _what_is_next(self, board: Board) -> Reply:
        referee = board.referee
        on_board, match, now = self._read(lambda: (board.matches.rules, referee.next_match, referee.date))
        # Each match is read in a turn of its own, so that a key never waits for them all.
        recent = nights.recent(board.matches, now)
        played = list(iter(lambda: self._read(lambda: next(recent, None)), None))
        return {
            "match": tags_of(match),
            "nights": [tags_of(next_of_night(one)) for one in nights.to_carry_on(on_board, played, now)],
            "played": [(one.fixture, one.teams) for one in played],
        }

    def _enter(self, board: Board, message: Tap | StartMatch, act: Callable[[Submit, float], str]) -> Reply:
        """Acts unless the message is a repeat, and replies with any refusal and the state that followed."""

        def enter(submit: Submit, at: float) -> Reply:
            refusal = self._taps.once(message.phone, message.id, lambda: act(submit, at))
            return {"refusal": refusal, "state": self._state(board)}

        return call_on_loop(self._post, enter)

    def _read(self, read: Callable[[], Read]) -> Read:
        """Reads on the loop's thread. An error there ends this connection, and leaves the board playing."""

        def attempt(submit: Submit, at: float) -> Read | Exception:
            try:
                return read()
            except Exception as error:
                return error

        if isinstance(result := call_on_loop(self._post, attempt), Exception):
            raise result
        return result
