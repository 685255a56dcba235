"""Lets NOHIT, pressed again, turn the camera's verdict into its opposite."""

from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialog
from scoreboard.referee.fouls.verdicts import ruled
from scoreboard.referee.scorer import Ruling
from scoreboard.snooker import Foul
from scoreboard.snooker.miss import Verdict

OVERRULE = "overrule"
"""The deadline until which a ruling can be overruled. A stroke or a side key ends it sooner, since a NOHIT
after either is another foul."""


def overrule_hint(ctx: Context) -> str:
    """Says what NOHIT would make of the foul on the board, or nothing if NOHIT has its usual meaning."""
    head = ctx.head
    if OVERRULE not in ctx.deadlines or ctx.dialogs.ask or not ctx.camera.is_current:
        return ""
    if not (isinstance(head.call, Foul) and head.evidence and head.evidence.is_ruling):
        return ""
    return "No miss" if head.call.miss else "A miss"


def overrule(ctx: Context) -> Dialog[None]:
    old = ctx.head
    assert isinstance(old.call, Foul) and old.evidence is not None
    stroke = ctx.scorer.stroke_of(old)
    entry = ruled(ctx, stroke.base, old.call, None, Verdict(not old.call.miss, "the camera was overruled"))
    yield Ruling(stroke.base, [entry._replace(evidence=old.evidence._replace(is_ruling=False))], stroke)
