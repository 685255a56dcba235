"""What the rules allow, and what a player is told when they do not."""

import pytest

from scoreboard.snooker import (
    Ball,
    IllegalError,
    Pot,
    SnookerError,
    UnreadableError,
    describe,
    legal_calls,
    play,
    read_call,
    read_sheet,
    write_call,
    write_sheet,
)

AMERICAN = '[Rules "american"] [A "Ada"] [B "Ben"]\n'
INTERNATIONAL = '[Rules "international"] [A "Ada"] [B "Ben"]\n'
TIED = INTERNATIONAL + "set(B=7,reds=0,colours=7) 7 "


def board(text):
    sheet = read_sheet(text)
    return describe(sheet.rules, sheet.position)


def allowed(text):
    sheet = read_sheet(text)
    return sorted(map(write_call, legal_calls(sheet.rules, sheet.position)))


def test_everything_that_can_happen_with_two_reds_left():
    fouls = [
        f"{kind}{value}{reds}{white}{before}"
        for kind, before in (("F", ""), ("F", "b"), ("M", ""))
        for value in "4567"
        for reds in ("", "r", "rr")
        for white in ("", "w")
    ]
    others = ["-", "1", "1x2", "P4", "P5", "P6", "P7", "concede=A", "concede=B", "rerack"]
    assert allowed(INTERNATIONAL + "set(reds=2)") == sorted(fouls + others)


def test_a_free_ball_may_go_down_alone_or_with_reds():
    calls = allowed(INTERNATIONAL + "set(reds=2) F4 free")
    assert [call for call in calls if call.startswith("*")] == ["*", "*+1", "*+2"]


def test_at_a_tie_the_players_say_who_plays_first():
    assert allowed(TIED) == ["concede=A", "concede=B", "first=A", "first=B", "rerack"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (INTERNATIONAL + "concede=A 1", "The frame is over"),
        (INTERNATIONAL + '[BestOf "1"] concede=A 1', "The match is over"),
        (INTERNATIONAL + "first=A", "The black has not been re-spotted"),
        (TIED + "7", "The black is re-spotted: say who plays first"),
        (TIED + "first=A2", "A2 plays only in doubles"),
        (INTERNATIONAL + "set(striker=B2)", "B2 plays only in doubles"),
        (INTERNATIONAL + "*", "No free ball has been given"),
        (INTERNATIONAL + "1 7x2", "A pot is one colour, or one or more reds"),
        (INTERNATIONAL + "1x0", "A pot is one colour, or one or more reds"),
        (INTERNATIONAL + "set(reds=0) 1", "No reds are left"),
        (INTERNATIONAL + "set(reds=0) F4r", "No reds are left"),
        (INTERNATIONAL + "set(reds=1) 1x2", "Only 1 red is left"),
        (INTERNATIONAL + "set(reds=2) F4rrr", "Only 2 reds are left"),
        (INTERNATIONAL + "set(reds=0) 2 2", "Yellow is off the table"),
        (INTERNATIONAL + "F3", "A foul costs 4 to 7 here"),
        (INTERNATIONAL + "P8", "A foul costs 4 to 7 here"),
        (INTERNATIONAL + "M4b", "A foul before the stroke is not a miss"),
        (AMERICAN + "M7", "This match has no miss rule"),
        (AMERICAN + "F7b", "In this game a foul before the stroke is a foul like any other"),
        (INTERNATIONAL + '[Reds "6"] set(reds=7)', "This frame has up to 6 reds"),
        (INTERNATIONAL + "set(reds=0,colours=56)", "The black is always on the table"),
        (INTERNATIONAL + "set(colours=67)", "All six colours are on the table while a red is up"),
        (AMERICAN + "F7 free", "This game has no free ball"),
        (INTERNATIONAL + "F4 free free", "The free ball is already given"),
        (INTERNATIONAL + "free", "A free ball is given only straight after a foul"),
        (INTERNATIONAL + "F4 lift", "This game has no lifting of a blocker"),
        (INTERNATIONAL + "M4 replace M4 replace warn warn", "The warning is already given"),
        (
            INTERNATIONAL + "M4 replace warn",
            "The warning comes when the balls are replaced after a second miss",
        ),
        (AMERICAN + "F7 lift again", "The blocker is lifted: the stroke must be played"),
        (AMERICAN + "lift", "A blocker is lifted only straight after a foul"),
        (AMERICAN + "again", "The offender plays again only straight after a foul"),
        (AMERICAN + "- F7 replace", "The balls go back only after a bad break"),
        (INTERNATIONAL + '[MissLimit "1"] M4 replace', "The limit of misses is 1: the balls stay"),
        (INTERNATIONAL + "F4 replace", "The balls go back only after a miss, or a foul before the stroke"),
        (INTERNATIONAL + "1 7 = 7-0", "The calls add up to 8-0"),
        (INTERNATIONAL + "- A: 1", "Ben (B) is at the table"),
    ],
    ids=lambda value: value[-30:].replace("\n", " "),
)
def test_an_illegal_call_is_refused_with_its_reason(text, reason):
    with pytest.raises(IllegalError) as refusal:
        read_sheet(text)
    assert refusal.value.reason == reason


@pytest.mark.parametrize(
    ("token", "reason"),
    [
        ("concede=A2", "A side concedes: write concede=A or concede=B"),
        ("first=C", "A player is A, B, A2 or B2"),
        ("set(A=1,A=2)", "The correction gives a twice"),
        ("set(A=-1000)", "A score must be a whole number from -999 to 999999, not '-1000'"),
        ("set(B=-1000)", "A score must be a whole number from -999 to 999999, not '-1000'"),
        ("set(reds=16)", "Reds must be a whole number from 0 to 15, not '16'"),
        ("set(colours=77)", "The colours are their values, each once, as in colours=567"),
        ("set(colours=17)", "The colours are their values, each once, as in colours=567"),
        ("set(blue=1)", "A correction sets A, B, reds, colours or striker, as in set(A=34,reds=7)"),
        ("F4ww", "This is not a call: write a ball such as 1 or pink, - for no pot, or F4 for a foul"),
    ],
)
def test_a_mistyped_call_is_refused_with_its_reason(token, reason):
    with pytest.raises(UnreadableError) as refusal:
        read_call(token)
    assert refusal.value.reason == reason


@pytest.mark.parametrize(
    "token", ["set(A=0,B=0,reds=15,colours=234567,striker=B2)", "set(B=9)", "F", "P", "*+2"]
)
def test_a_call_is_written_as_it_was_typed(token):
    assert write_call(read_call(token)) == token


def test_a_correction_may_be_typed_loosely():
    assert read_call("SET(colors=765; reds = 0)") == read_call("set(reds=0,colours=567)")


def test_correcting_the_reds_leaves_the_striker_on_his_colour():
    literal = AMERICAN + '[ColourAfterLastRed "no"] 1 '
    assert board(literal + "set(reds=1)")["on"] == "colour"
    assert board(literal + "set(reds=0)")["on"] == "yellow"


def test_the_cue_ball_is_never_a_pot():
    sheet = read_sheet(INTERNATIONAL)
    with pytest.raises(IllegalError, match=r"^Potting the cue ball is a foul$"):
        play(sheet.rules, sheet.position, Pot(Ball.WHITE))


def test_a_frame_lost_to_a_third_miss_still_shows_the_warning():
    shown = board(INTERNATIONAL + "M4 replace M4 replace warn M4")
    assert (shown["winner"], shown["misses"], shown["warned"]) == ("B", 3, True)


def test_a_sheet_spells_its_tags_as_the_manual_does():
    tags = '[Rules "american"] [A "Ada"] [B "Ben"] [BestOf "0"] [Break "A"] [Reds "15"] [StartA "0"] '
    tags += '[StartB "0"] [ColourAfterLastRed "yes"] [RatingA "1500"] [RatingB "1500"] Frame 1'
    assert write_sheet(*read_sheet(AMERICAN)).split() == tags.split()


def test_a_frame_that_is_conceded_at_the_break_leaves_nothing_to_play():
    position = read_sheet(INTERNATIONAL + "concede=A").position
    assert (position.at_break, position.in_hand, position.on_colour) == (False, False, False)


@pytest.mark.parametrize(
    ("tag", "reason"),
    [
        ('[Break "C"]', "Break is A or B, not 'C'"),
        ('[Miss "maybe"]', "Miss is rated or called or off, not 'maybe'"),
        ('[MissLimit "100"]', "MissLimit must be a whole number from 0 to 99, not '100'"),
        ('[StartB "1000"]', "StartB must be a whole number from -999 to 999, not '1000'"),
        ('[RatingA "-1"]', "RatingA must be a whole number from 0 to 9999, not '-1'"),
        ('[Reds "0"]', "Reds must be a whole number from 1 to 15, not '0'"),
        ('[BestOf "1001"]', "BestOf must be a whole number from 0 to 999, not '1001'"),
        ('[BestOf "2"]', "BestOf is an odd number, or 0 for an open-ended match"),
        ('[Venu "Hall"]', "There is no tag Venu: did you mean Venue?"),
        ('[Evant "Cup"]', "There is no tag Evant: did you mean Event?"),
    ],
)
def test_a_bad_tag_is_refused_by_line_and_name(tag, reason):
    with pytest.raises(SnookerError) as refusal:
        read_sheet(INTERNATIONAL + tag)
    assert str(refusal.value) == f"line 2, '{tag[1:].split()[0]}': {reason}"


def test_a_spreadsheets_empty_cells_among_the_tags_are_passed_over():
    assert board('[Rules "american"],,\n;;\n[StartB "7"]\n1 7')["scores"] == [8, 7]
