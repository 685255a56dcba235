"""The top of the menu. It closes when an item has done its job."""

from scoreboard.menu import amend, club, helppages, house, ladder, new_match, rulings, selftest, team_night
from scoreboard.menu.choose_players import change_players
from scoreboard.menu.handover import hand_over
from scoreboard.menu.pages import Item, run_item
from scoreboard.model.storage import Entry, Phones
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialog
from scoreboard.referee.numbers import ask_break
from scoreboard.referee.sensing.sensors import Sensors
from scoreboard.snooker import Side


def menu(ctx: Context, sensors: Sensors, phones: Phones | None, before_stroke: Entry) -> Dialog[None]:
    """`before_stroke` is the head or, if the menu covers a question about a stroke, the entry before that."""
    # Scripts choose items by number and turn from the second page to the first, so a new one goes in `_more`.
    items: list[Item[None]] = [
        ("Concede", lambda: rulings.concede(ctx, before_stroke)),
        ("Wrong player", lambda: hand_over(ctx)),
        ("Re-rack", lambda: rulings.rerack(ctx)),
        ("Correct the board", lambda: rulings.correct(ctx)),
        ("Non-striker foul", lambda: rulings.penalise(ctx)),
        ("Redo", lambda: rulings.redo(ctx)),
        ("New match", lambda: new_match.set_up(ctx)),
        ("Help", lambda: helppages.browse(ctx)),
        ("Set the date", lambda: club.set_date(ctx)),
        ("Self-test", lambda: selftest.self_test(ctx)),
        ("Calibrate pockets" if sensors.pockets else None, lambda: club.calibrate(ctx, sensors)),
        ("New game, no names", lambda: new_match.new_game(ctx)),
        ("Enter a break", lambda: ask_break(ctx, ctx.head)),
        ("Players and more", lambda: _more(ctx, phones)),
    ]
    return run_item(ctx, "Menu", items)


def _more(ctx: Context, phones: Phones | None) -> Dialog[None]:
    """What only a match of doubles or with clocks needs comes last, so that the rest keep their numbers."""
    items: list[Item[None]] = [
        ("Who is playing", lambda: change_players(ctx)),
        ("Team night", lambda: team_night.start(ctx)),
        ("Put a result right", lambda: amend.put_right(ctx)),
        ("House settings", lambda: house.edit(ctx)),
        ("Ladder to roster", lambda: ladder.copy_to_roster(ctx)),
    ]
    if phones:
        items.append(("Phones", lambda: club.pair_phones(ctx, phones)))
    if len(ctx.rules.players) > len(Side):
        items.append(("Order of play", lambda: rulings.order_of_play(ctx)))
    if ctx.clocks.exist:
        items.append(
            (f"{'Pause' if ctx.clocks.is_running else 'Start'} the clocks", lambda: rulings.pause(ctx))
        )
    return run_item(ctx, "More", items)
