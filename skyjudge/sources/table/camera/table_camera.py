"""The table's camera and its set-up, and what is wrong with them."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from adjudicator.profile import Profile
from adjudicator.snapshot import Status
from calibration.advice import advise
from calibration.errors import SkyjudgeError
from calibration.lens import LensProfile
from calibration.presets import PRESETS
from calibration.result import Calibration
from calibration.stored import read_stored
from skyjudge.disk import full_disk_named
from skyjudge.formats.settings import NO_CAMERA
from skyjudge.sources.table.camera.setup import BoardEntry, FieldSetup, SavedSetup
from skyjudge.sources.table.camera.sources import SAMPLE, Source
from skyjudge.sources.table.camera.tracking_thread import Fix, Sight, TrackingThread
from skyjudge.sources.table.camera.views import Advice, CalibrationView, CameraView, Choice, Fault, SetupView
from skyjudge.store import DiskFull, NotFound, Store
from vision.learn.memory import TableMemory
from vision.video.cameras import list_cameras
from vision.video.flicker import PICTURES_NEEDED, WIDTH_PX, flicker_advice
from vision.video.live import LiveSource, State
from vision.video.recording import Recording
from vision.video.relay import PHONE, Relay


class TableCamera:
    def __init__(
        self, store: Store, table: str, lens: LensProfile | None, on_sight: Callable[[TrackingThread, Sight], None]
    ) -> None:
        self.watcher: TrackingThread | None = None
        self.sight: Sight | None = None
        self.mount = FieldSetup()
        self.phone = Relay()
        self.memory = TableMemory()
        """What is known of the field and the figures."""
        self._memory_folder: Path | None = None
        self._store = store
        self._table = table
        self._lens = lens
        self._on_sight = on_sight
        self._was_damaged = False
        try:
            self.saved = read_stored(json.dumps(store.table(table) or {}), SavedSetup, f"The set-up of {table}")
        except ValueError:
            self.saved, self._was_damaged = SavedSetup(source=NO_CAMERA), True

    @property
    def label(self) -> str:
        return self.watcher.source.label if self.watcher else "no camera"

    @property
    def source_name(self) -> str:
        """As the list of cameras has it."""
        if self.watcher is None:
            return NO_CAMERA
        return self.watcher.source.name if isinstance(self.watcher.source, LiveSource) else SAMPLE

    @property
    def fix(self) -> Fix | None:
        return self.watcher.fix if self.watcher else None

    @property
    def calibration(self) -> Calibration:
        fix = self.fix
        if fix is None:
            raise NotFound("The field has not been found yet.")
        return fix.calibration

    def open(self, name: str) -> Source | None:
        """Checks the source without starting it, so that a bad one changes nothing."""
        return None if name == NO_CAMERA else LiveSource(self.phone if name == PHONE else name, loop=True)

    def open_memory(self, is_kept: bool) -> None:
        """The sample's field and figures are not this table's, so what is learnt of them is not kept."""
        self._memory_folder = self._store.folder if is_kept else None
        self.memory = TableMemory.open(self._memory_folder) if self._memory_folder else TableMemory()
        self.memory.named = self._store.figures

    def notes(self) -> Iterator[str]:
        """What has been lost of the set-up and the memory."""
        yield from self.memory.notes
        if self._was_damaged:
            yield "This table's set-up was damaged. Choose its camera and its board again."
        if self.saved.address_left_out:
            yield "The backup that was restored holds no network camera's address. Give it again in set-up."

    def save_memory(self) -> None:
        """A name belongs to a figure of the memory, so it is saved however little room there is."""
        if self._memory_folder and not self._store.problem():
            with full_disk_named(self._memory_folder):
                self.memory.save_with_spare(self._memory_folder)

    def watch(self, source: Source | None, mount: FieldSetup, fix: Fix | None = None) -> None:
        """Without a `fix` the field is looked for in the first pictures."""
        if self.watcher:
            self.watcher.close()
        self.sight, self.mount = None, mount
        self.watcher = TrackingThread(source, mount, fix, self.memory, self._on_sight) if source else None
        if self.watcher:
            self.watcher.start()

    def watch_as_saved(self, source: Source | None) -> None:
        mount = replace(self.saved.mount, lens=self._lens)
        is_same_camera = source is not None and source.label == self.saved.corners_on
        self.watch(source, mount if is_same_camera else replace(mount, corners_px=None))

    def save(self, **changes: object) -> None:
        saved = self.saved.model_copy(update=changes)
        self._store.save_table(self._table, saved.model_dump(mode="json"))
        self.saved, self._was_damaged = saved, False

    def keep_board(self, entry: BoardEntry) -> None:
        """It holds from the next search for the field. The sample game keeps a board of its own."""
        self.save(mount=self.saved.mount.with_board(entry))
        if self.source_name != SAMPLE:
            self.mount = self.mount.with_board(entry)
            if self.fix is None:
                self.adopt(self.mount, None)

    def adopt(self, mount: FieldSetup, fix: Fix | None) -> None:
        self.mount = mount
        if self.watcher:
            self.watcher.adopt(mount, fix)

    def follow_bump(self, calibration: Calibration) -> None:
        """Dragged corners move with the field, or the next start would use the old ones."""
        if self.mount.corners_px and self.label == self.saved.corners_on:
            corners_px = calibration.camera.project(calibration.board.corners_mm).tolist()
            self.mount = replace(self.mount, corners_px=tuple((u, v) for u, v in corners_px))
            with suppress(DiskFull):
                self.save(mount=self.mount)

    def newest(self) -> Sight:
        sight = self.sight
        if sight is None:
            raise NotFound("The camera has sent no picture yet.")
        return sight

    def picture(self) -> np.ndarray:
        return self.newest().frame.picture

    def record(self, path: Path, from_s: float) -> Recording:
        if self.watcher is None:
            raise SkyjudgeError("No camera is chosen.")
        return self.watcher.source.record(path, from_s)

    def camera_view(self) -> CameraView:
        watcher = self.watcher
        if watcher is None:
            return CameraView(label=self.label, state="none")
        status = watcher.source.status
        return CameraView(
            label=watcher.source.label,
            state=status.state.value,
            fps=round(status.fps, 1),
            size=status.size,
            captured=status.captured,
            skipped=max(0, status.captured - status.behind - watcher.looked),
        )

    def calibration_view(self) -> CalibrationView:
        fix, sight = self.fix, self.sight
        if fix is None:
            return CalibrationView(state="none")
        state = "steady" if sight is None or sight.drift == "refitted" else sight.drift
        calibration = fix.calibration
        return CalibrationView(
            state=state,
            revision=fix.revision,
            board=calibration.board,
            error_mm=calibration.error_mm,
            method=calibration.method,
        )

    def faults(self) -> list[Fault]:
        """The first cause that pauses the calls, or none."""
        watcher, sight = self.watcher, self.sight
        if watcher is None:
            return [Fault(kind="camera", text="No camera is chosen. Results can be entered by hand.", calls_wait=True)]
        status = watcher.source.status
        if status.state is not State.LIVE:
            return [Fault(kind="camera", text=status.detail, calls_wait=True)]
        if watcher.failure:
            text = f"Tracking has failed and is being tried again; replay still works. {watcher.failure}"
            return [Fault(kind="worker", text=text, calls_wait=True)]
        if sight is None or sight.snapshot is None:
            return [Fault(kind="calibration", text=watcher.no_field or "Looking for the field.", calls_wait=True)]
        if sight.drift in ("moving", "lost"):
            return [Fault(kind="bump", text=sight.drift_message, calls_wait=True)]
        return []

    def setup_view(self, profiles: Mapping[str, Profile]) -> SetupView:
        camera, fix, sight = self.camera_view(), self.fix, self.sight
        men = sight.snapshot.players if sight and sight.snapshot else ()
        errors_mm = [man.error_mm for man in men if man.status is Status.MEASURED]
        advice = advise(sight.frame.picture, fix.calibration, camera.fps or None, errors_mm) if fix and sight else []
        frames = list(self.watcher.recent) if self.watcher and advice else []
        if len(frames) == PICTURES_NEEDED and len({frame.size for frame in frames}) == 1:
            advice.append(flicker_advice([frame.small(WIDTH_PX) for frame in frames]))
        return SetupView(
            table=self._table,
            camera=camera,
            calibration=self.calibration_view(),
            source=self.source_name,
            preset=self.saved.mount.preset,
            board=self.saved.mount.board,
            camera_height_mm=self.saved.mount.camera_height_mm,
            presets=[Choice(value=name, title=preset.title) for name, preset in PRESETS.items()],
            rules=[Choice(value=name, title=profile.name) for name, profile in profiles.items()],
            advice=[Advice.model_validate(one, from_attributes=True) for one in advice],
            notes=list(fix.calibration.notes) if fix else [fault.text for fault in self.faults()],
        )


def camera_choices() -> list[Choice]:
    cameras = [Choice(value=camera.source, title=camera.name) for camera in list_cameras()]
    phone = Choice(value=PHONE, title="A phone")
    return [*cameras, phone, Choice(value=SAMPLE, title="The sample game"), Choice(value=NO_CAMERA, title="No camera")]
