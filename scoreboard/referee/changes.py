"""Changes that come from outside the keys, and leave the score alone."""

from dataclasses import replace

from scoreboard.model.house import House
from scoreboard.model.inputs import Amend, Change, Forget, Rename, SetHouse, SetRoster
from scoreboard.model.match_setup import THREE_NAMES
from scoreboard.model.member import name_key
from scoreboard.model.storage import AmendmentError
from scoreboard.referee.closed import owners_names
from scoreboard.referee.context import Context
from scoreboard.referee.handicaps import with_ratings
from scoreboard.referee.notices import Refused
from scoreboard.referee.turns import next_match
from scoreboard.snooker import Player, Side
from scoreboard.snooker.rules import DEFAULT_RATING


def make(ctx: Context, change: Change) -> None:
    try:
        match change:
            case Rename():
                _rename(ctx, change)
            case Amend(_, number, amendment, source):
                ctx.matches.amend(number, amendment, ctx.deadlines.now, source)
                ctx.night.forget()
                ctx.reply.say(f"Match {number} is amended")
            case SetHouse(_, house):
                _set_house(ctx, house)
                ctx.reply.say("The house settings are saved")
            case SetRoster(_, members):
                ctx.club.set_roster(members)
                ctx.reply.say("The roster is updated")
            case Forget(_, names):
                _forget(ctx, names)
                ctx.reply.say("Forgetting the member")
    except AmendmentError as error:
        raise Refused(str(error)) from None
    except OSError:
        raise Refused("That could not be saved, so nothing has changed") from None


def _forget(ctx: Context, names: tuple[str, ...]) -> None:
    try:
        ctx.club.forget(names)
    except ValueError as error:
        raise Refused(str(error)) from None
    # The next match's settings may have the name.
    ctx.draft.drop()


def _set_house(ctx: Context, house: House) -> None:
    """Saves the settings. A new game or miss rule applies to a game that nobody has begun, or the next."""
    old, is_walk_up = ctx.house.settings, ctx.rules == ctx.house.walk_up(ctx.rules)
    is_casual = ctx.house.is_casual(ctx.rules)
    ctx.house.change(house)
    if (old.game, old.miss, old.miss_limit) == (house.game, house.miss, house.miss_limit):
        return
    if ctx.head.call is None and is_walk_up and not ctx.draft.rules:
        if ctx.matches.has_match and ctx.house.walk_up(ctx.rules) != ctx.rules:
            ctx.scorer.begin(ctx.house.walk_up(ctx.rules))
    else:
        ctx.draft.keep(ctx.house.with_all_settled(next_match(ctx)))
        if is_casual:
            ctx.house.changed_in = ctx.matches.match_id


def _rename(ctx: Context, rename: Rename) -> None:
    """Names the players. Those who come to a match that others have left get a new game."""
    _, names, is_for_old, is_by_owner = rename
    rules, given = ctx.rules, [name_key(name) for name in names if name]
    is_new = not ctx.matches.has_match or (ctx.pause.is_match_left and not is_for_old)
    if is_new and len(names) in (len(Side), len(Player)):
        rules = replace(ctx.house.walk_up(rules), names=("",) * len(names))
    if len(names) != len(rules.names):
        raise Refused(f"This match has {len(rules.names)} players")
    if is_new and len(given) == len(Player) - 1:
        raise Refused(THREE_NAMES)
    if len(set(given)) < len(given):
        raise Refused("Nobody can play himself")
    is_kept = is_new or all(names[seat] == name for seat, name in owners_names(ctx).items())
    if not (is_kept or is_by_owner) and ctx.owner.has_pin:
        raise Refused("That match is closed, so only the owner can change who played")
    if is_new:
        ctx.pause.stay_awake()
        ctx.dialogs.close_above(None)
        ctx.scorer.begin(rules)
    known = {name: rating for name, rating in zip(rules.names, rules.ratings, strict=False) if name}
    ratings = [known.get(name, DEFAULT_RATING) for name in names]
    ratings += [DEFAULT_RATING] * (len(Player) - len(names))
    ctx.matches.rename(
        with_ratings(ctx, replace(rules, names=names, ratings=tuple(ratings))), ctx.deadlines.now
    )
