"""Which number each restored match takes. The board plays on in its highest, so that one is chosen too."""

from typing import NamedTuple

from scoreboard.stick.outline import Outline


class Numbering(NamedTuple):
    places: dict[int, Outline]
    """The download's copies that the board lacks, by the numbers that they take."""
    in_play: int
    """The number that the match in play moves to, or 0 if it stays."""
    unused: list[int]
    """The numbers that are left with no match, though none was lost."""


def numbering(
    held: list[Outline], copies: list[Outline], in_play: Outline | None, lost: dict[str, int]
) -> Numbering:
    """`copies` has one copy of each match in the download, in order. `lost` has the numbers of the
    matches that the board has lost, by their ids.

    A restored match keeps its number unless the board has played others under the download's numbers.
    Neither the match in play nor an empty one holds a number against it. A lost match gets its own
    number back, and no other takes that number, which would hide the loss.
    """
    downloaded, known = {copy.identity for copy in copies}, {one.identity for one in held}
    others = [one for one in held if not in_play or one.number != in_play.number]
    own = {one.number for one in others if one.identity not in downloaded and _holds_a_number(one)}
    absent = [copy for copy in copies if copy.identity not in known]
    places = {lost[copy.match_id]: copy for copy in absent if copy.match_id in lost}
    new = [copy for copy in absent if copy.match_id not in lost]
    own |= {*lost.values()} - places.keys()
    taken = own | places.keys() | {one.number for one in others if one.identity in downloaded}
    must_renumber = any(copy.number in own for copy in copies if not copy.is_empty)
    highest = max(taken, default=0)
    for copy in new:
        if not copy.is_empty:
            number = highest + 1 if must_renumber or copy.number in taken else copy.number
            places[number] = copy
            taken.add(number)
            highest = max(highest, number)
    moves = in_play is not None and max(places, default=0) >= in_play.number
    if not must_renumber:
        # The download's empty matches only fill the gaps, which would otherwise look like lost journals.
        filled = taken | {one.number for one in (others if moves else held)}
        for copy in new:
            if copy.is_empty and copy.number not in filled and (not in_play or copy.number < highest):
                places[copy.number] = copy
    last_held = max((one.number for one in held), default=0)
    skipped = {copy.number for copy in copies if last_held < copy.number < max(places, default=0)}
    skipped -= own
    if in_play and moves:
        return Numbering(
            places, max(highest, last_held) + 1, sorted((skipped | {in_play.number}) - set(places))
        )
    return Numbering(places, 0, sorted(skipped - set(places)))


def _holds_a_number(one: Outline) -> bool:
    return not one.is_empty and not one.has_no_header
