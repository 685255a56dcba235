"""Faults and notices: what the board says about itself, beside the match."""

from scoreboard.inputs import Fault, Notice
from scoreboard.view import Sound

NOTICE_SECONDS = 60
PROGRESS_SECONDS = 600


class Bulletin:
    def __init__(self) -> None:
        self.notice = ""
        self.deadline: float | None = None
        self._faults: dict[str, str] = {}

    @property
    def faults(self) -> tuple[str, ...]:
        """The disk comes first, since a small panel may have room for only one."""
        return tuple(self._faults[part] for part in sorted(self._faults, key=lambda part: part != "disk"))

    def report(self, fault: Fault) -> None:
        if fault.text:
            self._faults[fault.part] = fault.text
        else:
            self._faults.pop(fault.part, None)

    def announce(self, notice: Notice) -> Sound | None:
        self.notice = notice.text
        self.deadline = notice.at + (PROGRESS_SECONDS if notice.is_progress else NOTICE_SECONDS)
        if notice.is_progress:
            return None
        return Sound.REFUSED if notice.is_bad else Sound.ACCEPTED

    def tick(self, now: float) -> None:
        if self.deadline is not None and self.deadline <= now:
            self.notice, self.deadline = "", None
