"""League night on the keys: formats, clocks, a team night and the house settings."""

import random

import pytest

from scoreboard.club import house_file, roster
from scoreboard.model.inputs import Key, Press
from scoreboard.model.member import Member
from scoreboard.model.view import Night, Sound
from tests.monkey import Monkey

TEAMS = [f"{name} Arms" for name in "Anchor Bell Crown Dove Eagle Fox Goat Horse Ivy Jester".split()]  # noqa: SIM905
CLUB = tuple(
    Member(f"{team[0]}{number}", None, 7 * (number % 3), team) for team in TEAMS for number in range(8)
)


def new_match(table, *labels):
    return table.play("MENU").pick("New match", *labels)


def more(table, *labels):
    return table.play("MENU").pick(*labels)


def labels_of(table):
    labels = []
    while table.view.question.answers[0].label not in labels:
        labels += [label for _, label in table.view.question.answers]
        table.play("NEXT")
    return " ".join(labels)


def test_two_frames_on_aggregate_with_a_player_who_owes(open_table):
    table = new_match(open_table(), "Frames", "On aggregate").play("NEXT")
    table.pick("Handicap", "Ada").type(-7).pick("Start").restart().has(scores=[-7, 0])
    assert table.play("set(A=20,reds=0,colours=7)").view.snookers == 0 and "claim" not in table.view.prompt
    table.play("MENU RED NEXT").has(points=[20, 0])
    table.play("A,BREAK,GREEN,REPLACE MENU RED A").has(asking="menu").play("NEXT").pick("Pink")
    assert "Match to Ada, 50-13" in table.has(scores=[23, 13], frames=[1, 1], match_winner="A").view.prompt


@pytest.mark.parametrize(("left", "scores"), [("None: all are down", [20, 30]), ("Black", [20, 37])])
def test_a_frame_of_numbered_breaks_on_aggregate_adds_only_what_is_left(open_table, left, scores):
    table = open_table(PlayAll=2, Aggregate="yes").play("A,BREAK,YELLOW,REPLACE B,BREAK,GREEN,REPLACE")
    assert "With no answer, Ben wins" in table.play("MENU RED").view.question.text
    table.play("A NEXT").pick(left).restart().has(scores=scores, winner="B")
    table.play("UNDO").has(scores=[20, 30], winner=None)


def test_a_frame_that_is_awarded_on_aggregate_asks_what_is_left(open_table):
    table = open_table(PlayAll=2, Aggregate="yes").play("A,BREAK,YELLOW,REPLACE B,BREAK,GREEN,REPLACE")
    table.play("MENU").pick("Correct", "Award", "Ben").play("NEXT").pick("Pink").has(scores=[20, 43])


def test_a_score_below_zero_is_not_written_with_a_dash(open_table):
    assert "Frame to Ben, 1 to -7" in open_table(StartA=-7).play("B,RED MENU RED A").view.prompt


def test_a_drawn_match_is_over(open_table):
    table = open_table(PlayAll=2).play("MENU RED A NEXT MENU RED B").has(match_over=True, match_winner=None)
    assert "Match drawn, 1-1" in table.view.prompt
    table.play("NEXT").has(frames=[0, 0], match_over=False)


def test_the_keys_offer_nothing_that_makes_no_sense(open_table):
    table = new_match(open_table(BestOf=5, Reds=10, ShotClock=30), "Game", "Shoot")
    assert not [word for word in ("Best", "Frames", "Reds", "Miss", "Clocks") if word in labels_of(table)]
    table.pick("Start").has(reds=15, shot_clock=15)
    assert not [word for word in ("Reds", "limit") if word in labels_of(new_match(table, "Game", "Six"))]
    table.pick("Start").has(reds=6, shot_clock=None)
    new_match(table, "Frames", "On aggregate").play("NEXT").pick("Frames", "Best of 3", "Start")
    rules = table.restart().board.matches.rules
    assert (rules.best_of, rules.play_all, rules.aggregate) == (3, 0, False)


def test_six_reds_last_miss_and_the_cue_ball_in_hand(open_table):
    table = open_table("six-red").play("NOHIT BROWN YELLOW REPLACE" + " NOHIT BROWN REPLACE" * 3)
    assert "The next miss is the last" in table.view.prompt
    assert "REPLACE for the cue ball in hand" in table.play("NOHIT BROWN").view.prompt
    assert "Ben plays from anywhere" in table.play("REPLACE").has(last="hand", choices=[]).view.prompt


def test_doubles_choose_their_order_in_the_menu(open_table):
    table = more(open_table(A2="Cy", B2="Di"), "Order of play", "Cy", "Ben").has(last="order(A2,B,A,B2)")
    table.play("NEXT NEXT").restart().has(striker="A").play("MENU GREEN").has(striker="A2")
    assert "before the frame's first stroke" in more(table.play("RED"), "Order").view.question.keys


def test_after_a_replaced_miss_the_question_does_not_say_that_it_must_be_deliberate(open_table):
    table = open_table(Miss="called").play("set(B=30,reds=1) NOHIT BROWN REPLACE NOHIT BROWN")
    assert "a miss at any score" in table.has(asking="deliberate").view.question.title
    table.play("YELLOW").has(last="M4", misses=2)


def test_the_last_five_seconds_beep_and_then_a_foul_is_offered(open_table):
    table = open_table("shoot-out").play("CLOCK wait:6")
    assert table.sounds == [Sound.ACCEPTED, *[Sound.TICK] * 5, Sound.TIME]
    assert "FOUL" in table.has(scores=[0, 0]).view.prompt
    table.play("FOUL,FOUL").has(scores=[0, 5], shot_clock=15, in_hand=True)


def test_a_late_shot_leaves_the_choices_after_a_foul_in_sight(open_table):
    table = open_table(ShotClock=30).play("NEXT FOUL,BROWN")
    before = table.view.prompt
    assert table.play("wait:30").view.prompt == f"Out of time. FOUL, or play on. {before}"


def test_the_board_says_what_starts_the_clocks(open_table):
    table = open_table("shoot-out")
    assert "CLOCK or the first stroke starts the clock" in table.view.prompt
    assert "starts" not in table.play("CLOCK").view.prompt


def test_clock_stops_a_shot_and_starts_the_next(open_table):
    table = open_table("shoot-out").play("CLOCK CLOCK wait:20").has(shot_clock=5, frame_clock=560)
    table.play("CLOCK,wait:2.5").has(shot_clock=12)
    table.play("FOUL,CLOCK", gap=0).has(asking="value").play("wait:5", gap=0).has(shot_clock=12)


def test_the_first_stroke_starts_the_clocks_and_a_correction_does_not(open_table):
    table = open_table(FrameClock=5).play("set(A=3) wait:30").has(frame_clock=300, shot_clock=None)
    assert "menu can pause" in table.play("NEXT CLOCK").has(frame_clock=290).view.prompt


def test_the_menu_pauses_both_until_the_next_clock(open_table):
    table = more(open_table("shoot-out").play("CLOCK"), "Pause")
    left = table.state["frame_clock"]
    assert table.play("RED wait:100").has(frame_clock=left).view.clocks_paused
    assert not table.play("CLOCK wait:0").has(frame_clock=left - 10).view.clocks_paused


def test_undo_gives_no_time_back(open_table):
    table = open_table(FrameClock=1).play("RED wait:20 BLACK UNDO").has(frame_clock=10)
    table.play("wait:0 NEXT").has(winner="A").play("NEXT").has(frame_clock=60)
    table.play("UNDO UNDO").has(frame_clock=0, asking="time")


def test_level_at_time_is_answered_by_a_number_or_a_button(open_table):
    for answer in ("YELLOW", "B"):
        table = open_table("shoot-out").play("RED wait:600 B,RED").has(asking="time").play("NEXT")
        table.restart().has(asking="won", striker=None).play(answer).has(match_winner="B", last="won=B")


def test_a_running_clock_keeps_the_board_awake(open_table):
    table = open_table(FrameClock=30).play("RED wait:1000 BLACK").has(scores=[8, 0], frame_clock=780)
    assert table.play("wait:1700").view.is_asleep


@pytest.mark.parametrize("seed", range(3))
def test_after_a_power_cut_the_clocks_are_paused_close_to_what_they_showed(open_table, monkeypatch, seed):
    monkeypatch.setattr("os.fsync", lambda _: None)
    table = open_table(FrameClock=20, ShotClock=45).play("RED")
    monkey, cuts = Monkey(table, random.Random(seed)), 0
    for _ in range(60):
        table.post(Press, monkey.chance.choice([Key.CLOCK, Key.NEXT, Key.RED, Key.UNDO]), gap=3)
        table.play(f"wait:{monkey.chance.randint(0, 15)}", gap=0)
        if monkey.chance.random() < 0.25:
            shown, cuts = table.state, cuts + 1
            after = table.restart().play("wait:30").state
            assert 0 <= after["frame_clock"] - shown["frame_clock"] <= 30
            assert after["shot_clock"] - shown["shot_clock"] <= 30
    assert cuts > 5


class Captain:
    """Counts the presses that set a match up."""

    def __init__(self, table):
        self.table, self.presses = table, 0

    def press(self, keys="", *labels):
        before = len(self.table.sounds)
        self.table.play(keys).pick(*labels)
        self.presses += len(self.table.sounds) - before


def play_a_night(table):
    """Five singles and a doubles, with power cuts and an UNDO across two matches. Returns the presses."""
    roster.save(table.data, CLUB)
    captain = Captain(table)
    captain.press("MENU", "Team night", "Crown", "Ivy", "Start", "C0", "I7")
    for number in range(1, 6):
        table.play("A,BREAK,YELLOW,BLUE B,RED,BLACK").restart().play(f"MENU RED {'AB'[number % 2]}")
        if number == 3:
            table.play("NEXT").pick("C7", "I0").play("UNDO UNDO").has(winner=None).play("MENU RED B")
        if number < 5:
            captain.press("NEXT", f"C{number}", f"I{number}")
    captain.press("NEXT FREE", "Doubles", "C0", "C5", "I5", "I6")
    table.play("B,BREAK,GREEN,REPLACE MENU RED A")
    return captain.presses


def test_a_team_night_takes_at_most_forty_presses(open_table):
    table = open_table()
    assert play_a_night(table) <= 40
    assert table.restart().view.night == Night(("Crown Arms", "Ivy Arms"), (3, 3), (125, 77))
    assert table.view.names == (("C0", "C5"), ("I5", "I6"))


def test_a_casual_game_is_no_part_of_the_night_which_can_be_carried_on(open_table):
    table = more(open_table(), "Team night", "Start", "No name", "No name").play("RED MENU RED B")
    assert table.play("A,RED").view.night is None
    more(table, "Team night", "Carry on: Home v Away").play("FREE")
    table.pick("Type in a singles", "No name", "No name", "Player B won").type(5).type(20)
    table.play("wait:1000 NEXT FREE").pick("Type in a singles", "No name", "No name", "Walkover to Player B")
    assert table.view.night == Night(("Home", "Away"), (1, 2), (6, 20))
    more(table, "Put a result right", "2:", "Who won", "Player B")
    assert table.view.night.frames == (0, 3)
    assert table.play("NEXT FREE").pick("End the night").view.night is None


def test_house_settings_last_and_apply_to_whoever_walks_up(open_table):
    table = more(open_table("american"), "House", "Game", "International", "Miss:", "Called")
    table.pick("Bright", "A number").type(50)
    table.pick("Table", "ABC", "A").play("NEXT").pick("Sound", "Off").restart()
    heard = len(table.sounds)
    rules = table.play("MENU").pick("New game").board.matches.rules
    assert (rules.game, rules.miss, table.view.brightness, len(table.sounds)) == (
        "international",
        "called",
        50,
        heard,
    )
    assert house_file.table_name(table.data, table.settings) == "A"


def test_a_new_house_game_shows_at_once_if_nobody_has_begun(open_table):
    table = open_table().play("MENU").pick("New game")
    more(table, "House", "Game", "Six").play("UNDO UNDO").has(reds=6)


@pytest.mark.parametrize("way", [("New match", "Start"), ("Team night", "Start", "No n", "No n")])
def test_a_new_house_game_is_offered_for_the_next_match(open_table, way):
    table = more(open_table().play("RED"), "House", "Game", "Six").play("wait:120").has(reds=14)
    table.play("MENU").pick(*way).has(reds=6)


def test_six_red_keeps_its_misses_in_a_house_with_none(open_table):
    table = more(open_table().play("RED"), "House", "Miss:", "No miss").play("wait:120")
    assert new_match(table, "Game", "Six", "Start").board.matches.rules.miss != "off"


def test_the_house_miss_limit_can_be_set_and_taken_away(open_table):
    table = more(open_table(), "House", "Miss limit", "A number").play("NEXT")
    limits = [house_file.load(table.data).miss_limit]
    table.pick("Miss limit", "A number").type(0)
    limits.append(house_file.load(table.data).miss_limit)
    limits.append(house_file.load(table.pick("Miss limit", "As last").data).miss_limit)
    assert limits == [3, 0, None]


@pytest.mark.parametrize(
    ("settings", "starts"),
    [
        ([], [0, 21]),
        (["Handicaps", "Both"], [-7, 14]),
        (["Handicaps", "Both", "Handicap cap"], [-7, 3]),
    ],
)
def test_handicaps_are_net_or_both_with_a_cap(open_table, settings, starts):
    table = more(open_table(), "House", *settings)
    table.type(10) if "Handicap cap" in settings else table.play("NEXT")
    roster.save(table.data, (Member("Ada", None, -7), Member("Ben", None, 14)))
    new_match(table, "Start").has(scores=starts)


def test_strangers_after_a_shoot_out_get_a_plain_frame(open_table):
    open_table("shoot-out").play("RED MENU RED B A,RED").has(scores=[1, 0], shot_clock=None)


def test_the_frame_before_keeps_its_clock_while_the_next_is_played(open_table):
    table = open_table(FrameClock=5).play("RED MENU RED B NEXT RED").restart()
    table.play("UNDO UNDO UNDO").has(frame=1, frame_clock=270, winner=None)


def test_a_table_with_its_name_rubbed_out_has_the_configs_again(open_table):
    table = more(open_table(), "House", "Table", "ABC", "A").play("NEXT").pick("Table").play("NEXT")
    assert house_file.load(table.data).name is None
