"""Walks every route as a guest and as a paired phone, and every menu item from the wall and from a phone."""

import html
import re
import shutil
from random import Random
from urllib.parse import quote, unquote, urljoin

import pytest

from scoreboard.app.owner_pin import set_owner_pin
from scoreboard.club import roster
from scoreboard.config.settings import Settings
from scoreboard.menu.main import Needs
from scoreboard.model.inputs import Key, Press
from scoreboard.model.member import Member
from scoreboard.model.storage import Invitation, LadderResult, Rated
from scoreboard.web import server
from scoreboard.web.link import Link
from scoreboard.web.records import Records
from scoreboard.web.rights import RULES, Who
from scoreboard.web.site import Site
from tests.table import Table
from tests.web.rig import PIN, Client

EXAMPLES = {"secret": "none", "page": "remote", "kind": "match", "path": ""}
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


class Ladder:
    percent = 100

    def result(self, now):
        return LadderResult((Rated("Ada", 1700, 9),), 0, None)


@pytest.fixture(scope="module")
def closed_match(tmp_path_factory):
    data = tmp_path_factory.mktemp("closed")
    roster.save(data, [Member("Ada")])
    roster.save(data, [Member("Ada"), Member("Ben"), Member("Cy")])
    set_owner_pin(data, PIN)
    table = Table(data, "international", A="Ada", B="Ben", BestOf=1).play(WIN)
    table.play("MENU UNDO", gap=3600).close()
    return data


def walk(data, label, place, seed):
    """Picks the item, and presses its answers at random. Returns whether that met the PIN."""
    table, phones, random = Table(data), Phones(), Random(seed)
    ctx = table.board.referee._ctx
    ctx.menu._phones, ctx.club.ask_index = phones, lambda *_: Ladder()

    def owners():
        first = next(match for match in ctx.matches.past() if match.number == 1)
        codes = phones.codes if place else 0
        return (
            ctx.club.roster(),
            ctx.club.house(),
            first.rules,
            first.amendment,
            first.last,
            phones.count,
            codes,
        )

    before, has_met_pin = owners(), False
    pick_from(table, place, label)
    for _ in range(12):
        if (question := table.view.question) is None or question.title.startswith("Menu"):
            break
        has_met_pin |= "PIN" in question.title
        keys = [Key(int(answer.key[0])) for answer in question.answers if answer.key[0].isdigit()]
        table.post(Press, random.choice([*keys, *keys, Key.NEXT]), "phone" if place else "key", place=place)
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
def test_every_menu_item_has_a_rule_and_keeps_to_it(closed_match, tmp_path, place):
    table = Table(shutil.copytree(closed_match, tmp_path / "listed"))
    ctx = table.board.referee._ctx
    ctx.menu._phones = Phones()
    items = [item for item in ctx.menu.items(ctx) if item.applies]
    table.close()
    for number, item in enumerate(items):
        folders = (shutil.copytree(closed_match, tmp_path / f"{number}-{seed}") for seed in range(8))
        met = [walk(folder, item.label, place, seed) for seed, folder in enumerate(folders)]
        expected = {Needs.NOTHING: not any(met), Needs.PIN: all(met), Needs.PIN_TO_CHANGE: any(met)}
        assert expected[item.needs], item.label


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
