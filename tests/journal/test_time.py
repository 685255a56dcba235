"""Playing time, closed matches and corrected dates, on a Pi whose clock is the table's."""

import time
from datetime import datetime, timedelta

import pytest

from scoreboard.cli import main
from scoreboard.club import calendar
from scoreboard.club.calendar import Calendar
from scoreboard.journal import store as match_store
from scoreboard.journal.reader import Journal, journal_path
from scoreboard.model.inputs import Amendment
from tests.table import Table, tags

EVENING = datetime(2027, 3, 1, 19, 30)
WIN = "RED BLACK MENU RED YELLOW"


class Pi(Table):
    def __init__(self, root, monkeypatch):
        self.root, self.boots = root, 0
        self.write("proc/device-tree/model", "Raspberry Pi Zero 2 W")
        self.write("proc/sys/kernel/random/boot_id", "boot 0")
        monkeypatch.setattr("scoreboard.app.board.Calendar", self._calendar)
        super().__init__(root / "data", "international", BestOf=1)

    def _calendar(self, data):
        self.calendar = Calendar(data, self.root)
        return self.calendar

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def key_date(self, date):
        self.calendar.set_date(date, self.now)
        return self.play("MENU UNDO")

    def off_for(self, minutes):
        """The program stops and the date runs on, as on a board with a clock module."""
        self.now += 60 * minutes
        return self.restart()

    def power_cut(self):
        self.boots += 1
        self.write("proc/sys/kernel/random/boot_id", f"boot {self.boots}")
        self.now = 20.0
        return self.restart()

    def dates(self, number=1):
        journal = Journal(journal_path(self.data, number)).load()
        return [journal.date_of(entry) for entry in journal.played()[1:]]


@pytest.fixture
def pi(tmp_path, monkeypatch):
    monkeypatch.setattr(calendar, "EARLIEST_YEAR", 2000)
    table = Pi(tmp_path, monkeypatch)
    yield table
    table.close()


@pytest.fixture
def in_britain(monkeypatch):
    with monkeypatch.context() as zone:
        zone.setenv("TZ", "GMT0BST,M3.5.0/1,M10.5.0")
        time.tzset()
        yield
    time.tzset()


def test_a_win_stands_after_a_nights_rest(pi):
    pi.play(WIN + " wait:40000 UNDO UNDO UNDO").has(match_winner="A")
    pi.play("RED UNDO UNDO UNDO").has(match_winner=None, scores=[0, 0])
    assert "closed" in pi.view.prompt and len(pi.dates()) == 3


def test_a_win_stands_after_a_restart_with_no_date(pi):
    pi.play(WIN).power_cut().play("UNDO").has(match_winner="A")


@pytest.mark.parametrize(("minutes", "winner"), [(5, None), (16, "A")])
def test_with_a_date_a_win_can_be_undone_after_a_short_cut_only(pi, minutes, winner):
    pi.key_date(EVENING).play(WIN).off_for(minutes).play("UNDO").has(match_winner=winner)


@pytest.mark.parametrize(("minutes", "winner"), [(5, None), (16, "A")])
def test_an_amendment_does_not_keep_a_win_open_to_undo(pi, minutes, winner):
    pi.key_date(EVENING).play(WIN)
    pi.now += 60 * minutes
    pi.board.matches.amend(1, Amendment((), (), False), pi.now)
    assert pi.board.matches.sync()
    pi.off_for(1).play("UNDO").has(match_winner=winner)


def test_a_match_that_was_put_aside_closes_too(pi):
    pi.play("RED BLACK").play(tags("american") + "wait:1000").power_cut().play("UNDO UNDO UNDO")
    assert len(pi.dates()) == 2


def test_losing_the_next_match_does_not_reopen_the_one_before(pi):
    pi.play("RED BLACK").play(tags("american") + "RED wait:1000")
    journal_path(pi.data, 2).unlink()
    pi.power_cut().play("UNDO UNDO RED").has(scores=[1, 0])
    assert len(pi.dates()) == 2


def test_a_night_is_not_playing_time(pi):
    pi.key_date(EVENING).play("RED wait:40000").off_for(600).play("wait:2000")
    assert pi.board.matches.elapsed(pi.now) < 60


def test_a_stroke_from_before_an_idle_spell_is_old_after_a_quick_restart(pi):
    pi.key_date(EVENING).play("RED").play(tags("american") + "RED wait:900").off_for(0)
    assert pi.board.matches.age(pi.board.matches.head, pi.now) >= 900


def test_a_date_that_is_first_set_dates_the_matches_since_that_boot(pi):
    pi.play("RED").power_cut().play(tags("american") + "RED wait:3600").play(tags("american"))
    pi.restart().play("RED")
    potted = pi.now
    pi.play("wait:60").key_date(EVENING)
    assert pi.dates(1) == [None]
    assert pi.dates(3) == [EVENING - timedelta(seconds=pi.now - 20 - potted)]
    assert timedelta(minutes=60) < pi.dates(3)[0] - pi.dates(2)[0] < timedelta(minutes=62)


def test_a_match_that_was_amended_with_the_board_stopped_is_dated_too(pi):
    pi.play(WIN + " wait:1000").play(tags("american") + "RED").close()
    assert main(["amend", "1", "--counts", "no", "--data", str(pi.data)]) == 0
    pi.restart().key_date(EVENING)
    assert None not in pi.dates(1)


def test_a_corrected_date_corrects_every_match_and_changes_no_result(pi, monkeypatch):
    monkeypatch.setattr(match_store, "DATED_AT_ONCE", 2)
    pi.key_date(EVENING.replace(year=2030)).play(WIN + " wait:1000")
    for _ in range(4):
        pi.play(tags("american") + "RED")
    pi.key_date(EVENING).play("BLACK").restart().has(scores=[8, 0])
    assert {date.date() for number in range(1, 6) for date in pi.dates(number)} == {EVENING.date()}
    assert Journal(journal_path(pi.data, 1)).load().is_closed


@pytest.mark.parametrize("restarts", [False, True])
def test_the_networks_time_outranks_a_keyed_date(pi, restarts):
    pi.key_date(EVENING.replace(year=2040)).play("RED")
    pi.write("run/systemd/timesync/synchronized", "")
    if restarts:
        # By the network's time the last key was years away, so the board takes these for new players.
        pi.restart().play("MENU,pick(carry-on)")
    pi.play("BLACK").key_date(EVENING.replace(year=2041)).restart().play("RED")
    assert [abs(date - datetime.now()) < timedelta(minutes=5) for date in pi.dates()] == [True, True, True]
    assert journal_path(pi.data, 1).read_text().count(" date {") == 2


def test_a_keyed_date_follows_daylight_saving(in_britain, pi):
    pi.calendar.set_date(datetime(2027, 3, 27, 20, 0), pi.now)
    assert pi.restart().calendar.date(pi.now + 24 * 3600) == datetime(2027, 3, 28, 21, 0)
