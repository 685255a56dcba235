"""Gives a phone a cookie in exchange for the board's code, or the owner's PIN.

Wrong guesses are counted for each address and in all. Neither count can shut out someone who stands at
the board: the QR code always works, and a paired phone has guesses of its own at the PIN.
"""

import asyncio
import hmac
import secrets
import time
from pathlib import Path

from aiohttp import web

from scoreboard.app import paired_phones
from scoreboard.app.owner_pin import GUESSES, GUESSES_IN_ALL, OwnerPin, TooManyGuessesError
from scoreboard.model.storage import PinError
from scoreboard.snooker.rules import LONGEST_NAME
from scoreboard.snooker.text import printable
from scoreboard.web import local_name
from scoreboard.web.limits import Rate
from scoreboard.web.site import COOKIE, SITE, form_of, id_of, page, phone_of, redirect

GUESS_SECONDS = 900
COOKIE_SECONDS = 365 * 86400

_NEXT = {"live": "/", "overlay": "/overlay", "records": "/records/"}
_KINDS = ("iPhone", "iPad", "Android", "OBS", "Windows", "Macintosh", "Linux")
_NO_CODE = "That code has run out. Ask the board for a new one"


class SignIn:
    def __init__(self, data: Path) -> None:
        self._codes = Rate(GUESSES, GUESS_SECONDS)
        self._all_codes = Rate(GUESSES_IN_ALL, GUESS_SECONDS)
        self._pin = OwnerPin(data, "pages", time.monotonic())
        # Checking a PIN takes 8 MB, so one is checked at a time.
        self._checking = asyncio.Lock()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/pair", self._code_form),
            web.post("/pair", self._take_code),
            web.get("/p/{secret}", self._follow_link, allow_head=False),
            web.get("/pin", self._pin_form),
            web.post("/pin", self._take_pin),
        ]

    async def _code_form(self, request: web.Request) -> web.Response:
        return page(request, "pair.html")

    async def _take_code(self, request: web.Request) -> web.Response:
        if not (invitation := _invitation(request)):
            return page(request, "pair.html", problem=_NO_CODE, status=403)
        # The counts belong to one code, so a new code starts them afresh.
        code, link = invitation["code"], invitation["link"]
        guesser = f"{link} {request.remote}"
        typed = "".join(filter(str.isalnum, (await form_of(request)).get("code", "")))
        if self._codes.is_used_up(guesser) or self._all_codes.is_used_up(link):
            problem = "Too many wrong codes. Scan the QR code, or ask the board for a new code"
            return page(request, "pair.html", problem=problem, status=429)
        if not _is_same(typed, code):
            self._codes.add(guesser)
            self._all_codes.add(link)
            return page(request, "pair.html", problem="That is not the code on the board", status=403)
        return await _pair(request, _NEXT.get(request.query.get("next", ""), "/remote"))

    async def _follow_link(self, request: web.Request) -> web.Response:
        site, secret = request.app[SITE], request.match_info["secret"]
        if site.owners_link and _is_same(secret, site.owners_link):
            return await _pair(request, "/remote", is_owner=True)
        if phone_of(request):
            return redirect("/remote")
        if (invitation := _invitation(request)) and _is_same(secret, invitation["link"]):
            return local_name.detour(request) or await _pair(request, "/remote")
        return page(request, "pair.html", problem=_NO_CODE, status=403)

    async def _pin_form(self, request: web.Request, problem: str = "", status: int = 0) -> web.Response:
        return page(request, "pin.html", has_pin=self._pin.is_set(), problem=problem, status=status)

    async def _take_pin(self, request: web.Request) -> web.Response:
        phone, pin = phone_of(request), (await form_of(request)).get("pin", "")
        place, kind = (phone.id, "phones") if phone else (request.remote or "", "guests")
        try:
            async with self._checking:
                await asyncio.to_thread(self._pin.check, pin, place, time.monotonic(), kind)
        except TooManyGuessesError as error:
            advice = "" if phone else ", or pair this phone at the board first"
            return await self._pin_form(request, f"{error}{advice}", 429)
        except PinError as error:
            return await self._pin_form(request, str(error), 403)
        return await _pair(request, "/owner", is_owner=True)


def _invitation(request: web.Request) -> dict[str, str] | None:
    site = request.app[SITE]
    invitation = site.link.present_state()["invitation"]
    is_live = invitation and time.monotonic() < invitation["until"]
    return invitation if is_live and not paired_phones.is_code_ended(site.data, invitation["link"]) else None


def _is_same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


async def _pair(request: web.Request, then: str, is_owner: bool = False) -> web.Response:
    """Stores the phone and sends it on with a new cookie, which replaces any that it had."""
    site, old, cookie = request.app[SITE], phone_of(request), secrets.token_urlsafe(24)
    if old and not is_owner:
        return redirect(then)
    agent, date = request.headers.get("User-Agent", ""), site.date()
    kind = next((kind for kind in _KINDS if kind in agent), "Phone")
    name = old.name if old else printable((await form_of(request)).get("name", "")[:LONGEST_NAME])
    phone = paired_phones.Phone(
        id_of(cookie),
        kind,
        request.remote or "",
        f"{date:%Y-%m-%d %H:%M}" if date else "",
        paired_phones.pin_salt(site.data) if is_owner else None,
        name or paired_phones.unused_name(site.data, kind),
    )
    try:
        # This is not left to a thread, so that two phones which pair at once get the same name for it.
        cookie_name = COOKIE + paired_phones.cookie_suffix(site.data)
        await asyncio.to_thread(paired_phones.add, site.data, phone)
        await asyncio.to_thread(paired_phones.revoke, site.data, [old.id] if old else [])
    except OSError:
        raise web.HTTPInsufficientStorage(
            text="The board's card is full or read-only, so it cannot pair"
        ) from None
    site.last_used[phone.id] = time.monotonic()
    response = redirect(then)
    response.set_cookie(cookie_name, cookie, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax")
    return response
