import json
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.serving import need
from tests.web.driving import reach

expect.set_options(timeout=30_000)


def _program(*names):
    return need(next(filter(None, map(shutil.which, names)), None), f"needs {names[0]} on PATH")


@pytest.fixture(scope="package")
def browser():
    """The system's own Chromium, or its Firefox with BROWSER_UNDER_TEST=firefox."""
    with sync_playwright() as playwright:
        if os.environ.get("BROWSER_UNDER_TEST") == "firefox":
            program = _program("firefox-esr", "firefox")
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=program)
        else:
            chosen = os.environ.get("CHROMIUM", "chromium")
            program = _program(chosen, "chromium-browser", "google-chrome")
            yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture(scope="package")
def logged():
    return []


@pytest.fixture(autouse=True)
def refusals(logged):
    """No test may make the page throw or log, but about the refused requests that it lists here."""
    expected = []
    yield expected
    faults = [line for line in logged if not any(str(each) in line for each in expected)]
    logged.clear()
    assert faults == []


@pytest.fixture(scope="package")
def window(browser, logged):
    def watch(tab):
        tab.on("console", lambda message: logged.append(message.text))
        tab.on("pageerror", lambda error: logged.append(str(error)))

    with browser.new_context() as context:
        context.on("page", watch)
        yield context


@pytest.fixture
def new_tab(window):
    opened = []

    def open_one(address):
        opened.append(tab := window.new_page())
        tab.goto(address)
        return tab

    yield open_one
    for tab in opened:
        tab.close()


@pytest.fixture(scope="package")
def shared_tab(window, server):
    tab = window.new_page()
    tab.goto(f"{server.url}/web")
    reach(tab, 0)
    return tab


@pytest.fixture
def play(shared_tab, server):
    """Opens a case, after any `actions`, on a page loaded anew. A new tab would be slower."""

    def open_case(path, actions=(), width=1280):
        saved = {"format": 1, "at": 0, "played": actions, "draft": [], "byHand": False}
        # As the old page goes, since until then it may still save a game.
        shared_tab.evaluate(
            """([hash, saved]) => addEventListener("pagehide", () => {
                sessionStorage.clear();
                sessionStorage.setItem(hash, saved);
            })""",
            [path, json.dumps(saved)],
        )
        shared_tab.goto("about:blank")
        shared_tab.set_viewport_size({"width": width, "height": 800})
        shared_tab.goto(f"{server.url}/web{path}")
        reach(shared_tab, len(actions))
        return shared_tab

    yield open_case
    shared_tab.unroute_all()
