"""Lists the messages that the board takes, and turns them into lines of JSON and back.

A message is a named tuple, and its line is the class's name followed by its fields. The fields are read
back by their annotations, so a new message needs only to be named in `News`, `Change` or `FromPages`.
Each message gets one line in reply: a JSON object, whose "refusal" is empty if all went well.
"""

import json
import time
from contextlib import suppress
from enum import Enum
from functools import cache
from types import UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from scoreboard.club import roster
from scoreboard.geometry.layout import Layout
from scoreboard.model.evidence import check_route
from scoreboard.model.house import house_of
from scoreboard.model.inputs import (
    CameraState,
    Change,
    Forget,
    ForgetOffer,
    FromCamera,
    Key,
    Notice,
    Offer,
    Rename,
    RosterOffer,
    Seen,
    SetHouse,
    SetRoster,
    UpkeepOffer,
)
from scoreboard.model.typed_results import TypedResult
from scoreboard.snooker import UnreadableError
from scoreboard.snooker.text import printable, read_name

LONGEST_LINE = 6_000_000
"""In bytes. It is room for the largest roster."""
LONGEST_NOTICE = 120
HEARTBEAT = 2.0
"""The longest wait for the reply to a `Watch`, so that a longer silence means that the board is lost."""


class Watch(NamedTuple):
    """Asks for the board's state, as soon as it differs from the one with this serial number."""

    serial: int | None
    address: str
    """Where phones can find the pages."""


class Tap(NamedTuple):
    """A button that was tapped on a phone."""

    phone: str
    key: Key
    number: int | None = None
    """A whole break, with a side key or BREAK."""
    seen: str | None = None
    """`Taps.mark`, as it was on the phone's page."""
    asking: str | None = None
    """From a program, which has no mark: the name of the question that it saw."""
    id: str | None = None
    """A tap that is sent again with the same id counts once."""
    item: Literal["end", "offer", "competitions"] | int | None = None
    """With MENU, the item that it goes straight to, as in `Shortcut`."""


class StartMatch(NamedTuple):
    """Starts a match from a phone's form. A form that is sent again with the same id counts once."""

    phone: str
    id: str
    tags: tuple[tuple[str, str], ...]
    result: TypedResult | None = None


class AskWhatIsNext(NamedTuple):
    """Asks for the settings that the menu would offer: for a new match, and for each night that can go on."""


class ListMatches(NamedTuple):
    """Asks for the latest matches, for the owner to amend."""


class AskStatus(NamedTuple):
    """Asks whether the board `is_saved`, and for the owner's `stick_answer`."""


News = Notice | Offer | FromCamera
"""Inputs that are answered as soon as they are queued. A `Change` is answered only once it is saved."""
FromPages = Watch | Tap | StartMatch | AskWhatIsNext | ListMatches
"""What `app/phones.py` answers."""
Message = News | Change | FromPages | AskStatus
Reply = dict[str, Any]

_KINDS = {kind.__name__: kind for kind in get_args(Message)}


def write_message(message: Message) -> bytes:
    return json_line([type(message).__name__, *message])


def json_line(value: object) -> bytes:
    text = json.dumps(value, ensure_ascii=False, default=_as_json)
    return f"{text}\n".encode(errors="replace")


def _as_json(value: Layout | Enum) -> object:
    return value.to_json() if isinstance(value, Layout) else value.value


def read_message(line: bytes) -> Message:
    """Reads a line that `write_message` wrote, and raises `ValueError` for any other.

    An input is stamped with the time at which it arrived, whatever time its sender gave.
    """
    match json.loads(line):
        case [str(name), *fields] if name in _KINDS:
            message = _read_as(_KINDS[name], fields)
            return _checked(message._replace(at=time.monotonic()) if "at" in message._fields else message)
    raise ValueError("The board does not know that message")


def _read_as(kind: Any, value: Any) -> Any:
    """Turns a JSON value into the annotated type, or raises `ValueError` if it does not fit."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        for part in parts:
            with suppress(ValueError):
                return _read_as(part, value)
    elif origin is Literal:
        if value in parts:
            return value
    elif origin is tuple:
        if isinstance(value, list):
            kinds = parts[:1] * len(value) if ... in parts else parts
            return tuple(_read_as(part, item) for part, item in zip(kinds, value, strict=True))
    elif kind is Layout:
        return Layout.from_json(value)
    elif issubclass(kind, tuple):
        return kind(*_read_as(_fields_of(kind), value))
    elif issubclass(kind, Enum):
        return kind(value)
    elif type(value) is kind or (kind is float and type(value) is int):
        return value
    raise ValueError("A field of the message has the wrong type")


@cache
def _fields_of(kind: type) -> Any:
    """Gives a named tuple's annotations as the type of a plain tuple, such as `tuple[float, str]`."""
    return tuple.__class_getitem__(tuple(get_type_hints(kind).values()))


def _checked(message: Message) -> Message:
    """Makes text fit for the screen, and raises `ValueError` for values that the board could not store."""
    if isinstance(message, RosterOffer | SetRoster):
        roster.check(message.members)
    if isinstance(message, Forget | ForgetOffer) and not (message.names and all(message.names)):
        raise ValueError("A name is missing")
    match message:
        case Notice():
            return message._replace(text=_short(message.text))
        case RosterOffer():
            if not message.members:
                raise ValueError("The roster is empty")
            return message._replace(remarks=_short(message.remarks))
        case CameraState():
            return message._replace(trouble=_short(message.trouble))
        case Seen():
            for found in message.survey.findings:
                check_route(found.way.route, message.survey.layout.table)
        case UpkeepOffer():
            return message._replace(title=_short(message.title), text=_short(message.text))
        case SetHouse():
            return message._replace(house=house_of(message.house._asdict()))
        case Rename() | Forget() | ForgetOffer():
            try:
                return message._replace(names=tuple(map(read_name, message.names)))
            except UnreadableError as error:
                raise ValueError(error.reason) from None
    return message


def _short(text: str) -> str:
    return printable(text[: 2 * LONGEST_NOTICE])[:LONGEST_NOTICE]
