"""The top of the menu, in order of use. It closes when an item has done its job."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from scoreboard.menu import (
    amend,
    club,
    competitions,
    helppages,
    house,
    ladder,
    new_match,
    practice,
    rulings,
    selftest,
    team_night,
    upkeep,
    visits,
)
from scoreboard.menu.choose_players import change_players
from scoreboard.menu.pages import Item, at_once, pick, run_item
from scoreboard.model.inputs import Key, Offer, Press, Shortcut, UpkeepOffer
from scoreboard.model.storage import ClosedError, Phones
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialog
from scoreboard.referee.endings import end_frame
from scoreboard.referee.notices import Refused
from scoreboard.referee.numbers import ask_break
from scoreboard.snooker import Side


class Needs(Enum):
    """What an item asks of whoever picks it."""

    NOTHING = auto()
    PIN = auto()
    """The PIN is asked for at once. The item asks again before each change, in case the owner has gone."""
    PIN_TO_CHANGE = auto()
    """Anyone may look. The item itself asks for the PIN, before a change that is the owner's."""


class MenuItem(NamedTuple):
    label: str
    needs: Needs
    run: Callable[[Context], Dialog[None]]
    applies: bool = True


class MainMenu:
    """The referee's `Menu`. `phones` is `None` on a board with no web pages."""

    def __init__(self, phones: Phones | None, ask_root: upkeep.AskRoot) -> None:
        self._phones = phones
        self._ask_root = ask_root

    def open(self, ctx: Context) -> Dialog[None]:
        offered: list[Item[None]] = [
            (item.label, partial(_run, ctx, item)) for item in self.items(ctx) if item.applies
        ]
        return run_item(ctx, "Menu", offered, is_top=True)

    def items(self, ctx: Context) -> list[MenuItem]:
        """Lists the items. The card promises the numbers 1, 3, 4 and 7, and Help at the top of page two."""
        offer, is_doubles = ctx.pause.offer, len(ctx.rules.players) > len(Side)
        clocks = f"{'Pause' if ctx.clocks.is_running else 'Start'} the clocks"
        return [
            MenuItem(f"End {'practice' if ctx.rules.practice else ctx.rules.unit}", Needs.NOTHING, _end),
            MenuItem("Put a visit right", Needs.NOTHING, _in_open_match(visits.put_right)),
            MenuItem("Re-rack", Needs.NOTHING, _in_open_match(rulings.rerack)),
            MenuItem("Correct the board", Needs.NOTHING, _in_open_match(rulings.correct)),
            MenuItem(offer or "New game", Needs.NOTHING, _take_offer if offer else _new_game),
            MenuItem("Who is playing", Needs.PIN_TO_CHANGE, _who_is_playing),
            MenuItem("New match", Needs.NOTHING, new_match.set_up),
            MenuItem("Help", Needs.NOTHING, helppages.browse),
            MenuItem("New game", Needs.NOTHING, _new_game, offer == "Carry on"),
            MenuItem("Team night", Needs.NOTHING, team_night.start),
            MenuItem("Competitions", Needs.NOTHING, competitions.start, ctx.club.has_competitions()),
            MenuItem("Enter a break", Needs.NOTHING, _enter_break),
            MenuItem("Non-striker foul", Needs.NOTHING, _in_open_match(rulings.penalise)),
            MenuItem("Redo", Needs.NOTHING, _in_open_match(rulings.redo)),
            MenuItem("Order of play", Needs.NOTHING, _in_open_match(rulings.order_of_play), is_doubles),
            MenuItem(clocks, Needs.NOTHING, _in_open_match(rulings.pause), ctx.clocks.exist),
            MenuItem("Practice", Needs.NOTHING, practice.set_up),
            MenuItem("Billiards", Needs.NOTHING, new_match.set_up_billiards),
            MenuItem("Put a result right", Needs.PIN_TO_CHANGE, amend.put_right),
            MenuItem("Phones", Needs.PIN_TO_CHANGE, self._pair_phones, self._phones is not None),
            MenuItem("House settings", Needs.PIN, house.edit),
            MenuItem("Ladder to roster", Needs.PIN_TO_CHANGE, ladder.copy_to_roster),
            MenuItem("Roster before", Needs.PIN, club.go_back_to_roster),
            MenuItem("Set the date", Needs.PIN_TO_CHANGE, club.set_date),
            MenuItem("Self-test", Needs.NOTHING, selftest.self_test),
            MenuItem("Calibrate pockets", Needs.PIN, _calibrate, bool(ctx.sensors.pockets)),
        ]

    def open_item(self, ctx: Context, shortcut: Shortcut) -> Dialog[None]:
        if shortcut.item == "end":
            return _end(ctx)
        if shortcut.item == "competitions":
            return competitions.start(ctx)
        if shortcut.item == "offer":
            if not ctx.pause.offer:
                raise Refused("That is no longer on offer")
            return _take_offer(ctx)
        for visit in ctx.visits.latest():
            if visit.entries[-1] == shortcut.item:
                return _in_open_match(partial(visits.repair_visit, visit=visit))(ctx)
        raise Refused("That visit has changed. Look, and tap again")

    def confirm(self, ctx: Context, offer: Offer) -> Dialog[bool]:
        if isinstance(offer, UpkeepOffer):
            return (yield from upkeep.confirm(ctx, offer, self._ask_root))
        yield from club.confirm(ctx, offer)
        return False

    def next_pairing(self, ctx: Context) -> Dialog[None]:
        return team_night.next_pairing(ctx, ctx.rules)

    def _pair_phones(self, ctx: Context) -> Dialog[None]:
        assert self._phones is not None
        return club.pair_phones(ctx, self._phones)


def _run(ctx: Context, item: MenuItem) -> Dialog[None]:
    if item.needs is Needs.PIN:
        yield from ctx.owner.ask_pin(f"open {item.label}")
    yield from item.run(ctx)


def _calibrate(ctx: Context) -> Dialog[None]:
    return club.calibrate(ctx, ctx.sensors)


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


def _end(ctx: Context) -> Dialog[None]:
    return practice.end(ctx) if ctx.rules.practice else _in_open_match(end_frame)(ctx)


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
