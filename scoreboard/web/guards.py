"""What every request passes through, in order: its `Host` and `Origin`, its rights, and its size."""

import asyncio
import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from scoreboard.config.settings import Web
from scoreboard.web import hotspot, limits, phone_use, rights, upkeep
from scoreboard.web.link import LOST, BoardLostError
from scoreboard.web.site import SITE, is_owner, page, phone_of, redirect

UPLOAD = "/owner/roster/upload"

_LARGE_FORMS = (UPLOAD, "/owner/competitions/new", "/owner/competitions/one")
_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'"


@web.middleware
async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    if answer := hotspot.answer_to_check(request):
        return answer
    try:
        _check_names(request)
    except web.HTTPError as error:
        # Another site may be reading this, so it gets no page with the table's name.
        return _closing(web.Response(status=error.status, text=error.text))
    try:
        if detour := _check_rights(request):
            return detour
        await _read_body(request)
        await phone_use.note(request)
        return await handler(request)
    except BoardLostError:
        return _refusal(request, 503, LOST)
    except web.HTTPError as error:
        return _refusal(request, error.status, error.text or error.reason)


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    # A club's own page may frame the score, but nobody may frame the buttons.
    policy = _POLICY if request.path in ("/", "/overlay") else f"{_POLICY}; frame-ancestors 'none'"
    response.headers.setdefault("Content-Security-Policy", policy)
    response.headers.setdefault("Cache-Control", "no-cache" if "ETag" in response.headers else "no-store")
    response.headers.update(
        {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin", "Server": "scoreboard"}
    )


def _check_names(request: web.Request) -> None:
    """Refuses a foreign `Host` or `Origin`, by which another site could reach the board from a browser."""
    host = request.headers.get("Host", "")
    if not _is_our_host(host, request.app[SITE].settings.web):
        raise web.HTTPMisdirectedRequest(
            text="The board does not go by that name. Use its address, or set [web] hostname in its config"
        )
    if request.headers.get("Origin", f"http://{host}").lower() != f"http://{host}".lower():
        raise web.HTTPForbidden(text="The board takes requests only from its own pages")


def _is_our_host(host: str, settings: Web) -> bool:
    machine = socket.gethostname().lower().partition(".")[0]
    names = {"localhost", settings.hostname, *(machine + end for end in ("", ".local", ".lan", ".home.arpa"))}
    try:
        name = (urlsplit(f"//{host}").hostname or "").removesuffix(".")
        return bool(name) and "@" not in host and (name in names or bool(ip_address(name)))
    except ValueError:
        return False


def _check_rights(request: web.Request) -> web.Response | None:
    """Refuses a request that lacks the rights, or redirects a browser to the form that gives them."""
    site, path = request.app[SITE], request.path
    who = rights.needed_for(request, site.settings.web.private)
    is_for_owner = who is rights.Who.OWNER
    if who is rights.Who.ANYONE or (is_owner(request) if is_for_owner else phone_of(request)):
        return None
    if request.method == "GET" and not _is_for_a_program(request):
        return redirect("/pin" if is_for_owner else f"/pair?next={path.split('/')[1] or 'live'}")
    if is_for_owner:
        raise web.HTTPForbidden(text="That needs the owner's PIN")
    raise web.HTTPUnauthorized(text="This phone is not paired")


async def _read_body(request: web.Request) -> None:
    """Reads the body within its limits, so that no page waits on a slow client or meets a bad form."""
    # The page for upkeep reads its own body, which is too large to hold.
    if not request.body_exists or (request.method, request.path) == ("POST", upkeep.PATH):
        return
    is_upload = request.path in _LARGE_FORMS
    most = limits.LARGEST_UPLOAD if is_upload else limits.LARGEST_BODY
    if request.content_length is None:
        raise web.HTTPLengthRequired(text="A request needs a Content-Length")
    if request.content_length > most:
        text = f"The file is over {most // 10**6} MB" if is_upload else f"The request is over {most:,} bytes"
        raise web.HTTPRequestEntityTooLarge(most, request.content_length, text=text)
    try:
        async with asyncio.timeout(limits.UPLOAD_SECONDS if is_upload else limits.BODY_SECONDS):
            await (request.read() if _is_for_a_program(request) else request.post())
    except TimeoutError:
        raise web.HTTPRequestTimeout(text="The request came too slowly") from None
    except web.HTTPError:
        raise
    except Exception:
        # The parsers raise errors of many kinds at a malformed body, and none is the board's fault.
        raise web.HTTPBadRequest(text="The form could not be read") from None


def _is_for_a_program(request: web.Request) -> bool:
    return request.path.startswith(("/api/", "/events/"))


def _refusal(request: web.Request, status: int, text: str) -> web.Response:
    if _is_for_a_program(request):
        response = web.json_response({"error": text}, status=status)
    else:
        response = page(request, "refusal.html", problem=text, status=status)
    return _closing(response) if request.can_read_body else response


def _closing(response: web.Response) -> web.Response:
    response.force_close()
    return response
