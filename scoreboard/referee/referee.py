"""The one way in for inputs.

Every input travels forward. `routing.py` sends it to the open question or, with none, to the dialog for
its meaning: through `trips/` and `keys.py` for a key, and through `drops.py` for a drop. A dialog ends in a
ruling, `scorer.py` enters that in the journal, and `view_builder.py` words the result.

The referee reads no clock: time arrives with each input, and `deadline` says when it next needs a `tick`.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from scoreboard.config.settings import Limits
from scoreboard.model.inputs import Drop, Fault, FromCamera, Input, Key, Notice, Press, Stop
from scoreboard.model.storage import Club, Entry, Matches, Pin
from scoreboard.model.view import Question, Sound, View
from scoreboard.model.wording import score_line, sentences
from scoreboard.referee.clocks import Clocks
from scoreboard.referee.context import Context, Menu
from scoreboard.referee.deadlines import Deadlines
from scoreboard.referee.dialog import Dialogs
from scoreboard.referee.draft import Draft
from scoreboard.referee.house_rules import HouseRules
from scoreboard.referee.nights import NightScorer
from scoreboard.referee.notices import Notices, Reply
from scoreboard.referee.owner import OwnerAtKeys
from scoreboard.referee.pause import Pause
from scoreboard.referee.position_questions import open_question
from scoreboard.referee.practice import PracticeRecord
from scoreboard.referee.routing import Router
from scoreboard.referee.scorer import Scorer
from scoreboard.referee.seeing.memory import CameraMemory
from scoreboard.referee.seeing.reports import take_report
from scoreboard.referee.seeing.showing import with_camera
from scoreboard.referee.sensing.sensors import Sensors
from scoreboard.referee.sightings import Sightings
from scoreboard.referee.turns import game_started_by, next_match
from scoreboard.referee.view_builder import ViewBuilder, frame_seconds
from scoreboard.referee.visits import Visits
from scoreboard.referee.wording import LESSON, SENSED_LESSON
from scoreboard.snooker import Points, Rules, start
from scoreboard.snooker.legal import refusal


class Parts(NamedTuple):
    """What differs from one installed board to another."""

    has_side_keys: bool = True
    colour_pockets: Sequence[int] = ()
    game: str = ""
    """The game that the config installs it for."""
    has_camera: bool = False
    camera_scores_pots: bool = False


class Referee:
    def __init__(
        self, matches: Matches, club: Club, pin: Pin, limits: Limits, parts: Parts, menu: Menu, now: float
    ) -> None:
        deadlines, house = Deadlines(now), HouseRules(club, parts.game)
        sightings = Sightings(matches, limits, deadlines)
        scorer = Scorer(matches, sightings, deadlines)
        dialogs, reply = Dialogs(scorer), Reply()
        self._owner = OwnerAtKeys(pin, limits, deadlines, reply)
        self._ctx = Context(
            matches=matches,
            club=club,
            limits=limits,
            deadlines=deadlines,
            sightings=sightings,
            scorer=scorer,
            dialogs=dialogs,
            visits=Visits(matches),
            pause=Pause(matches, limits, deadlines, scorer, dialogs, house),
            reply=reply,
            house=house,
            clocks=Clocks(matches, deadlines),
            night=NightScorer(matches),
            practice=PracticeRecord(matches, club, deadlines),
            draft=Draft(matches),
            sensors=Sensors(club, parts.colour_pockets),
            camera=CameraMemory(deadlines, parts.has_camera),
            menu=menu,
            owner=self._owner,
            has_side_keys=parts.has_side_keys,
        )
        self._parts = parts
        self._notices = Notices(deadlines)
        self._views = ViewBuilder(self._ctx)
        self._router = Router(self._ctx, self._notices)
        self._ctx.pause.start()
        self._keep_time()

    @property
    def shown(self) -> Entry:
        """Gives the entry on the board."""
        return self._ctx.matches.as_amended(self._ctx.dialogs.shown(self._ctx.head))

    @property
    def question(self) -> Question | None:
        return open_question(self._ctx)

    @property
    def deadline(self) -> float | None:
        """Says when the view next changes with no input."""
        return self._ctx.deadlines.next

    @property
    def refusal(self) -> str:
        """Says why the last input was refused. Empty if it was not."""
        reply = self._ctx.reply
        return reply.text or "Not now" if reply.is_refused else ""

    @property
    def is_menu_open(self) -> bool:
        """Says whether the menu is open.

        It may show a pairing code, so those who only watch are not shown its pages.
        """
        return self._router.keys.is_menu_open

    @property
    def is_match_left(self) -> bool:
        """Says whether the match on the board is finished or idle, so that new names would start another."""
        return self._ctx.pause.is_match_left

    @property
    def takes_clock_key(self) -> bool:
        return self._ctx.clocks.takes_key

    @property
    def next_match(self) -> Rules:
        """Gives what the menu offers for a new match."""
        return next_match(self._ctx)

    def refusal_in_new_game(self, key: Key, number: int) -> str | None:
        """Says why the new game that this key would start, if it starts one, would refuse this break."""
        rules = game_started_by(self._ctx, key)
        return refusal(rules, start(rules), Points(number)) if rules else None

    @property
    def date(self) -> datetime | None:
        return self._ctx.club.date(self._ctx.deadlines.now)

    def view(self) -> View:
        ctx, ask, notice = self._ctx, self._ctx.dialogs.ask, self._notices.text
        view = self._views.view(ctx.dialogs.shown(ctx.head), self.question)._replace(
            faults=(*self._notices.faults, *filter(None, [ctx.house.trouble])),
            brightness=ctx.house.settings.brightness,
            qr=ask.qr if ask else (),
            notice=sentences(notice, self._router.keys.reminder),
            lesson=self._lesson,
            pattern=ask.pattern if ask else None,
            is_asleep=ctx.pause.is_idle and not notice and not (ask and ask.is_aside),
        )
        return with_camera(ctx, self.shown, view)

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
        if isinstance(event, Fault):
            self._notices.report(event)
        elif isinstance(event, Notice):
            sound = self._notices.announce(event)
        elif isinstance(event, Press):
            sound = self._press(event)
        elif isinstance(event, FromCamera):
            drops = take_report(self._ctx, event)
            sounds = [self._router.route(drop) for drop in drops if self._parts.camera_scores_pots]
            sound = next(filter(None, reversed(sounds)), None)
        elif not isinstance(event, Stop):
            sound = self._router.route(event)
        if self._ctx.pause.is_offer_taken:
            with self._ctx.reply.refusing():
                self._take_other_reading()
        self._keep_time()
        return sound if self._ctx.house.settings.sound else None

    def _press(self, press: Press) -> Sound | None:
        if self._owner.is_stray_digit(press, self._ctx.dialogs.ask):
            self._ctx.reply.refuse("The PIN was interrupted")
            return Sound.REFUSED
        if press.key.side is not None and not self.is_menu_open:
            self._score_drops_in_pause(press.at)
        self._owner.before_key(press, self.is_menu_open)
        sound = self._router.route(press)
        self._owner.after_key(self.is_menu_open)
        return sound

    def _take_other_reading(self) -> None:
        """Plays the keys and drops since the pause again, at their own times, in the other match."""
        ctx, now = self._ctx, self._ctx.deadlines.now
        news = "Carrying on" if ctx.pause.offer == "Carry on" else "A new game"
        self._router.trips.forget()
        self._play_again(ctx.pause.change_match(), now)
        ctx.reply.clear()
        ctx.reply.say(f"{news} at {score_line(*self.shown.position.scores)}")

    def _score_drops_in_pause(self, now: float) -> None:
        """Ends a pause at the start of the break that this side key has come to claim, if there was one."""
        ctx = self._ctx
        if (ctx.pause.is_idle or ctx.matches.is_closed) and (drops := ctx.sightings.take_set_aside(now)):
            ctx.deadlines.rewind(drops[0].at)
            ctx.pause.stay_awake()
            ctx.pause.end()
            self._play_again(drops, now)

    def _play_again(self, events: Sequence[Press | Drop], now: float) -> None:
        for event in events:
            self._wait_until(event.at)
            self.step(event)
        self._wait_until(now)

    def _wait_until(self, now: float) -> None:
        while (deadline := self.deadline) is not None and deadline <= now:
            self.tick(deadline)
        self._ctx.deadlines.advance(now)

    @property
    def _lesson(self) -> tuple[tuple[str, str], ...]:
        """Gives the card's lines, for whoever finds the board idle or unused and may never have seen one."""
        ctx = self._ctx
        is_unused = ctx.head.call is None and not (ctx.reply.text or ctx.reply.hint or self.question)
        # The card is for snooker matches. Billiards and practice open with a prompt of their own.
        if not ctx.has_side_keys or not (ctx.pause.is_idle or (is_unused and ctx.rules.counts_balls)):
            return ()
        is_sensed = ctx.sensors.pockets or self._parts.camera_scores_pots
        return (SENSED_LESSON, *LESSON[1:]) if is_sensed else LESSON

    def _keep_time(self) -> None:
        ctx = self._ctx
        ctx.clocks.follow()
        ctx.practice.follow()
        if ctx.clocks.is_running:
            ctx.pause.stay_awake()
        # The view shows the frame's minutes, so it must be built again when they change.
        is_running = not ctx.pause.is_idle and ctx.matches.has_match and not ctx.position.frame_over
        ctx.deadlines.set("minute", 60 - frame_seconds(ctx, ctx.head) % 60 if is_running else None)
