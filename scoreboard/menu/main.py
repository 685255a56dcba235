"""The top of the menu, in order of use. It closes when an item has done its job."""

from collections.abc import Callable
from functools import partial

from scoreboard.menu import (
    amend,
    club,
    helppages,
    house,
    ladder,
    new_match,
    rulings,
    selftest,
    team_night,
    visits,
)
from scoreboard.menu.choose_players import change_players
from scoreboard.menu.pages import Item, at_once, pick, run_item
from scoreboard.model.inputs import Key, Press, RosterOffer
from scoreboard.model.storage import ClosedError, Phones
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialog
from scoreboard.referee.endings import end_frame
from scoreboard.referee.numbers import ask_break
from scoreboard.snooker import Side


class MainMenu:
    """The referee's `Menu`. `phones` is `None` on a board with no web pages."""

    def __init__(self, phones: Phones | None) -> None:
        self._phones = phones

    def open(self, ctx: Context) -> Dialog[None]:
        """Lists the items. The card promises the numbers 1, 3, 4 and 7, and Help at the top of page two."""
        phones, is_carry_on = self._phones, ctx.pause.offer == "Carry on"
        is_doubles = len(ctx.rules.players) > len(Side)
        clocks = f"{'Pause' if ctx.clocks.is_running else 'Start'} the clocks"
        items: list[tuple[bool, str, Callable[[Context], Dialog[None]]]] = [
            (True, "End frame", _in_open_match(end_frame)),
            (True, "Put a visit right", _in_open_match(visits.put_right)),
            (True, "Re-rack", _in_open_match(rulings.rerack)),
            (True, "Correct the board", _in_open_match(rulings.correct)),
            (True, ctx.pause.offer or "New game", _take_offer if ctx.pause.offer else _new_game),
            (True, "Who is playing", _who_is_playing),
            (True, "New match", new_match.set_up),
            (True, "Help", helppages.browse),
            (is_carry_on, "New game", _new_game),
            (True, "Team night", team_night.start),
            (True, "Enter a break", _enter_break),
            (True, "Non-striker foul", _in_open_match(rulings.penalise)),
            (True, "Redo", _in_open_match(rulings.redo)),
            (is_doubles, "Order of play", _in_open_match(rulings.order_of_play)),
            (ctx.clocks.exist, clocks, _in_open_match(rulings.pause)),
            (True, "Put a result right", amend.put_right),
            (
                phones is not None,
                "Phones",
                lambda ctx: club.pair_phones(ctx, phones) if phones else at_once(),
            ),
            (True, "House settings", house.edit),
            (True, "Ladder to roster", ladder.copy_to_roster),
            (True, "Set the date", club.set_date),
            (True, "Self-test", selftest.self_test),
            (bool(ctx.sensors.pockets), "Calibrate pockets", lambda ctx: club.calibrate(ctx, ctx.sensors)),
        ]
        offered: list[Item[None]] = [(label, partial(run, ctx)) for applies, label, run in items if applies]
        return run_item(ctx, "Menu", offered, is_top=True)

    def confirm_roster(self, ctx: Context, offer: RosterOffer) -> Dialog[None]:
        return club.confirm_roster(ctx, offer)

    def next_pairing(self, ctx: Context) -> Dialog[None]:
        return team_night.next_pairing(ctx, ctx.rules)


def _in_open_match(item: Callable[[Context], Dialog[None]]) -> Callable[[Context], Dialog[None]]:
    """Wraps an item that changes the score, so that it refuses a closed match before it asks anything."""

    def run(ctx: Context) -> Dialog[None]:
        if ctx.matches.is_closed:
            raise ClosedError
        _ensure_match(ctx)
        return item(ctx)

    return run


def _ensure_match(ctx: Context) -> None:
    if not ctx.matches.has_match:
        ctx.scorer.begin(ctx.house.walk_up(ctx.rules))


def _new_game(ctx: Context) -> Dialog[None]:
    ctx.scorer.begin(ctx.house.walk_up(ctx.rules))
    return at_once()


def _take_offer(ctx: Context) -> Dialog[None]:
    ctx.pause.is_offer_taken = True
    return at_once()


def _who_is_playing(ctx: Context) -> Dialog[None]:
    """Names the players. A match that is finished or idle gets new names only if they ask for that."""
    labels = ["A new game", "The match on the board"]
    if ctx.pause.is_match_left and (yield from pick(ctx, "Names for which game?", labels)) == 0:
        yield from _new_game(ctx)
    _ensure_match(ctx)
    yield from change_players(ctx)


def _enter_break(ctx: Context) -> Dialog[None]:
    """Does what BREAK does, for a board with sixteen keys."""
    ctx.pause.take_input(Press(ctx.deadlines.now, Key.BREAK))
    return ask_break(ctx, ctx.head)
