"""The downloads on a stick, and the files in one. No link is followed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from scoreboard.journal.reader import MATCHES, Journal
from scoreboard.model.wording import count
from scoreboard.stick import manifest
from scoreboard.stick.board_files import LOADERS
from scoreboard.stick.copies import KEPT
from scoreboard.stick.destination import board_of, is_all_tables
from scoreboard.stick.folder import Folder
from scoreboard.stick.outline import UNUSABLE, Outline, outline

JOURNAL = re.compile(r"(?!0{6})([0-9]{6})( \([0-9]+\))?\.journal")


class RestoreError(Exception):
    """There is no one download to restore from."""


def find_download(folder: Path) -> Path:
    """The board's folder, given either it or the stick."""
    if _is_download(folder):
        return folder
    found = [child for child in _children(folder) if child.is_dir() and _is_download(child)]
    if not found:
        raise RestoreError(f"{folder} holds no download: give the stick, or the board's folder on it")
    # A new card downloads to the stick as soon as that goes in, which must not make the choice harder.
    played = [one for one in found if any(not copy.is_empty for copy in outlines_in(one))]
    if len(choices := played or found) > 1:
        rows = "".join(f"\n{one}: {_describe(one)}" for one in found)
        raise RestoreError(f"{folder} holds several downloads. Give one of these:{rows}")
    return choices[0]


def board_name(board_folder: Path) -> str:
    """The name of the board that wrote the folder, or "" if it does not say."""
    with Folder.at(board_folder) as folder:
        return board_of(folder)


def outlines_in(board_folder: Path) -> Iterator[Outline]:
    return (outline(number, path) for number, path in _files(board_folder, JOURNAL))


def kept_in(board_folder: Path) -> Iterator[tuple[int, Path]]:
    return _files(board_folder, KEPT)


def _describe(board_folder: Path) -> str:
    matches = {one.identity or one.number: one for one in outlines_in(board_folder) if not one.is_empty}
    board = board_name(board_folder) or board_folder.name
    text = f'the board "{board}", {count(len(matches), "match", "matches")}'
    for one in sorted(matches.values(), key=lambda one: -one.number):
        with suppress(*UNUSABLE):
            journal = Journal(one.path).load()
            if date := journal.date_of(journal.entry(journal.head_number)):
                return f"{text}, last date {date:%Y-%m-%d}"
    return f"{text}, no date" if matches else text


def _children(folder: Path) -> list[Path]:
    return sorted(child for child in folder.iterdir() if not child.is_symlink())


def _is_download(folder: Path) -> bool:
    with suppress(PermissionError):
        if any(_files(folder, JOURNAL)):
            return True
        signs = (*LOADERS, f"{manifest.FOLDER}/{manifest.TOP}{manifest.SUFFIX}")
        return not is_all_tables(folder.resolve().name) and any((folder / name).is_file() for name in signs)
    return False


def _files(board_folder: Path, pattern: re.Pattern[str]) -> Iterator[tuple[int, Path]]:
    for matches in _children(board_folder):
        if matches.name == MATCHES and matches.is_dir():
            for group in (matches, *filter(Path.is_dir, _children(matches))):
                for path in _children(group):
                    if (found := pattern.fullmatch(path.name)) and path.is_file():
                        yield int(found[1]), path
