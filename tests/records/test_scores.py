from scoreboard.model.scores import FrameScore, night_score
from scoreboard.snooker import Side


def test_a_night_counts_finished_frames_whichever_way_round_a_match_has_the_teams():
    frames = [
        FrameScore(1, (60, 20), Side.A, True),
        FrameScore(2, (5, 5), None, True),
        FrameScore(3, (9, 1), None, False),
    ]
    matches = [(("Crown", "Ivy"), frames), (("IVY", "crown"), frames), (("", ""), frames)]
    assert night_score(("Crown", "Ivy"), matches) == ((2, 1), (155, 115))
