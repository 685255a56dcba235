"""Reads what only a team night's form has: its teams, which night it is, and a result from elsewhere."""

from dataclasses import replace

from scoreboard.link.messages import Reply
from scoreboard.model.night_names import new_name
from scoreboard.model.typed_results import TypedResult
from scoreboard.snooker import Rules, Side, UnreadableError
from scoreboard.snooker.match_settings import START
from scoreboard.snooker.text import printable, read_name
from scoreboard.web.site import Site

LONGEST_FIXTURE = 120
RESULTS = {
    "": "Play it here",
    "won-A": "Home won",
    "won-B": "Away won",
    "walkover-A": "Walkover to home",
    "walkover-B": "Walkover to away",
}


def night_carried_on(form: dict[str, str], offered: Reply) -> dict[str, str] | None:
    """Returns the tags of the night that the form goes on with. `offered` answers `AskWhatIsNext`."""
    return next((tags for tags in offered["nights"] if tags["Fixture"] == form.get("Fixture")), None)


def with_night(rules: Rules, form: dict[str, str], site: Site, offered: Reply) -> Rules:
    spellings = {member.team.casefold(): member.team for member in site.roster()}
    typed = read_name(form.get("TeamA") or "Home"), read_name(form.get("TeamB") or "Away")
    home, away = (spellings.get(team.casefold(), team) for team in typed)
    if home.casefold() == away.casefold():
        raise UnreadableError("A team cannot play itself")
    # A match that never ended would never lead to the next pairing.
    if not rules.best_of and not rules.play_all:
        rules = replace(rules, play_all=1)
    if night := night_carried_on(form, offered):
        fixture = night["Fixture"]
    else:
        given = printable(form.get("Fixture", "")[:LONGEST_FIXTURE])
        fixture = given or new_name((home, away), site.date(), offered["played"])
    return replace(rules, fixture=fixture, teams=(home, away))


def result_of(form: dict[str, str]) -> TypedResult | None:
    """Reads a walkover or a typed-in frame, or returns `None` for a match that is to be played."""
    choice, typed = form.get("result", ""), [form.get(f"Score{side.name}", "") for side in Side]
    if choice not in RESULTS:
        raise UnreadableError("Choose one of the results")
    how, _, side = choice.partition("-")
    if how != "won":
        if any(typed):
            raise UnreadableError("Choose who won the frame, or clear the scores")
        return TypedResult(Side[side]) if choice else None
    if not all(typed):
        raise UnreadableError("Give both scores, with any start")
    a, b = (START.read(text, "A score") for text in typed)
    winner = Side[side]
    # A player may give up while he is ahead, but a slip of the hand is more likely.
    if (a, b)[winner] < (a, b)[winner.other] and form.get("asked") != f"{side} {a} {b}":
        form["asked"] = f"{side} {a} {b}"
        raise UnreadableError("The winner has fewer points. If that is right, send the form again as it is")
    return TypedResult(winner, (a, b))
