"""Runs a team night on the keys: the two teams, and then each pairing as the captains name it."""

from contextlib import suppress
from dataclasses import replace

from scoreboard.menu import club, new_match
from scoreboard.menu.choose_players import choose_player, seated
from scoreboard.menu.pages import OtherKey, one_of, page, pick
from scoreboard.model.inputs import Key
from scoreboard.model.member import Member, alphabetical
from scoreboard.model.night_names import new_name, which_of_the_day
from scoreboard.model.typed_results import TypedResult, as_typed
from scoreboard.referee import nights
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Cancelled, Dialog, numbered
from scoreboard.referee.handicaps import roster_of, with_todays_roster
from scoreboard.referee.numbers import ask_number
from scoreboard.referee.scorer import Ruling, played
from scoreboard.referee.turns import next_match, next_of_night
from scoreboard.referee.wording import side_name
from scoreboard.snooker import Player, Rules, Side
from scoreboard.snooker.match_settings import START
from scoreboard.snooker.rules import DEFAULT_RATING

_OTHER_MATCHES = (
    ("Singles", 2, False),
    ("Doubles", 4, False),
    ("Type in a singles result", 2, True),
    ("Type in a doubles result", 4, True),
)
"""Each label, with the number of players, and whether the result is typed in."""


def start(ctx: Context) -> Dialog[None]:
    if (yield from _carry_on(ctx, _recent_nights(ctx))):
        return
    spellings = {member.team.casefold(): member.team for member in reversed(roster_of(ctx)) if member.team}
    teams = sorted(spellings.values(), key=alphabetical)
    home = yield from _team(ctx, "Home", teams)
    away = yield from _team(ctx, "Away", [team for team in teams if team != home])
    rules = yield from new_match.edit_format(ctx, f"{home} v {away}", next_match(ctx))
    yield from _new_night(ctx, rules, (home, away))


def begin(ctx: Context, rules: Rules, teams: tuple[str, str]) -> Dialog[None]:
    """Starts a night with these settings for each match. If the teams are playing tonight, it asks first."""
    now, wanted = ctx.club.date(ctx.deadlines.now), set(map(str.casefold, teams))
    theirs = [
        night
        for night in _recent_nights(ctx)
        if set(map(str.casefold, night.teams)) == wanted and (now is None or nights.is_tonights(night, now))
    ]
    # The night may have been begun by Team night, which does not know its competition.
    in_event = [replace(night, notes=tuple(dict(night.notes + rules.notes).items())) for night in theirs]
    if not (yield from _carry_on(ctx, in_event)):
        yield from _new_night(ctx, rules, teams)


def _recent_nights(ctx: Context) -> list[Rules]:
    now = ctx.club.date(ctx.deadlines.now)
    return nights.to_carry_on(ctx.rules, nights.recent(ctx.matches, now), now)


def _carry_on(ctx: Context, offered: list[Rules]) -> Dialog[bool]:
    """Goes on with whichever of these nights is chosen. Returns `False` if a new one is wanted."""
    labels = [f"Carry on: {_title(night)}" for night in offered]
    index = (yield from pick(ctx, "Team night", [*labels, "A new night"])) if offered else 0
    if index < len(offered):
        yield from next_pairing(ctx, offered[index])
    return index < len(offered)


def _title(night: Rules) -> str:
    return ", ".join(filter(None, [" v ".join(night.teams), which_of_the_day(night.fixture, night.teams)]))


def _new_night(ctx: Context, rules: Rules, teams: tuple[str, str]) -> Dialog[None]:
    if ctx.club.date(ctx.deadlines.now) is None:
        yield from _offer_date(ctx)
    now = ctx.club.date(ctx.deadlines.now)
    earlier = ((match.fixture, match.teams) for match in nights.recent(ctx.matches, now))
    yield from next_pairing(ctx, replace(rules, fixture=new_name(teams, now, earlier), teams=teams))


def _offer_date(ctx: Context) -> Dialog[None]:
    answers = numbered(["Set the date", "Go on without"])
    text = "The card needs it, and so do tables that share the night"
    while (yield from page(ctx, "The date is unknown", answers, text)) is Key.RED:
        with suppress(Cancelled):
            return (yield from club.set_date(ctx))


def _team(ctx: Context, which: str, teams: list[str]) -> Dialog[str]:
    if not teams:
        return which
    options = [*((team, team) for team in teams), (which, f"Just {which}")]
    return (yield from one_of(ctx, f"{which} team", options))


def next_pairing(ctx: Context, night: Rules) -> Dialog[None]:
    """Starts the night's next match. Singles are usual, so their players are asked for at once."""
    night = next_of_night(night)
    earlier = nights.matches_of(ctx.matches, night.fixture)
    have_played = {name for match in earlier for name in match.rules.names}
    try:
        rules = yield from _players(ctx, night, len(Side), have_played, "FREE doubles or more")
    except OtherKey:
        labels = [*(label for label, _, _ in _OTHER_MATCHES), "End the night"]
        choice = yield from pick(ctx, "Next match", labels)
        if choice == len(_OTHER_MATCHES):
            ctx.scorer.begin(ctx.house.walk_up(ctx.rules))
            return
        _, seats, is_typed = _OTHER_MATCHES[choice]
        rules = yield from _players(ctx, night, seats, have_played)
        if is_typed:
            yield from _type_in(ctx, rules)
            return
    ctx.scorer.begin(rules)


def _players(ctx: Context, night: Rules, seats: int, have_played: set[str], more: str = "") -> Dialog[Rules]:
    rules = replace(night, names=("",) * seats, ratings=(DEFAULT_RATING,) * len(Player))
    order = sorted(rules.players, key=lambda player: player.side)
    at = 0
    while at < len(order):
        try:
            rules = yield from _player(ctx, rules, order[at], have_played, "" if at else more)
            at += 1
        except Cancelled:
            if at == 0:
                raise
            at -= 1
            rules = seated(rules, order[at], Member(""))
    return with_todays_roster(ctx, rules)


def _player(ctx: Context, rules: Rules, player: Player, have_played: set[str], more: str) -> Dialog[Rules]:
    team = rules.teams[player.side]
    squad = (member for member in roster_of(ctx) if member.team.casefold() == team.casefold())
    members = [member for member in squad if member.name not in rules.names]
    members.sort(key=lambda member: (member.name in have_played, alphabetical(member.name)))
    labels = [*(member.name for member in members), "Someone else" if members else "Give a name", "No name"]
    title = f"{team}: {'his partner' if player >= Player.A2 else 'who plays'}?"
    while True:
        index = yield from pick(ctx, title, labels, other=(Key.FREE, more) if more else None)
        if index != len(members):
            return seated(rules, player, members[index]) if index < len(members) else rules
        with ctx.reply.refusing(), suppress(Cancelled):
            return (yield from choose_player(ctx, rules, player))


def _type_in(ctx: Context, rules: Rules) -> Dialog[None]:
    """Records one frame that was played on a table with no board, or a walkover."""
    names = [side_name(rules, side) for side in Side]
    labels = [*(f"{name} won" for name in names), *(f"Walkover to {name}" for name in names)]
    choice = yield from pick(ctx, "The result", labels)
    is_walkover, winner = choice >= len(Side), Side(choice % len(Side))
    scores = None if is_walkover else (yield from _typed_scores(ctx, names, winner, any(rules.starts)))
    result = TypedResult(winner, scores)
    ctx.scorer.begin(as_typed(rules, result))
    yield Ruling(ctx.head, played(ctx.rules, ctx.head, result.calls))


def _typed_scores(ctx: Context, names: list[str], winner: Side, has_starts: bool) -> Dialog[tuple[int, int]]:
    scores = [0, 0]
    while True:
        for side in Side:
            title = f"{names[side]}, with any start" if has_starts else names[side]
            scores[side] = yield from ask_number(ctx, title, scores[side], START.least, START.most)
        # A player may give up while he is ahead, but a slip of the hand is more likely.
        title = f"{names[winner]} won with fewer points?"
        if scores[winner] >= scores[winner.other] or (yield from pick(ctx, title, ["Change", "Keep them"])):
            return scores[Side.A], scores[Side.B]
