"""One folder's games. An action is checked, written and synced before anyone is told that it happened."""

import json
import sqlite3
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import platformdirs
from pydantic import ValidationError

from adjudicator.game.actions import Action, Claim, Join, Opinion, Override
from adjudicator.game.context import Refused
from adjudicator.game.log import Event, Game, Origin
from adjudicator.game.terms import Setup
from adjudicator.game.told import plays_by_run
from adjudicator.profile import Profile
from calibration.errors import SkyjudgeError
from skyjudge.store.errors import Conflict, NotFound
from skyjudge.store.plays import DEFAULT_BUDGET_BYTES, MARK_DISPUTED, PlayFolders, as_id

PAIRING_NAME = "pairing.json"
MOVED_ON = "The game changed before that arrived, so it was not entered: look, and enter it again."


def default_folder() -> Path:
    return platformdirs.user_data_path("skyjudge", appauthor=False)


@dataclass(frozen=True, slots=True)
class Appended:
    event: Event
    game: Game
    """As it stands now."""
    repeated: bool
    """The request had been carried out before, and `event` is what it did then."""


class Store(PlayFolders):
    """Safe to share between threads. One process writes to a folder; any number may read it meanwhile."""

    def __init__(self, folder: Path | str, read_only: bool = False, budget_bytes: int = DEFAULT_BUDGET_BYTES) -> None:
        super().__init__(Path(folder), read_only, budget_bytes)
        self._games: dict[int, Game] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def create_game(self, setup: Setup, profile: Profile, request_id: str | None = None) -> int:
        """The game keeps its own copy of the profile."""
        insert = "INSERT INTO games (table_name, setup, profile, request_id) VALUES (?, ?, ?, ?)"
        row = (setup.table, setup.model_dump_json(), profile.model_dump_json(), request_id)

        def statements(sql: sqlite3.Connection) -> int:
            sql.execute("UPDATE uses SET reopened_game = NULL WHERE table_name = ?", (setup.table,))
            return sql.execute(insert, row).lastrowid or 0

        with self._database.lock:
            return self.game_of_request(request_id) or self._database.write(statements)

    def game_of_request(self, request_id: str | None) -> int | None:
        rows = self._database.rows("SELECT id FROM games WHERE request_id = ?", request_id)
        return rows[0][0] if rows else None

    def event_of_request(self, request_id: str | None) -> Event | None:
        """In whichever game: a request may come again after the table has moved on to another."""
        rows = self._database.rows("SELECT event FROM events WHERE request_id = ?", request_id)
        return Event.model_validate_json(rows[0][0]) if rows else None

    def game_at(self, table: str) -> int | None:
        """The one that was started or reopened last."""
        return self._use(table, "reopened_game") or self.latest_game(table)

    def reopen(self, table: str, game_id: int) -> None:
        self._save_use(table, "reopened_game", game_id)

    def way(self, table: str) -> str | None:
        return self._use(table, "way")

    def save_way(self, table: str, way: str) -> None:
        self._save_use(table, "way", way)

    def games(self) -> list[int]:
        return [game_id for (game_id,) in self._database.rows("SELECT id FROM games ORDER BY id")]

    def latest_game(self, table: str | None = None) -> int | None:
        query = "SELECT max(id) FROM games WHERE table_name = coalesce(?, table_name)"
        latest: int | None = self._database.rows(query, table)[0][0]
        return latest

    def game(self, game_id: int) -> Game:
        """The game as the log has it. Only events that this store has not seen yet are replayed."""
        with self._database.lock:
            try:
                game = self._games.get(game_id) or self._unplayed(game_id)
                newer = "SELECT event FROM events WHERE game_id = ? AND seq > ? ORDER BY seq"
                rows = self._database.rows(newer, game_id, game.seq)
                game = game.replayed(Event.model_validate_json(text) for (text,) in rows)
            except (ValidationError, Refused) as error:
                raise SkyjudgeError(f"The log of game {game_id} in {self._database.path} is damaged.") from error
            self._games[game_id] = game
            return game

    def append(
        self,
        game_id: int,
        action: Action,
        *,
        origin: Origin = "referee",
        request_id: str | None = None,
        expected_seq: int | None = None,
        time_s: float | None = None,
        ruling: dict[str, Any] | None = None,
    ) -> Appended:
        """`expected_seq` is the last event that the sender saw; `request_id` makes a second sending harmless.

        `ruling` is the whole of what the camera said with this event. The two are stored together, or not at all.
        """
        with self._database.lock:
            game = self.game(game_id)
            if earlier := self.event_of_request(request_id):
                if earlier.action != action:
                    raise Conflict(f"That request id was used for another action, event {earlier.seq}.")
                return Appended(earlier, game, repeated=True)
            if expected_seq not in (None, game.seq):
                raise Conflict(MOVED_ON)
            overridden = game.state.pending if isinstance(action, Override) else None
            game = game.after(action, time.time() if time_s is None else time_s, origin)
            event = game.event_at(game.seq)

            def statements(sql: sqlite3.Connection) -> None:
                row = (game_id, event.seq, event.model_dump_json(), request_id)
                sql.execute("INSERT INTO events (game_id, seq, event, request_id) VALUES (?, ?, ?, ?)", row)
                if overridden:
                    sql.execute(MARK_DISPUTED, (overridden.play_id,))
                if ruling:
                    sql.execute("INSERT INTO rulings VALUES (?, ?, ?)", (game_id, event.seq, json.dumps(ruling)))
                for run in _runs_claimed(action):  # It may have been run before this game was started.
                    sql.execute("UPDATE plays SET game_id = ? WHERE id = ?", (game_id, run))

            self._database.write(statements)
            self._games[game_id] = game
            return Appended(event, game, repeated=False)

    def ruling(self, game_id: int, seq: int) -> dict[str, Any] | None:
        rows = self._database.rows("SELECT ruling FROM rulings WHERE game_id = ? AND seq = ?", game_id, seq)
        return json.loads(rows[0][0]) if rows else None

    def save_table(self, name: str, settings: dict[str, Any]) -> None:
        self._database.change("REPLACE INTO tables (name, settings) VALUES (?, ?)", name, json.dumps(settings))

    def rename_table(self, old: str, new: str) -> None:
        """Its set-up and games go with it. If the folder knows the new name, that is another table, and both stay."""

        def statements(sql: sqlite3.Connection) -> None:
            sql.execute("UPDATE tables SET name = ? WHERE name = ?", (new, old))
            sql.execute("UPDATE OR REPLACE uses SET table_name = ? WHERE table_name = ?", (new, old))
            renamed = "UPDATE games SET table_name = ?, setup = json_set(setup, '$.table', ?) WHERE table_name = ?"
            sql.execute(renamed, (new, new, old))

        with self._database.lock:
            if self.table(new) is None and self.latest_game(new) is None:
                self._database.write(statements)
                self._games.clear()

    def table(self, name: str) -> dict[str, Any] | None:
        rows = self._database.rows("SELECT settings FROM tables WHERE name = ?", name)
        return json.loads(rows[0][0]) if rows else None

    def tables(self) -> list[str]:
        return [name for (name,) in self._database.rows("SELECT name FROM tables ORDER BY name")]

    def copy_database(self, path: Path) -> None:
        self._database.copy_to(path)

    def _unplayed(self, game_id: int) -> Game:
        for setup, profile in self._database.rows("SELECT setup, profile FROM games WHERE id = ?", as_id(game_id)):
            return Game(Setup.model_validate_json(setup), Profile.model_validate_json(profile))
        raise NotFound(f"There is no game {game_id}.")

    def _use(self, table: str, column: str) -> Any:
        rows = self._database.rows(f"SELECT {column} FROM uses WHERE table_name = ?", table)
        return rows[0][0] if rows else None

    def _save_use(self, table: str, column: str, value: object) -> None:
        upsert = f"INSERT INTO uses (table_name, {column}) VALUES (?, ?) ON CONFLICT DO UPDATE SET {column} = ?"
        self._database.change(upsert, table, value, value)

    def _unclaimed_runs(self) -> set[int]:
        runs = self._database.rows("SELECT id, game_id FROM runs JOIN plays USING (id) WHERE NOT pruned")
        claimed = {game_id: plays_by_run(self.game(game_id)) for game_id in {game_id for _, game_id in runs}}
        return {run for run, game_id in runs if run not in claimed[game_id]}


def _runs_claimed(action: Action) -> tuple[int, ...]:
    match action:
        case Claim():
            return action.runs
        case Opinion():
            return action.account.runs
        case Join():
            return (action.run,)
    return ()
