"""Matches travel among boards, cards and sticks in any order, and no result changes without a word.

Results are read with `Journal` alone, so the test shares none of the reasoning that it checks.
"""

import os
import re
from collections import Counter
from contextlib import contextmanager, suppress
from datetime import timedelta
from random import Random

import pytest

from scoreboard.journal.check import check
from scoreboard.journal.reader import Journal, journal_numbers
from scoreboard.journal.store import MatchStore
from scoreboard.model.inputs import Amendment
from scoreboard.model.storage import AmendmentError, ClosedError, Entry
from scoreboard.snooker import Concede, Player, Side, Word, play, read_sheet
from tests.records.matches import EVENING, download, restore

RULES = read_sheet('[Rules "international"] [A "Ada"] [B "Ben"] [BestOf "1"]').rules
STEPS = 60


def journals(folder, pattern="*.journal"):
    return [Journal(path).load() for path in sorted(folder.rglob(pattern))]


def calls(journal):
    return () if journal.is_void else tuple((one.call, one.date) for one in journal.played()[1:])


def amendments(journal):
    return {line.body for line in journal.amendments}


def result(journal):
    end = journal.entry(journal.head_number).position
    names = [line.fields["players"] for line in journal.amendments][-1:]
    return (end.frames, end.scores, names) if calls(journal) else None


def strokes(*folders):
    """Every call that any copy there has ever held. Each has a date of its own."""
    paths = [path for one in folders for kind in ("*.journal", "*.kept") for path in one.rglob(kind)]
    return {line for path in paths for line in path.read_bytes().splitlines() if b" call {" in line}


def standing(folder):
    """The matches by id. None may be there twice."""
    found = journals(folder)
    assert max(Counter(one.match_id for one in found).values(), default=1) == 1
    return {one.match_id: one for one in found}


class Snapshot:
    def __init__(self, journal):
        self.number, self.calls = int(journal.path.stem), calls(journal)
        self.result, self.amendments = result(journal), amendments(journal)
        self.is_over = journal.entry(journal.head_number).position.match_winner is not None
        self.is_void = journal.is_void


def snapshot(folder):
    return {name: Snapshot(journal) for name, journal in standing(folder).items()}


def on_screen(matches):
    shown = [name for name in matches if not matches[name].is_void]
    return max(shown, key=lambda name: matches[name].number, default=None)


class Club:
    def __init__(self, root, random):
        self.root, self.random, self.clock = root, random, 0
        self.names = ["Snooker", "Snooker", "Table 3"]
        self.cards = [self.folder() for _ in self.names]
        self.sticks = [self.folder() for _ in range(2)]
        self.said = []

    def folder(self):
        folder = self.root / str(len(os.listdir(self.root)))
        folder.mkdir()
        return folder

    def date(self, now):
        self.clock += 1
        return EVENING + timedelta(seconds=self.clock)

    @contextmanager
    def running(self, board):
        store = MatchStore(self.cards[board], RULES, self.date, 0)
        with suppress(ClosedError, AmendmentError):
            yield store
        assert store.sync()
        store.close()

    def play(self, board):
        with self.running(board) as store:
            for _ in range(self.random.randint(1, 4)):
                if not store.has_match or store.head.position.match_winner is not None:
                    store.begin(RULES, 0)
                before = store.head.position
                call = self.random.choice([Word.NO_POT, Word.NO_POT, Concede(self.random.choice(list(Side)))])
                store.enter(store.head, [Entry(call, play(RULES, before, call), before.striker)], 0)

    def begin(self, board):
        with self.running(board) as store:
            store.begin(RULES, 0)

    def undo(self, board):
        with self.running(board) as store:
            for _ in range(self.random.randint(1, 5)):
                store.undo(0)

    def rest(self, board):
        with self.running(board) as store:
            store.mark_idle(0, 0, closes=store.head.position.match_over)

    def amend(self, board):
        number = self.random.choice(journal_numbers(self.cards[board]) or [1])
        with self.running(board) as store:
            store.amend(number, Amendment(((Player.A, f"Player {self.clock}"),)), 0)

    def rename(self, board):
        self.names[board] = self.random.choice(["Snooker", "Table 2", "Table 3"])

    def new_card(self, board):
        self.cards[board] = self.folder()
        self.random.choice([self.begin, self.play, self.rest])(board)
        self.restore(board)

    def download(self, board):
        card, stick = self.cards[board], self.random.choice(self.sticks)
        before = strokes(stick), {body for one in journals(stick) if calls(one) for body in amendments(one)}
        undone = {
            line for one in journals(stick) if not calls(one) for line in one.path.read_bytes().splitlines()
        }
        folder, outcome = download(card, stick, self.names[board])
        assert outcome.problems == []
        assert strokes(stick) >= (before[0] - undone) | strokes(card)
        assert {body for one in journals(stick, "0*.[jk]*") for body in amendments(one)} >= before[1]
        assert {name: vars(one) for name, one in snapshot(folder).items()} == {
            name: vars(one) for name, one in snapshot(card).items()
        }

    def restore(self, board):
        """From any folder but All tables."""
        if not (folders := sorted(path for stick in self.sticks for path in stick.glob("[!A]*"))):
            return
        card, folder = self.cards[board], self.random.choice(folders)
        before, theirs, played = snapshot(card), snapshot(folder), strokes(card)
        undone = {
            line for one in journals(folder) if not calls(one) for line in one.path.read_bytes().splitlines()
        }
        restored = restore(folder, card, self.names[board], as_own=True)
        after, said = snapshot(card), "\n".join(restored.remarks)
        self.said += restored.remarks
        assert strokes(card) >= played | (strokes(folder) - undone)
        assert "missing" not in said and not list(check(card))
        assert after.keys() <= before.keys() | theirs.keys()
        assert restored.added == sum(name not in before for name in theirs if theirs[name].calls)
        for name, old in before.items():
            if old.calls:
                self.check_own(old, after[name], said)
        for name, copy in theirs.items():
            if copy.calls:
                assert after[name].amendments >= copy.amendments
                if len(after[name].calls) < len(copy.calls):
                    assert re.search(rf"Match {before[name].number}\b", said)
                if not any(one.calls for one in before.values()) and not before.keys() & theirs.keys():
                    assert after[name].number == copy.number
        shown = on_screen(before)
        if shown and shown not in theirs and before[shown].calls and not before[shown].is_over:
            assert on_screen(after) == shown
        self.check_twice_is_once(card, folder)

    def check_own(self, old, new, said):
        assert new.amendments >= old.amendments
        if new.result != old.result:
            assert f"Match {old.number} was " in said
        if new.number != old.number:
            assert f"It was match {old.number}, and is now {new.number}" in said

    def check_twice_is_once(self, card, folder):
        files = {path: path.read_bytes() for path in card.glob("matches/*")}
        assert restore(folder, card)[:2] == (0, 0)
        assert files == {path: path.read_bytes() for path in card.glob("matches/*")}


WEIGHTS = {
    "play": 6,
    "undo": 3,
    "begin": 1,
    "rest": 1,
    "amend": 3,
    "rename": 0.5,
    "new_card": 1.5,
    "download": 6,
    "restore": 6,
}


def travel(root, seed):
    random = Random(seed)
    club = Club(root, random)
    for step in random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS):
        getattr(club, step)(random.randrange(len(club.cards)))
    return club.said


@pytest.mark.parametrize("seed", [0, 1, 2, 10])
def test_no_result_vanishes_doubles_or_changes_without_a_word(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(os, "fsync", lambda file: None)
    assert travel(tmp_path, seed)
