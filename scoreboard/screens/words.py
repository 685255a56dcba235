"""Wrapping, and the few words that every layout puts beside its figures."""

from collections.abc import Sequence
from typing import TypeVar

from scoreboard.model.view import Question, View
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
    """As many lines as `wrap` makes, but of like length, so that centred text ends in no stray word."""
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
    """Faults share a line where they fit, and one is parted only if it is longer than a line."""
    lines: list[str] = []
    for fault in faults:
        if lines and font.width(f"{lines[-1]} · {fault}") <= width:
            lines[-1] += f" · {fault}"
        else:
            lines += wrap_evenly(fault, font, width)
    return lines


def batches(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def is_match_over(view: View) -> bool:
    return view.match_over or view.match_winner is not None


def in_focus(view: View) -> Side | None:
    """The side to pick out: the striker's, then the frame's winner's, and at last the match's, if any."""
    if view.winner is None:
        return view.striker
    return view.match_winner if is_match_over(view) else view.winner


def ball_on(view: View) -> str:
    """The ball on in three letters, or why there is none. It is empty if the board cannot know."""
    if view.match_over and view.match_winner is None:
        return "DRAW"
    if view.winner is not None:
        return "WON"
    if view.striker is None:
        return "TIE"
    return _SHORT[view.on] if view.on else ""


def break_points(view: View) -> int:
    return view.numbered_break or sum(view.potted)


def headline(view: View) -> str:
    if points := break_points(view):
        return f"Break {points}"
    return view.headline or ("Free ball" if view.free_ball else frame(view))


def frame(view: View) -> str:
    return f"Frame {view.frame}/{view.play_all}" if view.play_all else f"Frame {view.frame}"


def score_length(view: View) -> int:
    """The characters in the longer score, counting a minus sign."""
    a, b = view.scores
    return max(len(str(a)), len(str(b)))


def total(view: View) -> str:
    return f"Total {score_line(*view.points)}" if view.points else ""


def clocks(view: View) -> tuple[str, str]:
    """The frame clock and the shot clock, each empty if there is none. The last has the sign for a pause.

    Leading zeros keep their widths, so that a tick moves nothing else.
    """
    if view.winner is not None or (view.frame_clock is None and view.shot_clock is None):
        return "", ""
    pause = PAUSE if view.clocks_paused else ""
    frame = "" if view.frame_clock is None else f"{view.frame_clock // 60:02}:{view.frame_clock % 60:02}"
    return (pause + frame, "") if view.shot_clock is None else (frame, f"{pause}{view.shot_clock:02}")


def snookers(view: View) -> str:
    if view.snookers is None:
        return "can claim"
    return count(view.snookers, "snooker") if view.snookers else ""


def news(view: View) -> str:
    """What to tell the players now."""
    if view.prompt and view.notice:
        return f"{view.prompt}\n{view.notice}"
    return view.prompt or view.notice or (view.entries[-1] if view.entries else "")


def is_teaching(view: View) -> bool:
    """A question comes before the lesson, and so does a notice that somebody is waiting for."""
    return bool(view.lesson) and not view.question and (view.is_asleep or not view.notice)


def has_score(view: View) -> bool:
    """A board that cannot play has only its message."""
    return view.question is None or view.question.name != "message"


def asked(view: View, question: Question) -> Question:
    """The question as it is shown. It takes the prompt's place, but not a notice's."""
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
