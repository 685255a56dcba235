from datetime import timedelta

from scoreboard.snooker import Side
from tests.records.matches import EVENING, amend, download, rows_of, store
from tests.records.pages import Page, taps_from
from tests.referee.test_league import more, play_a_night
from tests.table import tags


def play(data, calls="1 7 concede=B", date=EVENING, **others):
    night = {"Fixture": "Week 1", "TeamA": "Crown", "TeamB": "Ivy", "A": "Ada", "B": "Ben"}
    store(data, tags("international", **night | others) + calls, date)


def card(folder):
    [path] = folder.glob("cards/*.html")
    return Page(path)


def fixtures(folder):
    return [",".join(row.values()) for row in rows_of(folder / "fixtures.csv")]


def test_the_card_of_a_night_that_was_played_on_the_keys(open_table, tmp_path):
    table = open_table()
    play_a_night(table)
    folder, _ = download(table.data, tmp_path / "stick")
    page = card(folder)
    assert page.rows == [
        "Crown Arms Score Ivy Arms",
        "1 C0 break 25 25 15 I7 start 7",
        *(f"{number + 1} C{number} break 25 25 8 I{number}" for number in range(1, 5)),
        "6 C0 C5 0 30 I5 break 30 I6",
        "Frames 3 3",
        "Aggregate 125 77",
    ]
    [row] = rows_of(folder / "fixtures.csv")
    assert " ".join(row) == "fixture date team_a team_b frames_a frames_b points_a points_b"
    assert list(row.values())[2:] == ["Crown Arms", "Ivy Arms", "3", "3", "125", "77"]
    assert "Signed for Crown Arms Signed for Ivy Arms" in page.text
    assert taps_from(folder / "index.html")[next(folder.glob("cards/*.html")).resolve()] == 1


def test_walkovers_and_typed_in_frames_are_marked(open_table, tmp_path):
    table = more(open_table(), "Team night", "Start").play("FREE")
    table.pick("Type in a singles", "No name", "No name", "Player B won").type(5).type(20)
    table.play("NEXT FREE")
    table.pick("Type in a singles", "No name", "No name", "Walkover to Player A")
    assert card(download(table.data, tmp_path / "stick")[0]).rows[1:] == [
        "1 typed in Player A 5 20 Player B",
        "2 walkover Player A w/o – Player B",
        "Frames 1 1",
        "Aggregate 5 20",
    ]


def test_totals_are_of_finished_frames_that_count_as_they_were_amended(tmp_path):
    data = tmp_path / "data"
    play(data, "1 7 concede=B Frame 2 1", StartA=-10)
    play(data)
    play(data)
    play(data, TeamA="ivy", TeamB="Crown", A="Cy", B="Di")
    play(data, Fixture="")
    amend(data, 2, counts=False)
    amend(data, 3, winners=((1, Side.B),))
    folder, _ = download(data, tmp_path / "stick")
    assert fixtures(folder) == ["Week 1,2026-03-14,Crown,Ivy,1,2,6,8"]
    assert card(folder).rows[1:5] == [
        "1 Ada start −10 −2 0 Ben",
        "−10 to 1 unfinished",
        "2 amended Ada 8 0 Ben",
        "3 Di 0 8 Cy",
    ]


def test_boards_that_play_one_fixture_share_its_card(tmp_path):
    play(tmp_path / "one")
    play(tmp_path / "one", date=EVENING + timedelta(hours=1), A="Eve")
    play(tmp_path / "two", "- 1 concede=A", EVENING + timedelta(minutes=5), A="Cy", B="Di")
    stick = tmp_path / "stick"
    download(tmp_path / "one", stick, "One")
    download(tmp_path / "two", stick, "Two")
    assert fixtures(stick / "All tables") == ["Week 1,2026-03-14,Crown,Ivy,2,1,16,1"]
    assert card(stick / "All tables").rows[1:4] == ["1 Ada 8 0 Ben", "2 Cy 0 1 Di", "3 Eve 8 0 Ben"]
    assert "use the card in the folder All tables" in card(stick / "One").text
    assert len(taps_from(stick / "All tables/index.html")) > 10


def test_text_stays_text_and_every_card_can_be_reached(tmp_path):
    for number in range(8):
        play(
            tmp_path / "data", Fixture=f"=../<b>{number}" + "㎯" * 50, TeamA="<script>", TeamB="@x", date=None
        )
    folder, _ = download(tmp_path / "data", tmp_path / "stick")
    taps, cards = taps_from(folder / "index.html"), list(folder.glob("cards/*.html"))
    assert sorted(taps[path.resolve()] for path in cards) == [1] * 6 + [2] * 2
    assert all("script" not in Page(path).tags for path in [*cards, folder / "fixtures.html"])
    assert fixtures(folder)[0] == f"'=../<b>0{'㎯' * 50},unknown,<script>,'@x,1,0,8,0"
