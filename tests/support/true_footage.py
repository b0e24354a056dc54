"""A simulated recording searched for plays on its true tracks, with nothing rendered."""

from dataclasses import replace

from adjudicator.profile import Profile
from skyjudge.sources.recording.joining import Formations, join_runs
from skyjudge.sources.recording.stretches import settle_play
from vision.simulator.plays.acts import Run
from vision.simulator.plays.men import steps_in
from vision.simulator.plays.physics import STEPS_PER_S
from vision.simulator.plays.tracks import snapshot_of, with_noise


class TrueFootage:
    fps = 30

    def __init__(self, scene):
        self.scene, self.board = scene, scene.cover.board
        starts = (start for act, start in zip(scene.acts, scene.starts, strict=True) if isinstance(act, Run))
        self.stirs = [int(start / STEPS_PER_S * self.fps) for start in starts]

    def snapshot(self, frame):
        moment = self.scene.at(min(steps_in(frame / self.fps), self.scene.steps - 1))
        return snapshot_of(moment, frame, frame / self.fps)

    def next_stir(self, start, stop):
        return next((stir for stir in self.stirs if start <= stir < stop), None)

    def glance(self, stir):
        return TrueTake(self, stir)


class TrueTake:
    def __init__(self, footage, stir):
        self.footage, self.board = footage, footage.board
        self.snapshots = [footage.snapshot(frame) for frame in range(max(stir - 9, 0), stir, 4)]

    def wait_for(self, stir):
        before, now = self.snapshots[-1], self.footage.snapshot(stir - 1)
        places = {(man.x_mm, man.y_mm) for man in before.players}
        if 2 * sum((man.x_mm, man.y_mm) in places for man in now.players) < len(places):
            return False
        self.snapshots += map(self.footage.snapshot, [*range(before.frame + 1, stir - 1, 9), stir - 1])
        return True

    def follow(self, stir):
        self.snapshots += map(self.footage.snapshot, range(self.snapshots[-1].frame + 1, stir - 1, 9))
        frame = stir
        while frame < stir + 3 or any(snapshot.running for snapshot in self.snapshots[-9:]):
            self.snapshots.append(self.footage.snapshot(frame))
            frame += 1
        return True


def found_in(scene):
    """Each play that is found, with its tracks."""
    footage = TrueFootage(scene)
    takes = join_runs(footage, 0, scene.frame_count(footage.fps), Formations(Profile()))
    noisy = ([replace(one, calibration_error_mm=0.3) for one in with_noise(take.snapshots)] for take in takes)
    settled = (settle_play(str(number), raw, footage.board, Formations(Profile())) for number, raw in enumerate(noisy))
    return [play for play in settled if play]
