import html
import io
import re
import zipfile
from urllib.parse import quote, unquote, urljoin

import pytest

from scoreboard.club import house_file, roster
from scoreboard.model.house import House
from scoreboard.model.member import Member
from scoreboard.snooker.match_settings import labelled_settings
from tests.web.rig import PIN, Client

ODD = '<i>"Z&ö"</i> {{1}} \'/'


def problem(reply):
    assert reply.status == 400
    return html.unescape(re.search('class="problem" role="alert">(.*?)</p>', reply.text)[1])


def hidden(reply):
    return {
        name: html.unescape(value)
        for name, value in re.findall('"hidden" name="(.*?)" value="(.*?)"', reply.text)
    }


def load_roster(owner, text):
    assert owner.post("/owner/roster/confirm", **hidden(owner.upload(text.encode()))).status == 303


def test_a_match_takes_spellings_ratings_and_starts_from_the_roster(shared_club, owner):
    load_roster(owner, "Name;Rating;Handicap\nAda Lee;1700;-7\nBen;;14\nCy;;\nDi;;\n")
    owner.post("/remote/match", Rules="six-red", A=" ada  lee", B="BEN", format="BestOf", frames="3")
    position = owner.get("/api/position").json
    assert (position["names"], position["scores"], position["reds"]) == (["Ada Lee", "Ben"], [0, 21], 6)
    owner.play("RED")
    assert b"1700" in max(shared_club.data.rglob("matches/**/0*.*")).read_bytes()
    owner.post("/remote/match", Rules="international", A="Ada Lee", B="Cy")
    assert owner.get("/api/position").json["scores"] == [0, 0]
    owner.post("/remote/match", Rules="shoot-out", A="Ada Lee", B="Ben", A2="Di", B2="Cy", StartA="−5")
    position = owner.get("/api/position").json
    assert (len(position["names"]), position["scores"], position["frame_clock"]) == (4, [-5, 0], 600)


def test_billiards_and_practice_start_from_their_forms_with_no_handicaps(owner):
    load_roster(owner, "Name;Handicap\nAda;0\nBen;14\n")
    assert "Only billiards" in problem(owner.post("/remote/match", Rules="international", Target="77"))
    owner.post("/remote/match", Rules="billiards", A="Ada", B="Ben", Target="5")
    owner.play("PINK")
    position = owner.get("/api/position").json
    assert (position["scores"], position["match_winner"]) == ([5, 0], "A")
    # The target is still filled in from the last game, and gives way to snooker.
    assert owner.post("/remote/match", Rules="international", Target="5").status == 303
    owner.post("/remote/practice", Rules="billiards", A="ben", Practice="clearing THE colours")
    owner.play("YELLOW")
    position = owner.get("/api/position").json
    assert (position["names"], position["scores"], position["attempts"]) == (["Ben"], [2, 0], 1)
    assert 'value="Clearing the colours"' in owner.get("/remote/practice").text


def test_a_form_sent_twice_starts_one_match(owner):
    form = hidden(owner.get("/remote/match")) | {"Rules": "american"}
    owner.post("/remote/match", **form)
    owner.play("RED")
    owner.post("/remote/match", **form)
    assert owner.get("/api/position").json["scores"] == [1, 0]


@pytest.mark.parametrize(
    ("form", "reason"),
    [
        ({"A": "Zed", "B": "zed", "guests": "Zed|zed"}, "Nobody can play himself"),
        ({"A": "a" * 41}, "at most 40"),
        ({"format": "BestOf", "frames": "4"}, "odd number"),
        ({"format": "BestOf", "frames": "3", "Aggregate": "yes"}, "Play all"),
        ({"ShotClock": "soon"}, "Shot clock"),
        ({"format": "BestOf", "frames": "1001"}, "1 to 999"),
        ({"Rules": "shoot-out"}, "has its own reds"),
        ({"Rules": "pool"}, "pool"),
        ({"TeamA": "Crown", "TeamB": "crown"}, "cannot play itself"),
    ],
)
def test_a_mistake_comes_back_with_the_form_as_it_was_typed(owner, form, reason):
    before = owner.get("/api/position").json
    reply = owner.post("/remote/night", **{"Rules": "international", "Reds": "9"} | form)
    assert reason in problem(reply) and 'name="Reds" value="9"' in reply.text
    assert owner.get("/api/position").json == before


def test_the_forms_offer_every_row_of_the_tables(owner):
    house, match = owner.get("/owner/house").text, owner.get("/remote/match").text
    assert all(f'name="{key}"' in house for key in House._fields)
    assert all(f'name="{row.tag}"' in match for row in labelled_settings())
    assert owner.post("/remote/match", Rules="american", format="BestOf", frames="999").status == 303


def test_renaming_keeps_the_score(shared_club, owner):
    owner.post("/remote/match", Rules="international")
    owner.play("RED")
    assert (
        problem(owner.post("/remote/names", A="Zed", B="ZED", guests="Zed|ZED")) == "Nobody can play himself"
    )
    assert owner.post("/remote/names", A="Zed", B="Yan", guests="Zed|Yan").status == 303
    assert shared_club.press("")["scores"] == [1, 0]
    assert any(position["names"] == ["Zed", "Yan"] for _, position in owner.events())


def test_the_roster_is_edited_a_player_at_a_time(shared_club, owner):
    load_roster(owner, "Ada\nBen\n")
    owner.post("/owner/roster/player", old="Ada", name="Ada Lee", rating="1,650", handicap="-7", team="Crown")
    owner.post("/owner/roster/player", name="Cy")
    question = owner.get("/owner/roster/remove?name=Ben")
    assert "Take Ben off the roster?" in question.text and len(roster.load(shared_club.data)) == 3
    owner.post("/owner/roster/remove", **hidden(question))
    assert "not on the roster" in problem(owner.post("/owner/roster/remove", name="Ben"))
    assert "already" in problem(owner.post("/owner/roster/player", name="ada"))
    assert "whole number" in problem(owner.post("/owner/roster/player", name="Dee", rating="good"))
    assert "unchanged" in problem(owner.upload(b"PK\x03\x04 not a workbook"))
    assert "forgotten" in problem(owner.post("/owner/roster/confirm", token="old"))
    assert roster.load(shared_club.data) == (Member("Ada Lee", 1650, -7, "Crown", ("Ada",)), Member("Cy"))


def test_house_settings_are_saved_and_a_bad_one_changes_nothing(club):
    owner = club.owner()
    owner.post("/owner/house", name="Table 2", miss="off", handicaps="both", brightness="40", sound="no")
    assert "1 to 100" in problem(owner.post("/owner/house", brightness="0"))
    assert "pool" in problem(owner.post("/owner/house", game="pool"))
    assert house_file.load(club.data) == House(
        name="Table 2", miss="off", handicaps="both", brightness=40, sound=False
    )
    owner.post("/remote/match", Rules="international")
    assert "No hit" not in next(owner.events("/events/remote"))[1]


def test_a_board_with_no_camera_keeps_its_advice_setting_out_of_sight(club):
    owner = club.owner()
    owner.post("/owner/house", advice="yes")
    form = owner.get("/owner/house").text
    assert "Camera" not in form and '<input type="hidden" name="advice" value="yes">' in form


def test_an_amendment_reaches_the_records(club):
    owner = club.owner()
    owner.post("/remote/match", Rules="international", A="Ada", B="Ben")
    owner.play("RED BLACK MENU RED B")
    assert "Ada" in owner.get("/records/").text
    form = hidden(owner.get("/owner/results")) | {"A": "Ada", "B": "Ben", "counts": "yes", "frame": "1"}
    assert "Say what to change" in problem(owner.post("/owner/results", **form))
    assert "no match 9" in problem(owner.post("/owner/results", match="9", counts="no"))
    assert owner.post("/owner/results", **form | {"B": "Zelda", "winner": "B"}).status == 303
    assert "frame 1 given to Zelda" in owner.get("/owner/results").text
    assert "Zelda" in Client(club).get("/records/frames.csv").text


def test_names_stay_text_in_pages_events_headers_and_the_zip(club):
    owner = club.owner()
    owner.post("/owner/house", name=f"../{ODD}\r\nX: y")
    owner.post("/owner/roster/player", name=ODD, team=ODD)
    owner.post(
        "/remote/night",
        Rules="international",
        A=ODD,
        B="=1+1\n\ndata: x",
        guests=f"{quote(ODD)}|{quote('=1+1 data: x')}",
        TeamA=ODD,
        format="PlayAll",
        frames=1,
    )
    owner.play("RED MENU RED B")
    assert next(owner.events())[1]["names"] == [ODD, "=1+1 data: x"]
    texts = [next(owner.events(f"/events/{kind}"))[1] for kind in ("live", "overlay", "remote")]
    pages = [
        "/",
        "/remote/names",
        "/remote/night",
        "/owner/house",
        "/owner/roster",
        "/owner/results",
        "/records/",
    ]
    texts += [owner.get(path).text for path in (*pages, f"/owner/roster/player?name={quote(ODD)}")]
    for text in texts:
        assert ODD in html.unescape(text) and '<i>"Z' not in text and '"Z&' not in text

    reply = owner.get("/owner/download.zip")
    assert re.fullmatch(
        r"attachment; filename=scoreboard.zip; filename\*=UTF-8''[\w%.~-]+",
        reply.headers["Content-Disposition"],
    )
    archive = zipfile.ZipFile(io.BytesIO(reply.body))
    names = archive.namelist()
    assert any(name.endswith("/index.html") for name in names)
    assert not any(name.startswith("/") or ".." in name.split("/") or "phones" in name for name in names)
    everything = b"".join(map(archive.read, names))
    assert PIN.encode() not in everything and b'"salt"' not in everything and b",=1+1" not in everything


def test_every_link_in_the_records_works_and_nothing_else_is_served(shared_club, owner):
    load_roster(owner, "Ada\nBen\n")
    owner.post("/remote/night", Rules="international", A="Ada", B="Ben", format="PlayAll", frames=1)
    owner.play("RED BLACK MENU RED B")
    watcher, seen, waiting = Client(shared_club), set(), ["/records/"]
    while waiting:
        if (path := waiting.pop()) not in seen:
            seen.add(path)
            reply = watcher.get(quote(unquote(path)))
            assert reply.status == 200, path
            waiting += [
                urljoin(path, html.unescape(link))
                for link in re.findall('href="(?!data:)([^"#]+)', reply.text)
            ]
    assert len(seen) > 5
    for path in (
        "config.toml",
        "%00.html",
        "..%2F..%2Fconfig.toml",
        "../../data/phones/pin.json",
        "matches/",
        "a" * 300,
    ):
        assert watcher.get(f"/records/{path}").status == 404


def test_amending_does_what_was_meant(club):
    owner = club.owner()
    owner.post("/remote/match", Rules="international", A="Ada", B="Ben")
    owner.play("RED BLACK MENU RED B")
    form = hidden(owner.get("/owner/results")) | {"A": "Ben", "B": "Ada", "counts": "yes", "winner": "A"}
    refused = owner.post("/owner/results", **form, frame="7")
    assert "never played" in problem(refused) and 'id="match-1" open' in refused.text
    assert all(kept in refused.text for kept in ('"A" value="Ben"', 'value="7"', 'value="A" selected'))
    owner.post("/owner/results", **form, frame="1")
    assert '"source":"page"' in next(club.data.glob("matches/*.journal")).read_text()
    listed = re.sub("</?bdi>", "", owner.get("/owner/results").text)
    assert "frame 1 given to Ada" in listed and "Ben 0-1 Ada" in listed


def test_the_owner_goes_back_to_the_roster_before(shared_club, owner):
    load_roster(owner, "Fay\nGus\n")
    load_roster(owner, "Eve\n")
    assert "/owner/roster/before" in owner.get("/owner/roster").text
    question = owner.get("/owner/roster/before")
    assert "2 new" in question.text and roster.load(shared_club.data) == (Member("Eve"),)
    owner.post("/owner/roster/confirm", **hidden(question))
    assert roster.load(shared_club.data) == (Member("Fay"), Member("Gus"))
