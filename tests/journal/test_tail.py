import random

import pytest

from scoreboard.journal import tail


@pytest.mark.parametrize("seed", range(5))
def test_what_is_held_reads_as_the_file_does_and_stays_within_its_size(seed, monkeypatch):
    monkeypatch.setattr(tail, "BLOCK", 8)
    chance = random.Random(seed)
    file = chance.randbytes(chance.randrange(20))
    held, first = tail.Tail(len(file)), len(file)
    for _ in range(300):
        added = chance.randbytes(chance.randrange(25))
        file += added
        held.add(added)
        held.keep_last(40)
        assert min(40, len(file) - first) <= len(file) - held.start < 48
        offset, size = chance.randrange(max(0, len(file) - 70), len(file) + 5), chance.randrange(60)
        assert held.read(offset, size) == file[max(offset, held.start) : offset + size]
        assert held.last(size) == file[max(held.start, len(file) - size) :]
