"""Views to draw, from the real referee."""

import random
import tempfile
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from scoreboard.config.settings import Pockets, Settings
from scoreboard.model.inputs import Fault, Key, Notice, RosterOffer
from scoreboard.model.member import Member
from scoreboard.model.view import Question, message
from tests.table import Table

COLOURS = ("YELLOW", "GREEN", "BROWN", "BLUE", "PINK", "BLACK")
SINGLES = {"A": "Ada", "B": "Ben", "BestOf": 5}
PAIR = {"A": "Ada", "B": "Ben"}
NIGHT = {"Fixture": "Week 3", "TeamA": "Red Lion A", "TeamB": "Railway Institute"}
DOUBLES = {
    "A": "Nguyễn Thị Hường",
    "B": "Γιώργος Παπαδόπουλος",
    "A2": "María de los Ángeles Fernández-Łukasików",
    "B2": "Жанна Щукина",
}

QR_CODE = tuple(Path(__file__).with_name("qr_code.txt").read_text().split())
"""segno's code for http://192.168.100.200:8080/#482913, with 29 modules: the most that an OLED doubles."""


@contextmanager
def table(rules, **tags):
    with tempfile.TemporaryDirectory() as folder, closing(Table(Path(folder), rules, **tags)) as opened:
        yield opened


def _club_table(seed):
    return table(("international", "american")[seed % 2], A="Ada", B="Ben", Miss="off")


def opening(seed):
    """The view before the first key of that frame of play."""
    with _club_table(seed) as board:
        return board.view


@cache
def frame_of_play(seed):
    """The view after each key of one club frame: pots, turns, and fouls with their questions."""
    rng, views = random.Random(seed), []
    with _club_table(seed) as board:
        while not board.view.frame_over:
            view, luck = board.view, rng.random()
            if view.question:
                key = "RED"
            elif luck < 0.6:
                key = rng.choice(COLOURS) if view.on == "colour" else view.on.upper()
            else:
                key = "NEXT" if luck < 0.94 else "FOUL"
            views.append(board.play(key).view)
    return views


def random_play(seed, presses):
    """The views of someone who presses anything, menu and all, while parts fail and recover."""
    rng = random.Random(seed)
    keys = [key.name for key in Key]
    tags = (SINGLES, DOUBLES)[seed % 2]
    with table(rng.choice(("american", "international")), Reds=3, Miss="rated", **tags) as board:
        for _ in range(presses):
            luck = rng.random()
            if luck < 0.04:
                board.post(Fault, rng.choice("ab"), rng.choice(("", "", "NOT SAVING", "Top left is silent")))
            elif luck < 0.06:
                board.post(Notice, "Safe to remove")
            elif luck < 0.35 and not board.view.question and board.view.on not in (None, "colour"):
                board.play(board.view.on.upper())
            else:
                board.play(rng.choice(keys))
        return board.views


TWO_FRAMES = (
    "wait:850 set(A=41,B=29,reds=2) RED BLACK RED PINK YELLOW GREEN BROWN BLUE NEXT PINK BLACK NEXT "
    "wait:700 set(A=18,B=50,reds=1) RED BLUE YELLOW GREEN BROWN NEXT BLUE PINK BLACK NEXT "
)
MID_BREAK = (
    "NEXT wait:600 RED BLUE RED NEXT RED PINK NEXT RED BLACK NEXT RED BLACK RED PINK RED BLUE RED BLACK RED"
)
FREE_BALL_CLEARANCE = "FOUL BROWN FREE BLUE BLACK " + "RED BLACK " * 15 + "YELLOW GREEN BROWN BLUE PINK"
BY_NUMBERS = (
    "A,BREAK,BLUE wait:60 B,BREAK,RED,YELLOW wait:60 A,FOUL,BROWN wait:60 A,BREAK,YELLOW,BROWN wait:60 "
    "B,BREAK,RED wait:60 B,FOUL,PINK wait:60 A,BREAK,FREE wait:60 B,BREAK,RED,PINK wait:60 "
)
LONG_FRAME = BY_NUMBERS + "A,BREAK,RED wait:60 B,BREAK,GREEN wait:60 " * 6
BILLIARDS = "A,BREAK,FREE,BROWN B,BREAK,RED,RED,YELLOW A,FOUL A,YELLOW,GREEN,GREEN,BLUE,YELLOW"
PRACTICE = "A,BREAK,BLACK,RED A,FOUL A,BREAK,YELLOW,BROWN A,RED,BLACK,RED,PINK,RED"
AFTER_A_PAUSE = "A,RED,BLACK wait:1000 B,RED,PINK"

# A screen's name, then the game, the tags and the keys that bring it up.
SCRIPTS = {
    "opening": ("american", SINGLES, ""),
    "break": ("american", SINGLES, TWO_FRAMES + MID_BREAK),
    "billiards-opening": ("billiards", PAIR | {"Target": 250, "StartA": -60}, ""),
    "billiards": ("billiards", PAIR | {"Target": 250}, BILLIARDS),
    "billiards-drawn": ("billiards", PAIR | {"FrameClock": 1}, "A,GREEN B,GREEN wait:70 NEXT"),
    "practice-opening": ("international", {"Practice": "Clearing the colours"}, ""),
    "practice": ("international", {"Practice": "Line-up"}, PRACTICE),
    "reminder": ("american", SINGLES, "RED BLACK"),
    "foul": ("american", SINGLES, "RED BLACK RED NEXT RED FOUL"),
    "miss": ("international", SINGLES | {"Miss": "rated", "RatingA": 1650}, "RED PINK NOHIT BROWN YELLOW"),
    "free-ball": ("international", SINGLES, "RED PINK FOUL BROWN FREE"),
    "snookers": ("international", SINGLES, "NEXT set(A=68,B=35,reds=0) YELLOW"),
    "refused": ("american", SINGLES, "RED BLACK AGAIN"),
    "doubles": ("international", DOUBLES, "set(A=104,B=0) NEXT NEXT " + FREE_BALL_CLEARANCE),
    "value": ("international", SINGLES, "RED BLACK FOUL"),
    "path": ("international", SINGLES | {"Miss": "rated", "RatingA": 1650}, "RED PINK NOHIT BROWN"),
    "tie": ("american", SINGLES, "set(A=50,B=57,reds=0,colours=7) BLACK"),
    "frame": ("international", SINGLES, TWO_FRAMES + MID_BREAK + " BLACK set(reds=0,colours=7) BLACK"),
    "match": ("american", SINGLES | {"BestOf": 1}, "RED BLACK set(A=61,B=40,reds=0,colours=7) BLACK"),
    "ball": ("american", SINGLES, "RED BLACK drop:unsure"),
    "red": ("american", SINGLES, "RED RED"),
    "not-on": ("international", SINGLES, "drop:red,drop:pink"),
    "which": ("international", SINGLES, "FOUL BROWN FREE RED"),
    "why": ("international", SINGLES, "RED FOUL PINK REPLACE"),
    "deliberate": ("international", SINGLES | {"Miss": "called"}, "set(B=60,reds=1) NOHIT BROWN"),
    "warn": ("international", SINGLES | {"Miss": "called"}, "NOHIT BROWN REPLACE NOHIT BROWN REPLACE"),
    "not-judged": ("international", SINGLES | {"Miss": "rated", "RatingA": 1650}, "RED PINK NOHIT wait:25"),
    "end-frame": ("international", SINGLES, BY_NUMBERS + "MENU RED"),
    "ended": ("international", SINGLES, BY_NUMBERS + "MENU RED wait:25"),
    "which-visit": ("international", SINGLES, BY_NUMBERS + "MENU YELLOW"),
    "repairs": ("international", SINGLES, "A,RED wait:60 B,RED,BLACK,RED,PINK wait:60 MENU YELLOW RED"),
    "repaired": ("international", SINGLES, BY_NUMBERS + "MENU YELLOW RED RED"),
    "split": ("american", SINGLES, "RED BLACK RED PINK MENU YELLOW RED BROWN"),
    "offer-carry-on": ("international", PAIR, AFTER_A_PAUSE),
    "offer-foul": ("international", PAIR, AFTER_A_PAUSE + " wait:60 A,FOUL,BROWN"),
    "offer-new-game": ("international", SINGLES, AFTER_A_PAUSE),
    "new-frame": ("international", SINGLES, BY_NUMBERS + "wait:200 A,BREAK,AGAIN wait:20"),
    "idle": ("international", SINGLES, "B,RED,BLACK wait:1000"),
    "side-key": ("international", SINGLES, "B"),
    "claimed": ("international", SINGLES, "RED,BLACK,B"),
    "no-digits": ("international", SINGLES, "A,RED,PINK wait:60 B,BREAK"),
    "keying": ("international", SINGLES, "A,RED,PINK wait:60 B,BREAK,YELLOW,GREEN"),
    "uncounted": ("international", SINGLES, "A,RED,PINK wait:60 B,BREAK,YELLOW,GREEN wait:20"),
    "many-visits": ("international", SINGLES, LONG_FRAME),
    "reds-gone": ("international", SINGLES, "set(A=40,B=31,reds=2) B,YELLOW"),
    "clocks": ("shoot-out", PAIR, "CLOCK RED BLUE NEXT RED BLACK RED PINK RED,wait:3"),
    "late": ("shoot-out", PAIR, "CLOCK RED BLUE wait:20"),
    "timed-question": ("shoot-out", PAIR, "CLOCK RED BLACK,FOUL,wait:3"),
    "time": ("shoot-out", PAIR, "CLOCK RED BLACK wait:600"),
    "level": ("shoot-out", PAIR, "CLOCK RED NEXT RED wait:600 NEXT"),
    "owing": ("international", SINGLES | {"StartA": -14, "StartB": 7}, "B"),
    "aggregate": ("international", PAIR | NIGHT | {"PlayAll": 3, "Aggregate": "yes"}, TWO_FRAMES + "B"),
    "level-frame": (
        "international",
        PAIR | {"PlayAll": 3, "Aggregate": "yes"},
        "set(A=50,B=57,reds=0,colours=7) BLACK",
    ),
    "drawn": ("international", PAIR | {"PlayAll": 2}, TWO_FRAMES.removesuffix("NEXT ")),
    "night": ("international", SINGLES | NIGHT, TWO_FRAMES + "RED set(A=51,B=15,reds=0,colours=7) BLACK"),
    "menu": ("american", SINGLES, "RED BLACK MENU"),
    "menu-2": ("american", SINGLES, "RED BLACK MENU NEXT"),
    "menu-3": ("american", SINGLES, "RED BLACK MENU NEXT NEXT"),
    "typed-number": ("american", SINGLES, "RED BLACK MENU BROWN RED BROWN YELLOW"),
}
MENU_PAGES = {
    "new-match": ("New match",),
    "name": ("New match", "A:", "ABCDEF", "A", "ABCDEF", "D"),
    "number": ("Correct", "Ada"),
    "help": ("Help", ""),
    "self-test": ("Self-test", "Keys"),
    "players": ("Who is playing",),
    "pairing": ("Team night", "Start"),
    "put-right": ("Put a result right", "1:"),
    "house": ("House settings",),
}


@cache
def screens():
    """One view of every kind of screen, by name."""
    views = {}
    for name, (rules, tags, script) in SCRIPTS.items():
        with table(rules, **tags) as board:
            views[name] = board.play(script).view
    with table("american", **SINGLES) as board:
        board.play("RED BLACK RED")
        views["notice"] = board.post(Notice, "Safe to remove").view
        views["fault"] = board.post(Fault, "disk", "NOT SAVING", gap=100).view
    with table("american", **SINGLES) as board:
        views["roster"] = board.post(RosterOffer, (Member("Ada"), Member("Ben"))).view
    with table("american", settings=Settings(pockets=Pockets("nodes")), **SINGLES) as board:
        views["calibrate"] = board.play("MENU").pick("Calibrate", "Top left").view
    with table("shoot-out", **PAIR) as board:
        views["paused"] = board.play("CLOCK RED BLUE NEXT").restart().view
    for name, labels in MENU_PAGES.items():
        with table("american", **SINGLES) as board:
            views[name] = board.play("RED BLACK MENU").pick(*labels).view
    views["message"] = message(
        "The config has an error",
        "/etc/scoreboard.toml: buzzer.pin: GPIO 5 is also keys.rows. Give one of them another pin.",
    )
    views["qr"] = views["menu"]._replace(
        question=Question("pair", "482 913", text="192.168.100.200:8080", keys="UNDO back"), qr=QR_CODE
    )
    return views
