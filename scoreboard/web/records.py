"""The download's pages, and the whole download as a zip.

`scoreboard export` keeps a private folder up to date. It runs as a process of its own, one at a time
and only when somebody asks, so its work and memory are never the board's or the streams'.
"""

import asyncio
import logging
import os
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import IO
from urllib.parse import quote

from aiohttp import web

from scoreboard.web.site import SITE, Site, page, redirect

FRESH_SECONDS = 30.0
"""After this long the folder is made again, in case the records changed without the board's screen."""
WAIT_SECONDS = 20.0
INDEX = "index.html"

_PUBLIC = {".html": "text/html", ".csv": "text/csv", ".snk": "text/plain", ".txt": "text/plain"}
"""The journals, and the copies of the board's settings, are only in the owner's zip."""
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"

log = logging.getLogger(__name__)


class Records:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._table: Path | None = None
        """This board's own part of the folder."""
        self._changes = -1
        self._made_at = -inf
        self._export: asyncio.Task[None] | None = None
        self._writing = asyncio.Lock()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/records", self._add_slash),
            web.get("/records/{path:.*}", self._file),
            web.get("/owner/download.zip", self._zip, allow_head=False),
        ]

    async def _add_slash(self, request: web.Request) -> web.Response:
        return redirect("/records/")

    async def _file(self, request: web.Request) -> web.StreamResponse:
        if (table := await self._up_to_date(request.app[SITE])) is None:
            return _not_ready(request)
        with suppress(OSError, ValueError):
            path = (table / (request.match_info["path"] or INDEX)).resolve()
            if path.is_relative_to(table) and path.suffix in _PUBLIC and path.is_file():
                kind = f"{_PUBLIC[path.suffix]}; charset=utf-8"
                return web.FileResponse(
                    path, headers={"Content-Type": kind, "Content-Security-Policy": _POLICY}
                )
        raise web.HTTPNotFound(text="The records have no such page")

    async def _zip(self, request: web.Request) -> web.Response:
        if (table := await self._up_to_date(request.app[SITE])) is None:
            return _not_ready(request)
        async with self._writing:
            try:
                archive = await asyncio.to_thread(self._zipped)
            except OSError as error:
                raise web.HTTPInsufficientStorage(
                    text=f"The zip could not be made: {error.strerror}"
                ) from None
        name = f"attachment; filename=scoreboard.zip; filename*=UTF-8''{quote(table.name, safe='')}.zip"
        # aiohttp sends a file in pieces, and closes it afterwards.
        return web.Response(
            body=archive, content_type="application/zip", headers={"Content-Disposition": name}
        )

    def _zipped(self) -> IO[bytes]:
        file = tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for path in sorted(self._folder.rglob("*")):
                archive.write(path, path.relative_to(self._folder))
        file.seek(0)
        return file

    async def _up_to_date(self, site: Site) -> Path | None:
        """The table's folder, with all that was played before now. `None` if that is taking long."""
        changes, since = site.link.changes, time.monotonic() - FRESH_SECONDS
        try:
            async with asyncio.timeout(WAIT_SECONDS):
                while self._changes < changes or self._made_at < since:
                    if self._export is None or self._export.done():
                        self._export = asyncio.create_task(self._run_export(site))
                    await asyncio.shield(self._export)
        except TimeoutError:
            return None
        if self._table is None:
            raise web.HTTPServiceUnavailable(text="The records could not be made. The board's log says why")
        return self._table

    async def _run_export(self, site: Site) -> None:
        command = ["-m", "scoreboard", "export", f"--data={site.data}", f"--to={self._folder}"]
        if site.config:
            command.append(f"--config={site.config}")
        async with self._writing:
            changes, pipe = site.link.changes, asyncio.subprocess.PIPE
            process = await asyncio.create_subprocess_exec(
                sys.executable, *command, stdout=pipe, stderr=pipe, env=os.environ | {"PYTHONUTF8": "1"}
            )
            try:
                with suppress(OSError):
                    os.setpriority(os.PRIO_PROCESS, process.pid, 19)
                said, complaints = await process.communicate()
            finally:
                if process.returncode is None:
                    process.kill()
        # The command's first line names the page to open.
        said = said.partition(b"\n")[0]
        tables = [path for path in self._folder.iterdir() if os.fsencode(f"/{path.name}/{INDEX}") in said]
        if not tables:
            log.error("The export failed: %s", complaints.decode(errors="replace").strip())
        self._table = tables[0].resolve() if tables else None
        self._changes, self._made_at = changes, time.monotonic()


def _not_ready(request: web.Request) -> web.Response:
    problem = "The records are being brought up to date. This page will try again by itself"
    response = page(request, "refusal.html", problem=problem, status=503)
    response.headers.update({"Refresh": "3", "Retry-After": "3"})
    return response
