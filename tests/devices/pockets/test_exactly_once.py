"""The firmware and the poller on one virtual clock, with every fault at once."""

import random
from collections import Counter
from typing import NamedTuple

from scoreboard.devices.pockets.poller import Poller
from scoreboard.model.inputs import POCKETS, Drop, Notice
from tests.firmware.bench import Bench
from tests.firmware.pico import TICKS

DROPS = 10_000
DAMAGED = 0.1


class Rolled(NamedTuple):
    pocket: int
    at: float


class Club:
    """Each ball shines its own serial number at the sensor, so the journal shows which were counted."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.now = 0.0
        self.happened = Counter()
        self.rolled = {}
        self.journal = []
        self.marks = {}
        self.notices = []
        self.benches, self.started = {}, {}
        self.late = []
        for pocket in POCKETS:
            self.boot(pocket)
        self.start_pi()

    def boot(self, pocket):
        self.benches[pocket] = Bench(pocket, TICKS - self.chance.randrange(60_000), self.chance)
        self.started[pocket] = self.now - self.benches[pocket].pico.us / 1e6

    def start_pi(self):
        self.inbox = []
        self.poller = Poller(POCKETS, dict(self.marks), self.inbox.append)

    def node(self, pocket):
        """Its clock is brought up to date first."""
        bench = self.benches[pocket]
        bench.pico.wait(max(0, round((self.now - self.started[pocket]) * 1e6) - bench.pico.us))
        return bench

    def roll(self, pocket):
        bench, serial = self.node(pocket), len(self.rolled) + 1
        self.rolled[serial] = Rolled(pocket, self.now)
        bench.pico.light = lambda us: (0, serial // 1000, serial % 1000, 0)
        bench.block(35)
        bench.run(40, step=10)
        self.now += 0.05

    def damage(self, line):
        if not line or self.chance.random() >= DAMAGED:
            return line
        self.happened["damaged lines"] += 1
        at = self.chance.randrange(1, len(line))
        flipped = line[:at] + bytes([line[at] ^ 1 << self.chance.randrange(8)]) + line[at + 1 :]
        how = self.chance.choice([b"", line * 2, line[:at], line[at:], flipped, None])
        if how is None:
            self.late.append(line)
        return how or b""

    def exchange(self):
        self.now += 0.05
        if poll := self.poller.poll(self.now):
            stale = self.late.pop(0) if self.late and self.chance.random() < 0.02 else b""
            for line in filter(None, (stale, self.damage(poll))):
                # Only the node that a line names can answer it, so the others are spared the work.
                if (pocket := int.from_bytes(line[3:4]) - ord("0")) in POCKETS:
                    line += self.damage(self.node(pocket).exchange(line))
                self.poller.hear(line, self.now)

    def save(self, acknowledge=True):
        """The loop takes one input."""
        event = self.inbox.pop(0)
        if isinstance(event, Notice):
            self.notices.append(event)
        elif isinstance(event, Drop):
            self.journal.append(event)
            self.marks[event.pocket] = event.report[:2]
            if acknowledge:
                event.acknowledge()

    def outage(self):
        """Play goes on unheard, now and then for long enough to fill a node."""
        pocket = self.chance.choice(list(POCKETS))
        for _ in range(self.chance.choice([0, 1, 2, 3, 5, 8, 40])):
            self.roll(pocket)
            self.now += self.chance.uniform(0, 5)

    def play(self, drops):
        while len(self.rolled) < drops:
            pocket, luck = self.chance.choice(list(POCKETS)), self.chance.random()
            if luck < 0.003:
                self.happened["reboots"] += 1
                self.boot(pocket)
            elif luck < 0.006:
                self.happened["unplugs"] += 1
                self.poller.lose_port("Gone", self.now)
                self.outage()
                self.poller.find_port(self.now)
            elif luck < 0.009:
                self.happened["power cuts"] += 1
                if self.inbox and self.chance.random() < 0.5:
                    self.save(acknowledge=False)
                self.outage()
                self.start_pi()
            elif luck < 0.35:
                self.roll(pocket)
            self.exchange()
            while self.inbox and self.chance.random() < 0.6:
                self.save()

    def settle(self):
        for _ in range(1000):
            self.exchange()
            while self.inbox:
                self.save()


def serial_of(drop):
    _, thousands, units, _ = drop.report.samples[-1]
    return 1000 * thousands + units


def test_no_drop_is_lost_silently_or_counted_twice():
    club = Club(seed=1)
    club.play(DROPS)
    club.settle()
    assert min(club.happened[fault] for fault in ("reboots", "unplugs", "power cuts")) > 50
    assert club.happened["damaged lines"] > 4000

    counted = Counter(map(serial_of, club.journal))
    assert set(counted.values()) == {1}
    for drop in club.journal:
        rolled = club.rolled[serial_of(drop)]
        assert drop.pocket == rolled.pocket
        # A late line may make a drop look older than it is, but never newer.
        assert -2 < drop.at - drop.age - rolled.at < 0.05

    lost = club.rolled.keys() - counted.keys()
    assert 0 < len(lost) < 0.05 * DROPS
    for serial in lost:
        pocket, at = club.rolled[serial]
        # The warning must come no later than the pocket's next counted ball.
        later = (drop.at for drop in club.journal if drop.pocket == pocket and serial_of(drop) > serial)
        deadline = next(later, club.now)
        assert any(
            at <= notice.at <= deadline and (POCKETS[pocket] in notice.text or not notice.is_bad)
            for notice in club.notices
        ), f"Ball {serial} was lost silently"
