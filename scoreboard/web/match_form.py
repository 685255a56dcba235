"""The form for a match or a team night's pairing. Its fields are tags, so a sheet's reader checks them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

from scoreboard.club.calendar import Calendar
from scoreboard.club.store import ClubFiles
from scoreboard.model.member import Member
from scoreboard.referee.handicaps import starts_for
from scoreboard.referee.house_rules import HouseRules
from scoreboard.referee.nights import fixture_name
from scoreboard.snooker import Player, Rules, UnreadableError
from scoreboard.snooker.rules import GAMES
from scoreboard.snooker.tags import Tag, read_tags, tags_of
from scoreboard.snooker.text import read_name, read_number
from scoreboard.web.site import Site

LONGEST_FIXTURE = 120

_SETTINGS = ("Rules", "Break", "Reds", "Miss", "MissLimit", "ShotClock", "FrameClock", "Aggregate")
_FORMATS = ("BestOf", "PlayAll")


def first_values(last: dict[str, str], is_night: bool, carries_on: bool) -> dict[str, str]:
    """The form as it first appears, from the tags of the match on the board."""
    form = {"Rules": last["Rules"], "format": "PlayAll" if is_night else "open", "frames": "1"}
    is_next_pairing = is_night and carries_on and "Fixture" in last
    if is_next_pairing or not is_night:
        for name in _FORMATS:
            if last.get(name, "0") != "0":
                form |= {"format": name, "frames": last[name]}
    if is_next_pairing:
        usual = tags_of(GAMES[last["Rules"]])
        form |= {
            name: last[name] for name in ("Fixture", "TeamA", "TeamB", "Miss", "MissLimit") if name in last
        }
        form |= {name: last[name] for name in _SETTINGS if name in last and last[name] != usual.get(name)}
    return form


def spelt_as_in(roster: Sequence[Member], typed: str) -> str:
    name = read_name(typed)
    return next((member.name for member in roster if member.name.casefold() == name.casefold()), name)


def rules_of(form: dict[str, str], site: Site, is_night: bool) -> Rules:
    """What is left empty comes from the roster, the house or the game. Raises `UnreadableError`."""
    roster = site.roster()
    house = HouseRules(ClubFiles(site.data, Calendar(site.data)))
    seats = list(Player)[: 4 if form.get("A2") or form.get("B2") else 2]
    tags = {seat.name: spelt_as_in(roster, form.get(seat.name, "")) for seat in seats}
    named = [name.casefold() for name in tags.values() if name]
    if len(set(named)) < len(named):
        _refuse("Nobody can play himself")

    known = {member.name: member for member in roster}
    members = [known.get(name, Member(name)) for name in tags.values()]
    for seat, member in zip(seats, members, strict=True):
        if member.rating is not None:
            tags[f"Rating{seat.name}"] = str(member.rating)
    tags |= {name: form[name] for name in (*_SETTINGS, "StartA", "StartB") if form.get(name)}
    tags |= _length(form) | (_night(form, site) if is_night else {})
    rules = read_tags([Tag(*tag) for tag in tags.items()], warn=_refuse_note)

    housed = house.applied_to(rules)
    miss = rules.miss if "Miss" in tags else housed.miss
    rules = replace(rules, miss=miss, miss_limit=(rules if "MissLimit" in tags else housed).miss_limit)
    handicaps = [member.handicap for member in members if member.handicap is not None]
    if len(handicaps) == len(members) and "StartA" not in tags and "StartB" not in tags:
        return replace(rules, starts=starts_for(handicaps, house.settings))
    return rules


def _length(form: dict[str, str]) -> dict[str, str]:
    if (name := form.get("format", "")) not in _FORMATS:
        if form.get("frames", "").strip() not in ("", "1"):
            _refuse(
                "An open-ended match has no number of frames. Choose Best of or Play all, or clear Frames"
            )
        return {}
    frames = read_number(form.get("frames", ""), "The number of frames", 1, 99)
    if name == "BestOf" and frames % 2 == 0:
        _refuse(f"A best of {frames} could be drawn. Choose an odd number, or Play all")
    if name == "BestOf" and form.get("Aggregate"):
        _refuse("On aggregate every frame is played. Choose Play all")
    return {name: str(frames)}


def _night(form: dict[str, str], site: Site) -> dict[str, str]:
    home, away = read_name(form.get("TeamA") or "Home"), read_name(form.get("TeamB") or "Away")
    spellings = {member.team.casefold(): member.team for member in site.roster()}
    home, away = (spellings.get(team.casefold(), team) for team in (home, away))
    if home.casefold() == away.casefold():
        _refuse("A team cannot play itself")
    fixture = form.get("Fixture", "")[:LONGEST_FIXTURE] or fixture_name((home, away), site.date())
    return {"Fixture": fixture, "TeamA": home, "TeamB": away}


def _refuse_note(warning: str) -> NoReturn:
    """A sheet keeps a setting that it cannot use as a note. On a form it is a mistake."""
    _refuse(warning.removesuffix(". It is kept as a note"))


def _refuse(reason: str) -> NoReturn:
    raise UnreadableError(reason)
