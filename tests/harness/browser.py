"""A real, headless browser."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from firstfit.browser import HOW_TO_GET_ONE, find_browser
from firstfit.problem import Problem

# Left alone, the browser calls its maker's servers, which is slow or fails without a network.
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@contextmanager
def chromium():
    """Yield a Playwright `Browser`. A thread can hold only one at a time."""
    program = find_browser()
    if program is None:
        raise Problem(f"No browser was found. {HOW_TO_GET_ONE}")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        try:
            yield browser
        finally:
            browser.close()
