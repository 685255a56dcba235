"""Follows when each paired phone was last used, so that the owner can tell them apart."""

import asyncio
import time
from contextlib import suppress

from aiohttp import web

from scoreboard.app import paired_phones
from scoreboard.app.paired_phones import Phone
from scoreboard.model.wording import count
from scoreboard.web.site import SITE, Site, phone_of


async def note(request: web.Request) -> None:
    """Notes a phone's request. Only the day is stored, so the card is written once a day for each phone."""
    site, now = request.app[SITE], time.monotonic()
    if (phone := phone_of(request)) is None:
        return
    was_used_at, site.last_used[phone.id] = site.last_used.get(phone.id), now
    if was_used_at is not None and was_used_at // 60 == now // 60:
        return
    if (date := site.date()) and phone.used != (day := f"{date:%Y-%m-%d}"):
        with suppress(OSError):
            await asyncio.to_thread(paired_phones.save_name_and_use, site.data, phone._replace(used=day))


def in_words(site: Site, phone: Phone) -> str:
    if phone.id not in site.last_used:
        day = phone.used or phone.date[:10]
        return f"Last used on {day}" if day else "Not used since the pages started"
    minutes = int(time.monotonic() - site.last_used[phone.id]) // 60
    for length, unit in ((24 * 60, "day"), (60, "hour"), (1, "minute")):
        if minutes >= length:
            return f"Last used {count(minutes // length, unit)} ago"
    return "Used just now"
