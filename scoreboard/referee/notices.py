"""What the board says beside the score: its reply to the last input, passing notices, and faults."""

from collections.abc import Iterator
from contextlib import contextmanager

from scoreboard.model.inputs import Fault, Notice
from scoreboard.model.storage import ClosedError
from scoreboard.model.view import Sound
from scoreboard.model.wording import sentences
from scoreboard.referee.deadlines import Deadlines
from scoreboard.snooker import IllegalError

NOTICE_SECONDS = 60
PROGRESS_SECONDS = 600


class Refused(Exception):
    """The key means nothing now, for this reason. It ends the dialog that raises it."""

    def __init__(self, reason: str, hint: str = "") -> None:
        super().__init__(reason)
        self.hint = hint


class Reply:
    """What the last input is told. It is shown ahead of the position's own prompt.

    `hint` says which of the wall's keys to press, so a phone leaves it out. Phones show `text` as it
    is, so it names no key.
    """

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.text, self.hint, self.is_refused = "", "", False

    def say(self, text: str, hint: str = "") -> None:
        self.text, self.hint = text, hint

    def add(self, text: str) -> None:
        self.text = sentences(self.text, text)

    def refuse(self, reason: str, hint: str = "") -> None:
        self.text, self.hint, self.is_refused = reason, hint, True

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """Turns what cannot be done into the reply."""
        try:
            yield
        except Refused as error:
            self.refuse(str(error), error.hint)
        except IllegalError as error:
            self.refuse(str(error))
        except ClosedError:
            self.refuse("That match is closed, and its score stands")
        except OSError:
            self.refuse("The card cannot be read")


class Notices:
    def __init__(self, deadlines: Deadlines) -> None:
        self._deadlines = deadlines
        self._text = ""
        self._faults: dict[str, str] = {}

    @property
    def text(self) -> str:
        return self._text if "notice" in self._deadlines else ""

    @property
    def faults(self) -> tuple[str, ...]:
        """Lists the faults. The disk comes first, since a small panel may have room for only one."""
        return tuple(self._faults[part] for part in sorted(self._faults, key=lambda part: part != "disk"))

    def report(self, fault: Fault) -> None:
        if fault.text:
            self._faults[fault.part] = fault.text
        else:
            self._faults.pop(fault.part, None)

    def announce(self, notice: Notice) -> Sound | None:
        self._text = notice.text
        self._deadlines.set("notice", PROGRESS_SECONDS if notice.is_progress else NOTICE_SECONDS)
        if notice.is_progress:
            return None
        return Sound.REFUSED if notice.is_bad else Sound.ACCEPTED
