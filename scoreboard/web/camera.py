"""The owner's page for setting the camera up. It is the only place where a picture is served."""

import asyncio
import math

from aiohttp import web

from scoreboard.geometry.layout import Layout
from scoreboard.geometry.plan import plan
from scoreboard.geometry.svg import plan_svg
from scoreboard.link import camera
from scoreboard.web import pretend_camera
from scoreboard.web.site import SITE, form_of, page, redirect

CORNERS = {
    "Y": "The yellow pocket",
    "G": "The green pocket",
    "g": "The black pocket on the green's side",
    "y": "The black pocket on the yellow's side",
}
_TELEVISION = ((0.35, 0.15), (0.65, 0.15), (0.8, 0.85), (0.2, 0.85))
"""Where the corners start, as shares of the picture, if the camera has not found the table."""

routes = web.RouteTableDef()


@routes.get("/owner/camera")
async def _show(request: web.Request) -> web.Response:
    return await _page(request, "")


@routes.get("/owner/camera/picture.jpg")
async def _picture(request: web.Request) -> web.Response:
    if not (jpeg := await asyncio.to_thread(camera.picture, request.app[SITE].data)):
        raise web.HTTPNotFound(text="The camera has no picture")
    return web.Response(body=jpeg, content_type="image/jpeg")


@routes.post("/owner/camera")
async def _change(request: web.Request) -> web.Response:
    site, form = request.app[SITE], await form_of(request)
    if site.owners_link and form.get("scene") in pretend_camera.SCENES:
        await site.link.ask(pretend_camera.scene(form["scene"]))
        return redirect("/remote")
    try:
        corners = None if "find" in form else [_corner(form, number) for number in range(len(CORNERS))]
    except (KeyError, ValueError):
        return await _page(request, "Each corner needs two numbers")
    if problem := await asyncio.to_thread(camera.set_corners, site.data, corners):
        return await _page(request, problem)
    # The page that follows should show what the camera reads from its new corners.
    await asyncio.sleep(1.5)
    return redirect("/owner/camera?saved")


def _corner(form: dict[str, str], number: int) -> tuple[float, float]:
    x, y = float(form[f"x{number}"]), float(form[f"y{number}"])
    if not (math.isfinite(x) and math.isfinite(y)):
        raise ValueError
    return x, y


async def _page(request: web.Request, problem: str) -> web.Response:
    site = request.app[SITE]
    status = await asyncio.to_thread(camera.status, site.data)
    corners = []
    if status and status.size:
        width, height = status.size
        places = status.corners or [(width * x, height * y) for x, y in _TELEVISION]
        corners = [
            (*named, round(x), round(y)) for named, (x, y) in zip(CORNERS.items(), places, strict=True)
        ]
    return page(
        request,
        "camera.html",
        problem=problem,
        camera=status,
        corners=corners,
        plan=plan_svg(plan(Layout.from_json(status.layout))) if status and status.layout else "",
        scenes=pretend_camera.SCENES if site.owners_link else {},
    )
