"""An ageing card spoils what was synced long ago. Every stored file is then whole, or reported."""

import random
from datetime import datetime
from pathlib import Path

import pytest

from scoreboard.club import calendar, calibration, house_file, roster
from scoreboard.files import progress
from scoreboard.journal.check import check
from scoreboard.journal.reader import Journal, JournalError, journal_path
from scoreboard.model.house import House
from scoreboard.model.inputs import Roll
from scoreboard.model.member import Member
from scoreboard.snooker import Ball
from tests.journal.card import SPOILS, Card
from tests.table import Table, tags

DATA = Path("/data")
ROUNDS = 6
CLUB_FILES = (roster, calibration, house_file, calendar)


def club_card(monkeypatch):
    """A finished match, one put aside, one that UNDO took back and one in play, with all the club's files."""
    card = Card().insert(monkeypatch)
    table = Table(DATA, "international", A="Ada", B="Ben", BestOf=1)
    roster.save(DATA, [Member("Ada", 1650, 7), Member("Ben", 1400, 14)])
    calibration.save(DATA, {1: {Ball.RED: [Roll(((900, 500, 200, 100),))]}})
    house_file.save(DATA, House(brightness=60, miss_limit=3))
    calendar.Calendar(DATA).set_date(datetime(2027, 3, 1, 19, 30), table.now)
    table.play("RED BLACK RED PINK NEXT RED UNDO FOUL PINK NEXT MENU RED YELLOW")
    table.play(tags("american") + "NEXT RED BLUE drop:red NEXT")
    table.play(tags("american") + "RED UNDO UNDO")
    table.play(tags("international") + "RED BLACK " * 4 + "UNDO")
    card.sync_all()
    return card


def match(number):
    journal = Journal(journal_path(DATA, number)).load()
    return journal.is_void or (journal.rules, journal.played(), journal.unsettled)


def stored():
    """All that the card holds, with the error in place of anything that cannot be read."""
    readers = {journal_path(DATA, number).name: (match, number) for number in range(1, 5)}
    readers |= {module.FILE: (module.load, DATA) for module in CLUB_FILES}
    found = {}
    for name, (read, argument) in readers.items():
        try:
            found[name] = read(argument)
        except (ValueError, OSError, JournalError) as error:
            found[name] = error
    return found


def faults():
    return " ".join(finding.text for finding in check(DATA) if finding.is_damage)


@pytest.mark.parametrize("way", SPOILS)
def test_every_file_is_whole_or_reported(way, monkeypatch):
    sound = club_card(monkeypatch)
    before, paths = stored(), list(sound.files(DATA))
    assert not faults() and {path.name for path in paths} == {*before, progress.FILE}
    chance, reported = random.Random(way), 0
    for path in paths * ROUNDS:
        sound.after_cut(chance).insert(monkeypatch).spoil(path, way, chance)
        after, said = stored(), faults()
        changed = {name for name in before if after[name] != before[name]}
        assert changed <= {path.name}
        table = Table(DATA)
        notice = table.view.notice
        if path.name == progress.FILE:
            assert not said and not notice
        elif not changed or (path.name, way) == (calendar.FILE, "deleted"):
            # With no date file, the board says that the date is unknown.
            pass
        elif path.name == "000003.journal" and way == "deleted":
            assert before[path.name] is True, "only a void match may go unmentioned"
        elif path.suffix == ".journal":
            number = int(path.stem)
            is_shown = number == 4 or way in ("deleted", "zeroed end") or way.startswith("truncated")
            assert f"Match {number}" in notice or not is_shown
            table.play("NEXT RED").restart().play(tags("american") + "RED").restart().has(scores=[1, 0])
            assert all(path.name in text or f"Match {number}" in text for text in (said, faults()))
            reported += 1
        else:
            assert said and ("missing" in notice or isinstance(after[path.name], ValueError))
    assert reported >= ROUNDS
