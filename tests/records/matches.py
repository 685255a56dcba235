"""Stored matches for the reports' tests, written through the real match store."""

import csv
import io
from datetime import datetime, timedelta

from scoreboard.journal.reader import journal_path, newest_number
from scoreboard.journal.store import MatchStore
from scoreboard.model.inputs import Amendment
from scoreboard.model.storage import Entry
from scoreboard.records.aliases import Aliases
from scoreboard.records.book import Book
from scoreboard.records.index import with_index
from scoreboard.snooker import Ball, First, Foul, Player, Pot, Step, Word, play, read_sheet, start
from scoreboard.snooker.figures import least_penalty
from scoreboard.snooker.miss import Route, rated_miss
from scoreboard.stick import restoring
from scoreboard.stick.backup import find_backup
from scoreboard.stick.destination import find_destination
from scoreboard.stick.export import export
from scoreboard.stick.folder import Folder

EVENING = datetime(2026, 3, 14, 19, 30)
STROKE_SECONDS = 20
TAGS = '[Rules "international"] [A "Ada"] [B "Ben"] [BestOf "3"]\n'
SHEET = TAGS + "- 1 7 1 5 1x2 6 - M4 replace 1 F7w free * 7 1 - concede=A Frame 2 1 7 - 1 2 concede=A"


def store(data, sheet=SHEET, date=EVENING):
    """Stores a sheet as the next match, and returns its journal's path."""
    return store_steps(data, *read_sheet(sheet), date)


def store_steps(data, rules, steps, date=EVENING):
    matches = MatchStore(data, rules, lambda now: date and date + timedelta(seconds=now), 0)
    matches.begin(rules, 0)
    for count, (call, position) in enumerate(steps, 1):
        striker = matches.head.position.striker
        verdict = ""
        if isinstance(call, Foul) and call.miss:
            verdict = str(rated_miss(Route.PART_BALL, rules.ratings[striker]))
        matches.enter(matches.head, [Entry(call, position, striker, verdict=verdict)], count * STROKE_SECONDS)
    assert matches.sync()
    matches.close()
    return journal_path(data, newest_number(data))


def undo(data, times=1):
    matches = MatchStore(data, read_sheet(TAGS).rules, lambda now: None, 0)
    for _ in range(times):
        assert matches.undo(0)
    assert matches.sync()
    matches.close()


def amend(data, number, date=EVENING + timedelta(days=7), **changes):
    matches = MatchStore(data, read_sheet(TAGS).rules, lambda now: date, 0)
    matches.amend(number, Amendment(**changes), 0)
    assert matches.sync()
    matches.close()


def club_steps(rules, frames, random, skill=0.5):
    """Whole frames as club players might play them, down to the last black."""
    position = start(rules)
    while not position.match_over and sum(position.frames) < frames:
        call = _club_call(rules, position, random, skill)
        position = play(rules, position, call)
        yield Step(call, position)


def _club_call(rules, position, random, skill):
    if position.winner is not None:
        return Word.NEXT_FRAME
    if position.is_tied:
        return First(Player.A)
    if Word.REPLACE in position.offers and random.random() < 0.6:
        return Word.REPLACE
    if random.random() < 0.05:
        is_miss = rules.miss != "off" and not position.is_last_black and random.random() < 0.4
        return Foul(least_penalty(rules, position), in_hand=random.random() < 0.3, miss=is_miss)
    if position.at_break or random.random() > (skill + 0.15 if position.potted else skill):
        return Word.NO_POT
    return Pot(position.ball_on or Ball(random.choice([2, 3, 4, 5, 5, 6, 6, 7, 7, 7])))


def garble(path, *rows):
    """Damages these lines, counting from 0."""
    lines = path.read_bytes().splitlines(keepends=True)
    for row in rows:
        lines[row] = lines[row].replace(b"{", b"?", 1)
    path.write_bytes(b"".join(lines))


def download(data, to, board="Snooker"):
    """Returns the board's folder, and the outcome."""
    to.mkdir(exist_ok=True)
    with Folder.at(to) as stick:
        name = find_destination(stick, board, data)
        outcome = export(data, stick, name, board)
        return to / outcome.folder, outcome


def restore(folder, data, board="", as_own=False):
    return restoring.restore(find_backup(folder), data, board, as_own)


def query(data, sql):
    """The rows of a query on an index that is up to date."""

    def job(index):
        index.refresh()
        return list(Book(index.db, "", Aliases()).rows(sql))

    return with_index(data, job)


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))


def contents(folder):
    """Every file that a person would see."""
    hidden = {".scoreboard", "cache", "progress"}
    files = (path for path in folder.rglob("*") if path.is_file() and hidden.isdisjoint(path.parts))
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}
