"""Help on the keys, and on the rules that the board cannot see."""

from functools import partial

from scoreboard.menu.pages import page, run_item
from scoreboard.model.inputs import Key
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialog

_SIDE_KEYS = (
    "Scored? Press your button, A or B, then the balls. Or your button, BREAK and that break's number.",
    "Fouled? Press your button, then FOUL. Leave out any ball that dropped in the foul.",
)
_SCORING = (
    "A marker presses each ball as it drops, and NEXT when nothing does. "
    "For two reds in a stroke, press RED twice quickly.",
    "UNDO takes back anything, back to the last closed match. For an earlier slip, use MENU, 2.",
)
_SPOTTING = (
    "A colour goes back on its own spot. "
    "If it would touch another ball there, it goes on the highest free spot.",
    "If no spot is free, it goes as near its own spot as it can, toward the cushion at the black's end.",
)
_TOPICS = {
    "american": {
        "Fouls": (
            "Press FOUL: every foul costs 7. Press REDOFF for each red that it lost. Colours come back.",
            "Fouls: the wrong ball first or potted, no colour named, a scratch, "
            "a ball off the table, a deliberate jump.",
            "It is also a foul if, after contact, no ball reaches a cushion or a pocket.",
            "The incoming player plays on, "
            "or presses AGAIN to make the offender play from where the balls lie.",
        ),
        "The break": (
            "From the D, hit a red first. "
            "A red must reach a cushion or pocket, and the cue ball a cushion after the red.",
            "If not, press FOUL. "
            "The opponent takes the table, or presses REPLACE: rack again, and the 7 stands.",
        ),
        "Lifting a blocker": (
            "After a foul, if you can see no part of a ball on, press FREE. "
            "Mark and lift the blocker, then play.",
            "You cannot score, and the turn then passes. "
            "A red stays down, a colour comes back, and a foul costs 7.",
        ),
        "Spotting": _SPOTTING,
        "Wrongly spotted": (
            "Playing with a colour on the wrong spot is a foul only if it is called before a second stroke.",
            "Called in time: press FOUL. Called later: there is no penalty, and play goes on.",
        ),
    },
    "international": {
        "Fouls": (
            "Press FOUL, then the highest ball involved. Press REDOFF for each red that it lost. "
            "Colours come back.",
            "Some fouls always cost 7: playing at a red straight after a red, "
            "or a foul before a colour is named.",
            "The incoming player plays on, "
            "or presses AGAIN to make the offender play from where the balls lie.",
        ),
        "Foul and a Miss": (
            "If no ball on was hit first, press NOHIT. "
            "In a rated match the board asks the easiest way, and rules.",
            "After a miss, REPLACE puts every ball back. "
            "There is no miss when snookers are needed, unless deliberate.",
            "With a full ball on, a second miss brings a warning, and the next loses the frame.",
            "After a full-ball miss is replaced, the next failure is a miss at any score.",
        ),
        "Free ball": (
            "Snookered after a foul? Press FREE and name any ball. "
            "It counts as the ball on, and comes back if potted.",
            "Snookering behind the free ball is a foul, unless only pink and black are left.",
        ),
        "Spotting": _SPOTTING,
        "Wrongly spotted": (
            "Once a stroke has been played, a colour on the wrong spot counts as rightly spotted, and stays.",
        ),
    },
}
_TOPICS["six-red"] = _TOPICS["international"] | {
    "Six-Red": (
        "After the fifth miss in a row, REPLACE gives the cue ball in hand anywhere, "
        "unless snookers are needed.",
        "Snookering behind a nominated colour is a foul.",
    )
}
_TOPICS["shoot-out"] = {
    "Clocks": (
        "One frame of ten minutes. A shot has 15 seconds, or 10 in the last five minutes.",
        "CLOCK starts the clocks. Press it again as the ball is struck, and once more for the next shot.",
        "A clock only sounds. For a time foul press FOUL, and when the frame's time is up press NEXT.",
    ),
    "Fouls": (
        "A foul gives the cue ball in hand anywhere. There is no miss or free ball.",
        "Fouls have their usual values. A time foul, or a stroke that reaches no cushion, costs at least 5.",
        "Each stroke must pot a ball, or send one to a cushion.",
    ),
    "Level at time": ("Take turns to pot the blue from the D, and then say who won.",),
    "Spotting": _SPOTTING,
}
_TOPICS["billiards"] = {
    "Scoring": (
        "Press your button, then each stroke's value on the ball keys. Or BREAK and the break's number.",
        "A cannon is 2. A pot or in-off is 3 with the red, and 2 with a white. Key 8 or more in two parts.",
        "A marker presses NEXT when a turn ends. UNDO takes back anything. For an earlier slip, use MENU, 2.",
    ),
    "Fouls": (
        "Press your button, then FOUL or NOHIT. Either gives your opponent 2.",
        "The board only adds up. The limits on hazards and cannons are yours to keep.",
    ),
    "The end": (
        "The game ends at the target. The score stops there, and the break counts in full.",
        "When time is up, press NEXT: the leader wins, and level is a draw. MENU, 1 ends it at any score.",
    ),
}
_PRACTICE = {
    "Attempts": (
        "After each attempt press your button, then the balls in any order. Or BREAK and the number.",
        "FOUL or NEXT ends an attempt, and its pots stand. With nothing potted, either is an attempt of 0.",
        "UNDO takes back anything. MENU, 2 changes or removes an earlier attempt. MENU, 1 ends the practice.",
    ),
    "Routines": (
        "Line-up: colours on their spots, and the reds in a line down the middle. Pot them as in a frame.",
        "Clearing the colours: the six on their spots, potted from yellow to black, for 27.",
        "Each routine has its own personal best. Give your name, and the board keeps it.",
    ),
}


def browse(ctx: Context) -> Dialog[None]:
    scoring = {"Scoring": (*_SIDE_KEYS, *_SCORING) if ctx.has_side_keys else _SCORING}
    pages = _PRACTICE if ctx.rules.practice else scoring | _TOPICS[ctx.rules.game]
    topics = [(title, partial(_read, ctx, title, texts)) for title, texts in pages.items()]
    while True:
        yield from run_item(ctx, "Help", topics)


def _read(ctx: Context, title: str, texts: tuple[str, ...]) -> Dialog[None]:
    for number, text in enumerate(texts, 1):
        keys = "NEXT more, UNDO back" if number < len(texts) else "NEXT or UNDO back"
        yield from page(ctx, f"{title} {number}/{len(texts)}", (), text, keys, [Key.NEXT])
