import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.serving import need

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    program = need(next(filter(None, map(shutil.which, names)), None), "needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def open_tab(browser, server):
    """Opens tabs in one window. None may log an error, or ask another host for anything."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    faults = []

    def open_one(path="/", at=server, refusals=()):
        def logged(message):
            # Chromium itself logs each refused request, whatever the page makes of it.
            if not any(f"status of {status}" in message.text for status in refusals):
                faults.append(message.text)

        tab = context.new_page()
        tab.on("console", logged)
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("request", lambda sent: sent.url.startswith(at.url) or faults.append(sent.url))
        tab.goto(at.url + path)
        return tab

    yield open_one
    context.close()
    assert faults == []
