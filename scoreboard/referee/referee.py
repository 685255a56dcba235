"""The one doorway for inputs. It sends each to the open question or to the rule for it, and keeps the time.

The referee reads no clock: time arrives with each input, and `deadline` says when it next needs a `tick`.
"""

from collections.abc import Callable, Sequence

from scoreboard.config.settings import Limits
from scoreboard.inputs import Correct, Drop, Fault, Input, Key, NewMatch, Notice, Press, RosterOffer
from scoreboard.member import Member
from scoreboard.referee import drops, pots, turns
from scoreboard.referee.desk import Desk
from scoreboard.referee.dialog import Dialog, Dialogs, Refused, TimedOut
from scoreboard.referee.fouls import amending
from scoreboard.referee.fouls.replacing import replace_balls
from scoreboard.referee.notices import Bulletin
from scoreboard.referee.sensing.sensors import Eyes
from scoreboard.referee.stroke import LONG_AGO, Sighting, within
from scoreboard.referee.view_builder import Viewer, frame_seconds
from scoreboard.snooker import First, Word
from scoreboard.storage import Book, Club, Entry
from scoreboard.view import Question, Sound, View

LATE_REPORT = 2.0
"""A report older than this was held up by a fault, so the position may have moved on."""
INSTANT = 1e-6


class Referee:
    def __init__(self, book: Book, club: Club, limits: Limits, pockets: Sequence[int], now: float) -> None:
        """`pockets` are those that can be calibrated."""
        self._desk = desk = Desk(book, club, limits, now)
        self._pockets = pockets
        self._bulletin = Bulletin()
        self._eyes = Eyes(club)
        self._dialogs = Dialogs()
        self._viewer = Viewer(desk)
        self._roster: tuple[Member, ...] | None = None
        self._last_press: Press | None = None
        self._input_at = self._asked_at = now
        for number, pocket in book.unsettled.items():
            desk.waiting.append(drop := Sighting(None, LONG_AGO, pocket, number))
            drop.is_late = True
        self._rule_on_drops()

    @property
    def shown(self) -> Entry:
        """The entry on the board. While a foul is in question, its stroke's pots are taken back."""
        ask = self._dialogs.ask
        return ask.foul.base if ask and ask.foul else self._desk.book.head

    @property
    def question(self) -> Question | None:
        if self._dialogs.ask:
            return self._dialogs.ask.question
        position = self._desk.position
        return turns.first_question(self._desk, position) if position.is_tied else None

    @property
    def deadline(self) -> float | None:
        """When the view next changes with no input."""
        desk = self._desk
        times = [self._bulletin.deadline, self._timeout]
        if not self._is_idle:
            times.append(self._input_at + desk.limits.idle)
            if desk.book.has_match and desk.position.winner is None:
                times.append(desk.now + 60 - frame_seconds(desk, desk.book.head) % 60)
        return min((time for time in times if time is not None), default=None)

    def view(self) -> View:
        desk, question = self._desk, self.question
        if self._viewer.rules is not desk.rules:
            # Each match has rules of its own, even a rematch.
            self._viewer = Viewer(desk)
        view = self._viewer.view(self.shown)
        if question and desk.reply:
            question = question._replace(keys=f"{desk.reply}. {question.keys}")
        waits = "New roster: press MENU" if self._roster is not None else ""
        notice = self._bulletin.notice
        return view._replace(
            question=question,
            headline="" if question else view.headline,
            faults=self._bulletin.faults,
            notice=". ".join(filter(None, (notice, waits))),
            pattern=self._dialogs.ask.pattern if self._dialogs.ask else None,
            is_asleep=self._is_idle and not notice and not self._dialogs.is_asking("roster"),
        )

    def tick(self, now: float) -> Sound | None:
        """Lets time pass, with no input."""
        desk = self._desk
        desk.now = max(desk.now, now)
        self._bulletin.tick(desk.now + INSTANT)
        if self._timeout is None or self._timeout > desk.now + INSTANT:
            return None
        head = desk.book.head
        sound = self._respond(lambda: self._dialogs.send(TimedOut()))
        return sound if self.question or desk.book.head is not head else None

    def step(self, event: Input) -> Sound | None:
        """Rules on one input. A `Correct` that is illegal raises `IllegalError`."""
        desk = self._desk
        desk.now = max(desk.now, event.at)
        match event:
            case Press():
                return self._press(event)
            case Drop():
                return self._drop(event)
            case Fault():
                self._bulletin.report(event)
            case Notice():
                return self._bulletin.announce(event)
            case RosterOffer():
                return self._offer(event.members)
            case NewMatch() | Correct():
                self._follow_script(event)
        return None

    @property
    def _timeout(self) -> float | None:
        ask = self._dialogs.ask
        return self._asked_at + ask.timeout if ask and ask.timeout else None

    @property
    def _is_idle(self) -> bool:
        return self._desk.now + INSTANT >= self._input_at + self._desk.limits.idle

    def _respond(self, act: Callable[[], None]) -> Sound:
        """Does what an input calls for, then rules on the drops that were waiting for it."""
        desk, before = self._desk, self.question
        desk.reply, desk.is_refused = "", False
        with desk.refusing():
            act()
        self._rule_on_drops()
        after = self.question
        if desk.is_refused:
            return Sound.REFUSED
        is_same = before and after and before.name == after.name and after.name not in ("ball", "foul")
        return Sound.QUESTION if after and not is_same else Sound.ACCEPTED

    def _press(self, press: Press) -> Sound | None:
        desk, last, key = self._desk, self._last_press, press.key
        if last and last.key is key and within(last.at, press.at, desk.limits.double_press):
            return None
        self._last_press = press
        self._asked_at = desk.now
        desk.source = "key"
        # A roster is confirmed by whoever brought it, and that says nothing about the match.
        if not self._dialogs.is_asking("roster"):
            was_idle, self._input_at = self._is_idle, desk.now
            if not desk.book.has_match:
                desk.begin(desk.rules)
            elif was_idle:
                return self._respond(self._wake)
        if key is Key.NOHIT and desk.rules.miss == "off" and not self._dialogs.is_asking("menu"):
            key = Key.FOUL
        return self._respond(lambda: self._answer(key))

    def _wake(self) -> None:
        def resume() -> Dialog[None]:
            if (yield from turns.ask_resume(self._desk)):
                self._dialogs.clear()
                self._desk.begin(turns.walk_up(self._desk.rules))

        if not self._dialogs.is_asking("resume"):
            self._dialogs.start(resume())

    def _answer(self, key: Key) -> None:
        desk, ask = self._desk, self._dialogs.ask
        is_tied = not ask and desk.position.is_tied
        if ask and (key in ask.keys or key is Key.UNDO):
            self._dialogs.send(key)
        elif is_tied and key.value <= len(desk.rules.players):
            desk.call(First(desk.rules.players[key.value - 1]))
        elif key.ball and drops.pair_key(desk, key.ball):
            pass
        elif ask or (is_tied and not self._outlasts_tie(key)):
            raise Refused(f"Not {key.name} now")
        else:
            self._play(key)

    def _outlasts_tie(self, key: Key) -> bool:
        return key is Key.UNDO or (key in (Key.FOUL, Key.NOHIT) and pots.sensed_pot(self._desk) is not None)

    def _play(self, key: Key) -> None:
        desk = self._desk
        match key:
            case Key.NEXT:
                turns.next_key(desk)
            case Key.FOUL | Key.NOHIT:
                self._dialogs.start(pots.foul_key(desk, key))
            case Key.REDOFF:
                amending.red_off(desk)
            case Key.FREE:
                desk.call(Word.LIFT if desk.rules.has_lift else Word.FREE)
            case Key.AGAIN:
                desk.call(Word.AGAIN)
            case Key.REPLACE:
                self._dialogs.start(replace_balls(desk))
            case Key.UNDO:
                turns.undo(desk)
            case Key.MENU:
                self._open_menu()
            case _:
                assert key.ball is not None
                self._dialogs.start(pots.ball_key(desk, key.ball))

    def _open_menu(self) -> None:
        # The menu is the bulk of the referee's code, and the first picture should not wait for it.
        from scoreboard.referee.menu import club, main

        roster, self._roster = self._roster, None
        if roster is None:
            self._dialogs.start(main.menu(self._desk, self._pockets, self._eyes))
        else:
            self._dialogs.start(club.confirm_roster(self._desk, roster))

    def _offer(self, members: tuple[Member, ...]) -> Sound | None:
        """In mid-frame the offer waits for MENU, or the next red would answer it."""
        self._roster = members
        position = self._desk.position
        if self.question or not (self._is_idle or position.at_break or position.winner is not None):
            return None
        self._asked_at = self._desk.now
        return self._respond(self._open_menu)

    def _drop(self, drop: Drop) -> Sound | None:
        desk, ask = self._desk, self._dialogs.ask
        if not desk.book.has_match:
            desk.reply = "Press any key to start, and the pockets will score"
            return None
        ball = self._eyes.name(drop)
        self._bulletin.report(Fault(drop.at, "calibration", self._eyes.trouble))
        seen = Sighting(ball, drop.at - drop.age, drop.pocket, desk.book.note(drop, ball))
        if self._is_idle:
            desk.settle([seen], "ignored")
            return None
        self._input_at = desk.now
        desk.source = "pocket"
        if ask and ask.takes_drops:
            desk.settle([seen], "test")
            self._asked_at = desk.now
            return self._respond(lambda: self._dialogs.send(drop))
        if drops.pair_drop(desk, seen):
            return None
        seen.is_late = drop.age > LATE_REPORT or seen.at < desk.keyed_at
        desk.sightings.append(seen)
        desk.waiting.append(seen)
        head = desk.book.head
        sound = self._respond(lambda: None)
        if seen in desk.waiting:
            return Sound.QUESTION
        return None if sound is Sound.ACCEPTED and desk.book.head is head else sound

    def _rule_on_drops(self) -> None:
        desk = self._desk
        while desk.waiting and not self._dialogs.ask:
            desk.source = "pocket"
            with desk.refusing():
                self._dialogs.start(drops.rule_drop(desk, desk.waiting.popleft()))
        for seen in list(desk.waiting):
            stroke = self._dialogs.ask.foul if self._dialogs.ask else None
            if stroke and seen.ball is not None and not seen.is_late and stroke.takes(seen, desk.limits):
                desk.waiting.remove(seen)
                self._dialogs.send(seen)

    def _follow_script(self, event: NewMatch | Correct) -> None:
        desk = self._desk
        desk.reply, desk.is_refused, desk.source = "", False, "script"
        self._input_at = desk.now
        if isinstance(event, NewMatch):
            desk.begin(event.rules)
        else:
            if not desk.book.has_match:
                desk.begin(desk.rules)
            desk.call(event.correction)
        self._dialogs.clear()
        self._rule_on_drops()
