"""Reads the form for a match or a team night's pairing. Its fields are named after the match's tags."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from urllib.parse import quote

from scoreboard.club import house_file
from scoreboard.model.match_setup import (
    THREE_NAMES,
    fixture_name,
    members_named,
    starts_from_roster,
    uses_roster,
    with_house_rules,
    with_roster_ratings,
)
from scoreboard.model.member import Member, find_member, name_key, nearest_member
from scoreboard.model.ties import EVENT, TIE, is_played_level
from scoreboard.snooker import Player, Rules, UnreadableError
from scoreboard.snooker.match_settings import (
    BEST_OF,
    GAME,
    MATCH_SETTINGS,
    PLAY_ALL,
    is_timed_game,
    labelled_settings,
)
from scoreboard.snooker.rules import GAMES, ROUTINES
from scoreboard.snooker.tags import tags_of, with_setting
from scoreboard.snooker.text import printable, read_name
from scoreboard.web.site import Site

LONGEST_FIXTURE = 120

_FORMATS = {"BestOf": BEST_OF, "PlayAll": PLAY_ALL}
_LAID_OUT_BY_HAND = {
    "Break": "Who breaks",
    "StartA": "A start",
    "StartB": "A start",
    "Aggregate": "Aggregate",
}


def first_values(last: dict[str, str], is_night: bool, carries_on: bool) -> dict[str, str]:
    """Fills in the form as it first appears, from the tags of the match on the board."""
    form = {"Rules": last["Rules"], "format": "PlayAll" if is_night else "open", "frames": "1"}
    form |= {name: last[name] for name in ("Target", "Practice") if name in last}
    is_next_pairing = is_night and carries_on and "Fixture" in last
    if is_next_pairing or not is_night:
        for name in _FORMATS:
            if last.get(name, "0") != "0":
                form |= {"format": name, "frames": last[name]}
    if is_next_pairing:
        usual = tags_of(GAMES[last["Rules"]])
        # The miss rule is always carried on, because an empty field would mean the house's.
        always = ("Fixture", "TeamA", "TeamB", "Miss", "MissLimit")
        unless_usual = ("Break", "Aggregate", *(row.tag for row in labelled_settings()))
        form |= {name: last[name] for name in always if name in last}
        form |= {name: last[name] for name in unless_usual if name in last and last[name] != usual.get(name)}
    return form


def spelt_as_in(roster: Sequence[Member], typed: str) -> str:
    return members_named([read_name(typed)], roster)[0].name


def settle_names(form: dict[str, str], roster: Sequence[Member], on_board: Collection[str]) -> None:
    """Takes the members who were ticked, and raises `UnreadableError` once for any name that is unknown.

    It notes in the form what was said, so that sending it again plays those names as guests.
    """
    told = form.get("guests", "").split("|")
    problems = []
    for seat in (seat.name for seat in Player if seat.name in form):
        form[seat] = name = read_name(form.pop(f"use-{seat}", "") or form[seat])
        if not roster or not name or name in on_board or quote(name) in told or find_member(roster, name):
            continue
        told.append(quote(name))
        problems.append(f"{name} is not on the roster")
        # A junior is not offered, or a guess would draw out his name.
        if near := nearest_member([member for member in roster if not member.junior], name):
            form[f"near-{seat}"] = near.name
            problems[-1] += f", but {near.name} is"
    form["guests"] = "|".join(told)
    if problems:
        raise UnreadableError(". ".join([*problems, "For a guest, send the form again as it is"]))


def rules_of(form: dict[str, str], site: Site, is_night: bool) -> Rules:
    """Reads the form, or raises `UnreadableError`. An empty field is left to the roster, house or game."""
    roster, house = site.roster(), house_file.load_or_defaults(site.data)
    seats = list(Player)[: 4 if form.get("A2") or form.get("B2") else 2]
    if sum(bool(form.get(seat.name)) for seat in seats) == len(Player) - 1:
        raise UnreadableError(THREE_NAMES)
    settle_names(form, roster, site.link.present_state()["position"]["names"])
    names = tuple(spelt_as_in(roster, form.get(seat.name, "")) for seat in seats)
    given = [name_key(name) for name in names if name]
    if len(set(given)) < len(given):
        raise UnreadableError("Nobody can play himself")

    game = GAMES[GAME.read(form.get("Rules", ""), "The game")]
    rules = with_roster_ratings(replace(with_house_rules(game, house), names=names), roster)
    last = site.link.present_state()["tags"]
    if is_night and TIE in last and form.get("Fixture", "") == last.get("Fixture"):
        rules = replace(rules, notes=tuple((tag, last[tag]) for tag in (EVENT, TIE) if tag in last))
    if uses_roster(rules) and not (form.get("StartA") or form.get("StartB") or is_played_level(rules)):
        rules = replace(rules, starts=starts_from_roster(names, roster, house) or rules.starts)
    for tag, what in _LAID_OUT_BY_HAND.items():
        if form.get(tag):
            rules = with_setting(rules, MATCH_SETTINGS[tag], form[tag], what)
    # The form came filled in from the last match. What is left over from that gives way to what was chosen.
    rules = _with_length(_with_table_fields(rules, form, last), form, last)
    return _with_night(rules, form, site) if is_night else rules


def with_routine(rules: Rules, form: dict[str, str]) -> Rules:
    """Turns the match into its first player's practice."""
    typed = read_name(form.get("Practice", "")) or ROUTINES[0]
    routine = next((known for known in ROUTINES if known.casefold() == typed.casefold()), typed)
    return MATCH_SETTINGS["Practice"].set_in(rules, routine)


def _with_table_fields(rules: Rules, form: dict[str, str], last: dict[str, str]) -> Rules:
    """Sets the labelled settings. As on the keys, one that the game settles cannot be changed."""
    game = GAMES[rules.game]
    for row in labelled_settings():
        is_left_over = not row.applies(game) and form.get(row.tag) == last.get(row.tag)
        if not form.get(row.tag) or is_left_over:
            continue
        changed = with_setting(rules, row, form[row.tag], row.label)
        if not (row.is_fixed(game) and row.applies(game) and row.value_in(changed) != row.value_in(game)):
            rules = changed
        elif form[row.tag] != last.get(row.tag):
            raise UnreadableError(f"{GAME.show(game.game)} has its own {row.label.lower()}: leave it empty")
    return rules


def _with_length(rules: Rules, form: dict[str, str], last: dict[str, str]) -> Rules:
    """Sets the number of frames, unless the game has its own."""
    if is_timed_game(rules):
        return rules
    tag, typed = form.get("format", ""), form.get("frames", "")
    if tag not in _FORMATS:
        if typed not in ("", "1", *map(last.get, _FORMATS)):
            raise UnreadableError(
                "An open-ended match has no number of frames. Choose Best of or Play all, or clear Frames"
            )
        return rules
    frames = _FORMATS[tag]._replace(least=1).read(typed, "The number of frames")
    if tag == "BestOf" and frames % 2 == 0:
        raise UnreadableError(f"A best of {frames} could be drawn. Choose an odd number, or Play all")
    if tag == "BestOf" and rules.aggregate:
        raise UnreadableError("On aggregate every frame is played. Choose Play all")
    return with_setting(rules, MATCH_SETTINGS[tag], str(frames))


def _with_night(rules: Rules, form: dict[str, str], site: Site) -> Rules:
    spellings = {member.team.casefold(): member.team for member in site.roster()}
    typed = read_name(form.get("TeamA") or "Home"), read_name(form.get("TeamB") or "Away")
    home, away = (spellings.get(team.casefold(), team) for team in typed)
    if home.casefold() == away.casefold():
        raise UnreadableError("A team cannot play itself")
    # A match that never ended would never lead to the next pairing.
    if not rules.best_of and not rules.play_all:
        rules = replace(rules, play_all=1)
    fixture = printable(form.get("Fixture", "")[:LONGEST_FIXTURE]) or fixture_name((home, away), site.date())
    return replace(rules, fixture=fixture, teams=(home, away))
