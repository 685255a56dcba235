"""The menu's page of house settings, with an item for each row of their table."""

from contextlib import suppress

from scoreboard.menu.pages import pick
from scoreboard.menu.values import ask_value
from scoreboard.model.house import offered_settings
from scoreboard.model.inputs import SetHouse
from scoreboard.referee import changes
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Cancelled, Dialog


def edit(ctx: Context) -> Dialog[None]:
    """Lists the settings with their values, and saves each change at once."""
    rows, index = list(offered_settings(ctx.camera.is_fitted).items()), 0
    while True:
        values = ctx.house.settings._asdict()
        labels = [f"{row.label}: {row.show(values[key])}" for key, row in rows]
        index = yield from pick(ctx, "House settings", labels, index)
        key, row = rows[index]
        with ctx.reply.refusing(), suppress(Cancelled):
            value = yield from ask_value(ctx, row.label, row.kind, values[key], row.unset)
            yield from ctx.owner.ask_pin("change the house settings")
            changes.make(ctx, SetHouse(ctx.deadlines.now, ctx.house.settings._replace(**{key: value})))
