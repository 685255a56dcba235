"""What every page shares: the settings, the link to the board, the templates, and who is asking."""

import hashlib
import time
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from aiohttp import web
from jinja2 import Environment, PackageLoader, StrictUndefined

from scoreboard.app import paired_phones
from scoreboard.club import roster
from scoreboard.club.calendar import Calendar
from scoreboard.club.house_file import table_name
from scoreboard.config.settings import Settings
from scoreboard.link.messages import ListMatches
from scoreboard.model.member import Member, alphabetical, name_key
from scoreboard.web.link import Link

COOKIE = "scoreboard-"
"""Each board adds its own ending, because a browser mixes the cookies of boards that share an address."""
MOST_COOKIES = 50


@dataclass
class Site:
    settings: Settings
    data: Path
    config: Path | None
    link: Link
    owners_link: str = ""
    """The simulator's secret, which pairs a browser as the owner's for as long as it runs."""
    last_used: dict[str, float] = field(default_factory=dict)
    """When each paired phone last asked for anything, by the monotonic clock."""

    def roster(self) -> tuple[Member, ...]:
        return roster.load_or_empty(self.data)

    def date(self) -> datetime | None:
        return Calendar(self.data).date(time.monotonic())


SITE = web.AppKey("site", Site)


def id_of(cookie: str) -> str:
    """Gives the id under which a phone is stored, from which its cookie cannot be worked out."""
    return hashlib.sha256(cookie.encode(errors="replace")).hexdigest()


def phone_of(request: web.Request) -> paired_phones.Phone | None:
    """Finds the paired phone that is asking. It is read each time, so that unpairing acts at once."""
    cookies = [value for name, value in request.cookies.items() if name.startswith(COOKIE)]
    found = (paired_phones.find(request.app[SITE].data, id_of(cookie)) for cookie in cookies[-MOST_COOKIES:])
    return next(filter(None, found), None)


def phone_id(request: web.Request) -> str:
    """Gives the asking phone's id, on a page that the guards keep for paired phones."""
    if (phone := phone_of(request)) is None:
        raise web.HTTPUnauthorized(text="This phone is not paired")
    return phone.id


def is_owner(request: web.Request) -> bool:
    phone = phone_of(request)
    return phone is not None and paired_phones.is_owner(request.app[SITE].data, phone)


async def names_to_offer(request: web.Request) -> tuple[Member, ...]:
    """Gives the roster to the owner. Anyone else gets only names that the latest results show anyway."""
    site = request.app[SITE]
    members = sorted(site.roster(), key=lambda member: alphabetical(member.name))
    if is_owner(request):
        return tuple(members)
    matches = (await site.link.ask(ListMatches()))["matches"]
    played = {name_key(name) for match in matches for name in match["names"].values()}
    return tuple(
        Member(member.name) for member in members if name_key(member.name) in played and not member.junior
    )


async def form_of(request: web.Request) -> dict[str, str]:
    """Reads the form's text fields."""
    return {name: value.strip() for name, value in (await request.post()).items() if isinstance(value, str)}


def page(
    request: web.Request, template: str, *, problem: str = "", status: int = 0, **values: Any
) -> web.Response:
    """Renders a page. One that has a `problem` gets the status 400, unless another is given."""
    site = request.app[SITE]
    table = table_name(site.data, site.settings)
    text = render(template, table=table, path=request.path, query=request.query, problem=problem, **values)
    return web.Response(
        body=text.encode(errors="replace"),
        status=status or (400 if problem else 200),
        content_type="text/html",
        charset="utf-8",
    )


def redirect(path: str) -> web.Response:
    return web.Response(status=303, headers={"Location": path})


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(values)


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader("scoreboard.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
