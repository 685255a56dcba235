"""`make bench`. Each module's `measure()` yields its figures, which are ratios from one run."""

from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    value: float
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""

    @property
    def holds(self):
        return self.value <= self.at_most if self.at_least is None else self.value >= self.at_least

    def __str__(self):
        target = f"at most {self.at_most:g}" if self.at_least is None else f"at least {self.at_least:g}"
        verdict = "ok" if self.holds else "SHORT"
        return f"{verdict:<5} {self.name:<56} {self.value:7.2f}  {target:<13} {self.detail}"
