"""League formats and numbered breaks in a sheet. tests/cases/matches.toml has the worked examples."""

import pytest

from scoreboard.app.script import read_script
from scoreboard.snooker import IllegalError, UnreadableError, read_call, read_sheet, write_call, write_sheet
from tests.table import tags

DOUBLES = {"A2": "Cy", "B2": "Di"}
LEVEL = "1 - 1 time"


@pytest.mark.parametrize(
    "token", ["+23", "stalemate", "hand", "time", "won=B", "order(B,A2,B2,A)", "set(A=-7)"]
)
def test_a_call_is_written_as_it_is_read(token):
    assert write_call(read_call(token.lower())) == token


@pytest.mark.parametrize(
    ("header", "calls"),
    [
        (tags("international", PlayAll=2, Aggregate="yes", StartA=-200, StartB=-7), "concede=A Frame 2 +9"),
        (tags("shoot-out", ShotClock=0, Fixture="Cup", TeamA="Crown", TeamB="Ivy"), f"{LEVEL} won=A"),
        (tags("six-red", FrameClock=20, **DOUBLES), "order(A2,B,A,B2) 1 +7 time"),
    ],
)
def test_a_written_sheet_replays_to_the_same_match(header, calls):
    sheet, warnings = read_sheet(header + calls), []
    assert (read_sheet(write_sheet(*sheet), warn=warnings.append), warnings) == (sheet, [])


@pytest.mark.parametrize(
    ("header", "calls", "reason"),
    [
        (tags("international"), "+0", "1 or more"),
        (tags("international"), "+148", "No more than 147"),
        (tags("american"), "F lift +8", "blocker lifted"),
        (tags("international"), "+23 7", "Red is on"),
        (tags("international", StartA=50), "+8 7", "Red is on"),
        (tags("international", Aggregate="yes"), "+8 concede=A", "which balls are left"),
        (tags("international"), "set(reds=0,colours=7) stalemate", "re-spotted black"),
        (tags("international"), "order(A,B,A2,B2)", "Only doubles"),
        (tags("international", **DOUBLES), "order(B,A,B2,A2)", "side A's break"),
        (tags("international", **DOUBLES), "M replace order(A,B,A2,B2)", "first stroke"),
        (tags("six-red"), "M replace M hand", "limit of misses"),
        (tags("shoot-out"), "F again", "only the cue ball in hand"),
        (tags("shoot-out"), "F3", "4 to 7"),
        (tags("shoot-out"), "1 won=A", "only when the scores are level"),
        (tags("shoot-out"), f"{LEVEL} concede=A", "who won the tie-break"),
        (tags("international", PlayAll=2), "concede=A Frame 2 concede=B Frame 3", "match is over"),
    ],
)
def test_a_call_that_makes_no_sense_is_refused_with_the_reason(header, calls, reason):
    with pytest.raises(IllegalError, match=reason):
        read_sheet(header + calls)


@pytest.mark.parametrize(
    ("header", "words"),
    [
        (tags("six-red", Reds=10), "is played with 6"),
        (tags("shoot-out", BestOf=3), "is one frame"),
        (tags("shoot-out", Miss="rated"), "no miss rule"),
        (tags("american", ShotClock=90, FrameClock=1), "longer than the whole FrameClock"),
        (tags("american", PlayAll=2, BestOf=3), "cannot be used with BestOf"),
        (tags("american", ShotClock="soon"), "kept as a note"),
    ],
)
def test_settings_that_make_no_sense_together_get_a_warning(header, words):
    warnings = []
    read_sheet(header, warn=warnings.append)
    assert len(warnings) == 1 and words in warnings[0]


def test_a_script_with_too_many_tags_is_refused_and_a_long_token_is_not_echoed():
    with pytest.raises(UnreadableError, match="at most 100 tags"):
        read_script(tags("american", Notes="x" * 20_000))
    with pytest.raises(UnreadableError) as refusal:
        read_sheet(tags("american") + "x" * 900_000)
    assert len(str(refusal.value)) < 300
