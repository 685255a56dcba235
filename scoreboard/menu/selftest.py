"""The self-test: every key, pocket and pixel."""

from scoreboard.menu.pages import page, run_item
from scoreboard.model.inputs import POCKETS, Drop, Key
from scoreboard.model.view import Question
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Ask, Dialog

POCKET_SECONDS = 300


def self_test(ctx: Context) -> Dialog[None]:
    tests = {"Keys": lambda: _keys(ctx), "Pockets": lambda: _pockets(ctx), "Pixels": lambda: _pixels(ctx)}
    while True:
        yield from run_item(ctx, "Self-test", list(tests.items()))


def _keys(ctx: Context) -> Dialog[None]:
    """Ticks off each key as it is pressed. UNDO is under test too, so it takes two in a row to leave."""
    keys = list(Key) if ctx.has_side_keys else [key for key in Key if key.value <= Key.MENU.value]
    untried = keys
    last = None
    while untried:
        title = f"{last.name} works" if last else "Press every key"
        text = f"To go: {' '.join(key.name for key in untried)}"
        key = yield from page(ctx, title, (), text, "UNDO twice to leave", tuple(Key))
        if key is last is Key.UNDO:
            return
        last = key
        untried = [other for other in untried if other is not key]
    ctx.reply.say(f"All {len(keys)} keys work")


def _pockets(ctx: Context) -> Dialog[None]:
    untried = dict(POCKETS)
    title = "Drop a ball in each pocket"
    while untried:
        question = Question("menu", title, text=f"To go: {', '.join(untried.values())}", keys="UNDO back")
        drop = yield Ask(question, (), POCKET_SECONDS, is_menu=True, takes_drops=True)
        if not isinstance(drop, Drop):
            return
        untried.pop(drop.pocket, None)
        title = f"{POCKETS[drop.pocket]} works"
    ctx.reply.say("All six pockets work")


def _pixels(ctx: Context) -> Dialog[None]:
    text = "Every pixel lights, then each half of a chequerboard. Any key shows the next."
    yield from page(ctx, "Pixels", (), text, "NEXT to start, UNDO back", [Key.NEXT])
    for pattern in ("lit", "even", "odd"):
        yield Ask(Question("menu", "Pixels"), tuple(Key), ctx.limits.menu, is_menu=True, pattern=pattern)
