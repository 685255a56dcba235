"""The owner's pages for competitions: making one, giving it walkovers and results, and deleting it."""

import asyncio
import secrets
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlencode

from aiohttp import web

from scoreboard.club import competition_edits as edits
from scoreboard.club import competition_file, house_file
from scoreboard.club.competition_lists import read_results, result_of
from scoreboard.model.competition import BOXES, KIND, KNOCKOUT, LEAGUE, Competition, Format, in_words
from scoreboard.model.member import alphabetical
from scoreboard.records.aliases import aliases_of
from scoreboard.records.competition_pages import competition_path
from scoreboard.records.competitions import earlier_matches, on_offer
from scoreboard.snooker.match_settings import GAME
from scoreboard.snooker.text import read_name
from scoreboard.snooker.values import as_text
from scoreboard.web.records import Records
from scoreboard.web.site import SITE, Site, form_of, page, redirect

LIST = "/owner/competitions"

Found = TypeVar("Found")


class CompetitionPages:
    """The file is changed here, and not by the board, so that these pages work while that is stopped."""

    def __init__(self, records: Records) -> None:
        self._records = records

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get(LIST, self._list),
            web.get(f"{LIST}/new", self._new_form),
            web.post(f"{LIST}/new", self._make),
            web.get(f"{LIST}/one", self._one),
            web.post(f"{LIST}/one", self._change),
            web.get(f"{LIST}/delete", self._ask_to_delete),
            web.post(f"{LIST}/delete", self._delete),
        ]

    async def _from_index(self, job: Callable[[Path, Path, str], Found], data: Path, name: str) -> Found:
        """Runs a job in the records' worker, which alone opens the index, and waits for the answer."""
        answer = None
        while answer is None:
            answer = await self._records.ask(job, data, name)
        found, unused_file = answer
        unused_file.close()
        return found

    async def _list(self, request: web.Request, problem: str = "") -> web.Response:
        try:
            competitions = await asyncio.to_thread(competition_file.load, request.app[SITE].data)
        except (ValueError, OSError) as error:
            competitions, problem = (), _reason(error)
        rows = [(one.name, in_words(one)) for one in competitions]
        return page(request, "competitions.html", competitions=rows, kinds=KIND.labels, problem=problem)

    async def _new_form(
        self, request: web.Request, typed: dict[str, str] | None = None, problem: str = ""
    ) -> web.Response:
        site, kind = request.app[SITE], _kind(request)
        game = house_file.load_or_defaults(site.data).game or site.settings.board.game
        usual = Format(game, best_of=0, play_all=1) if kind == LEAGUE else Format(game)
        return page(
            request,
            "new_competition.html",
            kind=kind,
            label=KIND.show(kind),
            form=typed or _format_fields(usual),
            choices=_choices(site, kind),
            ticked=set((await request.post()).getall("entrant", [])),
            game=GAME,
            problem=problem,
        )

    async def _make(self, request: web.Request) -> web.Response:
        site, kind, form = request.app[SITE], _kind(request), await form_of(request)
        ticked = [name for name in (await request.post()).getall("entrant", []) if isinstance(name, str)]
        names = _choices(site, kind) if form.get("everyone") else ticked
        try:
            name = read_name(form.get("name", ""))
            earlier = await self._from_index(_earlier, site.data, name) if name else ()
            await asyncio.to_thread(_make, site.data, kind, form, names, earlier)
        except (ValueError, OSError) as error:
            return await self._new_form(request, form, _reason(error))
        return _saved(name)

    async def _one(
        self, request: web.Request, typed: dict[str, str] | None = None, problem: str = ""
    ) -> web.Response:
        data = request.app[SITE].data
        competition = await _named(request)
        if competition.kind != LEAGUE:
            competition = competition.renamed(aliases_of(data).current)
        ties = await self._from_index(_ties, data, competition.name) if competition.kind == KNOCKOUT else ()
        return page(
            request,
            "competition.html",
            competition=competition,
            about=in_words(competition),
            entrants=sorted(competition.entrants, key=alphabetical),
            ties=ties,
            draw=f"/records/{competition_path(competition.name)}",
            form=_format_fields(competition.format) | (typed or {}),
            form_id=secrets.token_hex(6),
            game=GAME,
            problem=problem,
        )

    async def _change(self, request: web.Request) -> web.Response:
        competition, form = await _named(request), await form_of(request)
        file = (await request.post()).get("file")
        content = file.file.read() if isinstance(file, web.FileField) else None
        try:
            await asyncio.to_thread(_change, request.app[SITE].data, competition, form, content)
        except (ValueError, OSError) as error:
            return await self._one(request, form, f"{_reason(error)}. Nothing is changed")
        return _saved(competition.name)

    async def _ask_to_delete(self, request: web.Request) -> web.Response:
        return page(request, "delete_competition.html", name=(await _named(request)).name)

    async def _delete(self, request: web.Request) -> web.Response:
        try:
            await asyncio.to_thread(edits.delete, request.app[SITE].data, (await _named(request)).name)
        except (ValueError, OSError) as error:
            return await self._list(request, _reason(error))
        return redirect(f"{LIST}?saved")


def _kind(request: web.Request) -> str:
    if (kind := request.query.get("kind", KNOCKOUT)) not in KIND.labels:
        raise web.HTTPNotFound(text="There is no such kind of competition")
    return kind


async def _named(request: web.Request) -> Competition:
    try:
        competitions = await asyncio.to_thread(competition_file.load, request.app[SITE].data)
        return edits.existing(competitions, request.query.get("name", ""))
    except (ValueError, OSError) as error:
        raise web.HTTPNotFound(text=_reason(error)) from None


def _saved(name: str) -> web.Response:
    return redirect(f"{LIST}/one?{urlencode({'name': name})}&saved")


def _reason(error: Exception) -> str:
    return "The board's card is full, read-only or failing" if isinstance(error, OSError) else str(error)


def _choices(site: Site, kind: str) -> list[str]:
    """Lists the roster's players or, for a league, its teams."""
    names = (member.team if kind == LEAGUE else member.name for member in site.roster())
    return sorted({name.casefold(): name for name in names if name}.values(), key=alphabetical)


def _ties(folder: Path, data: Path, name: str) -> tuple[tuple[str, str], ...]:
    """Returns a competition's open ties."""
    return next((offer.ties for offer in on_offer(data) if offer.competition.name == name), ())


def _earlier(folder: Path, data: Path, name: str) -> tuple[str, ...]:
    return earlier_matches(data, name)


def _format_fields(format: Format) -> dict[str, str]:
    length = "play_all" if format.play_all else "best_of"
    fields = {field: as_text(value or None) for field, value in format._asdict().items()}
    return fields | {"length": length, "frames": fields[length]}


def _format_of(form: dict[str, str]) -> Format:
    length = "play_all" if form.get("length") == "play_all" else "best_of"
    typed = form | {"best_of": "", "play_all": ""} | {length: form.get("frames") or "1"}
    return edits.changed_format(Format(GAME.read(form.get("game", ""), "The game")), typed)


def _make(data: Path, kind: str, form: dict[str, str], ticked: list[str], earlier: tuple[str, ...]) -> None:
    name = read_name(form.get("name", ""))
    if edits.find(competition_file.load_or_empty(data), name):
        raise ValueError(f"There is already a competition called {name}. Add the year, or delete that one")
    names = [*filter(None, map(read_name, [*ticked, *form.get("others", "").splitlines()]))]
    entrants = edits.drawn(data, kind, names, form.get("order") == "listed")
    boxes = BOXES.read(form.get("boxes") or "1", "The number of boxes")
    edits.set_up(data, Competition(name, kind, entrants, _format_of(form), boxes, earlier=earlier))


def _change(data: Path, competition: Competition, form: dict[str, str], file: bytes | None) -> None:
    entrant, action = edits.entrant_finder(data, competition), form.get("action")
    give = partial(edits.give, data, competition.name)
    if action == "walkover":
        give(edits.walkover(competition, entrant(form.get("home", "")), entrant(form.get("away", ""))))
    elif action == "result":
        give(result_of(form, entrant), read_name(form.get("id", "")))
    elif action == "take back":
        edits.take_back(data, competition.name, form.get("id", ""))
    elif action == "count earlier":
        edits.set_up(data, competition._replace(earlier=()))
    elif action == "format":
        edits.set_up(data, competition._replace(format=_format_of(form)))
    elif file is None:
        raise ValueError("Choose a file first")
    else:
        edits.set_up(data, competition, read_results(file, entrant)[0])
