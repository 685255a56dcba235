"""Lays out the SSD1322's 256x64 pixels in sixteen greys: a score at each end, and the table between."""

from functools import lru_cache
from string import ascii_lowercase, digits

from scoreboard.model.view import Question, View
from scoreboard.model.wording import count, sentences
from scoreboard.screens import oled, oled_lesson, oled_night, oled_question, words
from scoreboard.screens.cells import Cell, Page, Scene, in_step, rounds_for
from scoreboard.screens.fonts import CENTRE, RIGHT
from scoreboard.screens.fonts.bitmap import BitmapFont
from scoreboard.screens.fonts.fallback import Fallback
from scoreboard.snooker import Side

WIDTH, HEIGHT = 254, 63
MIDDLE = WIDTH // 2
SCORE = 68
"""The width of a score."""
INNER_LEFT, INNER_RIGHT = SCORE + 5, WIDTH - SCORE - 5
BRIGHT, SOFT, DIM, PLATE = 0xFF, 0xBB, 0x99, 0x44
BALLS_TOP, MINUTES_TOP = 23, 42
"""The tops of the lines that give way to a fault, in play and after the frame."""
NEWS_TOP, VISITS_TOP = 53, 55
_LEAST_VISITS = 50
"""With less width than this, a side's visits would read as part of the news beside them."""


class WideOled:
    def __init__(self, fallback: Fallback | None) -> None:
        self._small, self._large = BitmapFont("text-8", fallback), BitmapFont("text-10", fallback)
        tiny, figures = BitmapFont("tiny-5"), BitmapFont("score-7")
        self._kit = oled.Kit(WIDTH, tiny, self._small, self._large, figures, BRIGHT, DIM, PLATE, BRIGHT)
        self._tall, self._narrow = BitmapFont("score-40"), BitmapFont("score-40-narrow")
        self._short = BitmapFont("score-25")
        self._news = lru_cache(64)(self._lay_out_news)

    def lay_out(self, view: View) -> Scene:
        kit = self._kit
        if view.is_asleep and view.lesson:
            return oled_lesson.at_rest(kit, view.lesson)
        if view.question:
            return self._open_number(view, view.question) or oled_question.lay_out(kit, view, view.question)
        if words.is_teaching(view):
            return self._lesson(view)
        if view.night and view.frame_over:
            return oled_night.in_turn(kit, self._short, self._board(view), view.night)
        return self._board(view)

    def _board(self, view: View) -> Scene:
        kit = self._kit
        ink = BRIGHT if view.prompt or view.notice else DIM
        is_brief, spare, pages, rounds = self._news(words.news(view), view.faults, ink, view.frame_over)
        cells = oled.name_plates(kit, view, 100) + self._frames(view)
        if is_brief:
            cells += self._tall_scores(view)
            cells += oled.visits(kit, view, SCORE, spare, VISITS_TOP) if spare >= _LEAST_VISITS else []
        else:
            cells += self._scores(view, self._short)
        if view.frame_over:
            cells += self._summary(view, is_brief)
        elif is_brief:
            cells += self._break(view) + self._table(view, 34, 43)
        else:
            cells += [*self._headline(view, 11), *self._table(view, 21, 29)]
        return Scene(cells, pages, None if view.offer else rounds)

    def _open_number(self, view: View, question: Question) -> Scene | None:
        """Lays out a number that is being keyed, between the full scores. Any other question gives `None`."""
        kit, room = self._kit, INNER_RIGHT - INNER_LEFT
        title = words.wrap_evenly(question.title, self._large, room - 2)
        if not question.takes_digits or len(title) > 2:
            return None
        clocks = self._small.place(oled.clocks(view), MIDDLE, 1, BRIGHT, CENTRE)
        cells = [*oled.name_plates(kit, view, 90), clocks, *self._tall_scores(view)]
        cells += oled.lit_lines(kit, title, self._large, 13, INNER_LEFT)
        hint = words.wrap(words.number_hint(question), self._small, room)
        keys = words.wrap_evenly(sentences(view.notice, question.keys), self._small, WIDTH)
        pages = in_step(
            oled.text_pages(kit, hint, self._small, 14 + 10 * len(title), 52, BRIGHT),
            oled.text_pages(kit, keys, self._small, NEWS_TOP, HEIGHT, DIM)
            + oled.fault_pages(kit, view.faults, VISITS_TOP),
        )
        return Scene(cells, pages)

    def _lesson(self, view: View) -> Scene:
        kit = self._kit
        # The frame that follows needs these glyphs. Reading them now spares its first keys the wait.
        self._large.glyphs(ascii_lowercase)
        self._tall.glyphs(digits)
        cells = oled.top_line(kit, view) + oled_lesson.lines(kit, view.lesson, 12, 42)
        bottom = HEIGHT - 8 if view.faults else HEIGHT
        lines = words.wrap_evenly(words.news(view), self._small, WIDTH) or [""]
        bar = oled.fault_pages(kit, view.faults, bottom)
        return Scene(cells, in_step(oled.text_pages(kit, lines, self._small, 45, bottom, DIM), bar))

    def _lay_out_news(
        self, text: str, faults: tuple[str, ...], ink: int, is_over: bool
    ) -> tuple[bool, int, list[Page], int | None]:
        """Returns whether the news is one line, the width that it leaves each side, its pages and rounds."""
        is_brief = len(words.wrap(text, self._small, WIDTH)) < 2
        if is_brief:
            top, bottom = NEWS_TOP, HEIGHT
            bar = oled.fault_pages(self._kit, faults, MINUTES_TOP if is_over else BALLS_TOP, INNER_LEFT)
            # Large type must stay between the scores, because the visits lie under them.
            is_roomy = self._large.width(text) <= INNER_RIGHT - INNER_LEFT
        else:
            top, bottom = 39, HEIGHT - 8 if faults else HEIGHT
            bar = oled.fault_pages(self._kit, faults, bottom)
            is_roomy = len(words.wrap(text, self._large, WIDTH)) * self._large.height <= bottom - top
        font = self._large if is_roomy else self._small
        lines = words.wrap_evenly(text, font, WIDTH) or [""]
        spare = min((WIDTH - font.width(lines[0])) // 2 - 7, SCORE)
        pages = in_step(oled.text_pages(self._kit, lines, font, top, bottom, ink), bar)
        return is_brief, spare, pages, rounds_for(bar)

    def _frames(self, view: View) -> list[Cell]:
        if view.practice:
            return []
        between = self._small.place(f"({view.best_of})" if view.best_of else "-", MIDDLE, 1, DIM, CENTRE)
        figures = self._kit.figures
        return [
            figures.place(str(view.frames[0]), between.left - 2, 1, BRIGHT, RIGHT),
            between,
            figures.place(str(view.frames[1]), between.right + 2, 1, BRIGHT),
        ]

    def _tall_scores(self, view: View) -> list[Cell]:
        return self._scores(view, self._tall if words.score_length(view) < 3 else self._narrow)

    def _scores(self, view: View, font: BitmapFont) -> list[Cell]:
        cells = []
        for side, x in ((Side.A, SCORE // 2), (Side.B, WIDTH - SCORE // 2)):
            score = str(view.scores[side])
            ink = SOFT if words.in_focus(view) is side.other else BRIGHT
            cells.append((font if len(score) < 4 else self._kit.figures).place(score, x, 12, ink, CENTRE))
        return cells

    def _break(self, view: View) -> list[Cell]:
        if view.faults:
            return self._headline(view, 12)
        if not view.potted:
            usual = words.total(view) or ("" if view.numbered_break and not view.practice else view.title)
            usual = words.wrap(usual, self._small, INNER_RIGHT - INNER_LEFT)[0] if usual else ""
            below = "Cue ball in hand" if view.in_hand else usual
            return [*self._headline(view, 12), self._small.place(below, MIDDLE, BALLS_TOP, DIM, CENTRE)]
        return [
            *self._headline(view, 12),
            *oled.break_balls(self._kit, view.potted, INNER_LEFT, INNER_RIGHT, BALLS_TOP, CENTRE),
        ]

    def _headline(self, view: View, top: int) -> list[Cell]:
        """Places the break or the foul, between any clocks."""
        frame, shot = words.clocks(view)
        cells = [self._small.place(frame, INNER_LEFT - 2, top + 1, BRIGHT)] if frame else []
        if shot:
            cells.append(self._kit.figures.place(shot, INNER_RIGHT + 2, top + 1, BRIGHT, RIGHT))
        if view.headline and not view.potted:
            plate = Cell(MIDDLE - 24, top, MIDDLE + 24, top + 10, BRIGHT)
            return [*cells, plate, self._large.place(view.headline, MIDDLE, top, 0, CENTRE)]
        text = words.headline(view)
        font = self._small if cells and self._large.width(text) > 48 else self._large
        return [*cells, font.place(text, MIDDLE, top + (10 - font.height) // 2, BRIGHT, CENTRE)]

    def _table(self, view: View, first: int, second: int) -> list[Cell]:
        font = self._small
        on = f"{view.on} on".upper() if view.on and view.striker is not None else ""
        lead = abs(view.scores[0] - view.scores[1])
        need = words.snookers(view)
        left = f"{view.remaining} left"
        lower = f"+{lead}, {need}" if need else f"Lead {lead}" if lead else "Level"
        if view.practice:
            return [font.place(words.footing(view), MIDDLE, (first + second) // 2, BRIGHT, CENTRE)]
        if not view.counted:
            return [
                font.place(on, INNER_LEFT, first, BRIGHT),
                font.place(lower, INNER_RIGHT if on else MIDDLE, first, DIM, RIGHT if on else CENTRE),
                font.place(words.footing(view), MIDDLE, second, DIM, CENTRE),
            ]
        return [
            font.place(on, INNER_LEFT, first, BRIGHT),
            font.place(count(view.reds, "red"), INNER_RIGHT, first, DIM, RIGHT),
            font.place(lower, INNER_LEFT, second, BRIGHT if need else DIM),
            font.place(left, INNER_RIGHT, second, DIM, RIGHT),
        ]

    def _summary(self, view: View, is_brief: bool) -> list[Cell]:
        winner = words.in_focus(view)
        if winner is None:
            title = "Match drawn" if view.match_over else f"{words.frame(view)} level"
        else:
            won = "Match won" if view.match_over else f"{words.frame(view)} won"
            title = f"◂ {won}" if winner is Side.A else f"{won} ▸"
        cells = [self._large.place(title, MIDDLE, 12 if is_brief else 11, BRIGHT, CENTRE)]
        for result in view.results[-1:]:
            top, pitch = (24, 9) if is_brief else (21, 8)
            second = ("total", view.points) if view.points else ("fouls", result.fouls)
            for label, (a, b) in (("high break", result.high_breaks), second):
                cells += [
                    self._small.place(str(a), INNER_LEFT + 20, top, BRIGHT, RIGHT),
                    self._small.place(label, MIDDLE, top, DIM, CENTRE),
                    self._small.place(str(b), INNER_RIGHT - 20, top, BRIGHT),
                ]
                top += pitch
            if is_brief and not view.faults:
                cells.append(self._small.place(f"{result.minutes} min", MIDDLE, MINUTES_TOP, DIM, CENTRE))
        return cells
