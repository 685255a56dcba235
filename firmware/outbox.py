"""Reports that the Pi has not yet saved."""

import time

from protocol import write_samples
from ticks import Ticks

CAPACITY = 32
OLDEST_MS = 86_400_000


class Report:
    def __init__(self, sequence: int, at: Ticks, samples: str, lighting: str) -> None:
        self.sequence = sequence
        self.at = at
        self.samples = samples
        self.lighting = lighting


class Outbox:
    def __init__(self, boot: int) -> None:
        self.boot = boot
        self.sequence = 0
        self.reports: list[Report] = []

    def add(self, at: Ticks, samples: list[tuple[int, ...]], lighting: list[tuple[int, ...]]) -> None:
        """Queues a drop. One that finds no room still takes a number, and the gap tells the Pi."""
        self.sequence += 1
        if len(self.reports) < CAPACITY:
            self.reports.append(Report(self.sequence, at, write_samples(samples), write_samples(lighting)))

    def acknowledge(self, boot: int, sequence: int) -> None:
        while boot == self.boot and self.reports and self.reports[0].sequence <= sequence:
            self.reports.pop(0)

    def tick(self, now: Ticks) -> None:
        """Caps each report's age at a day. Otherwise the clock would wrap, and an old drop would look new."""
        for report in self.reports:
            if time.ticks_diff(now, report.at) < OLDEST_MS:
                break
            report.at = time.ticks_add(now, -OLDEST_MS)
