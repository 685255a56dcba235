"""States who may use each route. A route that is not stated here is the owner's."""

from enum import Enum, auto

from aiohttp import web

from scoreboard.club import roster_csv
from scoreboard.config.settings import Private
from scoreboard.records import damage


class Who(Enum):
    ANYONE = auto()
    WATCHER = auto()
    """Anyone, unless the config keeps everything for paired phones."""
    READER = auto()
    """Anyone, unless the config keeps the records for paired phones."""
    PHONE = auto()
    OWNER = auto()


RULES = {
    "/static": Who.ANYONE,
    "/fonts": Who.ANYONE,
    "/pair": Who.ANYONE,
    "/p/{secret}": Who.ANYONE,
    "/pin": Who.ANYONE,
    "/": Who.WATCHER,
    "/overlay": Who.WATCHER,
    "/api/position": Who.WATCHER,
    "/api/events": Who.WATCHER,
    "/events/live": Who.WATCHER,
    "/events/overlay": Who.WATCHER,
    "/events/{page}": Who.PHONE,
    "/api/keys": Who.PHONE,
    "/remote": Who.PHONE,
    "/remote/names": Who.PHONE,
    "/remote/{kind}": Who.PHONE,
    "/records": Who.READER,
    "/records/{path}": Who.READER,
    f"/records/{roster_csv.FILE}": Who.OWNER,
    f"/records/{damage.FILE}": Who.OWNER,
    "/owner": Who.OWNER,
    "/owner/competitions": Who.OWNER,
    "/owner/competitions/delete": Who.OWNER,
    "/owner/competitions/new": Who.OWNER,
    "/owner/competitions/one": Who.OWNER,
    "/owner/camera": Who.OWNER,
    "/owner/camera/picture.jpg": Who.OWNER,
    "/owner/download.zip": Who.OWNER,
    "/owner/house": Who.OWNER,
    "/owner/phones": Who.OWNER,
    "/owner/results": Who.OWNER,
    "/owner/upkeep": Who.OWNER,
    "/owner/roster": Who.OWNER,
    "/owner/roster/before": Who.OWNER,
    "/owner/roster/confirm": Who.OWNER,
    "/owner/roster/forget": Who.OWNER,
    "/owner/roster/player": Who.OWNER,
    "/owner/roster/remove": Who.OWNER,
    "/owner/roster/upload": Who.OWNER,
}
"""By a route's pattern. A whole path outranks the pattern that it falls under."""


def needed_for(request: web.Request, private: Private) -> Who:
    """Returns `ANYONE`, `PHONE` or `OWNER`."""
    if (resource := request.match_info.route.resource) is None:
        # There is no such page, which anyone may be told.
        return Who.ANYONE
    who = RULES.get(request.path) or RULES.get(resource.canonical, Who.OWNER)
    if who is Who.WATCHER:
        return Who.PHONE if private == "everything" else Who.ANYONE
    if who is Who.READER:
        return Who.ANYONE if private == "nothing" else Who.PHONE
    return who
