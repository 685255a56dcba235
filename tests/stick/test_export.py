import errno
import itertools
import os
import shutil

import pytest

from scoreboard.cli import main
from scoreboard.club import roster
from scoreboard.model.member import Member
from scoreboard.records import paths, spreadsheets
from scoreboard.stick import layout
from scoreboard.stick.folder import Folder
from tests.records.matches import TAGS, contents, download, garble, rows_of, store, undo

FIRST = "matches/000001-000250/000001"


@pytest.fixture
def data(tmp_path):
    store(tmp_path / "data")
    return tmp_path / "data"


@pytest.fixture
def stick(tmp_path):
    (tmp_path / "stick").mkdir()
    return tmp_path / "stick"


def stamps(folder):
    return {
        path.name: (path.stat().st_ino, path.stat().st_mtime_ns)
        for path in folder.rglob("*")
        if path.is_file()
    }


def afresh(data):
    shutil.rmtree(data.parent / "fresh", ignore_errors=True)
    return contents(download(data, data.parent / "fresh")[0])


def test_the_command_names_the_folder_after_the_board(data, stick, tmp_path, capsys):
    config = tmp_path / "config.toml"
    config.write_text('[board]\nname = "../Table: 1?"')
    before = stamps(data / "matches")
    assert main(["export", "--data", str(data), "--to", str(stick), "--config", str(config)]) == 0
    assert capsys.readouterr().out == f"1 match, 17 files written. Open {stick}/-Table- 1-/index.html\n"
    assert stamps(data / "matches") == before


def test_a_missing_data_folder_is_an_error(stick, capsys):
    assert main(["export", "--data", str(stick / "nothing"), "--to", str(stick)]) == 1
    assert "no data folder" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["export --to elsewhere", "ladder", "players", "amend 1 --counts no"])
@pytest.mark.parametrize("folder", ["", "Snooker"])
def test_a_stick_is_not_taken_for_the_data_folder(data, stick, capsys, monkeypatch, command, folder):
    download(data, stick)
    monkeypatch.chdir(stick)
    before = sorted(stick.rglob("*"))
    assert main([*command.split(), "--data", str(stick / folder)]) == 1
    assert "is a download or a stick" in capsys.readouterr().err
    assert sorted(stick.rglob("*")) == before


def test_a_data_folder_may_hold_its_own_download(data, capsys):
    for _ in range(2):
        assert main(["export", "--data", str(data), "--to", str(data)]) == 0
    assert "1 match, 0 files written" in capsys.readouterr().out


@pytest.mark.parametrize(("board", "folder"), [("..", "Snooker"), ("con", "_con"), ("Café. ", "Café")])
def test_folder_names(board, folder):
    assert layout.folder_name(board) == folder


def test_a_second_download_reads_and_writes_only_what_changed(data, stick, journals_read):
    download(data, stick)
    before = stamps(stick)
    assert download(data, stick)[1].changed == 0
    assert stamps(stick) == before

    store(data)
    journals_read.clear()
    folder, _ = download(data, stick)
    assert journals_read == ["000002.journal"]
    kept = {name for name, stamp in stamps(stick).items() if before.get(name) == stamp}
    assert kept == {"000001.html", "000001.snk", "000001.journal", "players.csv", "fixtures.csv"}
    assert contents(folder) == afresh(data)


def test_strokes_carry_on_in_a_second_file_and_follow_changes(data, stick, monkeypatch):
    monkeypatch.setattr(spreadsheets, "MOST_ROWS", 50)
    monkeypatch.setattr(paths, "MATCHES_IN_A_GROUP", 2)
    store(data)
    store(data, TAGS + "1 7 1 7 1 7")
    folder, _ = download(data, stick)
    assert {row["match"] for row in rows_of(folder / "strokes-2.csv")} == {"3"}
    undo(data, 8)
    download(data, stick)
    assert not (folder / "strokes-2.csv").exists()
    assert contents(folder) == afresh(data)


@pytest.mark.parametrize("name", ["index.html", "strokes.csv", f"{FIRST}.snk", f"{FIRST}.journal"])
def test_an_edited_file_is_left_and_ours_goes_beside_it(data, stick, name):
    folder, _ = download(data, stick)
    edited = (folder / name).read_bytes().replace(b"Ada", b"Eve")
    (folder / name).write_bytes(edited)
    os.utime(folder / name, (0, 0))
    for _ in range(2):
        store(data)
        download(data, stick)
    assert (folder / name).read_bytes() == edited
    assert (folder / name.replace(".", " (2).")).read_bytes() == afresh(data)[name]
    assert not list(folder.rglob("*(3)*"))


def test_a_deleted_or_cut_file_is_written_again(data, stick):
    folder, _ = download(data, stick)
    (folder / f"{FIRST}.snk").unlink()
    os.truncate(folder / f"{FIRST}.html", 0)
    os.truncate(folder / f"{FIRST}.journal", 100)
    os.truncate(folder / "strokes.csv", 20)
    download(data, stick)
    assert contents(folder) == afresh(data)


def test_the_users_own_folder_keeps_its_files(data, stick):
    (stick / "Snooker").mkdir()
    (stick / "Snooker/index.html").write_text("mine")
    folder, outcome = download(data, stick)
    assert ((folder / "index.html").read_text(), outcome.page) == ("mine", "index (2).html")


@pytest.mark.parametrize("matches", [0, 1, 2])
def test_another_card_gets_a_folder_of_its_own(data, stick, tmp_path, matches):
    folder, _ = download(data, stick)
    before = stamps(folder)
    other = tmp_path / "other"
    other.mkdir()
    for _ in range(matches):
        store(other)
    assert [download(one, stick)[0].name for one in (other, data, other)] == [
        "Snooker (2)",
        "Snooker",
        "Snooker (2)",
    ]
    assert stamps(folder) == before


def test_a_folder_with_only_another_boards_roster_is_not_ours(data, stick, tmp_path):
    roster.save(tmp_path / "other", [Member("Cy")])
    download(tmp_path / "other", stick)
    assert download(data, stick)[0].name == "Snooker (2)"


def test_a_journal_damaged_later_does_not_replace_its_good_copy(data, stick):
    path = store(data)
    good = path.read_bytes()
    folder, _ = download(data, stick)
    garble(path, 4)
    store(data).write_bytes(b"\0" * 99)
    _, outcome = download(data, stick)
    assert next(folder.rglob(path.name)).read_bytes() == good
    assert (outcome.matches, outcome.problems) == (
        2,
        ["Match 2: log damaged. A line is missing after 0-1 in frame 1", "Match 3 cannot be read"],
    )


def test_trimming_a_torn_tail_keeps_the_folder(data, stick):
    path = store(data, TAGS + "1 7")
    path.write_bytes(path.read_bytes() + b"4 call {")
    download(data, stick)
    undo(data)
    assert contents(download(data, stick)[0]) == afresh(data)
    assert os.listdir(stick) == ["Snooker"]


@pytest.mark.parametrize(
    "name", ["", "index.html", "matches", "matches/000001-000250", f"{FIRST}.html", ".scoreboard"]
)
def test_no_link_is_followed(data, stick, tmp_path, name):
    place, outside = download(data, stick)[0] / name, tmp_path / "outside"
    outside.mkdir()
    place.rename(outside / "moved")
    place.symlink_to(outside / "moved")
    before = stamps(outside)
    store(data)
    folder, outcome = download(data, stick)
    assert (stamps(outside), place.is_symlink()) == (before, True)
    assert b"Match 2" in (folder / outcome.page).read_bytes()


def test_a_pipe_and_a_damaged_list_stop_nothing(data, stick):
    folder, _ = download(data, stick)
    (folder / "strokes.csv").unlink()
    os.mkfifo(folder / "strokes.csv")
    download(data, stick)
    assert len(rows_of(folder / "strokes (2).csv")) == 24
    (folder / ".scoreboard/top.ledger").write_text("1 ledger {")
    beside = contents(download(data, stick)[0])
    assert {name: text.replace(b"Snooker (2)", b"Snooker") for name, text in beside.items()} == afresh(data)


@pytest.mark.parametrize("has_cache", [True, False])
def test_a_journal_that_the_card_spoils_in_silence_leaves_the_sticks_good_copy(data, stick, has_cache):
    folder, _ = download(data, stick)
    journal = data / "matches/000001.journal"
    whole, found = journal.read_bytes(), journal.stat()
    journal.write_bytes(whole[:-700] + bytes(700))
    os.utime(journal, ns=(found.st_atime_ns, found.st_mtime_ns))
    if not has_cache:
        shutil.rmtree(data / "cache")
    beside, outcome = download(data, stick)
    assert ((folder / f"{FIRST}.journal").read_bytes(), beside.name) == (whole, "Snooker (2)")
    assert "Match 1" in outcome.warning


class Pull:
    """The stick goes at one of its steps, and a file that was not yet synced keeps only half of its bytes."""

    def __init__(self, patch, step):
        self.left = step
        self.unsynced = {}
        for name in ("create", "move", "remove", "sync", "append"):
            patch.setattr(Folder, name, self.watched(name, getattr(Folder, name)))

    def watched(self, name, real):
        def step(folder, *arguments, **options):
            self.left -= 1
            if self.left < 0:
                raise OSError(errno.EIO, "Pulled out")
            result = real(folder, *arguments, **options)
            if name in ("create", "append"):
                found = os.fstat(result.fileno())
                self.unsynced[found.st_ino] = os.dup(result.fileno()), found.st_size
            elif (
                name == "sync"
                and any(arguments)
                and (file := self.unsynced.pop(folder.status(arguments[0]).st_ino, 0))
            ):
                os.close(file[0])
            return result

        return step

    def tear(self):
        for file, synced in self.unsynced.values():
            os.ftruncate(file, (synced + os.fstat(file).st_size) // 2)
            os.close(file)


@pytest.mark.parametrize("is_first", [True, False])
def test_a_stick_pulled_at_any_step_has_whole_files_and_recovers(
    data, stick, tmp_path, monkeypatch, is_first
):
    monkeypatch.setattr(os, "fsync", lambda file: None)
    old = {} if is_first else contents(download(data, stick)[0])
    undo(data)
    store(data)
    new = afresh(data)
    later = shutil.copytree(data, tmp_path / "later")
    undo(later)
    expected = afresh(later)
    for step in itertools.count():
        copy = shutil.copytree(stick, tmp_path / str(step))
        with monkeypatch.context() as patch:
            pull = Pull(patch, step)
            try:
                download(data, copy)
            except OSError:
                pull.tear()
            else:
                break
        assert all(held in (old.get(name), new[name]) for name, held in contents(copy / "Snooker").items())
        folder, _ = download(later, copy)
        assert (folder.name, contents(folder)) == ("Snooker", expected)
        assert not list(folder.rglob("*.draft"))
    assert step > 30


def test_a_page_links_to_our_sheet_beside_an_edited_one(data, stick):
    folder, _ = download(data, stick)
    (folder / f"{FIRST}.snk").write_text("Mine")
    download(data, stick)
    assert b'href="000001%20%282%29.snk"' in (folder / f"{FIRST}.html").read_bytes()
    assert download(data, stick)[1].changed == 0


@pytest.mark.parametrize("lines", [slice(1, None), slice(0, 3), slice(0, 0)])
def test_a_list_that_has_lost_lines_is_not_trusted(data, stick, lines):
    folder, _ = download(data, stick)
    listed = folder / ".scoreboard/top.ledger"
    listed.write_bytes(b"".join(listed.read_bytes().splitlines(keepends=True)[lines]))
    assert download(data, stick)[0].name == "Snooker (2)"
