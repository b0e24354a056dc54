"""When a running play is judged again, by the frames' own times."""

from adjudicator.snapshot import Player, Snapshot, Team
from calibration.presets import ASSUMED_620
from skyjudge.sources.table.play.provisional import Pacing

FPS, CARRIER = 60, 1


def judged_frames(touches, cost_s):
    pacing, judged = Pacing(), []
    for frame in range(FPS):
        carrier = Player(CARRIER, Team.OFFENSE, 300, 150, 0, 26, 15, 4)
        defender = Player(2, Team.DEFENSE, 326 if frame in touches else 400, 150, 180, 26, 15, 4)
        if pacing.is_due(CARRIER, Snapshot(frame, frame / FPS, True, (carrier, defender)), ASSUMED_620):
            pacing.judged(frame / FPS, cost_s)
            judged.append(frame)
    return judged


def test_a_carrier_in_the_open_is_seldom_judged():
    assert judged_frames(touches=(), cost_s=0.02) == [0, 36]


def test_a_graze_that_is_over_before_the_judging_has_rested_is_judged_as_soon_as_it_has():
    assert judged_frames(touches=(2, 3), cost_s=0.041)[:2] == [0, 8]


def test_a_graze_is_judged_once_a_touch_can_show_and_again_once_its_deflection_can():
    assert [frame for frame in judged_frames(touches=(10,), cost_s=0.02) if frame < 40] == [0, 12, 16]


def test_a_long_push_takes_a_bounded_share_of_the_time():
    assert 0.25 <= 0.02 * len(judged_frames(touches=range(FPS), cost_s=0.02)) <= 0.25 * 1.15 + 0.02
