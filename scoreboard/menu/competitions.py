"""Starts a competition's tie: the players choose the competition and the tie, and the rest follows."""

from dataclasses import replace
from functools import partial

from scoreboard.menu import team_night
from scoreboard.menu.pages import OtherKey, find, pick, run_item
from scoreboard.menu.waiting import worked_out
from scoreboard.model.competition import LEAGUE, Competition, OnOffer
from scoreboard.model.index_queries import IndexQuery
from scoreboard.model.inputs import Key
from scoreboard.model.match_setup import members_named
from scoreboard.model.member import alphabetical, name_key
from scoreboard.model.ties import tie_rules
from scoreboard.model.wording import listed
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialog
from scoreboard.referee.handicaps import roster_of, with_todays_roster
from scoreboard.referee.notices import Refused

_ON_OFFER = IndexQuery[tuple[OnOffer, ...]]("The competitions", "scoreboard.records.competitions:on_offer")


def start(ctx: Context) -> Dialog[None]:
    offers = yield from worked_out(ctx, "Competitions", _ON_OFFER)
    if not offers:
        raise Refused("No competition has a tie to play")
    items = [(offer.competition.name, partial(_start_in, ctx, offer)) for offer in offers]
    yield from run_item(ctx, "Which competition?", items)


def _start_in(ctx: Context, offer: OnOffer) -> Dialog[None]:
    competition = offer.competition
    rules = tie_rules(competition, ctx.house.settings)
    if competition.kind == LEAGUE:
        yield from team_night.begin(ctx, rules, (yield from _teams(ctx, competition)))
        return
    names = yield from _tie(ctx, offer)
    ctx.scorer.begin(with_todays_roster(ctx, replace(rules, names=names)))
    unknown = [member.name for member in members_named(names, roster_of(ctx)) if member.handicap is None]
    if competition.format.handicaps and unknown:
        ctx.reply.say(f"No start: the roster has no handicap for {listed(unknown)}")


def _tie(ctx: Context, offer: OnOffer) -> Dialog[tuple[str, str]]:
    """Asks for one of the open ties or, since another table may have played the round before, for any two."""
    ties = [(a, b) if alphabetical(a) < alphabetical(b) else (b, a) for a, b in offer.ties]
    ties.sort(key=lambda tie: [*map(alphabetical, tie)])
    try:
        if ties:
            labels = [f"{a} v {b}" for a, b in ties]
            return ties[(yield from find(ctx, "Which tie?", labels, (Key.FREE, "FREE another tie")))]
    except OtherKey:
        pass
    entrants = sorted(offer.competition.entrants, key=alphabetical)
    first = entrants.pop((yield from find(ctx, "Who plays?", entrants)))
    return first, entrants[(yield from find(ctx, f"{first} against", entrants))]


def _teams(ctx: Context, competition: Competition) -> Dialog[tuple[str, str]]:
    teams = sorted(competition.entrants, key=alphabetical)
    # The night is on this table, so the home team is most likely one that the roster knows.
    known = {name_key(member.team) for member in roster_of(ctx)}
    at_home = sorted(teams, key=lambda team: name_key(team) not in known)
    home = at_home[(yield from pick(ctx, "Home team", at_home))]
    teams.remove(home)
    return home, teams[(yield from find(ctx, "Away team", teams))]
