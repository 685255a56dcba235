"""Asks the owner about a bundle, a config or a download that a stick has brought."""

from collections.abc import Callable

from scoreboard.model.inputs import Key, UpkeepJob, UpkeepOffer
from scoreboard.model.view import Question
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Ask, Dialog, ask_key, numbered
from scoreboard.referee.notices import Refused

AskRoot = Callable[[UpkeepJob, str, str], None]
"""Hands root a job, its file's checksum and the PIN, without waiting. It raises `OSError` if it cannot."""

OFFER_SECONDS = 120
_PURPOSES = {"upgrade": "upgrade the board", "settings": "change the settings", "restore": "restore it"}


def confirm(ctx: Context, offer: UpkeepOffer, ask_root: AskRoot) -> Dialog[bool]:
    """Asks, and returns whether root was given the job."""
    question = Question("upkeep", offer.title, numbered(["Yes", "No"]), offer.text)
    key = yield from ask_key(Ask(question, (Key.RED, Key.YELLOW, Key.UNDO), OFFER_SECONDS, is_aside=True))
    if key is not Key.RED:
        ctx.reply.say("Nothing has changed")
        return False
    pin = yield from ctx.owner.take_pin(_PURPOSES[offer.job])
    try:
        ask_root(offer.job, offer.checksum, pin)
    except OSError:
        raise Refused("The board cannot do that now. Switch it off and on, and try again") from None
    return True
