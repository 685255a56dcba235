"""The owner's page for upkeep, the hotspot's answer to Android, and pairing under the board's name."""

import asyncio
import io
import socket
import time
import zipfile

import pytest
from aiohttp import CookieJar, FormData
from aiohttp.test_utils import TestClient, TestServer

from scoreboard.app.owner_pin import set_owner_pin
from scoreboard.config.settings import Settings
from scoreboard.system import incoming
from scoreboard.web import local_name, server
from scoreboard.web.link import Link
from scoreboard.web.records import Records
from scoreboard.web.site import Site
from tests.system.bundles import small_bundle
from tests.system.root_socket import root_listening
from tests.web.rig import PIN


def visit(data, steps):
    """Runs the steps against the pages in this process, where the test can say where root's socket is."""

    async def run():
        link = Link(data)
        link.state = {"invitation": {"code": "123456", "link": "secret", "until": time.monotonic() + 60}}
        app = server._application(Site(Settings(), data, None, link), Records(data))
        async with TestClient(TestServer(app), cookie_jar=CookieJar(unsafe=True)) as client:
            return await steps(client)

    return asyncio.run(run())


def upload(data, name, content, pin=PIN):
    async def steps(client):
        await client.post("/pin", data={"pin": PIN}, allow_redirects=False)
        form = FormData()
        form.add_field("file", io.BytesIO(content), filename=name)
        form.add_field("pin", pin)
        return await (await client.post("/owner/upkeep", data=form)).text()

    set_owner_pin(data, PIN)
    with root_listening() as requests:
        return visit(data, steps), requests()


def large_zip():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("Snooker/index.html", bytes(12_000_000))
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "job"),
    [
        ("scoreboard (1).bundle", lambda: small_bundle("2"), "upgrade"),
        ("Snooker.zip", large_zip, "restore"),
        ("config.toml", lambda: b"[board]\n", "settings"),
    ],
)
def test_a_file_goes_to_root_with_the_pin(tmp_path, name, make, job):
    text, [request] = upload(tmp_path, name, content := make())
    assert "The board has the file" in text and (request.job, request.pin) == (job, PIN)
    assert incoming.path_of(tmp_path, request.checksum).read_bytes() == content


@pytest.mark.parametrize(
    ("name", "content", "pin", "reason"),
    [
        ("config.toml", b"[board]\n", "111111", "not the PIN"),
        ("config.toml", b"[board]\n", "", "not the PIN"),
        ("config.toml", b"[bord]\n", PIN, "config.toml: [bord]: Unknown table"),
        ("a.bundle", b"PK", PIN, "a.bundle is cut short or altered"),
        ("a.zip", b"", PIN, "is not a zip"),
        ("photo.jpg", b"", PIN, "Choose a bundle"),
    ],
)
def test_a_refused_file_is_named_and_not_kept(tmp_path, name, content, pin, reason):
    text, requests = upload(tmp_path, name, content, pin)
    assert reason in text and not requests and not any((tmp_path / incoming.FOLDER).iterdir())


def test_androids_check_is_answered_and_its_name_gets_nothing_else(tmp_path):
    async def steps(client):
        host = {"Host": "connectivitycheck.gstatic.com"}
        return [(await client.get(path, headers=host)).status for path in ("/generate_204", "/")]

    assert visit(tmp_path, steps) == [204, 421]


def test_a_browser_tries_the_boards_name_before_it_is_paired(tmp_path, monkeypatch):
    async def steps(client):
        async def get(path):
            return await client.get(path, headers={"Accept": "text/html"}, allow_redirects=False)

        first = await get("/p/secret")
        assert f"http://club.local:{client.port}/p/secret" in await first.text() and not first.cookies
        assert [(await get(f"/p/{link}?try")).status for link in ("secret", "other")] == [200, 403]
        assert (await get("/p/secret?here")).cookies

    monkeypatch.setattr(local_name, "AVAHI", tmp_path)
    monkeypatch.setattr(socket, "gethostname", lambda: "Club")
    visit(tmp_path, steps)
