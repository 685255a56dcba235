"""A whole board on a virtual clock, played in the script's words."""

import json

from scoreboard.app.board import Board
from scoreboard.app.script import SPACE_GAP, read_script
from scoreboard.config.settings import Settings

DIGITS = ("REPLACE", "RED", "YELLOW", "GREEN", "BROWN", "BLUE", "PINK", "BLACK", "FREE", "AGAIN")


def tags(rules, **others):
    return "".join(f'[{name} "{value}"]\n' for name, value in {"Rules": rules, **others}.items())


class Table:
    """`Table(folder, "american", A="Ada").play("RED BLACK FOUL").view`. With no game, it resumes."""

    def __init__(self, data, rules=None, settings=None, **others):
        self.data = data
        self.settings = settings or Settings()
        self.now = 1000.0
        self.views = []
        self.sounds = []
        self._open()
        if rules:
            self.play(tags(rules, **others))

    def _open(self):
        self.board = Board(
            self.settings, self.data, self.now, [self], [_Speaker(self.sounds)], is_simulated=True
        )

    def show(self, view):
        self.views.append(view)

    def play(self, script, gap=SPACE_GAP):
        """Plays the script, starting `gap` seconds after the last input."""
        self.now = read_script(script, folder=self.data).feed(self.board.loop, self.now + gap)
        return self

    def post(self, kind, *fields, gap=SPACE_GAP, **named):
        """Posts any input, such as `post(Fault, "pocket 1", "Top left is silent")`."""
        self.now += gap
        self.board.loop.handle(kind(self.now, *fields, **named))
        return self

    def pick(self, *labels):
        """Presses the answers that start with these labels, turning pages to find each."""
        for label in labels:
            for _ in range(10):
                if keys := [key for key, text in self.view.question.answers if text.startswith(label)]:
                    break
                self.play("NEXT")
            assert keys, f"no answer {label!r} in {self.view.question}"
            self.play(("RED", "YELLOW", "GREEN", "BROWN", "BLUE", "PINK", "BLACK")[int(keys[0][0]) - 1])
        return self

    def type(self, number):
        """Keys a number on a page of the menu, and then NEXT."""
        return self.play(
            ",".join(["FOUL" if digit == "-" else DIGITS[int(digit)] for digit in str(number)] + ["NEXT"])
        )

    def restart(self):
        self.close()
        self._open()
        return self

    def close(self):
        self.board.close()

    @property
    def view(self):
        return self.board.loop.view

    @property
    def state(self):
        """The position as `sim --json` prints it."""
        return json.loads(json.dumps(self.board.report()))

    def has(self, **fields):
        state = self.state
        assert {name: state[name] for name in fields} == fields
        return self


class _Speaker:
    def __init__(self, sounds):
        self.play = sounds.append
