"""The matches' pages in All tables."""

from scoreboard.snooker import Player
from tests.records.matches import amend, download, store
from tests.records.pages import Page, taps_from


def two_tables(tmp_path):
    for board in ("One", "Two"):
        store(tmp_path / board)
        download(tmp_path / board, tmp_path / "stick", board)
    return tmp_path / "stick/All tables"


def test_every_link_on_a_matchs_page_stays_in_the_clubs_records(tmp_path):
    club = two_tables(tmp_path)
    pages = list(club.glob("matches/*/*.html"))
    assert len(pages) == 2
    assert {page.resolve() for page in pages} <= taps_from(club / "index.html").keys()
    for page in pages:
        targets = [(page.parent / link).resolve() for link in Page(page).links if link.endswith(".html")]
        assert {target.parent for target in targets} == {club, club / "players"}


def test_a_page_is_drawn_once_for_the_stick_and_again_when_it_is_amended(tmp_path):
    club = two_tables(tmp_path)
    assert download(tmp_path / "One", tmp_path / "stick", "One")[1].changed == 0
    amend(tmp_path / "One", 1, players=((Player.B, "Zed"),))
    download(tmp_path / "One", tmp_path / "stick", "One")
    [page] = club.glob("matches/One */*.html")
    assert "Zed" in Page(page).text
