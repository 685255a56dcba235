"""The one way in for inputs.

Every input travels forward. It goes to the open question or, with none, to the dialog for its meaning:
through `self_scoring/rules.py` and `keys.py` for a key, and through `drops.py` for a drop.
A dialog ends in a ruling, `scorer.py` enters
that in the journal, and `view_builder.py` words the result.

The referee reads no clock: time arrives with each input, and `deadline` says when it next needs a `tick`.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from scoreboard.config.settings import Limits
from scoreboard.inputs import Change, Correct, Drop, Fault, Input, Key, NewMatch, Notice, Press, RosterOffer
from scoreboard.referee import changes, drops, pots, resuming, turns
from scoreboard.referee.clocks import Clocks
from scoreboard.referee.context import Context
from scoreboard.referee.deadlines import Deadlines
from scoreboard.referee.dialog import Dialogs, TimedOut
from scoreboard.referee.draft import Draft
from scoreboard.referee.fouls.questions import FoulQuestions
from scoreboard.referee.fouls.saving import restored_foul
from scoreboard.referee.house_rules import HouseRules
from scoreboard.referee.keys import Keys
from scoreboard.referee.nights import NightScore
from scoreboard.referee.notices import Notices, Reply
from scoreboard.referee.pairing import MOST_WAITING, Pairing
from scoreboard.referee.scorer import Scorer
from scoreboard.referee.self_scoring.rules import SelfScoring
from scoreboard.referee.sensing.sensors import Sensors
from scoreboard.referee.stroke import within
from scoreboard.referee.view_builder import ViewBuilder, frame_seconds
from scoreboard.referee.wording import LESSON, SENSED_LESSON
from scoreboard.storage import Club, Entry, Matches, Phones
from scoreboard.view import Question, Sound, View
from scoreboard.wording import sentences


class Parts(NamedTuple):
    """What this board has, of the parts that a board may lack."""

    has_side_keys: bool = True
    colour_pockets: Sequence[int] = ()
    phones: Phones | None = None


class Referee:
    def __init__(self, matches: Matches, club: Club, limits: Limits, parts: Parts, now: float) -> None:
        deadlines = Deadlines(now)
        pairing = Pairing(matches, limits, deadlines)
        scorer = Scorer(matches, pairing, deadlines)
        owners = (Reply(), HouseRules(club), Clocks(matches, deadlines), NightScore(matches), Draft(matches))
        ctx = Context(matches, club, limits, deadlines, pairing, scorer, *owners, parts.has_side_keys)
        self._ctx = ctx
        self._notices = Notices(deadlines)
        self._sensors = Sensors(club, parts.colour_pockets)
        self._dialogs = Dialogs(scorer)
        self._keys = Keys(ctx, self._dialogs, self._sensors, parts.phones)
        self._self_scoring = SelfScoring(ctx, self._dialogs, self._keys)
        self._views = ViewBuilder(ctx)
        self._last_press: Press | None = None
        self._stay_awake()
        self._respond(self._ask_again)
        self._keep_time()

    @property
    def shown(self) -> Entry:
        """The entry on the board. While a foul is in question, its stroke's pots are taken back."""
        return self._dialogs.foul.base if self._dialogs.foul else self._ctx.head

    @property
    def question(self) -> Question | None:
        if self._dialogs.ask:
            return self._dialogs.ask.question
        return turns.standing_question(self._ctx)

    @property
    def deadline(self) -> float | None:
        """When the view next changes with no input."""
        return self._ctx.deadlines.next

    @property
    def refusal(self) -> str:
        """Why the last input was refused. Empty if it was not."""
        reply = self._ctx.reply
        return reply.text or "Not now" if reply.is_refused else ""

    @property
    def is_menu_open(self) -> bool:
        """The menu may show a pairing code, so those who only watch are not shown its pages."""
        return self._keys.is_menu_open

    def view(self) -> View:
        ask, notice = self._dialogs.ask, self._notices.text
        return self._views.view(self.shown, self.question)._replace(
            faults=(*self._notices.faults, *filter(None, [self._ctx.house.trouble])),
            brightness=self._ctx.house.settings.brightness,
            qr=ask.qr if ask else (),
            notice=sentences(notice, "New roster: press MENU" if self._keys.roster else ""),
            lesson=self._lesson,
            pattern=ask.pattern if ask else None,
            is_asleep=self._is_idle and not notice and not (ask and ask.is_aside),
        )

    def tick(self, now: float) -> Sound | None:
        """Lets time pass, with no input."""
        self._ctx.deadlines.advance(now)
        sounds = [action() for action in self._ctx.deadlines.due()]
        self._keep_time()
        return next(filter(None, sounds), None) if self._ctx.house.settings.sound else None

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
            case _ if isinstance(event, Change):
                sound = self._respond(lambda: changes.make(self._ctx, event), restarts_wait=False)
        self._keep_time()
        return sound if self._ctx.house.settings.sound else None

    @property
    def _is_idle(self) -> bool:
        return "idle" not in self._ctx.deadlines

    @property
    def _lesson(self) -> tuple[tuple[str, str], ...]:
        """Whoever finds the board idle or unused may never have seen one."""
        is_unused = self._ctx.head.call is None and not self._ctx.reply.text and not self.question
        if not self._ctx.has_side_keys or not (self._is_idle or is_unused):
            return ()
        return (SENSED_LESSON, *LESSON[1:]) if self._sensors.pockets else LESSON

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

    def _stay_awake(self) -> None:
        matches, deadlines = self._ctx.matches, self._ctx.deadlines
        since = deadlines.now
        matches.wake(since)
        deadlines.set("idle", self._ctx.limits.idle, lambda: matches.rest(since, deadlines.now))

    def _keep_time(self) -> None:
        ctx = self._ctx
        ctx.clocks.follow()
        if ctx.clocks.is_running:
            self._stay_awake()
        # The view shows the frame's minutes, so it must be built again when they change.
        is_running = not self._is_idle and ctx.matches.has_match and ctx.position.winner is None
        ctx.deadlines.set("minute", 60 - frame_seconds(ctx, ctx.head) % 60 if is_running else None)

    def _await_answer(self) -> None:
        ask = self._dialogs.ask
        self._ctx.deadlines.set("question", ask.timeout if ask else None, self._time_out)

    def _time_out(self) -> Sound | None:
        """Only a key opens a question that can time out, so what follows is that key's doing."""
        head = self._ctx.head
        sound = self._respond(lambda: self._dialogs.throw(TimedOut(), "key"))
        return sound if self.question or self._ctx.head is not head else None

    def _respond(self, act: Callable[[], None], restarts_wait: bool = True) -> Sound:
        """Does what an input calls for, then rules on the drops that were waiting for it."""
        reply, before = self._ctx.reply, self.question
        reply.clear()
        with reply.refusing():
            act()
        drops.rule_on_waiting(self._ctx, self._dialogs)
        self._ctx.matches.keep_question(self._dialogs.saved, self._ctx.deadlines.now)
        if restarts_wait:
            self._await_answer()
        ask, after = self._dialogs.ask, self.question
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
            was_idle = self._is_idle and ctx.matches.has_match and not ctx.matches.is_closed
            self._stay_awake()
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
        self._keys.offer(offer)
        position = self._ctx.position
        if self.question or not (self._is_idle or position.at_break or position.winner is not None):
            return None
        return self._respond(self._keys.open_menu)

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
        if len(ctx.pairing.waiting) > MOST_WAITING:
            ctx.pairing.dismiss([seen], "ignored")
            ctx.reply.refuse("Too many balls are waiting, so that one is ignored")
            return Sound.REFUSED
        sound = self._respond(lambda: None, restarts_wait=False)
        self._self_scoring.interrupt()
        if ask and seen.is_among(drops.held_up(ctx, self._dialogs)):
            return Sound.QUESTION
        return None if sound is Sound.ACCEPTED and ctx.head is head else sound

    def _follow_script(self, event: NewMatch | Correct) -> None:
        ctx = self._ctx
        self._stay_awake()
        if isinstance(event, NewMatch) or not ctx.matches.has_match:
            ctx.scorer.begin(event.rules if isinstance(event, NewMatch) else ctx.rules)
        if isinstance(event, Correct):
            ctx.scorer.enter(ctx.ruling(event.correction), event.source)
        self._self_scoring.interrupt()
        self._respond(lambda: ctx.pairing.dismiss_waiting(self._dialogs.close_above(None)))
