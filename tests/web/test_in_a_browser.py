"""People's own steps, in Chromium at the width of a small phone."""

import io
import re
import signal

import pytest
from openpyxl import Workbook
from PIL import Image
from playwright.sync_api import expect

from scoreboard.club import roster
from scoreboard.model.member import Member
from tests.web.browser import chromium, open_phone
from tests.web.rig import PIN

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def phone(browser, club):
    page, errors = open_phone(browser, club), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda said: "Content Security" in said.text and errors.append(said.text))
    page.on("request", lambda request: request.url.startswith(club.url) or errors.append(request.url))
    yield page
    page.context.close()
    assert not errors


def tap(page, *labels):
    for label in labels:
        page.get_by_role("button", name=label, exact=True).tap()


def shows(page, a, b):
    expect(page.locator(".points:visible")).to_have_text([str(a), str(b)])


def fill(page, fields):
    for label, text in fields.items():
        page.get_by_label(label).fill(text)


def sign_in(page):
    page.goto("/owner")
    page.get_by_label("PIN").fill(PIN)
    tap(page, "Open the owner's pages")
    expect(page.get_by_role("heading")).to_have_text("Owner")


def test_a_phone_is_paired_and_plays_a_frame(club, phone):
    phone.goto("/remote")
    code, _ = club.invite()
    phone.get_by_label("Code").fill("1")
    tap(phone, "Pair")
    expect(phone.get_by_role("alert")).to_contain_text("not the code")
    phone.get_by_label("Code").fill(f"{code[:3]} {code[3:]}")
    tap(phone, "Pair", "More")
    phone.get_by_role("link", name="Names").tap()
    fill(phone, {"Left": "Ada", "Right": "<b>Ben"})
    tap(phone, "Save the names", "Red", "Black")
    shows(phone, 8, 0)
    tap(phone, "Foul")
    expect(phone.get_by_role("heading")).to_have_text("Foul by Ada: how many points?")
    tap(phone, "Blue")
    shows(phone, 8, 5)
    tap(phone, "Break a number", "2", "4", "Delete", "3", "<b>Ben")
    shows(phone, 8, 28)
    tap(phone, "Undo")
    shows(phone, 8, 5)
    tap(phone, "Break a number", "9", "9", "9", "Ada")
    expect(phone.get_by_role("alert")).to_contain_text("No more than")
    tap(phone, "Break a number", "7", "0", "Ada")
    shows(phone, 78, 5)
    tap(phone, "End frame")
    phone.locator(".answer", has_text="Ben").tap()
    tap(phone, "Next frame")
    shows(phone, 0, 0)
    assert club.press("")["frames"] == [1, 0]


def test_fast_taps_count_in_order_and_once_when_replies_are_lost(club, phone):
    phone.goto(club.invite()[1])
    club.press("NEXT")
    expect(phone.get_by_role("button", name="No pot")).to_be_visible()
    sent = []

    def lose_first_reply(route):
        reply, is_new = route.fetch(), route.request.post_data not in sent
        sent.append(route.request.post_data)
        route.abort() if is_new else route.fulfill(response=reply)

    phone.route("/api/keys", lose_first_reply)
    phone.evaluate(
        "for (const key of ['RED', 'RED', 'PINK']) document.querySelector(`[data-key=${key}]`).click()"
    )
    shows(phone, 8, 0)
    phone.wait_for_timeout(1000)
    assert (len(sent), club.press("")["scores"]) == (6, [8, 0])


@pytest.fixture
def remote(club, phone):
    sign_in(phone)
    club.owner().post("/remote/match", Rules="international", A="Ada", B="Ben")
    phone.goto("/remote")
    shows(phone, 0, 0)
    return phone


def test_a_visit_is_put_right_by_tapping_it(club, remote):
    club.press("A BREAK YELLOW BROWN NEXT B BREAK FREE NEXT")
    tap(remote, "Put right: Ada 24", "Other player")
    shows(remote, 0, 32)
    tap(remote, "Put right: Ben 24", "Change", "9", "9", "9", "Done")
    expect(remote.get_by_role("alert")).to_contain_text("more than")
    shows(remote, 0, 32)
    tap(remote, "3", "0", "Done")
    shows(remote, 0, 38)
    expect(remote.locator(".latest")).to_have_text("Put right: 0-38")


def test_a_score_is_typed_in_the_menu(remote):
    tap(remote, "More", "The board's menu", "Correct the board", "Ben: 0", "8", "9", "Delete", "0", "Done")
    shows(remote, 0, 80)


@pytest.mark.parametrize("gap", [0, 200])
def test_a_double_tap_does_not_land_on_the_next_buttons(club, remote, gap):
    def double_tap(label):
        button = remote.get_by_role("button", name=label, exact=True)
        expect(button).to_be_enabled()
        box = button.bounding_box()
        for _ in range(2):
            remote.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            remote.wait_for_timeout(gap)
        remote.wait_for_timeout(600)

    double_tap("Foul")
    expect(remote.get_by_role("heading")).to_have_text("Foul by Ada: how many points?")
    double_tap("Black")
    position = club.press("")
    assert (position["scores"], position["reds"], position["asking"]) == ([0, 7], 15, None)


def test_the_warning_of_a_lost_tap_stays_until_it_is_seen(remote):
    remote.clock.install()
    remote.route("/api/keys", lambda route: route.abort())
    tap(remote, "Red")
    expect(remote.get_by_role("alert")).to_contain_text("may not have reached")
    remote.unroute("/api/keys")
    remote.clock.run_for(4500)
    tap(remote, "Red")
    shows(remote, 1, 0)
    tap(remote, "OK")
    expect(remote.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize("size", [(375, 553), (667, 331), (844, 390)])
def test_everything_for_a_visit_is_in_view_after_a_foul(club, remote, size):
    remote.set_viewport_size({"width": size[0], "height": size[1]})
    club.press("RED BLACK NOHIT BROWN RED")
    expect(remote.get_by_role("button", name="Play again")).to_be_visible()
    for button in remote.locator("#score button").all():
        expect(button).to_be_in_viewport(ratio=0.99, timeout=1000)


def test_a_break_is_entered_when_time_is_up(club, remote):
    club.owner().post("/remote/match", Rules="international", A="Ada", B="Ben", FrameClock=1)
    club.press("RED wait:60")
    expect(remote.get_by_role("heading")).to_have_text("Time is up")
    tap(remote, "Break a number", "2", "4", "Ben", "End frame")
    shows(remote, 1, 24)
    expect(remote.get_by_role("button", name="Next frame")).to_be_visible()


def test_a_billiards_break_has_four_digits_and_goes_on_past_the_target(club, remote):
    club.owner().post("/remote/match", Rules="billiards", A="Ada", B="Ben", Target=1236)
    expect(remote.get_by_role("button", name="End game")).to_be_visible()
    tap(remote, "Break a number", "1", "2", "3", "4", "Ada")
    shows(remote, 1234, 0)
    remote.locator(".side").first.tap()
    tap(remote, "Green")
    shows(remote, 1236, 0)
    tap(remote, "Yellow")
    expect(remote.get_by_role("button", name="Put right: Ada 5")).to_be_visible()


def test_a_player_named_after_a_ball_is_not_drawn_as_one(club, remote):
    club.owner().post("/remote/match", Rules="international", A="Brown", B="Ben")
    tap(remote, "End frame")
    expect(remote.locator(".answer")).to_have_text(["Brown", "Ben"])


@pytest.mark.parametrize("path", ["/", "/remote"])
def test_each_call_is_spoken_once_and_the_switch_is_remembered(club, remote, path):
    def has_said(*calls):
        remote.wait_for_function("(count) => said.length >= count", arg=len(calls))
        assert remote.evaluate("said") == list(calls)

    remote.add_init_script("said = []; speechSynthesis.speak = (speech) => said.push(speech.text)")
    remote.goto(path)
    remote.get_by_role("switch").tap()
    shows(remote, 0, 0)
    club.press("RED")
    has_said("Calls on", "Ada, one")
    remote.reload()
    shows(remote, 1, 0)
    expect(remote.get_by_role("switch")).to_be_checked()
    club.press("MENU UNDO BLACK")
    has_said("Ada, eight")


@pytest.mark.parametrize("name", ["Christopher Wollaston", "MOHAMMED WOMERSLEY-HOW", "W" * 15, "W" * 22])
def test_long_names_fit_the_overlay(club, browser, name):
    club.owner().post("/remote/match", Rules="international", A=name, B="Ben", format="BestOf", frames=35)
    page = browser.new_page(viewport={"width": 1920, "height": 1080})
    page.goto(f"{club.url}/overlay")
    shows(page, 0, 0)
    room, text = page.locator(".bar").bounding_box(), page.locator("h2").first.bounding_box()
    assert text["height"] <= room["height"]
    assert page.locator("h2").first.evaluate("(name) => name.scrollWidth <= name.clientWidth")
    page.close()


def test_a_workbook_is_uploaded_and_a_team_night_is_played(club, phone):
    book, file = Workbook(), io.BytesIO()
    for row in [("Name", "Team", "H/C"), ("Ada", "Crown", 0), ("Ben", "Anchor", 14), ("Cy", "Crown", 7)]:
        book.active.append(row)
    book.save(file)
    sign_in(phone)
    phone.get_by_role("link", name="Roster").tap()
    phone.set_input_files(
        "[type=file]", {"name": "club.xlsx", "mimeType": "application/zip", "buffer": file.getvalue()}
    )
    tap(phone, "Read the file")
    expect(phone.get_by_text("3 new")).to_be_visible()
    assert roster.load(club.data) == ()
    tap(phone, "Use it")
    expect(phone.get_by_role("status")).to_have_text("Saved")
    assert roster.load(club.data)[1] == Member("Ben", None, 14, "Anchor")

    phone.get_by_role("link", name="Remote").tap()
    tap(phone, "More")
    phone.get_by_role("link", name="Team night").tap()
    fill(phone, {"Home team": "crown", "Away team": "Anchor", "Home player": "Ada", "Away player": "ben"})
    tap(phone, "Start")
    shows(phone, 0, 14)
    club.press("RED MENU RED A")
    phone.get_by_role("link", name="Next pairing").tap()
    fill(phone, {"Home player": "Cy", "Away player": "Ben"})
    tap(phone, "Start")
    shows(phone, 0, 7)
    expect(phone.locator("header")).to_contain_text("Crown 0-1 Anchor")


def test_a_watcher_never_sees_an_old_score_as_live(club, phone):
    def is_lost():
        expect(phone.get_by_role("status")).to_contain_text("not answering")
        expect(phone.locator(".points:visible")).to_have_count(0)

    phone.goto("/")
    club.press("RED BLACK")
    shows(phone, 8, 0)
    club.kill(club.board)
    is_lost()
    club.start_board()
    shows(phone, 8, 0)
    # A process that is stopped is like Wi-Fi that has gone: the connection stays open, and is silent.
    club.pages.send_signal(signal.SIGSTOP)
    club.press("RED")
    is_lost()
    club.kill(club.pages)
    club.start_pages()
    shows(phone, 9, 0)
    assert phone.evaluate("document.dispatchEvent(new Event('visibilitychange')), score.hidden")
    shows(phone, 9, 0)


def test_every_page_fits_the_phone_with_the_longest_names(club, phone):
    names = {seat: seat.ljust(40, "W") for seat in ("A", "B", "A2", "B2", "TeamA", "TeamB")}
    owner = club.owner()
    for seat in ("A", "B", "A2", "B2"):
        owner.post("/owner/roster/player", name=names[seat], team=names["B"], handicap="-999", rating="9999")
    assert owner.post("/remote/night", Rules="shoot-out", StartA="-999", **names).status == 303
    owner.play("RED BLACK " * 8)
    sign_in(phone)
    forms = [f"/remote/{name}" for name in ("names", "match", "night")]
    for path in (
        "/",
        "/remote",
        "/records/",
        *forms,
        *(f"/owner/{name}" for name in ("roster", "house", "results", "phones")),
    ):
        phone.goto(path)
        expect(phone.locator("h1, .points").first).to_be_visible()
        assert phone.evaluate("document.documentElement.scrollWidth") == 360, path
        for button in phone.locator("button:visible").all():
            assert min(button.bounding_box()[side] for side in ("width", "height")) >= 44, path


def test_the_overlay_is_a_lower_third_on_a_clear_ground(club, browser):
    page = browser.new_page(viewport={"width": 1920, "height": 1080})
    page.goto(f"{club.url}/overlay")
    club.press("RED BLACK")
    shows(page, 8, 0)
    expect(page.locator(".details")).to_contain_text(re.compile("Break 8"))
    picture = Image.open(io.BytesIO(page.screenshot(omit_background=True)))
    assert picture.getchannel("A").getbbox()[1] > 720
    page.close()


def test_an_overlay_with_no_board_shows_nothing(club, phone):
    phone.goto("/overlay")
    shows(phone, 0, 0)
    club.kill(club.board)
    expect(phone.locator("body > :visible")).to_have_count(0)


def test_a_tap_on_the_remote_plays_the_video_that_keeps_a_phone_awake(club, phone):
    phone.goto(club.invite()[1])
    shows(phone, 0, 0)
    phone.locator(".points:visible").first.tap()
    expect(phone.locator("#awake")).to_have_js_property("videoWidth", 2)
    expect(phone.locator("#awake")).to_have_js_property("paused", False)
