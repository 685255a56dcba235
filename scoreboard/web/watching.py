"""The live page, the overlay, the position as JSON, and the streams that keep them all up to date.

A page's stream carries its score as HTML, so the templates do all the escaping. That is made once for
each change, however many are watching.
"""

import json
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from aiohttp import web

from scoreboard.app.paired_phones import MOST_PHONES
from scoreboard.web import limits
from scoreboard.web.link import LOST, State
from scoreboard.web.public_names import PublicNames
from scoreboard.web.site import SITE, page, phone_of, render

SEND_BUFFER = 16_000
"""A small buffer fills soon, and from then on a slow client skips to the newest state."""

_LOST = f"event: lost\ndata: {json.dumps({'error': LOST})}\n\n".encode()
_ALIVE = b"event: alive\ndata:\n\n"
_COMMENT = b":\n\n"


def for_watchers(state: State) -> State:
    """Gives the state that anyone may see, with no trace of the menu or the code for phones."""
    view, position = state["view"] | {"qr": []}, state["position"]
    if state["is_menu_open"]:
        view, position = view | {"question": None}, position | {"asking": None}
    return {"position": position, "view": view, "words": state["words"], "call": state["call"]}


def for_other_phones(state: State) -> State:
    """Leaves out a question that is only for whoever opened it, so that the other phones keep their keys."""
    if not state["is_question_private"]:
        return state
    return state | {"view": state["view"] | {"question": None, "qr": []}, "is_menu_open": False}


_CONTENTS: dict[str, Callable[[State], object]] = {
    "position": lambda state: for_watchers(state)["position"],
    "live": lambda state: render("live_score.html", **for_watchers(state)),
    "overlay": lambda state: render("overlay_score.html", **for_watchers(state)),
    "remote": lambda state: render("remote_keys.html", **for_other_phones(state)),
    "asker": lambda state: render("remote_keys.html", **state),
}


class Watching:
    def __init__(self, data: Path) -> None:
        self._names = PublicNames(data)
        self._events: dict[str, tuple[State, bytes]] = {}
        self._watchers = limits.Places(*limits.STREAMS)
        self._phones = limits.Places(limits.STREAMS_OF_A_PHONE, MOST_PHONES // 2)

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/", self._live),
            web.get("/overlay", self._overlay),
            web.get("/api/position", self._position),
            web.get("/api/events", self._stream, allow_head=False),
            web.get("/events/{page:live|overlay|remote}", self._stream, allow_head=False),
        ]

    async def _live(self, request: web.Request) -> web.Response:
        return page(request, "live.html")

    async def _overlay(self, request: web.Request) -> web.Response:
        return page(request, "overlay.html")

    async def _position(self, request: web.Request) -> web.Response:
        state = self._names.in_state(request.app[SITE].link.present_state())
        return web.json_response(for_watchers(state)["position"])

    async def _stream(self, request: web.Request) -> web.StreamResponse:
        site, kind = request.app[SITE], request.match_info.get("page", "position")
        is_private = kind == "remote" or site.settings.web.private == "everything"
        phone, transport = phone_of(request), request.transport
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        if transport is None:
            return response
        if phone:
            self._phones.take(phone.id, transport)
        else:
            self._watchers.take(request.remote or "", transport)
        response.force_close()
        with suppress(OSError):
            transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER)
            await response.prepare(request)
            sent = b""
            while not transport.is_closing():
                if is_private and not phone_of(request):
                    await response.write(b"event: unpaired\ndata:\n\n")
                    break
                if not transport.get_write_buffer_size():
                    state = site.link.state
                    is_asker = kind == "remote" and state and phone and state["asker"] == phone.id
                    event = self._event("asker" if is_asker else kind, state)
                    no_news = _COMMENT if kind == "position" else _ALIVE
                    await response.write(no_news if event == sent else event)
                    sent = event
                await site.link.news()
        return response

    def _event(self, kind: str, state: State | None) -> bytes:
        if state is None:
            return _LOST
        if kind not in self._events or self._events[kind][0] is not state:
            shown = state if kind in ("remote", "asker") else self._names.in_state(state)
            # JSON has no line breaks, so nothing in a name can end the event.
            self._events[kind] = state, f"data: {json.dumps(_CONTENTS[kind](shown))}\n\n".encode()
        return self._events[kind][1]
