import pytest

from scoreboard.journal.reader import Journal


@pytest.fixture
def journals_read(monkeypatch):
    """The name of each journal that is read through from now on."""
    names, load = [], Journal.load
    monkeypatch.setattr(Journal, "load", lambda journal: names.append(journal.path.name) or load(journal))
    return names
