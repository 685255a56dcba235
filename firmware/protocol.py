"""The node's side of docs/protocol.md."""

from binascii import crc32


def read_poll(line: bytes, address: int) -> tuple[int, int, int] | None:
    """Returns the tag, boot id and sequence number, if this line is an intact poll of this node."""
    if not line.startswith(b"P ") or line[-9:] != _check(line[:-9]):
        return None
    try:
        node, tag, boot, sequence = (int(word) for word in line[2:-9].split(b" "))
    except ValueError:
        return None
    return (tag, boot, sequence) if node == address else None


def idle_line(address: int, tag: int, boot: int, sequence: int, health: str) -> bytes:
    return _line(f"I {address} {tag} {boot} {sequence} {health}")


def drop_line(address: int, tag: int, boot: int, sequence: int, health: str, age: int, samples: str) -> bytes:
    return _line(f"D {address} {tag} {boot} {sequence} {health} {age}{samples}")


def light_line(address: int, tag: int, lighting: str) -> bytes:
    return _line(f"L {address} {tag}{lighting}") if lighting else b""


def write_samples(samples: list[tuple[int, ...]]) -> str:
    return "".join(f" {clear},{red},{green},{blue}" for clear, red, green, blue in samples)


def _check(text: bytes) -> bytes:
    return f" {crc32(text):08x}".encode()


def _line(text: str) -> bytes:
    data = text.encode()
    return b"\n" + data + _check(data) + b"\n"
