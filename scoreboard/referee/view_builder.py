"""Builds the view: the position in figures, and the words around it."""

from contextlib import suppress
from functools import lru_cache
from itertools import islice

from scoreboard.model.storage import Entry
from scoreboard.model.view import FrameResult, Night, Question, View
from scoreboard.model.wording import sentences
from scoreboard.referee import wording
from scoreboard.referee.context import Context
from scoreboard.snooker import Foul, Points, Position, Rules, Side, Word, remaining, snookers

ENTRIES_SHOWN = 6
RESULTS_SHOWN = 5


class ViewBuilder:
    """A view is built between each key and its pixels, so it reuses the past of the one before."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._open(ctx.rules)

    def _open(self, rules: Rules) -> None:
        self.rules = rules
        a, b = (tuple(rules.name(player) for player in rules.players if player.side is side) for side in Side)
        self._names = (a, b)
        # An entry never changes, so what is said about it can be kept until the match does.
        self._texts: dict[int, str] = {}
        self._results_to = lru_cache(1)(self._finished_frames)

    def view(self, entry: Entry, question: Question | None) -> View:
        ctx, rules, position, reply = self._ctx, self._ctx.rules, entry.position, self._ctx.reply
        # Each match has a `Rules` object of its own, even a rematch.
        if rules is not self.rules:
            self._open(rules)
        if question and reply.text:
            question = question._replace(keys=f"{reply.text}. {question.keys}")
        foul = entry.call if isinstance(entry.call, Foul) else None
        entries, results = self._past(entry)
        return View(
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
            winner=position.winner,
            match_winner=position.match_winner,
            results=results,
            entries=entries,
            prompt=self._prompt(entry),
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
            night=self._night(entry),
            numbered_break=self._numbered_break(entry),
        )

    def _prompt(self, entry: Entry) -> str:
        scorer, reply, position = self._ctx.scorer, self._ctx.reply, entry.position
        lost_colours = scorer.stroke_of(entry).colours() if scorer.knows_balls_of(entry) else []
        prompt = wording.prompt(self.rules, entry, lost_colours, self._ctx.has_side_keys)
        prompt = sentences(prompt, self._clock_hint(entry))
        # After a foul the choices stay in sight, since a refused key was probably meant for one of them.
        is_needed = position.offender is not None if reply.is_refused else not position.at_break
        prompt = sentences(reply.text, prompt) if is_needed or not reply.text else reply.text
        if not self._ctx.clocks.is_shot_late:
            return prompt
        # A warning or a choice still holds, but a reminder would only push the score aside.
        still_holds = position.offender is not None or position.misses or reply.is_refused
        return sentences("Out of time. FOUL, or play on", prompt if still_holds else "")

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

    def _past(self, entry: Entry) -> tuple[tuple[str, ...], tuple[FrameResult, ...]]:
        """The last few entries and frames. If the card fails they are left out, and play goes on."""
        try:
            self._texts = {
                past.number: self._texts.get(past.number) or wording.entry_text(self.rules, past)
                for past in islice(self._ctx.scorer.history(entry), ENTRIES_SHOWN)
            }
            last_frame = entry.tally.last_frame if entry.position.winner is None else entry.number
            return tuple(reversed(self._texts.values())), self._results_to(last_frame)
        except OSError:
            return (), ()

    def _finished_frames(self, last: int) -> tuple[FrameResult, ...]:
        """Oldest first, up to the frame that the entry `last` ended."""
        results: list[FrameResult] = []
        while last and len(results) < RESULTS_SHOWN:
            entry = self._ctx.matches.entry(last)
            end, (last, _, high_breaks, fouls) = entry.position, entry.tally
            if end.winner is not None:
                minutes = int(frame_seconds(self._ctx, entry) // 60)
                results.insert(0, FrameResult(end.frame, end.scores, end.winner, high_breaks, fouls, minutes))
        return tuple(results)


def _snookers(rules: Rules, position: Position) -> int | None:
    """On aggregate every point counts, so nobody is told that he can claim the frame."""
    needed = snookers(rules, position) if position.counted else 0
    return 0 if needed is None and rules.aggregate else needed


def frame_seconds(ctx: Context, entry: Entry) -> float:
    if entry.call is None or entry.call is Word.NEXT_FRAME:
        return 0
    until = ctx.matches.elapsed(ctx.deadlines.now) if entry.position.winner is None else entry.elapsed
    return round(until - entry.tally.began_at, 1)
