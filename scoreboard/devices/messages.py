"""Inputs as JSON, for the socket.

Unknown keys are passed over, because during an upgrade the two ends are different releases.
The records are imported only where they are used, so that the board's start does not wait for them.
"""

from typing import Any

from scoreboard.model.inputs import Amend, Amendment, Notice, Rename, RosterOffer, SetHouse, SetRoster
from scoreboard.snooker import Player, Side, UnreadableError
from scoreboard.snooker.text import printable, read_name

LONGEST_NOTICE = 120

Asked = Amend | Rename | SetHouse | SetRoster
"""The inputs whose sender waits to hear whether they were refused."""


def write_input(event: Notice | RosterOffer | Asked) -> dict[str, Any]:
    match event:
        case Notice():
            return {"notice": event[1:]}
        case Rename():
            return {"rename": event.names}
        case SetHouse():
            return {"house": event.house._asdict()}
        case Amend():
            from scoreboard.journal.amendments import amendment_fields

            return {"amend": event.match, **amendment_fields(event.amendment)}
    from scoreboard.club.roster import details_of, rows_of

    rows, details = rows_of(event.members), details_of(event.members)
    if isinstance(event, SetRoster):
        return {"set_roster": rows, "details": details}
    return {"roster": rows, "details": details, "remarks": event.remarks}


def read_input(message: Any, at: float) -> Notice | RosterOffer | Asked:
    """Raises `ValueError` for anything that `write_input` would not write."""
    match message:
        case {"notice": [str(text), bool(is_bad), bool(is_progress)]}:
            return Notice(at, _short(text), is_bad, is_progress)
        case {"roster": [_, *_] as rows, **rest} if isinstance(remarks := rest.get("remarks", ""), str):
            from scoreboard.club.roster import members_of

            return RosterOffer(at, members_of(rows, rest.get("details")), _short(remarks))
        case {"set_roster": rows, **rest}:
            from scoreboard.club.roster import members_of

            return SetRoster(at, members_of(rows, rest.get("details")))
        case {"rename": [*names]} if all(isinstance(name, str) for name in names):
            try:
                return Rename(at, tuple(map(read_name, names)))
            except UnreadableError as error:
                raise ValueError(error.reason) from None
        case {"house": dict(fields)}:
            from scoreboard.club.house_file import house_of

            return SetHouse(at, house_of(fields))
        case {"amend": int(number), "players": dict(), "winners": dict(), "counts": None | bool()}:
            return Amend(at, number, _amendment(message))
    raise ValueError("The board does not know that message")


def _amendment(fields: dict[str, Any]) -> Amendment:
    from scoreboard.journal.amendments import read_amendment

    seats, names, sides = fields["players"], fields["players"].values(), fields["winners"].values()
    if (
        all(seat in Player.__members__ for seat in seats)
        and all(isinstance(name, str) for name in names)
        and all(side in list(Side.__members__) for side in sides)
    ):
        return read_amendment(fields)
    raise ValueError("That is not an amendment")


def _short(text: str) -> str:
    return printable(text[: 2 * LONGEST_NOTICE])[:LONGEST_NOTICE]
