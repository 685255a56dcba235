import json
import random
from dataclasses import replace
from datetime import timedelta

import pytest

from scoreboard.cli import main
from scoreboard.club import roster
from scoreboard.model.member import Member
from scoreboard.records import ladder_pages
from scoreboard.records.ladder_store import CLUB_FILE, read_ladder
from scoreboard.snooker import INTERNATIONAL, Player, Side
from tests.records.matches import EVENING, amend, club_steps, download, store, store_steps
from tests.records.pages import Page, taps_from
from tests.table import tags


def play(data, winners="A", date=EVENING, **others):
    calls = [f"1 concede={Side[winner].other.name}" for winner in winners]
    sheet = "\n".join(f"Frame {number} {text}" for number, text in enumerate(calls, 1))
    return store(data, tags("international", **{"A": "Ada", "B": "Ben", **others}) + sheet, date)


def ladder(data, **how):
    return [tuple(one) for one in read_ladder(data, **how).players]


def own_page(folder, stem):
    [path] = folder.glob(f"ladder/{stem}-????????.html")
    return Page(path)


def test_the_command_prints_the_ladder(tmp_path, capsys):
    assert main(["ladder", "--data", str(tmp_path)]) == 0
    assert "empty" in capsys.readouterr().out
    play(tmp_path, "B")
    assert main(["ladder", "--data", str(tmp_path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == [
        {"name": "Ben", "rating": 1516, "frames": 1},
        {"name": "Ada", "rating": 1484, "frames": 1},
    ]
    main(["ladder", "--data", str(tmp_path)])
    assert capsys.readouterr().out.splitlines()[1].split() == ["1", "1516", "1", "Ben"]
    assert main(["ladder", "--data", str(tmp_path / "mistyped")]) == 1


def test_a_season_follows_the_formula_with_each_players_own_k(tmp_path):
    chance, ratings, frames = random.Random(3), {}, {}
    for _ in range(40):
        a, b = chance.sample(["Ada", "Ben", "Cy", "Di"], 2)
        given = [chance.randint(1200, 1800) for _ in "AB"]
        start_a, start_b = chance.randint(-20, 20), chance.randint(0, 30)
        winners = chance.choices("AB", k=chance.randint(1, 4))
        play(tmp_path, winners, A=a, B=b, RatingA=given[0], RatingB=given[1], StartA=start_a, StartB=start_b)
        ratings = dict(zip((a, b), given, strict=True)) | ratings
        for winner in winners:
            p = 1 / (1 + 10 ** ((ratings[b] - ratings[a] - 5 * (start_a - start_b)) / 400))
            for name, gain in ((a, (winner == "A") - p), (b, (winner == "B") - (1 - p))):
                frames[name] = frames.get(name, 0) + 1
                ratings[name] += gain * (32 if frames[name] <= 30 else 12)
    assert min(frames.values()) > 30
    best_first = sorted(ratings, key=ratings.get, reverse=True)
    assert ladder(tmp_path) == [(name, round(ratings[name]), frames[name]) for name in best_first]


def test_only_finished_singles_frames_between_named_players_count(tmp_path):
    play(tmp_path, A2="Cy", B2="Di")
    play(tmp_path, B="")
    play(tmp_path, B="ADA")
    play(tmp_path, Result="walkover")
    store(tmp_path, tags("international", A="Ada", B="Ben") + "1 7")
    assert ladder(tmp_path) == []
    play(tmp_path, Result="typed in")
    assert ladder(tmp_path) == [("Ada", 1516, 1), ("Ben", 1484, 1)]


def test_matches_go_by_date_and_one_with_none_follows_the_one_before(tmp_path):
    play(tmp_path, "A", RatingA=1900)
    play(tmp_path, "A", EVENING - timedelta(days=1))
    play(tmp_path, "B", None)
    for winner in "ABA":
        play(tmp_path / "in order", winner)
    assert ladder(tmp_path) == ladder(tmp_path / "in order")


def test_amendments_earlier_names_and_letter_case_are_followed(tmp_path):
    play(tmp_path, RatingA=1000)
    play(tmp_path, A="ada", B="Cy")
    play(tmp_path, A="Ada Lee", B="BEN")
    assert len(ladder(tmp_path)) == 4
    amend(tmp_path, 1, counts=False)
    amend(tmp_path, 2, winners=((1, Side.B),), players=((Player.B, "Ben"),))
    roster.save(tmp_path, [Member("Ada Lee", was=("Ada",))])
    assert ladder(tmp_path) == [("Ada Lee", 1501, 2), ("Ben", 1499, 2)]


def test_a_damaged_match_is_reported_and_the_rest_count(tmp_path, capsys):
    play(tmp_path).write_bytes(b"rubbish\n")
    play(tmp_path / "other").rename(tmp_path / "matches/000002.journal")
    assert main(["ladder", "--data", str(tmp_path), "--json"]) == 0
    printed = capsys.readouterr()
    assert "1 match is damaged" in printed.err
    assert json.loads(printed.out)[0]["rating"] == 1516


def test_the_download_has_the_ladder_with_charts_and_fair_starts(tmp_path):
    play(tmp_path / "data", RatingA=1700, B="<Ben>")
    play(tmp_path / "data", A="Cy", B="Di")
    folder, _ = download(tmp_path / "data", tmp_path / "stick")
    assert Page(folder / "ladder.html").rows[1:3] == ["1 Ada New 1708 +8 1–0", "2 Cy New 1516 +16 1–0"]
    page = own_page(folder, "cy")
    assert page.rows[3:] == ["Gets 38 Ada", "Gives 5 <Ben>", "Gives 6 Di"]
    assert "svg" in page.tags and "Started at 1500" in page.text
    taps = taps_from(folder / "index.html")
    assert {taps[path.resolve()] for path in folder.glob("ladder/*.html")} == {2}


def test_a_very_large_club_gets_starts_against_the_nearest(tmp_path, monkeypatch):
    monkeypatch.setattr(ladder_pages, "MOST_OPPONENTS", 2)
    for number in range(3):
        rating = 1000 + 100 * number
        play(tmp_path / "data", A=f"W{number}", B=f"L{number}", RatingA=rating, RatingB=rating)
    folder, _ = download(tmp_path / "data", tmp_path / "stick")
    assert own_page(folder, "w2").rows[3:] == ["Gives 6 L2", "Gives 20 W1"]
    assert own_page(folder, "w1").rows[3:] == ["Gets 14 L2", "Gives 6 L1"]
    assert own_page(folder, "l0").rows[3:] == ["Gets 20 L1", "Gets 6 W0"]


@pytest.mark.parametrize("ratings", [[1500, 1500], [0, -16], list(range(1000, 9001))])
def test_a_chart_is_small_and_ends_at_the_last_frame(ratings):
    chart = ladder_pages.rating_chart(ratings)
    *_, x, y = numbers = chart.path[1:].split()
    assert len(numbers) <= 2 * 201 and chart.height > 0
    assert (int(x), chart.grid[-1][0] - float(y)) == (len(ratings) - 1, ratings[-1])


def test_several_tables_have_one_ladder_which_the_stick_leaves_on_the_board(tmp_path, capsys):
    one, two, stick = tmp_path / "one", tmp_path / "two", tmp_path / "stick"
    chance = random.Random(1)
    for day in range(8):
        rules = replace(INTERNATIONAL, names=tuple(chance.sample(["Ada", "Ben", "Cy"], 2)))
        steps = list(club_steps(rules, 1, chance))
        for data in (tmp_path / "both", chance.choice([one, two])):
            store_steps(data, rules, steps, EVENING + timedelta(days=day))
    own, club = ladder(two), ladder(tmp_path / "both")
    download(one, stick, "One")
    download(two, stick, "Two")
    rows = Page(stick / "All tables/ladder.html").rows[1:]
    assert [(row.split()[1], int(row.split()[3])) for row in rows] == [one[:2] for one in club]
    assert "All tables" in Page(stick / "Two/ladder.html").text
    assert ladder(two) == club != own == ladder(two, is_own=True)

    download(two, tmp_path / "backup", "Two")
    main(["ladder", "--data", str(two)])
    assert "2 tables as of the last stick, with frames to 2026-03-21" in capsys.readouterr().err
    (two / "cache" / CLUB_FILE).write_bytes(b"damaged")
    assert ladder(two) == own
