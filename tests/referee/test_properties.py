"""Any keys and drops, in any order and at any pace."""

import random

import pytest

from scoreboard.journal.reader import Journal, journal_numbers, journal_path
from scoreboard.model.inputs import Drop, Key, Press
from scoreboard.referee.view_builder import ViewBuilder
from scoreboard.snooker import Ball, legal_calls, play, remaining, start
from scoreboard.snooker.table import COLOURS
from tests.monkey import Monkey

STANDING = (None, "first", "time", "won")
"""With these, UNDO has no question to cancel."""
MATCHES = [
    ("american", {"Reds": 3, "BestOf": 3}),
    ("american", {"Reds": 2, "ColourAfterLastRed": "no", "A2": "Cy", "B2": "Di"}),
    ("international", {"Reds": 3, "RatingA": 1800, "StartB": 7}),
    ("international", {"Reds": 2, "Miss": "called", "MissLimit": 3, "A2": "Cy", "B2": "Di"}),
    ("international", {"Reds": 1, "Miss": "off", "BestOf": 1}),
    ("six-red", {"PlayAll": 2, "Aggregate": "yes", "StartA": -15, "A2": "Cy", "B2": "Di"}),
    ("shoot-out", {"Reds": 2, "FrameClock": 2}),
    ("international", {"Reds": 2, "PlayAll": 12, "ShotClock": 8, "Fixture": "Cup", "TeamA": "Crown"}),
]


@pytest.fixture(params=range(16))
def monkey(request, open_table, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    rules, others = MATCHES[request.param % len(MATCHES)]
    return Monkey(open_table(rules, **others), random.Random(request.param))


def test_any_inputs_leave_a_valid_position(monkey):
    table = monkey.table
    for _ in range(500):
        monkey.act()
        rules, position = table.board.matches.rules, table.board.matches.head.position
        assert 0 <= position.reds <= rules.reds
        assert position.colours == COLOURS or not (position.reds or position.on_colour)
        assert Ball.BLACK in position.colours or position.winner is not None
        assert min(position.scores) >= min(0, *rules.starts) and remaining(rules, position) <= 155
        assert position.break_points <= max(position.high_breaks)
        assert sum(position.frames) == position.frame - (position.winner is None)
        assert position.match_over or legal_calls(rules, position)
        assert len(table.view.question.answers if table.view.question else ()) <= 7
        ctx = table.board.referee._ctx
        fresh = ViewBuilder(ctx).view(ctx.dialogs.shown(ctx.head), None)
        assert not fresh.frame_over or fresh.results[-1].winner is fresh.winner
        assert (table.view.entries, table.view.results) == (fresh.entries, fresh.results)
        if table.view.question is None:
            assert not table.board.matches.unsettled
    for number in journal_numbers(table.data):
        journal = Journal(journal_path(table.data, number)).load()
        position = start(journal.rules)
        for entry in journal.played()[1:]:
            assert (position := play(journal.rules, position, entry.call)) == entry.position


def test_undo_restores_exactly_the_position_before(monkey):
    table = monkey.table
    trail = [(table.board.matches.rules, table.board.matches.head)]
    for _ in range(300):
        key = monkey.key()
        if key.value >= Key.MENU.value or (key is Key.UNDO and table.state["asking"] in STANDING):
            continue
        # Too quick for any question to time out, so that each entry is seen.
        table.post(Press, key, gap=monkey.chance.choice([0.5, 4]))
        if table.board.matches.head != trail[-1][1]:
            trail.append((table.board.matches.rules, table.board.matches.head))
    assert len(trail) > 30
    while table.state["asking"] not in STANDING and table.state["asking"] != "break":
        table.post(Press, Key.UNDO)
    for rules, entry in reversed(trail[:-1]):
        if monkey.chance.random() < 0.1 or entry is trail[-2][1]:
            table.restart()
        table.post(Press, Key.UNDO)
        assert (table.board.matches.rules, table.board.matches.head) == (rules, entry)


def test_a_clearance_scores_once_whether_keys_pockets_or_both_tell_it(monkey):
    table, chance = monkey.table, monkey.chance
    before = table.board.matches.head.position
    while (position := table.board.matches.head.position).striker is not None:
        ball = position.ball_on or Ball.BLACK
        tellings = chance.sample([(Press, Key(ball)), (Drop, 1, ball)], chance.choice([1, 2]))
        for telling, gap in zip(tellings, (20, chance.uniform(0, 8)), strict=False):
            table.post(*telling, gap=gap)
    assert position.break_points == remaining(table.board.matches.rules, before)
