"""Writes all that is worked out from many matches, for a board's folder and for `All tables` alike."""

from collections.abc import Callable, Iterable, Sequence

from scoreboard.records import fixtures, ladder_pages
from scoreboard.records.index import FrontPage
from scoreboard.records.player_pages import PlayerPages
from scoreboard.records.site import INDEX, LISTS, PLAYERS, File, Fold, Site
from scoreboard.records.spreadsheets import Spreadsheets
from scoreboard.stick.folder import Folder, spellings
from scoreboard.stick.folder_update import FolderUpdate
from scoreboard.stick.manifest import ManifestError, read_manifest

FOLDS: tuple[Callable[[Site], Fold], ...] = (
    Spreadsheets,
    PlayerPages,
    ladder_pages.LadderPages,
    fixtures.Fixtures,
)
"""To add a report to every download, add its fold here."""
SUBFOLDERS = (LISTS, PLAYERS, ladder_pages.FOLDER, fixtures.FOLDER)
"""Where a fold's files may go, besides the site's own folder."""
MANIFEST = "pages"
"""Each subfolder keeps its own, so that none is mistaken for a group of matches."""


class SiteFiles:
    def __init__(self, top: FolderUpdate) -> None:
        self.changed = 0
        """How many files were written in subfolders. The caller commits `top`."""
        self.problems: list[str] = []
        self._top = top
        self._paths: dict[str, str] = {}
        """Where each file went, which is elsewhere if the user has taken its name."""

    def put(self, site: Site, more_files: Sequence[str] = (), warnings: Sequence[str] = ()) -> str:
        """Returns the front page's name. That page also links to `more_files`, and shows `warnings`."""
        front = FrontPage(site)
        folds = [front, *(make(site) for make in FOLDS)]
        for listed in site:
            for fold in folds:
                fold.add(listed)
        files = [file for fold in folds for file in fold.files()]
        for file in files:
            if "/" not in file.path:
                self._paths[file.path] = self._top.put(file.path, file.make())
        for name in SUBFOLDERS:
            self._put_subfolder(name, [file for file in files if file.path.startswith(f"{name}/")])
        links = [
            (file.title, self._paths[file.path]) for file in files if file.title and file.path in self._paths
        ]
        links += [(name, name) for name in more_files]
        return self._top.put(INDEX, front.page(links, self._paths, warnings))

    def _put_subfolder(self, name: str, files: list[File]) -> None:
        parent = self._top.folder
        if not files and not parent.has_folder(name):
            return
        if parent.status(name) and not parent.has_folder(name):
            self.problems.append(f"Rename the file called {name}: a folder of pages belongs there")
            return
        if not _is_intact(parent, name):
            # Our pages can no longer be told from the user's, and other pages link to these very names.
            aside = next(one for one in spellings(f"{name} (old)") if parent.status(one) is None)
            parent.move(name, parent, aside)
        with parent.child(name, make=True) as folder:
            self._update(folder, name, files)

    def _update(self, folder: Folder, folder_name: str, files: Iterable[File]) -> None:
        with FolderUpdate(folder, folder, MANIFEST) as update:
            sources = {}
            for file in files:
                wanted = file.path.removeprefix(f"{folder_name}/")
                is_same = file.source and update.old.notes.get(wanted) == file.source
                name = (is_same and update.keep(wanted)) or update.put(wanted, file.make())
                self._paths[file.path] = f"{folder_name}/{name}"
                sources[wanted] = file.source
            update.commit(sources)
            self.changed += update.changed


def _is_intact(parent: Folder, name: str) -> bool:
    if not parent.has_folder(name):
        return True
    with parent.child(name) as folder:
        try:
            read_manifest(folder, MANIFEST)
        except (ManifestError, NotADirectoryError):
            return False
    return True
