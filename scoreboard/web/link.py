"""The web process's end of the board's socket."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from scoreboard.link.client import connect
from scoreboard.link.messages import (
    HEARTBEAT,
    LONGEST_LINE,
    Message,
    Reply,
    StartMatch,
    Tap,
    Watch,
    write_message,
)
from scoreboard.model.inputs import Change
from scoreboard.model.request import SLOWEST_SYNC

SILENCE = 2.5 * HEARTBEAT
RETRY = 0.5
LOST = "The board is not answering"

State = dict[str, Any]
"""The board's state, as `app/phone_state.py` made it."""


class BoardLostError(Exception):
    """The board did not answer. Whatever was asked may or may not have been done."""


class Link:
    """Keeps the board's latest state, and sends it the phones' messages one at a time."""

    def __init__(self, data: Path) -> None:
        self.state: State | None = None
        """It is `None` while the board is lost."""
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
        """Keeps `state` up to date for ever. `address` says where phones can find the pages."""
        while True:
            with suppress(BoardLostError):
                async with self._connection(SILENCE) as exchange:
                    serial = None
                    while True:
                        state = (await exchange(Watch(serial, address())))["state"]
                        serial = state["serial"]
                        self._keep(state)
            self._keep(None)
            await asyncio.sleep(RETRY)

    async def ask(self, message: Message, patience: float = SILENCE) -> Reply:
        """Sends a message, and returns the board's reply."""
        async with self._turn:
            self.present_state()
            async with self._connection(patience) as exchange:
                return await exchange(message)

    async def enter(self, message: Tap | StartMatch) -> tuple[str, State]:
        """Returns the refusal, if any, and the state that followed. The next page shows that state too."""
        reply = await self.ask(message)
        if self.state:
            self._keep(reply["state"])
        return reply["refusal"], reply["state"]

    async def change(self, change: Change) -> str:
        """Asks for a change, and returns the refusal, or "" once the change is saved."""
        try:
            return str((await self.ask(change, SLOWEST_SYNC))["refusal"])
        finally:
            self.changes += 1

    def _keep(self, state: State | None) -> None:
        is_overtaken = state and self.state and state["serial"] < self.state["serial"]
        if state != self.state and not is_overtaken:
            self.state = state
            self.changes += 1
        self._heard.set()
        self._heard.clear()

    @asynccontextmanager
    async def _connection(self, patience: float) -> AsyncIterator[Callable[[Message], Awaitable[Reply]]]:
        if (board := connect(self._data)) is None:
            raise BoardLostError
        reader, writer = await asyncio.open_unix_connection(sock=board, limit=LONGEST_LINE)

        async def exchange(message: Message) -> Any:
            try:
                writer.write(write_message(message))
                async with asyncio.timeout(patience):
                    return json.loads(await reader.readline())
            except (OSError, ValueError):
                raise BoardLostError from None

        try:
            yield exchange
        finally:
            writer.close()
