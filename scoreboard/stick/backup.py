"""Finds a download to restore from, lists what it holds, and says what it has lost. No link is followed."""

import shutil
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from scoreboard.club import competition_file
from scoreboard.club.forgotten import Forgotten
from scoreboard.journal.erasing import in_journal
from scoreboard.journal.reader import LARGEST_JOURNAL, MATCHES, Journal
from scoreboard.model.wording import count, sentences
from scoreboard.records.damage import CLUB_FILES, missing_matches
from scoreboard.stick import checksums, config_copy
from scoreboard.stick.checksums import ChecksumList, Listed
from scoreboard.stick.copies import KEPT, UNUSABLE, Copy, read_copy
from scoreboard.stick.folder import Folder
from scoreboard.stick.forgetting import decisions_in
from scoreboard.stick.layout import is_all_tables, journal_number

_SMALL_FILES = (*CLUB_FILES, config_copy.FILE, competition_file.FILE)
_CUT_SHORT = "It was cut short"
_RESTORED = (".journal", ".kept", ".json", ".toml", ".ledger")


class RestoreError(Exception):
    """There is no one download to restore from."""


class Backup:
    """A board's folder on a stick, or an old card's data folder."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.gone = Forgotten([])
        """Who must not come back with it."""
        self._scratch = path
        versions: dict[str, list[Listed]] = {}
        with Folder.at(path) as folder:
            self.decisions = decisions_in(folder)
            self._list = ChecksumList(folder)
            for one in self._list:
                if journal_number(one.usual_path) or one.usual_path in _SMALL_FILES:
                    versions.setdefault(one.usual_path, []).append(one)
            self._faults = {same[-1]: fault for same in versions.values() if (fault := _fault(folder, same))}
            self.files: dict[str, Path] = {}
            """The board's small files. The download's own may be beside one that somebody has edited."""
            for name in _SMALL_FILES:
                choices = [*(one.path for one in versions.get(name, [])[::-1]), name]
                if found := next(filter(folder.has_file, choices), None):
                    self.files[name] = path / found
        self.board = str(self._list.notes.get("board", ""))
        """The name of the board that wrote it, if it says."""
        self.unused = {number for number in self._list.notes.get("unused", ()) if type(number) is int}
        """The numbers that no match had on that board."""

    def forget(self, gone: Forgotten, scratch: Path) -> None:
        """Has each journal with a forgotten name read from a copy in `scratch` that has none."""
        self.gone, self._scratch = gone, scratch

    def _erased(self, path: Path) -> Path:
        if not self.gone.decisions or path.stat().st_size > LARGEST_JOURNAL:
            return path
        content = path.read_bytes()
        if (erased := in_journal(self.gone, content)) == content:
            return path
        copy = self._scratch / f"{path.parent.name} {path.name}"
        copy.write_bytes(erased)
        return copy

    def copies(self) -> list[Copy]:
        """Returns every journal in order of number, with the best copy of each number first."""
        cut_short = {
            self.path / one.path for one, fault in self._faults.items() if fault.startswith(_CUT_SHORT)
        }
        copies = [
            read_copy(number, self._erased(path))._replace(is_cut_short=path in cut_short)
            for path in _match_files(self.path)
            if (number := journal_number(path.name))
        ]
        return sorted(copies, key=lambda one: (one.number, not one.is_whole, -one.calls))

    def kept(self) -> list[tuple[int, Path]]:
        """Returns the copies that an earlier restore put aside, each with its match's number."""
        return [
            (int(found[1]), self._erased(path))
            for path in _match_files(self.path)
            if (found := KEPT.fullmatch(path.name))
        ]

    def damage(self, copies: list[Copy]) -> Iterator[str]:
        """Yields a sentence for each thing that the download has lost since it was written."""
        if self._list.is_damaged:
            yield "The download's checksums are damaged, so a file that was cut short may go unseen"
        faults = {
            journal_number(one.path): fault for one, fault in self._faults.items() if journal_number(one.path)
        }
        for one, fault in self._faults.items():
            if one.usual_path in CLUB_FILES:
                yield f"{one.usual_path} is not as it was downloaded. {fault}"
        best = {copy.number: copy for copy in reversed(copies)}
        for number in sorted(best.keys() | faults.keys()):
            if number not in best:
                yield f"Match {number} is missing from the download"
            elif details := sentences(faults.get(number, ""), *best[number].losses):
                yield f"Match {number} is damaged in the download. {details}"
        for gap in missing_matches({*best, *faults, *self.unused}):
            yield f"{gap} from the download"

    def describe(self) -> str:
        matches = {one.identity or one.number: one for one in self.copies() if not one.is_empty}
        text = f'the board "{self.board or self.path.name}", {count(len(matches), "match", "matches")}'
        for one in sorted(matches.values(), key=lambda one: -one.number):
            with suppress(*UNUSABLE):
                journal = Journal(one.path).load()
                if date := journal.date_of(journal.entry(journal.head_number)):
                    return f"{text}, last date {date:%Y-%m-%d}"
        return f"{text}, no date" if matches else text


def _fault(folder: Folder, versions: list[Listed]) -> str:
    """Says how a file differs from the latest version of it that the list has."""
    latest = versions[-1]
    try:
        if folder.has_content(latest.path, latest.checksum):
            return ""
        if (found := folder.status(latest.path)) is None:
            return "The latest copy is missing"
        if any(folder.has_content(latest.path, one.checksum) for one in versions):
            return "The stick was pulled out before the latest copy was written"
    except OSError as error:
        return str(error.strerror)
    if found.st_size < latest.size:
        return (
            f"{_CUT_SHORT}: the last {latest.size - found.st_size:,} of its {latest.size:,} bytes are missing"
        )
    return "Its bytes have changed"


def find_backup(path: Path) -> Backup:
    """Returns the download, given either its folder or the stick."""
    if _is_download(path):
        return Backup(path)
    found = [Backup(child) for child in _children(path) if child.is_dir() and _is_download(child)]
    if not found:
        raise RestoreError(f"{path} holds no download: give the stick, or the board's folder on it")
    # A new card downloads to the stick as soon as that goes in, which must not make the choice harder.
    played = [one for one in found if len(found) == 1 or any(not copy.is_empty for copy in one.copies())]
    if len(choices := played or found) > 1:
        rows = "".join(f"\n{one.path}: {one.describe()}" for one in found)
        raise RestoreError(f"{path} holds several downloads. Give one of these:{rows}")
    return choices[0]


def unpack(archive: Path, to: Path) -> None:
    """Takes out of the owner's zip what a restore reads. The pages, and anything too large, stay in it."""
    try:
        with ZipFile(archive) as opened:
            wanted = [one for one in opened.infolist() if one.filename.endswith(_RESTORED)]
            wanted = [one for one in wanted if one.file_size <= LARGEST_JOURNAL]
            if sum(one.file_size for one in wanted) > shutil.disk_usage(to).free // 2:
                raise RestoreError(
                    f"There is no room in {to.parent} to unpack {archive}: unpack it elsewhere"
                )
            opened.extractall(to, wanted)
    except (BadZipFile, EOFError, RuntimeError, zlib.error):
        raise RestoreError(
            f"{archive} is not a zip that can be read: give the owner's zip, or a stick"
        ) from None


def _is_download(path: Path) -> bool:
    with suppress(PermissionError):
        if any(journal_number(file.name) for file in _match_files(path)):
            return True
        signs = (*CLUB_FILES, competition_file.FILE, checksums.FILE)
        return not is_all_tables(path.resolve().name) and any((path / name).is_file() for name in signs)
    return False


def _match_files(path: Path) -> Iterator[Path]:
    """Yields the files in matches/, as a data folder has them, and in its folders, as a download does."""
    if (matches := path / MATCHES) in _children(path) and matches.is_dir():
        for group in (matches, *filter(Path.is_dir, _children(matches))):
            yield from filter(Path.is_file, _children(group))


def _children(folder: Path) -> list[Path]:
    return sorted(child for child in folder.iterdir() if not child.is_symlink())
