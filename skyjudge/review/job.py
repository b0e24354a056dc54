"""The review job: it hands out what is not done yet, and reports a bad file while the rest go on."""

from collections.abc import Callable
from functools import partial
from typing import Any

from adjudicator.profile import Profile
from calibration.errors import SkyjudgeError
from skyjudge.review.finding.stretches import load_stretches, open_video, search_stretch
from skyjudge.review.folder import GAME, MANIFEST, ReviewFolder, save
from skyjudge.review.judging.deciding import decide_play
from skyjudge.review.judging.game import cases_of, decide_game, found_plays, stored_corrections
from skyjudge.review.progress import Progress
from skyjudge.review.records import Manifest, ReviewedGame, Source
from skyjudge.review.refereed import import_game
from skyjudge.review.workers import Task, Workers
from skyjudge.store import DiskFull

_STORED_GAME_S = 120.0
"""Making a refereed game's clips counts as this much video."""
_SEARCH_SHARE = 0.9
"""Of the work on a video. The rest is judging."""


def review(
    folder: ReviewFolder,
    sources: list[Source],
    problems: dict[str, str],
    profile: Profile,
    workers: Workers,
    progress: Progress,
) -> Manifest:
    """Adds the sources to what the folder holds. `problems` are those of them that are known not to be readable."""
    earlier = folder.manifest()
    taken = {key for source in sources for key in (source.id, (source.path, source.stored_game))}
    kept = [one for one in earlier.sources if not {one.id, (one.path, one.stored_game)} & taken]
    kept = [one for one in kept if one.id not in earlier.problems or one.path.exists()]
    still_bad = {one.id: earlier.problems[one.id] for one in kept if one.id in earlier.problems}
    manifest = Manifest(profile=profile, sources=[*kept, *sources], problems=still_bad | problems)
    save(folder.path / MANIFEST, manifest)
    for source in sources:
        if source.id not in manifest.problems:
            _Job(folder, source, manifest, workers, progress).start()
    workers.finish()
    if profile != earlier.profile:
        for game in (game for game in folder.games() if game.source in kept and game.source.stored_game is None):
            decide_game(folder, game, profile)
    save(folder.path / MANIFEST, manifest)
    return manifest


class _Job:
    """One source's way through the stages. Each starts when all the tasks of the one before have ended."""

    def __init__(
        self, folder: ReviewFolder, source: Source, manifest: Manifest, workers: Workers, progress: Progress
    ) -> None:
        self._folder, self._source, self._manifest = folder, source, manifest
        self._workers, self._progress = workers, progress
        self._game = ReviewedGame(source=source)
        self._waiting = 0
        self._judging_s = 0.0

    def start(self) -> None:
        if self._source.stored_game is not None:
            self._run(import_game, [(self._folder, self._source)], _STORED_GAME_S, lambda: None)
        else:
            self._workers.add(Task(_probe, (self._folder, self._source), self._search, self._fail))

    def _search(self, game: ReviewedGame) -> None:
        self._game = game
        stretches = load_stretches(self._folder, game.source.id, game.duration_s or 0)
        left = [number for number, stretch in enumerate(stretches) if stretch is None]
        left_s = (game.duration_s or 0) * len(left) / len(stretches)
        self._judging_s = left_s * (1 - _SEARCH_SHARE)
        self._progress.add(total_s=self._judging_s)
        arguments = [(self._folder, self._source, number, self._manifest.profile) for number in left]
        self._run(search_stretch, arguments, left_s * _SEARCH_SHARE, self._judge)

    def _judge(self) -> None:
        folder, game = self._folder, self._game
        stretches = [one for one in load_stretches(folder, game.source.id, game.duration_s or 0) if one]
        if all(stretch.refusal for stretch in stretches):
            raise SkyjudgeError(stretches[0].refusal if stretches else "The workers do not share the output folder.")
        if unseen_s := sum(stretch.unseen_s for stretch in stretches):
            game.notes.append(f"The field could not be found for about {unseen_s:.0f} s. Plays there are missing.")
        found = found_plays(folder, game)
        cases = cases_of(found, stored_corrections(folder, game, found))
        arguments = [(folder, game.source.id, *case, self._manifest.profile) for case in cases]
        self._progress.add(total_s=-self._judging_s)
        self._run(decide_play, arguments, self._judging_s, partial(decide_game, folder, game, self._manifest.profile))

    def _run(self, function: Callable[..., Any], arguments: list[tuple], worth_s: float, then: Callable) -> None:
        def ended(outcome: Any) -> None:
            self._waiting -= 1
            self._progress.add(done_s=worth_s / max(len(arguments), 1))
            if isinstance(outcome, Exception):
                self._fail(outcome)
            if self._waiting <= 0 and self._source.id not in self._manifest.problems:
                try:
                    then()
                except SkyjudgeError as error:
                    self._fail(error)

        self._waiting = len(arguments)
        self._progress.add(total_s=worth_s)
        for each in arguments:
            self._workers.add(Task(function, each, ended, ended))
        if not arguments:
            ended(None)

    def _fail(self, error: Exception) -> None:
        if isinstance(error, DiskFull):
            raise error
        message = str(error) if isinstance(error, SkyjudgeError) else f"{type(error).__name__}: {error}"
        self._manifest.problems.setdefault(self._source.id, message.replace(str(self._source.path), "It"))
        (self._folder.game(self._source.id) / GAME).unlink(missing_ok=True)


def _probe(folder: ReviewFolder, source: Source) -> ReviewedGame:
    if not (folder.path / MANIFEST).exists():
        raise SkyjudgeError(f"A worker cannot see {folder.path}. Every worker needs both folders at the same paths.")
    video = open_video(source.path, source.id)
    notes = [f"The video is cut off after {video.duration_s:.0f} s."] if video.incomplete else []
    if source.board is None:
        notes.append("The board was taken for a 620. Yards do not depend on that, but millimetres and speeds do.")
    return ReviewedGame(source=source, duration_s=round(video.duration_s, 2), notes=notes)
