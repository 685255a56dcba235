"""Reads one journal into the rows that the index keeps. It touches no index, so any process may run it."""

import logging
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from scoreboard.journal.reader import LARGEST_JOURNAL, TOO_LARGE, Journal
from scoreboard.model.wording import sentences
from scoreboard.records.match import Match, read_match
from scoreboard.records.summary import frame_results, notable_breaks, summarise
from scoreboard.records.tables import stroke_rows

log = logging.getLogger(__name__)

THIS_BOARD = ""
Rows = dict[str, Sequence[Sequence[object]]]
"""For each table in schema.sql, one journal's rows without their `id`."""


class JournalFile(NamedTuple):
    """Where a journal is, and its size and time before it was read. These are its first columns."""

    board: str
    file: str
    number: int
    size: int
    modified: int


def read_rows(source: JournalFile, path: Path) -> tuple[Rows, Journal, Match | None]:
    """Reads a journal into the index's rows.

    It raises nothing, because the other journals must still be read.
    """
    journal = Journal(path)
    if source.size > LARGEST_JOURNAL:
        return unreadable(source, TOO_LARGE), journal, None
    try:
        match = read_match(source.number, journal.load())
        rows = _match_rows(match, source.board) if match else {}
        problem = f"Match {source.number}: log damaged" if journal.damage else ""
        losses = sentences(*journal.losses) if problem else ""
        identity = f"{journal.match_id} {zlib.crc32(journal.identity):08x}"
        extent = (journal.call_count, len(journal.amendments), journal.next_number, len(journal.damage))
        return {"journal": [(*source, problem, losses, identity, *extent)], **rows}, journal, match
    except Exception:
        log.info("Match %d cannot be read", source.number, exc_info=True)
        return unreadable(source), Journal(path), None


def unreadable(source: JournalFile, reason: str = "cannot be read") -> Rows:
    return {"journal": [(*source, f"Match {source.number} {reason}", "", "", 0, 0, 0, 0)]}


def _match_rows(match: Match, board: str) -> Rows:
    rules, names, breaks = match.rules, match.references, notable_breaks(match)
    best = {name: max((one.points for one in breaks if one.name == name), default=0) for name in names}
    rows: Rows = {
        "match": [summarise(match)._replace(board=board)],
        "seat": [(seat, name, rules.ratings[seat], best[name]) for seat, name in enumerate(names) if name],
        "frame": frame_results(match),
        "break": breaks,
    }
    if board == THIS_BOARD:
        strokes = stroke_rows(match)
        rows["strokes"] = [(strokes.count(b"\n"), zlib.compress(strokes, 1))]
    return rows
