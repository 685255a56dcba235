"""The view of the desk: the position in figures, and the words around it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from scoreboard.referee import wording
from scoreboard.referee.desk import Desk
from scoreboard.snooker import Foul, Side, remaining, snookers
from scoreboard.storage import Entry
from scoreboard.view import FrameResult, View

ENTRIES_SHOWN = 6
RESULTS_SHOWN = 5


class Viewer:
    """Views of one match. Each is on the way from key to pixel, so it reuses the past of the one before."""

    def __init__(self, desk: Desk) -> None:
        self.rules = rules = desk.rules
        self._desk = desk
        a, b = (tuple(rules.name(player) for player in rules.players if player.side is side) for side in Side)
        self._names = (a, b)
        self._entries: tuple[int, tuple[str, ...]] = (0, ())
        self._results: tuple[int, tuple[FrameResult, ...]] = (0, ())

    def view(self, entry: Entry) -> View:
        """The view at `entry`, with no question open."""
        desk, rules, position = self._desk, self.rules, entry.position
        foul = entry.call if isinstance(entry.call, Foul) else None
        return View(
            title=wording.game_title(rules),
            best_of=rules.best_of,
            frame=position.frame,
            minutes=int(frame_seconds(desk, entry) // 60),
            names=self._names,
            scores=position.scores,
            frames=position.frames,
            high_breaks=position.high_breaks,
            striker=None if position.striker is None else position.striker.side,
            partner=(position.striker or 0) // 2,
            potted=position.potted,
            on=position.on,
            free_ball=position.free_ball,
            in_hand=position.in_hand,
            reds=position.reds,
            remaining=remaining(rules, position),
            snookers=snookers(rules, position),
            winner=position.winner,
            match_winner=position.match_winner,
            results=self._results_at(entry),
            entries=self._entries_at(entry),
            prompt=self._prompt(entry),
            tone="refused" if desk.is_refused else "foul" if foul else "plain",
            headline=f"{'MISS' if foul.miss else 'FOUL'} {foul.value}" if foul and not desk.reply else "",
        )

    def _prompt(self, entry: Entry) -> str:
        desk, position = self._desk, entry.position
        prompt = wording.prompt(self.rules, entry, desk.colours_lost(entry))
        if not desk.reply:
            return prompt
        # After a foul the choices stay in sight, since a refused key was probably meant for one of them.
        is_needed = position.offender is not None if desk.is_refused else not position.at_break
        return wording.sentences(desk.reply, prompt * is_needed)

    def _entries_at(self, entry: Entry) -> tuple[str, ...]:
        number, texts = self._entries
        if entry.number == number:
            return texts
        if entry.call is not None and entry.parent == number:
            texts = (*texts[1 - ENTRIES_SHOWN :], wording.entry_text(self.rules, entry))
        else:
            texts = ()
            # If the card fails, the past is left out and play goes on.
            with suppress(OSError):
                for past in islice(self._desk.history(entry), ENTRIES_SHOWN):
                    texts = (wording.entry_text(self.rules, past), *texts)
        self._entries = (entry.number, texts)
        return texts

    def _results_at(self, entry: Entry) -> tuple[FrameResult, ...]:
        last = entry.tally.last_frame if entry.position.winner is None else entry.number
        if last != self._results[0]:
            results: list[FrameResult] = []
            with suppress(OSError):
                results += islice(self._finished_frames(last), RESULTS_SHOWN)
            self._results = (last, tuple(reversed(results)))
        return self._results[1]

    def _finished_frames(self, last: int) -> Iterator[FrameResult]:
        """Latest first, from the entry that ended it."""
        while last:
            entry = self._desk.book.entry(last)
            position, tally = entry.position, entry.tally
            if position.winner is not None:
                minutes = int(frame_seconds(self._desk, entry) // 60)
                yield FrameResult(
                    position.frame, position.scores, position.winner, tally.high_breaks, tally.fouls, minutes
                )
            last = tally.last_frame


def frame_seconds(desk: Desk, entry: Entry) -> float:
    until = desk.book.elapsed(desk.now) if entry.position.winner is None else entry.elapsed
    return round(until - entry.tally.racked_at, 1)
