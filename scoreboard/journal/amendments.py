"""Reads and writes the amendments to a stored match, and checks that a new one makes sense."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from scoreboard.files.checked_lines import Fields, Line
from scoreboard.journal.lines import read_times
from scoreboard.journal.reader import Journal
from scoreboard.model.inputs import Amendment
from scoreboard.model.scores import frame_ends
from scoreboard.model.storage import AmendmentError, Entry
from scoreboard.snooker import Player, Rules, Side, UnreadableError, Word
from scoreboard.snooker.text import read_name


def amendment_fields(amendment: Amendment) -> Fields:
    return {
        "players": {player.name: name for player, name in amendment.players},
        "winners": {str(frame): side.name for frame, side in amendment.winners},
        "counts": amendment.counts,
    }


def read_amendment(fields: Fields) -> Amendment:
    return Amendment(
        tuple((Player[seat], name) for seat, name in fields["players"].items()),
        tuple((int(frame), Side[side]) for frame, side in fields["winners"].items()),
        fields["counts"],
    )


def combined(amendments: Iterable[Amendment]) -> Amendment:
    """Returns all of them as one, in which a later one overrides an earlier."""
    players: dict[Player, str] = {}
    winners: dict[int, Side] = {}
    counts = None
    for amendment in amendments:
        players |= amendment.players
        winners |= amendment.winners
        counts = counts if amendment.counts is None else amendment.counts
    return Amendment(tuple(players.items()), tuple(winners.items()), counts)


def in_force(journal: Journal) -> list[tuple[str | None, Amendment]]:
    """Returns each amendment with its date, less what the players have since settled at the table."""
    ends = frame_ends(journal.entry(journal.head_number), journal.entry) if journal.amendments else []
    return [(line.fields["date"], _part_in_force(line, journal, ends)) for line in journal.amendments]


def all_in_force(journal: Journal) -> Amendment:
    return combined(amendment for _, amendment in in_force(journal))


def _part_in_force(line: Line, journal: Journal, ends: list[Entry]) -> Amendment:
    players, winners, counts = read_amendment(line.fields)
    # A restore may move an amendment to a later line, but it keeps its playing time.
    made_at, _ = read_times(line)
    finished_later = [
        end.position.frame
        for end in ends
        if end.position.frame_over and (end.number > line.number or end.elapsed > made_at)
    ]
    return Amendment(
        tuple((player, name) for player, name in players if journal.renamed_at.get(player, 0) < line.number),
        tuple((frame, side) for frame, side in winners if frame not in finished_later),
        counts,
    )


def amended_rules(rules: Rules, amendment: Amendment) -> Rules:
    names = dict(amendment.players)
    return replace(rules, names=tuple(names.get(player, rules.names[player]) for player in rules.players))


def is_solo(side_a: Sequence[str], side_b: Sequence[str]) -> bool:
    """Whether one player's name is on both sides."""
    return not {name.casefold() for name in side_a if name}.isdisjoint(map(str.casefold, side_b))


def frames_played(journal: Journal) -> int:
    head = journal.entry(journal.head_number)
    is_unplayed = head.call is None or head.call is Word.NEXT_FRAME
    return head.position.frame - 1 if is_unplayed else head.position.frame


def check_amendment(number: int, journal: Journal, amendment: Amendment) -> None:
    """Raises `AmendmentError`, with the reason."""
    frames = frames_played(journal)
    if journal.is_void or not frames:
        raise AmendmentError(f"Nothing was played in match {number}")
    if amendment == Amendment():
        raise AmendmentError("Say what to change: a player, a frame's winner, or whether the match counts")
    for player, name in amendment.players:
        if player not in journal.rules.players:
            raise AmendmentError(f"Match {number} was singles, so it has no seat {player.name}")
        try:
            is_plain = name == read_name(name)
        except UnreadableError as error:
            raise AmendmentError(error.reason) from None
        if not is_plain:
            raise AmendmentError("A name is one line of plain text")
    for frame, _ in amendment.winners:
        if not 1 <= frame <= frames:
            raise AmendmentError(f"Frame {frame} of match {number} was never played")
    if amendment.counts:
        names = amended_rules(journal.rules, combined([all_in_force(journal), amendment])).names
        if is_solo(names[::2], names[1::2]):
            raise AmendmentError(f"Match {number} has one player on both sides, so it cannot count")
