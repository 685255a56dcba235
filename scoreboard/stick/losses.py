"""What the board has lost of its own journals, as the download reports it."""

from collections.abc import Collection
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from scoreboard.files.checked_lines import UNREADABLE
from scoreboard.journal.reader import Journal, JournalError, journal_path
from scoreboard.model.wording import sentences
from scoreboard.stick.summary_cache import Digest


class Loss(NamedTuple):
    in_brief: str
    """For the screen."""
    details: tuple[str, ...] = ()

    @property
    def in_full(self) -> str:
        return sentences(self.in_brief, *self.details)


def missing_journals(numbers: Collection[int], last: int = 0) -> list[Loss]:
    """Matches are numbered from 1 without a gap, so a gap is a journal that has gone.

    `last` is the number of a match that is known to have been saved, in case the newest have gone.
    """
    losses = []
    for earlier, later in pairwise([0, *sorted(numbers), last + 1]):
        if later - earlier == 2:
            losses.append(Loss(f"Match {earlier + 1} is missing"))
        elif later - earlier > 2:
            losses.append(Loss(f"Matches {earlier + 1} to {later - 1} are missing"))
    return losses


def losses_of(data: Path, number: int, digest: Digest) -> list[Loss]:
    """A journal is read again only if its digest shows that something is amiss."""
    details: tuple[str, ...] = ()
    if digest.problem or digest.stamp.good_size != digest.stamp.size:
        with suppress(JournalError, OSError, *UNREADABLE):
            details = tuple(Journal(journal_path(data, number)).load().losses)
    if not digest.problem and not details:
        return []
    return [Loss(digest.problem or f"Match {number}: log damaged", details)]
