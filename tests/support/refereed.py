"""A short game in a table's store, as the first release left it."""

import shutil

from adjudicator.game import actions
from adjudicator.game.proposals import propose
from adjudicator.game.terms import Setup
from adjudicator.judge import judge
from adjudicator.profile import Profile
from calibration.camera import Camera
from calibration.lens import Lens
from calibration.result import Calibration
from skyjudge.formats.play_file import play_to_json, read_play_file
from skyjudge.formats.rulings import judgement_to_json
from skyjudge.formats.tracks import read_tracks, write_tracks
from skyjudge.store import PlayFile, Store
from tests.support.recordings import SAMPLES


def referee_a_game(folder):
    """Coach A gains 8 by the camera and 12 by an override, throws incomplete, and is intercepted for a touchdown."""
    with Store(folder) as store:
        game = store.create_game(Setup(home="Coach A", away="Coach C", table="Table 4"), Profile())
        store.append(game, actions.StartAt(los_yd=35))
        propose_as_first_released(store, game, "run", with_video=True)
        store.append(game, actions.Accept())
        propose_as_first_released(store, game, "offside", with_video=False)
        store.append(game, actions.Override(outcome=actions.BallDown(spot_yd=55), reason="Spot <i>agreed</i>"))
        store.append(game, actions.NoGain())
        store.append(game, actions.Touchdown(carrier="away"))
        store.append(game, actions.Kick(good=True))


def propose_as_first_released(store, game, clip, with_video):
    snapshots = read_tracks(SAMPLES / clip / "tracks.csv.gz")
    play = read_play_file(SAMPLES / clip / "play.json").resolve(find_player=lambda *_: 8)
    play_id, judgement = store.new_play(game), judge(snapshots, play, Profile())
    camera = Camera.aimed((375, 210, 1000), (375, 210), 1300, Lens.centred((1280, 720)))
    with store.writing(play_id, PlayFile.TRACKS) as path:
        write_tracks(path, snapshots)
    store.write_json(play_id, PlayFile.CALIBRATION, Calibration(camera, play.board).to_json())
    store.write_json(play_id, PlayFile.PLAY, play_to_json(play))
    store.write_json(play_id, PlayFile.JUDGEMENT, judgement_to_json(judgement))
    if with_video:
        shutil.copy(SAMPLES / clip / "clip.mp4", store.play_path(play_id, PlayFile.VIDEO))
    store.append(game, propose(play_id, judgement.result, store.game(game)), origin="camera")
