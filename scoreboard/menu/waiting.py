"""Shows a page of progress while a query of the index is answered."""

from contextlib import suppress

from scoreboard.model.index_queries import IndexQuery
from scoreboard.model.inputs import Key
from scoreboard.model.view import Question
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Ask, Dialog, T, TimedOut, ask_key
from scoreboard.referee.notices import Refused

LONGEST_WAIT = 600
"""After this many seconds the page gives way to the score. The work goes on."""


def worked_out(ctx: Context, title: str, query: IndexQuery[T]) -> Dialog[T]:
    """Returns the query's answer, or refuses if the work fails."""
    began = ctx.deadlines.now
    work = ctx.club.ask_index(query, began)
    while True:
        try:
            if (found := work.result(ctx.deadlines.now)) is not None:
                return found
        except OSError:
            raise Refused(f"{query.subject} could not be worked out") from None
        if (waited := ctx.deadlines.now - began) > LONGEST_WAIT:
            raise TimedOut
        text = f"Working it out: {work.percent}%\nYou can play on, and come back later"
        question = Question("menu", title, (), text, "UNDO back")
        # The longer it has taken, the less often the page looks.
        with suppress(TimedOut):
            yield from ask_key(Ask(question, [Key.NEXT], max(1, waited / 4), is_menu=True))
