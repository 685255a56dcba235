"""Reads the form for a match or a team night's pairing. Its fields are named after the match's tags."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from urllib.parse import quote

from scoreboard.club import house_file
from scoreboard.link.messages import Reply
from scoreboard.model.match_setup import (
    THREE_NAMES,
    members_named,
    starts_from_roster,
    uses_roster,
    with_house_rules,
    with_roster_ratings,
)
from scoreboard.model.member import Member, find_member, name_key, nearest_member
from scoreboard.model.ties import is_played_level
from scoreboard.snooker import Player, Rules, UnreadableError
from scoreboard.snooker.match_settings import (
    BEST_OF,
    GAME,
    MATCH_SETTINGS,
    PLAY_ALL,
    is_timed_game,
    labelled_settings,
)
from scoreboard.snooker.rules import GAMES, INTERNATIONAL, ROUTINES, as_practice
from scoreboard.snooker.tags import Tag, read_tags, tags_of, with_setting
from scoreboard.snooker.text import read_name
from scoreboard.web.night_form import night_carried_on, with_night
from scoreboard.web.site import Site

_FORMATS = {"BestOf": BEST_OF, "PlayAll": PLAY_ALL}
_LAID_OUT_BY_HAND = {
    "Break": "Who breaks",
    "StartA": "A start",
    "StartB": "A start",
    "Aggregate": "Aggregate",
}


def first_values(offered: Reply, is_night: bool, carries_on: bool) -> dict[str, str]:
    """Fills in the form as it first appears, from the board's reply to `AskWhatIsNext`."""
    is_next_pairing = is_night and carries_on and bool(offered["nights"])
    last = offered["nights"][0] if is_next_pairing else offered["match"]
    form = {"Rules": last["Rules"], "format": "PlayAll" if is_night else "open", "frames": "1"}
    form |= {"Target": last["Target"]} if "Target" in last else {}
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


def rules_of(form: dict[str, str], site: Site, is_night: bool, offered: Reply) -> Rules:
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
    if is_night and form.get("format", "") not in ("", *_FORMATS):
        raise UnreadableError("A team night's matches cannot be open-ended. Choose Best of or Play all")
    if night := is_night and night_carried_on(form, offered):
        rules = replace(rules, notes=read_tags(Tag(*tag) for tag in night.items()).notes)
    # A start that is typed then takes the place of that side's alone.
    if uses_roster(rules) and not is_played_level(rules):
        rules = replace(rules, starts=starts_from_roster(names, roster, house) or rules.starts)
    for tag, what in _LAID_OUT_BY_HAND.items():
        if form.get(tag):
            rules = with_setting(rules, MATCH_SETTINGS[tag], form[tag], what)
    # The form came filled in from the last match. What is left over from that gives way to what was chosen.
    last = night or offered["match"]
    rules = _with_length(_with_table_fields(rules, form, last), form, last)
    return with_night(rules, form, site, offered) if is_night else rules


def with_routine(rules: Rules, form: dict[str, str]) -> Rules:
    """Turns the match into its first player's practice."""
    typed = read_name(form.get("Practice", "")) or ROUTINES[0]
    routine = next((known for known in ROUTINES if known.casefold() == typed.casefold()), typed)
    # The form has the game that is on the board, and the routines are snooker's.
    return as_practice(rules if rules.is_snooker else replace(INTERNATIONAL, names=rules.names), routine)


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
