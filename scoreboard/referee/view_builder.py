"""Builds the view: the position in figures, and the words around it."""

from contextlib import suppress
from functools import lru_cache
from itertools import islice

from scoreboard.model.storage import Entry
from scoreboard.model.view import FrameResult, Night, Question, ShownVisit, View
from scoreboard.model.wording import sentences
from scoreboard.referee import wording
from scoreboard.referee.context import Context
from scoreboard.referee.visits import Visit
from scoreboard.snooker import Foul, Points, Position, Rules, Side, Word, remaining, snookers

ENTRIES_SHOWN = 6
RESULTS_SHOWN = 5
NEW_FRAME_GAP = 180
"""On an uncounted table, this many seconds with no key may mean that the balls were racked again."""
OFFER_HINTS = {"Carry on": "Same game as before? MENU 5", "New game": "New players? MENU 5"}


class ViewBuilder:
    """Builds each view. That happens between a key and its pixels, so it reuses the view before."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._open(ctx.rules)

    def _open(self, rules: Rules) -> None:
        self.rules = rules
        a, b = (tuple(rules.name(player) for player in rules.players if player.side is side) for side in Side)
        self._names = (a, b)
        # An entry never changes, so what is said about it can be kept until the match does.
        self._texts: dict[int, str] = {}
        self._shown: dict[Visit, ShownVisit] = {}
        self._results_to = lru_cache(1)(self._finished_frames)

    def view(self, played: Entry, question: Question | None) -> View:
        entry = self._ctx.matches.as_amended(played)
        ctx, rules, position, reply = self._ctx, self._ctx.rules, entry.position, self._ctx.reply
        # Each match has a `Rules` object of its own, even a rematch.
        if rules is not self.rules:
            self._open(rules)
        if question:
            told = sentences(reply.text, reply.hint)
            question = question._replace(keys=sentences(told, question.keys), reply=reply.text)
        prompt, news = self._prompt(entry)
        foul = entry.call if isinstance(entry.call, Foul) else None
        entries, results = self._past(played, entry)
        view = View(
            title=wording.game_title(rules),
            best_of=rules.best_of,
            frame=position.frame,
            minutes=int(frame_seconds(ctx, entry) // 60),
            names=self._names,
            scores=position.scores,
            frames=position.frames,
            high_breaks=position.high_breaks,
            striker=None if position.striker is None else position.striker.side,
            partner=(position.striker or 0) // 2,
            potted=position.potted,
            on=position.on if position.counted or position.on_colour else None,
            free_ball=position.free_ball,
            in_hand=position.in_hand,
            reds=position.reds if position.counted else 0,
            remaining=remaining(rules, position) if position.counted else 0,
            snookers=_snookers(rules, position),
            frame_over=position.frame_over,
            winner=position.winner,
            match_winner=position.match_winner,
            results=results,
            entries=entries,
            prompt=prompt,
            news=news,
            visits=self._visits(played if position.frame == played.position.frame else entry),
            offer=ctx.pause.offer or "",
            tone="refused" if reply.is_refused else "foul" if foul else "plain",
            headline=wording.headline(foul) if foul and not reply.text and not question else "",
            question=question,
            counted=position.counted,
            play_all=rules.play_all,
            points=position.points if rules.aggregate else None,
            match_over=position.match_over,
            shot_clock=ctx.clocks.shot,
            frame_clock=ctx.clocks.frame,
            clocks_paused=ctx.clocks.is_paused,
            night=self._night(played),
            numbered_break=self._numbered_break(entry),
            is_snooker=rules.is_snooker,
            unit=rules.unit,
            target=rules.target,
        )
        return ctx.practice.shown_in(view, position) if rules.practice else view

    def _prompt(self, entry: Entry) -> tuple[str, str]:
        """Returns the prompt for the wall, and the same without the wall's keys."""
        ctx, reply, position = self._ctx, self._ctx.reply, entry.position
        lost_colours = ctx.scorer.stroke_of(entry).colours() if ctx.scorer.knows_balls_of(entry) else []
        news, hint = wording.prompt(self.rules, entry, lost_colours, ctx.has_side_keys)
        if ctx.matches.is_closed and not position.frame_over:
            # The keys that it names would be refused.
            hint = ""
        # After a foul the choices stay in sight, since a refused key was probably meant for one of them.
        is_needed = position.offender is not None if reply.is_refused else not position.at_break
        parts = [wording.Prompt(reply.text, reply.hint)]
        if is_needed or not (reply.text or reply.hint):
            parts += [wording.Prompt(news, hint), wording.Prompt("", self._clock_hint(entry))]
        if ctx.clocks.is_shot_late:
            # A warning or a choice still holds, but a reminder would only push the score aside.
            still_holds = position.offender is not None or position.misses or reply.is_refused
            parts = [wording.Prompt("Out of time", "FOUL, or play on"), *(parts if still_holds else ())]
        parts.append(wording.Prompt("", self._other_reading(entry)))
        return sentences(*(text for part in parts for text in part)), sentences(
            *(part.news for part in parts)
        )

    def _other_reading(self, entry: Entry) -> str:
        """Says how to tell the board that these keys belong to another game, or to another frame."""
        ctx = self._ctx
        if ctx.pause.offer and not ctx.pause.is_idle:
            return OFFER_HINTS[ctx.pause.offer]
        if entry.position.counted or not self.rules.counts_balls:
            return ""
        with suppress(OSError):
            if len(visits := ctx.visits.up_to(entry)) > 1 and visits[-1].entries[-1] == entry.number:
                first = ctx.matches.entry(visits[-1].entries[0])
                before = next(filter(_was_keyed, islice(ctx.scorer.history(first), 1, None)), first)
                if not before.position.counted and first.elapsed - before.elapsed >= NEW_FRAME_GAP:
                    return "A new frame? MENU 2, 1, 5"
        return ""

    def _visits(self, entry: Entry) -> tuple[ShownVisit, ...]:
        with suppress(OSError):
            visits = self._ctx.visits.up_to(entry)
            self._shown = {visit: self._shown.get(visit) or self._show(visit) for visit in visits}
            return tuple(self._shown.values())
        return ()

    def _show(self, visit: Visit) -> ShownVisit:
        text, label = wording.visit_text(self.rules, visit), wording.visit_label(self.rules, visit)
        return ShownVisit(visit.scored_by, visit.points, visit.is_foul, text, label, visit.entries[-1])

    def _clock_hint(self, entry: Entry) -> str:
        clocks, has_key = self._ctx.clocks, self._ctx.has_side_keys
        if clocks.is_paused:
            return f"Clocks paused. {'CLOCK' if has_key else 'The menu'} starts them"
        if entry.call is None and clocks.exist and not clocks.is_running:
            return f"{'CLOCK or the' if has_key else 'The'} first stroke starts the clock"
        return ""

    def _night(self, entry: Entry) -> Night | None:
        with suppress(OSError):
            return self._ctx.night.at(entry)
        return None

    def _numbered_break(self, entry: Entry) -> int:
        if not isinstance(entry.call, Points):
            return 0
        return self._ctx.matches.entry(entry.parent).position.break_points + entry.call.value

    def _past(self, played: Entry, entry: Entry) -> tuple[tuple[str, ...], tuple[FrameResult, ...]]:
        """Words the last few entries as they were played, and the last few frames as amended.

        If the card fails they are left out, and play goes on.
        """
        try:
            self._texts = {
                past.number: self._texts.get(past.number) or wording.entry_text(self.rules, past)
                for past in islice(filter(_was_keyed, self._ctx.scorer.history(played)), ENTRIES_SHOWN)
            }
            last_frame = entry.number if entry.position.frame_over else entry.tally.last_frame
            return tuple(reversed(self._texts.values())), self._results_to(last_frame)
        except OSError:
            return (), ()

    def _finished_frames(self, last: int) -> tuple[FrameResult, ...]:
        """Lists the latest frames, oldest first, up to the one that the entry `last` ended."""
        results: list[FrameResult] = []
        while last and len(results) < RESULTS_SHOWN:
            entry = self._ctx.matches.as_amended(self._ctx.matches.entry(last))
            end, (last, _, high_breaks, fouls) = entry.position, entry.tally
            if end.frame_over:
                minutes = int(frame_seconds(self._ctx, entry) // 60)
                results.insert(0, FrameResult(end.frame, end.scores, end.winner, high_breaks, fouls, minutes))
        return tuple(results)


def _was_keyed(entry: Entry) -> bool:
    return not entry.is_inferred and entry.call is not Word.UNCOUNTED


def _snookers(rules: Rules, position: Position) -> int | None:
    """Counts the snookers. On aggregate every point counts, so nobody is told that he can claim the frame."""
    needed = snookers(rules, position) if position.counted else 0
    return 0 if needed is None and rules.aggregate else needed


def frame_seconds(ctx: Context, entry: Entry) -> float:
    if entry.call is None or entry.call is Word.NEXT_FRAME:
        return 0
    until = entry.elapsed if entry.position.frame_over else ctx.matches.elapsed(ctx.deadlines.now)
    return round(until - entry.tally.began_at, 1)
