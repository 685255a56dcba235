"""The meaning of an input is a generator, called a dialog.

A dialog yields an `Ask` and is sent what answers it, so a run of questions reads from top to bottom.
Once it has all its answers it yields a `Ruling`, which is entered in the journal before it goes on.
"""

from collections.abc import Callable, Collection, Generator, Iterable, Mapping
from contextlib import suppress
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, TypeVar

from scoreboard.model.inputs import Drop, Key, Press, Source
from scoreboard.model.storage import Entry
from scoreboard.model.view import Answer, Question, Sketch
from scoreboard.referee.scorer import Ruling, Scorer
from scoreboard.referee.stroke import Sighting, Stroke

BALL_KEYS = tuple(key for key in Key if key.ball)


class Ask(NamedTuple):
    """A question, and all that the referee needs to know in order to treat it rightly."""

    question: Question
    keys: Collection[Key]
    """The keys that answer it. UNDO cancels it unless it is one of them, and the rest are refused."""
    timeout: float | None = None
    """After this long with no key, or at a side key that cannot answer it, the dialog gets `TimedOut`."""
    stroke: Stroke | None = None
    """The stroke that the question is about."""
    is_foul: bool = False
    """That stroke may be a foul. The board shows the position before it, and sends the dialog its drops."""
    is_menu: bool = False
    """A page of the menu, where each key is only itself."""
    is_aside: bool = False
    """It is not about the match, so it lights the screen without ending an idle spell."""
    always_sounds: bool = False
    """It sounds as a question even when it follows one like it, since it is about another ball."""
    takes_drops: bool = False
    """Drops are sent to the dialog as they come, and are no part of play."""
    is_full: bool = False
    """It is a number that no further digit would fit."""
    outlasts_side_key: bool = False
    """A side key leaves it open, since only its own answer can tell what happened."""
    saved: Mapping[str, Any] = MappingProxyType({})
    """What the journal keeps, so that it can be asked again after a power cut."""
    sketch: Sketch | None = None
    follows_camera: bool = False
    """It is worded again whenever the camera reports a layout."""
    qr: tuple[str, ...] = ()
    pattern: Literal["lit", "even", "odd"] | None = None

    @property
    def is_break(self) -> bool:
        """Says whether it is a break's number, which any key that it does not take closes."""
        return self.question.takes_digits and not self.is_menu

    def takes(self, key: Key, digit: int | None) -> bool:
        return key in self.keys or (self.question.takes_digits and digit is not None)


class TimedOut(Exception):
    """Nobody answered. Unless the dialog has a use for that, it ends."""


class Cancelled(Exception):
    """UNDO was pressed. It ends the dialog, or takes the menu back to the list that it came from."""


T = TypeVar("T")
Event = Press | Sighting | Drop | Stroke
"""What a dialog is sent. A `Stroke` takes the place of the one that it is asking about."""
Dialog = Generator[Ask | Ruling, Event, T]


def numbered(labels: Iterable[str | None]) -> tuple[Answer, ...]:
    """Numbers the answers from 1 up. A label of `None` leaves its number out."""
    return tuple(Answer(str(number), label) for number, label in enumerate(labels, 1) if label is not None)


def keys_of(answers: Iterable[Answer]) -> list[Key]:
    return [Key(number) for key, _ in answers for number in range(int(key[0]), int(key[-1]) + 1)]


def ask_key(ask: Ask) -> Dialog[Key]:
    press = yield ask
    assert isinstance(press, Press)
    if press.key is Key.UNDO and Key.UNDO not in ask.keys:
        raise Cancelled
    return press.key


def choose(name: str, title: str, *labels: str | None, text: str = "", **manner: Any) -> Dialog[int]:
    """Asks until a numbered answer is pressed. `manner` is any other field of `Ask`."""
    question = Question(name, title, numbered(labels), text, "UNDO cancels")
    return (yield from ask_key(Ask(question, keys_of(question.answers), **manner))).value


class Dialogs:
    """The dialogs that wait for an answer. The last one is on the screen, and covers the others."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._open: list[tuple[Dialog[None], Ask]] = []

    def __contains__(self, dialog: Dialog[None] | None) -> bool:
        return any(dialog is other for other, _ in self._open)

    @property
    def ask(self) -> Ask | None:
        return self._open[-1][1] if self._open else None

    @property
    def top(self) -> Dialog[None] | None:
        return self._open[-1][0] if self._open else None

    @property
    def stroke(self) -> Stroke | None:
        """Gives the stroke that is in question, even if the menu covers that question."""
        return next((ask.stroke for _, ask in self._open if ask.stroke), None)

    @property
    def foul(self) -> Stroke | None:
        """Gives the stroke that may be a foul, even if the menu covers that question."""
        return next((ask.stroke for _, ask in self._open if ask.is_foul), None)

    @property
    def saved(self) -> dict[str, Any]:
        return {name: value for _, ask in self._open for name, value in ask.saved.items()}

    def shown(self, head: Entry) -> Entry:
        """Returns the entry on the board. While a foul is in question, its stroke's pots are taken back."""
        return self.foul.base if self.foul else head

    def start(self, dialog: Dialog[None], source: Source) -> None:
        self._run(dialog, lambda: next(dialog), source)

    def send(self, event: Event, source: Source) -> None:
        dialog, _ = self._open.pop()
        self._run(dialog, lambda: dialog.send(event), source)

    def time_out(self, source: Source) -> None:
        dialog, _ = self._open.pop()
        self._run(dialog, lambda: dialog.throw(TimedOut()), source)

    def abandon(self, source: Source) -> tuple[Sighting, ...]:
        """Ends the dialog on the screen as time would have, and returns any balls that it leaves unscored."""
        dialog, ask = self._open[-1]
        if ask.timeout is not None:
            self.time_out(source)
        return self.close() if self.top is dialog else ()

    def close(self) -> tuple[Sighting, ...]:
        """Closes the dialog on the screen, and returns the balls that it was asking about."""
        _, ask = self._open.pop()
        return ask.stroke.balls if ask.stroke else ()

    def close_above(self, dialog: Dialog[None] | None) -> list[Sighting]:
        """Closes each dialog that covers this one, or all of them for `None`."""
        balls: list[Sighting] = []
        while self._open and self.top is not dialog:
            balls += self.close()
        return balls

    def _run(self, dialog: Dialog[None], resume: Callable[[], Ask | Ruling], source: Source) -> None:
        with suppress(StopIteration, TimedOut, Cancelled):
            step = resume()
            while isinstance(step, Ruling):
                self._scorer.enter(step, source)
                step = next(dialog)
            self._open.append((dialog, step))
