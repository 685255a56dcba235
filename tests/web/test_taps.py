import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.web.rig import Client


@pytest.fixture(scope="module")
def other(shared_club):
    return shared_club.phone()


@pytest.fixture
def phone(owner, other):
    assert owner.post("/remote/match", Rules="international", A="Ada", B="Ben").status == 303
    return owner


def test_the_position_is_the_simulators_with_names(shared_club, phone):
    tapped = phone.play("RED BLACK")
    on_the_wall = shared_club.press("")
    position = Client(shared_club).get("/api/position").json
    assert position == tapped
    assert position.pop("names") == ["Ada", "Ben"]
    assert position["scores"] == [8, 0]
    assert list(position.items()) == list(on_the_wall.items())[: len(position)]


def test_the_stream_sends_one_event_at_once_and_one_for_each_change(shared_club, phone):
    events = Client(shared_club).events()
    assert next(events)[1]["scores"] == [0, 0]
    phone.play("RED")
    assert next(events)[1]["scores"] == [1, 0]
    shared_club.press("PINK")
    assert next(events)[1]["scores"] == [7, 0]


def test_a_tap_sent_many_times_at_once_counts_once(phone, other):
    with ThreadPoolExecutor(5) as pool:
        replies = list(pool.map(lambda _: phone.tap("RED", id="same"), range(5)))
    assert [reply.json["scores"] for reply in replies] == [[1, 0]] * 5
    assert other.tap("BLUE", id="same").json["scores"] == [6, 0]


def test_fast_taps_from_one_page_all_count(phone):
    seen = phone.mark()
    for key in ("RED", "BLACK", "RED", "PINK"):
        reply = phone.tap(key, seen=seen)
    assert reply.json["scores"] == [15, 0]


def test_a_phone_cannot_answer_another_phones_question(phone, other):
    before = other.mark()
    phone.play("FOUL")
    for fields in ({"seen": before}, {"seen": other.mark()}, {"asking": "value"}, {}):
        reply = other.tap("BLACK", **fields)
        assert (reply.status, reply.json) == (
            409,
            {"error": "Another phone is answering a question. Wait a moment"},
        )
    assert phone.play("BLUE")["scores"] == [0, 5]


def test_a_tap_is_refused_if_the_keys_have_opened_or_closed_a_question_since(shared_club, phone):
    before = phone.mark()
    shared_club.press("FOUL")
    assert "opened a question" in phone.tap("BLACK", seen=before).json["error"]
    assert phone.tap("BLACK").status == 409
    during = phone.mark()
    shared_club.press("BLUE")
    assert "closed a question" in phone.tap("RED", seen=during).json["error"]
    assert "closed a question" in phone.tap("RED", asking="value").json["error"]
    shared_club.press("FOUL")
    assert phone.tap("PINK", seen=phone.mark()).json["scores"] == [6, 5]


def test_a_number_goes_in_whole_or_not_at_all(phone):
    assert phone.tap("B", number=200).json == {"error": "No more than 147 can be left"}
    position = phone.tap("B", number=109).json
    assert (position["scores"], position["asking"]) == ([0, 109], None)
    assert phone.play("UNDO")["scores"] == [0, 0]


def test_a_refused_number_does_not_pass_the_table(phone):
    phone.play("A RED BLACK")
    assert phone.tap("B", number=200).status == 409
    assert phone.play("RED")["scores"] == [9, 0]


@pytest.mark.parametrize(
    ("keys", "key"), [("RED MENU RED B", "A"), ("RED wait:8000", "B"), ("RED wait:8000", "BREAK")]
)
def test_a_refused_number_starts_no_new_game(club, keys, key):
    phone = club.owner()
    phone.post("/remote/match", Rules="international", A="Ada", B="Ben", format="BestOf", frames=1)
    club.press(keys)
    assert phone.tap(key, number=148).json == {"error": "No more than 147 can be left"}
    after = phone.get("/api/position").json
    assert (after["names"], after["scores"]) == (["Ada", "Ben"], [1, 0])
    position = phone.tap(key, number=147).json
    assert (position["names"], sum(position["scores"])) == (["", ""], 147)


def test_the_remote_offers_only_what_would_work_and_warns_of_a_new_game(club):
    def remote():
        phone.mark()
        return next(phone.events("/events/remote"))[1]

    phone = club.owner()
    phone.post("/remote/match", Rules="international", FrameClock=1)
    assert ">Clock<" in remote()
    club.press("RED")
    assert ">Clock<" not in remote()
    club.press("wait:60")
    assert "Time is up" in remote() and ">Clock<" not in remote()
    phone.post("/remote/match", Rules="international", FrameClock=0)
    club.press("RED wait:2000")
    assert "The next score starts a new game" in remote()


def test_frames_are_not_ignored_when_the_match_is_open_ended(phone):
    reply = phone.post("/remote/match", Rules="international", format="open", frames="5")
    assert reply.status >= 400 and "Choose Best of or Play all" in reply.text


@pytest.mark.parametrize(("number", "asking"), [(27, "first"), (5, None)])
def test_a_number_may_clear_the_colours(phone, number, asking):
    phone.post("/remote/match", Rules="international", Reds=1, StartB=35)
    phone.play("RED BLACK")
    position = phone.tap("A", number=number).json
    assert (position["scores"], position["asking"]) == ([8 + number, 35], asking)


def test_in_doubles_a_number_goes_to_the_player_whose_button_was_just_tapped(phone):
    phone.post("/remote/match", Rules="international", A="Ada", B="Ben", A2="Cy", B2="Dee")
    phone.play("B")
    phone.tap("B", number=12)
    assert "<bdi>Ben</bdi> <b>12</b>" in next(phone.events("/events/live"))[1]


@pytest.mark.parametrize(
    "fields",
    [{"Rules": "shoot-out", "format": "BestOf"}, {"Rules": "international", "format": "open"}],
)
def test_the_length_that_the_form_kept_from_the_last_match_gives_way(phone, fields):
    phone.post("/remote/match", Rules="international", format="BestOf", frames=5)
    assert phone.post("/remote/match", frames=5, **fields).status == 303


@pytest.mark.parametrize(
    ("tick", "scores", "names"), [("", [0, 0], ["Cy", ""]), ("yes", [1, 0], ["Cy", "Ben"])]
)
def test_names_for_a_finished_match_start_a_new_one_unless_ticked(shared_club, phone, tick, scores, names):
    phone.post("/remote/match", Rules="international", A="Ada", B="Ben", format="BestOf", frames=1)
    phone.play("RED MENU RED B")
    form = phone.get("/remote/names").text
    assert 'name="old"' in form and 'value="Ada"' not in form
    assert phone.post("/remote/names", A="Cy", B="", old=tick).status == 303
    position = phone.play("MENU UNDO")
    assert (position["scores"], position["names"]) == (scores, names)


def test_a_phone_that_has_just_paired_gets_the_remote(shared_club, phone):
    code, _ = shared_club.invite()
    new = Client(shared_club)
    new.post("/pair", code=code)
    remote = next(new.events("/events/remote"))[1]
    assert code not in remote and "No pot" in remote
    assert new.tap("RED", seen=new.mark()).json["scores"] == [1, 0]


def test_the_referees_refusal_comes_back(phone):
    reply = phone.tap("AGAIN")
    assert (reply.status, reply.json) == (
        409,
        {"error": "The offender plays again only straight after a foul"},
    )


@pytest.mark.parametrize(
    "body",
    [
        *(b"", b"RED", b"\xff", b"[]", b"7", b'{"key": 1}', b'{"key": "PURPLE"}'),
        pytest.param(b"[" * 15_000, id="nested"),
        *(
            json.dumps({"key": "A", name: value})
            for name, value in [
                ("id", []),
                ("id", "i" * 65),
                ("number", 0),
                ("number", "7"),
                ("number", True),
                ("seen", "x.y"),
                ("asking", 1),
            ]
        ),
        b'{"key": "RED", "number": 7}',
        b'{"key": "RED", "item": "end"}',
        b'{"key": "MENU", "item": []}',
    ],
)
def test_a_malformed_tap_is_refused(owner, body):
    reply = owner.request("POST", "/api/keys", body)
    assert reply.status == 400 and reply.json["error"]
