import pytest

from tests.support.browser import Visitors, chromium


# Not for the whole session: while Playwright is up, it owns this thread's event loop.
@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visitors(browser):
    opened = Visitors(browser)
    yield opened
    opened.close()
