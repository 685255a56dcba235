"""The menu's three kinds of page: a list, a number and a name. UNDO raises `Cancelled`."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from math import ceil

from scoreboard.model.inputs import Key
from scoreboard.model.view import Answer, Question
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import BALL_KEYS, Ask, Cancelled, Dialog, T, ask_key, keys_of, numbered
from scoreboard.snooker.rules import LONGEST_NAME

PAGE = len(BALL_KEYS)
Item = tuple[str | None, Callable[[], Dialog[T]]]

DONE_OR_BACK = "NEXT done, UNDO back"
READING_TIME = 4
"""A page that is read or worked through, rather than picked from, stays this many times longer."""

_LETTERS = ("ABCDEF", "GHIJKL", "MNOPQR", "STUVWX", "YZ-'.&")
_MORE = ("0123456", "789,/()", "ÁÀÂÄÃÅÆ", "ÉÈÊËÍÎÏ", "ÓÔÖÕØÚÜ", "ÇČĆÑŃŠŚ", "ŽŻŁŘÝĞß")


class OtherKey(Exception):
    """A list was left by the one other key that it offered."""


def page(
    ctx: Context,
    title: str,
    answers: tuple[Answer, ...] = (),
    text: str = "",
    keys: str = "UNDO back",
    also: Collection[Key] = (),
    patience: int = 1,
) -> Dialog[Key]:
    question = Question("menu", title, answers, text, keys)
    return ask_key(Ask(question, (*keys_of(answers), *also), patience * ctx.limits.menu, is_menu=True))


def pick(
    ctx: Context,
    title: str,
    labels: Sequence[str | None],
    near: int = 0,
    other: tuple[Key, str] | None = None,
    patience: int = 1,
) -> Dialog[int]:
    """The index of the label that is chosen. A label of `None` leaves its number out.

    It opens on the page that holds `near`. `other` is one more key with its hint, and raises `OtherKey`.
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
        key = yield from page(ctx, heading, answers, "", keys, hints, patience)
        if key.ball:
            return at * PAGE + key.ball - 1
        if key is not Key.NEXT:
            raise OtherKey
        at = (at + 1) % pages


def one_of(ctx: Context, title: str, options: Sequence[tuple[T, str]]) -> Dialog[T]:
    return options[(yield from pick(ctx, title, [label for _, label in options]))][0]


def run_item(ctx: Context, title: str, items: Sequence[Item[T]]) -> Dialog[T]:
    """Runs the item that is picked. If that is cancelled or refused, the list comes back."""
    index = 0
    while True:
        index = yield from pick(ctx, title, [label for label, _ in items], index)
        with ctx.reply.refusing(), suppress(Cancelled):
            return (yield from items[index][1]())


def number(ctx: Context, title: str, value: int, least: int, most: int, steps: Sequence[int]) -> Dialog[int]:
    changes = [sign * step for step in steps for sign in (1, -1)]
    answers = numbered(f"{change:+}" for change in changes)
    while (key := (yield from page(ctx, f"{title}: {value}", answers, "", DONE_OR_BACK, [Key.NEXT]))).ball:
        changed = max(least, min(most, value + changes[key.value - 1]))
        if changed == value:
            ctx.reply.refuse(f"It runs from {least} to {most}")
        value = changed
    return value


def spell(ctx: Context, title: str) -> Dialog[str]:
    """Two presses to a letter: its group, then the letter. Words begin with a capital."""
    text = ""
    answers = numbered([*_LETTERS, "Space", "0-9, accents"])
    while True:
        keys = "NEXT done, UNDO deletes, FREE case" if text else DONE_OR_BACK
        also = [Key.NEXT, Key.FREE, Key.UNDO] if text else [Key.NEXT, Key.FREE]
        key = yield from page(ctx, f"{title}: {text}_", answers, "", keys, also, READING_TIME)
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
