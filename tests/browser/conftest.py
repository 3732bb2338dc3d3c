from urllib.parse import urlsplit

import httpx2
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch
from tests.cast import create_account
from tests.server import Server

LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def server(tmp_path, database_url):
    with Server(tmp_path, database_url) as running:
        yield running
    assert "Traceback" not in running.log.read_text(), running.log.read_text()


@pytest.fixture
def connect(server):
    """Makes HTTP clients, for the steps of a test that are not what it is about."""
    clients = []

    def make():
        clients.append(httpx2.Client(base_url=server.url, follow_redirects=True, timeout=60))
        return clients[-1]

    yield make
    for client in clients:
        client.close()


@pytest.fixture
def owner(server, connect):
    return create_account(connect(), server.setup_path, "The Owner")


class Browsers:
    """Opens pages in separate contexts, and collects what no page may do: log an error, which a
    breach of the content policy does too, or ask another host for anything."""

    def __init__(self, browser, url):
        self.browser, self.url = browser, url
        self.contexts, self.faults, self.allowed = [], [], []

    def __call__(self, device=LAPTOP, *, like=None, **options):
        """`like` is an HTTP client whose cookies the page starts with."""
        context = self.browser.new_context(base_url=self.url, **device, **options)
        self.contexts.append(context)
        cookies = like.cookies.items() if like else []
        context.add_cookies([{"name": n, "value": v, "url": self.url} for n, v in cookies])
        context.on("console", lambda m: m.type == "error" and self.faults.append(m.text))
        context.on("weberror", lambda error: self.faults.append(str(error.error)))
        context.on("request", self._check_host)
        context.on("dialog", lambda dialog: dialog.accept())
        return context.new_page()

    def _check_host(self, request):
        if urlsplit(request.url).netloc != urlsplit(self.url).netloc:
            self.faults.append(f"A request to another host: {request.url}")

    def allow(self, *fragments):
        self.allowed += fragments

    def close(self):
        faults = [f for f in self.faults if not any(part in f for part in self.allowed)]
        for context in self.contexts:
            context.close()
        assert not faults


@pytest.fixture
def open_page(browser, server):
    browsers = Browsers(browser, server.url)
    yield browsers
    browsers.close()
