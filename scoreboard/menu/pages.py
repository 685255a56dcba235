"""The menu's three kinds of page: a list, a number and a name. UNDO raises `Cancelled`."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from math import ceil
from typing import Any

from scoreboard.model.inputs import Key
from scoreboard.model.names import shared_letters
from scoreboard.model.view import Answer, Question
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import BALL_KEYS, Ask, Cancelled, Dialog, T, ask_key, keys_of, numbered
from scoreboard.referee.numbers import DEEPER_PAGE
from scoreboard.snooker.rules import LONGEST_NAME

PAGE = len(BALL_KEYS)
RANGE_LETTERS = 3
Item = tuple[str | None, Callable[[], Dialog[T]]]

DONE_OR_BACK = "NEXT done, UNDO back"

_LETTERS = ("ABCDEF", "GHIJKL", "MNOPQR", "STUVWX", "YZ-'.&")
_MORE = ("0123456", "789,/()", "ÁÀÂÄÃÅÆ", "ÉÈÊËÍÎÏ", "ÓÔÖÕØÚÜ", "ÇČĆÑŃŠŚ", "ŽŻŁŘÝĞß")
_SPELLING = (Answer(Key.NEXT.name, "Done"), Answer(Key.FREE.name, "Change case"))


class OtherKey(Exception):
    """A list was left by the one other key that it offered."""


def page(
    ctx: Context,
    title: str,
    answers: tuple[Answer, ...] = (),
    text: str = "",
    keys: str = "UNDO back",
    also: Collection[Key] = (),
    patience: int = DEEPER_PAGE,
    **more: Any,
) -> Dialog[Key]:
    """Shows one page, and returns the key that answers it. `more` is any other field of `Question`."""
    question = Question("menu", title, answers, text, keys, **more)
    return ask_key(Ask(question, (*keys_of(answers), *also), patience * ctx.limits.menu, is_menu=True))


def at_once() -> Dialog[None]:
    """Returns the dialog of an item that has done its job with nothing to ask."""
    yield from ()


def pick(
    ctx: Context,
    title: str,
    labels: Sequence[str | None],
    near: int = 0,
    other: tuple[Key, str] | None = None,
    is_top: bool = False,
) -> Dialog[int]:
    """Returns the index of the label that is chosen. A label of `None` leaves its number out.

    It opens on the page that holds `near`. `other` is one more key with its hint, and raises `OtherKey`.
    The top of the menu is easily opened by mistake, so its first page closes sooner than any other.
    """
    pages = ceil(len(labels) / PAGE)
    at = min(near // PAGE, pages - 1)
    hints = dict([other] if other else [])
    if pages > 1:
        hints[Key.NEXT] = "NEXT more"
    while True:
        heading = f"{title} {at + 1}/{pages}" if pages > 1 else title
        answers, keys = (
            numbered(labels[at * PAGE : (at + 1) * PAGE]),
            ", ".join([*hints.values(), "UNDO back"]),
        )
        buttons = tuple(
            Answer(key.name, hint.removeprefix(key.name).strip().capitalize()) for key, hint in hints.items()
        )
        stays = 1 if is_top and at == 0 else DEEPER_PAGE
        key = yield from page(ctx, heading, answers, "", keys, hints, stays, buttons=buttons, pages=pages)
        if key.ball:
            return at * PAGE + key.ball - 1
        if key is not Key.NEXT:
            raise OtherKey
        at = (at + 1) % pages


def one_of(ctx: Context, title: str, options: Sequence[tuple[T, str]]) -> Dialog[T]:
    return options[(yield from pick(ctx, title, [label for _, label in options]))][0]


def run_item(ctx: Context, title: str, items: Sequence[Item[T]], is_top: bool = False) -> Dialog[T]:
    """Runs the item that is picked. If that is cancelled or refused, the list comes back."""
    index = 0
    while True:
        index = yield from pick(ctx, title, [label for label, _ in items], index, is_top=is_top)
        with ctx.reply.refusing(), suppress(Cancelled):
            return (yield from items[index][1]())


def find(ctx: Context, title: str, names: Sequence[str], other: tuple[Key, str] | None = None) -> Dialog[int]:
    """Does what `pick` does, for a long list in alphabetical order.

    Each press narrows it to a seventh, so three presses find one of 343, and five of 5,000.
    """
    if len(names) <= 2 * PAGE:
        return (yield from pick(ctx, title, names, other=other))
    size = max(PAGE, ceil(len(names) / PAGE))
    starts = range(0, len(names), size)
    labels = [
        f"{_start_of(names, at)} to {_start_of(names, min(at + size, len(names)) - 1)}" for at in starts
    ]
    while True:
        start = starts[(yield from pick(ctx, title, labels, other=other))]
        with suppress(Cancelled):
            return start + (yield from find(ctx, title, names[start : start + size], other))


def _start_of(names: Sequence[str], index: int) -> str:
    """Returns the first letters of a name, enough to tell it from its neighbours in the list."""
    beside = [*names[max(0, index - 1) : index], *names[index + 1 : index + 2]]
    letters = max(shared_letters(names[index], other) + 1 for other in beside)
    return names[index][: max(RANGE_LETTERS, letters)].rstrip()


def spell(ctx: Context, title: str) -> Dialog[str]:
    """Asks for a name, two presses to a letter: its group, then the letter. Words begin with a capital."""
    text = ""
    answers = numbered([*_LETTERS, "Space", "0-9, accents"])
    while True:
        keys = "NEXT done, UNDO deletes, FREE case" if text else DONE_OR_BACK
        also = [Key.NEXT, Key.FREE, Key.UNDO] if text else [Key.NEXT, Key.FREE]
        key = yield from page(ctx, f"{title}: {text}_", answers, "", keys, also, buttons=_SPELLING)
        if key is Key.NEXT:
            return text.strip()
        if key is Key.UNDO:
            text = text[:-1]
        elif key is Key.FREE:
            text = text[:-1] + _recased(text[-1:], text[-1:].islower())
        elif len(text) >= LONGEST_NAME:
            ctx.reply.refuse(f"At most {LONGEST_NAME} letters")
        elif key is Key.PINK:
            text = f"{text.rstrip()} ".lstrip()
        else:
            with suppress(Cancelled):
                letter = yield from _letter(ctx, f"{title}: {text}_", key)
                text += _recased(letter, not text[-1:].isalpha())


def _letter(ctx: Context, title: str, key: Key) -> Dialog[str]:
    group = _MORE[(yield from pick(ctx, title, _MORE))] if key is Key.BLACK else _LETTERS[key.value - 1]
    return group[(yield from pick(ctx, title, group))]


def _recased(letter: str, is_capital: bool) -> str:
    changed = letter.upper() if is_capital else letter.lower()
    # The capital of ß is two letters.
    return changed if len(changed) == 1 else letter
