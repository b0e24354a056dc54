"""Takes the plays that workers found into the store. Doing it again, even after a kill, changes nothing more."""

import shutil

from calibration.errors import SkyjudgeError
from skyjudge.disk import link_or_copy
from skyjudge.sources.recording.joining import SAME_SNAP_S
from skyjudge.sources.recording.linking import link_figures
from skyjudge.sources.recording.stretches import Search, other_runs, plays_of
from skyjudge.store import PlayFile
from skyjudge.store.footage import read_footage
from skyjudge.store.games import ListedGame
from skyjudge.store.runs import Run
from skyjudge.workbench.archive import Archive
from skyjudge.workbench.carrying import carry_over


def import_search(archive: Archive, game: ListedGame, search: Search) -> None:
    store, stretches = archive.store, [one for number in range(search.count) if (one := search.stretch(number))]
    if len(stretches) < search.count:
        raise SkyjudgeError("The workers do not share the output folder.")
    if all(stretch.refusal for stretch in stretches):
        raise SkyjudgeError(stretches[0].refusal)
    plays, number, notes = plays_of(stretches), game.details.searches + 1, game.details.notes
    store.figures.link(link_figures([search.figures(one) for one in range(search.count)], search.folder.parent))
    known = {found.snap.time_s: found.said.play_id for found in archive.found(game.id)}
    for play in plays:
        earlier = next((known[time_s] for time_s in known if abs(time_s - play.snap.time_s) < SAME_SNAP_S), None)
        run = Run(
            stage="stored", time_s=play.snap.time_s, numbering=number, snap=play.snap, source_frames=tuple(play.frames)
        )
        if earlier and store.run(earlier).numbering != number:
            carry_over(archive, earlier, read_footage(search.folder / play.key), number)
        run = run.but(id=earlier or store.new_play(game.id, run))
        if earlier and store.run(earlier).source_frames != run.source_frames:
            store.play_path(run.id, PlayFile.VIDEO).unlink(missing_ok=True)
        for name in (PlayFile.CALIBRATION, PlayFile.TRACKS):
            link_or_copy(search.folder / play.key / name, store.folder_of(run.id) / name)
        store.save_run(run)
    if unseen_s := sum(stretch.unseen_s for stretch in stretches):
        notes += (f"The field could not be found for about {unseen_s:.0f} s. Plays there are missing.",)
    # A play's later runs may lie in the next stretch, which knew nothing of it.
    others = other_runs([one for stretch in stretches for one in stretch.stirrings], plays)
    store.describe(game.id, searches=number, is_searched=True, notes=notes, other_runs=tuple(others))
    shutil.rmtree(search.folder, ignore_errors=True)
