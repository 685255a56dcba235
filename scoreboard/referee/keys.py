"""Where a key goes: to the open question, to the menu, or to its meaning in play."""

from scoreboard.model.inputs import Key, Press, RosterOffer
from scoreboard.model.storage import Phones
from scoreboard.referee import numbers, pots, turns
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialog, Dialogs
from scoreboard.referee.fouls.amending import red_off
from scoreboard.referee.fouls.replacing import replace_balls
from scoreboard.referee.notices import Refused
from scoreboard.referee.sensing.sensors import Sensors
from scoreboard.referee.standing import answer_who
from scoreboard.referee.stroke import Stroke
from scoreboard.snooker import Word


class Keys:
    def __init__(self, ctx: Context, dialogs: Dialogs, sensors: Sensors, phones: Phones | None) -> None:
        self.roster: RosterOffer | None = None
        """A new roster that waits for MENU."""
        self._ctx = ctx
        self._dialogs = dialogs
        self._sensors = sensors
        self._phones = phones
        self._menu: Dialog[None] | None = None

    @property
    def is_menu_open(self) -> bool:
        return self._menu in self._dialogs

    def offer(self, roster: RosterOffer) -> None:
        self.roster = roster

    def close_number(self, press: Press) -> None:
        """Any key that is no part of a number ends it, and then has its usual meaning."""
        ask = self._dialogs.ask
        if ask and ask.takes_digits and press.key not in ask.keys and numbers.digit_of(press) is None:
            self._dialogs.close()

    def route(self, press: Press) -> None:
        ask, key = self._dialogs.ask, press.key
        if ask and (ask.takes_digits or key in ask.keys or key is Key.UNDO):
            if key not in ask.keys and ask.stroke and not ask.is_foul:
                # UNDO says that the ball in question never went down.
                self._ctx.sightings.dismiss(ask.stroke.balls[-1:])
            self._dialogs.send(press, press.source)
        elif key is Key.MENU:
            self.open_menu()
        elif ask is None:
            self._dialogs.start(_meaning(self._ctx, press), press.source)
        elif not (key.ball and self._ctx.sightings.pair_key(key.ball, press.at)):
            raise Refused(f"Not {key.name} now")

    def open_menu(self) -> None:
        """In the menu, MENU goes back to its first page. Over a question, it leaves that open."""
        if self._menu is not None and self._menu is self._dialogs.top:
            self._dialogs.close()
        self._menu = self._run_menu()
        self._dialogs.start(self._menu, "key")

    def _run_menu(self) -> Dialog[None]:
        # The menu is the bulk of the referee's code, and the first picture should not wait for it.
        from scoreboard.menu import club, main

        ctx, offer, self.roster = self._ctx, self.roster, None
        if offer:
            yield from club.confirm_roster(ctx, offer)
            return
        covered, head, rules = self._dialogs.top, ctx.head, ctx.rules
        stroke = self._dialogs.stroke
        try:
            yield from main.menu(ctx, self._sensors, self._phones, stroke.base if stroke else head)
        finally:
            # A question that the menu covered is about a position that is gone.
            is_moved = ctx.head != head or (ctx.rules is not rules and head.call is None)
            if covered in self._dialogs and covered is self._dialogs.top and is_moved:
                ctx.sightings.dismiss_waiting(self._dialogs.close_above(None))


def _meaning(ctx: Context, press: Press) -> Dialog[None]:
    key = press.key
    if answer := answer_who(ctx, key):
        yield ctx.ruling(answer)
    elif key.ball and ctx.sightings.pair_key(key.ball, press.at):
        return
    elif key is Key.UNDO:
        turns.undo(ctx)
    elif key in (Key.FOUL, Key.NOHIT) and (stroke := pots.pot_in_foul(ctx, ctx.head, press.at)):
        yield from pots.foul_in(ctx, stroke, press)
    elif ctx.position.is_tied and not (key is Key.NEXT and ctx.clocks.is_time_up):
        raise Refused(f"Not {key.name} now")
    elif key in (Key.FOUL, Key.NOHIT):
        ctx.require_play(ctx.head)
        yield from pots.foul_in(ctx, Stroke(ctx.head), press)
    elif key.ball:
        yield from pots.ball_key(ctx, ctx.head, key.ball, press.at)
    elif key is Key.BREAK:
        yield from numbers.ask_break(ctx, ctx.head)
    elif key is Key.NEXT:
        yield from turns.next_key(ctx, press.at)
    elif key is Key.REDOFF:
        yield from red_off(ctx)
    elif key is Key.REPLACE:
        yield from replace_balls(ctx)
    elif key is Key.FREE:
        yield ctx.ruling(Word.LIFT if ctx.rules.has_lift else Word.FREE)
    elif key is Key.AGAIN:
        yield ctx.ruling(Word.AGAIN)
    else:
        raise Refused("This match has no clock")
