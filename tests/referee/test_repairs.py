"""A frame with any visit put right equals the frame that was keyed rightly in the first place."""

import random
from typing import NamedTuple

import pytest

from scoreboard.journal.check import check
from scoreboard.journal.reader import Journal, journal_path
from scoreboard.records.match import read_match
from scoreboard.records.summary import frame_results
from scoreboard.snooker import Side
from tests.referee import club_players
from tests.table import DIGITS


@pytest.fixture(autouse=True)
def quick_disk(monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)


class Keyed(NamedTuple):
    """One trip, which is one line of the list of visits."""

    side: Side
    keys: tuple

    @property
    def script(self):
        return ",".join([self.side.name, *self.keys])

    @property
    def is_foul(self):
        return self.keys[0] == "FOUL"


def true_trips(rules, chance, share_of_numbers):
    """The trips of a true frame, up to the colours, so that any of them can be wrong without ending it."""
    trips = []
    for visit in club_players.true_frame(rules, chance)[0]:
        reds = sum(trip.keys.count("RED") for trip in trips if trip.keys[0] == "RED")
        if reds + visit.balls.count("RED") > 10 or len(trips) > 10:
            break
        if visit.pots:
            is_number = chance.random() < share_of_numbers
            trips.append(Keyed(visit.player.side, ("BREAK", *visit.digits) if is_number else (*visit.balls,)))
        if visit.foul:
            trips.append(Keyed(visit.player.side, ("FOUL", DIGITS[visit.foul.value])))
    return trips


def slips(trips, at, chance):
    """Yields each slip at that trip, as the trips that were keyed, and the keys that mend it."""
    right, before, after = trips[at], trips[:at], trips[at + 1 :]
    yield [*before, right._replace(side=right.side.other), *after], "pick(other-player)"
    extra = Keyed(
        chance.choice(list(Side)), chance.choice([("RED", "PINK"), ("BREAK", "AGAIN"), ("FOUL", "BLUE")])
    )
    yield [*before, right, extra, *after], "pick(remove)"
    if right.is_foul:
        yield [*before, right._replace(keys=("FOUL", "BLACK")), *after], f"pick(change),{right.keys[1]}"
    elif right.keys[0] == "BREAK":
        wrong = right._replace(keys=chance.choice([("BREAK", "BLUE", "GREEN"), ("RED", "BLACK")]))
        yield [*before, wrong, *after], ",".join(["pick(change)", *right.keys[1:]])
    elif after and right.keys[-1] != "RED" and after[0].keys[0] == "RED" and after[0].side is not right.side:
        strokes = sum(
            pair != ("RED", "RED") for pair in zip(("", *after[0].keys), after[0].keys, strict=False)
        )
        if strokes <= 7:
            joined = right._replace(keys=right.keys + after[0].keys)
            yield [*before, joined, *after[1:]], f"pick(split),{DIGITS[strokes]}"


def play(table, trips):
    for trip in trips:
        table.play(trip.script, gap=40)
    return table.play("wait:20")


def put_right(table, newer, keys):
    """Chooses the visit that has this many after it."""
    return table.play(",".join(["MENU", "YELLOW", *["NEXT"] * (newer // 7), DIGITS[newer % 7 + 1], keys]))


def outcome(table):
    """The scores, the breaks and the records."""
    state = table.play("wait:20").state
    match = read_match(1, Journal(journal_path(table.data, 1)).load())
    frames = [
        (one.scores, one.winner, one.high_break_a, one.high_break_b, one.fouls_a, one.fouls_b)
        for one in frame_results(match)
    ]
    breaks = [
        [(one.player, one.points, one.potted) for one in frame.visits if one.points] for frame in match.frames
    ]
    assert not list(check(table.data))
    fields = ("frame", "frames", "scores", "high_breaks", "counted", "reds", "winner")
    return [state[field] for field in fields], [one.text for one in table.view.visits], frames, breaks


@pytest.mark.parametrize("seed", range(6))
def test_a_frame_with_any_visit_put_right_equals_the_frame_keyed_rightly(open_table, seed):
    chance = random.Random(seed)
    trips = true_trips(open_table().board.matches.rules, chance, share_of_numbers=seed % 3 / 3)
    right = play(open_table(), trips)
    a, b = right.state["scores"]
    ending = f"MENU,RED,{'A' if a < b else 'B'}" if seed % 2 else ""
    expected = outcome(right.play(ending))
    for at in range(len(trips)):
        for keyed, keys in slips(trips, at, chance):
            table = play(open_table(), keyed).play(ending)
            before, wrong_at = table.board.matches.head, at + ("remove" in keys)
            put_right(table, len(keyed) - 1 - wrong_at, keys)
            assert outcome(table) == expected, ([trip.script for trip in keyed], wrong_at, keys)
            assert table.play("UNDO").board.matches.head == before
            table.close()


@pytest.mark.parametrize("seed", range(4))
def test_a_new_frame_from_any_visit_equals_the_frame_that_was_ended_there(open_table, seed):
    chance, rules = random.Random(seed), open_table().board.matches.rules
    first = [Keyed(Side.A, ("BREAK", "BLUE", "RED")), Keyed(Side.B, ("BREAK", "GREEN", "RED"))]
    second = true_trips(rules, chance, share_of_numbers=seed / 4)
    expected = outcome(play(play(open_table(), first).play("MENU,RED wait:30"), second))
    table = play(open_table(), first + second)
    assert outcome(put_right(table, len(second) - 1, "pick(new-frame)")) == expected
    table.play("UNDO").has(frame=1)


def test_a_wrong_side_takes_four_presses_and_shows_the_new_score(open_table):
    table = open_table().play("A,BREAK,AGAIN A,BREAK,YELLOW,BROWN A,RED B,RED A,FOUL,BLUE")
    labels = [label for _, label in table.play("MENU YELLOW").view.question.answers]
    assert labels == ["Foul by Ada, 5", "Ben 1", "Ada 1", "Ada 24", "Ada 9"]
    assert table.play("BROWN RED").view.prompt.startswith("Put right: 10-30")


def test_the_frame_that_has_just_ended_gets_a_new_result(open_table):
    table = open_table().play("A,BREAK,AGAIN A,BREAK,RED,PINK MENU,RED wait:30 B").has(frame=2, frames=[1, 0])
    put_right(table, 0, "RED").has(frame=2, frames=[0, 1], scores=[0, 0], high_breaks=[9, 16])


def test_a_concession_that_the_board_inferred_follows_the_score_and_a_named_one_stands(open_table):
    table = open_table().play("set(reds=2) A,RED,BLACK,RED,BLACK,YELLOW,GREEN,BROWN,BLUE MENU,RED")
    put_right(table.has(winner="A"), 0, "RED").has(winner="B", scores=[0, 30])
    put_right(open_table().play("A,RED MENU,RED,B"), 0, "RED").has(winner="A", scores=[0, 1])


def test_visits_that_no_longer_fit_keep_their_points_and_a_finished_frame_stays_finished(open_table):
    table = open_table(Reds=1).play("A,RED,BLACK B,YELLOW,GREEN,BROWN A,BLUE,PINK,BLACK").has(winner="A")
    put_right(table, 2, "pick(remove)").has(scores=[18, 9], counted=False, winner="A")
    assert "no longer counted" in table.view.prompt


def test_removing_the_last_black_puts_the_frame_back_in_play(open_table):
    table = open_table().play("set(A=40,B=36,reds=0,colours=7) B,BLACK").has(winner="B")
    put_right(table, 0, "pick(remove)").has(winner=None, on="black", scores=[40, 36])


def test_removing_a_yellow_brings_back_the_reds_that_it_took_for_gone(open_table):
    put_right(open_table().play("set(reds=2) B,YELLOW"), 0, "pick(remove)").has(reds=2, scores=[0, 0])


def test_a_split_turns_round_all_that_a_marker_keyed_since(open_table):
    table = open_table().play("RED BLACK RED PINK NEXT RED NEXT NEXT RED BLUE")
    put_right(table, 2, "pick(split),YELLOW").has(scores=[15, 7], striker="A", high_breaks=[8, 7])


def test_a_repair_keeps_the_frames_length(open_table):
    table = open_table().play("A,RED wait:600 B,RED")
    assert put_right(table, 1, "RED").restart().view.minutes == 10


def test_a_new_frame_after_the_last_of_a_match_is_a_rematch(open_table):
    table = open_table(BestOf=1).play("A,BREAK,BLUE,RED wait:240 B,RED,BLACK")
    put_right(table, 0, "pick(new-frame)").has(frame=1, scores=[0, 8], counted=True)
    assert [match.last.position.match_winner for match in table.board.matches.past()] == [None, Side.A]
