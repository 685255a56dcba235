"""What a download has lost since it was written. Its manifests know each file's size and checksum."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from scoreboard.journal.reader import MATCHES
from scoreboard.model.wording import sentences
from scoreboard.stick.board_files import LOADERS
from scoreboard.stick.finding import JOURNAL
from scoreboard.stick.folder import Folder
from scoreboard.stick.losses import missing_journals
from scoreboard.stick.manifest import FOLDER, TOP, Manifest, ManifestError, manifest_names, read_manifest
from scoreboard.stick.outline import Outline

_UNUSABLE = (ManifestError, OSError, TypeError)


def damage_in(board_folder: Path, copies: list[Outline]) -> Iterator[str]:
    """`copies` are all its journals, with the best copy of each number first."""
    faults: dict[int, str] = {}
    with Folder.at(board_folder) as top:
        for name in _manifests(top):
            try:
                manifest = read_manifest(top, name)
                if name == TOP:
                    yield from _small_files(top, manifest)
                else:
                    faults |= _journals(top, name, manifest)
            except _UNUSABLE:
                what = "the board's other files" if name == TOP else f"matches {name}"
                yield f"The checksums of {what} are damaged, so a file that was cut short may go unseen"
    best = {copy.number: copy for copy in reversed(copies)}
    for number in sorted(best.keys() | faults.keys()):
        if number not in best:
            yield f"Match {number} is missing from the download"
        elif details := sentences(faults.get(number, ""), *best[number].losses):
            yield f"Match {number} is damaged in the download. {details}"
    for loss in missing_journals(best.keys() | faults.keys()):
        yield f"{loss.in_brief} from the download"


def cut_short_in(board_folder: Path) -> set[Path]:
    """The files among the matches that are shorter than the download wrote them."""
    paths = set()
    with Folder.at(board_folder) as top:
        for group in _manifests(top):
            with suppress(*_UNUSABLE), top.child(MATCHES) as groups, groups.child(group) as folder:
                paths |= {
                    board_folder / MATCHES / group / name for name in cut_short_names(top, group, folder)
                }
    return paths


def cut_short_names(top: Folder, group: str, folder: Folder) -> set[str]:
    """The same, for one group's folder. With a damaged manifest, none can be told."""
    names = set()
    with suppress(*_UNUSABLE):
        manifest = read_manifest(top, group)
        for known in manifest.files.values():
            found = folder.status(known.name)
            if found and found.st_size < known.size and not manifest.owns(folder, known.name):
                names.add(known.name)
    return names


def _manifests(top: Folder) -> list[str]:
    return manifest_names(top) if top.has_folder(FOLDER) else []


def _small_files(top: Folder, manifest: Manifest) -> Iterator[str]:
    for name in LOADERS:
        if fault := _fault(top, manifest, name):
            yield f"{name} is not as it was downloaded. {fault}"


def _journals(top: Folder, group: str, manifest: Manifest) -> dict[int, str]:
    names = {int(found[1]): name for name in manifest.files if (found := JOURNAL.fullmatch(name))}
    faults = dict.fromkeys(names, "It is missing")
    with suppress(FileNotFoundError), top.child(MATCHES) as groups, groups.child(group) as folder:
        faults = {number: _fault(folder, manifest, name) for number, name in names.items()}
    return {number: fault for number, fault in faults.items() if fault}


def _fault(folder: Folder, manifest: Manifest, wanted: str) -> str:
    if (known := manifest.files.get(wanted)) is None or folder.holds(known.name, known.size, known.crc):
        return ""
    try:
        if (found := folder.status(known.name)) is None:
            return "The latest copy is missing"
        if manifest.owns(folder, known.name):
            return "The stick was pulled out before the latest copy was written"
    except OSError as error:
        return str(error.strerror)
    if found.st_size < known.size:
        lost = known.size - found.st_size
        return f"It was cut short: the last {lost:,} of its {known.size:,} bytes are missing"
    return "Its bytes have changed"
