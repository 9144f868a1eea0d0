"""The built site, served on this machine and opened in Chromium."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tools.book.catalogue import ROOT

SITE = ROOT / "_build" / "html"


class Plain(SimpleHTTPRequestHandler):
    """It knows only the types that every server does. nginx lacks .mjs, and once lacked .wasm."""

    def guess_type(self, path):
        is_known = path.endswith((".html", ".css", ".js", ".png", ".svg"))
        return super().guess_type(path) if is_known else "application/octet-stream"

    def log_message(self, *args):
        pass


@pytest.fixture(scope="session")
def address():
    assert (SITE / "index.html").exists(), "run make book first"
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Plain, directory=SITE)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # The first is the same engine with no window around it, which makes a tab cheaper.
        names = "chromium-headless-shell", "chromium", "chromium-browser"
        path = next(filter(None, map(shutil.which, names)), None)
        assert path, "install Chromium"
        yield playwright.chromium.launch(executable_path=path, args=["--no-sandbox"])


# With no graphics card, a moving bar takes a quarter of the time that Python needs to start.
STILL_PROGRESS = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("progress { appearance: none }");
  document.adoptedStyleSheets.push(sheet);
}"""


@pytest.fixture
def tab(browser):
    """A tab that notes script errors and failed requests, and stops any outside request."""
    page = browser.new_page(viewport={"width": 1300, "height": 900})
    page.set_default_timeout(120_000)
    page.add_init_script(STILL_PROGRESS)
    page.faults = faults = []

    def stop(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith(("http://127.0.0.1:", "data:", "blob:")), stop)
    page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    page.on("response", lambda r: r.status >= 400 and faults.append(f"{r.status}: {r.url}"))
    yield page
    page.close()
