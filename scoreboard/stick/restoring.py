"""Restores a download: as the board's own, or apart if it is another table's.

Either way, the board and the download first come to agree about who is forgotten.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from scoreboard.club import forgotten, roster
from scoreboard.club.forgotten import Decision, Forgotten
from scoreboard.files import disk
from scoreboard.journal.erasing import TABLES, erase
from scoreboard.journal.reader import MATCHES, journal_numbers, journal_path
from scoreboard.stick.backup import Backup
from scoreboard.stick.copies import read_copy
from scoreboard.stick.layout import folder_name
from scoreboard.stick.restore import Restored, restore_matches


def restore(backup: Backup, data: Path, board: str = "", as_own: bool = False) -> Restored:
    """Restores it. `board` is this board's name. Raises `disk.BusyError` if the board is running."""
    with disk.Lock(data), TemporaryDirectory() as scratch:
        with disk.as_owner_of(data):
            erase(data)
        ours = forgotten.load_or_empty(data)
        _pass_through(backup, data, ours, Path(scratch))
        is_apart = not as_own and _is_another_tables(backup, data, board)
        folder = data / TABLES / folder_name(backup.board) if is_apart else data
        with disk.as_owner_of(data):
            disk.make_folder(folder / MATCHES)
            _take_decisions(folder, [*ours, *backup.decisions])
        _pass_through(backup, data, forgotten.load_or_empty(folder), Path(scratch))
        restored = restore_matches(backup, folder, "" if is_apart else board)
    if is_apart:
        restored.remarks.append(
            f'They stay the matches of "{backup.board}", and downloads show them in All tables. '
            "If this board is that table, restore with --as-own"
        )
    return restored


def _pass_through(backup: Backup, data: Path, decisions: list[Decision], scratch: Path) -> None:
    """Applies the decisions that the download is older than. A name in a later one was typed since."""
    applied = {(one.id, one.number) for one in backup.decisions if one.is_done}
    later = [one for one in decisions if (one.id, one.number) not in applied]
    backup.forget(Forgotten(later, roster.load_known(data)), scratch)


def _is_another_tables(backup: Backup, data: Path, board: str) -> bool:
    """Says whether it has another name, and this board has played matches of its own and none of those."""
    if not backup.board or not board or backup.board.casefold() == board.casefold():
        return False
    held = (read_copy(number, journal_path(data, number)) for number in journal_numbers(data))
    played = {one.identity for one in held if one.calls > 0}
    return bool(played) and played.isdisjoint(one.identity for one in backup.copies())


def _take_decisions(data: Path, offered: list[Decision]) -> None:
    """Adds the decisions that the folder lacks, and carries them out."""
    decisions = forgotten.load_or_empty(data)
    held = len(decisions)
    known = {member_id for one in decisions for member_id in (one.id, *one.members)}
    for one in {one.id: one for one in offered if one.id not in known}.values():
        twin = next((place for place in range(held) if decisions[place].is_like(one)), None)
        if twin is None:
            decisions.append(one._replace(number=forgotten.free_number(decisions, one.number), is_done=False))
        else:
            decisions[twin] = decisions[twin]._replace(members=[*decisions[twin].members, one.id])
    if decisions:
        forgotten.save(data, decisions)
        erase(data)
