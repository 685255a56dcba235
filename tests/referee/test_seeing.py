"""What the referee makes of a camera's layouts."""

import json
from datetime import datetime, timedelta
from random import Random

import pytest

from scoreboard.cli import main
from scoreboard.club.calendar import Calendar
from scoreboard.config.settings import Camera, Settings
from scoreboard.geometry.layout import Layout, fresh_rack
from scoreboard.geometry.survey import survey
from scoreboard.link.messages import read_message, write_message
from scoreboard.model.house import House
from scoreboard.model.inputs import CameraState, Seen, SetHouse
from scoreboard.snooker import IllegalError, UnreadableError
from tests.table import Table

COLOURS = {"yellow": [264, 788], "green": [93, 813], "brown": [184, 750], "blue": [-52, -799]}
COLOURS |= {"pink": [233, 842], "black": [490, 811]}
RED = [180, 811]


def balls(white, red=(RED,), **others):
    singles = COLOURS | {"white": white} | others
    return {"balls": {name: [place] for name, place in singles.items() if place} | {"red": list(red)}}


SNOOKER = balls([695, 706])
LAYOUTS = {
    "snooker": SNOOKER,
    "missed": balls([400, 300]),
    "missed_again": balls([-300, -200]),
    "nearly": balls([695, 736]),
    "fell_short": balls([690, 712]),
    "hit": balls([0, 400], red=[[-600, 1500]]),
    "open": balls([0, -300], red=[[-600, 1500]]),
    "open_missed": balls([-700, 1000], red=[[-600, 1500]]),
    "far": balls([0, 1600], red=[[600, -1500]]),
    "two_reds": balls([0, 400], red=[RED, [700, 1600]]),
    "unsure": SNOOKER | {"sure": False},
    "in_off": balls(None),
    "no_red": balls([400, 300], red=[]),
    "rack": fresh_rack().to_json(),
    # The blue is 5 mm clear of the line to the red's centre, or 5 mm short of hiding all of it.
    "close_full": {"balls": {"white": [[0, 0]], "blue": [[57, 500]], "red": [[0, 1000]]}, "exact": False},
    "close_part": {"balls": {"white": [[0, 0]], "blue": [[0, 900]], "red": [[7, 1000]]}, "exact": False},
    "close_after": {"balls": {"white": [[500, 0]], "blue": [[57, 500]], "red": [[0, 1000]]}, "exact": False},
}
LAYOUTS["in_d"] = balls([0, -1200], red=[[-600, 1500]])
LAYOUTS["in_d_picture"] = LAYOUTS["in_d"] | {"exact": False}
MISS = "see:snooker see:missed A,NOHIT,BROWN"


@pytest.fixture
def table(tmp_path):
    for name, layout in LAYOUTS.items():
        (tmp_path / name).write_text(json.dumps(layout))

    def opened(rules="international", reds=1, settings=None, **tags):
        tags = {"A": "Ada", "B": "Ben", "RatingA": "1600"} | tags
        return Table(tmp_path, rules, settings, **tags).play(f"set(reds={reds})")

    return opened


def test_the_ruling_shows_its_route_until_the_next_stroke(table):
    board = table().play(MISS).has(last="M4", asking=None)
    assert "one cushion, rated above 1500" in board.view.prompt and len(board.view.sketch.route) == 3
    assert board.play("see:missed see:hit").view.sketch is None


def test_the_side_key_may_come_after_nohit(table):
    table().play("see:snooker see:missed NOHIT,B,BROWN").has(last="F4", scores=[4, 0], asking=None)


def test_a_foul_that_is_keyed_minutes_later_is_ruled(table):
    table().play("see:snooker see:missed wait:300 A,NOHIT,BROWN").has(last="M4", asking=None)


def test_after_a_further_stroke_the_board_asks_with_its_own_answer_first(table):
    board = table().play("see:snooker see:missed see:hit A,NOHIT,BROWN").has(asking="path")
    assert board.view.question.answers[0] == ("3", "One cushion") and board.view.sketch.route
    board.play("GREEN REPLACE").has(misses=1)
    assert board.view.sketch is None


@pytest.mark.parametrize(
    "strokes",
    [
        "see:snooker",
        "see:snooker see:missed see:missed_again",
        "see:snooker see:missed NEXT NEXT",
        "see:snooker see:missed A,NOHIT,BROWN AGAIN",
        "see:snooker see:missed RED BLACK",
        "see:unsure see:missed",
        "see:snooker see:missed see:rack",
    ],
)
def test_it_asks_when_the_stroke_is_in_doubt(table, strokes):
    table().play(f"{strokes} A,NOHIT,BROWN").has(asking="path")


def test_with_no_stroke_seen_the_board_asks_with_its_own_answer_first(table):
    board = table().play("see:snooker A,NOHIT,BROWN").has(asking="path")
    assert board.view.question.text == "Camera: one cushion, but it saw no stroke"
    assert board.view.question.answers[0] == ("3", "One cushion")
    board.play("wait:60").has(last="F4")


def test_a_roll_up_of_a_few_millimetres_is_a_stroke(table):
    table().play("see:snooker see:fell_short A,NOHIT,BROWN").has(last="M4", asking=None)


def test_an_unkeyed_safety_before_the_miss_raises_no_doubt(table):
    table().play("see:open see:snooker see:missed A,NOHIT,BROWN").has(last="M4", asking=None)


def test_a_cue_ball_that_was_put_back_before_the_key_is_no_stroke(table):
    table().play("see:snooker see:missed see:nearly A,NOHIT,BROWN").has(last="M4", asking=None)


def test_a_break_may_be_keyed_after_the_miss_that_ended_it(table):
    board = table(reds=2).play("see:two_reds see:snooker see:missed A,RED,NOHIT,BLACK").has(last="M7")
    assert "full ball" in board.view.prompt


def test_a_red_that_nobody_keyed_puts_the_ball_on_in_doubt(table):
    board = table(reds=2).play("see:two_reds see:snooker see:missed A,NOHIT,BROWN").has(asking="path")
    assert board.view.question.text == "Camera: full ball, with a colour on"


def test_a_cue_ball_in_the_d_is_in_hand_only_if_the_camera_cannot_have_missed_the_break(table):
    board = table().play("see:in_d_picture see:open_missed A,NOHIT,BROWN").has(asking="path")
    assert board.view.question.text.endswith("with the cue ball in hand")
    board.play("UNDO see:in_d see:open_missed A,NOHIT,BROWN").has(last="M4")


def test_a_key_while_the_balls_roll_asks_and_lapses_to_the_cameras_ruling(table):
    board = table().play("see:open see:snooker").post(CameraState, is_in_stroke=True)
    board.play("A,NOHIT,BROWN", gap=1).has(asking="path")
    now = read_message(write_message(Seen(0, survey(Layout.from_json(LAYOUTS["missed"])))))
    stroke = (Layout.from_json(SNOOKER), now.survey.layout, (), True)
    board.board.loop.handle(read_message(write_message(now._replace(stroke=stroke)))._replace(at=board.now))
    assert board.has(asking="path").view.question.text == "Camera: one cushion"
    for _ in range(21):
        board.post(CameraState, gap=1)
    board.has(last="M4", asking=None)


def test_a_camera_that_falls_silent_or_is_blocked_is_named_and_not_used(table):
    board = table().play("see:snooker see:missed").post(CameraState).play("wait:11 A,NOHIT,BROWN")
    assert board.has(asking="path").view.faults == ("Camera is off",) and board.view.sketch is None
    assert board.post(CameraState, True, "Camera is blocked").view.faults == ("Camera is blocked",)
    assert board.post(CameraState, gap=1).view.faults == ()


def test_a_close_call_is_asked_only_if_it_could_change_the_verdict(table):
    keys = "see:close_part see:close_after A,NOHIT,BROWN"
    board = table(RatingA="1400").play(keys).has(asking="path")
    assert board.view.question.text.endswith("but it is close")
    board.close()
    table(RatingA="1950").play(keys).has(last="M4", asking=None)


def test_nohit_again_overrules_and_undo_brings_the_ruling_back(table):
    board = table().play(MISS)
    assert "NOHIT makes it no miss" in board.view.prompt
    board.play("NOHIT").has(last="F4", scores=[0, 4], asking=None)
    assert "overruled" in board.view.prompt
    board.play("UNDO").has(last="M4")


@pytest.mark.parametrize("between", ["B", "wait:60", "see:missed_again"])
def test_a_later_nohit_is_another_foul(table, between):
    table().play(f"{MISS} {between} NOHIT").has(asking="value")


def test_the_ruling_survives_a_restart_and_a_repair(table):
    board = table(RatingB="1400").play(MISS).restart()
    evidence = board.board.matches.head.evidence
    assert evidence.layout == Layout.from_json(SNOOKER) and evidence.is_ruling
    board.play("MENU YELLOW RED").pick("Other player").has(last="F4", scores=[4, 0])
    assert board.board.matches.head.evidence == evidence


def test_carrying_on_rules_again_by_the_real_players_rating(table, monkeypatch):
    monkeypatch.setattr(Calendar, "date", lambda _, now: datetime(2026, 3, 14) + timedelta(seconds=now))
    board = table().play(f"NEXT NEXT wait:4000 {MISS}").has(last="F4")
    assert board.play("MENU").pick("Carry on").has(last="M4", asking=None).view.sketch.route


def test_a_close_call_is_not_held_against_a_weaker_player_in_a_repair(table):
    board = table(RatingA="1950", RatingB="1400").play("see:close_part see:close_after A,NOHIT,BROWN")
    board.play("MENU YELLOW RED").pick("Other player")
    assert board.board.matches.head.verdict == "No miss: not judged"


def test_replacing_is_guided_until_play_goes_on(table):
    board = table().play(f"{MISS} REPLACE")
    assert board.view.prompt == "White: 41 cm toward the black end, 30 cm toward yellow's side"
    assert board.play("see:nearly").view.prompt == "White: 3 cm toward baulk"
    assert [move.old for move in board.view.sketch.moved] == [(695, 706)]
    assert board.play("see:snooker").view.prompt == "All the balls are back. Ada plays again"
    assert board.play("see:snooker see:hit").view.sketch is None


def test_a_fair_stroke_that_nobody_keyed_ends_the_run_of_misses(table):
    board = table().play(f"{MISS} REPLACE see:snooker see:hit see:far see:open see:open_missed A,NOHIT,BROWN")
    assert "full ball" in board.has(last="M4", misses=1).view.prompt


def test_the_old_places_are_shown_after_a_restart(table):
    board = table().play(f"{MISS} REPLACE").restart()
    assert board.view.sketch.layout == Layout.from_json(SNOOKER)


@pytest.mark.parametrize("miss", ["rated", "called"])
def test_the_camera_knows_whether_to_warn(table, miss):
    twice = "see:open see:open_missed A,NOHIT,BROWN REPLACE " * 2
    board = table(Miss=miss).play(twice).has(warned=True, asking=None)
    assert board.play("see:open").view.prompt == (
        "All the balls are back. Ada plays again. Warning: one more miss loses Ada the frame"
    )


def test_the_guidance_keeps_the_notice_of_the_last_miss_in_six_red(table):
    board = table("six-red", reds=6).play(f"{MISS} REPLACE " * 4)
    assert board.view.prompt.endswith("toward yellow's side. The next miss is the last")


def test_a_cue_ball_in_hand_anywhere_is_not_snookered(table):
    board = table("shoot-out").post(SetHouse, House(advice=True)).play("see:open see:snooker A,FOUL,BROWN")
    assert "Snookered" not in board.view.prompt and board.view.sketch is None


def test_a_doubtful_full_ball_is_asked_before_the_warning(table):
    table().play("see:close_full see:close_after A,NOHIT,BROWN REPLACE " * 2).has(asking="warn")


def test_a_free_ball_is_announced_but_not_taken(table):
    board = table().play("see:open see:snooker A,FOUL,BROWN").has(free_ball=False)
    assert "Free ball for Ben" in board.view.prompt
    assert "Free ball for" not in board.play("see:snooker see:missed_again").view.prompt


def test_no_free_ball_is_announced_without_a_snooker(table):
    assert "Free ball for" not in table().play("see:snooker see:open A,FOUL,BROWN").view.prompt


def test_the_american_game_names_the_ball_to_lift(table):
    assert "Ben may lift the black" in table("american").play("see:open see:snooker A,FOUL").view.prompt


def test_advice_is_given_only_if_the_house_allows_it(table):
    board = table().play("see:snooker")
    assert board.view.sketch is None and "Snookered" not in board.view.prompt
    board.post(SetHouse, House(advice=True))
    assert "Snookered. Easiest way: one cushion. Failing is a miss only for Ada" in board.view.prompt


def test_the_menu_offers_advice_only_with_a_camera(table):
    board = table().play("MENU").pick("House settings")
    with pytest.raises(IllegalError, match="Nothing on the screen"):
        board.play("pick(Camera)")
    board = board.restart().play("see:open MENU").pick("House settings", "Camera's advice")
    assert "Camera's advice" in board.view.question.title


def test_the_count_is_shown_after_a_number_and_refuses_nothing(table):
    board = table(reds=15).play("A,BREAK,BLUE,REPLACE wait:20 see:two_reds").has(counted=False)
    assert (board.view.reds, board.view.on, board.view.remaining, board.view.snookers) == (2, "red", 43, 2)
    board.play("B,BREAK,BLACK,REPLACE wait:20").has(scores=[50, 70])
    assert "MENU 1 ends the frame" in board.play("see:rack").view.prompt


def test_pots_count_only_where_the_owner_turns_them_on(table):
    board = table(reds=2).play("see:two_reds see:snooker").has(scores=[0, 0])
    board.close()
    board = table(reds=2, settings=Settings(camera=Camera(pots=True)))
    board.play("see:two_reds see:snooker").has(scores=[1, 0])
    board.play("see:unsure see:in_off").has(asking="ball")


@pytest.mark.parametrize("seed", range(6))
def test_any_mixture_of_keys_and_layouts_leaves_a_sound_journal(table, tmp_path, seed):
    chance, board = Random(seed), table(reds=3, settings=Settings(camera=Camera(pots=seed % 2 == 1)))
    keys = [
        "A",
        "B",
        "RED",
        "NEXT",
        "UNDO",
        "FREE",
        "AGAIN",
        "BREAK,BLUE",
        *["NOHIT,FOUL", "NOHIT", "REPLACE"] * 2,
    ]
    choices = [*keys, *(f"see:{name}" for name in LAYOUTS), "see:snooker see:missed NOHIT,FOUL", "wait:30"]
    for _ in range(2):
        head = board.play(" ".join(chance.choices(choices, k=100))).board.matches.head
        stored = board.restart().board.matches.head
        assert (stored.position, bool(stored.evidence)) == (head.position, bool(head.evidence))
    board.close()
    assert main(["check", "--data", str(tmp_path)]) == 0


def test_a_script_names_the_file_that_it_cannot_see(table):
    with pytest.raises(UnreadableError, match="No such file") as refusal:
        table().play("RED see:Nothing.json")
    assert refusal.value.token == "see:Nothing.json"
