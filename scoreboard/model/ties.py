"""Sets up a match that is one of a competition's ties, and tells such a match from any other."""

from dataclasses import replace

from scoreboard.model.competition import Competition
from scoreboard.model.house import House
from scoreboard.model.match_setup import with_house_rules
from scoreboard.snooker import Rules
from scoreboard.snooker.rules import GAMES

EVENT = "Event"
TIE = "Tie"
"""The note on a match that was started from a competition. Its text is one of the next two."""
HANDICAP = "handicap"
LEVEL = "level"


def tie_rules(competition: Competition, house: House) -> Rules:
    """Returns the settings that all of a competition's matches share."""
    format = competition.format
    notes = ((EVENT, competition.name), (TIE, HANDICAP if format.handicaps else LEVEL))
    rules = with_house_rules(GAMES[format.game], house)
    return replace(rules, best_of=format.best_of, play_all=format.play_all, target=format.target, notes=notes)


def is_played_level(rules: Rules) -> bool:
    """Says whether the match is in a competition that gives no starts."""
    return (TIE, LEVEL) in rules.notes


def tie_notes(rules: Rules) -> tuple[tuple[str, str], ...]:
    """Returns the notes that put a tie in its competition, which a friendly after it must not inherit."""
    return tuple(note for note in rules.notes if note[0] in (EVENT, TIE)) if TIE in dict(rules.notes) else ()
