"""Draws a plan for a web page."""

from scoreboard.geometry.plan import Disc, Plan, Polyline


def plan_svg(plan: Plan) -> str:
    """Returns an `svg` element. It holds only numbers and the plan's own colours, so it needs no escaping."""
    shapes = "".join(_disc(shape) if isinstance(shape, Disc) else _line(shape) for shape in plan.shapes)
    size = f"0 0 {plan.width:.0f} {plan.height:.0f}"
    return f'<svg class="plan" viewBox="{size}" role="img" aria-label="A plan of the table">{shapes}</svg>'


def _disc(disc: Disc) -> str:
    (x, y), radius = disc.centre, disc.radius - disc.width / 2
    outline = f' stroke="{disc.outline}" stroke-width="{disc.width:g}"' if disc.outline else ""
    return f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{radius:.0f}" fill="{disc.fill or "none"}"{outline}/>'


def _line(line: Polyline) -> str:
    points = " ".join(f"{x:.0f},{y:.0f}" for x, y in line.points)
    if line.fill:
        return f'<polygon points="{points}" fill="{line.fill}"/>'
    return f'<polyline points="{points}" fill="none" stroke="{line.colour}" stroke-width="{line.width:g}"/>'
