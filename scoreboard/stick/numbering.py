"""Chooses the number of each restored match. A number is only a label: a match is known by its identity."""

from scoreboard.stick.copies import Copy


def choose_numbers(
    held: list[Copy], copies: list[Copy], in_play: Copy | None, lost: dict[str, int]
) -> dict[int, Copy]:
    """Returns the download's matches that the board lacks, by the numbers that they take.

    `copies` has one copy of each match in the download, in order. `lost` has the numbers of the matches that
    the board has lost, by their ids.

    A restored match keeps its number, unless the board has played others under the download's numbers.
    Neither the match in play nor an empty one holds a number against it. A lost match gets its own number
    back, and no other takes that number, which would hide the loss.
    """
    downloaded, known = {copy.identity for copy in copies}, {one.identity for one in held}
    staying = [one for one in held if not in_play or one.number != in_play.number]
    absent = [copy for copy in copies if copy.identity not in known]
    chosen = {lost[copy.match_id]: copy for copy in absent if copy.match_id in lost}
    new = [copy for copy in absent if copy.match_id not in lost]
    boards_own = {
        one.number for one in staying if not (one.identity in downloaded or one.is_empty or one.has_no_header)
    }
    boards_own |= {*lost.values()} - chosen.keys()
    taken = boards_own | chosen.keys() | {one.number for one in staying if one.identity in downloaded}
    must_renumber = any(copy.number in boards_own for copy in copies if not copy.is_empty)
    highest = max(taken, default=0)
    for copy in new:
        if not copy.is_empty:
            number = highest + 1 if must_renumber or copy.number in taken else copy.number
            chosen[number] = copy
            taken.add(number)
            highest = max(highest, number)
    if not must_renumber:
        # An undone match comes back where its number is free, so that an older stick cannot revive it.
        # It must not go above the match in play, because the board plays on in its highest number.
        taken |= {one.number for one in held}
        for copy in new:
            if copy.is_empty and copy.number not in taken and (not in_play or copy.number < highest):
                chosen[copy.number] = copy
    return chosen
