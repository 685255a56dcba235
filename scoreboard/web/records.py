"""Serves the download's pages under /records/, and the whole download as a zip.

Each page is drawn when it is asked for, by `LiveRecords`. That runs in one worker process, so its work and
its memory are never the board's or the streams'. The worker ends when nobody has asked for a while.
"""

import asyncio
import logging
import multiprocessing
import shutil
import zipfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, Any, TypeVar
from urllib.parse import quote

from aiohttp import web

from scoreboard.club import forgotten
from scoreboard.club.house_file import table_name
from scoreboard.link.client import has_unsaved_play
from scoreboard.link.upkeep import doctors_report
from scoreboard.records.live import LiveRecords
from scoreboard.records.parallel import run_in_background
from scoreboard.records.paths import FRONT_PAGE
from scoreboard.stick.config_copy import config_copy
from scoreboard.stick.destination import find_destination
from scoreboard.stick.export import export
from scoreboard.stick.folder import Folder
from scoreboard.web.site import SITE, is_owner, page, redirect

WAIT_SECONDS = 20.0
IDLE_SECONDS = 15 * 60.0
FORGETTING_SECONDS = 2.0

_PUBLIC = {".html": "text/html", ".csv": "text/csv", ".snk": "text/plain", ".txt": "text/plain"}
"""The journals, and the copies of the board's settings, are only in the owner's zip."""
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_SCRATCH = ".scratch"
_ANSWER = f"{_SCRATCH}/answer"
"""The worker leaves its answer in this file, since a zip or strokes.csv is too large for memory."""

log = logging.getLogger(__name__)

Done = TypeVar("Done")


class Records:
    """`folder` is private to this process and its worker."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._worker: ProcessPoolExecutor | None = None
        self._turn = asyncio.Lock()
        self._keeper: asyncio.Task[None] | None = None
        self._last_asked = 0.0
        self._decided_at = 0
        self._jobs: dict[tuple[Any, ...], asyncio.Task[Any]] = {}
        (folder / _SCRATCH).mkdir(exist_ok=True)

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/records", self._add_slash),
            web.get("/records/{path:.*}", self._file),
            web.get("/owner/download.zip", self._zip, allow_head=False),
        ]

    async def follow_forgetting(self, data: Path) -> None:
        """Empties the private folder whenever a member has been forgotten, since it holds a download."""
        while True:
            with suppress(OSError):
                decided_at = (data / forgotten.FILE).stat().st_mtime_ns
                if decided_at != self._decided_at:
                    async with self._turn:
                        self._stop_worker()
                        await asyncio.to_thread(_empty, self._folder)
                    self._decided_at = decided_at
            await asyncio.sleep(FORGETTING_SECONDS)

    async def _add_slash(self, request: web.Request) -> web.Response:
        return redirect("/records/")

    async def _file(self, request: web.Request) -> web.Response:
        site, path = request.app[SITE], request.match_info["path"] or FRONT_PAGE
        if kind := _PUBLIC.get(Path(path).suffix):
            title = table_name(site.data, site.settings)
            if (answer := await self.ask(_draw, site.data, path, title, not is_owner(request))) is None:
                return _not_ready(request)
            is_drawn, file = answer
            if is_drawn:
                headers = {"Content-Type": f"{kind}; charset=utf-8", "Content-Security-Policy": _POLICY}
                # aiohttp sends a file in pieces and closes it, but calls it an attachment unless told not to.
                return web.Response(body=file, headers=headers | {"Content-Disposition": "inline"})
            file.close()
        raise web.HTTPNotFound(text="The records have no such page")

    async def _zip(self, request: web.Request) -> web.Response:
        site = request.app[SITE]
        config = config_copy(site.settings) if site.config else b""
        if (
            answer := await self.ask(_make_zip, site.data, table_name(site.data, site.settings), config)
        ) is None:
            return _not_ready(request)
        folder, file = answer
        name = f"attachment; filename=scoreboard.zip; filename*=UTF-8''{quote(folder, safe='')}.zip"
        return web.Response(body=file, content_type="application/zip", headers={"Content-Disposition": name})

    async def ask(self, job: Callable[..., Done], *values: object) -> tuple[Done, IO[bytes]] | None:
        """Returns what the job returned and the file that it wrote, or `None` if it is taking long."""
        key = (job, *values)
        task = self._jobs.pop(key, None) or asyncio.create_task(self._run(job, values))
        if not (await asyncio.wait([task], timeout=WAIT_SECONDS))[0]:
            # The page tries again by itself, and then takes up this job where it left it.
            self._jobs[key] = task
            task.add_done_callback(
                lambda _: asyncio.get_running_loop().call_later(WAIT_SECONDS, self._jobs.pop, key, None)
            )
            return None
        try:
            answer: tuple[Done, IO[bytes]] = task.result()
        except OSError as error:
            raise web.HTTPInsufficientStorage(
                text=f"The records could not be made: {error.strerror}"
            ) from None
        except Exception:
            log.exception("The records could not be made")
            raise web.HTTPServiceUnavailable(
                text="The records could not be made. The board's log says why"
            ) from None
        return answer

    async def _run(self, job: Callable[..., Done], values: tuple[object, ...]) -> tuple[Done, IO[bytes]]:
        loop, answer = asyncio.get_running_loop(), self._folder / _ANSWER
        async with self._turn:
            if self._worker is None:
                self._worker = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), run_in_background)
            if self._keeper is None or self._keeper.done():
                self._keeper = asyncio.create_task(self._stop_when_idle())
            answer.touch()
            try:
                done = await loop.run_in_executor(self._worker, job, self._folder, *values)
                return done, answer.open("rb")
            except BrokenProcessPool:
                self._stop_worker()
                raise
            finally:
                answer.unlink(missing_ok=True)
                self._last_asked = loop.time()

    async def _stop_when_idle(self) -> None:
        """Ends the worker when it has been idle, or when the server stops and so cancels this task."""
        try:
            while self._turn.locked() or asyncio.get_running_loop().time() < self._last_asked + IDLE_SECONDS:
                await asyncio.sleep(IDLE_SECONDS / 10)
        finally:
            self._stop_worker()

    def _stop_worker(self) -> None:
        """Kills the worker, since nothing that it writes needs to be finished."""
        if self._worker:
            self._worker.shutdown(wait=False, cancel_futures=True)
            self._worker = None
            for process in multiprocessing.active_children():
                process.kill()


def _empty(folder: Path) -> None:
    for child in folder.iterdir():
        shutil.rmtree(child, ignore_errors=True)
    (folder / _SCRATCH).mkdir(exist_ok=True)


@cache
def _live_records(data: Path, folder: Path) -> LiveRecords:
    return LiveRecords(data, folder / _SCRATCH)


def _draw(folder: Path, data: Path, path: str, title: str, is_for_guest: bool) -> bool:
    return _live_records(data, folder).draw(path, title, folder / _ANSWER, is_for_guest)


def _make_zip(folder: Path, data: Path, board: str, config: bytes) -> str:
    """Brings a private download up to date and zips it. Returns the name of the board's folder."""
    with Folder.at(folder) as stick:
        name = find_destination(stick, board, data)
        for other in set(stick.names()) - {name, _SCRATCH}:
            shutil.rmtree(folder / other, ignore_errors=True)
        report, is_unsaved = doctors_report(), has_unsaved_play(data)
        name = export(
            data, stick, name, board, config=config, report=report, has_unsaved_play=is_unsaved
        ).folder
    with zipfile.ZipFile(folder / _ANSWER, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted((folder / name).rglob("*")):
            archive.write(path, path.relative_to(folder))
    return name


def _not_ready(request: web.Request) -> web.Response:
    problem = "The records are being brought up to date. This page will try again by itself"
    response = page(request, "refusal.html", problem=problem, status=503)
    response.headers.update({"Refresh": "3", "Retry-After": "3"})
    return response
