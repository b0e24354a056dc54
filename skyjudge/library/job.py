"""The review job: it hands out what is not done yet, and reports a bad file while the rest go on."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import Any

from adjudicator.profile import Profile
from calibration.board import Board
from calibration.errors import SkyjudgeError
from calibration.presets import ASSUMED_620
from skyjudge.disk import DiskFull, digest
from skyjudge.library.clips import uncut
from skyjudge.library.listing import Arrival, take_in
from skyjudge.library.progress import Progress
from skyjudge.library.workers import Task, Workers
from skyjudge.report.folder import PAGE, ReportFolder
from skyjudge.report.gathering import Gathering, gathered_from
from skyjudge.report.pages import publish
from skyjudge.report.scouting.travelling import earlier_ids
from skyjudge.report.summaries import GameSummary, published_summary
from skyjudge.sources.recording.field import sized_board
from skyjudge.sources.recording.importing import import_search
from skyjudge.sources.recording.joining import Formations
from skyjudge.sources.recording.stretches import Search
from skyjudge.store import Store
from skyjudge.store.footage import open_chapters
from skyjudge.store.games import GameKind, ListedGame
from skyjudge.store.migrations.reviews import migrate_review
from skyjudge.store.store import data_folder_of
from skyjudge.workbench.archive import Archive
from skyjudge.workbench.asides import outstanding
from skyjudge.workbench.bench import Workbench

_A_PLAY_S = 2.0
"""Judging or drawing one play counts as this much video."""


def review(
    folder: Path,
    arrivals: Sequence[Arrival],
    report: Path,
    profile: Profile,
    workers: Workers,
    progress: Progress,
    screen: Path,
) -> tuple[list[ListedGame], list[GameSummary]]:
    """`arrivals` were found in `folder`. Gives those that were taken in, and all the games of the report."""
    with Store(data_folder_of(report)) as store:
        migrate_review(store, report, folder)
        game_ids = take_in(store, arrivals, profile)
        for game in map(store.listing, game_ids):
            if game.kind is GameKind.RECORDING and store.game(game.id).profile != profile:
                store.judge_by(game.id, profile)
        job = Job(Workbench(Archive(store)), workers, progress)
        job.find_plays(game_ids)
        summaries = job.draw(report, screen, game_ids)
        return [store.listing(one) for one in game_ids], summaries


def cut_clips(report: Path, workers: Workers, progress: Progress) -> None:
    """All that the report lacks, so that it needs no server and no recording. A server may open it meanwhile."""

    def ended(outcome: Path | Exception) -> None:
        if isinstance(outcome, Exception):
            raise outcome
        progress.add(done_s=_A_PLAY_S)

    with Store(data_folder_of(report), read_only=True) as store:
        clippings = uncut(Archive(store), ReportFolder(report, store))
    progress.add(total_s=_A_PLAY_S * len(clippings))
    for clipping in clippings:
        workers.add(Task(clipping, ended))
    workers.finish()


class Job:
    """Workers read and write files. Only this process touches the store."""

    def __init__(self, workbench: Workbench, workers: Workers, progress: Progress) -> None:
        self._workbench, self._archive, self._store = workbench, workbench.archive, workbench.archive.store
        self._workers, self._progress = workers, progress
        self._searches: dict[int, Search] = {}
        self._to_import: list[int] = []
        self._in_hand = Counter[int]()
        """How many of each game's tasks have not ended."""

    def find_plays(self, game_ids: Collection[int]) -> None:
        """Searches those recordings that have not been, and rules on each play that lacks a ruling."""
        games = self._recordings(game_ids)
        self._to_import = [game.id for game in games]
        for game in games:
            if not game.details.is_searched:
                folder = (
                    self._store.recording_folder(game.uid)
                    / f"search-{digest(game.details.board, len(game.details.paths))}"
                )
                folder.mkdir(parents=True, exist_ok=True)
                chapters = [self._store.folder / path for path in game.details.paths]
                known = tuple(found.snap for found in self._archive.found(game.id))
                formations = Formations(self._store.game(game.id).profile, known)
                probe = partial(_probe, Search(chapters, folder, 0, game.details.board, formations))
                self._add(game, probe, 0, partial(self._search, game))
        self._import_searched()
        self._workers.finish()

    def draw(self, report: Path, screen: Path, game_ids: Collection[int]) -> list[GameSummary]:
        """Brings these games into the report, and whatever has changed in those that it has."""
        folder, gatherings = ReportFolder(report, self._store), {}
        with ExitStack() as stack:
            linked = cache(lambda path: Archive(stack.enter_context(Store(path, read_only=True))))

            def gather(game: ListedGame) -> None:
                archive = linked(game.details.paths[0]) if game.kind is GameKind.LINKED else self._archive
                if (home := archive.store.known_as(game.uid)) is None:
                    raise SkyjudgeError("It is no longer in its data folder.")
                gatherings[game.id] = Gathering(folder, game, archive, home.id)
                for measuring in gatherings[game.id].measurings():
                    self._add(game, measuring, _A_PLAY_S)

            for game in (one for one in folder.listed.values() if _is_due(folder, one, game_ids)):
                self._trying(game, partial(gather, game))
            self._workers.finish()
            for gathering in gatherings.values():
                gathering.save()
        self._store.figures.link(earlier_ids(ReportFolder(report, self._store), gatherings))
        folder = ReportFolder(report, self._store)
        return publish(folder, screen) if folder.sources or (report / PAGE).exists() else []

    def _recordings(self, game_ids: Collection[int]) -> list[ListedGame]:
        games = (one for one in self._store.listed() if one.id in game_ids and one.kind is GameKind.RECORDING)
        return [one for one in games if not one.details.removed and not one.details.problem]

    def _import_searched(self) -> None:
        """Their rulings keep the workers busy while the last searches end. The order fixes the plays' numbers."""
        while self._to_import and not self._in_hand[self._to_import[0]]:
            game_id = self._to_import.pop(0)
            for game in self._recordings([game_id] if game_id in self._searches else []):
                self._trying(game, partial(import_search, self._archive, game, self._searches.pop(game_id)))
            for game in self._recordings([game_id]):
                for aside in outstanding(self._archive, game.id):
                    self._add(game, aside.ruled, _A_PLAY_S, partial(self._workbench.enter_ruling, game.id, aside.said))

    def _search(self, game: ListedGame, probed: tuple[Search, tuple[str, ...]]) -> None:
        search = self._searches[game.id] = probed[0]
        self._store.describe(game.id, duration_s=round(search.duration_s, 2), notes=probed[1])
        for number in (number for number in range(search.count) if search.stretch(number) is None):
            self._add(game, partial(search.search, number), search.duration_s / search.count)

    def _add(
        self, game: ListedGame, work: Callable[[], Any], worth_s: float, then: Callable[[Any], None] | None = None
    ) -> None:
        def ended(outcome: Any) -> None:
            self._progress.add(done_s=worth_s)
            if isinstance(outcome, Exception):
                self._fail(game, outcome)
            elif then:
                self._trying(game, partial(then, outcome))
            self._in_hand[game.id] -= 1
            self._import_searched()

        self._in_hand[game.id] += 1
        self._progress.add(total_s=worth_s)
        self._workers.add(Task(work, ended))

    def _trying(self, game: ListedGame, work: Callable[[], object]) -> None:
        try:
            work()
        except SkyjudgeError as error:
            self._fail(game, error)

    def _fail(self, game: ListedGame, error: Exception) -> None:
        if isinstance(error, DiskFull):
            raise error
        message = str(error) if isinstance(error, SkyjudgeError) else f"{type(error).__name__}: {error}"
        for path in game.details.paths:
            message = message.replace(str(self._store.folder / path), "It")
        if (now := self._store.known_as(game.uid)) and not now.details.problem:
            self._store.describe(game.id, problem=message.replace(str(self._store.folder), "the data folder"))


def _is_due(folder: ReportFolder, game: ListedGame, asked_for: Collection[int]) -> bool:
    """A table's game joins the report only when it is asked for. A linked game stays when its folder has gone."""
    if game.details.problem or (game.kind is GameKind.RECORDING and not game.details.searches):
        return False
    if game.id not in folder.sources:
        return game.id in asked_for or game.kind is GameKind.RECORDING
    if game.kind is GameKind.LINKED:
        return game.id in asked_for and game.details.paths[0].exists()
    summary = published_summary(folder, folder.sources[game.id])
    return summary is None or summary.gathered_from != gathered_from(game)


def _probe(search: Search) -> tuple[Search, tuple[str, ...]]:
    """With the recording's length, and with its board told from its bases if nobody has measured it."""
    if not search.folder.exists():
        raise SkyjudgeError(f"A worker cannot see {search.folder}. Every worker needs both folders at the same paths.")
    video = open_chapters(search.chapters)
    notes = [f"The video is cut off after {video.duration_s:.0f} s."] if video.incomplete else []
    board = search.board or sized_board(video)
    if search.board is None:
        notes.append(f"{_size_in_words(board)} Yards do not depend on that, but millimetres and speeds do.")
    return Search(search.chapters, search.folder, video.duration_s, board, search.formations), tuple(notes)


def _size_in_words(board: Board | None) -> str:
    if board is None or board == ASSUMED_620:
        return "The board was taken for a 620."
    length = f"about {board.length_mm:.0f} mm between the goal lines, give or take {board.scale_error:.0%}"
    return f"By the size of its bases the board is no 620: it is {length}."
