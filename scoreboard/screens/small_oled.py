"""Lays out the 128x64 OLEDs, whose pixels are on or off: two scores, and three lines below them.

These controllers take eight rows at a time, and are often on a slow bus. So each line of text keeps
to one such band, with or without the burn-in shift, and a change to it sends only that band.
"""

from functools import lru_cache
from math import ceil
from string import ascii_letters, ascii_lowercase, digits

from scoreboard.model.view import Question, View
from scoreboard.model.wording import count
from scoreboard.screens import oled, oled_lesson, oled_night, oled_question, words
from scoreboard.screens.cells import Cell, Page, Scene, as_pages, in_step, rounds_for
from scoreboard.screens.fonts import CENTRE, LEFT, RIGHT
from scoreboard.screens.fonts.bitmap import BitmapFont
from scoreboard.screens.fonts.fallback import Fallback
from scoreboard.screens.painters import prepare

WIDTH, HEIGHT = 126, 63
MIDDLE = WIDTH // 2
SCORE = 48
"""The width of a score."""
UPPER, LOWER = 39, 47
"""The tops of the visits' line and of the table's line."""
LIT = 255
LESSON_SECONDS, BOARD_SECONDS = 10.0, 5.0
"""How long each is shown, when they take turns."""
_BALL_ON_PLATE = Cell(MIDDLE - 12, 21, MIDDLE + 12, 29, LIT)


class SmallOled:
    def __init__(self, fallback: Fallback | None) -> None:
        self._small, large = BitmapFont("text-8", fallback), BitmapFont("text-10", fallback)
        tiny, figures = BitmapFont("tiny-5"), BitmapFont("score-7")
        self._kit = oled.Kit(WIDTH, tiny, self._small, large, figures, LIT, LIT, LIT, 0)
        self._wide, self._narrow = BitmapFont("score-27"), BitmapFont("score-27-narrow")
        self._news = lru_cache(64)(self._lay_out_news)
        # Any frame needs these glyphs. Reading them now spares its first keys the wait.
        prepare(self._small, f"{ascii_letters}{digits} +-:,.?▸◂❶❷❸❹❺❻❼")
        prepare(large, ascii_lowercase)
        prepare(self._wide, digits)
        prepare(figures, digits)

    def lay_out(self, view: View) -> Scene:
        kit = self._kit
        if view.is_asleep and view.lesson:
            return oled_lesson.at_rest(kit, view.lesson)
        if view.question:
            return self._open_number(view, view.question) or oled_question.lay_out(kit, view, view.question)
        board = self._board(view)
        if words.is_teaching(view):
            lesson = oled.top_line(kit, view) + oled_lesson.lines(kit, view.lesson, 11, HEIGHT)
            return Scene((), [Page(lesson, LESSON_SECONDS), *as_pages(board, BOARD_SECONDS)])
        if view.night and view.frame_over:
            return oled_night.in_turn(kit, self._wide, board, view.night)
        return board

    def _board(self, view: View) -> Scene:
        has_news = bool(view.prompt or view.notice)
        # A break's balls, or the match's totals, say more than the last entry would.
        shows_break = not has_news and not view.frame_over and bool(view.potted or view.points)
        top, pages, rounds = self._news("" if shows_break else words.news(view), view.faults, UPPER)
        cells = oled.name_plates(self._kit, view, MIDDLE - 1) + self._scores(view)
        if shows_break:
            cells += self._break(view, top)
        # The news takes the lines that it needs, and the figures have the rest.
        if top > LOWER and view.frame_over:
            cells += self._fouls(view, UPPER) + self._high_breaks(view, LOWER)
        elif top > LOWER:
            cells += self._visits(view) if view.visits or shows_break else self._break(view, UPPER)
            cells += self._table(view, LOWER)
        elif top > UPPER and view.frame_over:
            cells += self._high_breaks(view, UPPER)
        elif top > UPPER:
            shows_visits = view.visits and view.snookers == 0 and not view.practice
            cells += self._visits(view) if shows_visits else self._table(view, UPPER)
        return Scene(cells, pages, None if view.offer else rounds)

    def _open_number(self, view: View, question: Question) -> Scene | None:
        """Lays out a number that is being keyed, below the full scores. Any other question gives `None`."""
        title = words.wrap_evenly(question.title, self._small, WIDTH - 2)
        if not question.takes_digits or len(title) + bool(view.faults) > 2:
            return None
        told = "\n".join(filter(None, (view.notice, words.number_hint(question), question.keys)))
        _, pages, _ = self._news(told, view.faults, UPPER + 8 * len(title))
        cells = oled.name_plates(self._kit, view, MIDDLE - 1) + self._scores(view)
        return Scene(cells + oled.lit_lines(self._kit, title, self._small, UPPER), pages)

    def _lay_out_news(
        self, text: str, faults: tuple[str, ...], highest: int
    ) -> tuple[int, list[Page], int | None]:
        """Returns the top of the news, which is never above `highest`, then its pages and their rounds."""
        lines = words.wrap_evenly(text, self._small, WIDTH) or [""]
        bottom = HEIGHT - 8 if faults else HEIGHT
        # Pages of like length may leave a line free for the visits.
        page_count = ceil(len(lines) / ((bottom - highest) // 8))
        top = bottom - 8 * ceil(len(lines) / page_count)
        pages = oled.text_pages(self._kit, lines, self._small, top, bottom, LIT)
        bar = oled.fault_pages(self._kit, faults, bottom)
        return top, in_step(pages, bar), rounds_for(bar)

    def _visits(self, view: View) -> list[Cell]:
        return oled.visits(self._kit, view, SCORE, MIDDLE - 6, UPPER)

    def _scores(self, view: View) -> list[Cell]:
        a, b = view.scores
        length = words.score_length(view)
        font = self._wide if length < 3 else self._narrow if length == 3 else self._kit.figures
        # One clock takes the lead's place, and a second the frames'.
        frame, shot = words.clocks(view)
        upper = frame if frame and shot else f"{view.frames[0]}-{view.frames[1]}"
        lower = shot or frame or (f"+{abs(a - b)}" if a != b else "")
        if view.practice:
            upper, lower = "try", str(max(view.practice.attempts, 1))
        on = words.ball_on(view)
        return [
            font.place(str(a), SCORE // 2, 11, LIT, CENTRE),
            font.place(str(b), WIDTH - SCORE // 2, 11, LIT, CENTRE),
            self._small.place(upper, MIDDLE, 21 if view.practice else 11, LIT, CENTRE),
            *((_BALL_ON_PLATE, self._small.place(on, MIDDLE, 21, 0, CENTRE)) if on else ()),
            (self._kit.figures if shot else self._small).place(lower, MIDDLE, 31, LIT, CENTRE),
        ]

    def _break(self, view: View, top: int) -> list[Cell]:
        headline = self._small.place(words.headline(view), 0, top, LIT)
        if view.potted:
            return [
                headline,
                *oled.break_balls(self._kit, view.potted, max(45, headline.right + 2), WIDTH, top, LEFT),
            ]
        if view.in_hand:
            return [headline, self._small.place("Cue ball in hand", WIDTH, top, LIT, RIGHT)]
        if view.points:
            total = self._small.place(words.total(view), WIDTH, top, LIT, RIGHT)
            return [headline, total] if total.left > headline.right + 3 else [total]
        return [headline]

    def _table(self, view: View, top: int) -> list[Cell]:
        font = self._small
        if not view.counted:
            return [font.place(words.footing(view), MIDDLE, top, LIT, CENTRE)]
        return [
            font.place(count(view.reds, "red"), 0, top, LIT),
            font.place(f"{view.remaining} left", WIDTH, top, LIT, RIGHT),
            font.place(words.snookers(view), MIDDLE - 2, top, LIT, CENTRE),
        ]

    def _high_breaks(self, view: View, top: int) -> list[Cell]:
        if view.points:
            return self._pair("total", view.points, top)
        return self._pair("high break", view.results[-1].high_breaks, top) if view.results else []

    def _fouls(self, view: View, top: int) -> list[Cell]:
        return self._pair("fouls", view.results[-1].fouls, top) if view.results else []

    def _pair(self, label: str, pair: tuple[int, int], top: int) -> list[Cell]:
        placed = ((str(pair[0]), SCORE // 2), (label, MIDDLE), (str(pair[1]), WIDTH - SCORE // 2))
        return [self._small.place(text, x, top, LIT, CENTRE) for text, x in placed]
