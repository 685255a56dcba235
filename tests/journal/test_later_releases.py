"""What the first release stored, as a later release with more fields and more tags will find it.

The first release wrote the fixture: a doubles match with a re-spotted black, a match left in its second
frame, and their downloaded sheets. Both have notes whose names a later release makes into settings.
"""

import dataclasses
import json
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from scoreboard.cli import main
from scoreboard.files.checked_lines import read_line, write_line
from scoreboard.journal import lines as journal_format
from scoreboard.journal import positions as position_format
from scoreboard.journal.check import check
from scoreboard.journal.positions import Field
from scoreboard.journal.reader import Journal, journal_path
from scoreboard.snooker import Player, Position, Rules, UnreadableError, engine, read_sheet, write_sheet
from scoreboard.snooker.match_settings import MATCH_SETTINGS, MatchSetting
from scoreboard.snooker.rules import GAMES
from scoreboard.snooker.table import with_side
from scoreboard.snooker.values import Number
from tests.records.matches import download
from tests.table import Table

EVENING = Path(__file__).parents[1] / "fixtures" / "journals-1-evening"
LATER_FORMAT = journal_format.FORMAT + 1


@pytest.fixture
def data(tmp_path, monkeypatch):
    """The first release's data folder, in the hands of a release with the next format."""
    monkeypatch.setattr("scoreboard.journal.store.FORMAT", LATER_FORMAT)
    monkeypatch.setattr("scoreboard.journal.reader.FORMAT", LATER_FORMAT)
    return shutil.copytree(EVENING, tmp_path / "data")


def journal(data, number):
    return Journal(journal_path(data, number)).load()


def change_last_position(data, number, **changes):
    path = journal_path(data, number)
    *rows, last = path.read_bytes().splitlines(keepends=True)
    line = read_line(last)
    fields = line.fields | {"position": line.fields["position"] | changes}
    path.write_bytes(b"".join(rows) + write_line(line.number, line.kind, fields))


@dataclass(frozen=True, kw_only=True)
class LaterPosition(Position):
    is_untouched: bool = True
    earned: tuple[int, int] = (0, 0)
    scorer: Player | None = None


@pytest.fixture
def later_fields(monkeypatch):
    """Three more fields, each stored by one row, which the rules change whenever a side scores."""
    rows = {
        "untouched": Field("is_untouched", default=True),
        "earned": Field("earned", tuple, default=(0, 0)),
        "scorer": Field("scorer", Player, int, default=None),
    }
    for name, row in rows.items():
        monkeypatch.setitem(position_format.FIELDS, name, row._replace(since=LATER_FORMAT))
        monkeypatch.setitem(position_format.DEFAULTS, row.attribute, row.default)
    monkeypatch.setattr("scoreboard.snooker.position.Position", LaterPosition)
    monkeypatch.setattr(position_format, "Position", LaterPosition)
    award = engine._award

    def later_award(position, side, points):
        earned = with_side(position.earned, side, position.earned[side] + points)
        return replace(award(position, side, points), is_untouched=False, earned=earned, scorer=Player(side))

    monkeypatch.setattr(engine, "_award", later_award)


def test_every_field_of_a_position_is_stored():
    stored = position_format.FIELDS.values()
    assert {row.attribute for row in stored} == {field.name for field in dataclasses.fields(Position)}


def test_no_field_or_tag_waits_for_a_format_that_is_not_written_yet():
    for row in (*position_format.FIELDS.values(), *MATCH_SETTINGS.values()):
        assert row.since <= journal_format.FORMAT


def test_the_first_releases_journals_are_sound(data):
    assert list(check(data)) == []


def test_new_fields_leave_old_journals_sound(data, later_fields):
    assert list(check(data)) == []
    last = journal(data, 1).played()[-1].position
    assert (last.is_untouched, last.scores) == (True, (60, 20))


def test_an_old_match_that_is_played_on_stays_sound_and_keeps_the_new_fields(data, later_fields):
    table = (
        Table(data)
        .has(frames=[1, 0], scores=[0, 9])
        .play("MENU,pick(carry-on) BLUE UNDO UNDO RED PINK NEXT RED")
    )
    table.restart().has(scores=[1, 15]).close()
    position = journal(data, 2).played()[-1].position
    assert (position.is_untouched, position.earned, position.scorer) == (False, (1, 7), Player.A)
    assert list(check(data)) == []


def test_a_wrong_score_in_an_old_journal_is_still_found(data, later_fields):
    change_last_position(data, 2, scores=[0, 10])
    assert ["another position" in finding.text for finding in check(data)] == [True]


def test_a_new_journal_is_checked_in_its_new_fields_too(data, later_fields):
    Table(data, "american").play("RED BLACK").close()
    assert list(check(data)) == []
    change_last_position(data, 3, earned=[9, 0])
    assert ["another position" in finding.text for finding in check(data)] == [True]


@dataclass(frozen=True, kw_only=True)
class LaterRules(Rules):
    seconds: int = 0


@pytest.fixture
def later_tags(monkeypatch):
    for game, rules in GAMES.items():
        monkeypatch.setitem(GAMES, game, LaterRules(**vars(rules)))
    shot_clock = MatchSetting("ShotClock", "seconds", Number(0, 99), since=LATER_FORMAT)
    monkeypatch.setitem(MATCH_SETTINGS, "ShotClock", shot_clock)


def test_a_new_tags_name_stays_a_note_in_an_old_journal(data, later_tags):
    rules = journal(data, 2).rules
    assert (rules.seconds, rules.best_of) == (0, 3)
    assert rules.notes == (("PlayAll", "1"), ("Aggregate", "yes"), ("shotclock", "30"), ("Fixture", "Cup"))
    assert journal(data, 1).rules.notes == (("ShotClock", "whenever"), ("PlayAl", "2"))
    assert list(check(data)) == []


def test_a_new_download_of_an_old_journal_replays_to_the_same_result(data, later_tags, tmp_path):
    folder, _ = download(data, tmp_path / "stick")
    for number in (1, 2):
        text = next(folder.rglob(f"{number:06}.snk")).read_bytes()
        sheet, stored = read_sheet(text, warn=pytest.fail), journal(data, number)
        assert sheet.position == stored.played()[-1].position
        assert [value for _, value in sheet.rules.notes[:-1]] == [value for _, value in stored.rules.notes]


def test_a_rematch_does_not_turn_an_old_note_into_a_setting(data, later_tags):
    table = Table(data).play("set(A=90,reds=0,colours=7) BLACK NEXT")
    table.restart().has(frames=[0, 0], scores=[0, 0]).close()
    assert dict(journal(data, 3).rules.notes)["shotclockNote"] == "30"


def test_an_old_sheet_with_a_value_that_the_new_tag_cannot_take_replays(later_tags, capsys):
    assert main(["replay", "--json", str(EVENING / "sheets" / "000001.snk")]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["scores"] == [60, 20]
    (warning,) = err.splitlines()
    assert "line 16, 'ShotClock'" in warning and "kept as a note" in warning


def test_an_old_sheets_note_does_not_override_its_best_of():
    warnings = []
    sheet = read_sheet((EVENING / "sheets" / "000002.snk").read_bytes(), warn=warnings.append)
    assert (sheet.position.frames, sheet.position.scores) == ((1, 0), (0, 9))
    assert ("PlayAll", "1") in sheet.rules.notes
    assert warnings[0] == "line 13, 'PlayAll': PlayAll cannot be used with BestOf. It is kept as a note"


def test_a_new_tag_is_a_setting_in_a_new_match_and_its_sheet(data, later_tags):
    Table(data, "american", shotclock=30, PlayAll=2, Venue="The Hall").close()
    rules = journal(data, 3).rules
    assert (rules.seconds, rules.play_all, rules.notes) == (30, 2, (("Venue", "The Hall"),))
    assert read_sheet(write_sheet(rules, [])).rules == rules


def test_a_note_and_a_setting_of_one_name_are_both_kept(later_tags):
    rules = replace(GAMES["american"], seconds=20, notes=(("ShotClock", "no"), ("ShotClockNote", "never")))
    again = read_sheet(write_sheet(rules, [])).rules
    assert (again.seconds, [value for _, value in again.notes]) == (20, ["no", "never"])


def test_only_a_slip_on_a_first_tag_is_refused(later_tags):
    assert read_sheet('[Rules "american"] [ShotClok "30"]').rules.notes == (("ShotClok", "30"),)
    with pytest.raises(UnreadableError, match="did you mean BestOf"):
        read_sheet('[Rules "american"] [BestO "3"]')
