"""Sends a key to the open question, to the menu, or to its meaning in play."""

from scoreboard.model.inputs import OWNER_SECONDS, Key, Offer, Press, RosterOffer, StickOffer
from scoreboard.referee import numbers, pots, turns
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialog
from scoreboard.referee.fouls.amending import red_off
from scoreboard.referee.fouls.replacing import replace_balls
from scoreboard.referee.notices import Refused
from scoreboard.referee.position_questions import answer_who
from scoreboard.referee.stroke import Stroke
from scoreboard.snooker import Word

_NO_ANSWER = "Not an answer"
_AFTER_A_FOUL = (Key.AGAIN, Key.REPLACE, Key.REDOFF, Key.FREE)


class KeyHandler:
    def __init__(self, ctx: Context) -> None:
        self._offers: dict[object, Offer] = {}
        """What waits for MENU: the latest roster and stick, and each other offer once."""
        self._ctx = ctx
        self._menu: Dialog[None] | None = None

    @property
    def is_menu_open(self) -> bool:
        return self._menu in self._ctx.dialogs

    @property
    def reminder(self) -> str:
        """Says that an offer is waiting, if one is."""
        if not self._offers:
            return ""
        return f"{'New roster' if RosterOffer in self._offers else 'For the owner'}: see the menu"

    def keep_offer(self, offer: Offer) -> None:
        self._offers[type(offer) if isinstance(offer, RosterOffer | StickOffer) else offer[1:]] = offer
        if isinstance(offer, StickOffer):
            self._ctx.deadlines.set("stick", OWNER_SECONDS, self._withdraw_stick)

    def _withdraw_stick(self) -> None:
        """Drops the offer of a stick whose job has stopped waiting for the answer."""
        self._offers.pop(StickOffer, None)

    def close_number(self, press: Press) -> None:
        """Ends a break's number at any key that is no part of it. That key then has its usual meaning."""
        ask = self._ctx.dialogs.ask
        if ask and ask.is_break and not ask.takes(press.key, numbers.digit_of(press)):
            self._ctx.dialogs.close()

    def route(self, press: Press) -> None:
        dialogs, key = self._ctx.dialogs, press.key
        ask = dialogs.ask
        if ask and (ask.takes(key, numbers.digit_of(press)) or key is Key.UNDO):
            if key not in ask.keys and ask.stroke and not ask.is_foul:
                # UNDO says that the ball in question never went down.
                self._ctx.sightings.dismiss(ask.stroke.balls[-1:])
            dialogs.send(press, press.source)
        elif key is Key.MENU:
            self.open_menu()
        elif ask is None:
            dialogs.start(_meaning(self._ctx, press), press.source)
        elif not (key.ball and self._ctx.sightings.pair_key(key.ball, press.at)):
            raise Refused(_NO_ANSWER)

    def open_menu(self, item: Dialog[None] | None = None) -> None:
        """Opens the menu's first page, or goes straight to that item.

        A question that waits stays open beneath it. One that would lapse does so now, so that a foul is on
        the score before the menu ends the frame or lists its visits.
        """
        dialogs = self._ctx.dialogs
        if self._menu is not None and self._menu is dialogs.top:
            dialogs.close()
        elif dialogs.ask and dialogs.ask.timeout is not None:
            self._ctx.sightings.dismiss(dialogs.abandon("key"))
        self._menu = self._run_menu(item)
        dialogs.start(self._menu, "key")

    def _run_menu(self, item: Dialog[None] | None) -> Dialog[None]:
        ctx, dialogs = self._ctx, self._ctx.dialogs
        if self._offers and not item:
            while self._offers:
                if (yield from ctx.menu.confirm(ctx, self._offers.pop(next(iter(self._offers))))):
                    # If the restart came during the next PIN, the rest of its digits would be scored.
                    self._offers.clear()
            return
        covered, head, rules = dialogs.top, ctx.head, ctx.rules
        try:
            yield from item or ctx.menu.open(ctx)
        finally:
            # A question that the menu covered is about a position that is gone.
            is_moved = ctx.head != head or (ctx.rules is not rules and head.call is None)
            if covered in dialogs and covered is dialogs.top and is_moved:
                ctx.sightings.dismiss_waiting(dialogs.close_above(None))


def _meaning(ctx: Context, press: Press) -> Dialog[None]:
    key = press.key
    if key in _AFTER_A_FOUL:
        # The offender may have pressed his button first, as he does for everything else.
        keyed = next((entry for entry in ctx.scorer.history() if not entry.is_inferred), ctx.head)
        if keyed.position.offender is not None:
            ctx.scorer.go_back_to(keyed)
    if answer := answer_who(ctx, key):
        yield ctx.ruling(answer)
    elif key.ball and ctx.sightings.pair_key(key.ball, press.at):
        return
    elif key is Key.UNDO:
        turns.undo(ctx)
    elif key in (Key.FOUL, Key.NOHIT) and (stroke := pots.pot_in_foul(ctx, ctx.head, press.at)):
        yield from pots.foul_in(ctx, stroke, press)
    elif ctx.position.is_tied and not (key is Key.NEXT and ctx.clocks.is_time_up):
        raise Refused(_NO_ANSWER)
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
