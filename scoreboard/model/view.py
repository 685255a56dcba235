"""What there is to show, as frozen data. The referee words it, and each layout only places it."""

from enum import Enum
from typing import Literal, NamedTuple

from scoreboard.geometry.aiming import Path
from scoreboard.geometry.layout import Layout
from scoreboard.geometry.moves import Move
from scoreboard.snooker import Ball, Side


class Sound(Enum):
    ACCEPTED = "accepted"
    REFUSED = "refused"
    QUESTION = "question"
    TICK = "tick"
    """One of a clock's last seconds."""
    TIME = "time"
    """A clock has run out."""


class Answer(NamedTuple):
    key: str
    """A ball key's number, "1" to "7", or a run of them such as "3-6". For a button, a key's name."""
    label: str


class Question(NamedTuple):
    """A question, a page of the menu, or a page of help."""

    name: str
    title: str
    answers: tuple[Answer, ...] = ()
    """At most seven."""
    text: str = ""
    """Shown between the title and the answers: help, or the name or number being entered."""
    keys: str = ""
    """What the wall's other keys do, such as "NEXT more, UNDO back"."""
    hint: str = ""
    """How to answer on the wall's keys, shown after the text. A phone has its buttons instead."""
    buttons: tuple[Answer, ...] = ()
    """The keys that answer it, but for the balls and the side keys, with their labels on a phone."""
    are_balls: bool = False
    """Each answer is the ball of that value, so a phone draws it."""
    takes_digits: bool = False
    number: str = ""
    """The number that is being keyed, as the title has it."""
    pages: int = 1
    """How many pages NEXT turns through."""
    reply: str = ""
    """What the last key was told, such as why it was refused. `keys` begins with it too."""


class ShownVisit(NamedTuple):
    """A break or a foul, in the column of the side that got its points."""

    side: Side
    points: int
    is_foul: bool
    text: str
    """Such as "Ada 24" or "Foul by Ben, 4"."""
    label: str = ""
    """The text less its points, such as "Foul by Ben"."""
    last_entry: int = 0
    """The number of its last entry, which is another number once the visit has changed."""


class FrameResult(NamedTuple):
    number: int
    scores: tuple[int, int]
    winner: Side | None
    """`None` if the frame ended level, on aggregate."""
    high_breaks: tuple[int, int]
    fouls: tuple[int, int]
    """How many each side committed."""
    minutes: int


class Night(NamedTuple):
    """A team night so far, counting finished frames. Pairs are (A, B)."""

    teams: tuple[str, str]
    frames: tuple[int, int]
    points: tuple[int, int]


class Practice(NamedTuple):
    """A session's figures. The left score is then this attempt, and the right is the one to beat."""

    attempts: int
    best_today: int
    average_today: int


class Sketch(NamedTuple):
    """What a plan of the table shows: the balls, the cue ball's route, and the balls to put back."""

    layout: Layout
    route: Path = ()
    moved: tuple[Move, ...] = ()


class View(NamedTuple):
    """All that a screen may show at one moment. Pairs are (A, B)."""

    title: str = ""
    """Such as "American Snooker"."""
    best_of: int = 0
    frame: int = 1
    minutes: int = 0
    """How long this frame has lasted."""
    names: tuple[tuple[str, ...], tuple[str, ...]] = (("",), ("",))
    """Each side's one or two players."""
    scores: tuple[int, int] = (0, 0)
    frames: tuple[int, int] = (0, 0)
    high_breaks: tuple[int, int] = (0, 0)
    striker: Side | None = None
    """`None` at a tie and after the frame."""
    partner: int = 0
    """Which of that side's names is at the table."""
    potted: tuple[Ball, ...] = ()
    """The balls of the break, which is their sum."""
    on: str | None = None
    """"red", "colour", or "yellow" to "black". `None` after the frame, or if it is not known."""
    free_ball: bool = False
    in_hand: bool = False
    reds: int = 0
    remaining: int = 0
    snookers: int | None = 0
    """What the trailing side needs. `None` when the frame can be claimed."""
    frame_over: bool = False
    winner: Side | None = None
    match_winner: Side | None = None
    results: tuple[FrameResult, ...] = ()
    """The last few finished frames, oldest first. With `frame_over`, the last is this frame."""
    entries: tuple[str, ...] = ()
    """The last few entries, oldest first, such as "Ada: black, 7"."""
    prompt: str = ""
    """What just happened and which keys now apply. Empty in plain play, when the last entry says it all."""
    news: str = ""
    """The prompt less what it says about the wall's keys, for a phone."""
    visits: tuple[ShownVisit, ...] = ()
    """The breaks and fouls of this frame, oldest first."""
    offer: str = ""
    """"Carry on" or "New game", while the menu offers that other reading of a pause."""
    tone: Literal["plain", "foul", "refused"] = "plain"
    headline: str = ""
    """A foul in at most eight characters, such as "FOUL 7" or "MISS 4", for a panel with little room."""
    question: Question | None = None
    """While it is open it takes the place of the prompt."""
    faults: tuple[str, ...] = ()
    """Parts that have failed, such as "NOT SAVING". They stay in sight without hiding the score."""
    notice: str = ""
    """Passing news, such as the USB stick's progress."""
    pattern: Literal["lit", "even", "odd"] | None = None
    """The self-test's picture, in place of all else: every pixel lit, or one half of a chequerboard."""
    is_asleep: bool = False
    """Nothing has happened for the idle time, so an OLED rests."""
    counted: bool = True
    """False after a numbered break. `reds`, `remaining` and `snookers` are then 0, and must not be shown."""
    numbered_break: int = 0
    """The break that the last entry ended with a number. It has no balls to show."""
    lesson: tuple[tuple[str, str], ...] = ()
    """The card's lines, as what happened and what to press, while the board is idle or unused."""
    play_all: int = 0
    """The match is exactly this many frames."""
    points: tuple[int, int] | None = None
    """The points over the whole match, if it is on aggregate."""
    match_over: bool = False
    """With no `match_winner`, the match is drawn."""
    shot_clock: int | None = None
    frame_clock: int | None = None
    """Whole seconds left, or `None` if the match has no such clock."""
    clocks_paused: bool = False
    night: Night | None = None
    is_snooker: bool = True
    unit: str = "frame"
    """What the players call a frame. In billiards it is a game."""
    target: int = 0
    practice: Practice | None = None
    brightness: int | None = None
    """Per cent, from the house settings. `None` leaves each panel as the config has it."""
    qr: tuple[str, ...] = ()
    """A QR code to show with the question: its rows, in which a dark module is "1"."""
    sketch: Sketch | None = None
    overrule: str = ""
    """"A miss" or "No miss", while NOHIT would make that of the camera's ruling."""


def message(title: str, text: str) -> View:
    """Returns the view for a board that cannot play, and only says why."""
    return View(question=Question("message", title, text=text))
