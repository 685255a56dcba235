"""Both sides against the vectors in docs/protocol.md."""

import re
from pathlib import Path

import pytest

from scoreboard.devices.pockets.protocol import LONGEST_LINE, LineCutter, Replies, poll_line, read_reply
from tests.firmware.bench import load
from tests.firmware.pico import Pico

PAGE = (Path(__file__).parents[3] / "docs/protocol.md").read_bytes()
GOOD, BAD = (block.splitlines() for block in re.findall(rb"```text\n(.*?)```", PAGE, re.DOTALL))
POLLS = [line for line in GOOD if line.startswith(b"P")]
REPLIES = [line for line in GOOD if line.startswith((b"I", b"D"))]
(LIGHT,) = (line for line in GOOD if line.startswith(b"L"))
FIRMWARE = load("protocol", Pico(1, None))


@pytest.mark.parametrize("line", POLLS)
def test_a_poll(line):
    node, *fields = map(int, line.split()[1:5])
    assert poll_line(node, *fields) == b"\n%s\n" % line
    assert FIRMWARE.read_poll(line, node) == tuple(fields)
    assert FIRMWARE.read_poll(line, node - 1) is None
    assert read_reply(line) is None


@pytest.mark.parametrize("line", REPLIES)
def test_a_reply(line):
    *head, age, samples, _ = read_reply(line)
    if age is None:
        sent = FIRMWARE.idle_line(*head)
    else:
        sent = FIRMWARE.drop_line(*head, round(1000 * age), FIRMWARE.write_samples(samples))
    assert sent == b"\n%s\n" % line
    assert FIRMWARE.read_poll(line, head[0]) is None


def test_lighting_belongs_only_to_the_reply_with_its_node_and_tag():
    replies = Replies().feed(b"".join(b"%s\n%s\n" % (LIGHT, reply) for reply in REPLIES))
    (reply,) = (reply for reply in replies if reply.lighting)
    assert (reply.node, reply.tag) == (3, 7)
    assert FIRMWARE.light_line(3, 7, FIRMWARE.write_samples(reply.lighting)) == b"\n%s\n" % LIGHT
    assert read_reply(LIGHT) is None


def test_damaged_lighting_is_dropped_and_its_reply_is_kept():
    (reply,) = Replies().feed(b"%s\n%s\n" % (LIGHT.replace(b",", b",1", 1), REPLIES[1]))
    assert reply == read_reply(REPLIES[1])


@pytest.mark.parametrize("line", BAD)
def test_a_bad_line_is_ignored(line):
    assert read_reply(line) is None
    assert FIRMWARE.read_poll(line, 3) is None


@pytest.mark.parametrize("line", GOOD)
def test_every_flipped_bit_is_caught(line):
    for bit in range(8 * len(line)):
        damaged = (int.from_bytes(line) ^ 1 << bit).to_bytes(len(line))
        assert read_reply(damaged) is None
        assert FIRMWARE.read_poll(damaged, int(line[2:3])) is None


def test_the_longest_reply_fits_and_may_come_in_pieces():
    most = 999_999_999
    line = FIRMWARE.drop_line(
        6, most, most, most, "blocked", most, FIRMWARE.write_samples([(65535,) * 4] * 17)
    )
    assert len(line) < LONGEST_LINE
    lines = LineCutter()
    assert [whole for byte in line for whole in lines.feed(bytes([byte]))] == [line.strip()]
