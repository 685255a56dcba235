"""Wraps text, and supplies the few words that the layouts put beside their figures."""

from collections.abc import Sequence
from typing import TypeVar

from scoreboard.model.view import Question, ShownVisit, View
from scoreboard.model.wording import count, score_line, sentences
from scoreboard.screens.fonts import Font
from scoreboard.snooker import Side

T = TypeVar("T")

PAUSE = "‖"

_SHORT = {
    "red": "RED",
    "colour": "COL",
    "yellow": "YEL",
    "green": "GRN",
    "brown": "BRN",
    "blue": "BLU",
    "pink": "PNK",
    "black": "BLK",
}


def wrap(text: str, font: Font, width: int) -> list[str]:
    """Breaks text at spaces, and within a word only if it is longer than a line."""
    lines = []
    for paragraph in text.splitlines():
        if font.width(paragraph) <= width:
            lines.append(paragraph)
            continue
        line = ""
        for word in paragraph.split():
            if line and font.width(f"{line} {word}") <= width:
                line = f"{line} {word}"
                continue
            if line:
                lines.append(line)
            line = word
            while font.width(line) > width and len(line) > 1:
                cut = 1
                while font.width(line[: cut + 1]) <= width:
                    cut += 1
                # A pair, "Ada/Christopher", parts between its names, and an address between its numbers.
                cut = max(line.rfind(mark, 1, cut) for mark in "/.:") + 1 or cut
                lines.append(line[:cut])
                line = line[cut:]
        lines.append(line)
    return lines


def wrap_evenly(text: str, font: Font, width: int) -> list[str]:
    """Wraps into as many lines as `wrap` does, but of like length, so that no word is left alone."""
    lines = []
    for paragraph in text.splitlines():
        best = wrap(paragraph, font, width)
        if len(best) > 1:
            least = max(font.width(paragraph) // len(best), *map(font.width, paragraph.split()))
            tries = (wrap(paragraph, font, narrower) for narrower in range(least, width, width // 24))
            best = next((tried for tried in tries if len(tried) == len(best)), best)
        lines += best
    return lines


def fault_lines(faults: tuple[str, ...], font: Font, width: int) -> list[str]:
    """Sets the faults in lines. They share one where they fit, and only a long fault is parted."""
    lines: list[str] = []
    for fault in faults:
        if lines and font.width(f"{lines[-1]} · {fault}") <= width:
            lines[-1] += f" · {fault}"
        else:
            lines += wrap_evenly(fault, font, width)
    return lines


def batches(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def in_focus(view: View) -> Side | None:
    """Returns the side to pick out: the striker's, or the winner of the frame or match, if there is one."""
    if not view.frame_over:
        return view.striker
    return view.match_winner if view.match_over else view.winner


def ball_on(view: View) -> str:
    """Names the ball on in three letters, or says why there is none. It is empty if the board cannot know."""
    if view.match_over and view.match_winner is None:
        return "DRAW"
    if view.frame_over and in_focus(view) is not None:
        return "WON"
    if view.striker is None:
        return "TIE"
    return _SHORT[view.on] if view.on else ""


def break_points(view: View) -> int:
    return view.numbered_break or sum(view.potted)


def visits_of(view: View, side: Side) -> list[tuple[ShownVisit, bool]]:
    """Lists the visits that scored for a side, oldest first, each with whether it is the frame's newest."""
    newest = len(view.visits) - 1
    return [(visit, index == newest) for index, visit in enumerate(view.visits) if visit.side is side]


def headline(view: View) -> str:
    if not view.practice and (points := break_points(view)):
        return f"Break {points}"
    return view.headline or ("Free ball" if view.free_ball else frame(view))


def frame(view: View) -> str:
    if view.practice:
        return f"Attempt {max(view.practice.attempts, 1)}"
    return f"{view.unit.title()} {view.frame}" + (f"/{view.play_all}" if view.play_all else "")


def footing(view: View) -> str:
    """Returns the line that an uncounted table has in place of the reds and the points left."""
    if view.practice:
        return f"Today: best {view.practice.best_today}, avg {view.practice.average_today}"
    # With no target, the board cannot know when play is over.
    return f"{view.target} up" if view.target else f"MENU 1 ends the {view.unit}"


def score_length(view: View) -> int:
    """Counts the characters in the longer score, with any minus sign."""
    a, b = view.scores
    return max(len(str(a)), len(str(b)))


def total(view: View) -> str:
    return f"Total {score_line(*view.points)}" if view.points else ""


def clocks(view: View) -> tuple[str, str]:
    """Returns the frame clock and the shot clock, each empty if there is none.

    The last of them has the sign for a pause. Leading zeros keep their widths, so a tick moves nothing else.
    """
    if view.frame_over or (view.frame_clock is None and view.shot_clock is None):
        return "", ""
    pause = PAUSE if view.clocks_paused else ""
    frame = "" if view.frame_clock is None else f"{view.frame_clock // 60:02}:{view.frame_clock % 60:02}"
    return (pause + frame, "") if view.shot_clock is None else (frame, f"{pause}{view.shot_clock:02}")


def snookers(view: View) -> str:
    if view.snookers is None:
        return "can claim"
    return count(view.snookers, "snooker") if view.snookers else ""


def news(view: View) -> str:
    """Returns the prompt and any notice, or else the last entry."""
    if view.prompt and view.notice:
        return f"{view.prompt}\n{view.notice}"
    return view.prompt or view.notice or (view.entries[-1] if view.entries else "")


def is_teaching(view: View) -> bool:
    """Tells whether to show the lesson. A question comes first, and so does a notice on a board in use."""
    return bool(view.lesson) and not view.question and (view.is_asleep or not view.notice)


def has_score(view: View) -> bool:
    """Tells whether there is a score to show. A board that cannot play has only its message."""
    return view.question is None or view.question.name != "message"


def number_hint(question: Question) -> str:
    """Says how to key a number, a sentence to a line, or else that it is still open."""
    return sentences(question.text, question.hint).replace(". ", ".\n") or "Open for another digit"


def asked(view: View, question: Question) -> Question:
    """Returns the question with its hint, and any notice, folded into its text."""
    question = question._replace(text=sentences(question.text, question.hint))
    if not question.answers and not question.text:
        # The keys are then all the answers that it has.
        question = question._replace(text=question.keys, keys="")
    return question._replace(text=f"{view.notice}\n{question.text}") if view.notice else question


def fill(blocks: Sequence[Sequence[T]], size: int) -> list[list[T]]:
    """Deals blocks of rows onto pages, and parts only a block that is longer than a page."""
    pages: list[list[T]] = []
    for block in blocks:
        for part in batches(block, size):
            if not pages or len(pages[-1]) + len(part) > size:
                pages.append([])
            pages[-1] += part
    return pages
