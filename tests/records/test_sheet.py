import random
from dataclasses import replace

import pytest

from scoreboard.journal.reader import Journal
from scoreboard.journal.store import MatchStore
from scoreboard.model.storage import Entry
from scoreboard.records.aliases import Aliases
from scoreboard.records.match import read_match
from scoreboard.records.match_page import match_page
from scoreboard.records.sheet import sheet_of
from scoreboard.snooker import AMERICAN, INTERNATIONAL, legal_calls, play, read_sheet
from tests.records.matches import SHEET, TAGS, club_steps, garble, store, store_steps


def replayed(path):
    match = read_match(1, Journal(path).load())
    assert match_page(match, Aliases(), "Snooker", "1.snk")
    sheet = sheet_of(match)
    return sheet, read_sheet(sheet).position, match.entries[-1].position


def result(position):
    return position.frames, position.scores, position.striker, position.winner, position.match_winner


def test_a_sheet_has_the_calls_and_the_date(tmp_path):
    sheet, *_ = replayed(store(tmp_path))
    assert read_sheet(sheet).steps == read_sheet(SHEET).steps
    assert '[Date "2026-03-14 19:30"]' in sheet


def test_any_one_lost_call_is_worked_out(tmp_path):
    path = store(tmp_path)
    whole = path.read_bytes()
    for row in range(2, whole.count(b"\n") - 1):
        path.write_bytes(whole)
        garble(path, row)
        sheet, position, stored = replayed(path)
        assert position == stored
        assert ("# The log is damaged" in sheet) == (b" call " in whole.splitlines()[row])


def test_a_lost_tie_is_bridged(tmp_path):
    path = store(tmp_path, TAGS + "set(A=0,B=18,reds=0,colours=567) 5 6 7 first=B")
    garble(path, 3, 4)
    sheet, position, stored = replayed(path)
    assert result(position) == result(stored)
    assert "corrected to the score" in sheet


@pytest.mark.parametrize("seed", range(12))
def test_long_gaps_are_bridged(tmp_path, seed):
    chance = random.Random(seed)
    rules = replace(chance.choice([AMERICAN, INTERNATIONAL]), reds=2, best_of=5)
    steps = list(club_steps(rules, 4, chance))
    path = store_steps(tmp_path, rules, steps)
    first = chance.randrange(2, len(steps))
    garble(path, *{*range(first, min(first + 6 * seed, len(steps))), *chance.sample(range(2, len(steps)), 3)})
    _, position, stored = replayed(path)
    assert result(position) == result(stored) == result(steps[-1].position)


@pytest.mark.parametrize("seed", range(12))
def test_gaps_beside_undone_calls_are_bridged(tmp_path, seed):
    chance = random.Random(seed)
    rules = replace(INTERNATIONAL, reds=1, names=("",) * chance.choice([2, 4]))
    matches = MatchStore(tmp_path, rules, lambda now: None, 0)
    matches.begin(rules, 0)
    for now in range(60):
        position = matches.head.position
        if matches.head.call and now < 55 and chance.random() < 0.3:
            matches.undo(now)
        else:
            call = chance.choice(legal_calls(rules, position))
            matches.enter(matches.head, [Entry(call, play(rules, position, call), position.striker)], now)
    assert matches.sync()
    matches.close()
    path = next(tmp_path.rglob("*.journal"))
    garble(path, *chance.sample(range(2, 61), 12))
    _, position, stored = replayed(path)
    assert result(position) == result(stored) == result(matches.head.position)


@pytest.mark.parametrize("seed", range(12))
def test_gaps_in_a_match_on_aggregate_keep_the_points(tmp_path, seed):
    chance = random.Random(seed)
    rules = replace(INTERNATIONAL, reds=1, play_all=3, aggregate=True, starts=(-15, 0))
    steps = list(club_steps(rules, 3, chance))
    path = store_steps(tmp_path, rules, steps)
    first = chance.randrange(2, len(steps))
    garble(path, *range(first, min(first + 4 * seed + 2, len(steps))))
    _, position, stored = replayed(path)
    assert (result(position), position.points) == (result(stored), stored.points)


@pytest.mark.parametrize("rows", [(4, 5), (5, 6), (4, 5, 6)])
def test_a_lost_tie_at_time_is_bridged(tmp_path, rows):
    path = store(tmp_path, '[Rules "shoot-out"] 1 - 1 - time won=B')
    garble(path, *rows)
    _, position, stored = replayed(path)
    assert result(position) == result(stored) == ((0, 1), (1, 1), None, 1, 1)
