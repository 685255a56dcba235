"""The board without its devices: the data folder, the referee and the loop, wired together."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from scoreboard.app.errors import CommandError
from scoreboard.app.owner_pin import OwnerPin
from scoreboard.club.calendar import Calendar
from scoreboard.club.store import ClubFiles
from scoreboard.config.settings import Settings
from scoreboard.files.disk import BusyError
from scoreboard.journal.store import MatchStore
from scoreboard.link.upkeep import ask_root
from scoreboard.loop import Display, Loop, Speaker
from scoreboard.menu.main import MainMenu
from scoreboard.model.inputs import Notice
from scoreboard.model.storage import Phones
from scoreboard.referee.referee import Parts, Referee
from scoreboard.snooker import Step, describe
from scoreboard.snooker.rules import GAMES
from scoreboard.snooker.sheet import write_step


class Board:
    """Takes the data folder's lock, resumes its match and shows the first view. `now` is monotonic time.

    Then call `loop.run(inbox)`. Pocket nodes start from `matches.marks`.
    """

    def __init__(
        self,
        settings: Settings,
        data: Path,
        now: float,
        displays: Sequence[Display] = (),
        speakers: Sequence[Speaker] = (),
        is_simulated: bool = False,
        phones: Phones | None = None,
    ) -> None:
        calendar = Calendar(data)
        try:
            self.matches = MatchStore(data, GAMES[settings.board.game], calendar.date, now, calendar)
        except BusyError as error:
            raise CommandError(str(error)) from None
        pockets = settings.pockets.nodes if settings.pockets.type == "nodes" else ()
        has_side_keys = is_simulated or settings.keys.has_fifth_row or settings.numpad.enabled
        has_camera = settings.camera.enabled and not is_simulated
        self.club = club = ClubFiles(data, calendar)
        parts = Parts(has_side_keys, pockets, settings.board.game, has_camera, settings.camera.pots)
        pin = OwnerPin(data, "keys", now)
        self.referee = Referee(
            self.matches, club, pin, settings.limits, parts, MainMenu(phones, ask_root), now
        )
        if self.matches.damage:
            self.referee.step(Notice(now, self.matches.damage, is_bad=True))
        self.loop = Loop(self.referee, self.matches.sync, displays, speakers, now)

    def report(self) -> dict[str, Any]:
        """Returns the position on the board as JSON, with the last call, the open question and the clocks."""
        entry, question, view = self.referee.shown, self.referee.question, self.loop.view
        last = None if entry.call is None else write_step(Step(entry.call, entry.position))
        position = describe(self.matches.rules, entry.position)
        clocks = {"frame_clock": view.frame_clock, "shot_clock": view.shot_clock}
        return position | {"last": last, "asking": question and question.name} | clocks

    def status(self) -> dict[str, Any]:
        """Answers `AskStatus`. Any thread may call it."""
        return {"is_saved": self.loop.is_saved, "stick_answer": self.club.stick_answer}

    def close(self) -> None:
        self.matches.close()

    def __enter__(self) -> "Board":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
