"""A phone inside the guest: `loopback`, `pair PIN`, `tap KEY...` or `get PATH`."""

import fcntl
import json
import socket
import struct
import sys
import time
from http.cookiejar import LWPCookieJar
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, build_opener

SITE = "http://127.0.0.1:8080"
SET_INTERFACE_FLAGS, UP_AND_RUNNING = 0x8914, 0x41

cookies = LWPCookieJar("/run/phone.cookies")
opener = build_opener(HTTPCookieProcessor(cookies))


def fetch(path, body=None):
    """Tries again while the unit is starting, or has not yet found the board."""
    for _ in range(90):
        try:
            return opener.open(SITE + path, body, timeout=60).read().decode()
        except HTTPError as error:
            if error.code != 503:
                sys.exit(f"{path}: {error.code} {error.read().decode()[-300:]}")
        except OSError:
            pass
        time.sleep(1)
    sys.exit(f"{path}: no answer")


command, *words = sys.argv[1:]
if command == "loopback":
    fcntl.ioctl(socket.socket(), SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP_AND_RUNNING))
elif command == "pair":
    fetch("/pin", f"pin={words[0]}".encode())
    cookies.save()
elif command == "get":
    print(fetch(words[0])[-200:])
else:
    cookies.load()
    for key in words:
        fetch("/api/keys", json.dumps({"key": key, "id": str(time.monotonic_ns())}).encode())
