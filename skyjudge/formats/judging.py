"""The rules, for what the readers in this folder return."""

from collections.abc import Sequence

from adjudicator import judge as adjudicator
from adjudicator.play import Play
from adjudicator.profile import Profile
from adjudicator.ruling import Judgement
from adjudicator.snapshot import Snapshot
from adjudicator.tracks import Tracks
from calibration.errors import SkyjudgeError
from skyjudge.formats.play_file import PlayFile


def judge(snapshots: Sequence[Snapshot], play: Play | PlayFile, profile: Profile) -> Judgement:
    """Rules on a play from its still formation on, as far as the snapshots go."""
    unchecked = () if isinstance(snapshots, Tracks) else snapshots
    if not isinstance(unchecked, Sequence) or not all(isinstance(one, Snapshot) for one in unchecked):
        raise SkyjudgeError("The tracks have to be what read_tracks returns.")
    if not isinstance(play, Play | PlayFile):
        raise SkyjudgeError("The play has to be what read_play_file returns, or the play of an analysis.")
    if not isinstance(profile, Profile):
        raise SkyjudgeError("The rules have to be what load_profile returns.")
    return adjudicator.judge(snapshots, play.resolve() if isinstance(play, PlayFile) else play, profile)
