"""The ladder as the data folder has it: worked out from this table's matches, or left by the last stick.

Working it out can take minutes, so the board runs this module as another process. See `ladder_process`.
"""

import json
import logging
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from scoreboard.club import roster
from scoreboard.files.checked_lines import read_line, write_line
from scoreboard.journal.reader import journal_numbers
from scoreboard.model.storage import LadderResult
from scoreboard.records.aliases import Aliases
from scoreboard.records.ladder import Ladder
from scoreboard.records.site import Site, Stored
from scoreboard.stick.summary_cache import SummaryCache

log = logging.getLogger(__name__)

CLUB_FILE = "all-tables.ladder"
"""In the cache. It outlasts an upgrade, because only another stick can make it again."""
FORMAT = 1


def read_ladder(
    data: Path, is_own: bool = False, progress: Callable[[float], None] = lambda share: None
) -> LadderResult:
    """The club's, if a stick has left one and `is_own` is not set. Otherwise this table's, as of now."""
    if not is_own and (club := _club_ladder(data)):
        return club
    damaged: list[int] = []
    site = Site("", _matches(data, damaged, progress), Aliases(roster.load_or_empty(data)))
    return _result(site)._replace(damaged=len(damaged))


def keep_club_ladder(data: Path, all_tables: Site) -> None:
    fields = {"format": FORMAT, "result": _result(all_tables)}
    SummaryCache(data).save(CLUB_FILE, write_line(0, "ladder", fields))


def _club_ladder(data: Path) -> LadderResult | None:
    line = read_line(SummaryCache(data).load(CLUB_FILE))
    fields = line.fields if line else {}
    return LadderResult.from_json(fields["result"]) if fields.get("format") == FORMAT else None


def _result(site: Site) -> LadderResult:
    ladder = Ladder()
    for listed in site:
        ladder.add(listed.summary)
    return LadderResult(ladder.rounded(), len(site.boards), ladder.last_date)


def _matches(data: Path, damaged: list[int], progress: Callable[[float], None]) -> Iterator[Stored]:
    cache, numbers, date = SummaryCache(data), sorted(journal_numbers(data)), ""
    for done, number in enumerate(numbers):
        progress(done / len(numbers))
        try:
            digest = cache.digest(number)
        except Exception:
            # Whatever one journal holds, the others must still be read.
            log.info("Match %d cannot be read", number, exc_info=True)
            damaged.append(number)
            continue
        if digest.problem:
            damaged.append(number)
        date = digest.date or date
        if digest.packed:
            yield Stored(date, "", number, "", digest.packed)


def _serve(data: str, which: str) -> None:
    """Prints each new percentage, and then the result as JSON. Once the board has gone, printing ends it."""
    told = 0

    def progress(share: float) -> None:
        nonlocal told
        if (percent := int(100 * share)) != told:
            told = percent
            print(percent, flush=True)

    print(json.dumps(read_ladder(Path(data), which == "own", progress)))


if __name__ == "__main__":
    _serve(*sys.argv[1:])
