"""The one way in for inputs.

Every input travels forward. The referee sends it to the open question or, with none, to the dialog for
its meaning: `keys.py` for a key and `drops.py` for a drop. A dialog ends in a ruling, `scorer.py` enters
that in the journal, and `view_builder.py` words the result.

The referee reads no clock: time arrives with each input, and `deadline` says when it next needs a `tick`.
"""

from collections.abc import Callable, Sequence

from scoreboard.config.settings import Limits
from scoreboard.inputs import Correct, Drop, Fault, Input, Key, NewMatch, Notice, Press, RosterOffer
from scoreboard.referee import drops, keys, turns
from scoreboard.referee.context import Context
from scoreboard.referee.deadlines import Deadlines
from scoreboard.referee.dialog import Dialog, Dialogs
from scoreboard.referee.notices import Notices, Refused, Reply
from scoreboard.referee.pairing import Pairing
from scoreboard.referee.scorer import Scorer
from scoreboard.referee.sensing.sensors import Sensors
from scoreboard.referee.stroke import within
from scoreboard.referee.view_builder import ViewBuilder, frame_seconds
from scoreboard.storage import Club, Entry, Matches
from scoreboard.view import Question, Sound, View
from scoreboard.wording import sentences


class Referee:
    def __init__(self, matches: Matches, club: Club, limits: Limits, pockets: Sequence[int], now: float):
        """`pockets` are those that can be calibrated."""
        deadlines = Deadlines(now)
        pairing = Pairing(matches, limits, deadlines)
        scorer = Scorer(matches, pairing, deadlines)
        self._ctx = Context(matches, club, limits, deadlines, pairing, scorer, Reply())
        self._notices = Notices(deadlines)
        self._sensors = Sensors(club, pockets)
        self._dialogs = Dialogs(scorer)
        self._views = ViewBuilder(self._ctx)
        self._roster: RosterOffer | None = None
        self._resume: Dialog[None] | None = None
        self._last_press: Press | None = None
        self._stay_awake()
        drops.rule_on_waiting(self._ctx, self._dialogs)
        self._await_minute()

    @property
    def shown(self) -> Entry:
        """The entry on the board. While a foul is in question, its stroke's pots are taken back."""
        ask = self._dialogs.ask
        return ask.stroke.base if ask and ask.stroke and ask.is_foul else self._ctx.head

    @property
    def question(self) -> Question | None:
        if self._dialogs.ask:
            return self._dialogs.ask.question
        return turns.first_question(self._ctx) if self._ctx.position.is_tied else None

    @property
    def deadline(self) -> float | None:
        """When the view next changes with no input."""
        return self._ctx.deadlines.next

    def view(self) -> View:
        ask, notice = self._dialogs.ask, self._notices.text
        return self._views.view(self.shown, self.question)._replace(
            faults=self._notices.faults,
            notice=sentences(notice, "New roster: press MENU" if self._roster else ""),
            pattern=ask.pattern if ask else None,
            is_asleep=self._is_idle and not notice and not (ask and ask.is_aside),
        )

    def tick(self, now: float) -> Sound | None:
        """Lets time pass, with no input."""
        self._ctx.deadlines.advance(now)
        sounds = [action() for action in self._ctx.deadlines.due()]
        self._await_minute()
        return next(filter(None, sounds), None)

    def step(self, event: Input) -> Sound | None:
        """Rules on one input. A `Correct` that is illegal raises `IllegalError`."""
        self._ctx.deadlines.advance(event.at)
        sound = None
        match event:
            case Press():
                sound = self._press(event)
            case Drop():
                sound = self._drop(event)
            case Fault():
                self._notices.report(event)
            case Notice():
                sound = self._notices.announce(event)
            case RosterOffer():
                sound = self._offer(event)
            case NewMatch() | Correct():
                self._follow_script(event)
        self._await_minute()
        return sound

    @property
    def _is_idle(self) -> bool:
        return "idle" not in self._ctx.deadlines

    def _stay_awake(self) -> None:
        self._ctx.deadlines.set("idle", self._ctx.limits.idle)

    def _await_minute(self) -> None:
        """The view shows the frame's minutes, so it must be built again when they change."""
        ctx = self._ctx
        is_running = not self._is_idle and ctx.matches.has_match and ctx.position.winner is None
        ctx.deadlines.set("minute", 60 - frame_seconds(ctx, ctx.head) % 60 if is_running else None)

    def _await_answer(self) -> None:
        ask = self._dialogs.ask
        self._ctx.deadlines.set("question", ask.timeout if ask else None, self._time_out)

    def _time_out(self) -> Sound | None:
        head = self._ctx.head
        sound = self._respond(self._dialogs.time_out)
        return sound if self.question or self._ctx.head is not head else None

    def _respond(self, act: Callable[[], None], restarts_wait: bool = True) -> Sound:
        """Does what an input calls for, then rules on the drops that were waiting for it."""
        reply, before = self._ctx.reply, self.question
        reply.clear()
        with reply.refusing():
            act()
        drops.rule_on_waiting(self._ctx, self._dialogs)
        if restarts_wait:
            self._await_answer()
        ask, after = self._dialogs.ask, self.question
        if reply.is_refused:
            return Sound.REFUSED
        is_same = before and after and before.name == after.name and not (ask and ask.always_sounds)
        return Sound.QUESTION if after and not is_same else Sound.ACCEPTED

    def _press(self, press: Press) -> Sound | None:
        ctx, last, ask = self._ctx, self._last_press, self._dialogs.ask
        if last and last.key is press.key and within(last.at, press.at, ctx.limits.double_press):
            return None
        self._last_press = press
        if not (ask and ask.is_aside):
            was_idle = self._is_idle
            self._stay_awake()
            if not ctx.matches.has_match:
                ctx.scorer.begin(ctx.rules)
            elif was_idle:
                return self._respond(lambda: self._wake(press))
        if press.key is Key.NOHIT and ctx.rules.miss == "off" and not (ask and ask.is_menu):
            press = press._replace(key=Key.FOUL)
        return self._respond(lambda: self._route(press))

    def _wake(self, press: Press) -> None:
        if self._resume not in self._dialogs:
            self._resume = turns.ask_resume(self._ctx, self._dialogs)
            self._dialogs.start(self._resume, press.source)

    def _route(self, press: Press) -> None:
        ask, key = self._dialogs.ask, press.key
        if ask is None and key is Key.MENU and not self._ctx.position.is_tied:
            self._open_menu()
        elif ask is None:
            self._dialogs.start(keys.meaning(self._ctx, press), press.source)
        elif key in ask.keys or key is Key.UNDO:
            if key not in ask.keys and ask.stroke and not ask.is_foul:
                # UNDO says that the ball in question never went down.
                self._ctx.pairing.dismiss(ask.stroke.balls[-1:])
            self._dialogs.send(press, press.source)
        elif not (key.ball and self._ctx.pairing.pair_key(key.ball, press.at)):
            raise Refused(f"Not {key.name} now")

    def _open_menu(self) -> None:
        # The menu is the bulk of the referee's code, and the first picture should not wait for it.
        from scoreboard.referee.menu import club, main

        offer, self._roster = self._roster, None
        page = club.confirm_roster(self._ctx, offer) if offer else main.menu(self._ctx, self._sensors)
        self._dialogs.start(page, "key")

    def _offer(self, offer: RosterOffer) -> Sound | None:
        """In mid-frame the offer waits for MENU, or the next red would answer it."""
        self._roster = offer
        position = self._ctx.position
        if self.question or not (self._is_idle or position.at_break or position.winner is not None):
            return None
        return self._respond(self._open_menu)

    def _drop(self, drop: Drop) -> Sound | None:
        ctx, ask, head = self._ctx, self._dialogs.ask, self._ctx.head
        if not ctx.matches.has_match:
            ctx.reply.say("Press any key to start, and the pockets will score")
            return None
        seen = drops.note(ctx, drop, self._sensors.name(drop))
        self._notices.report(Fault(drop.at, "calibration", self._sensors.trouble))
        if self._is_idle:
            ctx.pairing.dismiss([ctx.pairing.add(seen)], "ignored")
            return None
        self._stay_awake()
        if ask and ask.takes_drops:
            ctx.pairing.dismiss([ctx.pairing.add(seen)], "test")
            return self._respond(lambda: self._dialogs.send(drop, drop.source))
        if ctx.pairing.pair_drop(seen):
            return None
        ctx.pairing.add(seen)
        sound = self._respond(lambda: None, restarts_wait=False)
        if ask and seen.is_among(drops.held_up(ctx, self._dialogs)):
            return Sound.QUESTION
        return None if sound is Sound.ACCEPTED and ctx.head is head else sound

    def _follow_script(self, event: NewMatch | Correct) -> None:
        ctx = self._ctx
        ctx.reply.clear()
        self._stay_awake()
        if isinstance(event, NewMatch) or not ctx.matches.has_match:
            ctx.scorer.begin(event.rules if isinstance(event, NewMatch) else ctx.rules)
        if isinstance(event, Correct):
            ctx.scorer.enter(ctx.ruling(event.correction), event.source)
        ctx.pairing.dismiss(seen for seen in self._dialogs.clear() if seen.is_among(ctx.pairing.waiting))
        drops.rule_on_waiting(ctx, self._dialogs)
        self._await_answer()
