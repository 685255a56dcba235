"""A board's data folder, worked by the command and played by sheets."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from datetime import timedelta
from itertools import count

from scoreboard.cli import main
from scoreboard.journal.reader import newest_number
from tests.records.matches import EVENING, download, store

_MINUTES = count()


class Board:
    def __init__(self, folder, name="Table 1"):
        self.name, self.folder, self.data = name, folder, folder / name
        self.said = ""

    def run(self, *words):
        out, err = io.StringIO(), io.StringIO()
        with redirect_stdout(out), redirect_stderr(err):
            status = main(["competition", *map(str, words), "--data", str(self.data)])
        self.said = err.getvalue()
        return status, out.getvalue()

    def json(self, name, *words):
        status, out = self.run(name, *words, "--json")
        assert status == 0, self.said
        return json.loads(out)

    def refusal(self, *words):
        before = self.stored()
        assert self.run(*words)[0] == 1
        assert self.stored() == before
        return self.said

    def stored(self):
        path = self.data / "competitions.json"
        return path.read_bytes() if path.exists() else None

    def file(self, text, name="list.csv"):
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def make(self, name, kind, entrants, *words):
        heading = "team" if kind == "league" else "name"
        return self.json(name, f"--{kind}", self.file("\n".join([heading, *entrants])), "--in-order", *words)

    def play(self, event, a, b, winners="A", **tags):
        """Stores a match in which these sides win the frames, and returns its number."""
        tags = {"Rules": "international", "A": a, "B": b, "Event": event, "PlayAll": len(winners)} | tags
        frames = [f"Frame {at} 1 concede={'B' if side == 'A' else 'A'}" for at, side in enumerate(winners, 1)]
        sheet = "".join(f'[{tag} "{text}"]\n' for tag, text in tags.items() if text) + " ".join(frames)
        store(self.data, sheet, EVENING + timedelta(minutes=10 * next(_MINUTES)))
        return newest_number(self.data)

    def download(self):
        self.data.mkdir(exist_ok=True)
        return download(self.data, self.folder / "stick", self.name)


def go_round(boards):
    for board in [*boards, *boards[:-1]]:
        assert board.download()[1].problems == []


def ties(standing):
    return [[(tie["a"], tie["b"], tie["winner"]) for tie in ties] for ties in standing["rounds"]]


def rows(standing):
    return [tuple(row.values()) for row in standing["table"]]
