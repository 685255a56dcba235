"""Erases the forgotten members' names from a journal, and from the whole data folder.

This is the only thing that changes a journal's lines. Each file is replaced whole, and each line keeps its
number, so after a power cut the work is simply done again.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from scoreboard.club import competition_file, forgotten, other_juniors, other_tables, roster
from scoreboard.club.forgotten import Decision, Forgotten
from scoreboard.files import checked_json, disk, progress
from scoreboard.files.checked_lines import UNREADABLE, Fields, Line, read_line, write_line
from scoreboard.journal.lines import LINE_END, salvage
from scoreboard.journal.reader import MATCHES, journal_number, journal_numbers, journal_path
from scoreboard.model.member import name_key, nearest_member
from scoreboard.model.storage import NobodyError
from scoreboard.snooker import Player
from scoreboard.snooker.match_settings import MATCH_SETTINGS

TABLES = "tables"
"""It has a data folder for each other table whose download was restored here."""

_NAMES_FIELD = {"header": "tags", "tags": "tags", "amend": "players"}
"""The kinds of line that name the players, and the field in which each does so."""
_BOARDS_OWN_NOTES = ("Rules", "Date", "Result", "NightFormat")


class FileChange(NamedTuple):
    """The change to one file. On a running board, the loop's thread makes it."""

    path: Path
    make: Callable[[], None]


def kept_tables(data: Path) -> list[Path]:
    return [data / TABLES / name for name in sorted(disk.names_in(data / TABLES))]


def who_is(data: Path, name: str) -> tuple[str, ...]:
    """Returns every name of whoever has this one, his present name first. Raises `NobodyError`.

    It raises `ValueError` if the roster or the decisions are damaged, since some names would then be missed.
    """
    known, decisions = roster.load_left(data) + roster.load(data), forgotten.load(data)
    if entries := forgotten.his_entries(known, [name]):
        return tuple(dict.fromkeys(one for entry in reversed(entries) for one in entry.names))
    if any(name_key(one.label) == name_key(name) for one in decisions):
        raise NobodyError(f"{name} is already forgotten")
    if name and (any(one.has_name(name) for one in decisions) or _has_played(data, name)):
        return (name,)
    near = nearest_member(known, name)
    hint = f", but {near.name} is on the roster" if near else ""
    raise NobodyError(f'Nobody called "{name[:40]}" is on the roster or in a match{hint}')


def _has_played(data: Path, name: str) -> bool:
    """Says whether any journal has a player of this name."""
    for number in journal_numbers(data):
        with suppress(OSError):
            for line in filter(None, map(read_line, disk.read_lines(journal_path(data, number), LINE_END))):
                with suppress(*UNREADABLE):
                    names = line.fields[_NAMES_FIELD[line.kind]] if line.kind in _NAMES_FIELD else {}
                    if any(name_key(names.get(seat.name, "")) == name_key(name) for seat in Player):
                        return True
    return any(_has_played(table, name) for table in kept_tables(data))


def in_journal(gone: Forgotten, content: bytes) -> bytes:
    """Returns a journal, or any part of one, without the names."""
    if not gone.decisions:
        return content
    return b"\n".join(_in_row(gone, row) for row in content.split(b"\n"))


def _in_row(gone: Forgotten, row: bytes) -> bytes:
    if line := read_line(row):
        return _in_line(gone, line, row)
    # A damaged row may still have good lines in it, which must stay good.
    pieces, done = [], 0
    for start, end, line in salvage(row):
        pieces += [gone.in_bytes(row[done:start]), _in_line(gone, line, row[start:end])]
        done = end
    return b"".join([*pieces, gone.in_bytes(row[done:])])


def _in_line(gone: Forgotten, line: Line, raw: bytes) -> bytes:
    if line.kind not in _NAMES_FIELD:
        return raw
    try:
        fields = _in_fields(gone, line.fields, _NAMES_FIELD[line.kind])
        return raw if fields == line.fields else write_line(line.number, line.kind, fields).rstrip()
    except UNREADABLE:
        return gone.in_bytes(raw)


def _in_fields(gone: Forgotten, fields: Fields, names_field: str) -> Fields:
    tags = fields[names_field]
    for tag, text in tags.items():
        if tag in Player.__members__:
            if decision := gone.decision_on(text, fields.get("members", {}).get(tag, "")):
                tags[tag] = decision.label
                fields["members"] = dict(sorted({**fields.get("members", {}), tag: decision.id}.items()))
        elif tag in ("TeamA", "TeamB"):
            tags[tag] = text if gone.in_text(text) == text else gone.in_name(text)
        elif tag == "Fixture" or not (tag in MATCH_SETTINGS or tag in _BOARDS_OWN_NOTES):
            tags[tag] = gone.in_text(text)
    return fields


def erase(data: Path) -> None:
    """Carries out any decision that is not done. The caller holds the folder's lock."""
    for step in steps(data):
        step.make()


def steps(data: Path) -> Iterator[FileChange]:
    """Yields what is left to do. Each step must be made before the next is asked for.

    A step raises `disk.BusyError` if a download is using the index. Try again later, from the start.
    """
    decisions = [one for one in forgotten.load_or_empty(data) if not one.is_done]
    if decisions:
        yield from _steps_in(data, Forgotten(decisions, roster.load_known(data)))
        yield FileChange(data / forgotten.FILE, partial(_mark_done, data, decisions))


def _steps_in(data: Path, gone: Forgotten) -> Iterator[FileChange]:
    seen: set[str] = set()
    # The newest goes first, since a rematch copies its names. Any match begun meanwhile is then looked at.
    while names := set(disk.names_in(data / MATCHES)) - seen:
        seen |= names
        for path in (data / MATCHES / name for name in sorted(names, reverse=True)):
            with suppress(FileNotFoundError, IsADirectoryError):
                if _is_draft(path.name):
                    yield FileChange(path, partial(disk.remove, path))
                elif any(in_journal(gone, piece) != piece for piece in disk.read_lines(path, LINE_END)):
                    yield FileChange(path, partial(_rewrite_journal, path, gone))
    for folder in (data, data / "phones"):
        for path in (folder / name for name in disk.names_in(folder)):
            if _is_draft(path.name):
                yield FileChange(path, partial(disk.remove, path))
            elif path.name == competition_file.FILE:
                yield FileChange(path, partial(_rewrite_competitions, path, gone))
            elif path.name == other_juniors.FILE:
                yield FileChange(path, partial(other_juniors.renew, folder, {}, gone))
            elif change := _change_for(path.name, gone):
                yield FileChange(path, partial(_rewrite, path, change))
    # A download that waits here to be restored is a zip, which is simply dropped.
    for name in disk.names_in(data / "incoming"):
        yield FileChange(data / "incoming" / name, partial(_remove_file, data / "incoming" / name))
    yield FileChange(data / "cache", partial(_clear_cache, data / "cache", gone))
    for table in kept_tables(data):
        yield from _steps_in(table, gone)
        yield FileChange(table / forgotten.FILE, partial(_mark_done, table, gone.decisions))


def _is_draft(name: str) -> bool:
    return name.startswith(".") and name.endswith(".new")


def _change_for(name: str, gone: Forgotten) -> Callable[[bytes], bytes] | None:
    if name == roster.FILE:
        return gone.in_roster_file
    if name.endswith(".about") or name == other_tables.FILE:
        return partial(in_json_file, gone)
    return gone.in_bytes if name.endswith(".damaged") else None


def in_json_file(gone: Forgotten, content: bytes) -> bytes:
    if not gone.decisions:
        return content
    try:
        stored = checked_json.parse(content)
    except UNREADABLE:
        return gone.in_bytes(content)
    changed = gone.in_json(stored)
    return content if changed == stored else checked_json.written(changed)


def _rewrite(path: Path, change: Callable[[bytes], bytes]) -> None:
    with suppress(FileNotFoundError):
        content = disk.read_whole(path, checked_json.LARGEST)
        if (changed := change(content)) != content:
            disk.replace_file(path, changed)


def _rewrite_competitions(path: Path, gone: Forgotten) -> None:
    with competition_file.locked(path.parent):
        _rewrite(path, partial(in_json_file, gone))


def _rewrite_journal(path: Path, gone: Forgotten) -> None:
    data, number = path.parent.parent, journal_number(path.name) or 0
    saved = progress.of_match(data, number) if number else None
    is_as_saved = saved and disk.read_at(path, max(0, saved.size - progress.END_SIZE), progress.END_SIZE)
    if saved and is_as_saved == f"{saved.end}\n".encode():
        # The journal's record would otherwise say that its end was damaged.
        start = in_journal(gone, disk.read_at(path, 0, saved.size))
        saved = saved._replace(size=len(start), end=start[-progress.END_SIZE :].strip().decode())
        progress.forget(data, [number])
    disk.replace_file(path, (in_journal(gone, piece) for piece in disk.read_lines(path, LINE_END)))
    if saved:
        progress.record(data, number, saved)


def _clear_cache(folder: Path, gone: Forgotten) -> None:
    """Deletes the index, whose free pages keep old rows. Only a stick could make the club's ladder again."""
    if disk.names_in(folder):
        with disk.Lock(folder):
            for name in disk.names_in(folder):
                if name.endswith(".ladder"):
                    _rewrite(folder / name, partial(_in_ladder, gone))
                else:
                    _remove_file(folder / name)


def _remove_file(path: Path) -> None:
    with suppress(IsADirectoryError):
        disk.remove(path)


def _in_ladder(gone: Forgotten, content: bytes) -> bytes:
    with suppress(*UNREADABLE):
        if line := read_line(content):
            fields = line.fields
            for player in fields["result"][0]:
                player[0] = decision.label if (decision := gone.decision_on(player[0])) else player[0]
            return write_line(line.number, line.kind, fields)
    return b""


def _mark_done(data: Path, done: Sequence[Decision]) -> None:
    decisions = {one.id: one for one in forgotten.load_or_empty(data)}
    forgotten.save(data, (decisions | {one.id: one._replace(is_done=True) for one in done}).values())
