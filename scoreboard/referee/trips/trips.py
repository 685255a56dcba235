"""Follows each place's trip, and gives the keys after a side key to the player who pressed it.

Every key passes through `Trips.press`. One in a trip with no side key goes on to `keys.py` unchanged.
"""

from collections.abc import Iterable
from dataclasses import replace

from scoreboard.model.inputs import Key, Press
from scoreboard.model.storage import Entry
from scoreboard.referee import drops, numbers, pots
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialog
from scoreboard.referee.keys import KeyHandler
from scoreboard.referee.notices import Refused
from scoreboard.referee.position_questions import answer_who
from scoreboard.referee.scorer import Ruling, passes_to, played
from scoreboard.referee.stroke import Stroke, within
from scoreboard.referee.trips import claims, side_key
from scoreboard.referee.trips.trip import FOUL_KEYS, Run, Trip
from scoreboard.snooker import Ball, Correction, Foul, Player, Side
from scoreboard.snooker.table import COLOURS

LONGEST_RUN = 100
"""More keys than the longest break has. A longer run is not a score, and is not claimed."""


class Trips:
    def __init__(self, ctx: Context, keys: KeyHandler) -> None:
        self._ctx = ctx
        self._keys = keys
        self._trips: dict[str, Trip] = {}
        """The trip that is going on at each place."""
        self._last_place = ""

    def press(self, press: Press) -> None:
        ctx = self._ctx
        trip = self._trip_of(press)
        run, is_answer = trip.run, self._answers_earlier_question(trip, press)
        ctx.scorer.is_side_named = trip.player is not None
        try:
            if self._is_digit_of_refused_number(trip, press):
                raise Refused("A foul is in question", "Key the number, then your button")
            if press.key.side is None:
                self._other_key(trip, press)
            else:
                self._side_key(trip, press, press.key.side)
        finally:
            if press.key.side is not None or run is None or len(run.presses) >= LONGEST_RUN:
                trip.run = None
            else:
                trip.run = self._new_run() if is_answer else run._replace(presses=(*run.presses, press))
            trip.note_key(press, ctx.head)

    def interrupt(self) -> None:
        """Stops any side key from taking back what came before, because something else has happened."""
        for trip in self._trips.values():
            trip.run = trip.run and self._new_run()
            trip.let_side_key_stand()

    def forget(self) -> None:
        self._trips.clear()

    def _trip_of(self, press: Press) -> Trip:
        ctx, place = self._ctx, press.place
        self._trips = {
            its_place: trip
            for its_place, trip in self._trips.items()
            if within(trip.last_at, max(press.at, trip.last_at), ctx.limits.trip)
        }
        if place != self._last_place:
            self._change_place(press)
        if (trip := self._trips.get(place)) is None:
            if ctx.dialogs.ask and ctx.dialogs.ask.is_full and numbers.digit_of(press) is not None:
                # This cannot be a slow digit, so it is the next player's key.
                ctx.dialogs.close()
            trip = self._trips[place] = Trip(
                press.at, ctx.matches.match_id, ctx.head, ctx.head, self._new_run()
            )
            ask = ctx.dialogs.ask
            trip.found_number_open = ask is not None and ask.is_break and bool(ask.question.number)
        if trip.match_id != ctx.matches.match_id:
            trip.match_id, trip.player, trip.run = ctx.matches.match_id, None, None
            trip.let_side_key_stand()
        return trip

    def _change_place(self, press: Press) -> None:
        """Closes another person's number, and gives the table back to the player who is at this place."""
        ctx, trip = self._ctx, self._trips.get(press.place)
        self._last_place = press.place
        if ctx.dialogs.ask and ctx.dialogs.ask.is_break:
            ctx.dialogs.close()
        self.interrupt()
        if trip is None or trip.player is None or trip.match_id != ctx.matches.match_id or ctx.dialogs.ask:
            return
        striker = trip.last_head.position.striker
        if striker is None or ctx.position.striker is None or not press.key.ball:
            return
        since = ctx.scorer.since(trip.last_head)
        if since and since[0].parent == trip.last_head.number and all(entry.is_inferred for entry in since):
            ctx.scorer.go_back_to(trip.last_head)
        else:
            self._pass_to(striker, press)

    def _new_run(self) -> Run:
        return Run(self._ctx.head, self._ctx.dialogs.top)

    def _answers_earlier_question(self, trip: Trip, press: Press) -> bool:
        """Tells whether the key answers the menu, or a question that was open before the run began."""
        run, ask = trip.run, self._ctx.dialogs.ask
        if run is None or self._is_digit_of_refused_number(trip, press):
            return False
        if ask is None:
            return answer_who(self._ctx, press.key) is not None and self._ctx.head == run.head
        if ask.is_break and trip.found_number_open:
            # These may be slow digits or the next player's balls. His side key would settle it.
            return False
        is_taken = ask.takes(press.key, numbers.digit_of(press))
        return is_taken and (ask.is_menu or self._ctx.dialogs.top is run.question)

    def _is_digit_of_refused_number(self, trip: Trip, press: Press) -> bool:
        """Spots a digit after an earlier foul's question refused BREAK, which is not that foul's value."""
        run, ask = trip.run, self._ctx.dialogs.ask
        is_number = run is not None and run.is_a_score and run.presses[0].key is Key.BREAK
        is_earlier_foul = run is not None and ask is not None and ask.is_foul and run.question is not None
        return is_number and is_earlier_foul and numbers.digit_of(press) is not None

    def _play_again(self, presses: Iterable[Press]) -> None:
        for press in presses:
            self._ctx.reply.clear()
            with self._ctx.reply.refusing():
                self.press(press)

    def _side_key(self, trip: Trip, press: Press, side: Side) -> None:
        ctx, before = self._ctx, self._ctx.head
        key = side_key.SideKey(ctx, trip, press, side, self._play_again)
        is_answer, is_second = side_key.is_an_answer(key), side_key.is_second_in_doubles(key)
        replays_keys = side_key.follows_keyed_score(key) or (is_second and trip.claimed_run is not None)
        if not is_second:
            trip.let_side_key_stand()
        with ctx.scorer.one_entry():
            side_key.act(key)
        if not is_answer:
            ctx.scorer.claim_drops(side)
            trip.match_id = ctx.matches.match_id
            trip.before = trip.before if replays_keys else before

    def _other_key(self, trip: Trip, press: Press) -> None:
        ctx = self._ctx
        self._keys.close_number(press)
        if trip.before and (press.key.ball or press.key is Key.BREAK):
            if ctx.dialogs.foul and any(seen.owner is not None for seen in drops.held_up(ctx)):
                raise Refused("The pockets have your break. First give the foul before it", "Press FOUL")
            press = self._past_proposed_foul(press)
        key, so_far = press.key, replace(trip)
        is_stroke_key = key.ball is not None or key in (Key.BREAK, *FOUL_KEYS)
        if is_stroke_key or key in (Key.NEXT, Key.UNDO, Key.MENU):
            trip.let_side_key_stand()
        # Balls or a number replace the pots that the side key claimed.
        base = so_far.claim.at_table if so_far.claim else ctx.head
        if trip.player is None or ctx.dialogs.ask or not is_stroke_key or base.position.striker is None:
            self._keys.route(press)
        elif key.ball:
            ctx.dialogs.start(self._ball(so_far, trip.player, base, key.ball, press.at), press.source)
        elif key is Key.BREAK:
            base = ctx.scorer.bring(base, trip.player)
            ctx.dialogs.start(numbers.ask_break(ctx, base, is_named=True), press.source)
        elif trip.last_key in FOUL_KEYS and isinstance(ctx.head.call, Foul):
            raise Refused("That foul is already entered")
        else:
            stroke = self._foul_stroke(so_far, trip.player, press)
            ctx.dialogs.start(pots.foul_in(ctx, stroke, press), press.source)

    def _past_proposed_foul(self, press: Press) -> Press:
        """Drops a foul that his side key took for his, since he has gone on to key a score."""
        ctx, ask = self._ctx, self._ctx.dialogs.ask
        if ask is None or ask.stroke is None or not ask.is_foul or ask.stroke.foul_keys:
            return press
        if all(seen.pocket is None for seen in ask.stroke.balls):
            ctx.sightings.dismiss(ctx.dialogs.close())
            # He came to the table only as part of that stroke, so he must be brought there again.
            if (player := ask.stroke.base.position.striker) is not None:
                self._pass_to(player, press)
        elif Key.NEXT in ask.keys and ask.stroke.balls[0].ball is press.key.ball:
            # That is the answer that the reds are gone.
            return press._replace(key=Key.NEXT)
        return press

    def _pass_to(self, player: Player, press: Press) -> None:
        ctx = self._ctx
        if passes := passes_to(ctx.rules, ctx.head, player, is_new_visit=True):
            ctx.scorer.enter(Ruling(ctx.head, passes), press.source)

    def _ball(self, trip: Trip, player: Player, base: Entry, ball: Ball, at: float) -> Dialog[None]:
        ctx = self._ctx
        if ctx.sightings.pair_key(ball, at):
            return
        red = claims.red_awaiting_colour(ctx, player.side) if trip.before and ball is not Ball.RED else None
        is_off = base.position.counted and not base.position.count(ball)
        if red and (red.position.reds or ball is not Ball.YELLOW):
            # Some people walk up after every ball, so a colour keyed first goes on with the break.
            base = red
        elif pots.may_be_after_the_reds(base.position, ball):
            base = pots.without_reds(ctx, base, ball)
        elif ball is Ball.YELLOW and is_off and claims.was_yellow_respotted(ctx):
            base = ctx.scorer.branch(base, played(ctx.rules, base, [Correction(colours=COLOURS)]))
            ctx.reply.say("The first yellow went with the last red")
        yield from pots.ball_key(ctx, base, ball, at, follows_red=trip.last_key is Key.RED)

    def _foul_stroke(self, trip: Trip, player: Player, press: Press) -> Stroke:
        """Finds the stroke that his FOUL is about: his pot of a moment ago, or else a new one."""
        ctx, claim = self._ctx, trip.claim
        visit_end = claim.pots[-1] if claim else trip.before or ctx.head
        pot = pots.pot_in_foul(ctx, visit_end, press.at)
        striker = pot.base.position.striker if pot else None
        if pot is None or striker is None or striker.side is not player.side:
            base = visit_end if claim else ctx.head
            ctx.require_play(base)
            return Stroke(ctx.scorer.bring(base, player))
        if claim and len(claim.pots) == 1 and claims.give(ctx, [*claim.earlier], player):
            # FOUL after one claimed red means that the red was the foul, so the pots before it were his too.
            return Stroke(ctx.head, pot.balls)
        return pot
