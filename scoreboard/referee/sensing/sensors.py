"""Naming a dropped ball, with the calibration that the club has taught each pocket."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from scoreboard.inputs import Drop
from scoreboard.snooker import Ball
from scoreboard.storage import Club, Taught

if TYPE_CHECKING:
    from scoreboard.referee.sensing.colours import Calibration


class Sensors:
    """Nothing is loaded until a pocket first sends samples, which on most boards is never."""

    def __init__(self, club: Club, pockets: Sequence[int]) -> None:
        self.pockets = pockets
        """Those that can be calibrated."""
        self.trouble = ""
        self._club = club
        self._calibrations: Mapping[int, Calibration] | None = None

    def name(self, drop: Drop) -> Ball | None:
        """`None` is unsure, as it always is for a beam or an uncalibrated pocket."""
        if drop.report is None or not drop.report.samples:
            return drop.ball
        from scoreboard.referee.sensing import colours

        if self._calibrations is None:
            try:
                taught, self.trouble = self._club.taught(), ""
            except (OSError, ValueError):
                taught, self.trouble = {}, "Calibrate the pockets again"
            self._calibrations = {pocket: colours.calibrate(rolls) for pocket, rolls in taught.items()}
        calibration = self._calibrations.get(drop.pocket)
        return None if calibration is None else colours.name_ball(calibration, drop.report.samples)

    def teach(self, taught: Taught) -> None:
        self._club.teach(taught)
        self._calibrations = None
