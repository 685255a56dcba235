"""The owner's page that takes a bundle, a config or a download's zip, and hands it to root with the PIN."""

import asyncio
import time
import zipfile
from contextlib import suppress
from pathlib import Path

from aiohttp import BodyPartReader, web

from scoreboard.app.owner_pin import OwnerPin
from scoreboard.config.load import ConfigError
from scoreboard.link.upkeep import ask_root
from scoreboard.model.inputs import UpkeepJob
from scoreboard.model.storage import PinError
from scoreboard.system import bundle, incoming, paths
from scoreboard.web import limits
from scoreboard.web.site import page, phone_id, redirect

PATH = "/owner/upkeep"
UPLOAD_SECONDS = 1800.0

_JOBS: dict[str, UpkeepJob] = {
    bundle.SUFFIX: "upgrade",
    ".zip": "restore",
    ".toml": "settings",
    ".txt": "settings",
}
_UNREADABLE = "The form could not be read"


class _RefusedError(Exception):
    """Says why nothing was handed to root."""


class Upkeep:
    def __init__(self, data: Path) -> None:
        self._data = data
        self._pin = OwnerPin(data, "upkeep", time.monotonic())
        self._turn = asyncio.Lock()

    def routes(self) -> list[web.RouteDef]:
        return [web.get(PATH, self._form), web.post(PATH, self._take_file)]

    async def _form(self, request: web.Request, problem: str = "") -> web.Response:
        outcome = ""
        with suppress(OSError):
            outcome = paths.OUTCOME.read_text(encoding="utf-8", errors="replace")
        version = bundle.installed_label(paths.CURRENT)
        return page(request, "upkeep.html", outcome=outcome.splitlines(), version=version, problem=problem)

    async def _take_file(self, request: web.Request) -> web.Response:
        if (size := request.content_length) is None:
            raise web.HTTPLengthRequired(text="A request needs a Content-Length")
        if size > (most := max(incoming.LARGEST.values())):
            raise web.HTTPRequestEntityTooLarge(most, size, text=f"The file is over {most // 10**6:,} MB")
        if self._turn.locked():
            raise web.HTTPConflict(text="Another file is on its way. Try again when it has arrived")
        try:
            async with self._turn:
                incoming.clear(self._data)
                with incoming.draft(self._data, size) as draft:
                    name, pin = await _receive(request, draft)
                    await asyncio.to_thread(self._hand_over, draft, name, pin, phone_id(request))
        except (_RefusedError, ConfigError, PinError) as error:
            return await self._form(request, str(error))
        except OSError as error:
            return await self._form(request, error.strerror or _UNREADABLE)
        return redirect(f"{PATH}?sent")

    def _hand_over(self, draft: Path, name: str, pin: str, phone: str) -> None:
        self._pin.check(pin, phone, time.monotonic())
        job = _job_for(draft, name)
        try:
            ask_root(job, incoming.keep(self._data, draft), pin)
        except OSError:
            incoming.clear(self._data)
            raise _RefusedError("Only a board that is installed as a service can do that") from None


async def _receive(request: web.Request, draft: Path) -> tuple[str, str]:
    """Writes the form's file as it comes, since it may not fit in memory. Returns its name, and the PIN."""
    name = pin = ""
    try:
        async with asyncio.timeout(UPLOAD_SECONDS):
            async for part in await request.multipart():
                if not isinstance(part, BodyPartReader):
                    raise _RefusedError(_UNREADABLE)
                if part.name == "pin":
                    pin = (await part.read_chunk(limits.LARGEST_BODY)).decode()
                elif part.name == "file":
                    name = part.filename or ""
                    with draft.open("wb") as file:
                        while not part.at_eof():
                            await asyncio.to_thread(file.write, await part.read_chunk(incoming.CHUNK))
    except TimeoutError:
        raise _RefusedError("The file came too slowly") from None
    except (OSError, _RefusedError):
        raise
    except Exception:
        # The parser raises errors of many kinds at a malformed body, and none is the board's fault.
        raise _RefusedError(_UNREADABLE) from None
    return name, pin


def _job_for(file: Path, name: str) -> UpkeepJob:
    """Tells the job from the file's name, and refuses a file that root would refuse."""
    if (job := _JOBS.get(Path(name).suffix.lower())) is None:
        raise _RefusedError("Choose a bundle, a config.toml, or the zip of a download")
    if job == "upgrade":
        try:
            bundle.check_for_this_board(file)
        except bundle.BundleError as error:
            raise _RefusedError(f"{name} {error}") from None
    elif job == "settings":
        with file.open("rb") as content:
            incoming.settings_in(content.read(incoming.LARGEST[job] + 1))
    elif not zipfile.is_zipfile(file):
        raise _RefusedError(f"{name} is cut short, or is not a zip")
    return job
