"""Sends each input to the open question or to the dialog for its meaning, and picks the sound it makes."""

from collections.abc import Callable

from scoreboard.model.inputs import Change, Correct, Drop, Fault, Key, NewMatch, Press, RosterOffer
from scoreboard.model.storage import Phones
from scoreboard.model.view import Question, Sound
from scoreboard.referee import changes, drops, pots, resuming
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialogs, TimedOut
from scoreboard.referee.fouls.questions import FoulQuestions
from scoreboard.referee.fouls.saving import restored_foul
from scoreboard.referee.keys import Keys
from scoreboard.referee.notices import Notices
from scoreboard.referee.self_scoring.rules import SelfScoring
from scoreboard.referee.sensing.sensors import Sensors
from scoreboard.referee.sightings import MOST_WAITING
from scoreboard.referee.standing import open_question
from scoreboard.referee.stroke import within


class Router:
    def __init__(
        self, ctx: Context, dialogs: Dialogs, notices: Notices, sensors: Sensors, phones: Phones | None
    ) -> None:
        self.keys = Keys(ctx, dialogs, sensors, phones)
        self._ctx = ctx
        self._dialogs = dialogs
        self._notices = notices
        self._sensors = sensors
        self._self_scoring = SelfScoring(ctx, dialogs, self.keys)
        self._last_press: Press | None = None
        self._respond(self._ask_again)

    def route(self, event: Press | Drop | RosterOffer | NewMatch | Correct | Change) -> Sound | None:
        match event:
            case Press():
                return self._press(event)
            case Drop():
                return self._drop(event)
            case RosterOffer():
                return self._offer(event)
            case NewMatch() | Correct():
                self._follow_script(event)
                return None
            case change:
                return self._respond(lambda: changes.make(self._ctx, change), restarts_wait=False)

    @property
    def _question(self) -> Question | None:
        return open_question(self._ctx, self._dialogs)

    def _ask_again(self) -> None:
        """Reopens the questions that a power cut interrupted."""
        ctx, held = self._ctx, resuming.held_before_restart(self._ctx)
        if saved := ctx.matches.question.get("foul"):
            stroke, press, value = restored_foul(ctx, saved)
            foul = FoulQuestions(ctx, stroke)
            self._dialogs.start(
                pots.rule_foul(foul, press, value) if press else pots.rule_stroke(ctx, stroke), "key"
            )
        if held:
            self._self_scoring.ask_resume(held, "key")
            self._dialogs.throw(TimedOut(), "key")

    def _await_answer(self) -> None:
        ask = self._dialogs.ask
        self._ctx.deadlines.set("question", ask.timeout if ask else None, self._time_out)

    def _time_out(self) -> Sound | None:
        """Only a key opens a question that can time out, so what follows is that key's doing."""
        head, before = self._ctx.head, self._question
        sound = self._respond(lambda: self._dialogs.throw(TimedOut(), "key"))
        is_new_question = before and self._question and self._question.title != before.title
        return sound if is_new_question or self._ctx.head is not head else None

    def _respond(self, act: Callable[[], None], restarts_wait: bool = True) -> Sound:
        """Does what an input calls for, then rules on the drops that were waiting for it."""
        reply, before = self._ctx.reply, self._question
        reply.clear()
        with reply.refusing():
            act()
        drops.rule_on_waiting(self._ctx, self._dialogs)
        self._ctx.matches.keep_question(self._dialogs.saved, self._ctx.deadlines.now)
        if restarts_wait:
            self._await_answer()
        ask, after = self._dialogs.ask, self._question
        if reply.is_refused:
            return Sound.REFUSED
        is_same = before and after and before.name == after.name and not (ask and ask.always_sounds)
        return Sound.QUESTION if after and not is_same else Sound.ACCEPTED

    def _press(self, press: Press) -> Sound | None:
        ctx, last, ask = self._ctx, self._last_press, self._dialogs.ask
        is_bounce = last and last.key is press.key and within(last.at, press.at, ctx.limits.double_press)
        # Only a switch bounces, so every tap on a phone counts.
        if is_bounce and press.source == "key":
            return None
        self._last_press = press
        was_idle = False
        if not (ask and ask.is_aside and press.key in ask.keys):
            # Nobody is asked to carry on with a match that is closed, or not yet begun.
            was_idle = self._ctx.is_idle and ctx.matches.has_match and not ctx.matches.is_closed
            ctx.stay_awake()
            if self._is_a_new_game(press.key):
                self._dialogs.close_above(None)
                ctx.scorer.begin(ctx.house.walk_up(ctx.rules))
        # CLOCK works whatever question is open, and is no part of anyone's trip.
        if (
            press.key is Key.CLOCK
            and ctx.clocks.exist
            and not was_idle
            and not (ask and press.key in ask.keys)
        ):
            return self._respond(ctx.clocks.press, restarts_wait=False)
        if press.key is Key.NOHIT and ctx.rules.miss == "off" and not (ask and ask.is_menu):
            press = press._replace(key=Key.FOUL)
        return self._respond(lambda: self._self_scoring.press(press, was_idle))

    def _is_a_new_game(self, key: Key) -> bool:
        matches, ask = self._ctx.matches, self._dialogs.ask
        is_for_the_night = matches.rules.fixture and (key is Key.NEXT or (ask and ask.is_menu))
        return not matches.has_match or (matches.is_closed and key is not Key.UNDO and not is_for_the_night)

    def _offer(self, offer: RosterOffer) -> Sound | None:
        """In mid-frame the offer waits for MENU, or the next red would answer it."""
        self.keys.offer(offer)
        position = self._ctx.position
        if self._question or not (self._ctx.is_idle or position.at_break or position.winner is not None):
            return None
        return self._respond(self.keys.open_menu)

    def _drop(self, drop: Drop) -> Sound | None:
        ctx, ask, head = self._ctx, self._dialogs.ask, self._ctx.head
        if not ctx.matches.has_match:
            ctx.reply.say("Press any key to start, and the pockets will score")
            return None
        seen = drops.note(ctx, drop, self._sensors.name(drop))
        self._notices.report(Fault(drop.at, "calibration", self._sensors.trouble))
        if self._ctx.is_idle:
            ctx.sightings.dismiss([ctx.sightings.add(seen)], "ignored")
            return None
        ctx.stay_awake()
        if ask and ask.takes_drops:
            ctx.sightings.dismiss([ctx.sightings.add(seen)], "test")
            return self._respond(lambda: self._dialogs.send(drop, drop.source))
        if ctx.sightings.pair_drop(seen):
            return None
        ctx.sightings.add(seen)
        if len(ctx.sightings.waiting) > MOST_WAITING:
            ctx.sightings.dismiss([seen], "ignored")
            ctx.reply.refuse("Too many balls are waiting, so that one is ignored")
            return Sound.REFUSED
        sound = self._respond(lambda: None, restarts_wait=False)
        self._self_scoring.interrupt()
        if ask and seen.is_among(drops.held_up(ctx, self._dialogs)):
            return Sound.QUESTION
        return None if sound is Sound.ACCEPTED and ctx.head is head else sound

    def _follow_script(self, event: NewMatch | Correct) -> None:
        ctx = self._ctx
        ctx.stay_awake()
        if isinstance(event, NewMatch) or not ctx.matches.has_match:
            ctx.scorer.begin(event.rules if isinstance(event, NewMatch) else ctx.rules)
        if isinstance(event, Correct):
            ctx.scorer.enter(ctx.ruling(event.correction), event.source)
        self._self_scoring.interrupt()
        self._respond(lambda: ctx.sightings.dismiss_waiting(self._dialogs.close_above(None)))
