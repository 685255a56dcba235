"""A board and its pages as two real processes on loopback, and a client that speaks plain HTTP to them."""

import http.client
import json
import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from scoreboard.app.owner_pin import set_owner_pin

ROOT = Path(__file__).parents[2]
PIN = "471108"
CONFIG = '[board]\ngame = "international"\n[web]\nenabled = true\naddress = "127.0.0.1"\n'
TO_PAIRING = "MENU Phones Pair"


def wait_for(look, seconds=30):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def hold_a_port():
    """Returns a socket that keeps a port for a server, and does not listen on it.

    A port that was let go could be given to another test, or to a client, which would then connect to itself.
    """
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder


class Club:
    def __init__(self, folder, more=""):
        self.data, self.config = folder / "data", folder / "config.toml"
        self._holder = hold_a_port()
        self.port = self._holder.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / "log"
        self.config.write_text(CONFIG + f"port = {self.port}\n{more}")
        set_owner_pin(self.data, PIN)
        self.board = self.pages = None

    def __enter__(self):
        self.start_board()
        self.start_pages()
        return self

    def __exit__(self, *_):
        for process in (self.pages, self.board):
            if process:
                process.kill()
                process.communicate()
        self._holder.close()
        assert "Traceback" not in self.log.read_text(), self.log.read_text()

    def _start(self, *command, **options):
        flags = [f"--config={self.config}", f"--data={self.data}"]
        environment = os.environ | {"TMPDIR": str(self.log.parent)}
        with self.log.open("a") as log:
            return subprocess.Popen(
                [sys.executable, "-m", *command, *flags], cwd=ROOT, env=environment, stderr=log, **options
            )

    def start_board(self):
        self.board = self._start("tests.web.board", stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.press("")

    def start_pages(self):
        self.pages = self._start("scoreboard", "web")
        wait_for(self._answers)

    def _answers(self):
        try:
            return Client(self).get("/api/position").status != 503
        except OSError:
            return False

    def kill(self, process):
        process.kill()
        process.communicate()

    def press(self, keys):
        """Presses keys on the wall, and returns what the panel then shows."""
        print(keys, file=self.board.stdin, flush=True)
        return json.loads(self.board.stdout.readline())

    def invite(self):
        """The code and the QR code's link. The menu stays open."""
        shown = self.press(TO_PAIRING)
        # The pages hear of the code a moment after the panel shows it, long before anyone could read it.
        time.sleep(0.3)
        return re.fullmatch(r"Code (\d{6})", shown["question"])[1], shown["link"]

    def phone(self, source="127.0.0.1"):
        client = Client(self, source)
        assert client.post("/pair", code=self.invite()[0]).status == 303
        self.press("NEXT")
        return client

    def owner(self):
        client = Client(self)
        assert client.post("/pin", pin=PIN).status == 303
        return client


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


class Client:
    """`source` is another address on loopback, for a client that must look like another phone."""

    def __init__(self, club, source="127.0.0.1"):
        self._port, self._source, self.cookie = club.port, source, ""

    def open(self, method, path, body=None, headers=()):
        connection = http.client.HTTPConnection("127.0.0.1", self._port, 60, (self._source, 0))
        connection.request(
            method, path, body, {"Cookie": self.cookie, "Connection": "close", **dict(headers)}
        )
        return connection.getresponse()

    def request(self, *arguments, **options):
        with self.open(*arguments, **options) as response:
            self.cookie = response.headers.get("Set-Cookie", self.cookie).partition(";")[0]
            return Reply(response.status, response.headers, response.read())

    def get(self, path, **headers):
        return self.request("GET", path, headers=headers)

    def post(self, path, /, **form):
        return self.request(
            "POST", path, urlencode(form), {"Content-Type": "application/x-www-form-urlencoded"}
        )

    def upload(self, content):
        head = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="players"\r\n\r\n'
        kind = {"Content-Type": "multipart/form-data; boundary=edge"}
        return self.request("POST", "/owner/roster/upload", head + content + b"\r\n--edge--\r\n", kind)

    def tap(self, key, **fields):
        return self.request("POST", "/api/keys", json.dumps({"key": key, **fields}))

    def play(self, keys):
        for key in keys.split():
            reply = self.tap(key)
            assert reply.status == 200, reply.text
        return reply.json

    def events(self, path="/api/events"):
        """Each event's name and data, leaving out those that only say that the stream is alive."""
        with self.open("GET", path) as stream:
            assert stream.status == 200
            name = "message"
            for line in map(bytes.decode, stream):
                if line.startswith("event: "):
                    name = line[7:-1]
                elif line.startswith("data:"):
                    if name != "alive":
                        yield name, json.loads(line[5:].strip() or "null")
                    name = "message"

    def mark(self):
        time.sleep(0.2)
        return re.search('data-mark="(.*?)"', next(self.events("/events/remote"))[1])[1]
