"""The owner's pages for house settings and paired phones."""

import asyncio

from aiohttp import web

from scoreboard.app import paired_phones
from scoreboard.club import house_file
from scoreboard.model.house import House, house_of, offered_settings
from scoreboard.model.inputs import SetHouse
from scoreboard.snooker import UnreadableError
from scoreboard.snooker.text import read_name
from scoreboard.snooker.values import as_text
from scoreboard.web import phone_use
from scoreboard.web.site import SITE, Site, form_of, page, phone_id, redirect

routes = web.RouteTableDef()


@routes.get("/owner")
async def _contents(request: web.Request) -> web.Response:
    site = request.app[SITE]
    return page(
        request,
        "owner.html",
        has_camera=_has_camera(site),
        players=len(site.roster()),
        phones=len(paired_phones.ids(site.data)),
    )


def _has_camera(site: Site) -> bool:
    """Tells whether there is a camera. The simulator, which alone has an owner's link, has a pretend one."""
    return site.settings.camera.enabled or bool(site.owners_link)


@routes.get("/owner/house")
async def _house_form(request: web.Request) -> web.Response:
    problem = ""
    try:
        house = house_file.load(request.app[SITE].data)
    except (ValueError, OSError) as error:
        house, problem = House(), str(error)
    form = {key: as_text(value) for key, value in house._asdict().items()}
    settings = offered_settings(_has_camera(request.app[SITE]))
    return page(request, "house.html", form=form, settings=settings, problem=problem, status=200)


@routes.post("/owner/house")
async def _set_house(request: web.Request) -> web.Response:
    form = await form_of(request)
    try:
        problem = await request.app[SITE].link.change(SetHouse(0, house_of(form)))
    except UnreadableError as error:
        problem = error.reason
    if problem:
        settings = offered_settings(_has_camera(request.app[SITE]))
        return page(request, "house.html", form=form, settings=settings, problem=problem)
    return redirect("/owner/house?saved")


@routes.get("/owner/phones")
async def _phones(request: web.Request) -> web.Response:
    return _phones_page(request, "")


def _phones_page(request: web.Request, problem: str) -> web.Response:
    site = request.app[SITE]
    phones = [
        (phone, paired_phones.is_owner(site.data, phone), phone_use.in_words(site, phone))
        for phone in paired_phones.phones(site.data)
    ]
    return page(request, "phones.html", phones=phones, own=phone_id(request), problem=problem)


@routes.post("/owner/phones")
async def _change_phones(request: web.Request) -> web.Response:
    site, form = request.app[SITE], await form_of(request)
    try:
        if "rename" in form:
            await asyncio.to_thread(_rename, site, form["rename"], read_name(form.get("name", "")))
        else:
            others = [other for other in paired_phones.ids(site.data) if other != phone_id(request)]
            chosen = form.get("unpair", "")
            await asyncio.to_thread(_unpair, site, others if chosen == "others" else [chosen])
    except UnreadableError as error:
        return _phones_page(request, error.reason)
    except OSError:
        raise web.HTTPInsufficientStorage(text="The board's card is full or read-only") from None
    return redirect("/owner/phones?saved")


def _rename(site: Site, chosen: str, name: str) -> None:
    for phone in paired_phones.phones(site.data):
        if phone.id == chosen:
            paired_phones.save_name_and_use(site.data, phone._replace(name=name))


def _unpair(site: Site, chosen: list[str]) -> None:
    """Unpairs the phones, and ends the live code, with which they could come straight back."""
    paired_phones.revoke(site.data, chosen)
    if (state := site.link.state) and state["invitation"]:
        paired_phones.end_code(site.data, state["invitation"]["link"])
