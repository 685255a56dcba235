import pytest

from tests.records.matches import download, store


@pytest.fixture
def report(tmp_path):
    def report(*sheets, **options):
        for sheet in sheets:
            store(tmp_path / "data", sheet, **options)
        return download(tmp_path / "data", tmp_path / "stick")[0]

    return report
