import pytest

from tests.competitions.club import Board


@pytest.fixture
def board(tmp_path):
    return Board(tmp_path)
