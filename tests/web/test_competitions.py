from urllib.parse import quote

from scoreboard.club import competition_file
from tests.records.matches import store
from tests.web.rig import Client

NEW = "/owner/competitions/new?kind=league"
ONE = f"/owner/competitions/one?name={quote('<i>League')}"


def upload(owner, content):
    head = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="results"\r\n\r\n'
    kind = {"Content-Type": "multipart/form-data; boundary=edge"}
    return owner.request("POST", ONE, head + content + b"\r\n--edge--\r\n", kind)


def test_the_owner_keeps_a_league(club):
    owner = club.owner()
    form = {
        "name": "<i>League",
        "game": "american",
        "length": "play_all",
        "frames": "2",
        "others": "<b>Crown",
    }
    refused = owner.post(NEW, **form)
    assert refused.status == 400 and "from 2 to 256" in refused.text and "&lt;b&gt;Crown<" in refused.text
    assert owner.post(NEW, **form | {"others": "<b>Crown\r\nIvy"}).status == 303
    assert "already a competition" in owner.post(NEW, **form | {"others": "Crown\nIvy"}).text

    result = {"home": "Ivy", "away": "<b>Crown", "home_frames": 4, "away_frames": 2, "id": "1"}
    for _ in range(2):
        assert owner.post(ONE, action="result", **result).status == 303
    header = b"home,away,home_frames,away_frames\n"
    assert "line 2: Rose is not entered" in upload(owner, header + b"Ivy,Rose,1,2").text
    assert upload(owner, header + b"Ivy,<b>Crown,7,2\n").status == 303
    assert owner.post(ONE, action="format", **form | {"for_aggregate": "1"}).status == 303
    [league] = competition_file.load(club.data)
    assert (len(league.given), len(league.imported), league.format.for_aggregate) == (1, 1, 1)

    guest = Client(club)
    assert "competitions.html" in guest.get("/records/").text
    path = guest.get("/records/competitions.html").text.partition('href="competitions/')[2].partition('"')[0]
    table = guest.get(f"/records/competitions/{path}").text
    assert '"points">11<' in table and "<b>Crown" not in table and "<i>League" not in table

    assert owner.post(ONE, action="take back", id=league.given[0].id).status == 303
    assert competition_file.load(club.data)[0].given == ()
    assert owner.post(ONE.replace("/one", "/delete")).status == 303
    assert owner.get(ONE).status == guest.get(f"/records/competitions/{path}").status == 404


def test_a_name_that_is_used_again_starts_empty_unless_the_owner_says_otherwise(club, tmp_path):
    owner, page = club.owner(), "/owner/competitions/one?name=Cup"
    sheet = '[Rules "american"] [A "Ada"] [B "Ben"] [Event "Cup"] [Date "2020-03-01"] 1 concede=B'
    # The running board holds its data folder, so the match is played elsewhere.
    (club.data / "matches").mkdir(exist_ok=True)
    store(tmp_path / "elsewhere", sheet).rename(club.data / "matches/000009.journal")
    owner.post("/owner/competitions/new", name="Cup", game="american", others="Ada\nBen")
    assert "Earlier matches under this name (1)" in owner.get(page).text
    assert "Give a walkover" in owner.get(page).text
    assert owner.post(page, action="count earlier").status == 303
    assert "Give a walkover" not in owner.get(page).text
