"""Lays out a monitor or a television like a broadcast."""

from scoreboard.model.view import View
from scoreboard.model.wording import sentences
from scoreboard.screens import words
from scoreboard.screens.cells import Cell, Scene, Words, in_step, rounds_for
from scoreboard.screens.fonts import CENTRE, RIGHT
from scoreboard.screens.fonts.fallback import Fallback
from scoreboard.screens.hdmi import clocks, lesson, plan, play, question, sides, summary
from scoreboard.screens.hdmi.palette import ALARM, BACKDROP, BAIZE, DIM, GOLD, PLATE, RAISED, SOFT, WHITE
from scoreboard.screens.hdmi.stage import GAP, LEFT_EDGE, MIDDLE, RIGHT_EDGE, Stage
from scoreboard.screens.names import shorten_teams

_HEADER = 58
"""The middle of the top line."""
_BAR = 116
_BANNER = MIDDLE - 500, _HEADER - 28, MIDDLE + 500, _HEADER + 28
"""The plate in the middle of the top line."""


class Broadcast:
    def __init__(self, size: tuple[int, int], fallback: Fallback | None) -> None:
        self._stage = Stage(size, fallback)

    def lay_out(self, view: View) -> Scene:
        stage = self._stage
        # The night and the faults share the middle of the top line, and take turns there.
        banner = [*self._faults(view), *self._night(view)]
        bottom = stage.bottom - _BAR - GAP
        if view.question and view.question.takes_digits:
            above = bottom - play.ROW - GAP
            cells = sides.cards(stage, view, above) + self._between(view, above)
            cells += play.open_number(stage, view.question.title, bottom)
            hint = words.number_hint(view.question).replace("\n", " ")
            bar = self._bar(view, sentences(view.notice, hint, view.question.keys))
            return Scene(self._header(view) + cells, in_step(bar, banner))
        if view.question:
            cells, pages = question.lay_out(stage, view, words.asked(view, view.question))
            return Scene(self._header(view) + cells, in_step(pages, banner))
        if view.sketch:
            cells = plan.lay_out(stage, view, view.sketch, bottom)
        elif words.is_teaching(view):
            above = bottom - lesson.HEIGHT - GAP
            cells = sides.cards(stage, view, above) + self._between(view, above)
            cells += lesson.lay_out(stage, view.lesson, bottom)
        elif view.frame_over:
            cells = summary.lay_out(stage, view, bottom)
        else:
            cells = play.lay_out(stage, view, bottom)
        bar = self._bar(view, words.news(view))
        return Scene(self._header(view) + cells, in_step(bar, banner), rounds_for(banner))

    def _between(self, view: View, bottom: int) -> list[Cell]:
        """Draws the result, the clocks or the ball on, between scores that have other rows below them."""
        if view.frame_over:
            return summary.verdict(self._stage, view, bottom)
        if any(words.clocks(view)):
            box = sides.BETWEEN[0], sides.NAMES_END + 6, sides.BETWEEN[1], bottom
            return clocks.lay_out(self._stage, view, box)
        return play.ball_on(self._stage, view, bottom)

    def _header(self, view: View) -> list[Cell]:
        if not words.has_score(view):
            return []
        stage, font = self._stage, self._stage.font(34)
        frame = "PRACTICE" if view.practice else words.frame(view).upper().replace("/", " OF ")
        return [
            stage.text(view.title.upper(), font, LEFT_EDGE + 4, _HEADER, GOLD),
            stage.text(f"{frame}  ·  {view.minutes} MIN", font, RIGHT_EDGE - 4, _HEADER, DIM, RIGHT),
        ]

    def _faults(self, view: View) -> list[Words]:
        if not view.faults:
            return []
        stage, font = self._stage, self._stage.font(34)
        plate = stage.plate(_BANNER, ALARM)
        return [
            Words([*plate, stage.text(line, font, MIDDLE, _HEADER, WHITE, CENTRE)], line)
            for line in words.fault_lines(view.faults, font, stage.pixels(_BANNER[2] - _BANNER[0] - 32))
        ]

    def _night(self, view: View) -> list[Words]:
        """Shows each team's frames in the top line, with its points in brackets."""
        if not (night := view.night):
            return []
        stage, font, large = self._stage, self._stage.font(34), self._stage.font(40)
        frames = f"{night.frames[0]} – {night.frames[1]}"
        away = stage.units(frames, large) // 2 + 20
        points = [f"({points} pts)" for points in night.points]
        room = _BANNER[2] - MIDDLE - away - 28 - max(stage.units(text, font) for text in points)
        a, b = shorten_teams(night.teams, font, stage.pixels(room))
        cells = [
            *stage.plate(_BANNER, BAIZE),
            stage.text(f"{points[0]} {a}", font, MIDDLE - away, _HEADER, WHITE, RIGHT),
            stage.text(frames, large, MIDDLE, _HEADER, GOLD, CENTRE),
            stage.text(f"{b} {points[1]}", font, MIDDLE + away, _HEADER, WHITE),
        ]
        return [Words(cells, a + b)]

    def _bar(self, view: View, text: str) -> list[Words]:
        """Shows the text in the bar along the bottom, two lines to a page."""
        stage = self._stage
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
