"""A secretary's knockout, in Chromium at the width of a small phone, and its pages on paper."""

import re

import pytest
from playwright.sync_api import expect

from scoreboard.club import roster
from scoreboard.model.member import Member
from tests.competitions.club import Board
from tests.web.browser import chromium, open_phone
from tests.web.rig import PIN

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def long_names(number):
    return [f"{at:03} Wolfeschlegelsteinhausen-Bergerdorff" if at % 3 else f"Al {at}" for at in range(number)]


def sheets(page, paper):
    return len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))


def test_a_handicap_knockout_of_23_goes_from_the_roster_to_a_champion(browser, club):
    members = [Member(f"Player {letter}", handicap=at) for at, letter in enumerate("ABCDEFGHIJKLMNOPQRSTUVW")]
    roster.save(club.data, members)
    phone, taps = open_phone(browser, club), []

    def tap(role, name):
        taps.append(name)
        phone.get_by_role(role, name=name).first.tap()

    phone.goto("/owner")
    phone.get_by_label("PIN").fill(PIN)
    phone.get_by_role("button", name="Open the owner's pages").tap()
    tap("link", "Competitions")
    tap("link", "New knockout")
    tap("textbox", "Name")
    phone.keyboard.type("Club Handicap")
    tap("checkbox", "Handicaps")
    tap("checkbox", "All 23 on the roster")
    tap("button", "Make the draw")
    expect(phone.get_by_role("status")).to_have_text("Saved")
    owners_page = phone.url
    tap("link", "See and print the draw")
    expect(phone.locator(".bye")).to_have_count(9)
    assert (len(taps), sheets(phone, "A4")) == (7, 1)

    draw = phone.url
    phone.goto("/remote")
    tap("button", "More")
    tap("button", "Competitions")
    tap("button", "Club Handicap")
    tie = phone.get_by_role("button", name=re.compile("Player . v Player .")).first
    a, b = (ord(letter) for letter in re.findall(r"Player (\w)", tie.text_content()))
    tie.tap()
    expect(phone.locator(".points:visible")).to_have_text(["0", str(b - a)])
    tap("button", "End frame")
    phone.locator(".answer", has_text=f"Player {chr(a)}").tap()
    expect(phone.get_by_role("button", name="No pot")).to_be_hidden()

    phone.goto(owners_page)
    for _ in range(21):
        phone.get_by_text("Give a walkover").tap()
        with phone.expect_navigation():
            (winner := phone.locator(".tie button").first).wait_for()
            champion = winner.text_content()
            winner.tap()
    phone.goto(draw)
    expect(phone.locator(".champion")).to_have_text(f"Champion: {champion}")
    expect(phone.locator(".warning")).to_have_count(0)


@pytest.mark.parametrize(
    ("kind", "size", "boxes"),
    [("knockout", size, 1) for size in (2, 23, 64, 256)]
    + [("round-robin", *shape) for shape in ((12, 1), (17, 1), (30, 5), (64, 1), (256, 32))]
    + [("league", 14, 1)],
)
def test_a_page_fits_a_phone_and_one_sheet(browser, tmp_path, kind, size, boxes):
    board, names = Board(tmp_path), long_names(size)
    board.make("The Wolfeschlegelsteinhausen Trophy 2027", kind, names, "--boxes", boxes)
    board.play("The Wolfeschlegelsteinhausen Trophy 2027", *names[-2:])
    board.play("The Wolfeschlegelsteinhausen Trophy 2027", names[0], "A stranger")
    [path] = (board.download()[0] / "competitions").iterdir()
    page = browser.new_page(viewport={"width": 360, "height": 640})
    page.goto(path.as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert [sheets(page, paper) for paper in ("A4", "Letter")] == [1, 1]
    page.close()
