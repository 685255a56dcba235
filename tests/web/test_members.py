"""Members on the forms, on the owner's pages and on the open ones."""

import io
import zipfile

from scoreboard.club import forgotten, roster
from tests.members.club import holding
from tests.web.rig import Client, wait_for
from tests.web.test_forms import hidden, load_roster, problem

CLUB = "name,handicap,was,junior\nSean O'Brien,14,,\nZoë Müller,0,Zoë Lee,\nTilly Marshington,0,,yes\n"


def start(owner, **fields):
    return owner.post("/remote/match", Rules="international", **fields)


def test_a_curly_apostrophe_and_a_former_name_are_the_same_members(owner):
    load_roster(owner, CLUB)
    assert start(owner, A="Sean O’Brien", B="zoë lee").status == 303
    position = owner.get("/api/position").json
    assert (position["names"], position["scores"]) == (["Sean O'Brien", "Zoë Müller"], [14, 0])


def test_an_unknown_name_is_questioned_once_and_a_close_one_is_offered(owner):
    load_roster(owner, CLUB)
    reply = start(owner, A="Zoe Muller", B="Guest")
    assert problem(reply).startswith("Zoe Muller is not on the roster, but Zoë Müller is. Guest is not")
    assert 'name="use-A" value="Zoë Müller"' in reply.text
    assert start(owner, A="Zoe Muller", B="Guest", **hidden(reply), **{"use-A": "Zoë Müller"}).status == 303
    assert owner.get("/api/position").json["names"] == ["Zoë Müller", "Guest"]
    assert "but Sean O'Brien is" in problem(owner.post("/remote/names", A="Sean OBrien", B="Guest"))


def test_three_names_are_refused(owner):
    assert "Three names" in problem(start(owner, A="Ada", B="Ben", A2="Cy"))


def test_the_preview_has_old_and_new_figures(owner):
    load_roster(owner, CLUB)
    assert "Zoë Müller: handicap 0 to 7" in owner.upload("name,handicap\nZoë Lee,7\n".encode()).text


def test_a_guest_sees_a_juniors_initials_alone(shared_club, owner):
    load_roster(owner, CLUB)
    start(owner, A="Tilly Marshington", B="Zoë Müller", format="BestOf", frames="1")
    guest, texts = Client(shared_club), []
    for keys in ("RED", "BLACK NEXT", "MENU RED B"):
        owner.play(keys)
        texts += [
            str(next(guest.events(path))[1]) for path in ("/events/live", "/events/overlay", "/api/events")
        ]
    number = max(shared_club.data.glob("matches/*.journal")).stem
    pages = ["", "matches.csv", "frames.csv", "strokes.csv", "ladder.html"]
    pages += [f"matches/000001-000250/{number}{ending}" for ending in (".html", ".snk")]
    texts += [guest.get(path).text for path in ("/api/position", *(f"/records/{page}" for page in pages))]
    assert [text for text in texts if "T. M." not in text or "tilly" in text.lower() or "Marsh" in text] == []
    assert "Tilly" in next(owner.events("/events/remote"))[1]


def test_the_owner_forgets_a_member(club, tmp_path):
    owner = club.owner()
    load_roster(owner, CLUB)
    start(owner, A="Sean O'Brien", B="Zoë Müller")
    owner.play("RED")
    assert owner.get("/owner/download.zip").status == 200
    assert "Nobody called" in problem(owner.post("/owner/roster/forget", name="Zed"))
    question = owner.post("/owner/roster/forget", name="Zoë Lee")
    assert "Zoë Müller, Zoë Lee" in question.text and len(roster.load(club.data)) == 3
    assert owner.post("/owner/roster/forget", sure="yes", **hidden(question)).status == 303
    wait_for(lambda: forgotten.load(club.data)[0].is_done and not list(tmp_path.glob("scoreboard-*/Snooker")))
    assert holding(tmp_path, "Zoë") == []
    assert owner.play("BLACK")["scores"] == [22, 0]
    with zipfile.ZipFile(io.BytesIO(owner.get("/owner/download.zip").body)) as archive:
        assert not any("Zoë".encode() in archive.read(name) for name in archive.namelist())
