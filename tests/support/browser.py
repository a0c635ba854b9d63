"""Headless Chromium, in which any console error or request to another host fails the test."""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from iris_wot.hive.sessions import link
from iris_wot.wot.runtime.ledger.database import writing

SCRIPT = "<img src=x onerror=alert(1)><script>alert(2)</script>"


@contextmanager
def chromium():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not found:
        why = "No Chromium is on PATH. Install one, such as Debian's `chromium`, to test the pages."
        pytest.fail(why) if os.environ.get("CI") else pytest.skip(why)
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    flags = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found, args=flags, chromium_sandbox=False)
        yield browser
        browser.close()


def link_for(server, name):
    engine = server.engine()
    with writing(engine) as connection:
        made = link(connection, server.url, name)
    engine.dispose()
    return made


class Visitors:
    """Each visitor has a browser profile of their own."""

    def __init__(self, browser):
        self._browser, self._contexts = browser, []
        self.faults = []
        #: Texts of the console errors that a test provokes on purpose, such as "status of 409".
        self.expected = []

    def anonymous(self, url, **options):
        context = self._browser.new_context(base_url=url, **{"viewport": {"width": 1440, "height": 900}, **options})
        self._contexts.append(context)
        context.set_default_timeout(60_000)
        context.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        context.on("weberror", lambda error: self.faults.append(str(error.error)))
        context.on("dialog", lambda dialog: (self.faults.append(f"A script ran: {dialog.message}"), dialog.dismiss()))
        context.on("request", lambda sent: urlsplit(sent.url).hostname == "127.0.0.1" or self.faults.append(sent.url))
        return context.new_page()

    def signed_in(self, server, name, **options):
        page = self.anonymous(server.url, **options)
        sign_in(page, link_for(server, name))
        return page

    def close(self):
        for context in self._contexts:
            context.close()
        faults = [fault for fault in self.faults if not any(text in fault for text in self.expected)]
        assert not faults, faults


def sign_in(page, url):
    page.goto(url)
    page.get_by_role("button", name="Continue as").click()
    page.locator(".avatar").wait_for()
    page.wait_for_load_state()  # the page shows before its modules have run


def ask(page, question):
    page.wait_for_load_state()  # a link may just have opened it, and only its module sends a question
    before = page.locator(".turn").count()
    page.get_by_label("Your question").fill(question)
    page.keyboard.press("Enter")
    return settled(page, before)


def settled(page, index):
    turn = page.locator(".turn").nth(index)
    turn.and_(page.locator(":not([data-active])")).wait_for(timeout=180_000)
    return turn
