"""The words for billiards. tests/web/test_remote.py checks the words for phones."""

import pytest

from tests.table import tags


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
