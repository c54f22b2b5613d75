"""A Playwright page on the system's Chromium."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_NO_OUTSIDE_TRAFFIC = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@contextmanager
def open_page(**options):
    """`options` go to Playwright's `new_page`: viewport, color_scheme… A script error on the page fails the test."""
    path = next(filter(None, map(shutil.which, _NAMES)), None)
    if path is None:
        pytest.skip("Chromium is not on PATH; install it to run the browser tests")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=_NO_OUTSIDE_TRAFFIC) as browser,
    ):
        page = browser.new_page(**options)
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert not errors
