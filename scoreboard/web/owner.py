"""The owner's pages for house settings, results and paired phones."""

import asyncio

from aiohttp import web

from scoreboard.app import paired_phones
from scoreboard.club import house_file
from scoreboard.link.messages import ListMatches
from scoreboard.model.house import HOUSE_SETTINGS, House, house_of
from scoreboard.model.inputs import Amend, Amendment, SetHouse
from scoreboard.snooker import Player, Side, UnreadableError
from scoreboard.snooker.text import read_number
from scoreboard.snooker.values import as_text
from scoreboard.web.match_form import spelt_as_in
from scoreboard.web.site import SITE, form_of, page, phone_id, redirect

routes = web.RouteTableDef()


@routes.get("/owner")
async def _contents(request: web.Request) -> web.Response:
    site = request.app[SITE]
    return page(request, "owner.html", players=len(site.roster()), phones=len(paired_phones.ids(site.data)))


@routes.get("/owner/house")
async def _house_form(request: web.Request) -> web.Response:
    problem = ""
    try:
        house = house_file.load(request.app[SITE].data)
    except (ValueError, OSError) as error:
        house, problem = House(), str(error)
    form = {key: as_text(value) for key, value in house._asdict().items()}
    return page(request, "house.html", form=form, settings=HOUSE_SETTINGS, problem=problem, status=200)


@routes.post("/owner/house")
async def _set_house(request: web.Request) -> web.Response:
    form = await form_of(request)
    try:
        problem = await request.app[SITE].link.change(SetHouse(0, house_of(form)))
    except UnreadableError as error:
        problem = error.reason
    if problem:
        return page(request, "house.html", form=form, settings=HOUSE_SETTINGS, problem=problem)
    return redirect("/owner/house?saved")


@routes.get("/owner/results")
async def _results(request: web.Request) -> web.Response:
    return await _results_page(request, "")


async def _results_page(request: web.Request, problem: str) -> web.Response:
    site = request.app[SITE]
    matches = (await site.link.ask(ListMatches()))["matches"]
    return page(request, "results.html", matches=matches, roster=site.roster(), problem=problem)


@routes.post("/owner/results")
async def _amend(request: web.Request) -> web.Response:
    """Amends a match with the fields that differ from the form's hidden `was` fields."""
    site, form = request.app[SITE], await form_of(request)
    changed = {name: value for name, value in form.items() if value != form.get(f"was-{name}", "")}
    try:
        players = [
            (seat, spelt_as_in(site.roster(), changed[seat.name])) for seat in Player if seat.name in changed
        ]
        winners = []
        if form.get("winner") in Side.__members__:
            winners.append((read_number(form.get("frame", ""), "The frame", 1, 9999), Side[form["winner"]]))
        counts = changed["counts"] == "yes" if changed.get("counts") else None
        number = read_number(form.get("match", ""), "The match's number", 1, 999_999_999)
        problem = await site.link.change(Amend(0, number, Amendment(tuple(players), tuple(winners), counts)))
    except UnreadableError as error:
        problem = error.reason
    return await _results_page(request, problem) if problem else redirect("/owner/results?saved")


@routes.get("/owner/phones")
async def _phones(request: web.Request) -> web.Response:
    data = request.app[SITE].data
    phones = [(phone, paired_phones.is_owner(data, phone)) for phone in paired_phones.phones(data)]
    return page(request, "phones.html", phones=phones, own=phone_id(request))


@routes.post("/owner/phones")
async def _unpair(request: web.Request) -> web.Response:
    data, chosen = request.app[SITE].data, (await form_of(request)).get("unpair", "")
    others = [other for other in paired_phones.ids(data) if other != phone_id(request)]
    try:
        await asyncio.to_thread(paired_phones.revoke, data, others if chosen == "others" else [chosen])
    except OSError:
        raise web.HTTPInsufficientStorage(text="The board's card is read-only, so nothing changed") from None
    return redirect("/owner/phones?saved")
