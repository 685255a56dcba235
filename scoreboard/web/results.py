"""The owner's page for putting a result right."""

from aiohttp import web

from scoreboard.link.messages import ListMatches
from scoreboard.model.inputs import Amend, Amendment
from scoreboard.snooker import Player, Side, UnreadableError
from scoreboard.snooker.text import read_number
from scoreboard.web.match_form import spelt_as_in
from scoreboard.web.site import SITE, Site, form_of, page, redirect

routes = web.RouteTableDef()


@routes.get("/owner/results")
async def _results(request: web.Request) -> web.Response:
    return await _results_page(request, {}, "")


@routes.post("/owner/results")
async def _amend(request: web.Request) -> web.Response:
    site, form = request.app[SITE], await form_of(request)
    try:
        number = read_number(form.get("match", ""), "The match's number", 1, 999_999_999)
        problem = await site.link.change(Amend(0, number, _amendment_of(form, site), "page"))
    except UnreadableError as error:
        problem = error.reason
    if problem:
        return await _results_page(request, form, problem)
    return redirect(f"/owner/results?saved#match-{number}")


async def _results_page(request: web.Request, typed: dict[str, str], problem: str) -> web.Response:
    """Draws the recent results. `typed` is a form that was refused, which comes back open and as it was."""
    site = request.app[SITE]
    matches = (await site.link.ask(ListMatches()))["matches"]
    return page(request, "results.html", matches=matches, typed=typed, roster=site.roster(), problem=problem)


def _amendment_of(form: dict[str, str], site: Site) -> Amendment:
    """Takes the fields that differ from the form's hidden `was` fields."""
    roster = site.roster()
    changed = {name: value for name, value in form.items() if value != form.get(f"was-{name}", "")}
    players = {seat: spelt_as_in(roster, changed[seat.name]) for seat in Player if seat.name in changed}
    winners = []
    if form.get("winner") in Side.__members__:
        frame = read_number(form.get("frame", ""), "The frame", 1, 9999)
        winners.append((frame, _side_now(Side[form["winner"]], form, players)))
    counts = changed["counts"] == "yes" if changed.get("counts") else None
    return Amendment(tuple(players.items()), tuple(winners), counts)


def _side_now(chosen: Side, form: dict[str, str], players: dict[Player, str]) -> Side:
    """Follows a winner who was chosen by name, if the same form moves that name to the other side."""
    before = {seat: form.get(f"was-{seat.name}", "") for seat in Player}
    winners = {name.casefold() for seat, name in before.items() if name and seat.side is chosen}
    sides = {seat.side for seat, name in (before | players).items() if name.casefold() in winners}
    if len(sides) > 1:
        raise UnreadableError("That winner's players would be on both sides. Amend the names first")
    return sides.pop() if sides else chosen
