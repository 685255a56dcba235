"""Dialogs that a club seldom needs: the date, the roster, phones and the pockets' calibration."""

from calendar import monthrange
from datetime import datetime, timedelta

from scoreboard.menu.pages import pick
from scoreboard.model.inputs import Drop, Forget, ForgetOffer, Key, Press, RosterOffer, StickOffer
from scoreboard.model.member import roster_changes
from scoreboard.model.storage import Phones
from scoreboard.model.view import Question
from scoreboard.model.wording import count, sentences
from scoreboard.referee import changes
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Ask, Cancelled, Dialog, ask_key, numbered
from scoreboard.referee.notices import Refused
from scoreboard.referee.numbers import ask_number
from scoreboard.referee.sensing.calibration import Guide
from scoreboard.referee.sensing.sensors import Sensors

FIRST_DATE = datetime(2026, 1, 1, 19)
_PARTS = (("Year", 2026, 2099), ("Month", 1, 12), ("Day", 1, 0), ("Hour", 0, 23), ("Minute", 0, 59))
"""Each part of a date, with its least and most. The most for the day depends on the month."""
OPEN_CORRECTION = timedelta(days=1)
"""Anyone may correct a known date by this much. More could move closed matches into another season."""
PAIRING_SECONDS = 90
ROSTER_SECONDS = 120
CALIBRATION_SECONDS = 600


def set_date(ctx: Context) -> Dialog[None]:
    last_known = datetime.fromisoformat(ctx.head.date) if ctx.head.date else FIRST_DATE
    parts = list((ctx.club.date(ctx.deadlines.now) or last_known).timetuple()[: len(_PARTS)])
    at = 0
    while at < len(parts):
        title, least, most = _PARTS[at]
        most = most or monthrange(parts[0], parts[1])[1]
        try:
            parts[at] = yield from ask_number(ctx, title, min(parts[at], most), least, most)
            at += 1
        except Cancelled:
            if at == 0:
                raise
            at -= 1
    year, month, day, hour, minute = parts
    date = datetime(year, month, day, hour, minute)
    if (known := ctx.club.date(ctx.deadlines.now)) and abs(date - known) > OPEN_CORRECTION:
        yield from ctx.owner.ask_pin("move the date by over a day")
    ctx.club.set_date(date, ctx.deadlines.now)
    # The network's time outranks a keyed one, so the board says which it now has.
    ctx.reply.say(f"The date is {ctx.club.date(ctx.deadlines.now) or date:%Y-%m-%d, %H:%M}")


def confirm(ctx: Context, offer: RosterOffer | ForgetOffer | StickOffer) -> Dialog[None]:
    match offer:
        case RosterOffer():
            return confirm_roster(ctx, offer)
        case ForgetOffer():
            return _confirm_forgetting(ctx, offer.names)
        case StickOffer():
            return _allow_stick(ctx, offer)


def _is_agreed(title: str, text: str, yes: str, no: str) -> Dialog[bool]:
    question = Question("roster", title, numbered([yes, no]), text)
    ask = Ask(question, (Key.RED, Key.YELLOW, Key.UNDO), ROSTER_SECONDS, is_aside=True)
    return (yield from ask_key(ask)) is Key.RED


def _confirm_forgetting(ctx: Context, names: tuple[str, ...]) -> Dialog[None]:
    text = "Another table has erased this name"
    if (yield from _is_agreed(f"Forget {names[0]}?", text, "Forget for good", "Not now")):
        yield from ctx.owner.ask_pin("forget a member")
        changes.make(ctx, Forget(ctx.deadlines.now, names))


def _allow_stick(ctx: Context, offer: StickOffer) -> Dialog[None]:
    if offer.reason == "juniors":
        title, text, purpose = "Download to a new stick?", "It will have juniors' names", "download to it"
    else:
        title, text, purpose = "Is this the club's stick?", "It brings others' results", "accept the stick"
    is_allowed = False
    try:
        if (yield from _is_agreed(title, text, "Yes", "No")):
            yield from ctx.owner.ask_pin(purpose)
            is_allowed = True
    finally:
        ctx.club.answer_stick(offer.job, is_allowed)


def confirm_roster(ctx: Context, offer: RosterOffer, action: str = "Use the new roster") -> Dialog[None]:
    members = offer.members
    try:
        old = ctx.club.roster()
    except (OSError, ValueError):
        old = ()
    new, changed, dropped = preview = roster_changes(old, members)
    text = sentences(preview.counts, offer.remarks)
    lines = [*changed, *(f"Drops {line}" for line in dropped), *(f"Adds {line}" for line in new)]
    title = f"{action} of {count(len(members), 'player')}?"
    question = Question(
        "roster", title, numbered(["Use it", "Keep the present one", "Show the changes"]), text
    )
    ask = Ask(question, (Key.RED, Key.YELLOW, Key.GREEN, Key.UNDO), ROSTER_SECONDS, is_aside=True)
    while (key := (yield from ask_key(ask))) is Key.GREEN:
        yield from _show_changes(lines)
    if key is not Key.RED:
        ctx.reply.say("The roster is as it was")
        return
    yield from ctx.owner.ask_pin("replace the roster")
    try:
        ctx.club.set_roster(members)
    except OSError:
        raise Refused("The roster could not be saved: the old one stays") from None
    ctx.reply.say("The roster is updated")


def _show_changes(lines: list[str]) -> Dialog[None]:
    """Shows one change to a page, because a small panel has room for no more."""
    for number, line in enumerate(lines, 1):
        question = Question("roster", f"Change {number} of {len(lines)}", (), line, "NEXT more, UNDO back")
        if (
            yield from ask_key(Ask(question, (Key.NEXT, Key.UNDO), ROSTER_SECONDS, is_aside=True))
        ) is Key.UNDO:
            return


def go_back_to_roster(ctx: Context) -> Dialog[None]:
    if not (members := ctx.club.roster_before()):
        raise Refused("The board has had no other roster")
    return confirm_roster(ctx, RosterOffer(ctx.deadlines.now, members), "Go back to the roster")


def calibrate(ctx: Context, sensors: Sensors) -> Dialog[None]:
    guide = Guide(sensors.pockets)
    saved = guide.taught
    while not guide.is_done:
        event = yield Ask(guide.question, tuple(Key), CALIBRATION_SECONDS, takes_drops=True)
        if isinstance(event, Press | Drop) and not guide.take(event):
            ctx.reply.refuse("")
        if guide.taught != saved:
            try:
                sensors.teach(saved := guide.taught)
            except OSError:
                raise Refused("The calibration could not be saved") from None


def pair_phones(ctx: Context, phones: Phones) -> Dialog[None]:
    try:
        labels = ["Pair a phone", f"Unpair {count(phones.paired(), 'phone')}" if phones.paired() else None]
        if (yield from pick(ctx, "Phones", labels)) == 1:
            yield from ctx.owner.ask_pin("unpair the phones")
            phones.revoke_all()
            ctx.reply.say("No phone is paired now")
            return
        if ctx.owner.place:
            yield from ctx.owner.ask_pin("pair a phone away from the board")
        code, address, qr = phones.invite()
    except OSError as error:
        raise Refused(error.strerror or str(error)) from None
    question = Question("menu", f"Code {code}", text=address, keys="NEXT done")
    yield from ask_key(Ask(question, [Key.NEXT], PAIRING_SECONDS, is_menu=True, qr=qr))
