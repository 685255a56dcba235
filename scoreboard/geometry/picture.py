"""Draws a plan as a picture."""

from PIL import Image, ImageDraw

from scoreboard.geometry.plan import Disc, Plan

_FINER = 2
"""Pillow does not smooth its shapes, so they are drawn this many times too large and then reduced."""


def draw_plan(plan: Plan, width: int = 1200) -> Image.Image:
    """Draws a plan so many pixels wide."""
    scale = _FINER * width / plan.width
    image = Image.new("RGB", (_FINER * width, round(plan.height * scale)))
    pen = ImageDraw.Draw(image)
    for shape in plan.shapes:
        thickness = max(1, round(shape.width * scale))
        if isinstance(shape, Disc):
            centre = (shape.centre[0] * scale, shape.centre[1] * scale)
            pen.circle(centre, shape.radius * scale, shape.fill, shape.outline, thickness)
            continue
        points = [(x * scale, y * scale) for x, y in shape.points]
        if shape.fill:
            pen.polygon(points, shape.fill)
        else:
            pen.line(points, shape.colour, thickness, joint="curve")
    return image.reduce(_FINER)
