import pytest

from tests.web.rig import Club

# These need Chromium, so `make browser-test` names them.
collect_ignore = ["test_in_a_browser.py", "test_competitions_in_a_browser.py"]


@pytest.fixture
def club(tmp_path):
    with Club(tmp_path) as club:
        yield club


@pytest.fixture(scope="module")
def shared_club(tmp_path_factory):
    """For tests that leave the score alone, or start a match of their own."""
    with Club(tmp_path_factory.mktemp("club")) as club:
        yield club


@pytest.fixture(scope="module")
def owner(shared_club):
    return shared_club.owner()
