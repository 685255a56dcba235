"""Reads the download's pages as text, rows and links."""

from html.parser import HTMLParser
from urllib.parse import unquote


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.rows, self._words = set(), [], [], []
        self.rows_by_id = {}
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(" ".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]
        if tag == "tr":
            self._row, self._id = len(self._words), dict(attributes).get("id")

    def handle_endtag(self, tag):
        if tag == "tr":
            self.rows.append(" ".join(" ".join(self._words[self._row :]).split()))
            self.rows_by_id[self._id] = self.rows[-1]

    def handle_data(self, data):
        self._words.append(data)


def match_page(folder, number=1):
    return Page(next(folder.rglob(f"{number:06}.html")))


def player_page(folder, stem):
    [path] = folder.glob(f"players/{stem}-????????.html")
    return Page(path)


def taps_from(front):
    """Every file that links lead to, with the fewest taps that reach it. No link may be broken."""
    taps, waiting = {front.resolve(): 0}, [front.resolve()]
    for path in waiting:
        for link in Page(path).links:
            name, _, place = link.partition("#")
            target = (path.parent / unquote(name)).resolve() if name else path
            assert target.is_file(), (path, link)
            assert not place or f'id="{place}"'.encode() in target.read_bytes(), (path, link)
            if target not in taps:
                taps[target] = taps[path] + 1
                waiting += [target] if target.suffix == ".html" else []
    return taps
