"""Where a review keeps things. Every file appears whole or not at all, so a stopped job can be picked up."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError
from pydantic_core import from_json, to_json

from calibration.errors import SkyjudgeError
from calibration.result import Calibration
from skyjudge.review.records import VERSION, Correction, Manifest, ReviewedGame, Stored, StoredCorrection
from skyjudge.store import NotFound, PlayFile
from skyjudge.store.plays import written_whole

Record = TypeVar("Record", bound=Stored)

MANIFEST, GAME, PAGE = "review.json", "game.json", "index.html"
CLIP, POSTER, PATHS, REVIEWED, CORRECTION = "clip.mp4", "poster.jpg", "paths.json", "reviewed.json", "correction.json"


@dataclass(frozen=True)
class ReviewFolder:
    path: Path

    @property
    def added_videos(self) -> Path:
        return self.path / "added"

    def game(self, game_id: str) -> Path:
        return self.path / "games" / game_id

    def stretch(self, game_id: str, number: int) -> Path:
        return self.game(game_id) / "stretches" / f"{number:04}.json"

    def play(self, game_id: str, key: str) -> Path:
        return self.game(game_id) / "plays" / key

    def manifest(self) -> Manifest:
        return load(self.path / MANIFEST, Manifest) or Manifest()

    def games(self) -> list[ReviewedGame]:
        games = (load(self.game(source.id) / GAME, ReviewedGame) for source in self.manifest().sources)
        return [game for game in games if game]

    def reviewed_game(self, game_id: str) -> ReviewedGame:
        game = load(self.game(game_id) / GAME, ReviewedGame)
        if game is None:
            raise NotFound(f"No game {game_id} has been reviewed.")
        return game

    def correction(self, game_id: str, key: str) -> Correction:
        """A person's work cannot be done again, so a damaged file is an error here."""
        path = self.play(game_id, key) / CORRECTION
        stored = load(path, StoredCorrection)
        if stored is None and path.exists():
            raise SkyjudgeError(f"{path} is damaged. Delete it, and correct that play again.")
        return stored.correction if stored else Correction()


def load(path: Path, kind: type[Record]) -> Record | None:
    """None for a file that is missing or damaged, so that the work is done again."""
    try:
        content = from_json(path.read_bytes())
        if isinstance(content, dict) and content.get("version", VERSION) > VERSION:
            raise SkyjudgeError(f"{path} was written by a newer skyjudge. Upgrade, or choose another folder.")
        return kind.model_validate(content)
    except (FileNotFoundError, ValidationError, ValueError, TypeError):
        return None


def save(path: Path, content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(path) as unfinished:
        unfinished.write_bytes(to_json(content, indent=1) + b"\n")


def load_calibration(play_folder: Path) -> Calibration:
    path = play_folder / PlayFile.CALIBRATION
    try:
        return Calibration.from_json(from_json(path.read_bytes()))
    except ValueError:
        raise SkyjudgeError(f"{path} is damaged.") from None


def digest(*parts: object) -> str:
    return hashlib.sha256(to_json(parts, bytes_mode="hex")).hexdigest()[:10]
