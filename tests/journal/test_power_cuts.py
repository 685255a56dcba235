"""The real loop on a card that loses power at every write and sync."""

import random
from pathlib import Path

import pytest

from scoreboard.journal.reader import Journal, journal_numbers, journal_path
from scoreboard.model.inputs import Drop, Report
from tests.journal.card import Card
from tests.monkey import Monkey
from tests.table import Table, tags

DATA = Path("/data")
CUTS = 10_000
SHARDS = 4
MATCHES = [
    tags("american", Reds=1, BestOf=1),
    tags("international", Reds=1, BestOf=1),
    tags("six-red", Reds=1, PlayAll=1, Aggregate="yes", StartA=-7, Fixture="Cup"),
    tags("shoot-out", Reds=1, FrameClock=1),
]


def current(table):
    """The match in play, and how far its journal has got."""
    journal = table.board.matches._journal
    return journal and (journal.path, journal.good_size, table.board.matches.head)


class Watched(Table):
    """Remembers what the board had written when it last showed anything."""

    shown = None

    def show(self, view):
        if hasattr(self, "board"):
            self.shown = current(self)


def cut_a_match(seed, monkeypatch, syncs=True):
    """Plays a match, and returns what each cut would leave: (card, what was shown, what was being saved)."""
    chance = random.Random(seed)
    card = Card().insert(monkeypatch)
    card.syncs = syncs
    table = Watched(DATA)
    cuts = []

    def cut():
        cuts.append((card.after_cut(chance), table.shown, current(table)))

    card.on_change = cut
    table.play(MATCHES[seed % len(MATCHES)])
    monkey = Monkey(table, chance)
    for _ in range(80):
        monkey.act(restarts=False)
    return cuts


def recover(card, shown, saving, monkeypatch):
    card.insert(monkeypatch)
    chance, again = random.Random(repr(saving and saving[1])), []
    card.on_change = lambda: again.append(card.after_cut(chance))
    table = Table(DATA)
    if again:
        # The power goes once more, while the board is mending the damage.
        chance.choice(again).insert(monkeypatch)
        table = Table(DATA)
    assert not table.board.matches.damage
    if shown is None:
        return
    path, size, head = shown
    assert current(table), "the match is lost"
    assert current(table)[0] in (path, saving[0])
    journal = table.board.matches._journal if current(table)[0] == path else Journal(path).load()
    assert journal.good_size >= size and journal.entry(head.number) == head and not journal.damage
    assert not again or Journal(current(table)[0]).load().torn_size == 0
    if current(table)[:2] == (path, size):
        assert table.board.matches.head == head


@pytest.mark.parametrize("shard", range(SHARDS))
def test_every_entry_that_was_shown_is_recovered(shard, monkeypatch):
    count, seed, matches = 0, shard, 0
    while count < CUTS // SHARDS:
        cuts = cut_a_match(seed, monkeypatch)
        matches = max(matches, *journal_numbers(DATA))
        for cut in cuts:
            recover(*cut, monkeypatch)
        count, seed = count + len(cuts), seed + SHARDS + 1
    assert matches > 1, "no cut fell on the start of a second match"


def test_the_simulation_fails_without_the_sync(monkeypatch):
    cuts = cut_a_match(0, monkeypatch, syncs=False)
    with pytest.raises((AssertionError, FileNotFoundError)):
        for cut in cuts:
            recover(*cut, monkeypatch)


def test_a_drop_is_acknowledged_only_once_it_is_safe(monkeypatch):
    card = Card().insert(monkeypatch)
    cuts = []

    def acknowledge():
        cuts.extend(card.after_cut(random.Random(seed)) for seed in range(20))

    Table(DATA, "american").post(Drop, 4, report=Report(77, 5), acknowledge=acknowledge)
    assert cuts
    for cut in cuts:
        cut.insert(monkeypatch)
        assert Table(DATA).has(asking="ball").board.matches.marks == {4: (77, 5)}
        assert Journal(journal_path(DATA, 1)).load().unsettled
