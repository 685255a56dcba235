"""What the players read and hear."""

import pytest

from scoreboard.model.inputs import Drop, Fault, Key, Notice, Press, StickOffer
from scoreboard.model.view import Answer, Sound
from scoreboard.snooker import Ball, Side

LAST_BLACK = "set(A=20,B=0,reds=0,colours=7)"


@pytest.mark.parametrize(
    ("rules", "keys", "words"),
    [
        ("american", "", "Hit a red first"),
        ("american", "RED FOUL", "Foul, 7 to Ben. Play on, AGAIN, or FREE to lift a blocker"),
        ("american", "FOUL", "AGAIN from here, REPLACE to rack again after a bad break"),
        ("american", "RED FOUL FREE", "Ben lifts the blocker and plays, but cannot score"),
        ("american", "RED FOUL,NEXT", "Ben is already on"),
        ("american", "RED PINK", "Re-spot the pink"),
        ("american", "NEXT drop:blue,drop:white FOUL", "Re-spot the blue. Cue ball in hand"),
        ("american", "RED PINK UNDO", "Undid Ada: pink, 6"),
        ("american", "UNDO", "nothing to undo"),
        ("american", "RED AGAIN", "only straight after a foul"),
        ("american", LAST_BLACK, "Ada can claim the frame"),
        ("american", f"{LAST_BLACK} BLACK", "Frame to Ada, 27-0. Your button or NEXT starts frame 2"),
        ("american", f"{LAST_BLACK} drop:green", "Green is off the table"),
        ("international", "NOHIT BROWN GREEN", "Miss: one cushion, rated above 1500. 4 to Ben"),
        ("international", "NOHIT BROWN BROWN", "No miss: cushion with spin, rated 1700 or below"),
        ("international", "set(B=40,reds=1) NOHIT BROWN", "No miss: snookers are needed"),
        ("international", "NOHIT BROWN RED REPLACE NOHIT BROWN REPLACE", "one more miss loses Ada the frame"),
        ("international", "FOUL BROWN FREE", "Free ball for Ben"),
        ("international", "FOUL BROWN FREE BLUE", "Re-spot the free ball"),
    ],
)
def test_prompt(open_table, rules, keys, words):
    assert words in open_table(rules, RatingA=1600).play(keys).view.prompt


def test_every_entry_names_its_player(open_table):
    assert open_table().play("RED,RED BLACK NEXT FOUL BLUE REDOFF AGAIN").view.entries == (
        "Ada: 2 reds, 2",
        "Ada: black, 7",
        "Ada: no pot",
        "Ben: foul, 5 to Ada, red off",
        "Ben plays again",
    )


def test_long_names_are_shortened_and_stay_distinct(open_table):
    table = open_table(A="Christopher Montgomery", B="Christopher Wolstenholme").play("NEXT NEXT")
    assert table.view.entries == ("Montgomery: no pot", "Wolstenholme: no pot")


@pytest.mark.parametrize(("rating", "count", "folded"), [(1500, 3, "3-6"), (1700, 4, "4-6"), (1901, 6, "6")])
def test_the_paths_that_are_no_miss_are_folded(open_table, rating, count, folded):
    answers = open_table(RatingA=rating).play("NOHIT BROWN").view.question.answers
    assert (len(answers), answers[0], answers[-1].key) == (count, Answer("1", "Full ball"), folded)


def test_three_sounds(open_table):
    table = open_table().play("RED AGAIN NOHIT NEXT BROWN RED")
    assert [sound.value for sound in table.sounds] == [
        *("accepted", "refused", "question", "refused", "question", "accepted")
    ]


def test_a_waiting_drop_sounds_a_reminder(open_table):
    assert open_table().play("MENU drop:red").has(asking="menu", scores=[0, 0]).sounds[-1] is Sound.QUESTION


def test_a_bounce_is_one_press(open_table):
    table = open_table().post(Press, Key.RED).post(Press, Key.RED, gap=0.15).has(last="1")
    table.post(Press, Key.RED, gap=0.01).has(last="1x2")


def test_a_key_on_a_board_with_no_match_starts_one_and_counts(open_table):
    table = open_table(None).play("drop:red").has(scores=[0, 0])
    table.play("RED FOUL").restart().has(scores=[1, 7])


def test_a_report_that_was_held_up_is_asked_about(open_table):
    table = open_table().post(Drop, 3, Ball.RED, age=6).has(asking="ball", scores=[0, 0])
    assert table.view.question.title == "Middle left pocket: which ball?"
    table.play("RED").has(scores=[1, 0])


def test_a_report_from_before_the_last_key_is_asked_about(open_table):
    open_table().play("NEXT").post(Drop, 1, Ball.RED, age=1, gap=0.5).has(asking="ball")


def test_a_held_up_report_still_pairs_with_its_key(open_table):
    open_table().play("RED BLACK").post(Drop, 1, Ball.RED, age=21).has(asking=None, scores=[8, 0])


def test_the_board_sleeps_only_after_the_idle_time(open_table):
    table = open_table().play("RED").play("wait:899", gap=0)
    assert not table.view.is_asleep
    assert table.play("wait:1", gap=0).view.is_asleep
    assert table.play("wait:7200").board.referee.deadline is None
    assert not table.post(Notice, "Safe to remove").view.is_asleep
    assert table.play("wait:60").view.is_asleep


def test_a_fault_stays_until_its_part_is_well(open_table):
    table = open_table().post(Fault, "pocket 1", "Top left is silent").play("RED").has(scores=[1, 0])
    assert table.view.faults == ("Top left is silent",)
    assert table.post(Fault, "pocket 1", "").view.faults == ()


def test_the_frame_summary_survives_a_restart(open_table):
    table = open_table("american").play("RED BLACK FOUL wait:300 MENU RED YELLOW NEXT RED").restart()
    assert table.view.results == ((1, (8, 7), Side.A, (8, 0), (1, 0), 6),)
    assert table.view.minutes == 0


@pytest.mark.parametrize(
    ("rules", "keys", "entry"),
    [
        ("american", "RED FOUL FREE RED", "Ben: red, no score"),
        ("american", "RED FOUL FREE", "Ben: lifts the blocker"),
        ("international", "FOUL BROWN FREE", "Ben: free ball given"),
        ("international", "FOUL BROWN FREE BLUE", "Ben: free ball, 1"),
        ("international", "B,BREAK,AGAIN", "Ben: break of 9"),
        ("international", "set(B=7,reds=0,colours=7) BLACK YELLOW", "Ben plays first"),
        ("international", "set(B=7,reds=0,colours=7) BLACK YELLOW MENU GREEN", "Stalemate"),
        ("shoot-out", "RED wait:600 NEXT", "Time"),
        ("shoot-out", "NEXT wait:600 NEXT B", "Ben: won the tie-break"),
    ],
)
def test_the_last_entry_in_words(open_table, rules, keys, entry):
    assert open_table(rules).play(keys).view.entries[-1] == entry


@pytest.mark.parametrize(
    ("keys", "prompt"),
    [
        ("drop:brown RED", "That was the red, not the brown"),
        ("RED PINK RED UNDO", "Undid Ada: red, 1. Re-spot the pink"),
        ("RED PINK AGAIN", "The offender plays again only straight after a foul"),
        (
            "NEXT FOUL BROWN CLOCK",
            "This match has no clock. Foul, 4 to Ada. Play on, AGAIN, or FREE for a free ball",
        ),
        (f"{LAST_BLACK} BLACK,wait:59,drop:red", "Frame to Ada, 27-0. Your button or NEXT starts frame 2"),
    ],
)
def test_a_reply_comes_first_and_what_still_applies_stays_in_sight(open_table, keys, prompt):
    assert open_table().play(keys).view.prompt == prompt


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("BREAK", ("Ada's break?", "Key the number with the balls", "FREE is 8, AGAIN 9, REPLACE 0")),
        ("RED MENU RED", ("Who lost the frame?", "", "Or that player's button. UNDO cancels")),
        ("MENU pick(self-test)", ("Self-test", "", "UNDO back")),
    ],
)
def test_a_question_says_how_to_answer_it(open_table, keys, words):
    question = open_table().play(keys).view.question
    assert (question.title, question.hint, question.keys) == words


def test_a_drop_sounds_when_it_scores_or_asks_and_not_when_it_repeats_a_key(open_table):
    sounds = open_table().play("drop:red BLACK,drop:black drop:white").sounds
    assert sounds == [Sound.ACCEPTED, Sound.ACCEPTED, Sound.QUESTION]


def test_a_rematch_says_nothing_of_a_roster_that_changed_nothing(open_table):
    assert "roster" not in open_table(BestOf=1).play(f"{LAST_BLACK} BLACK NEXT").view.prompt


def test_a_closed_match_names_no_key_that_it_would_refuse(open_table):
    table = open_table("international").play("RED NEXT FOUL BROWN")
    assert "AGAIN" in table.view.prompt
    assert "AGAIN" not in table.play("wait:1000").view.prompt


@pytest.mark.parametrize(("seconds", "is_asked"), [(130, True), (190, False)])
def test_a_stick_is_asked_about_only_while_its_job_waits(open_table, seconds, is_asked):
    table = open_table().play("NEXT RED").post(StickOffer, "job", "competitions")
    assert ("club's stick" in table.play(f"wait:{seconds} MENU", gap=0).view.question.title) == is_asked
