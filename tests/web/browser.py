"""The Chromium on the PATH, driven by Playwright."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, NAMES)), None)
    assert program, "These tests need Chromium on the PATH. On Debian: apt install chromium"
    with sync_playwright() as playwright:
        # Chromium's sandbox refuses to run as root.
        yield playwright.chromium.launch(executable_path=program, chromium_sandbox=os.geteuid() != 0)


def open_phone(browser, club):
    context = browser.new_context(
        base_url=club.url, viewport={"width": 360, "height": 640}, is_mobile=True, has_touch=True
    )
    return context.new_page()
