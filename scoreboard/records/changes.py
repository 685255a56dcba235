"""Words what each amendment changed, for the match's page and its sheet."""

from collections.abc import Iterator

from scoreboard.records.match import Match
from scoreboard.snooker import Side

Phrase = tuple[str, ...]
"""Words and names by turns, words first, so that a page can isolate each name."""

_SOURCES = {
    "key": "at the board",
    "phone": "from a phone",
    "page": "on the owner's page",
    "command": "by command",
}


def changes(match: Match) -> Iterator[tuple[str | None, str, Phrase]]:
    """Yields each change with its date and where it was made, oldest first. Either may be unknown.

    Sides go by the names that they have now.
    """
    names = list(match.journal.rules.names)
    ends = [frame.last_entry.position for frame in match.frames]
    winners = {end.frame: end.winner for end in ends}
    for (date, amendment), line in zip(match.amendments, match.journal.amendments, strict=True):
        source = _SOURCES.get(str(line.fields.get("source")), "")
        for player, name in amendment.players:
            if name != (former := names[player]):
                words = ("was ", name) if name else ("has no name", "")
                yield date, source, (f"player {player.name} {words[0]}", words[1], *_in_place_of(former))
            names[player] = name
        for frame, side in amendment.winners:
            if frame <= ends[-1].frame and side != (winner := winners.get(frame)):
                rest = (
                    (", and is no longer unfinished",)
                    if winner is None
                    else side_phrase(match, ", not ", winner)
                )
                yield date, source, (*side_phrase(match, f"frame {frame} was won by ", side), *rest)
            winners[frame] = side
        if amendment.counts is not None:
            yield date, source, ("the match counts" if amendment.counts else "the match does not count",)


def side_phrase(match: Match, words: str, side: Side) -> Phrase:
    """Returns the words, and then the side's one or two names."""
    first, *partner = (match.rules.name(player) for player in match.rules.players[side::2])
    return (words, first, " and ", *partner) if partner else (words, first)


def _in_place_of(name: str) -> Phrase:
    return (", not ", name) if name else ()
