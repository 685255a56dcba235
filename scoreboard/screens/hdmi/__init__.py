"""A monitor or a television, laid out like a broadcast."""

from scoreboard.screens import words
from scoreboard.screens.cells import Cell, Scene, Words, in_step, rounds_for
from scoreboard.screens.fonts import CENTRE, RIGHT
from scoreboard.screens.fonts.fallback import Fallback
from scoreboard.screens.hdmi import lesson, play, question, sides, summary
from scoreboard.screens.hdmi.palette import ALARM, BACKDROP, DIM, GOLD, PLATE, RAISED, SOFT, WHITE
from scoreboard.screens.hdmi.stage import GAP, LEFT_EDGE, MIDDLE, RIGHT_EDGE, Stage
from scoreboard.view import View

_HEADER = 58
"""The middle of the top line."""
_BAR = 116
_FAULTS = 1000
"""The width of the faults' plate."""


class Broadcast:
    def __init__(self, size: tuple[int, int], fallback: Fallback | None) -> None:
        self._stage = Stage(size, fallback)

    def lay_out(self, view: View) -> Scene:
        stage = self._stage
        faults = self._faults(view)
        if view.question:
            cells, pages = question.lay_out(stage, view, words.asked(view, view.question))
            return Scene(self._header(view) + cells, in_step(pages, faults))
        bottom = stage.bottom - _BAR - GAP
        if words.is_teaching(view):
            above = bottom - lesson.HEIGHT - GAP
            middle = play.ball_on if view.winner is None else summary.verdict
            cells = sides.cards(stage, view, above) + middle(stage, view, above)
            cells += lesson.lay_out(stage, view.lesson, bottom)
        elif view.winner is None:
            cells = play.lay_out(stage, view, bottom)
        else:
            cells = summary.lay_out(stage, view, bottom)
        return Scene(self._header(view) + cells, in_step(self._bar(view), faults), rounds_for(faults))

    def _header(self, view: View) -> list[Cell]:
        if not words.has_score(view):
            return []
        stage, font = self._stage, self._stage.font(34)
        return [
            stage.text(view.title.upper(), font, LEFT_EDGE + 4, _HEADER, GOLD),
            stage.text(
                f"FRAME {view.frame}  ·  {view.minutes} MIN", font, RIGHT_EDGE - 4, _HEADER, DIM, RIGHT
            ),
        ]

    def _faults(self, view: View) -> list[Words]:
        if not view.faults:
            return []
        stage, font = self._stage, self._stage.font(34)
        plate = stage.plate((MIDDLE - _FAULTS // 2, _HEADER - 28, MIDDLE + _FAULTS // 2, _HEADER + 28), ALARM)
        return [
            Words([*plate, stage.text(line, font, MIDDLE, _HEADER, WHITE, CENTRE)], line)
            for line in words.fault_lines(view.faults, font, stage.pixels(_FAULTS - 32))
        ]

    def _bar(self, view: View) -> list[Words]:
        """The prompt, along the bottom."""
        stage = self._stage
        text = words.news(view)
        room = RIGHT_EDGE - LEFT_EDGE - 48
        font = stage.fit(text, (60, 48, 40), room) if "\n" not in text else stage.font(40)
        back, ink = (GOLD, BACKDROP) if view.tone == "refused" else (PLATE, SOFT)
        if view.tone != "refused" and (view.prompt or view.notice):
            back, ink = RAISED, WHITE
        plate = stage.plate((LEFT_EDGE, stage.bottom - _BAR, RIGHT_EDGE, stage.bottom), back)
        pages = []
        for lines in words.batches(words.wrap_evenly(text, font, stage.pixels(room)) or [""], 2):
            y = stage.bottom - _BAR // 2 - 27 * (len(lines) - 1)
            cells = [
                stage.text(line, font, MIDDLE, y + 54 * row, ink, CENTRE) for row, line in enumerate(lines)
            ]
            pages.append(Words(plate + cells, " ".join(lines)))
        return pages
