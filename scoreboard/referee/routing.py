"""Sends each input to the open question or to the dialog for its meaning, and picks the sound it makes."""

from collections.abc import Callable

from scoreboard.model.inputs import (
    Change,
    Correct,
    Drop,
    Fault,
    ForgetOffer,
    Key,
    NewMatch,
    Offer,
    Press,
    RosterOffer,
    Shortcut,
    StickOffer,
    UpkeepOffer,
)
from scoreboard.model.storage import ClosedError
from scoreboard.model.view import Sound
from scoreboard.referee import changes, drops, numbers, pots
from scoreboard.referee.context import Context
from scoreboard.referee.endings import end_frame
from scoreboard.referee.fouls.questions import FoulQuestions
from scoreboard.referee.fouls.saving import restored_foul
from scoreboard.referee.keys import KeyHandler
from scoreboard.referee.notices import Notices
from scoreboard.referee.position_questions import open_question
from scoreboard.referee.seeing.overruling import OVERRULE, overrule, overrule_hint
from scoreboard.referee.sightings import MOST_WAITING
from scoreboard.referee.stroke import within
from scoreboard.referee.trips.trips import Trips
from scoreboard.referee.turns import begin_match


class Router:
    def __init__(self, ctx: Context, notices: Notices) -> None:
        self.keys = KeyHandler(ctx)
        self.trips = Trips(ctx, self.keys)
        self._ctx = ctx
        self._notices = notices
        self._last_press: Press | None = None
        self._respond(self._ask_again)

    def route(self, event: Press | Shortcut | Drop | Offer | NewMatch | Correct | Change) -> Sound | None:
        match event:
            case Press():
                return None if self._is_bounce(event) else self._press(event)
            case Shortcut():
                return self._respond(lambda: self._open_item(event))
            case Drop():
                return self._drop(event)
            case RosterOffer() | UpkeepOffer() | ForgetOffer() | StickOffer():
                return self._offer(event)
            case NewMatch() | Correct():
                self._follow_script(event)
                return None
            case change:
                self._ctx.practice.forget()
                return self._respond(lambda: changes.make(self._ctx, change), restarts_wait=False)

    def _ask_again(self) -> None:
        """Reopens the questions that a power cut interrupted."""
        ctx, saved = self._ctx, self._ctx.matches.question
        if "foul" in saved:
            stroke, press, value = restored_foul(ctx, saved["foul"])
            foul = FoulQuestions(ctx, stroke)
            ctx.dialogs.start(
                pots.rule_foul(foul, press, value) if press else pots.rule_stroke(ctx, stroke), "key"
            )
        if "number" in saved:
            ctx.dialogs.start(numbers.ask_break_again(ctx, *saved["number"]), "key")
        if "end" in saved:
            self.keys.open_menu(end_frame(ctx))

    def _time_out(self) -> Sound | None:
        ctx = self._ctx
        if ctx.dialogs.ask is None or ctx.dialogs.ask.timeout is None:
            return None
        head, before = ctx.head, open_question(ctx)
        sound = self._respond(lambda: ctx.dialogs.time_out("key"))
        after = open_question(ctx)
        return sound if (before and after and after.title != before.title) or ctx.head is not head else None

    def _respond(self, act: Callable[[], None], restarts_wait: bool = True) -> Sound:
        """Does what an input calls for, then rules on the drops that were waiting for it."""
        ctx = self._ctx
        before, asked = open_question(ctx), ctx.dialogs.top
        ctx.reply.clear()
        with ctx.reply.refusing():
            act()
        drops.rule_on_waiting(ctx)
        self._save_question()
        ask, after = ctx.dialogs.ask, open_question(ctx)
        if restarts_wait or ctx.dialogs.top is not asked:
            ctx.deadlines.set("question", ask.timeout if ask else None, self._time_out)
        if ctx.reply.is_refused:
            return Sound.REFUSED
        is_same = before and after and before.name == after.name and not (ask and ask.always_sounds)
        return Sound.QUESTION if after and not is_same else Sound.ACCEPTED

    def _save_question(self) -> None:
        ctx = self._ctx
        ctx.matches.keep_question(ctx.dialogs.saved | ctx.sightings.saved, ctx.deadlines.now)

    def _is_bounce(self, press: Press) -> bool:
        """Spots one press of a switch that arrived twice. Every tap on a phone counts."""
        last = self._last_press
        is_repeat = (
            last and last.key is press.key and within(last.at, press.at, self._ctx.limits.double_press)
        )
        if is_repeat and press.source == "key":
            return True
        self._last_press = press
        return False

    def _press(self, press: Press) -> Sound:
        ctx, ask = self._ctx, self._ctx.dialogs.ask
        is_answer = ask is not None and ask.takes(press.key, numbers.digit_of(press))
        if not (ask and ask.is_aside and is_answer):
            ctx.pause.stay_awake()
        is_in_menu = ask is not None and (ask.is_menu or ask.is_aside or ask.takes_drops)
        # A side key that the menu has no use for closes it, and is then part of the play.
        is_for_menu = (
            (is_answer or press.key.side is None) if is_in_menu else (press.key is Key.MENU and not is_answer)
        )
        # After a team night's match, NEXT asks who plays the next one, however long the captains took.
        is_for_night = press.key is Key.NEXT and bool(ctx.rules.fixture) and ctx.position.match_over
        if not (is_for_menu or is_for_night):
            ctx.pause.take_input(press)
            if ctx.matches.is_closed:
                return self._respond(_refuse_as_closed, restarts_wait=False)
        # CLOCK works whatever question is open, and is no part of anyone's trip.
        if press.key is Key.CLOCK and ctx.clocks.exist and not is_answer:
            return self._respond(ctx.clocks.press, restarts_wait=False)
        if press.key is Key.NOHIT and overrule_hint(ctx):
            self.trips.forget()
            return self._respond(lambda: ctx.dialogs.start(overrule(ctx), press.source))
        if press.key.side is not None:
            ctx.deadlines.set(OVERRULE, None)
        if press.key is Key.NOHIT and ctx.rules.miss == "off" and not is_in_menu:
            press = press._replace(key=Key.FOUL)
        if press.key is Key.B and ctx.rules.practice:
            press = press._replace(key=Key.A)
        return self._respond(lambda: self.trips.press(press))

    def _open_item(self, shortcut: Shortcut) -> None:
        ctx = self._ctx
        ctx.pause.stay_awake()
        if ctx.dialogs.ask and ctx.dialogs.ask.is_break:
            ctx.dialogs.close()
        self.trips.forget()
        self.keys.open_menu(ctx.menu.open_item(ctx, shortcut))

    def _offer(self, offer: Offer) -> Sound | None:
        """Asks about what is offered. In mid-frame it waits for MENU, or the next red would answer it."""
        ctx = self._ctx
        self.keys.keep_offer(offer)
        if open_question(ctx) or not (ctx.pause.is_idle or ctx.position.at_break or ctx.position.frame_over):
            return None
        return self._respond(self.keys.open_menu)

    def _drop(self, drop: Drop) -> Sound | None:
        ctx, ask, head = self._ctx, self._ctx.dialogs.ask, self._ctx.head
        if not ctx.matches.has_match:
            if ask and ask.takes_drops:
                return self._respond(lambda: ctx.dialogs.send(drop, drop.source))
            ctx.reply.say("The pockets score once a game has started", "Press any key")
            return None
        ball = ctx.sensors.name(drop)
        seen = drops.record(ctx, drop, ball)
        self._notices.report(Fault(drop.at, "calibration", ctx.sensors.trouble))
        if ask and ask.takes_drops:
            ctx.pause.stay_awake()
            ctx.sightings.dismiss([ctx.sightings.add(seen)], "test")
            return self._respond(lambda: ctx.dialogs.send(drop, drop.source))
        if not ctx.rules.is_snooker and not ctx.matches.is_closed:
            # A pocket cannot tell what a stroke of billiards was worth.
            ctx.sightings.dismiss([ctx.sightings.add(seen)], "ignored")
            return None
        if ctx.pause.is_idle or ctx.matches.is_closed:
            ctx.sightings.dismiss([ctx.sightings.add(seen)], "ignored")
            ctx.sightings.set_aside(seen)
            self._save_question()
            return None
        ctx.pause.stay_awake()
        ctx.pause.take_input(drop._replace(ball=ball))
        if ctx.sightings.pair_drop(seen):
            return None
        ctx.sightings.add(seen)
        if len(ctx.sightings.waiting) > MOST_WAITING:
            ctx.sightings.dismiss([seen], "ignored")
            ctx.reply.refuse("Too many balls are waiting, so that one is ignored")
            return Sound.REFUSED
        sound = self._respond(lambda: None, restarts_wait=False)
        self.trips.interrupt()
        if ask and seen.is_among(drops.held_up(ctx)):
            return Sound.QUESTION
        return None if sound is Sound.ACCEPTED and ctx.head is head else sound

    def _follow_script(self, event: NewMatch | Correct) -> None:
        ctx = self._ctx
        ctx.pause.stay_awake()
        if isinstance(event, NewMatch):
            begin_match(ctx, event.rules, event.result)
        else:
            if not ctx.matches.has_match:
                ctx.scorer.begin(ctx.rules)
            elif ctx.matches.is_closed and not ctx.position.match_over:
                ctx.matches.reopen(ctx.deadlines.now)
            ctx.scorer.enter(ctx.ruling(event.correction), event.source)
        self.trips.interrupt()
        self._respond(lambda: ctx.sightings.dismiss_waiting(ctx.dialogs.close_above(None)))


def _refuse_as_closed() -> None:
    raise ClosedError
