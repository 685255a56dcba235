"""What the club sets up once in a while: the date, the roster and the pockets' calibration."""

from calendar import monthrange
from collections.abc import Sequence
from datetime import datetime

from scoreboard.inputs import Drop, Key
from scoreboard.member import Member
from scoreboard.referee.desk import Desk
from scoreboard.referee.dialog import Ask, Dialog, Refused, ask_key, keys_of, numbered
from scoreboard.referee.menu.pages import number
from scoreboard.referee.sensing.calibration import Guide
from scoreboard.referee.sensing.sensors import Eyes
from scoreboard.view import Question

FIRST_DATE = datetime(2026, 1, 1, 19)
LAST_YEAR = 2099
ROSTER_SECONDS = 120
CALIBRATION_SECONDS = 600


def set_date(desk: Desk) -> Dialog[bool]:
    last_known = desk.book.head.date
    known = desk.club.date(desk.now) or (datetime.fromisoformat(last_known) if last_known else FIRST_DATE)
    parts = [known.year, known.month, known.day, known.hour, known.minute]
    at = 0
    while 0 <= at < len(parts):
        ranges = (
            ("Year", FIRST_DATE.year, LAST_YEAR),
            ("Month", 1, 12),
            ("Day", 1, monthrange(parts[0], parts[1])[1]),
            ("Hour", 0, 23),
            ("Minute", 0, 59),
        )
        title, least, most = ranges[at]
        value = yield from number(desk, title, min(parts[at], most), least, most, (1, 5))
        if value is None:
            at -= 1
        else:
            parts[at] = value
            at += 1
    if at < 0:
        return False
    year, month, day, hour, minute = parts
    date = datetime(year, month, day, hour, minute)
    desk.club.set_date(date, desk.now)
    desk.reply = f"The date is {date:%Y-%m-%d, %H:%M}"
    return True


def confirm_roster(desk: Desk, members: tuple[Member, ...]) -> Dialog[None]:
    try:
        old = {member.name: member for member in desk.club.roster()}
    except (OSError, ValueError):
        old = {}
    new = sum(member.name not in old for member in members)
    changed = sum(old.get(member.name, member) != member for member in members)
    text = f"{new} new, {changed} changed, {len(old) - (len(members) - new)} dropped"
    title = f"Use the new roster of {len(members)} player{'s' * (len(members) != 1)}?"
    answers = numbered(["Use it", "Keep the old one"])
    key = yield from ask_key(Ask(Question("roster", title, answers, text), keys_of(answers), ROSTER_SECONDS))
    if key is not Key.RED:
        desk.reply = "The roster is as it was"
        return
    try:
        desk.club.set_roster(members)
    except OSError:
        raise Refused("The roster could not be saved: the old one stays") from None
    desk.reply = "The roster is updated"


def calibrate(desk: Desk, pockets: Sequence[int], eyes: Eyes) -> Dialog[bool]:
    guide = Guide(pockets)
    saved = guide.taught
    while not guide.is_done:
        event = yield Ask(guide.question, tuple(Key), CALIBRATION_SECONDS, takes_drops=True)
        if isinstance(event, Drop):
            desk.is_refused = not guide.drop(event.pocket, event.report.samples if event.report else ())
        elif isinstance(event, Key):
            desk.is_refused = not guide.press(event)
        if guide.taught != saved:
            try:
                eyes.teach(saved := guide.taught)
            except OSError:
                raise Refused("The calibration could not be saved") from None
    return True
