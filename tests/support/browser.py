"""A real Chromium, and pages that fail their test if they log an error or reach outside."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 120_000
TABLET = {"width": 1180, "height": 820}
PHONE = {"width": 390, "height": 780}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[*QUIET, "--disable-gpu", *flags]
        )
        yield browser
        browser.close()


@contextmanager
def watched_page(browser, viewport=TABLET, **options):
    """A page in a window of its own."""
    with browser.new_context(viewport=viewport, **options) as context, _watched_tab(context) as page:
        yield page


@contextmanager
def _watched_tab(context):
    """A test that provokes an error in the console adds its words to `page.expected_errors`."""
    page, errors = context.new_page(), []
    page.set_default_timeout(PATIENCE_MS)
    page.expected_errors = []
    page.on("pageerror", lambda error: errors.append(f"Uncaught: {error.stack or error}"))
    page.on("console", lambda line: line.type == "error" and errors.append(f"{line.text} at {line.location['url']}"))
    page.on("request", lambda request: _is_local(request.url) or errors.append(f"Fetched {request.url}"))
    try:
        yield page
    finally:
        page.close()
        unexpected = [error for error in errors if not any(words in error for words in page.expected_errors)]
        unexpected = [error for error in unexpected if not _is_late_icon(error)]
        assert not unexpected, "\n".join(unexpected)


def _is_late_icon(error):
    """A browser fetches a tab's icon when it likes, which may be after the test's server has stopped."""
    return "ERR_CONNECTION_REFUSED" in error and error.endswith("icon.svg")


def _is_local(url):
    return url.startswith(("http://127.0.0.1:", "https://127.0.0.1:", "file:", "blob:", "data:"))


# Playwright keeps an event loop running in this thread, so it must be gone before tests that start their own.
@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    """A new tab. The module's tests share one window, since opening a window costs more than most of them."""
    if not browser.contexts:
        browser.new_context(viewport=TABLET).new_page()
    [window] = browser.contexts
    window.clear_cookies()
    with _watched_tab(window) as opened:
        yield opened
