"""Naming a dropped ball, with the calibration that the club has taught each pocket."""

from collections.abc import Mapping, Sequence

from scoreboard.model.inputs import POCKETS, Drop
from scoreboard.model.storage import Club, Taught
from scoreboard.referee.sensing import colours, light
from scoreboard.snooker import Ball


class Sensors:
    """Names each drop. It reads the calibration when a pocket first sends samples, which may be never."""

    def __init__(self, club: Club, pockets: Sequence[int]) -> None:
        self.pockets = pockets
        """Those that can be calibrated."""
        self._club = club
        self._file_trouble = ""
        self._pocket_troubles: dict[int, str] = {}
        self._calibrations: Mapping[int, colours.Calibration] | None = None

    @property
    def trouble(self) -> str:
        """Gives a fault for the screen, if there is one.

        A pocket's stays until its next drop shows it mended.
        """
        faults = (f"{POCKETS[pocket]} {words}" for pocket, words in self._pocket_troubles.items() if words)
        return self._file_trouble or next(faults, "")

    def name(self, drop: Drop) -> Ball | None:
        """Returns the ball, or `None` if it is unsure, as a beam or an uncalibrated pocket always is."""
        if drop.report is None or not drop.report.samples:
            return drop.ball
        if self._calibrations is None:
            try:
                taught, self._file_trouble = self._club.taught(), ""
            except (OSError, ValueError):
                taught, self._file_trouble = {}, "Calibrate the pockets again"
            self._calibrations = {pocket: colours.calibrate(rolls) for pocket, rolls in taught.items()}
        if (calibration := self._calibrations.get(drop.pocket)) is None:
            return None
        if drop.report.lighting:
            self._pocket_troubles[drop.pocket] = light.light_trouble(calibration.usual, drop.report.lighting)
        return colours.name_ball(calibration, drop.report.roll)

    def teach(self, taught: Taught) -> None:
        self._club.teach(taught)
        self._calibrations = None
        self._pocket_troubles.update(dict.fromkeys(taught, ""))
