"""The owner's page for forgetting a member."""

import asyncio

from aiohttp import web

from scoreboard.club import forgotten
from scoreboard.journal.erasing import who_is
from scoreboard.model.inputs import Forget
from scoreboard.model.storage import NobodyError
from scoreboard.snooker.text import printable
from scoreboard.web.site import SITE, form_of, page, redirect

PATH = "/owner/roster/forget"

routes = web.RouteTableDef()


@routes.get(PATH)
async def _form(request: web.Request) -> web.Response:
    return _page(request, {"name": request.query.get("name", "")})


@routes.post(PATH)
async def _forget(request: web.Request) -> web.Response:
    site, form = request.app[SITE], await form_of(request)
    name = printable(form.get("name", ""))
    try:
        names = await asyncio.to_thread(who_is, site.data, name)
    except (NobodyError, ValueError) as error:
        return _page(request, form, problem=str(error))
    if form.get("sure") != "yes":
        return _page(request, form, names)
    problem = await site.link.change(Forget(0, (name,)))
    return _page(request, form, problem=problem) if problem else redirect(f"{PATH}?saved")


def _page(
    request: web.Request, form: dict[str, str], names: tuple[str, ...] = (), problem: str = ""
) -> web.Response:
    """Draws the page. With `names`, it asks whether to erase them."""
    site = request.app[SITE]
    decisions = forgotten.load_or_empty(site.data)
    return page(
        request,
        "forget.html",
        problem=problem,
        form=form,
        names=names,
        decisions=decisions,
        roster=site.roster(),
    )
