import os
import re
import shutil
import tempfile
from contextlib import closing, contextmanager
from datetime import timedelta
from pathlib import Path

import pytest

from scoreboard.cli import main
from scoreboard.club import calibration, house_file, roster
from scoreboard.files import disk
from scoreboard.files.checked_lines import write_line
from scoreboard.journal.amendments import combined, read_amendment
from scoreboard.journal.check import check
from scoreboard.journal.reader import Journal, journal_path
from scoreboard.journal.store import MatchStore
from scoreboard.model.house import House
from scoreboard.model.inputs import Amendment, Roll
from scoreboard.model.member import Member
from scoreboard.model.storage import ClosedError, Entry
from scoreboard.snooker import INTERNATIONAL, Ball, Player, play, read_call
from tests.records.matches import EVENING, TAGS, contents, download, garble, rows_of, store, undo

RELEASED = Path(__file__).parents[1] / "fixtures/download-1"


@pytest.fixture
def old(tmp_path):
    data = tmp_path / "old"
    store(data)
    store(data, TAGS + "1 7")
    roster.save(data, [Member("Ada", 1650)])
    calibration.save(data, {1: {Ball.RED: [Roll(((9, 5, 2, 2),))]}})
    download(data, tmp_path / "stick")
    return data


@pytest.fixture
def restore(tmp_path, capsys):
    def restore(folder="stick", *flags, status=0):
        assert main(["restore", str(tmp_path / folder), *flags, "--data", str(tmp_path / "new")]) == status
        return "".join(capsys.readouterr())

    return restore


def stored(data):
    """The files that a restore brings back, without the line that closes the matches."""
    return {
        name: re.sub(rb"[0-9]+ idle .*\n", b"", content)
        for name, content in contents(data).items()
        if name.endswith((".journal", ".json"))
    }


def results(data):
    journals = [Journal(path).load() for path in sorted(data.glob("matches/*.journal"))]
    return [None if one.is_empty else one.entry(one.head_number).position.scores for one in journals]


def pot(data, *tokens):
    """Plays on in the match that the board shows."""
    with running(data) as matches:
        for call in map(read_call, tokens):
            before = matches.head.position
            matches.enter(matches.head, [Entry(call, play(matches.rules, before, call), before.striker)], 0)


def amend(data, number, day, **changes):
    with running(data, day) as matches:
        matches.amend(number, Amendment(**changes), 0)


def amended(data, number):
    lines = Journal(journal_path(data, number)).load().amendments
    return combined(read_amendment(line.fields) for line in lines)._replace(ratings=())


@contextmanager
def running(data, day=1):
    with closing(MatchStore(data, INTERNATIONAL, lambda now: EVENING + timedelta(days=day), 0)) as matches:
        yield matches
        assert matches.sync()


@pytest.mark.parametrize("folder", ["stick", "stick/Snooker", "old"])
def test_a_new_card_gets_everything_and_carries_on_in_the_same_folder(old, restore, tmp_path, folder):
    assert restore(folder) == "2 matches restored\nThe roster is restored\nThe calibration is restored\n"
    assert stored(tmp_path / "new") == stored(old)
    store(tmp_path / "new")
    assert download(tmp_path / "new", tmp_path / "stick")[0].name == "Snooker"


def test_what_the_board_has_stays_and_twice_is_once(old, restore, tmp_path):
    new = tmp_path / "new"
    store(new)
    roster.save(new, [Member("Cy")])
    before = stored(new)
    said = restore()
    assert 'Adding 2 matches of the board "Snooker"' in said
    assert "numbered from 2" in said
    after = stored(new)
    assert before.items() <= after.items()
    assert after["matches/000003.journal"] == contents(old)["matches/000002.journal"]
    assert "0 matches restored, 2 already there" in restore()
    assert stored(new) == after


def test_a_later_download_extends_a_match_and_an_earlier_one_shortens_none(old, restore, tmp_path):
    restore()
    undo(old)
    download(old, tmp_path / "later")
    assert "1 brought up to date" in restore("later")
    assert "Match 2 was undone on the board" in restore()
    assert stored(tmp_path / "new") == stored(old)


def test_a_damaged_journal_is_mended_and_keeps_the_lines_that_the_download_lacks(old, restore, tmp_path):
    restore()
    new = tmp_path / "new"
    undo(new)
    for path in new.glob("matches/*.journal"):
        garble(path, 2)
    damaged = {path.read_bytes() for path in new.glob("matches/*.journal")}
    assert restore().count("was damaged on the board, and is mended") == 2
    assert results(new) == [results(old)[0], (1, 0)]
    assert {path.read_bytes() for path in new.glob("matches/*.kept")} == damaged
    assert main(["check", "--data", str(new)]) == 0


def test_the_download_of_an_unused_board(restore, tmp_path):
    (tmp_path / "old").mkdir()
    download(tmp_path / "old", tmp_path / "stick")
    assert restore() == "0 matches restored\n"


def test_the_better_of_two_copies_is_taken(old, restore, tmp_path):
    garble(next((tmp_path / "stick").rglob("000001.journal")), 5)
    download(old, tmp_path / "stick")
    restore()
    assert stored(tmp_path / "new") == stored(old)


def test_a_damaged_copy_is_restored_and_reported(old, restore, tmp_path):
    garble(next((tmp_path / "stick").rglob("000001.journal")), 5)
    assert "2 matches restored\nMatch 1 is damaged" in restore()


def test_refusals(old, restore, tmp_path):
    with disk.Lock(tmp_path / "new"):
        assert "running board" in restore(status=1)
    assert "no download" in restore("new", status=1)
    store(tmp_path / "other")
    download(tmp_path / "other", tmp_path / "stick", "Table 2")
    said = restore(status=1)
    assert 'stick/Snooker: the board "Snooker", 2 matches, last date 2026-03-14' in said
    assert 'stick/Table 2: the board "Table 2", 1 match, last date 2026-03-14' in said
    assert contents(tmp_path / "new") == {}


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
def test_root_leaves_the_files_to_the_service(old, tmp_path):
    # The service's user cannot enter pytest's own folder.
    with tempfile.TemporaryDirectory() as new:
        os.chown(new, 999, 999)
        assert main(["restore", str(tmp_path / "stick"), "--data", new]) == 0
        assert {path.stat().st_uid for path in Path(new).rglob("*")} == {999}


def test_a_download_in_the_first_format_restores_and_is_kept_up(restore, tmp_path):
    shutil.copytree(RELEASED, tmp_path / "stick")
    restore()
    assert roster.load(tmp_path / "new") == (Member("Zoë", 1650, -7), Member("Ben"))
    store(tmp_path / "new")
    folder, _ = download(tmp_path / "new", tmp_path / "stick")
    assert [row["frames_b"] for row in rows_of(folder / "matches.csv")] == ["0", "2"]
    assert not list((tmp_path / "stick").rglob("*(2)*"))


@pytest.mark.parametrize(
    ("ours", "stands", "scores"),
    [(["-"], "download's has more", (16, 0)), (["-", "1", "2"], "board's has more", (8, 3))],
)
def test_copies_that_have_parted_are_both_kept(old, restore, tmp_path, ours, stands, scores):
    new = tmp_path / "new"
    restore()
    pot(new, *ours)
    pot(old, "1", "7")
    download(old, tmp_path / "stick")
    both = {journal_path(data, 2).read_bytes() for data in (old, new)}
    said = restore()
    assert f"Match 2: the two copies have parted. The {stands} play, and stands" in said
    assert results(new)[1] == scores
    (kept,) = new.glob("matches/*.kept")
    assert str(kept) in said
    assert kept.read_bytes() in both
    folder, _ = download(new, tmp_path / "stick")
    assert (folder.name, next(folder.rglob("*.kept")).read_bytes()) == ("Snooker", kept.read_bytes())


def test_every_result_that_changes_is_named(old, restore, tmp_path):
    restore()
    undo(old, 4)
    download(old, tmp_path / "later")
    said = restore("later")
    assert "Match 1 was Ada 0-2 Ben, finished. It is now Ada 0-1 Ben, at 3-8 in frame 2" in said
    assert "Match 2 was Ada 0-0 Ben, at 8-0 in frame 1. It was undone, and is in no report" in said


@pytest.mark.parametrize("calls", [0, 1])
def test_an_empty_match_holds_no_number(old, restore, tmp_path, calls):
    new = tmp_path / "new"
    store(new, TAGS + "1" * calls)
    undo(new, calls)
    restore()
    assert stored(new) == stored(old)
    assert download(new, tmp_path / "stick")[0].name == "Snooker"


def test_a_frame_in_play_stays_in_play_and_undo_cannot_leave_it(old, restore, tmp_path):
    new = tmp_path / "new"
    store(new, TAGS + "1")
    assert "It was match 1, and is now 3" in restore()
    assert results(new) == [*results(old), (1, 0)]
    with running(new) as matches, pytest.raises(ClosedError):
        assert matches.undo(0)
        matches.undo(0)
    assert download(new, tmp_path / "stick")[0].name == "Snooker"


def test_a_restored_match_that_was_played_on_stays_in_play_and_leaves_no_loss(old, restore, tmp_path):
    new = tmp_path / "new"
    restore()
    pot(new, "1")
    store(old)
    download(old, tmp_path / "stick")
    restore()
    assert results(new) == [results(old)[0], results(old)[2], (9, 0)]
    assert not journal_path(new, 2).exists() and not list(check(new))
    assert download(new, tmp_path / "stick")[1].problems == []
    shutil.rmtree(new)
    assert "missing" not in restore()
    assert download(new, tmp_path / "stick")[1].problems == []


def test_a_finished_match_comes_back_closed(old, restore, tmp_path):
    store(old)
    download(old, tmp_path / "stick")
    restore()
    with running(tmp_path / "new") as matches, pytest.raises(ClosedError):
        matches.undo(0)


@pytest.mark.parametrize("our_day", [1, 3])
def test_the_amendments_of_both_copies_survive_and_the_later_holds(old, restore, tmp_path, our_day):
    new = tmp_path / "new"
    restore()
    amend(new, 1, our_day, players=((Player.A, "Cy"),), counts=False)
    amend(old, 1, 2, players=((Player.A, "Di"), (Player.B, "Ed")))
    download(old, tmp_path / "stick")
    said = restore()
    name = "Cy" if our_day > 2 else "Di"
    assert amended(new, 1) == Amendment(((Player.A, name), (Player.B, "Ed")), counts=False)
    assert f"It is now Ada 0-2 Ben, finished, A is now {name}, B is now Ed, not counted" in said
    assert "parted" not in said
    assert download(new, tmp_path / "stick")[0].name == "Snooker"


def test_a_new_cards_own_download_and_all_tables_are_no_choice(old, restore, tmp_path):
    store(tmp_path / "new", TAGS)
    assert download(tmp_path / "new", tmp_path / "stick")[0].name == "Snooker (2)"
    assert (tmp_path / "stick/All tables").is_dir()
    assert "holds no download" in restore("stick/All tables", status=1)
    assert "2 matches restored" in restore()


@pytest.mark.parametrize("has_own", [False, True])
def test_the_house_settings_come_back_and_the_config_is_pointed_to(old, restore, tmp_path, has_own):
    house_file.save(old, House(name="Table 1", miss_limit=3))
    (config := tmp_path / "config.toml").write_text('[board]\ngame = "international"')
    assert main(["export", "--data", str(old), "--to", str(tmp_path / "stick"), "--config", str(config)]) == 0
    if has_own:
        store(tmp_path / "new")
    said = restore("stick", "--as-own")
    assert house_file.load(tmp_path / "new") == House(name=None if has_own else "Table 1", miss_limit=3)
    assert ('now called "Table 1"' in said) != has_own
    assert f"config is {tmp_path}/stick/Table 1/config.toml" in said


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda good: good[: good.rindex(b"\n", 0, -1) + 1], "It was cut short: the last"),
        (lambda good: good[:-20], "It was cut short: the last 20 of its"),
        (lambda good: good[:-700] + bytes(700), "Some lines are missing after"),
        (lambda good: good + write_line(good.count(b"\n"), "call", {"call": "juggle"}), "cannot be read"),
        (lambda good: bytes(len(good)), "None of it can be used"),
        (lambda good: b"", "None of it can be used"),
        (None, "is missing from the download"),
    ],
)
def test_damage_on_the_stick_is_named_and_a_good_stick_mends_it(old, restore, tmp_path, spoil, said):
    new = tmp_path / "new"
    download(old, tmp_path / "good")
    path = next((tmp_path / "stick").rglob("000001.journal"))
    damaged = spoil(path.read_bytes()) if spoil else b""
    path.write_bytes(damaged) if spoil else path.unlink()
    assert re.search(f"Match 1 .*{said}", restore())
    assert results(new)[-1] == results(old)[1]
    assert not damaged or any(kept.startswith(damaged) for kept in contents(new).values())
    assert "Match 1" in download(new, tmp_path / "fresh")[1].problems[0]
    restore("good")
    assert Journal(journal_path(new, 1)).load().played() == Journal(journal_path(old, 1)).load().played()


def test_a_file_too_large_for_a_journal_is_refused_alone(old, restore, tmp_path):
    os.truncate(next((tmp_path / "stick").rglob("000001.journal")), 32_000_001)
    assert re.match("1 match restored\nMatch 1 is damaged.*over 32 MB", restore())


def test_play_after_a_loss_does_not_hide_what_was_lost(old, restore, tmp_path):
    new = tmp_path / "new"
    restore()
    pot(new, "1", "7", "1", "7")
    download(new, tmp_path / "stick")
    path = journal_path(new, 2)
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:4]))
    pot(new, "-")
    assert "The download's has more play, and stands" in restore()
    assert results(new)[1] == (24, 0)
    assert main(["check", "--data", str(new)]) == 0


def test_a_deleted_journal_comes_back_and_what_the_download_lacks_is_said(old, restore, tmp_path):
    new = tmp_path / "new"
    restore()
    pot(new, "1")
    journal_path(new, 2).unlink()
    assert re.search("Match 2 had gone further.*missing after 8-0", restore())


def test_a_damaged_roster_is_kept_when_the_downloads_takes_its_place(old, restore, tmp_path):
    (tmp_path / "new").mkdir()
    (tmp_path / "new/roster.json").write_text("{")
    assert "The roster is restored" in restore()
    assert (tmp_path / "new/roster.json.damaged").read_text() == "{"


def test_a_drawn_match_is_finished_and_closed(restore, tmp_path):
    tags = '[Rules "international"] [PlayAll "2"]\n'
    store(tmp_path / "old", tags + "1 concede=B Frame 2 1 concede=A")
    download(tmp_path / "old", tmp_path / "stick")
    restore()
    with pytest.raises(ClosedError):
        undo(tmp_path / "new")


def test_lost_matches_keep_their_numbers_until_they_are_restored(old, restore, tmp_path):
    new = tmp_path / "new"
    for sheet in ("1", "1 2", "1 3"):
        store(new, TAGS + sheet + " concede=B Frame 2 concede=B")
    download(new, tmp_path / "own")
    before = results(new)
    journal_path(new, 2).unlink()
    journal_path(new, 3).write_bytes(b"")
    assert "numbered from 4" in restore()
    assert [finding.text for finding in check(new)] == [
        "000003.journal has no readable header",
        "Match 2 is missing: restore it from a download",
    ]
    assert "2 matches restored" in restore("own")
    assert results(new)[:3] == before and not list(check(new))


def test_a_match_that_was_overwritten_by_hand_is_missing_until_it_is_restored(old, restore, tmp_path):
    new = tmp_path / "new"
    store(new)
    store(new)
    download(new, tmp_path / "own")
    shutil.copy(journal_path(old, 1), journal_path(new, 1))
    assert ["Match 1 is missing" in finding.text for finding in check(new)] == [True]
    restore("own")
    assert not list(check(new))


def test_a_match_under_two_numbers_is_reported_until_one_does_not_count(old):
    shutil.copy(journal_path(old, 1), journal_path(old, 3))
    assert ["Match 3 is a copy of match 1" in finding.text for finding in check(old)] == [True]
    amend(old, 3, 1, counts=False)
    assert not list(check(old))


def test_a_download_is_not_taken_for_the_data_folder(old, tmp_path, capsys):
    before = contents(tmp_path / "stick")
    assert main(["restore", str(old), "--data", str(tmp_path / "stick/Snooker")]) == 1
    assert "is a download" in capsys.readouterr().err
    assert contents(tmp_path / "stick") == before
