"""Words that must suit whoever reads them, whatever has been pressed."""

import random
import re

import pytest

from scoreboard.model.inputs import Key
from tests.monkey import Monkey
from tests.table import tags

KEY_NAMES = "|".join(key.name for key in Key if key.side is None)
ABOUT_THE_WALL = re.compile(rf"\b({KEY_NAMES}|[Pp]ress|your button)\b")


@pytest.mark.parametrize("game", ["international", "american", "shoot-out", "billiards"])
def test_what_a_phone_shows_names_none_of_the_walls_keys(open_table, game, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    table = open_table().play(tags(game))
    monkey = Monkey(table, random.Random(game))
    for _ in range(600):
        monkey.act()
        view = table.view
        shown = [view.news, view.notice]
        if question := view.question:
            # Help and the self-test are about the wall's keys.
            shown += [question.reply] if question.name == "menu" else [question.title, question.text]
        assert not ABOUT_THE_WALL.search(" ".join(shown))


@pytest.mark.parametrize(
    "keys",
    [
        "CLOCK CLOCK wait:60 NEXT RED A",
        "A,GREEN B,BLUE MENU YELLOW RED pick(new-frame-from-here)",
        "A,BREAK,RED,AGAIN B,FOUL,NEXT BREAK NEXT UNDO",
        "A,GREEN MENU pick(end-frame) wait:20 MENU BROWN A MENU pick(put-a-result) RED RED",
        "A,GREEN MENU pick(re-rack) MENU BROWN pick(award-the-frame)",
        "MENU BLACK pick(best-of) pick(open) pick(handicap) UNDO pick(frame-clock)",
    ],
)
def test_billiards_says_game_and_scripts_may_still_say_frame(open_table, keys):
    table = open_table().play(tags("billiards", BestOf=3, Target=20, FrameClock=1))
    for step in keys.split():
        view = table.play(step).view
        question = view.question or ()
        words = [view.prompt, *view.entries, *(part for part in question if not isinstance(part, int))]
        assert "frame" not in str(words).lower()
