"""The one way in for inputs.

Every input travels forward. `routing.py` sends it to the open question or, with none, to the dialog for
its meaning: through `self_scoring/rules.py` and `keys.py` for a key, and through `drops.py` for a drop.
A dialog ends in a ruling, `scorer.py` enters that in the journal, and `view_builder.py` words the result.

The referee reads no clock: time arrives with each input, and `deadline` says when it next needs a `tick`.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from scoreboard.config.settings import Limits
from scoreboard.model.inputs import Fault, Input, Notice, Stop
from scoreboard.model.storage import Club, Entry, Matches, Phones
from scoreboard.model.view import Question, Sound, View
from scoreboard.model.wording import sentences
from scoreboard.referee.clocks import Clocks
from scoreboard.referee.context import Context
from scoreboard.referee.deadlines import Deadlines
from scoreboard.referee.dialog import Dialogs
from scoreboard.referee.draft import Draft
from scoreboard.referee.house_rules import HouseRules
from scoreboard.referee.nights import NightScore
from scoreboard.referee.notices import Notices, Reply
from scoreboard.referee.scorer import Scorer
from scoreboard.referee.sensing.sensors import Sensors
from scoreboard.referee.sightings import Sightings
from scoreboard.referee.standing import open_question
from scoreboard.referee.view_builder import ViewBuilder, frame_seconds
from scoreboard.referee.wording import LESSON, SENSED_LESSON

if TYPE_CHECKING:
    from scoreboard.referee.routing import Router

PREPARE_SECONDS = 0.5
"""This long after the start the rest of the code is loaded, so that the first key does not wait for it."""


class Parts(NamedTuple):
    """What this board has, of the parts that a board may lack."""

    has_side_keys: bool = True
    colour_pockets: Sequence[int] = ()
    phones: Phones | None = None


class Referee:
    def __init__(self, matches: Matches, club: Club, limits: Limits, parts: Parts, now: float) -> None:
        deadlines = Deadlines(now)
        sightings = Sightings(matches, limits, deadlines)
        scorer = Scorer(matches, sightings, deadlines)
        owners = (Reply(), HouseRules(club), Clocks(matches, deadlines), NightScore(matches), Draft(matches))
        ctx = Context(matches, club, limits, deadlines, sightings, scorer, *owners, parts.has_side_keys)
        self._ctx = ctx
        self._notices = Notices(deadlines)
        self._sensors = Sensors(club, parts.colour_pockets)
        self._dialogs = Dialogs(scorer)
        self._phones = parts.phones
        self._router: Router | None = None
        self._views = ViewBuilder(ctx)
        ctx.stay_awake()
        if matches.question or sightings.waiting:
            # A power cut left a question open, and the first picture must show it.
            self._load_router()
        deadlines.set("prepare", PREPARE_SECONDS, self._prepare)
        self._keep_time()

    @property
    def shown(self) -> Entry:
        """The entry on the board. While a foul is in question, its stroke's pots are taken back."""
        return self._dialogs.foul.base if self._dialogs.foul else self._ctx.head

    @property
    def question(self) -> Question | None:
        return open_question(self._ctx, self._dialogs)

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
        """The menu may show a sightings code, so those who only watch are not shown its pages."""
        return self._router is not None and self._router.keys.is_menu_open

    def view(self) -> View:
        ask, notice = self._dialogs.ask, self._notices.text
        return self._views.view(self.shown, self.question)._replace(
            faults=(*self._notices.faults, *filter(None, [self._ctx.house.trouble])),
            brightness=self._ctx.house.settings.brightness,
            qr=ask.qr if ask else (),
            notice=sentences(
                notice, "New roster: press MENU" if self._router and self._router.keys.roster else ""
            ),
            lesson=self._lesson,
            pattern=ask.pattern if ask else None,
            is_asleep=self._ctx.is_idle and not notice and not (ask and ask.is_aside),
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
        if isinstance(event, Fault):
            self._notices.report(event)
        elif isinstance(event, Notice):
            sound = self._notices.announce(event)
        elif not isinstance(event, Stop):
            sound = self._load_router().route(event)
        self._keep_time()
        return sound if self._ctx.house.settings.sound else None

    @property
    def _lesson(self) -> tuple[tuple[str, str], ...]:
        """Whoever finds the board idle or unused may never have seen one."""
        is_unused = self._ctx.head.call is None and not self._ctx.reply.text and not self.question
        if not self._ctx.has_side_keys or not (self._ctx.is_idle or is_unused):
            return ()
        return (SENSED_LESSON, *LESSON[1:]) if self._sensors.pockets else LESSON

    def _load_router(self) -> "Router":
        """The rules for keys and drops are much of the code, and the first picture does not need them."""
        if self._router is None:
            from scoreboard.referee.routing import Router

            self._router = Router(self._ctx, self._dialogs, self._notices, self._sensors, self._phones)
        return self._router

    def _prepare(self) -> None:
        self._load_router()

    def _keep_time(self) -> None:
        ctx = self._ctx
        ctx.clocks.follow()
        if ctx.clocks.is_running:
            ctx.stay_awake()
        # The view shows the frame's minutes, so it must be built again when they change.
        is_running = not self._ctx.is_idle and ctx.matches.has_match and ctx.position.winner is None
        ctx.deadlines.set("minute", 60 - frame_seconds(ctx, ctx.head) % 60 if is_running else None)
