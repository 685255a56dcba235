"""matches.csv and frames.csv, as a fold."""

from collections.abc import Iterator
from functools import partial

from scoreboard.records import tables
from scoreboard.records.site import File, Listed, Site


class Spreadsheets:
    """A board's own rows go by number. Those of `All tables` go in order of play, and name their board."""

    def __init__(self, site: Site) -> None:
        self._has_boards = bool(site.boards)
        self._rows: dict[str, list[tuple[int, bytes]]] = {"matches": [], "frames": []}

    def add(self, listed: Listed) -> None:
        summary = listed.summary
        place, board = (0, [summary.board]) if self._has_boards else (summary.number, [])
        self._rows["matches"].append((place, tables.match_row(summary, *board)))
        self._rows["frames"].append((place, tables.frame_rows(summary, *board)))

    def files(self) -> Iterator[File]:
        for table in self._rows:
            yield File(f"{table}.csv", partial(self._content, table), title=f"{table}.csv")

    def _content(self, table: str) -> bytes:
        header = tables.header(table, "board") if self._has_boards else tables.header(table)
        return b"".join([header, *(row for _, row in sorted(self._rows[table], key=lambda pair: pair[0]))])
