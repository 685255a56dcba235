"""Billiards and practice on the board. tests/cases/club.toml has their scoring."""

import random
import time
from datetime import datetime, timedelta

import pytest

from scoreboard.club import index_process, roster
from scoreboard.journal.check import check
from scoreboard.journal.reader import Journal, journal_numbers, journal_path
from scoreboard.model.house import House
from scoreboard.model.inputs import Amend, Amendment, Rename, SetHouse
from scoreboard.model.member import Member
from scoreboard.model.view import Practice
from scoreboard.records.match import read_match
from scoreboard.records.sheet import sheet_of
from scoreboard.snooker import Side, read_sheet
from tests.monkey import Monkey
from tests.records.matches import download, restore, store
from tests.table import DIGITS, Table, tags

LINE_UP = tags("international", A="Ada", Practice="Line-up")


@pytest.fixture
def table(tmp_path):
    """As in a script, the board's clock is ahead of the real one, so it waits for the index."""
    opened = Table(tmp_path / "data")
    opened.now += time.monotonic() + 1000
    yield opened
    opened.close()


def to_beat(table):
    view = table.play("wait:2").view
    return view.names[1][0], view.scores[1]


def test_billiards_from_the_menu_leaves_the_rosters_handicaps_alone(table):
    roster.save(table.data, [Member("Ada", 1700, 0), Member("Ben", 1400, 21)])
    table.play(tags("international", A="Ada", B="Ben", StartB=21, BestOf=5) + "MENU")
    table.pick("Billiards", "Target").type(100).pick("Start").has(scores=[0, 0])
    rules = table.board.matches.rules
    assert (rules.game, rules.names, rules.target, rules.best_of) == ("billiards", ("Ada", "Ben"), 100, 1)
    assert "Match to Ada, 100-0" in table.play("A,BREAK,RED,RED,RED wait:6").view.prompt
    assert table.view.results[-1].high_breaks == (111, 0) and table.view.visits[-1].points == 111
    table.play("NEXT").has(scores=[0, 0], match_over=False)
    table.play("MENU").pick("New match", "Game", "International", "Start").has(scores=[0, 21])


def test_a_target_must_be_more_than_the_starts(table):
    table.play(tags("billiards", StartA=50) + "MENU").pick("New match", "Target").type(50).pick("Start")
    assert "more than each start" in table.board.referee.refusal


@pytest.mark.parametrize("game", [LINE_UP, tags("billiards")])
def test_whoever_walks_up_gets_the_houses_game(table, game):
    table.post(SetHouse, House(game="six-red")).play(game + "A,GREEN wait:8000 B,RED").has(reds=5)


def test_practice_is_set_up_and_ended_from_the_menu(table):
    roster.save(table.data, [Member("Ada", 1700, 14)])
    table.play(tags("international", Practice="Long blues") + "BLUE MENU")
    table.pick("Practice", "Player", "From the roster", "Ada", "Routine")
    labels = [label for _, label in table.view.question.answers]
    assert labels == ["Line-up", "Clearing the colours", "Long blues", "Spell a name"]
    table.pick("Clearing", "Start").play("B,BREAK,YELLOW,BLACK").has(scores=[27, 0], attempts=1)
    assert (table.view.title, table.view.names[0]) == ("Clearing the colours", ("Ada",))
    assert "1 attempt, best 27" in table.play("MENU").pick("End practice").view.prompt
    table.has(reds=15).play("UNDO").has(scores=[27, 0], attempts=1)


def test_the_personal_best_follows_undo_repairs_restarts_and_amendments(table):
    table.play(LINE_UP + "A,BREAK,BLUE,RED wait:20")
    table.play(tags("international", A="Ben", Practice="Line-up") + "A,BREAK,AGAIN,AGAIN wait:20")
    table.play(tags("international", A="Ada", Practice="Colours") + "A,BREAK,FREE,FREE wait:20")
    table.play(tags("international", A="ada", Practice="line-up"))
    assert table.view.names[1] == ("Session best",)
    assert to_beat(table) == ("Personal best", 51)
    assert to_beat(table.play("A,BREAK,BLACK,RED wait:20")) == ("Personal best", 71)
    assert to_beat(table.restart()) == ("Personal best", 71)
    assert to_beat(table.play("MENU,YELLOW,RED").pick("Change").play("RED,BLACK,NEXT"))[1] == 51
    assert to_beat(table.play("UNDO"))[1] == 71
    assert to_beat(table.play("UNDO"))[1] == 51
    assert to_beat(table.post(Amend, 1, Amendment(counts=False)))[1] == 0
    assert to_beat(table.post(Rename, ("Ben",)))[1] == 99
    assert list(table.board.matches.past()) == []
    assert "was practice" in table.post(Amend, 1, Amendment(winners=((1, Side.B),))).board.referee.refusal


def test_todays_figures_take_in_earlier_sessions_even_from_a_restore(tmp_path, table):
    today = datetime.now().replace(hour=0, minute=1)
    store(tmp_path / "old", LINE_UP + "+90", today - timedelta(days=3))
    store(tmp_path / "old", LINE_UP + "+40 1 7 F -", today)
    table.close()
    restore(download(tmp_path / "old", tmp_path / "stick")[0], table.data)
    table.restart().board.referee._ctx.club.set_date(today + timedelta(hours=1), table.now)
    assert to_beat(table.play(LINE_UP + "A,RED,PINK,RED")) == ("Personal best", 90)
    assert table.view.practice == Practice(attempts=1, best_today=40, average_today=14)


def test_if_the_index_fails_the_board_claims_only_this_session(table, monkeypatch):
    monkeypatch.setattr(index_process, "_work_out", print)
    assert to_beat(table.play(LINE_UP + "A,RED,BLACK")) == ("Session best", 8)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "game",
    [
        tags("international", Practice="Line-up"),
        tags("shoot-out", Practice="Line-up"),
        tags("billiards", Target=40, BestOf=9, StartA=-10),
        tags("billiards", Target=30, FrameClock=1, A2="Cy", B2="Di"),
    ],
    ids=["practice", "shoot-out practice", "billiards", "timed doubles"],
)
def test_any_inputs_leave_journals_that_check_and_sheets_that_replay(table, game, seed, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    monkey = Monkey(table.play(game), random.Random(seed))
    for _ in range(400):
        if table.board.matches.rules.counts_balls:
            table.play(game)
        monkey.act()
        rules, position = table.board.matches.rules, table.board.matches.head.position
        assert not rules.target or max(position.scores) <= rules.target
        if rules.practice and not table.view.question:
            attempts = [visit.points for visit in table.view.visits]
            assert (len(attempts), sum(attempts)) == (position.attempts, position.points[0])
            assert position.high_breaks == (max(attempts, default=0), 0)
    assert list(check(table.data)) == []
    for number in journal_numbers(table.data):
        match = read_match(number, Journal(journal_path(table.data, number)).load())
        if match and not match.rules.counts_balls:
            assert "~" not in (sheet := sheet_of(match))
            assert read_sheet(sheet).position == match.entries[-1].position


@pytest.mark.parametrize("game", [LINE_UP, tags("billiards", A="Ada", B="Ben", Target=50)])
@pytest.mark.parametrize("seed", range(2))
def test_every_item_of_the_menu_can_be_used_from_either(table, game, seed, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    monkeypatch.setattr("scoreboard.referee.practice.SOONEST_LOOK", 1e9)
    roster.save(table.data, [Member("Ada", 1700, 0, "Crown"), Member("Ben", 1400, 21, "Anchor")])
    chance = random.Random(seed)
    items = table.play(game).board.referee._ctx.menu.items(table.board.referee._ctx)
    for label in [item.label for item in items if item.applies and not item.label.startswith("Ladder")]:
        table.play(game + "A,GREEN,BLUE MENU").pick(label)
        for _ in range(12):
            answers = table.view.question.answers if table.view.question else ()
            table.play(DIGITS[int(chance.choice(answers).key[0])] if answers else "NEXT")
        table.play("wait:200")
    assert list(check(table.data)) == []
