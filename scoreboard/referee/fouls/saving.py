"""Keeps a stroke that is in question through a power cut, with any foul that was called for it."""

from collections.abc import Mapping
from typing import Any

from scoreboard.model.inputs import Key, Press
from scoreboard.referee.context import Context
from scoreboard.referee.stroke import LONG_AGO, Sighting, Stroke
from scoreboard.snooker import Ball


def saved_foul(stroke: Stroke, key: Key | None = None, value: int | None = None) -> dict[str, Any]:
    foul = {
        "key": key and key.name,
        "value": value,
        "base": stroke.base.number,
        "entered": stroke.entered.number if stroke.entered else None,
        "balls": [[seen.ball, seen.drop] for seen in stroke.balls],
        "reds_off": stroke.reds_off,
    }
    return {"foul": foul}


def restored_foul(ctx: Context, foul: Mapping[str, Any]) -> tuple[Stroke, Press | None, int | None]:
    """Returns the stroke, the key that called the foul and its value. The last two may be still to come."""
    waiting = {seen.drop: seen for seen in ctx.sightings.waiting}
    balls = []
    for value, line in foul["balls"]:
        ball = None if value is None else Ball(value)
        if line is not None and line in waiting and ball is not None:
            balls.append(ctx.sightings.identify(waiting[line], ball))
        else:
            balls.append(Sighting(ball, LONG_AGO, is_free_ball=ball is None))
    entered = None if foul["entered"] is None else ctx.matches.entry(foul["entered"])
    stroke = Stroke(ctx.matches.entry(foul["base"]), tuple(balls), entered, foul["reds_off"])
    return stroke, foul["key"] and Press(LONG_AGO, Key[foul["key"]]), foul["value"]
