"""The end of a growing file, held in memory."""

BLOCK = 1 << 14


class Tail:
    """Holds the bytes in blocks, because one long buffer is copied whole each time that it grows."""

    def __init__(self, start: int = 0) -> None:
        self.start = self.end = start
        """Offsets in the file, as all here are."""
        self._blocks = [b""]
        """Each but the last is full."""

    def add(self, content: bytes) -> None:
        rest = self._blocks.pop() + content
        self._blocks += [rest[at : at + BLOCK] for at in range(0, len(rest) + 1, BLOCK)]
        self.end += len(content)

    def read(self, offset: int, size: int) -> bytes:
        """Returns as much of that stretch of the file as is held."""
        first, last = max(0, offset - self.start), max(0, offset + size - self.start)
        skipped = first // BLOCK * BLOCK
        return b"".join(self._blocks[first // BLOCK : last // BLOCK + 1])[first - skipped : last - skipped]

    def last(self, size: int) -> bytes:
        return self.read(self.end - size, size)

    def keep_last(self, size: int) -> None:
        """Drops all but the last `size` bytes. Up to one block more stays."""
        spare = max(0, self.end - self.start - size) // BLOCK
        del self._blocks[:spare]
        self.start += spare * BLOCK
