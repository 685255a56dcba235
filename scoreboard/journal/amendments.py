"""Reads and writes the amendments to a stored match, and checks that a new one makes sense."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from scoreboard.files.checked_lines import Fields, Line
from scoreboard.journal.lines import read_times
from scoreboard.journal.reader import Journal
from scoreboard.model.inputs import Amendment
from scoreboard.model.match_setup import members_named
from scoreboard.model.member import Member, name_key
from scoreboard.model.scores import frame_ends, match_score
from scoreboard.model.storage import AmendmentError, Entry
from scoreboard.snooker import Player, Rules, Side, UnreadableError, Word
from scoreboard.snooker.rules import DEFAULT_RATING
from scoreboard.snooker.text import read_name


def amendment_fields(amendment: Amendment) -> Fields:
    return {
        "players": {player.name: name for player, name in amendment.players},
        "winners": {str(frame): side.name for frame, side in amendment.winners},
        "counts": amendment.counts,
        "ratings": {player.name: rating for player, rating in amendment.ratings},
    }


def read_amendment(fields: Fields) -> Amendment:
    return Amendment(
        tuple((Player[seat], name) for seat, name in fields["players"].items()),
        tuple((int(frame), Side[side]) for frame, side in fields["winners"].items()),
        fields["counts"],
        tuple((Player[seat], rating) for seat, rating in fields.get("ratings", {}).items()),
    )


def combined(amendments: Iterable[Amendment]) -> Amendment:
    """Returns all of them as one, in which a later one overrides an earlier."""
    players: dict[Player, str] = {}
    winners: dict[int, Side] = {}
    ratings: dict[Player, int] = {}
    counts = None
    for amendment in amendments:
        players |= amendment.players
        winners |= amendment.winners
        ratings |= amendment.ratings
        counts = counts if amendment.counts is None else amendment.counts
    return Amendment(tuple(players.items()), tuple(winners.items()), counts, tuple(ratings.items()))


def in_force(journal: Journal) -> list[tuple[str | None, Amendment]]:
    """Returns each amendment with its date, less what the players have since settled at the table."""
    ends = frame_ends(journal.entry(journal.head_number), journal.entry) if journal.amendments else []
    return [(line.fields["date"], _part_in_force(line, journal, ends)) for line in journal.amendments]


def all_in_force(journal: Journal) -> Amendment:
    return combined(amendment for _, amendment in in_force(journal))


def _part_in_force(line: Line, journal: Journal, ends: list[Entry]) -> Amendment:
    players, winners, counts, ratings = read_amendment(line.fields)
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
        ratings,
    )


def amended_rules(rules: Rules, amendment: Amendment) -> Rules:
    """Seats the amended players, each with his own rating."""
    names, ratings, recorded = list(rules.names), list(rules.ratings), dict(amendment.ratings)
    for player, name in amendment.players:
        if player in rules.players:
            names[player] = name
            ratings[player] = recorded.get(player, _rating_in(rules, name, DEFAULT_RATING))
    return replace(rules, names=tuple(names), ratings=tuple(ratings))


def with_ratings(amendment: Amendment, rules: Rules, members: Sequence[Member]) -> Amendment:
    """Gives each new player the rating that he already has in this match, or else the roster's."""
    ratings = []
    for player, name in amendment.players:
        [member] = members_named([name], members)
        usual = DEFAULT_RATING if member.rating is None else member.rating
        ratings.append((player, _rating_in(rules, name, usual)))
    return amendment._replace(ratings=tuple(ratings))


def _rating_in(rules: Rules, name: str, otherwise: int) -> int:
    seated = zip(map(name_key, rules.names), rules.ratings, strict=False)
    return dict(seated).get(name_key(name), otherwise) if name else otherwise


def amended_entry(journal: Journal, entry: Entry) -> Entry:
    """Returns an entry with the frames and the winners that the records have."""
    position, winners = entry.position, dict(all_in_force(journal).winners)
    if not winners:
        return entry
    score = match_score(journal.rules, frame_ends(entry, journal.entry), winners)
    if score.is_over and not position.frame_over and position.frame not in winners and entry.tally.last_frame:
        # The earlier frames have decided the match, so the screen goes back to the end of the last of them.
        return amended_entry(journal, journal.entry(entry.tally.last_frame))
    # A frame stays open on the screen if its players have played on since it was amended.
    if position.frame in winners and (position.frame_over or entry.number < journal.amendments[-1].number):
        # The last call did not end the frame this way, so the screen must not give it as the cause.
        entry = entry if position.winner is winners[position.frame] else entry._replace(call=Word.END)
        position = replace(
            position, warned=False, winner=winners[position.frame], striker=None, is_level_frame=False
        )
        position = replace(position, level_at_time=False, offers=frozenset(), offender=None)
    is_over = score.is_over and position.frame_over
    winner = score.winner if is_over else None
    position = replace(position, frames=score.won, match_winner=winner, is_drawn=is_over and winner is None)
    return entry._replace(position=position)


def with_amended_ending(journal: Journal, entry: Entry) -> Entry:
    """Returns an entry at which the match is over if, and only if, the amended frames have decided it.

    The referee plays on from this. Its frames stay as keyed, because those are what the journal stores.
    """
    position, winners = entry.position, dict(all_in_force(journal).winners)
    # Players may still finish a frame that an amendment has given away.
    if not winners or (position.frame in winners and not position.frame_over):
        return entry
    score = match_score(journal.rules, frame_ends(entry, journal.entry), winners)
    is_drawn = score.is_over and score.winner is None
    return entry._replace(position=replace(position, match_winner=score.winner, is_drawn=is_drawn))


def is_solo(side_a: Sequence[str], side_b: Sequence[str]) -> bool:
    """Says whether one player's name is on both sides."""
    return not {name_key(name) for name in side_a if name}.isdisjoint(map(name_key, side_b))


def frames_played(journal: Journal) -> int:
    head = journal.entry(journal.head_number)
    is_unplayed = head.call is None or head.call is Word.NEXT_FRAME
    return head.position.frame - 1 if is_unplayed else head.position.frame


def check_amendment(number: int, journal: Journal, amendment: Amendment, members: Sequence[Member]) -> None:
    """Checks that the amendment makes sense for this match, or raises `AmendmentError` with the reason."""
    frames = frames_played(journal)
    if journal.is_void or not frames:
        raise AmendmentError(f"Nothing was played in match {number}")
    if amendment == Amendment():
        raise AmendmentError("Say what to change: a player, a frame's winner, or whether the match counts")
    if journal.rules.practice and (
        amendment.winners or any(seat is not Player.A for seat, _ in amendment.players)
    ):
        raise AmendmentError(f"Match {number} was practice, so it has no winner and only seat A")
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
    whole = combined([all_in_force(journal), amendment])
    rules = amended_rules(journal.rules, whole)
    names = [member.name for member in members_named(rules.names, members)]
    if amendment.counts and is_solo(names[::2], names[1::2]):
        raise AmendmentError(f"Match {number} has one player on both sides, so it cannot count")
    keys = list(map(name_key, names))
    for player, name in amendment.players:
        if name and keys.count(keys[player]) > 1:
            raise AmendmentError(f"{name} would have two seats in match {number}. Nobody can play himself")
    if amendment.winners and rules.best_of:
        ends = frame_ends(journal.entry(journal.head_number), journal.entry)
        a, b = match_score(rules, ends, dict(whole.winners)).won
        if max(a, b) > rules.best_of // 2 + 1:
            raise AmendmentError(f"A best of {rules.best_of} cannot end {a}-{b}")
