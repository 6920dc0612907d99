import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture
def browser(chromium):
    """One for each test, because Playwright's event loop would stop other tests from using the database."""
    flags = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-gpu",
        "--disable-quic",
        "--disable-sync",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)
