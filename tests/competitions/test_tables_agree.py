"""Plays whole competitions on several tables, in any order."""

from itertools import combinations, permutations
from random import Random

import pytest

from scoreboard.club.competition_file import DELETED, SET_UP, Fact, competitions_of, merged
from scoreboard.model.competition import Competition, Format, Result
from scoreboard.model.standings import boxes_of, standing_of
from scoreboard.snooker import Side
from tests.competitions.club import Board, go_round, ties
from tests.records.matches import amend, contents, restore

KINDS = ("knockout", "round-robin")


def check_everyone_met(kind, boxes, rounds, champion):
    """Checks a finished competition. A tie is its two entrants and its winner."""
    met = sorted(tuple(sorted(tie[:2])) for ties in rounds for tie in ties if tie[1])
    for one_round in rounds:
        playing = [name for tie in one_round for name in tie[:2] if name]
        assert len(playing) == len(set(playing))
    if kind == "round-robin":
        assert met == sorted(pair for box in boxes for pair in combinations(sorted(box), 2))
        return
    still_in = list(boxes[0])
    for number, one_round in enumerate(rounds):
        assert [name for tie in one_round for name in tie[:2] if name] == still_in
        assert all(winner in (a, b) and (b or number == 0) for a, b, winner in one_round)
        still_in = [winner for *_, winner in one_round]
    assert still_in == [champion] and len(met) == len(boxes[0]) - 1


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", range(2, 65))
def test_every_size_in_memory(kind, size):
    random, names = Random(size), tuple(f"P{number}" for number in range(size))
    boxes = 1 if kind == "knockout" or size % 3 == 1 else random.randint(1, size // 2)
    set_up = Fact("cup", SET_UP, 0, Competition("Cup", kind, names, Format("american"), boxes))
    facts, played = [[set_up] for _ in range(3)], [{} for _ in range(3)]
    stamp, amendments = 0, 3

    def view(table):
        [competition] = competitions_of(facts[table])
        return standing_of(competition, [result for _, result in sorted(played[table].items())])

    def carry(source, target):
        facts[target] = merged(facts[target] + facts[source])
        played[target] |= played[source]

    while not (standing := view(0)).is_over or amendments:
        for a, b in random.sample(standing.open_ties, (len(standing.open_ties) * 3 + 3) // 4):
            table, stamp = random.randrange(3), stamp + 1
            a, b = random.sample([a, b], 2)
            if random.random() < 0.1:
                facts[table].append(Fact("cup", str(stamp), stamp, (Result(a, b, (0, 0), is_walkover=True),)))
            else:
                played[table][stamp] = Result(a, b, (2, random.choice([0, 1, 2, 3])))
        order = random.sample(range(3), 3)
        for source, target in zip(order + order[:1], order[1:] + order[:2], strict=True):
            carry(source, target)
        assert played[0] == played[1] == played[2] and facts[0] == facts[1] == facts[2]
        if amendments and played[0]:
            number = random.choice(sorted(played[0]))
            for table in played:
                table[number] = table[number]._replace(frames=table[number].frames[::-1])
        amendments = max(0, amendments - 1)
    assert standing == view(1) == view(2)
    rounds = [[(tie.a, tie.b, tie.winner) for tie in ties] for ties in standing.rounds]
    check_everyone_met(kind, boxes_of(names, boxes), rounds, standing.champion)
    for table in standing.tables:
        assert {row.played for row in table} == {len(table) - 1}
        assert sum(row.won for row in table) == sum(row.lost for row in table)


@pytest.mark.parametrize(("kind", "size"), [(KINDS[0], 2), (KINDS[0], 11), (KINDS[1], 5)])
def test_real_boards_and_a_real_stick(tmp_path, kind, size):
    random, names = Random(size), [f"P{number}" for number in range(size)]
    boards = [Board(tmp_path, f"Table {number}") for number in (1, 2, 3)]
    standing, matches, amendments = boards[0].make("Cup", kind, names), [], 2
    go_round(boards)
    while open_ties := [(a, b) for one in ties(standing) for a, b, winner in one if a and b and not winner]:
        for tie in random.sample(open_ties, len(open_ties)):
            board, pair = random.choice(boards), random.sample(tie, 2)
            if random.random() < 0.15:
                board.json("Cup", "--walkover", *pair)
            else:
                matches.append((board, board.play("Cup", *pair)))
        if amendments and matches:
            board, number = random.choice(matches)
            amend(board.data, number, winners=((1, Side.B),))
            amendments -= 1
        go_round(random.sample(boards, 3))
        standing = boards[0].json("Cup")
        assert [board.json("Cup") for board in boards[1:]] == [standing] * 2
    check_everyone_met(kind, [names], ties(standing), standing["champion"])
    for folder in [*(board.name for board in boards), "All tables"] if standing["champion"] else ():
        [page] = (tmp_path / "stick" / folder / "competitions").iterdir()
        assert f"Champion: <b><bdi>{standing['champion']}<" in page.read_text()


def test_a_board_may_play_a_round_before_it_has_heard_of_the_last(tmp_path):
    boards = one, two = Board(tmp_path, "One"), Board(tmp_path, "Two")
    one.make("Cup", "knockout", ["Ada", "Ben", "Cy"])
    go_round(boards)
    one.play("Cup", "Ben", "Cy", "B")
    two.play("Cup", "Cy", "Ada")
    assert two.json("Cup")["champion"] is None
    go_round(boards)
    assert [board.json("Cup")["champion"] for board in boards] == ["Cy", "Cy"]
    before = contents(tmp_path / "stick")
    go_round(boards)
    assert contents(tmp_path / "stick") == before


def test_two_boards_edits_are_both_kept_and_the_later_of_a_kind_stands(tmp_path):
    boards = one, two = Board(tmp_path, "One"), Board(tmp_path, "Two")
    one.make("Cup", "knockout", ["Ada", "Ben", "Cy", "Di"])
    go_round(boards)
    one.json("Cup", "--walkover", "Ada", "Ben", "--best-of", 3)
    one.json("Cup", "--walkover", "Cy", "Di")
    two.json("Cup", "--walkover", "Di", "Cy", "--best-of", 5)
    go_round(boards)
    assert one.stored() == two.stored()
    assert ties(one.json("Cup"))[1] == [("Ada", "Di", None)]
    assert "best of 5" in one.run("Cup")[1]
    two.run("Cup", "--delete")
    go_round(boards)
    assert b"Ada" not in one.stored()
    assert not list((tmp_path / "stick").glob("*/competitions/*.html"))
    assert ties(one.make("Cup", "knockout", ["Ada", "Ben"])) == [[("Ada", "Ben", None)]]


def test_facts_merge_alike_in_any_order():
    cup = Competition("Cup", "knockout", ("Ada", "Ben"), Format("american"))
    facts = [
        Fact("cup", SET_UP, 1, cup),
        Fact("cup", "result-1", 2, (Result("Ada", "Ben", (1, 0)),)),
        Fact("cup", DELETED, 3, ()),
        Fact("cup", SET_UP, 4, cup._replace(kind="league")),
        Fact("cup", SET_UP, 4, cup._replace(kind="round-robin")),
    ]
    for order in permutations(facts):
        assert merged(merged(order[:2]) + merged(order[2:])) == [facts[2], facts[4]]


def test_a_restore_brings_them_back_and_keeps_what_is_newer(board, tmp_path):
    board.make("Cup", "knockout", ["Ada", "Ben", "Cy"], "--walkover", "Cy", "Ben")
    board.play("Cup", "Ada", "Cy")
    folder, _ = board.download()
    new = Board(tmp_path, "New card")
    new.make("Plate", "knockout", ["Ben", "Di"])
    assert "The competitions are restored" in restore(folder, new.data).remarks
    assert new.json("Cup") == board.json("Cup") and new.json("Plate")


def test_a_damaged_copy_on_the_stick_is_named_and_stops_nothing(tmp_path):
    one, two = Board(tmp_path, "One"), Board(tmp_path, "Two")
    one.make("Cup", "knockout", ["Ada", "Ben"])
    (one.download()[0] / "competitions.json").write_text('{"format": 1, "facts": [{"name": 7}]}')
    assert two.download()[1].problems == ["One: competitions.json cannot be read"]
    assert two.stored() is None
