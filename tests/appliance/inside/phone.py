"""A phone inside the guest: `loopback`, `pair PIN`, `tap KEY...`, `get PATH` or `send FILE PIN`."""

import fcntl
import json
import socket
import struct
import sys
import time
import uuid
from http.cookiejar import LWPCookieJar
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, Request, build_opener

SITE = "http://127.0.0.1:8080"
SET_INTERFACE_FLAGS, UP_AND_RUNNING = 0x8914, 0x41

cookies = LWPCookieJar("/run/phone.cookies")
opener = build_opener(HTTPCookieProcessor(cookies))


def fetch(path, body=None, headers=()):
    """Tries again while the unit is starting, or has not yet found the board."""
    for _ in range(90):
        try:
            return opener.open(Request(SITE + path, body, dict(headers)), timeout=600).read().decode()
        except HTTPError as error:
            if error.code != 503:
                sys.exit(f"{path}: {error.code} {error.read().decode()[-300:]}")
        except OSError:
            pass
        time.sleep(1)
    sys.exit(f"{path}: no answer")


def send(file, pin):
    """Fills in the owner's form, and gives the page that answers."""
    mark = uuid.uuid4().hex
    field = f"--{mark}\r\nContent-Disposition: form-data; name="
    parts = [
        f'{field}"file"; filename="{file.name}"\r\n\r\n'.encode(),
        file.read_bytes(),
        f'\r\n{field}"pin"\r\n\r\n{pin}\r\n--{mark}--\r\n'.encode(),
    ]
    kind, length = f"multipart/form-data; boundary={mark}", str(sum(map(len, parts)))
    return fetch("/owner/upkeep", parts, {"Content-Type": kind, "Content-Length": length})


command, *words = sys.argv[1:]
if command == "loopback":
    fcntl.ioctl(socket.socket(), SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP_AND_RUNNING))
elif command == "pair":
    fetch("/pin", f"pin={words[0]}".encode())
    cookies.save()
elif command == "get":
    print(fetch(words[0])[-200:])
elif command == "send":
    cookies.load()
    print(send(Path(words[0]), words[1]))
else:
    cookies.load()
    for key in words:
        fetch("/api/keys", json.dumps({"key": key, "id": str(time.monotonic_ns())}).encode())
