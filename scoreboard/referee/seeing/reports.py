"""Takes in the camera's reports, and turns the pots among them into drops."""

from scoreboard.geometry.table import Point
from scoreboard.model.inputs import CameraState, Drop, Seen
from scoreboard.referee.context import Context
from scoreboard.referee.seeing.overruling import OVERRULE
from scoreboard.referee.seeing.showing import is_replacing


def take_report(ctx: Context, report: Seen | CameraState) -> list[Drop]:
    """Remembers the report, and returns a drop for each pot. An unsure one names no ball."""
    ctx.camera.is_fitted = True
    if isinstance(report, CameraState):
        ctx.camera.hear(report)
        return []
    ctx.camera.see(report)
    if (ask := ctx.dialogs.ask) and ask.follows_camera and ask.stroke:
        ctx.dialogs.send(ask.stroke, "key")
    if (stroke := report.stroke) is None:
        return []
    ctx.deadlines.set(OVERRULE, None)
    if is_replacing(ctx):
        return []
    return [
        Drop(report.at, _number_of(pocket), ball if stroke.sure else None) for ball, pocket in stroke.potted
    ]


def _number_of(pocket: Point) -> int:
    """Gives the pocket's number in `POCKETS`. Seen from baulk, the yellow's side is on the right."""
    x, y = pocket
    return (1 if y > 0 else 5 if y < 0 else 3) + (x > 0)
