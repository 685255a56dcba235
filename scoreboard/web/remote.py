"""The remote: its taps, and its forms for names, a match, a team night and practice."""

import hashlib
import json
import re
import secrets

from aiohttp import web

from scoreboard.link.messages import AskWhatIsNext, StartMatch, Tap
from scoreboard.model.inputs import Key, Rename
from scoreboard.model.member import alphabetical
from scoreboard.snooker import Player, Side, UnreadableError
from scoreboard.snooker.match_settings import GAME, labelled_settings
from scoreboard.snooker.rules import GAMES, ROUTINES
from scoreboard.snooker.tags import tags_of
from scoreboard.web import match_form, night_form
from scoreboard.web.limits import Rate
from scoreboard.web.site import SITE, form_of, is_owner, names_to_offer, page, phone_id, redirect

TAPS = (200, 10)
"""The most from one phone, and in how many seconds."""
LONGEST_ID = 64
_ITEMS = ("end", "offer", "competitions")
LARGEST_BREAK = max(game.highest_break for game in GAMES.values())
NOT_SAVING = "NOT SAVING: that counted, but the board's card is failing, so a power cut would lose it"


class Remote:
    def __init__(self) -> None:
        self._taps = Rate(*TAPS)

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/remote", self._keys),
            web.post("/api/keys", self._tap),
            web.get("/remote/names", self._names_form),
            web.post("/remote/names", self._rename),
            web.get("/remote/{kind:match|night|practice}", self._match_form),
            web.post("/remote/{kind:match|night|practice}", self._start_match),
        ]

    async def _keys(self, request: web.Request) -> web.Response:
        return page(request, "remote.html", all_keys=list(Key.__members__))

    async def _tap(self, request: web.Request) -> web.Response:
        phone = self._counted_phone(request)
        refusal, state = await request.app[SITE].link.enter(_read_tap(phone, await request.read()))
        if refusal:
            raise web.HTTPConflict(text=refusal)
        if not state["is_saved"]:
            return web.json_response(state["position"] | {"error": NOT_SAVING}, status=507)
        return web.json_response(state["position"])

    async def _names_form(
        self, request: web.Request, typed: dict[str, str] | None = None, problem: str = ""
    ) -> web.Response:
        state, roster = request.app[SITE].link.present_state(), await names_to_offer(request)
        is_left, names = state["is_match_left"], state["position"]["names"]
        form = {seat.name: "" if is_left else name for seat, name in zip(Player, names, strict=False)}
        # After practice the board has one seat, and a new game needs two.
        form |= {"B": ""} if is_left else {}
        form |= typed or {}
        return page(request, "names.html", form=form, is_left=is_left, roster=roster, problem=problem)

    async def _rename(self, request: web.Request) -> web.Response:
        self._counted_phone(request)
        site, form = request.app[SITE], await form_of(request)
        state, is_for_old = site.link.present_state(), form.get("old") == "yes"
        try:
            match_form.settle_names(form, site.roster(), state["position"]["names"])
        except UnreadableError as error:
            return await self._names_form(request, form, error.reason)
        typed = [form[seat.name] for seat in Player if seat.name in form]
        if is_for_old:
            # That form starts empty, so an empty field keeps the name that the match has.
            typed = [new or old for new, old in zip(typed, state["position"]["names"], strict=False)]
        elif state["is_match_left"] and not any(typed[len(Side) :]):
            typed = typed[: len(Side)]
        try:
            names = tuple(match_form.spelt_as_in(site.roster(), name) for name in typed)
            problem = await site.link.change(Rename(0, names, is_for_old, is_owner(request)))
        except UnreadableError as error:
            problem = error.reason
        return await self._names_form(request, form, problem) if problem else redirect("/remote")

    async def _match_form(
        self, request: web.Request, typed: dict[str, str] | None = None, problem: str = ""
    ) -> web.Response:
        site, is_night = request.app[SITE], request.match_info["kind"] == "night"
        state, members = site.link.present_state(), await names_to_offer(request)
        position, offered = state["position"], await site.link.ask(AskWhatIsNext())
        form = typed or match_form.first_values(offered, is_night, "new" not in request.query)
        form.setdefault("Practice", state["tags"].get("Practice", ""))
        return page(
            request,
            "practice.html" if request.match_info["kind"] == "practice" else "match.html",
            form=form,
            form_id=secrets.token_urlsafe(9),
            is_night=is_night,
            night=state["view"]["night"] if form.get("Fixture") == state["tags"].get("Fixture") else None,
            results=night_form.RESULTS.items(),
            is_in_play=position["last"] is not None and position["winner"] is None,
            game=GAME,
            routines=ROUTINES,
            settings=labelled_settings(),
            roster=members,
            teams=sorted({member.team for member in members if member.team}, key=alphabetical),
            problem=problem,
        )

    async def _start_match(self, request: web.Request) -> web.Response:
        site, phone, form = request.app[SITE], self._counted_phone(request), await form_of(request)
        is_night, offered = request.match_info["kind"] == "night", await site.link.ask(AskWhatIsNext())
        try:
            rules = match_form.rules_of(form, site, is_night, offered)
            result = night_form.result_of(form) if is_night else None
            if request.match_info["kind"] == "practice":
                rules = match_form.with_routine(rules, form)
        except UnreadableError as error:
            return await self._match_form(request, form, error.reason)
        tags = tuple(tags_of(rules).items())
        # A form that is sent twice starts one match. If it was changed in between, it is another form.
        form_id = hashlib.sha256(json.dumps({"id": secrets.token_hex()} | form).encode()).hexdigest()
        refusal, _ = await site.link.enter(StartMatch(phone, form_id, tags, result))
        return await self._match_form(request, form, refusal) if refusal else redirect("/remote")

    def _counted_phone(self, request: web.Request) -> str:
        phone = phone_id(request)
        if self._taps.is_used_up(phone):
            raise web.HTTPTooManyRequests(text="Too many taps. Wait a few seconds")
        self._taps.add(phone)
        return phone


def _read_tap(phone: str, body: bytes) -> Tap:
    """Reads a tap from a request's body, and refuses any field that the board could not use."""
    try:
        given = json.loads(body)
        key = Key[given["key"].strip().upper()]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        keys = ", ".join(Key.__members__)
        raise web.HTTPBadRequest(text=f'Send JSON such as {{"key": "RED"}}. The keys are {keys}') from None
    tap_id, number, seen, asking, item = map(given.get, ("id", "number", "seen", "asking", "item"))
    if tap_id is not None and not (type(tap_id) in (str, int) and len(str(tap_id)) <= LONGEST_ID):
        raise web.HTTPBadRequest(text=f"An id is text of up to {LONGEST_ID} characters")
    if number is not None and not (type(number) is int and 0 < number <= LARGEST_BREAK):
        raise web.HTTPBadRequest(text=f"A break is a whole number from 1 to {LARGEST_BREAK}")
    if number is not None and key not in (Key.A, Key.B, Key.BREAK):
        raise web.HTTPBadRequest(text="A number goes with A, B or BREAK")
    if seen is not None and not (isinstance(seen, str) and re.fullmatch(r"[0-9a-f]{8}\.[0-9]{1,12}", seen)):
        raise web.HTTPBadRequest(text="The page is out of date. Load it again")
    if not isinstance(asking, str | None):
        raise web.HTTPBadRequest(text="asking is a question's name, or null")
    if item is not None and not (key is Key.MENU and (type(item) is int or item in _ITEMS)):
        raise web.HTTPBadRequest(text=f"An item goes with MENU, and is {', '.join(_ITEMS)} or a visit")
    return Tap(phone, key, number, seen, asking, None if tap_id is None else str(tap_id), item)
