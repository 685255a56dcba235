"""The web process's end of the board's sockets."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from scoreboard.app.phones import HEARTBEAT, SOCKET
from scoreboard.devices import mailbox
from scoreboard.devices.messages import Asked

SILENCE = 2.5 * HEARTBEAT
RETRY = 0.5
LOST = "The board is not answering"

State = dict[str, Any]
"""What `app/phone_state.py` made."""


class BoardLostError(Exception):
    """Whatever was asked may or may not have been done."""


class Link:
    def __init__(self, data: Path) -> None:
        self.state: State | None = None
        """`None` while the board is lost."""
        self.changes = 0
        """It grows whenever the records may have changed."""
        self._data = data
        self._heard = asyncio.Event()
        # With one request at a time, no number of phones can put more than one input ahead of a key.
        self._turn = asyncio.Lock()

    def present_state(self) -> State:
        if self.state is None:
            raise BoardLostError
        return self.state

    async def news(self) -> None:
        """Waits until the board has been heard from or found lost, which takes a few seconds at most."""
        await self._heard.wait()

    async def watch(self, address: Callable[[], str]) -> None:
        """Keeps `state` up to date for ever. `address` is where phones can find the pages."""
        while True:
            with suppress(BoardLostError):
                async with self._connection() as exchange:
                    while True:
                        self._tell(await exchange({"watch": address()}))
            self._tell(None)
            await asyncio.sleep(RETRY)

    async def ask(self, message: dict[str, Any]) -> Any:
        async with self._turn:
            self.present_state()
            async with self._connection() as exchange:
                return await exchange(message)

    async def enter(self, message: dict[str, Any]) -> tuple[str, State]:
        """Returns the refusal, if any, and the state that followed. Whoever looks next sees that too."""
        reply = await self.ask(message)
        if self.state:
            self._tell(reply["state"])
        return reply["refusal"], reply["state"]

    async def change(self, event: Asked) -> str:
        """Returns the refusal, or nothing once the change is saved."""
        async with self._turn:
            self.present_state()
            refusal = await asyncio.to_thread(mailbox.ask, self._data, event)
        self.changes += 1
        if refusal is None:
            raise BoardLostError
        return refusal

    def _tell(self, state: State | None) -> None:
        is_overtaken = state and self.state and state["serial"] < self.state["serial"]
        if state != self.state and not is_overtaken:
            self.state = state
            self.changes += 1
        self._heard.set()
        self._heard.clear()

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[Callable[[object], Awaitable[Any]]]:
        if (board := mailbox.connect(self._data, SOCKET)) is None:
            raise BoardLostError
        reader, writer = await asyncio.open_unix_connection(sock=board, limit=mailbox.LONGEST_LINE)

        async def exchange(message: object) -> Any:
            try:
                writer.write(mailbox.line_of(message))
                async with asyncio.timeout(SILENCE):
                    return json.loads(await reader.readline())
            except (OSError, ValueError):
                raise BoardLostError from None

        try:
            yield exchange
        finally:
            writer.close()
