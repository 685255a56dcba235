"""The side keys, and what the other keys mean in a trip that has had one.

The player's rules are three: his button and then the balls or a number; his button and then FOUL; and
MENU 1 and then the loser's button. The rules here are many so that those work however people press.
Every key passes through `press`, and one that needs none of them goes on to `keys.py` unchanged.
"""

from collections.abc import Iterable, Sequence

from scoreboard.model.inputs import Key, Press, Source
from scoreboard.model.storage import Entry
from scoreboard.model.wording import sentences
from scoreboard.referee import drops, numbers, pots, resuming, turns
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Ask, Dialog, Dialogs, LeftUnanswered
from scoreboard.referee.keys import Keys
from scoreboard.referee.notices import Refused
from scoreboard.referee.scorer import Ruling, played
from scoreboard.referee.self_scoring import visits
from scoreboard.referee.self_scoring.trip import Claim, Run, Trip
from scoreboard.referee.standing import answer_who
from scoreboard.referee.stroke import LONG_AGO, Stroke, within
from scoreboard.referee.wording import side_name
from scoreboard.snooker import Ball, Call, Concede, Correction, First, Foul, Player, Side, Won, Word
from scoreboard.snooker.table import COLOURS

LONGEST_RUN = 100
"""More keys than the longest break has. A longer run is not a score, and is not claimed."""


class SelfScoring:
    def __init__(self, ctx: Context, dialogs: Dialogs, keys: Keys) -> None:
        self._ctx = ctx
        self._dialogs = dialogs
        self._keys = keys
        self._trip = Trip(LONG_AGO, LONG_AGO, ctx.head, None)
        self._resume: Dialog[None] | None = None

    def press(self, press: Press, was_idle: bool = False) -> None:
        ctx, ask = self._ctx, self._dialogs.ask
        if not within(self._trip.last_at, max(press.at, self._trip.last_at), ctx.limits.trip):
            self._trip = Trip(press.at, press.at, ctx.head, self._new_run(was_idle))
        if self._trip.match_id != ctx.matches.match_id:
            self._trip = self._trip._replace(player=None, before=None, claim=None)
        run = self._trip.run
        is_answer = self._answers_earlier_question(press)
        try:
            if was_idle:
                self.ask_resume([press] if press.key.side is not None else [], press.source)
            elif self._is_digit_of_refused_number(press):
                raise Refused("Key the number, then your button")
            elif press.key.side is None:
                self._other_key(press)
            elif run and run.is_a_score and not is_answer:
                self._claim_keys(run, press, press.key.side)
            elif ask and press.key in ask.keys:
                self._dialogs.send(press, press.source)
            else:
                self._side_key(press, press.key.side)
        finally:
            if press.key.side is not None or run is None or len(run.presses) >= LONGEST_RUN:
                run = None
            else:
                run = self._new_run() if is_answer else run._replace(presses=(*run.presses, press))
            self._trip = self._trip._replace(last_at=press.at, last_key=press.key, run=run)

    def interrupt(self) -> None:
        """Something other than a key has happened, so the keys before it can no longer be played again."""
        if self._trip.run:
            self._trip = self._trip._replace(run=self._new_run())
        self._trip = self._trip._replace(before=None, claim=None)

    def ask_resume(self, held: list[Press], source: Source) -> None:
        if self._resume not in self._dialogs:
            self._resume = resuming.ask_resume(self._ctx, self._dialogs, held, self._play_held)
            self._dialogs.start(self._resume, source)
        elif held:
            self._dialogs.close_above(self._resume)
            self._dialogs.send(held[0], source)

    def _new_run(self, was_idle: bool = False) -> Run:
        return Run(self._ctx.matches.match_id, self._ctx.head, self._dialogs.top, was_idle)

    def _answers_earlier_question(self, press: Press) -> bool:
        run, ask = self._trip.run, self._dialogs.ask
        if run is None or run.was_idle or self._is_digit_of_refused_number(press):
            return False
        if ask is None:
            return answer_who(self._ctx, press.key) is not None and self._ctx.head == run.head
        is_taken = press.key in ask.keys or (ask.takes_digits and numbers.digit_of(press) is not None)
        return is_taken and (ask.is_menu or self._dialogs.top is run.question)

    def _is_digit_of_refused_number(self, press: Press) -> bool:
        """A foul's question that somebody walked away from refuses BREAK, and must not take its digits."""
        run, ask = self._trip.run, self._dialogs.ask
        is_number = run is not None and run.is_a_score and run.presses[0].key is Key.BREAK
        return is_number and ask is not None and ask.is_foul and numbers.digit_of(press) is not None

    def _play_again(self, presses: Iterable[Press]) -> None:
        for press in presses:
            self._ctx.reply.clear()
            with self._ctx.reply.refusing():
                self.press(press)

    def _play_held(self, presses: list[Press]) -> None:
        """The keys that were held while the board asked whether to carry on are a trip of their own."""
        now = self._ctx.deadlines.now
        self._trip = Trip(now, now, self._ctx.head, None)
        self._play_again(press._replace(at=now) for press in presses)
        self._close_number()
        self._trip = Trip(now, now, self._ctx.head, None)

    def _close_number(self) -> None:
        if self._dialogs.ask and self._dialogs.ask.takes_digits:
            self._dialogs.close()

    # A side key does the first of these five that applies, as one entry for UNDO.

    def _claim_keys(self, run: Run, press: Press, side: Side) -> None:
        """1. It claims the keys pressed before it, as if it had come first."""
        ctx = self._ctx
        ctx.sightings.dismiss(self._dialogs.close_above(run.question))
        ctx.sightings.forget_keys(since=run.presses[0].at)
        while ctx.matches.match_id != run.match_id and ctx.scorer.undo():
            pass
        self._trip = self._trip._replace(run=None, last_key=None)
        with ctx.scorer.one_entry(run.head):
            if run.was_idle:
                self.ask_resume([press, *run.presses], press.source)
                return
            self._play_again([press._replace(at=run.presses[0].at)])
            claim = self._trip.claim
            before = (claim.at_table if claim else ctx.head).position.scores[side]
            self._play_again(run.presses)
        if ctx.position.scores[side] > before and not ctx.reply.is_refused:
            self._tell_points(side, ctx.position.scores[side] - before, ctx.reply.text)
        if len(run.presses) > 1:
            self._close_number()

    def _side_key(self, press: Press, side: Side) -> None:
        ctx, trip = self._ctx, self._trip
        is_second = trip.before is not None and trip.player is not None and trip.player.side is side
        before = ctx.head
        with ctx.scorer.one_entry(ctx.head):
            self._trip = trip._replace(before=None, claim=None)
            if is_second and trip.player is not None and len(ctx.rules.players) > len(Side):
                self._bring_partner(trip.player.partner, trip.claim, press)
            elif not self._name_offender(press, side) and not self._claim_drops(press, side):
                if self._answer_who(press, side):
                    return
                self._bring_to_table(press, side)
            ctx.scorer.claim_drops()
        self._trip = self._trip._replace(match_id=ctx.matches.match_id, before=before)

    def _name_offender(self, press: Press, side: Side) -> bool:
        """2. During a foul's questions it names the offender, or closes what somebody walked away from."""
        ctx, trip = self._ctx, self._trip
        while ask := self._dialogs.ask:
            if ask.stroke and ask.is_foul:
                pressed = ask.stroke.foul_keys
                if not pressed or (pressed[0] >= trip.began_at and trip.player is None):
                    self._move_foul(ask.stroke, press, side)
                    return True
                self._dialogs.throw(LeftUnanswered(), press.source)
            elif ask.outlasts_side_key or _is_about_a_drop(ask):
                break
            else:
                ctx.sightings.dismiss(self._dialogs.close())
            # Balls may have dropped behind the question, and they are this side key's to claim.
            drops.rule_on_waiting(ctx, self._dialogs)
        return False

    def _move_foul(self, stroke: Stroke, press: Press, side: Side) -> None:
        ctx = self._ctx
        sensed = visits.unclaimed_pots(ctx) or ([stroke.entered] if stroke.entered else [])
        claim = self._give(sensed, side)
        if claim and stroke.entered:
            stroke = stroke._replace(base=ctx.matches.entry(ctx.head.parent), entered=ctx.head)
        elif claim:
            stroke = stroke._replace(base=ctx.head)
        else:
            base = visits.bring(ctx, stroke.base, side)
            stroke = stroke if base == stroke.base else stroke._replace(base=base, entered=None)
        self._trip = self._trip._replace(player=stroke.base.position.striker, claim=None)
        self._dialogs.send(stroke, press.source)

    def _claim_drops(self, press: Press, side: Side) -> bool:
        """3. It claims what the pockets saw, and that side's visit ends."""
        ctx, ask = self._ctx, self._dialogs.ask
        if ask and _is_about_a_drop(ask) and not ask.outlasts_side_key:
            # A red dropped while a colour was on, so a new visit began with it.
            self._dialogs.close()
            earlier = visits.unclaimed_pots(ctx)
            self._enter(visits.passes_to(ctx, ctx.head, side, is_new_visit=True), press)
            return self._claim_waiting(press, side, earlier)
        if ctx.position.is_tied and ctx.sightings.wait_again(self._ended_at(), first=Ball.BLACK):
            self._call(press, First(Player(side)))
            return self._claim_waiting(press, side)
        is_too_late = ctx.position.striker is None and self._ended_at() < ctx.deadlines.now - ctx.limits.claim
        if is_too_late or not self._give(visits.unclaimed_pots(ctx), side):
            return False
        self._end_visit(press, side)
        return True

    def _answer_who(self, press: Press, side: Side) -> bool:
        """4. It says who won a tie-break, or who conceded. For who plays first, see rule 5."""
        ctx, head = self._ctx, self._ctx.head
        if head.position.level_at_time:
            self._call(press, Won(side))
            return True
        if not isinstance(head.call, Concede) or head.number <= self._trip.first_head.number:
            return False
        parent = ctx.matches.entry(head.parent)
        if self._trip.last_key in (Key.A, Key.B) or not turns.concedes_at_once(ctx.rules, parent.position):
            return False
        if head.call.side is not side:
            ctx.scorer.enter(Ruling(parent, played(ctx.rules, parent, [Concede(side)])), press.source)
        return True

    def _bring_to_table(self, press: Press, side: Side) -> None:
        """5. It brings that side to the table, and starts the next frame or a new game if need be."""
        ctx = self._ctx
        is_over = ctx.position.winner is not None
        next_frame_from = self._ended_at() + ctx.limits.claim
        news = f"Frame {ctx.position.frame + 1}" if is_over else ""
        if ctx.position.match_over:
            news = "A casual game. UNDO goes back to the night" if ctx.rules.fixture else "New game"
            ctx.scorer.begin(ctx.house.walk_up(ctx.rules))
        elif is_over:
            self._call(press, Word.NEXT_FRAME)
        elif ctx.position.is_tied:
            self._call(press, First(Player(side)))
        self._enter(visits.passes_to(ctx, ctx.head, side, is_new_visit=True), press)
        if is_over and ctx.sightings.wait_again(next_frame_from):
            self._claim_waiting(press, side)
        else:
            self._invite(news)

    def _bring_partner(self, partner: Player, claim: Claim | None, press: Press) -> None:
        ctx = self._ctx
        if claim and self._give(claim.pots, partner, claim.origin):
            self._end_visit(press, partner.side)
            return
        if isinstance(ctx.head.call, First):
            tie = ctx.matches.entry(ctx.head.parent)
            ctx.scorer.enter(Ruling(tie, played(ctx.rules, tie, [First(partner)])), press.source)
        self._enter(visits.passes_to(ctx, ctx.head, partner), press)
        self._invite()

    def _give(self, sensed: list[Entry], who: Player | Side, origin: Entry | None = None) -> Claim | None:
        ctx = self._ctx
        if not sensed:
            return None
        ctx.scorer.claim_drops()
        if claim := visits.give(ctx, origin or ctx.matches.entry(sensed[0].parent), sensed, who):
            self._trip = self._trip._replace(player=claim.at_table.position.striker, claim=claim)
        return claim

    def _claim_waiting(self, press: Press, side: Side, earlier: Sequence[Entry] = ()) -> bool:
        """The side is at the table, and the drops that wait are its pots."""
        ctx, at_table = self._ctx, self._ctx.head
        ctx.scorer.claim_drops()
        drops.rule_on_waiting(ctx, self._dialogs)
        given = ctx.scorer.since(at_table)
        claim = Claim(at_table, at_table, given, earlier) if given else None
        for pot in given:
            ctx.sightings.stop_pairing(ctx.scorer.stroke_of(pot).balls)
        self._trip = self._trip._replace(player=at_table.position.striker, claim=claim)
        self._end_visit(press, side)
        return True

    def _end_visit(self, press: Press, side: Side) -> None:
        ctx, claim = self._ctx, self._trip.claim
        if claim:
            self._tell_points(side, ctx.position.scores[side] - claim.at_table.position.scores[side])
        # A question that is still open is about this visit, which must go on until it is answered.
        if claim and not self._dialogs.ask and ctx.position.striker is self._trip.player:
            self._call(press, Word.NO_POT)

    def _ended_at(self) -> float:
        ctx = self._ctx
        return ctx.deadlines.now - ctx.matches.age(ctx.head, ctx.deadlines.now)

    def _invite(self, news: str = "") -> None:
        ctx = self._ctx
        self._trip = self._trip._replace(player=ctx.position.striker)
        invitation = f"{ctx.name(ctx.position.striker)}: the balls, BREAK or FOUL"
        ctx.reply.say(sentences(news, "" if self._dialogs.ask else invitation))

    def _tell_points(self, side: Side, points: int, more: str = "") -> None:
        player = self._trip.player
        name = side_name(self._ctx.rules, side) if player is None else self._ctx.name(player)
        self._ctx.reply.say(sentences(f"{points} to {name}", more))

    def _enter(self, entries: list[Entry], press: Press) -> None:
        if entries:
            self._ctx.scorer.enter(Ruling(self._ctx.head, entries), press.source)

    def _call(self, press: Press, call: Call) -> None:
        self._ctx.scorer.enter(self._ctx.ruling(call), press.source)

    # In a trip that has had a side key, balls, numbers and fouls are that player's.

    def _other_key(self, press: Press) -> None:
        key, trip = press.key, self._trip
        self._keys.close_number(press)
        if trip.before and (key.ball or key is Key.BREAK):
            press = self._past_proposed_foul(press)
            key = press.key
        is_stroke_key = key.ball is not None or key in (Key.BREAK, Key.FOUL, Key.NOHIT)
        if is_stroke_key or key in (Key.NEXT, Key.UNDO, Key.MENU):
            self._trip = trip._replace(before=None, claim=None)
        # Balls or a number replace the pots that the side key claimed.
        base = trip.claim.at_table if trip.claim else self._ctx.head
        if trip.player is None or self._dialogs.ask or not is_stroke_key or base.position.striker is None:
            self._keys.route(press)
        elif key.ball:
            self._dialogs.start(self._ball(trip, trip.player, base, key.ball, press.at), press.source)
        elif key is Key.BREAK:
            base = visits.bring(self._ctx, base, trip.player)
            self._dialogs.start(numbers.ask_break(self._ctx, base), press.source)
        elif trip.last_key in (Key.FOUL, Key.NOHIT) and isinstance(self._ctx.head.call, Foul):
            raise Refused("That foul is already entered")
        else:
            self._dialogs.start(self._foul(trip, trip.player, press), press.source)

    def _past_proposed_foul(self, press: Press) -> Press:
        """He has been named as an offender, but he is keying a score, so there was no foul of his."""
        ask = self._dialogs.ask
        if ask is None or ask.stroke is None or not ask.is_foul or ask.stroke.foul_keys:
            return press
        if all(seen.pocket is None for seen in ask.stroke.balls):
            self._ctx.sightings.dismiss(self._dialogs.close())
            # He came to the table only as part of that stroke, so he must be brought there again.
            player = ask.stroke.base.position.striker
            self._enter(
                [] if player is None else visits.passes_to(self._ctx, self._ctx.head, player, True), press
            )
        elif Key.NEXT in ask.keys and ask.stroke.balls[0].ball is press.key.ball:
            # That is the answer that the reds are gone.
            return press._replace(key=Key.NEXT)
        return press

    def _ball(self, trip: Trip, player: Player, base: Entry, ball: Ball, at: float) -> Dialog[None]:
        ctx = self._ctx
        if ctx.sightings.pair_key(ball, at):
            return
        red = visits.red_awaiting_colour(ctx, player.side) if trip.before and ball is not Ball.RED else None
        if red and (red.position.reds or ball is not Ball.YELLOW):
            # Some people walk up after every ball, so a colour keyed first goes on with the break.
            base = red
        elif pots.may_be_after_the_reds(base.position, ball):
            base = pots.without_reds(ctx, base, ball)
        elif ball is Ball.YELLOW and not base.position.count(ball) and visits.was_yellow_respotted(ctx):
            base = ctx.scorer.branch(base, played(ctx.rules, base, [Correction(colours=COLOURS)]))
            ctx.reply.say("The first yellow went with the last red")
        yield from pots.ball_key(ctx, base, ball, at, follows_red=trip.last_key is Key.RED)

    def _foul(self, trip: Trip, player: Player, press: Press) -> Dialog[None]:
        ctx = self._ctx
        visit_end = trip.claim.pots[-1] if trip.claim else trip.before or ctx.head
        taken_back = pots.pot_in_foul(ctx, visit_end, press.at)
        striker = taken_back.base.position.striker if taken_back else None
        if striker is None or striker.side is not player.side:
            base = visit_end if trip.claim else ctx.head
            ctx.require_play(base)
            taken_back = Stroke(visits.bring(ctx, base, player))
        elif (
            taken_back
            and trip.claim
            and len(trip.claim.pots) == 1
            and self._give([*trip.claim.earlier], player)
        ):
            # The red was no new visit after all: he potted it while he was on a colour.
            taken_back, self._trip = Stroke(ctx.head, taken_back.balls), self._trip._replace(claim=None)
        assert taken_back is not None
        return pots.foul_in(ctx, taken_back, press)


def _is_about_a_drop(ask: Ask) -> bool:
    return ask.stroke is not None and ask.stroke.balls[-1].drop is not None
