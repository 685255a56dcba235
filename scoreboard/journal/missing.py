"""Finds the files that were saved in the data folder, and have since gone or been cut short.

The board's start waits for this, so it reads no journal through. `check` does that.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from scoreboard.files import disk, progress
from scoreboard.journal.reader import journal_number, journal_path

ENDS_COMPARED = 10
"""The start looks at the last line of this many of the latest journals."""
MISSING_FILES = {
    "roster.json": "The roster is missing: load it again",
    "calibration.json": "The calibration is missing: calibrate the pockets again",
    "house.json": "The house settings are missing: set them again",
}


def missing_files(data: Path) -> list[str]:
    """Returns the names of the club's files that have gone."""
    recorded = [name for name in MISSING_FILES if progress.of_file(data, name)]
    present = disk.names_in(data)
    return [name for name in recorded if name not in present]


class StartReport:
    """Gathers the losses that the screen must report at the start.

    `names` are those in the matches' folder, and `stored` is the highest number among them.
    """

    def __init__(self, data: Path, names: Sequence[str], stored: int) -> None:
        self._data = data
        later = {number: saved for number, saved in progress.recorded(data, stored) if not saved.empty}
        self.newest = max(later, default=stored)
        """The number of a match that has gone is not given to another."""
        self.matches: dict[int, str] = {}
        for number in sorted({*later, *_doubtful(names, stored)}, reverse=True):
            saved = progress.of_match(data, number)
            if saved and not saved.told and (trouble := self._trouble(number, saved)):
                self.matches[number] = trouble
        self.files = {
            name: MISSING_FILES[name]
            for name in missing_files(data)
            if not (progress.of_file(data, name) or {}).get("told")
        }

    def record_files(self) -> None:
        """Records the club's files that are there, since an older version or a restore may not have."""
        with suppress(OSError):
            for name in MISSING_FILES.keys() & disk.names_in(self._data):
                if (progress.of_file(self._data, name) or {}).get("told", True):
                    progress.record_file(self._data, name)

    def mark_told(self) -> None:
        """Notes that the screen has reported these losses, so that later starts do not."""
        for number in self.matches:
            if (saved := progress.of_match(self._data, number)) and self._trouble(number, saved):
                progress.record(self._data, number, saved._replace(told=True))
        with suppress(OSError):
            for name in self.files.keys() & missing_files(self._data):
                progress.record_file(self._data, name, is_told=True)
        self.matches, self.files = {}, {}

    def _trouble(self, number: int, saved: progress.Progress) -> str:
        path = journal_path(self._data, number)
        try:
            end = disk.read_at(path, max(0, saved.size - progress.END_SIZE), progress.END_SIZE)
        except FileNotFoundError:
            return "" if saved.empty else f"Match {number} is missing"
        except OSError:
            return f"Match {number} cannot be read"
        return "" if end.strip() == saved.end.encode() else f"Match {number}: log damaged at its end"


def _doubtful(names: Sequence[str], stored: int) -> Iterator[int]:
    """Yields the matches that are worth a look: the latest few, and any gap in the numbers."""
    yield from range(max(1, stored - ENDS_COMPARED + 1), stored + 1)
    # Counting is far quicker than parsing every name, and there is seldom a gap.
    if "/".join([*names, ""]).count(".journal/") < stored:
        yield from set(range(1, stored)).difference(map(journal_number, names))
