"""The top of the menu. It closes when an item has done its job."""

from collections.abc import Callable

from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialog
from scoreboard.referee.menu import club, helppages, new_match, rulings, selftest
from scoreboard.referee.menu.handover import hand_over
from scoreboard.referee.menu.pages import run_item
from scoreboard.referee.sensing.sensors import Sensors


def menu(ctx: Context, sensors: Sensors) -> Dialog[None]:
    items: dict[str, Callable[[], Dialog[None]]] = {
        "Concede": lambda: rulings.concede(ctx),
        "Wrong player": lambda: hand_over(ctx),
        "Re-rack": lambda: rulings.rerack(ctx),
        "Correct the board": lambda: rulings.correct(ctx),
        "Non-striker foul": lambda: rulings.penalise(ctx),
        "Redo": lambda: rulings.redo(ctx),
        "New match": lambda: new_match.set_up(ctx),
        "Help": lambda: helppages.browse(ctx),
        "Set the date": lambda: club.set_date(ctx),
        "Self-test": lambda: selftest.self_test(ctx),
    }
    if sensors.pockets:
        items["Calibrate pockets"] = lambda: club.calibrate(ctx, sensors)
    return run_item(ctx, "Menu", list(items.items()))
