"""The web process, from start to stop."""

import asyncio
import logging
import multiprocessing
import os
import signal
import socket
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from aiohttp import web
from aiohttp.http import HttpProcessingError

import scoreboard
from scoreboard.config.settings import Settings
from scoreboard.web import camera, forgetting, guards, limits, owner, results
from scoreboard.web.competition_pages import CompetitionPages
from scoreboard.web.hotspot import listen_for_checks
from scoreboard.web.link import Link
from scoreboard.web.network import address_for_phones
from scoreboard.web.records import Records
from scoreboard.web.remote import Remote
from scoreboard.web.roster_pages import RosterPages
from scoreboard.web.sign_in import SignIn
from scoreboard.web.site import SITE, Site
from scoreboard.web.upkeep import Upkeep
from scoreboard.web.watching import Watching

PACKAGE = Path(scoreboard.__file__).parent
NICENESS = 10


def serve(
    listener: socket.socket, settings: Settings, data: Path, config: Path | None, owners_link: str = ""
) -> None:
    """Runs until a signal stops it. The board may start before or after, and may restart meanwhile."""
    # However busy the pages are, the board gets the processor first.
    os.nice(NICENESS)
    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)
    with ExitStack() as held:
        # systemd names a folder that outlasts a restart. Without one, the first export is made afresh.
        cache = os.environ.get("CACHE_DIRECTORY") or held.enter_context(
            TemporaryDirectory(prefix="scoreboard-")
        )
        asyncio.run(_run(listener, Site(settings, data, config, Link(data), owners_link), Path(cache)))


async def _run(listener: socket.socket, site: Site, cache: Path) -> None:
    loop, stopped = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, stopped.set)
    if simulator := multiprocessing.parent_process():
        loop.add_reader(simulator.sentinel, stopped.set)
    async with asyncio.TaskGroup() as tasks:
        watching = tasks.create_task(site.link.watch(lambda: address_for_phones(listener)))
        records = Records(cache)
        following = tasks.create_task(records.follow_forgetting(site.data))
        await site.link.news()
        async with _serving(listener, _application(site, records)):
            await stopped.wait()
        watching.cancel()
        following.cancel()


def _application(site: Site, records: Records) -> web.Application:
    app = web.Application(middlewares=[guards.guard], client_max_size=limits.LARGEST_UPLOAD)
    app[SITE] = site
    app.on_response_prepare.append(guards.add_headers)
    for_owner = (RosterPages(), CompetitionPages(records), Upkeep(site.data))
    for part in (Watching(site.data), SignIn(site.data), Remote(), *for_owner, records):
        app.add_routes(part.routes())
    app.add_routes([*camera.routes, *owner.routes, *results.routes, *forgetting.routes])
    app.router.add_static("/static/", PACKAGE / "web/static")
    app.router.add_static("/fonts/", PACKAGE / "screens/fonts")
    return app


@asynccontextmanager
async def _serving(listener: socket.socket, app: web.Application) -> AsyncIterator[None]:
    runner = web.AppRunner(
        app,
        access_log=None,
        # This also limits the wait for a request's headers, however slowly they trickle in.
        keepalive_timeout=limits.HEADER_SECONDS,
        lingering_time=limits.BODY_SECONDS,
        max_headers=limits.MOST_HEADERS,
        auto_decompress=False,
        shutdown_timeout=0.1,
    )
    await runner.setup()
    handlers = runner.server
    assert handlers
    servers = [
        await asyncio.get_running_loop().create_server(lambda: limits.Admission(handlers), sock=one)
        for one in filter(None, [listener, listen_for_checks(listener.getsockname()[1])])
    ]
    try:
        yield
    finally:
        for server in servers:
            server.close()
        await runner.cleanup()


def _is_our_fault(record: logging.LogRecord) -> bool:
    """Keeps malformed requests out of the log, which they could otherwise use to fill the card."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))
