"""A restart between any two trips or drops changes no final score."""

import random
from datetime import datetime

import pytest

from scoreboard.club.calendar import Calendar
from scoreboard.model.inputs import Drop
from scoreboard.snooker import Ball
from tests.referee import club_players
from tests.table import Table

LAST_BLACK = "set(A=50,B=47,reds=0,colours=7)"


@pytest.fixture(autouse=True)
def virtual_dates(monkeypatch):
    """The date follows the table's own clock, as it would follow the real one."""
    monkeypatch.setattr("os.fsync", lambda _: None)
    monkeypatch.setattr(Calendar, "date", lambda _, now: datetime.fromtimestamp(1_800_000_000 + now))


class FlickeringTable(Table):
    """It loses power before some of the inputs that follow a gap."""

    chance, restarts = None, 0

    def play(self, script, gap=10.0):
        if self.chance and gap > self.settings.limits.trip and self.chance.random() < 0.4:
            self.now += gap
            self.restarts, gap = self.restart().restarts + 1, 0
        return super().play(script, gap)


@pytest.mark.parametrize("game", ["american", "international"])
@pytest.mark.parametrize("way", club_players.WAYS, ids=lambda way: way.__name__)
def test_every_way_of_pressing_survives_restarts_between_trips(tmp_path, game, way):
    chance = random.Random(f"restarts {game} {way.__name__}")
    table = FlickeringTable(tmp_path, game, Reds=8)
    table.chance = random.Random(1)
    visits, end = club_players.true_frame(table.board.matches.rules, chance)
    club_players.play_frame(table, way, visits, end, chance)
    table.has(scores=[*end.scores], winner=end.winner.name).close()
    assert table.restarts or way is club_players.on_two_phones


@pytest.mark.parametrize(
    "script",
    [
        "drop:red drop:black drop:red wait:30 drop:red drop:pink B",
        "drop:red drop:black drop:white wait:60 drop:red drop:blue B wait:60 drop:red A FOUL,BROWN",
        "drop:red drop:unsure drop:red B BLACK",
        f"{LAST_BLACK} drop:black A wait:120 drop:red drop:black B",
        f"{LAST_BLACK} drop:black,drop:white wait:60 FOUL",
        "set(A=40,B=47,reds=0,colours=7) drop:black A wait:90 drop:black B",
        "A,FOUL,BROWN B,FREE,RED wait:30 A,RED",
        "A,NOHIT wait:30 REPLACE,RED A,RED",
        "A,BREAK,RED BLACK B,BREAK,YELLOW RED,BLACK,A MENU,RED wait:30 A,RED",
        "A,BREAK,AGAIN wait:1200 B,RED,BLACK A,BREAK,RED BLUE MENU,pick(carry-on)",
    ],
)
def test_a_restart_at_any_space_changes_nothing(open_table, script):
    trips, fields = script.split(), ("frames", "scores", "high_breaks", "striker", "reds", "asking")
    whole = open_table().play(script).play("wait:30").state
    for cut in range(1, len(trips)):
        table = open_table().play(" ".join(trips[:cut]))
        table.now += 10
        after = table.restart().play(" ".join(trips[cut:]), gap=0).play("wait:30").state
        assert [after[field] for field in fields] == [whole[field] for field in fields], trips[:cut]


def test_a_cue_ball_that_was_reported_only_after_a_restart_still_joins_its_stroke(open_table):
    table = open_table().play(f"{LAST_BLACK} drop:black")
    table.now += 30
    table.restart().post(Drop, 2, Ball.WHITE, age=28, gap=0).has(asking="ball")
    table.play("FOUL FOUL").has(scores=[50, 54], winner="B")
