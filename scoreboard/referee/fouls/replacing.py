"""REPLACE: putting the balls back, with the reason for it and the three-miss warning."""

from dataclasses import replace

from scoreboard.referee.desk import Desk
from scoreboard.referee.dialog import Dialog, choose
from scoreboard.referee.fouls.amending import last_foul
from scoreboard.referee.fouls.verdicts import ruled
from scoreboard.snooker import Call, Foul, Word
from scoreboard.snooker.miss import DELIBERATE, Route
from scoreboard.storage import Entry


def replace_balls(desk: Desk) -> Dialog[None]:
    parent = desk.book.head
    entries: list[Entry] = []
    found = last_foul(desk)
    is_miss = True
    if found and _is_plain(desk, found[0]):
        parent = desk.book.entry(found[0].parent)
        if not (entries := (yield from _ask_why(desk, parent, *found))):
            return
        is_miss = isinstance(entries[0].call, Foul) and entries[0].call.miss
    # A deliberate miss after the warning has lost the frame, and leaves nothing to replace.
    if not entries or entries[-1].position.winner is None:
        entries += desk.played(entries[-1] if entries else parent, [Word.REPLACE])

    replaced = entries[-1]
    if is_miss and Word.WARN in replaced.position.offers:
        warns = replaced.route is Route.FULL_BALL
        if replaced.route is None:
            title = f"Is a full ball on for {desk.name(replaced.position.striker)}?"
            if (answer := (yield from choose("warn", title, "Yes: give the warning", "No"))) is None:
                return
            warns = answer == 1
        if warns:
            entries += desk.played(replaced, [Word.WARN])
    desk.enter(parent, entries)


def _is_plain(desk: Desk, foul: Entry) -> bool:
    """Whether this is a foul whose balls could go back, if the players give a reason."""
    is_open = desk.position.offender is not None and Word.REPLACE not in desk.position.offers
    return (
        is_open and desk.rules.replaces_before_stroke and isinstance(foul.call, Foul) and not foul.call.miss
    )


def _ask_why(desk: Desk, base: Entry, old: Entry, since: list[Call]) -> Dialog[list[Entry]]:
    """The amended foul and the calls that still stand after it. Empty if cancelled."""
    assert isinstance(old.call, Foul)
    early = ruled(desk, base, replace(old.call, before_stroke=True), old.route, None)
    may_be_miss = desk.rules.miss != "off" and not desk.rules.is_at_limit(early.position.misses + 1)
    labels = ("Foul before the stroke", "Deliberate miss" if may_be_miss else None)
    if (answer := (yield from choose("why", "Why do the balls go back?", *labels))) is None:
        return []
    entry = early if answer == 1 else ruled(desk, base, old.call, old.route, DELIBERATE)
    kept = [call for call in since if call is not Word.FREE and entry.position.winner is None]
    return [entry, *desk.played(entry, kept)]
