"""The owner's pages for the roster: one player at a time, or a whole file."""

import asyncio
import secrets
from collections.abc import Iterable
from pathlib import Path

from aiohttp import web

from scoreboard.club import roster
from scoreboard.club.roster_file import read_file, summary
from scoreboard.club.roster_upload import roster_from
from scoreboard.model.inputs import SetRoster
from scoreboard.model.member import Member, alphabetical, find_member, former_names, roster_changes
from scoreboard.snooker import UnreadableError
from scoreboard.snooker.match_settings import RATING, START
from scoreboard.snooker.text import read_name
from scoreboard.snooker.values import as_text
from scoreboard.web.guards import UPLOAD
from scoreboard.web.site import SITE, form_of, page, redirect

_NO_SUCH_PLAYER = "That player is not on the roster"


class RosterPages:
    def __init__(self) -> None:
        self._uploaded: dict[str, tuple[Member, ...]] = {}
        """The players last offered, by the token of the page that asks whether to use them."""
        self._editing = asyncio.Lock()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/owner/roster", self._list),
            web.get("/owner/roster/player", self._player_form),
            web.post("/owner/roster/player", self._save_player),
            web.get("/owner/roster/remove", self._ask_to_remove),
            web.post("/owner/roster/remove", self._remove),
            web.get("/owner/roster/before", self._offer_before),
            web.post(UPLOAD, self._upload),
            web.post("/owner/roster/confirm", self._confirm),
        ]

    async def _list(self, request: web.Request, problem: str = "") -> web.Response:
        try:
            members = roster.load(request.app[SITE].data)
        except (ValueError, OSError) as error:
            members, problem = (), problem or str(error)
        members = tuple(sorted(members, key=lambda member: alphabetical(member.name)))
        has_before = bool(roster.load_before(request.app[SITE].data))
        return page(request, "roster.html", members=members, has_before=has_before, problem=problem)

    async def _player_form(self, request: web.Request) -> web.Response:
        name = request.query.get("name", "")
        member = next((one for one in request.app[SITE].roster() if one.name == name), Member(""))
        form = {field: as_text(value) for field, value in member._asdict().items()}
        return page(request, "player.html", form=form | {"old": member.name, "was": "; ".join(member.was)})

    async def _save_player(self, request: web.Request) -> web.Response:
        site, form = request.app[SITE], await form_of(request)
        async with self._editing:
            try:
                problem = await site.link.change(SetRoster(0, _edited(site.data, form)))
            except UnreadableError as error:
                problem = error.reason
            except (ValueError, OSError) as error:
                problem = str(error)
        if problem:
            return page(request, "player.html", form=form, problem=problem)
        return redirect("/owner/roster?saved")

    async def _ask_to_remove(self, request: web.Request) -> web.Response:
        name = request.query.get("name", "")
        if name not in (member.name for member in request.app[SITE].roster()):
            return await self._list(request, _NO_SUCH_PLAYER)
        return page(request, "remove.html", name=name)

    async def _remove(self, request: web.Request) -> web.Response:
        site, name = request.app[SITE], (await form_of(request)).get("name")
        async with self._editing:
            members = site.roster()
            others = tuple(member for member in members if member.name != name)
            problem = _NO_SUCH_PLAYER if others == members else await site.link.change(SetRoster(0, others))
        return await self._list(request, problem) if problem else redirect("/owner/roster?saved")

    async def _offer_before(self, request: web.Request) -> web.Response:
        if not (members := roster.load_before(request.app[SITE].data)):
            return await self._list(request, roster.NONE_BEFORE)
        return self._offer(request, "Go back to the roster of", members, [])

    async def _upload(self, request: web.Request) -> web.Response:
        file = (await request.post()).get("file")
        if not isinstance(file, web.FileField):
            return await self._list(request, "Choose a file first")
        try:
            async with self._editing:
                reading = await asyncio.to_thread(read_file, file.file.read())
        except UnreadableError as error:
            return await self._list(request, f"{error}. The roster is unchanged")
        members = roster_from(reading, request.app[SITE].data)
        remarks = summary.in_full(reading, request.app[SITE].roster())
        return self._offer(request, "Use this roster of", members, remarks)

    def _offer(
        self, request: web.Request, heading: str, members: tuple[Member, ...], remarks: Iterable[str]
    ) -> web.Response:
        """Shows what these members would change, and asks whether to use them."""
        changes, token = roster_changes(request.app[SITE].roster(), members), secrets.token_urlsafe(9)
        self._uploaded = {token: members}
        return page(
            request,
            "upload.html",
            heading=heading,
            members=members,
            changes=changes,
            remarks=remarks,
            token=token,
        )

    async def _confirm(self, request: web.Request) -> web.Response:
        members = self._uploaded.get((await form_of(request)).get("token", ""))
        if members is None:
            return await self._list(request, "That upload has been forgotten. Choose the file again")
        if problem := await request.app[SITE].link.change(SetRoster(0, members)):
            return await self._list(request, problem)
        return redirect("/owner/roster?saved")


def _edited(data: Path, form: dict[str, str]) -> tuple[Member, ...]:
    """Adds or changes one player. A new name keeps the matches played under the old one."""
    members = roster.load(data)
    old = next((member for member in members if member.name == form.get("old")), None)
    others = tuple(member for member in members if member is not old)
    if not (name := read_name(form.get("name", ""))):
        raise UnreadableError("A player needs a name")
    if len(others) >= roster.MOST_PLAYERS:
        raise UnreadableError(f"A roster has at most {roster.MOST_PLAYERS:,} players")
    was = tuple(filter(None, map(read_name, form.get("was", "").split(";"))))
    for one in (name, *was):
        if other := find_member(others, one):
            raise UnreadableError(f"{other.name} is already on the roster under that name")
    # Somebody who comes back is the same member, with the names that he had.
    known = old or find_member(roster.load_left(data), name) or Member(name)
    kept = () if old and "was" in form else known.was
    member = known._replace(
        name=name,
        rating=RATING.read(form["rating"], "A rating") if form.get("rating") else None,
        handicap=START.read(form["handicap"], "A handicap") if form.get("handicap") else None,
        team=read_name(form.get("team", "")),
        was=former_names(name, (*kept, *was, known.name)),
        junior=form.get("junior") == "yes",
    )
    return tuple(member if one is old else one for one in members) if old else (*members, member)
