"""Lays out the 64x16 LED matrix. Two scores fill it, and shrink to the top half while words pass below.

A fault may last all evening, so its name passes between the scores and leaves them their height.
"""

from scoreboard.model.view import Question, View
from scoreboard.model.wording import score_line
from scoreboard.screens import words
from scoreboard.screens.cells import Cell, Page, Scene, reading_time
from scoreboard.screens.fonts import CENTRE, RIGHT
from scoreboard.screens.fonts.bitmap import BitmapFont
from scoreboard.screens.fonts.fallback import Fallback
from scoreboard.snooker import Side

WIDTH, HEIGHT = 64, 16
MIDDLE = WIDTH // 2
SCORE = 23
"""The width of a score."""
LIT = 255
STEP_SECONDS = 0.025
"""Scrolling moves one pixel a step."""
FAULT_STEP_SECONDS = 0.06
"""Only a few letters of a fault show at once, so it moves more slowly."""
IDLE_SCORE_SECONDS = 10.0
"""How long an idle board shows its scores between two readings of the lesson."""
REMINDER_SECONDS = 20.0
"""How long the full scores stand between two showings of a reminder."""
PRACTICE_SECONDS = 6.0
"""In practice the reminder is of today's figures, which are wanted more often."""
BLINK_SECONDS = 0.6
_LINE = WIDTH - 2
_GAP = WIDTH - 2 * SCORE - 2
"""The room between the scores."""


class Matrix:
    def __init__(self, fallback: Fallback | None) -> None:
        self._text, self._tiny = BitmapFont("text-8", fallback), BitmapFont("tiny-5")
        self._wide, self._narrow = BitmapFont("score-14"), BitmapFont("score-14-narrow")
        self._half = BitmapFont("score-7")

    def lay_out(self, view: View) -> Scene:
        if view.question:
            return self._asking(view, view.question)
        score = Page([*self._full_score(view), *self._below_ball_on(view)], 3.0)
        if view.is_asleep and view.lesson:
            return Scene((), [Page(score.cells, IDLE_SCORE_SECONDS), *self._lesson(view)], turns_asleep=True)
        faults = [score, *self._faults(view)] if view.faults else []
        news = self._news(view)
        if words.is_teaching(view):
            return Scene((), [score, *self._lesson(view), *news, *faults])
        if view.frame_over and (view.night or view.points):
            return Scene((), [*news, score, *self._totals(view), *(faults or [score])], rest=len(news))
        reminders = [*(news if view.offer else ()), *self._footing(view)]
        between = PRACTICE_SECONDS if view.practice else REMINDER_SECONDS
        lasting = [*faults, Page(score.cells, between), *reminders] if reminders else faults
        if not news:
            return Scene((), lasting) if lasting else Scene(score.cells)
        # The news comes first, because the next key may replace it. In a break it passes only once.
        return Scene((), [*news, score], 1 if view.potted else 2, len(news), lasting)

    def _asking(self, view: View, question: Question) -> Scene:
        # Before a break's first digit, and after a refusal, there are words that must be read.
        if question.name == "break" and question.number and view.tone != "refused":
            return self._open_break(view, question.number)
        above = self._above(view, question) if words.has_score(view) else []
        return Scene(above, self._question(view, words.asked(view, question), 1 if above else 2))

    def _open_break(self, view: View, number: str) -> Scene:
        """Shows a break that is being keyed between the full scores, over a blinking cursor."""
        font = self._half if self._half.width(number) <= _GAP else self._tiny
        cells = [
            *self._large_scores(view),
            self._tiny.place("! ! !" if view.faults else "BRK", MIDDLE, 0, LIT, CENTRE),
            font.place(number, MIDDLE, 6, LIT, CENTRE),
        ]
        cursor = Cell(MIDDLE - 6, HEIGHT - 2, MIDDLE + 6, HEIGHT, LIT)
        return Scene(cells, [Page([cursor], BLINK_SECONDS), Page([], BLINK_SECONDS)])

    def _footing(self, view: View) -> list[Page]:
        """Gives an uncounted table's line, such as how to end the frame, a few words at a time."""
        if view.counted or view.frame_over:
            return []
        half = self._half_score(view)
        # The matrix has no names, so in practice it must say what the right-hand score is.
        to_beat = f"{view.names[Side.B][0]} {view.scores[Side.B]}\n" if view.practice else ""
        return [
            page for line in self._wrap(to_beat + words.footing(view)) for page in self._scroll(half, line)
        ]

    def _news(self, view: View) -> list[Page]:
        half = self._half_score(view)
        pages = self._scroll(half, " · ".join(filter(None, (view.prompt, view.notice))))
        if view.headline and view.tone != "refused":
            return [Page([*half, self._half.place(view.headline, MIDDLE, 9, LIT, CENTRE)], 2.0), *pages]
        return pages

    def _totals(self, view: View) -> list[Page]:
        told = [words.total(view)] if view.points else []
        if night := view.night:
            frames = ", ".join(f"{team} {won}" for team, won in zip(night.teams, night.frames, strict=True))
            told.append(f"{frames}. Points {score_line(*night.points)}")
        return self._scroll(self._half_score(view), " · ".join(told))

    def _lesson(self, view: View) -> list[Page]:
        """Shows each of the card's lines on the whole panel, two rows at a time."""
        pages = []
        for event, keys in view.lesson:
            after = "\n" if self._text.width(f"{event}?") <= WIDTH else " "
            for lines in words.batches(words.wrap(f"{event}?{after}{keys}", self._text, WIDTH), 2):
                cells = [self._text.place(line, 0, 8 * row, LIT) for row, line in enumerate(lines)]
                pages.append(Page(cells, reading_time(" ".join(lines), 1.0)))
        return pages

    def _large_scores(self, view: View) -> list[Cell]:
        length = words.score_length(view)
        font = self._wide if length < 3 else self._narrow if length == 3 else self._tiny
        return [
            font.place(str(view.scores[0]), SCORE // 2, 0, LIT, CENTRE),
            font.place(str(view.scores[1]), WIDTH - 1 - SCORE // 2, 0, LIT, CENTRE),
        ]

    def _full_score(self, view: View) -> list[Cell]:
        focus = words.in_focus(view)
        label = "TRY" if view.practice else words.ball_on(view)
        middle = self._shot_clock(view) or self._tiny.place(label, MIDDLE, 1, LIT, CENTRE)
        cells = [*self._large_scores(view), middle]
        if focus is not None:
            # In doubles, half of the line tells which partner is on.
            share = 1 if view.frame_over else len(view.names[focus])
            left = (WIDTH - SCORE) * focus + (SCORE - SCORE // share) * view.partner
            cells.append(Cell(left, HEIGHT - 1, left + SCORE // share, HEIGHT, LIT))
        return cells

    def _shot_clock(self, view: View) -> Cell | None:
        """Places the shot clock, or the sign for a pause, where the ball on would be."""
        if view.striker is None:
            return None
        frame, shot = words.clocks(view)
        text = shot or (words.PAUSE if frame and view.clocks_paused else "")
        font = self._half if self._half.width(text) <= _GAP else self._tiny
        return font.place(text, MIDDLE, (7 - font.height) // 2, LIT, CENTRE) if text else None

    def _below_ball_on(self, view: View) -> list[Cell]:
        if clock := words.clocks(view)[0].lstrip(words.PAUSE):
            minutes = clock.partition(":")[0]
            return [self._tiny.place(clock if len(minutes) < 3 else minutes, MIDDLE, 8, LIT, CENTRE)]
        frames = str(max(view.practice.attempts, 1)) if view.practice else "{}-{}".format(*view.frames)
        below = "! ! !" if view.faults else "FREE" if view.free_ball else frames
        fits = self._tiny.width(below) <= _GAP
        return [self._tiny.place(below, MIDDLE, 8, LIT, CENTRE)] if fits else []

    def _faults(self, view: View) -> list[Page]:
        """Scrolls the faults' names through the gap between the scores, and blacks them out beyond it."""
        text, left, right = " · ".join(view.faults), SCORE + 1, WIDTH - SCORE - 1
        over = [Cell(0, 8, left, HEIGHT, 0), Cell(right, 8, WIDTH, HEIGHT, 0), *self._full_score(view)]
        return [
            Page([self._text.place(text, x, 8, LIT), *over], FAULT_STEP_SECONDS)
            for x in range(right - 1, left - self._text.width(text), -1)
        ]

    def _above(self, view: View, question: Question) -> list[Cell]:
        """Places the small scores above a question, with any number that is being keyed between them."""
        if 0 < len(question.number) <= 4:
            number = self._tiny.place(question.number, MIDDLE, 1, LIT, CENTRE)
            sides = [Cell(x, 0, x + 1, 7, LIT) for x in (number.left - 3, number.right + 2)]
            return [*self._small_scores(view), *sides, number]
        return self._half_score(view)

    def _small_scores(self, view: View) -> list[Cell]:
        font = self._half if words.score_length(view) < 4 else self._tiny
        a, b = view.scores
        return [font.place(str(a), 0, 0, LIT), font.place(str(b), WIDTH, 0, LIT, RIGHT)]

    def _half_score(self, view: View) -> list[Cell]:
        """Places the small scores, and between them the ball on or as much of the clocks as fits."""
        first, second = self._small_scores(view)
        room = 2 * min(MIDDLE - first.right, second.left - MIDDLE) - 6
        frame, shot = words.clocks(view)
        form = {Side.A: "◂{}", Side.B: "{}▸", None: "{}"}[words.in_focus(view)]
        if frame or shot:
            both = "  ".join(filter(None, (frame, shot)))
            tries = (form.format(both), both, form.format(shot or frame), shot or frame)
            middle = next((text for text in tries if self._tiny.width(text) <= room), tries[-1].split(":")[0])
        else:
            middle = form.format(words.ball_on(view))
        return [first, second, self._tiny.place(middle, MIDDLE, 1, LIT, CENTRE)]

    def _scroll(self, above: list[Cell], text: str) -> list[Page]:
        over = self._text.width(text) - WIDTH
        if over <= 0:
            return [Page([*above, self._text.place(text, MIDDLE, 8, LIT, CENTRE)], 2.0)] if text else []
        return [
            Page([*above, self._text.place(text, -step, 8, LIT)], STEP_SECONDS if 0 < step < over else 1.0)
            for step in range(over + 1)
        ]

    def _question(self, view: View, question: Question, rows: int) -> list[Page]:
        """Shows a question in whole lines in the bottom rows, which is quicker to read than scrolling."""
        texts = [question.title, *self._wrap(question.text), *self._answers(question)]
        # The keys begin with any reply to the last key, which must not wait behind the question's pages.
        texts.insert(0 if question.reply else len(texts), question.keys)
        sheets = words.fill([self._wrap(text) for text in (*texts, *view.faults)], rows)
        top = HEIGHT - 8 * rows
        pages = []
        for number, lines in enumerate(sheets):
            cells = [self._text.place(line, 0, top + 8 * row, LIT) for row, line in enumerate(lines)]
            if len(sheets) > 1:
                # A mark runs down the edge, to show that there is more.
                mark = top + (HEIGHT - top - 2) * number // (len(sheets) - 1)
                cells.append(Cell(WIDTH - 1, mark, WIDTH, mark + 2, LIT))
            pages.append(Page(cells, reading_time(" ".join(lines), 0.375 * rows)))
        return pages

    def _answers(self, question: Question) -> list[str]:
        """Lists the answers as lines. Those that are short enough share one."""
        lines: list[str] = []
        for key, label in question.answers:
            answer = f"{key}:{label}"
            if lines and self._text.width(f"{lines[-1]}  {answer}") <= _LINE:
                lines[-1] += f"  {answer}"
            else:
                lines.append(answer)
        return lines

    def _wrap(self, text: str) -> list[str]:
        return words.wrap(text, self._text, _LINE)
