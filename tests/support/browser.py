"""Real Chromium for tests and benchmarks. Import the fixtures into a conftest.py or a test file."""

from collections.abc import Iterator
from contextlib import contextmanager

import pytest
from playwright.sync_api import Browser, Error, Page, sync_playwright

from scripts.tools import chromium_path

TIMEOUT_MS = 90_000
"""Generous, as the tests share a busy machine with each other."""


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        try:
            launched = playwright.chromium.launch(executable_path=chromium_path())
        except Error as error:
            advice = "Run `make test-tools`, or name a Chromium in REPLAY_LAB_CHROMIUM."
            raise RuntimeError(f"Chromium did not start. {advice}") from error
        yield launched
        launched.close()


# Not for the whole session: Playwright holds the thread's event loop, which other files' tests need.
@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser: Browser) -> Iterator[Page]:
    """A page in a context of its own: no cookies, storage or cache."""
    with browser.new_context() as context:
        context.set_default_timeout(TIMEOUT_MS)
        yield context.new_page()
