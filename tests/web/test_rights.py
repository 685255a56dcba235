"""Walks every route as a guest and as a paired phone, and every menu item from the wall and from a phone."""

import html
import re
import shutil
from pkgutil import resolve_name
from random import Random
from urllib.parse import quote, unquote, urljoin

import pytest

from scoreboard.app.owner_pin import set_owner_pin
from scoreboard.club import competition_file, roster
from scoreboard.config.settings import Settings
from scoreboard.menu.main import Needs
from scoreboard.model.inputs import Key, Press
from scoreboard.model.member import Member
from scoreboard.model.storage import Invitation
from scoreboard.web import server
from scoreboard.web.link import Link
from scoreboard.web.records import Records
from scoreboard.web.rights import RULES, Who
from scoreboard.web.site import Site
from tests.members.club import run
from tests.table import DIGITS, Table
from tests.web.rig import PIN, Client, wait_for

EXAMPLES = {"secret": "none", "page": "remote", "kind": "match", "path": ""}
FAR_YEAR = 2088
WIN = "RED BLACK MENU RED B"


def routes(folder):
    app = server._application(Site(Settings(), folder, None, Link(folder)), Records(folder))
    return {(route.method, route.resource.canonical) for route in app.router.routes()}


def is_refused(reply):
    is_detour = reply.headers.get("Location", "").startswith(("/pin", "/pair"))
    return is_detour or reply.status == 401 or "That needs the owner" in reply.text


def test_every_route_has_a_rule_and_keeps_to_it(club, tmp_path):
    found = routes(tmp_path)
    assert {pattern for _, pattern in found} - RULES.keys() == set()
    guest, phone = Client(club), club.phone()
    found |= {("GET", path) for path in RULES.keys() - {pattern for _, pattern in found}}
    for method, pattern in sorted(found - {("HEAD", pattern) for _, pattern in found}):
        for client, barred in ((guest, (Who.PHONE, Who.OWNER)), (phone, (Who.OWNER,))):
            path = pattern.format_map(EXAMPLES)
            if "events" in path:
                with client.open(method, path) as stream:
                    was_refused = stream.status == 401
            else:
                was_refused = is_refused(client.request(method, path))
            assert was_refused == (RULES[pattern] in barred), (method, path)
    assert all(who is Who.OWNER for path, who in RULES.items() if path.startswith("/owner"))


class Phones:
    codes, count = 0, 2

    def invite(self):
        self.codes += 1
        return Invitation("123456", "here", ())

    def paired(self):
        return self.count

    def revoke_all(self):
        self.count = 0


class Answered:
    """Answers a question for the index at once, where a board would start a process."""

    percent = 100

    def __init__(self, query, data):
        self._found = resolve_name(query.function)(data, *query.arguments)

    def result(self, now):
        return self._found


@pytest.fixture(scope="module")
def boards(tmp_path_factory):
    """Data folders on which, between them, every item applies. Match 1 is closed on each."""
    top = tmp_path_factory.mktemp("boards")
    closed = top / "closed"
    roster.save(closed, [Member("Ada")])
    roster.save(closed, [Member("Ada"), Member("Ben"), Member("Cy")])
    set_owner_pin(closed, PIN)
    (top / "entrants.csv").write_text("Ada\nBen\n")
    assert run(closed, "competition", "Cup", "--knockout", top / "entrants.csv") == 0
    table = Table(closed, "international", A="Ada", B="Ben", BestOf=1).play(WIN)
    table.play("MENU UNDO", gap=3600).close()
    doubles, left, practice = (
        shutil.copytree(closed, top / name) for name in ("doubles", "left", "practice")
    )
    Table(doubles, "international", A="Ada", B="Ben", A2="Cy", B2="Di", FrameClock=600).play("RED").close()
    Table(left, "international").play("RED").play("MENU UNDO", gap=36000).close()
    Table(practice, "international", A="Ada", Practice="line-up").play("RED").close()
    return closed, doubles, left, practice


def open_board(data):
    """Opens a board that has phones and colour pockets."""
    table = Table(data)
    ctx = table.board.referee._ctx
    ctx.menu._phones, ctx.sensors.pockets = Phones(), (1, 2)
    ctx.club.ask_index = lambda query, _: Answered(query, data)
    return table, ctx


def walk(data, label, place, seed):
    """Picks the item, and presses its answers at random. Returns whether that met the PIN."""
    (table, ctx), random = open_board(data), Random(seed)
    phones = ctx.menu._phones

    def owners():
        first = next(match for match in ctx.matches.past() if match.number == 1)
        return (
            ctx.club.roster(),
            ctx.club.house(),
            ctx.club.date(table.now).year < FAR_YEAR,
            competition_file.load(data),
            first.rules,
            first.amendment,
            first.last,
            phones.count,
            phones.codes if place else 0,
        )

    def press(key):
        table.post(Press, key, "phone" if place else "key", place=place)

    before, has_met_pin = owners(), False
    pick_from(table, place, label)
    for _ in range(12):
        if (question := table.view.question) is None or question.title.startswith("Menu"):
            break
        has_met_pin |= "PIN" in question.title
        if question.title.startswith("Year"):
            for digit in str(FAR_YEAR):
                press(Key[DIGITS[int(digit)]])
        keys = [Key(int(answer.key[0])) for answer in question.answers if answer.key[0].isdigit()]
        press(random.choice([*keys, *keys, Key.NEXT]))
    assert owners() == before, (label, seed)
    table.close()
    return has_met_pin


def pick_from(table, place, label):
    source = "phone" if place else "key"
    table.post(Press, Key.MENU, source, place=place)
    while not (keys := [key for key, text in table.view.question.answers if text == label]):
        table.post(Press, Key.NEXT, source, place=place)
    table.post(Press, Key(int(keys[0])), source, place=place)


@pytest.mark.parametrize("place", ["", "a phone"])
def test_every_menu_item_has_a_rule_and_keeps_to_it(boards, tmp_path, place):
    listed, walked = set(), set()
    for board in boards:
        table, ctx = open_board(shutil.copytree(board, tmp_path / board.name))
        items = {(number, item.label): item for number, item in enumerate(ctx.menu.items(ctx))}
        table.close()
        listed |= {number for number, _ in items}
        for (number, label), item in items.items():
            if item.applies and (number, label) not in walked:
                walked.add((number, label))
                folders = (shutil.copytree(board, tmp_path / f"{len(walked)}-{seed}") for seed in range(8))
                met = [walk(folder, label, place, seed) for seed, folder in enumerate(folders)]
                expected = {Needs.NOTHING: not any(met), Needs.PIN: all(met), Needs.PIN_TO_CHANGE: any(met)}
                assert expected[item.needs], label
    assert {number for number, _ in walked} == listed
    assert {label for _, label in walked} >= {"Carry on", "End practice"}


def test_guests_get_results_under_todays_names_and_nothing_else(club):
    owner, phone = club.owner(), club.phone()
    for name in ("Maiden", "Ben", "Cy", "Di"):
        owner.post("/owner/roster/player", name=name)
    owner.post("/owner/roster/player", name="Unseen", team="Hidden team")
    owner.post("/remote/night", Rules="international", A="Maiden", B="Ben", format="PlayAll", frames=1)
    owner.play(WIN)
    owner.post(
        "/remote/match",
        Rules="international",
        A="Cy",
        B="Ben",
        A2="Di",
        B2="Maiden",
        format="BestOf",
        frames=1,
    )
    owner.play(WIN)
    owner.post("/owner/results", match="2", B2="Eve")
    owner.post("/owner/results", match="2", B2="Maiden")
    owner.post("/owner/roster/player", old="Maiden", name="Married")
    # The pages hear of the amendment a moment after the owner does.
    wait_for(lambda: "Married" in Client(club).get("/api/position").text)
    for path in ("/events/live", "/events/overlay", "/api/events"):
        shown = str(next(Client(club).events(path))[1])
        assert "Married" in shown and "Maiden" not in shown
    owner.post("/remote/match", Rules="international")
    guest, texts, waiting = Client(club), {}, ["/records/"]
    while waiting:
        if (path := waiting.pop()) not in texts:
            reply = guest.get(quote(unquote(path)))
            assert reply.status == 200, path
            texts[path] = reply.text
            waiting += [
                urljoin(path, html.unescape(link))
                for link in re.findall('href="(?!data:)([^"#]+)', reply.text)
            ]
    assert "Married" in texts["/records/strokes.csv"] and any(path.endswith(".snk") for path in texts)
    texts |= {path: phone.get(path).text for path in ("/remote/names", "/remote/match", "/remote/night")}
    assert [
        path for path, text in texts.items() if re.search("(?i)maiden|unseen|hidden team", path + text)
    ] == []
    for client in (guest, phone):
        assert client.get("/records/players.csv").headers["Location"] == "/pin"
    assert "Maiden" in owner.get("/records/players.csv").text
    assert "Unseen" in owner.get("/remote/names").text


def test_a_paired_phone_needs_the_pin_for_a_code_and_its_stream_never_has_the_digits(club):
    phone = club.phone()
    club.press("MENU Phones")
    for key in ("RED", "BROWN", "BLACK", "RED", "RED", "REPLACE", "FREE"):
        assert phone.tap(key, asking="menu").status == 200
    shown = next(phone.events("/events/remote"))[1]
    assert "PIN: ******_" in shown and "4711" not in shown
    phone.tap("NEXT", asking="menu")
    assert club.press("")["question"].startswith("Code")


def test_a_code_that_the_wall_shows_reaches_no_phone(club):
    phone = club.phone()
    code, link = club.invite()
    shown = [next(phone.events(path))[1] for path in ("/events/remote", "/events/live", "/api/events")]
    shown += [phone.tap("RED", asking="menu").text, next(phone.events("/events/remote"))[1]]
    assert club.press("")["question"] == f"Code {code}"
    assert code not in str(shown) and link not in str(shown)
