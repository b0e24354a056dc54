"""Any game in the form that the report shows: its log has the last word, and its tracks add the rest."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from adjudicator.game import actions, words
from adjudicator.game.log import Game, PlayRecord
from adjudicator.game.statements import How
from adjudicator.game.terms import DOWNS, SNAPS, Coach, Phase, Step
from adjudicator.profile import Profile
from adjudicator.ruling import Result, Verdict
from adjudicator.timeline import find_player
from calibration.errors import SkyjudgeError
from skyjudge.disk import digest, link_or_copy, write_json
from skyjudge.exports.clips import clip_picture, frames_worth_seeing, write_clip
from skyjudge.exports.portraits import portraits
from skyjudge.formats.play_file import play_to_json
from skyjudge.formats.rulings import write_rulings
from skyjudge.formats.tracks import write_tracks
from skyjudge.play.footage import Footage
from skyjudge.play.lining_up import as_ruled
from skyjudge.play.rule import PlayRuling
from skyjudge.report.calls import listed_calls
from skyjudge.report.folder import (
    CLIP,
    GAME,
    MEASURED,
    PATHS,
    PORTRAITS,
    POSTER,
    SUMMARY,
    ReportFolder,
    load,
    play_key,
    source_of,
)
from skyjudge.report.motion import Motion
from skyjudge.report.records import Base, Guess, ListedCall, Measured, ReviewedGame, ReviewedPlay
from skyjudge.store import PlayFile
from skyjudge.store.footage import PlayFiles
from skyjudge.store.games import GameKind, ListedGame
from skyjudge.store.labels import figure_id, tag_key
from skyjudge.workbench.archive import Archive, StoredPlay
from vision.learn.memory import TableMemory
from vision.video.file import VideoFile
from vision.video.pictures import write_picture


@dataclass(frozen=True)
class Measuring:
    """The slow part of one play's page. Another process can be given it."""

    files: PlayFiles
    ruling: PlayRuling | None
    result: Result | None
    profile: Profile
    folder: Path
    leaves_the_clip: bool = False
    """To be cut when it is wanted. That is not for a table's video, which may be pruned, or for another folder's."""

    @property
    def inputs(self) -> str:
        return digest(self.ruling, self.result, self.files.runs)

    def __call__(self) -> None:
        """Tracking may have failed, and a video may have been pruned. The play is listed with what there is."""
        measured, last_frame, folder = Measured(), None, self.folder
        folder.mkdir(parents=True, exist_ok=True)
        with suppress(SkyjudgeError):
            if self.ruling and self.result and len((footage := self.files.footage()).tracks):
                footage, judgement = (
                    as_ruled(footage, self.ruling.account),
                    replace(self.ruling.judgement, result=self.result),
                )
                play, last_frame = self.ruling.account.play(footage.board), footage.tracks[-1].frame
                motion = Motion(footage.tracks, play, judgement, self.profile)
                write_json(folder / PATHS, motion.diagram())
                write_json(folder / PlayFile.PLAY, play_to_json(play))
                write_tracks(folder / PlayFile.TRACKS, footage.tracks)
                write_rulings(folder / PlayFile.JUDGEMENT, judgement)
                measured = motion.measured()
                self._portray(footage, measured.of_the_play.bases)
        with suppress(SkyjudgeError, FileNotFoundError):
            self._bring_clip()
        with suppress(SkyjudgeError):
            clip = self.files.video() if self.leaves_the_clip else VideoFile(folder / CLIP)
            write_picture(folder / POSTER, clip_picture(clip.frame(0)))
            measured.clip_s = float(
                clip.times_s[: last_frame + 1 if last_frame and self.files.chapters else None][-1].round(4)
            )
        write_json(folder / MEASURED, measured.model_copy(update={"inputs": self.inputs}))

    def _bring_clip(self) -> None:
        files, path = self.files, self.folder / CLIP
        is_of_a_recording, kept = bool(files.runs[0].source_frames), files.folders[0] / PlayFile.VIDEO
        if is_of_a_recording and kept.exists():
            link_or_copy(kept, path)
        elif self.leaves_the_clip:
            path.unlink(missing_ok=True)  # It would be of an earlier search.
        else:
            video = files.video()
            frames = (
                range(video.frame_count) if is_of_a_recording else frames_worth_seeing(video, files.footage().tracks)
            )
            write_clip(video, frames, path)

    def _portray(self, footage: Footage, bases: list[Base]) -> None:
        """As they stood at the snap."""
        if standing := footage.before_the_snap:
            shown = [(base, man) for base in bases if (man := find_player(standing, base.player))]
            picture = self.files.video().frame(standing.frame).picture
            if shown:
                camera = footage.calibration_at(standing.frame).camera
                write_picture(self.folder / PORTRAITS, portraits(picture, camera, [man for _, man in shown]))
            for place, (base, _) in enumerate(shown):
                base.portrait = place


class Gathering:
    def __init__(self, report: ReportFolder, listed: ListedGame, archive: Archive, game_id: int) -> None:
        """`listed` is the game in the report's own store. A linked one is read from another `archive`."""
        self._report, self._listed, self._archive = report, listed, archive
        self._home, self._game = archive.store.listing(game_id), archive.store.game(game_id)
        self._started_s = self._game.event_at(1).time_s if self._game.seq else 0.0
        plays = {play.id: play for play in archive.plays(game_id)}
        self._plays: dict[str, tuple[PlayRecord, StoredPlay | None]] = {
            f"{record.seq:04}": (record, plays.get(record.play_id or 0))
            for record in self._game.plays()
            if record.outcome
        }
        self._followed = [(play.followed, play) for play in plays.values() if play.followed]
        self._plays |= {play_key(play.id): (one.record, play) for one, play in self._followed if not one.is_practice}

    def measurings(self) -> list[Measuring]:
        """Those that are not done."""
        files, profile, is_own = self._archive.files, self._game.profile, self._listed.kind is GameKind.RECORDING
        every = [
            Measuring(files(play.said), play.ruling, play.result, profile, self._folder(key), leaves_the_clip=is_own)
            for key, (_, play) in self._plays.items()
            if play
        ]
        return [one for one in every if (load(one.folder / MEASURED, Measured) or Measured()).inputs != one.inputs]

    @property
    def stored_plays(self) -> dict[str, StoredPlay]:
        """Those that the camera saw, by their keys."""
        return {key: play for key, (_, play) in self._plays.items() if play}

    def record(self) -> ReviewedGame:
        """The game as the report has it, with as much as has been measured."""
        game, details = self._game, self._home.details
        plays = [self._play(key, *both) for key, both in self._plays.items()]
        reviewed = ReviewedGame(source=source_of(self._listed), plays=plays, notes=[*details.notes, *self._guesses()])
        reviewed.duration_s, reviewed.unread_runs = details.duration_s, list(details.other_runs)
        if self._home.kind is GameKind.TABLE:
            state = game.state
            unfinished = "Not confirmed" if state.result else "Not finished"
            reviewed.status = (
                words.situation(state, game.setup, game.profile) if state.phase is Phase.CONFIRMED else unfinished
            )
            reviewed.score, reviewed.source.started_s = (state.home.score, state.away.score), self._started_s
        return reviewed

    def save(self) -> None:
        reviewed, place, store = self.record(), self._report.game(self._listed.slug), self._archive.store
        figures_from = store.folder if self._home.kind is GameKind.TABLE else store.recording_folder(self._home.uid)
        for run in reviewed.unread_runs:
            with suppress(FileNotFoundError):
                link_or_copy(figures_from / run.picture, place / "unread" / run.picture)
        self._keep_figures(reviewed.plays, figures_from, place)
        for page in (page for page in place.glob("plays/*/index.html") if page.parent.name not in self._plays):
            page.unlink()
        # Its summary is out of date from here on, which is how the report knows what to draw again.
        (place / SUMMARY).unlink(missing_ok=True)
        write_json(place / GAME, reviewed.model_copy(update={"inputs": gathered_from(self._listed)}))

    def _guesses(self) -> Iterator[str]:
        """Those that bear on the whole of a recording."""
        for one, _ in self._followed:
            time = "{}:{:02}".format(*divmod(int(one.found.snap.time_s), 60))
            if one.starts_a_game:
                yield f"Another game seems to begin at {time}. Its plays are listed under the same two coaches."
            if one.is_practice:
                yield f"The run at {time} is taken for practice, and left out. If it was a play, accept it under Plays."

    def _folder(self, key: str) -> Path:
        return self._report.play(self._listed.slug, key)

    def _keep_figures(self, plays: list[ReviewedPlay], remembered_in: Path, place: Path) -> None:
        """The game keeps what is known of its figures, since a table forgets those whom it no longer sees."""
        known, bases = self._archive.store.figures.known(), [base for play in plays for base in play.bases]
        used = {known.first(base.figure_id) for base in bases if base.figure_id}
        remembered = (*TableMemory.open(place).figures, *TableMemory.open(remembered_in).figures)
        TableMemory(figures=tuple({one.id: one for one in remembered if known.first(one.id) in used}.values())).save(
            place
        )
        for base in bases if self._listed.kind is GameKind.LINKED else ():
            base.figure_id = base.figure_id and known.first(base.figure_id)
            base.figure = known.name(base.figure_id or "")

    def _play(self, key: str, record: PlayRecord, stored: StoredPlay | None) -> ReviewedPlay:
        play = _from_the_log(self._game, key, record, self._started_s)
        is_linked = self._listed.kind is GameKind.LINKED
        play.play_id = stored.id if stored and not is_linked else None
        play.tag_key = tag_key(play.play_id, self._listed.id, key)
        if stored is None:
            return play
        measured = load(self._folder(key) / MEASURED, Measured)
        if measured:
            play = play.model_copy(update={"clip_s": measured.clip_s, **dict(measured.of_the_play)})
        play.tags = self._archive.store.tags.of(tag_key(stored.id)) if is_linked else []
        for base in () if is_linked else play.bases:
            base.is_learnt, base.figure_id = bool(base.figure_id), figure_id(stored.id, base.player, base.figure_id)
        if stored.ruling and stored.result:
            is_recorded = self._home.kind is GameKind.RECORDING
            frames = self._archive.store.run(stored.id).source_frames if is_recorded else ()
            _add_ruling(play, stored, stored.ruling, stored.result, measured.offense if measured else [], frames)
        return play


def gathered_from(game: ListedGame) -> str:
    """It changes when the game has to be gathered again."""
    return digest(game.seq, game.details.model_dump(include={"searches", "log_length", "notes"}))


def _add_ruling(
    play: ReviewedPlay,
    stored: StoredPlay,
    ruling: PlayRuling,
    result: Result,
    offense: list[int],
    frames: tuple[int, ...],
) -> None:
    judgement, decision, followed, logged = ruling.judgement, stored.decision, stored.followed, play.result
    *play.rulings, cameras = listed_calls(judgement, offense, play.offense, frames)
    shown = listed_calls(replace(judgement, result=result), offense, play.offense, frames)[-1]
    play.result = shown.model_copy(update={"close": cameras.close, "coach": logged.coach})
    play.camera_was_sure = stored.listed.kind is GameKind.TABLE and play.camera_was_sure
    play.carrier = result.carrier
    play.way = (stored.how if play.way in (None, How.CATCH) or followed else None) or play.way
    play.carrier_role = "" if play.carrier is None else judgement.names.get(play.carrier, "")
    if decision and (decision.overrides or decision.kind is not judgement.result.kind):
        play.set_aside = cameras
        play.override = decision.reason or None if decision.overrides else play.override
    if followed is None:
        play.result.kind = logged.kind
        return
    said, account = stored.said, ruling.account
    play.start_s, play.runs, play.ends_change = (
        round(followed.found.snap.time_s, 2),
        account.counted_runs.value,
        followed.ends_change,
    )
    play.besides, play.result.kind = followed.besides, logged.kind if followed.is_set_aside else play.result.kind
    play.gain_source, play.tracked_spot_yd = followed.spot_source, judgement.result.spot_yd
    play.turnover = play.turnover if followed.ending.loses_ball is None else followed.ending.loses_ball
    play.down, play.to_go_yd = (play.down, play.to_go_yd) if followed.knows_the_down else (None, None)
    guesses = {
        Guess.DIRECTION: account.direction.is_guess,
        Guess.OFFENSE: said.offense is None,
        Guess.DOWN: said.down is None and not decision and not play.is_kick,
        Guess.CARRIER: bool(account.guesses("carrier", "stops")) and not (decision and play.carrier is None),
        Guess.RESULT: bool(result.guessed),
        Guess.GAIN: not decision and result.verdict is not Verdict.YES,
    }
    play.guesses = [guess for guess, is_one in guesses.items() if is_one]
    play.certainty = account.certainty if result.guessed else 1.0


def _from_the_log(game: Game, key: str, record: PlayRecord, started_s: float) -> ReviewedPlay:
    before, after, outcome = record.before, record.after, record.outcome
    has_down, is_logged = before.phase in DOWNS, game.state.phase is not Phase.TOSS
    call = Phase.PUNT if isinstance(outcome, actions.PuntNoReturn) else before.phase
    carrier = getattr(outcome, "carrier", None) or _usual_carrier(record, call)
    text = record.proposal.text if record.proposal and record.decision == "accepted" else ""
    result = ListedCall(
        kind=_kind(outcome),
        verdict=Verdict.YES,
        close=bool(record.proposal and not record.proposal.sure),
        text=text or (f"{words.describe(outcome, before, game.setup)}." if outcome else ""),
        coach=carrier,
    )
    spot_yd = getattr(outcome, "spot_yd", None)
    match outcome:
        case actions.Touchdown():
            spot_yd = 50.0 + 50 * before.direction_of(carrier).sign
        case actions.Safety():
            spot_yd = 50.0 - 50 * before.direction_of(carrier).sign
        case actions.NoGain():
            spot_yd = before.los_yd
        case (
            actions.Penalty()
            | actions.OwnPenalty()
            | actions.Touchback()
            | actions.PuntNoReturn()
            | actions.OnsideFailed()
        ):
            spot_yd = after.los_yd if after.period == before.period and not after.result else spot_yd
    return ReviewedPlay(
        key=key,
        start_s=round(record.time_s - started_s, 2) if is_logged else None,
        call=call,
        los_yd=before.los_yd,
        direction=before.direction,
        offense=before.possession,
        down=before.down if has_down else None,
        to_go_yd=round(before.to_go_yd, 2) if has_down else None,
        result=result,
        spot_yd=None if spot_yd is None else min(max(spot_yd, 0), 100),
        gain_source=None if spot_yd is None else "referee",
        way=_way_of(outcome, call, carrier is not before.possession),
        turnover=_holder_afterwards(game, record, carrier) is not before.possession,
        camera_was_sure=bool(record.proposal and record.proposal.sure),
        override=record.reason if is_logged else None,
    )


def _usual_carrier(record: PlayRecord, call: Phase) -> Coach:
    """As the game takes it when nobody is named. From scrimmage only an interception leads to a touchback."""
    outcome, offense = record.outcome, record.before.possession
    is_intercepted = isinstance(outcome, actions.Touchback) or getattr(outcome, "how", None) == "interception"
    is_returned = record.before.step is Step.INTERCEPTION and hasattr(outcome, "carrier")
    return (
        offense.other if call in (Phase.KICKOFF, Phase.ONSIDE, Phase.PUNT) or is_intercepted or is_returned else offense
    )


def _holder_afterwards(game: Game, record: PlayRecord, carrier: Coach) -> Coach:
    after = record.after
    if after.phase is Phase.FUMBLE:
        later = (event.action for event, _ in game.in_force() if event.seq > record.seq)
        flip = next((action for action in later if isinstance(action, actions.FumbleFlip)), None)
        return carrier.other if flip and not flip.heads else carrier
    is_same_series = after.phase in DOWNS and after.period == record.before.period and not after.overtime
    return after.possession if is_same_series else carrier


def _way_of(outcome: actions.AnyOutcome | None, call: Phase, has_changed_hands: bool) -> How | None:
    """As far as the log tells it."""
    if has_changed_hands:
        return How.INTERCEPTION if call in SNAPS else How.RETURN
    return {"incomplete": How.INCOMPLETE, "catch": How.CATCH, "sack": How.KEEP}.get(getattr(outcome, "how", ""))


def _kind(outcome: actions.AnyOutcome | None) -> str:
    match outcome:
        case actions.BallDown() | actions.NoGain():
            return outcome.how
        case actions.Kick():
            return "kick_good" if outcome.good else "kick_no_good"
    return outcome.type if outcome else "no_call"
