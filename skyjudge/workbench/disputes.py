"""A stored play as its exports show it."""

from dataclasses import replace

import numpy as np

from adjudicator.contact.encounter import Encounter, encounter
from adjudicator.game import words
from adjudicator.profile import Profile
from adjudicator.ruling import Judgement
from adjudicator.tracks import Tracks
from calibration.errors import SkyjudgeError
from skyjudge.errors import NotFound
from skyjudge.exports.dispute import Record
from skyjudge.exports.judged import JudgedPlay, words_of
from skyjudge.play.inferring import infer
from skyjudge.play.rule import rule
from skyjudge.store.games import UNNAMED, GameKind
from skyjudge.workbench.archive import Archive, StoredPlay
from skyjudge.workbench.views import situation_of, title_of_play

_NEAREST_MEASURED = 3


def judged_of(play: StoredPlay, archive: Archive) -> JudgedPlay:
    """A video that nobody has ruled on is shown with what the camera makes of it unaided."""
    footage, profile = archive.footage(play.said), play.game.profile
    ruling = play.ruling or rule(footage, infer(footage, play.said, profile, guesses_the_story=False), profile)
    judged = JudgedPlay.of(archive.files(play.said).video(), footage, ruling, play.decision)
    return replace(judged, judgement=archive.with_teams(judged.judgement, play))


def judged_under(play: StoredPlay, archive: Archive, profile: Profile) -> Judgement:
    footage = archive.footage(play.said)
    if play.ruling is None or not len(footage.tracks):
        raise SkyjudgeError(f"Play {play.id} has no tracks to judge. Its video can still be replayed.")
    return archive.with_teams(rule(footage, play.ruling.account, profile).judgement, play)


def record_of(play: StoredPlay, archive: Archive) -> Record:
    listed, ruling, decision, settled = play.listed, play.ruling, play.decision, play.told.record
    names = {side: person.name for side, person in listed.coaches.items()}
    before = settled.before if settled else play.game.state if play.is_open else None
    time_s = archive.store.run(play.id).time_s if listed.kind is GameKind.TABLE else listed.details.added_s
    how = "Overridden" if decision and decision.overrides else "Accepted"
    record = Record(
        coaches="" if names == UNNAMED and not before else " and ".join(names.values()),
        time_s=settled.time_s if settled else time_s or None,
        down=f"{situation_of(play)}. {words.score(before, play.game.setup)}" if before else situation_of(play),
        rules=play.game.profile.name,
        camera=" ".join(filter(None, [words_of(ruling.judgement.result), ruling.guess])) if ruling else "",
        decision=words.sentences(how, play.result.text if play.result else decision.label) if decision else "",
        reason=decision.reason if decision else "",
        source=title_of_play(play, archive),
    )
    return archive.with_teams(record, play)


def encounter_with(play: StoredPlay, archive: Archive, defender: int | None) -> Encounter:
    """Between the carrier and this man, or the opponent who came nearest to him before the play ended."""
    footage, judgement, met = archive.as_ruled(play), play.ruling.judgement if play.ruling else None, []
    if judgement and (carrier_id := judgement.result.carrier) is not None:
        tracks = (
            footage.tracks if defender is not None else footage.tracks[footage.tracks.frame <= judgement.result.frame]
        )
        for man in _nearest_opponents(tracks[tracks.running], carrier_id) if defender is None else [defender]:
            met.append(
                encounter(tracks, (carrier_id, man), play.game.profile, judgement.names, footage.board.scale_error)
            )
    if not any(met):
        raise NotFound("He and the carrier were never seen in the same frame.")
    return min(filter(None, met), key=lambda one: one.gap_mm)


def _nearest_opponents(tracks: Tracks, carrier: int) -> list[int]:
    if carrier not in tracks.men:
        return []
    own = [tracks.column(carrier)]
    opposes = tracks.listed & tracks.listed[:, own] & (tracks.defense != tracks.defense[:, own])
    apart_mm = np.linalg.norm(tracks.poses[..., :2] - tracks.poses[:, own, :2], axis=2)
    least_mm = apart_mm.min(axis=0, where=opposes, initial=np.inf)
    return tracks.ids[least_mm.argsort()[: min(_NEAREST_MEASURED, np.isfinite(least_mm).sum())]].tolist()
