"""The top of the menu. Each item returns True once it has done its job, which closes the menu."""

from collections.abc import Callable, Sequence

from scoreboard.referee import turns
from scoreboard.referee.desk import Desk
from scoreboard.referee.dialog import Dialog
from scoreboard.referee.menu import club, helppages, new_match, rulings, selftest
from scoreboard.referee.menu.handover import hand_over
from scoreboard.referee.menu.pages import pick
from scoreboard.referee.sensing.sensors import Eyes


def menu(desk: Desk, pockets: Sequence[int], eyes: Eyes) -> Dialog[None]:
    def at_once(act: Callable[[], None]) -> Dialog[bool]:
        act()
        yield from ()
        return True

    items: dict[str, Callable[[], Dialog[bool]]] = {
        "Concede": lambda: rulings.concede(desk),
        "Wrong player": lambda: hand_over(desk),
        "Re-rack": lambda: at_once(lambda: rulings.rerack(desk)),
        "Correct the board": lambda: rulings.correct(desk),
        "Non-striker foul": lambda: rulings.penalise(desk),
        "Redo": lambda: at_once(lambda: turns.redo(desk)),
        "New match": lambda: new_match.set_up(desk),
        "Help": lambda: helppages.browse(desk),
        "Set the date": lambda: club.set_date(desk),
        "Self-test": lambda: selftest.self_test(desk),
    }
    if pockets:
        items["Calibrate pockets"] = lambda: club.calibrate(desk, pockets, eyes)
    labels = list(items)
    index: int | None = 0
    while (index := (yield from pick(desk, "Menu", labels, index or 0))) is not None:
        with desk.refusing():
            if (yield from items[labels[index]]()):
                return
