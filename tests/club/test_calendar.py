import time
from datetime import datetime

import pytest

from scoreboard.club import calendar
from scoreboard.club.calendar import Calendar
from scoreboard.journal.reader import Journal, journal_path

BOOT_ID = "proc/sys/kernel/random/boot_id"


@pytest.fixture
def pi(tmp_path, monkeypatch):
    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        return Calendar(tmp_path, tmp_path)

    monkeypatch.setattr(calendar, "EARLIEST_YEAR", 2000)
    write("proc/device-tree/model", "Raspberry Pi Zero 2 W")
    return write


def test_a_pi_clock_counts_only_when_something_vouches_for_it(pi):
    assert pi(BOOT_ID, "one").date(0) is None
    assert pi("sys/class/rtc/rtc0/since_epoch", "12").date(0) is None
    assert pi("sys/class/rtc/rtc0/since_epoch", str(int(time.time()))).date(0) is not None


def test_the_network_vouches_for_it(pi):
    assert pi("run/systemd/timesync/synchronized", "").date(0) is not None


def test_a_keyed_date_runs_on_until_the_power_goes(pi):
    pi(BOOT_ID, "one").set_date(datetime(2027, 3, 1, 23, 59), 100)
    assert pi(BOOT_ID, "one").date(220) == datetime(2027, 3, 2, 0, 1)
    assert pi(BOOT_ID, "two").date(220) is None


def test_a_stored_date_in_format_1(pi):
    pi("date.json", '{"format": 1, "boot": "one", "date": "2027-03-01T12:00:00", "at": 5.0}')
    assert pi(BOOT_ID, "one").date(65) == datetime(2027, 3, 1, 12, 1)


def test_a_clock_that_jumps_changes_no_order_or_duration(open_table, monkeypatch):
    dates = iter([None, None, datetime(2030, 1, 1), datetime(2027, 1, 1)])
    monkeypatch.setattr(Calendar, "date", lambda *_: next(dates, None))
    table = open_table().play("RED BLACK")
    table.now = 5.0
    table.restart().play("RED")
    played = Journal(journal_path(table.data, 1)).load().played()
    assert [(entry.elapsed, entry.position.scores[0]) for entry in played] == [
        (0, 0),
        (10, 1),
        (20, 8),
        (30, 9),
    ]
