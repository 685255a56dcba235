"""What taps do and what phones are told, on a whole board with a virtual clock."""

import random
import re

import pytest

from scoreboard.app import taps
from scoreboard.app.phone_state import state_of
from scoreboard.app.spoken_calls import Caller, in_words
from scoreboard.link.messages import Tap
from scoreboard.model.inputs import Key
from scoreboard.model.request import Request
from scoreboard.web.site import render
from tests.table import Table


class PhoneTable(Table):
    def __init__(self, data, rules="international", **tags):
        self.taps = taps.Taps()
        super().__init__(data, rules, **{"A": "Ada", "B": "Ben"} | tags)
        self._caller = Caller()
        self._call = self._caller.latest_call(self.board)

    def show(self, view):
        self.taps.follow(view)

    def wait(self, seconds):
        self.now += seconds
        self.board.loop.wait_until(self.now)
        return self

    def tap(self, key, phone="ann", seen=None, gap=1, **fields):
        """Taps on a page that is up to date unless `seen` says otherwise, and returns the refusal."""
        self.wait(gap)
        tap, refusals = Tap(phone, Key[key], seen=seen or self.taps.mark, **fields), []

        def act(submit):
            refusals.append(self.taps.take(tap, self.board, submit, self.now))

        self.board.loop.handle(Request(self.now, act))
        return refusals[0]

    def tap_all(self, keys, phone="ann"):
        assert not any(self.tap(key, phone) for key in keys.split())
        return self

    def hear(self):
        before, self._call = self._call, self._caller.latest_call(self.board)
        return "" if self._call == before else self._call.text


@pytest.fixture
def start(tmp_path):
    tables = []
    yield lambda *rules, **tags: tables.append(PhoneTable(tmp_path, *rules, **tags)) or tables[-1]
    tables[-1].close()


@pytest.mark.parametrize(("number", "scores"), [(None, [8, 0]), (24, [8, 24])])
def test_a_name_on_a_phone_never_claims(start, number, scores):
    table = start().tap_all("RED BLACK")
    assert not table.tap("B", "bob", number=number)
    table.has(scores=scores)


@pytest.mark.parametrize(("before", "first", "second"), [("", "FOUL", "PINK"), ("FOUL", "BLUE", "REDOFF")])
def test_a_tap_that_was_made_before_the_buttons_changed_is_ignored(start, before, first, second):
    table = start().tap_all(before)
    seen = table.taps.mark
    table.tap(first, seen=seen)
    state = table.state
    assert "ignored" in table.tap(second, seen=seen, gap=0.1)
    assert table.state == state


@pytest.mark.parametrize("has_page_changed", [False, True])
@pytest.mark.parametrize(("key", "points"), [("RED", 9), ("UNDO", 1)])
def test_the_same_tap_on_two_phones_counts_once(start, key, points, has_page_changed):
    table = start().tap_all("RED BLACK")
    seen = table.taps.mark
    table.tap(key)
    assert "changed the score" in table.tap(key, "bob", None if has_page_changed else seen, gap=0.2)
    table.has(scores=[points, 0])


def test_a_question_that_a_phone_walks_away_from_passes_to_the_others(start):
    table = start().tap_all("FOUL")
    assert "Another phone" in table.tap("PINK", "bob", gap=taps.HOLD - 1)
    assert not table.tap("BLUE", "bob", gap=2)
    table.has(scores=[0, 5])


def test_a_tap_on_a_visit_that_has_changed_is_refused(start):
    table = start().tap_all("RED")
    [visit] = table.view.visits
    table.tap_all("BLACK")
    assert "visit has changed" in table.tap("MENU", item=visit.last_entry)
    table.has(asking=None)


def test_a_visit_is_changed_to_a_whole_number_or_not_at_all(start):
    table = start()
    table.tap("A", number=24)
    table.tap("MENU", item=table.view.visits[0].last_entry)
    table.tap_all("YELLOW")
    assert table.tap("BREAK", number=200)
    table.has(scores=[24, 0])
    assert not table.tap("BREAK", number=42)
    table.has(scores=[42, 0], asking=None)


def test_a_number_on_the_colours_is_entered_whole_or_not_at_all(start):
    table = start(Reds=1).tap_all("RED BLACK YELLOW GREEN")
    for number in range(1, 40):
        refusal = table.tap("B", number=number)
        table.has(scores=[13, 0 if refusal else number])
        if not refusal:
            table.tap_all("UNDO")


def test_a_number_is_not_held_up_by_one_that_is_open_at_the_wall(start):
    table = start().play("A,BREAK,FREE").has(asking="break")
    assert not table.tap("B", number=24)
    table.has(scores=[8, 24], asking=None)


def test_a_number_is_taken_when_time_is_up(start):
    table = start("shoot-out").tap_all("RED").wait(601).has(asking="time")
    assert not table.tap("B", number=24)
    table.has(scores=[1, 24], asking="time")


def test_end_frame_ends_a_frame_of_numbers(start):
    table = start()
    table.tap("A", number=40)
    assert not table.tap("MENU", item="end")
    table.tap_all("YELLOW").has(frames=[1, 0])


def test_the_offer_after_a_pause_plays_a_phones_number_again(start):
    table = start().tap_all("RED BLACK B").wait(1000)
    table.tap("B", number=24)
    assert table.has(scores=[0, 24]).restart().view.offer == "Carry on"
    page = render("remote_keys.html", **state_of(table.board), mark="", call={"number": 0, "text": ""})
    assert 'data-item="offer">Carry on' in page
    assert not table.tap("MENU", item="offer")
    table.has(scores=[8, 24])
    assert table.tap("MENU", item="offer")


@pytest.mark.parametrize("rules", ["international", "american", "shoot-out"])
def test_nothing_that_a_phone_is_told_in_play_names_a_wall_key(start, rules):
    table, chance = start(rules, Reds=2), random.Random(1)
    keys = [key.name for key in Key if key is not Key.MENU]
    wall_words = re.compile(rf"\b({'|'.join(key for key in Key.__members__ if len(key) > 1)}|[Pp]ress|key)\b")
    for _ in range(300):
        refusal = table.tap(chance.choice(keys), gap=chance.choice([1, 1, 6, 30]))
        state = state_of(table.board)
        told = [refusal, state["words"]["news"], str(state["view"]["question"] or "")]
        if question := state["view"]["question"]:
            told[-1] = " ".join(question[part] for part in ("title", "text", "reply", "keys", "hint"))
        assert not wall_words.search(" ".join(told))


def test_calls_are_in_a_referees_words(start):
    table = start(BestOf=3)
    calls = [table.play(keys).hear() for keys in ("RED", "BLACK", "NOHIT BROWN", "RED", "FREE", "UNDO UNDO")]
    assert calls == [
        "Ada, one",
        "Ada, eight",
        "",
        "Foul and a miss. Ben, four",
        "Free ball",
        "The score is Ada eight, Ben nil",
    ]
    assert table.play("MENU RED B").hear() == "Frame, Ada"
    assert table.play("NEXT").hear() == ""
    assert table.play("RED").hear() == "Ben, one"


def test_a_number_is_spoken_only_when_no_digit_can_follow(start):
    table = start()
    assert table.play("A,BREAK,YELLOW").hear() == ""
    assert table.play("BROWN").hear() == "Ada, twenty-four"
    assert table.wait(30).hear() == ""
    assert table.play("B,BREAK,RED,YELLOW").hear() == ""
    assert table.wait(30).hear() == "Ben, twelve"


def test_numbers_are_written_out():
    written = [in_words(number) for number in (-7, 19, 40, 100, 147)]
    assert written == ["minus seven", "nineteen", "forty", "one hundred", "one hundred and forty-seven"]
    assert in_words(2005) == "two thousand and five"
    assert in_words(1234) == "one thousand two hundred and thirty-four"
