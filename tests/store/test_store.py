import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from adjudicator.game import log
from adjudicator.game.actions import Correct, Kick, NoGain, Propose, Undo
from adjudicator.game.terms import Setup
from adjudicator.profile import Profile
from benchmarks import kills
from calibration.errors import SkyjudgeError
from skyjudge.store import Conflict, DiskFull, NotFound, Store
from tests.support.games import down_at


def run_sql(store, script):
    with closing(sqlite3.connect(store.folder / "games.sqlite")) as connection:
        connection.executescript(script)


def test_a_game_resumes_where_it_stood_with_its_waiting_ruling(store):
    for action in (down_at(24.5), NoGain(), Undo(), Propose(play_id=7, outcome=down_at(31), text="Tackle.")):
        before = store.append(1, action).game
    store.close()
    with Store(store.folder) as again:
        resumed = again.game(again.latest_game())
    assert (resumed.state, resumed.events()) == (before.state, before.events())
    assert resumed.state.pending.play_id == 7


def test_each_game_keeps_its_own_profile_and_names(store):
    profile = Profile.model_validate({"name": "Ours", "game": {"first_down_yd": 15}})
    setup = Setup(home="Zoë'); DROP TABLE games;--", table="Table 2")
    game_id = store.create_game(setup, profile)
    with Store(store.folder, read_only=True) as reader:
        assert (reader.game(game_id).profile, reader.game(game_id).setup) == (profile, setup)
        assert reader.game(1).profile == Profile()
        assert [reader.latest_game(table) for table in ("Table 1", "Table 2", "Table 3")] == [1, game_id, None]


def test_a_refused_action_is_not_logged(store):
    with pytest.raises(SkyjudgeError, match="from scrimmage"):
        store.append(1, Kick(good=True))
    assert store.game(1).seq == 1


def test_a_request_sent_twice_is_done_once_even_across_a_restart(store):
    first = store.append(1, NoGain(), request_id="a", expected_seq=1)
    game_id = store.create_game(Setup(), Profile(), request_id="b")
    store.close()
    with Store(store.folder) as again:
        second = again.append(1, NoGain(), request_id="a", expected_seq=1)
        assert (second.event, second.repeated, second.game.state.down) == (first.event, True, 2)
        assert again.create_game(Setup(), Profile(), request_id="b") == game_id
        with pytest.raises(Conflict, match="another action"):
            again.append(1, down_at(30), request_id="a")


def test_of_referees_who_act_at_once_only_the_first_is_heard(store):
    with ThreadPoolExecutor(8) as referees:
        attempts = [referees.submit(store.append, 1, NoGain(), expected_seq=1) for _ in range(8)]
    assert sum(isinstance(attempt.exception(), Conflict) for attempt in attempts) == 7
    assert store.game(1).state.down == 2


def test_a_folder_has_one_writer_and_readers_follow_it(store):
    with pytest.raises(SkyjudgeError, match="Another skyjudge is using"):
        Store(store.folder)
    with Store(store.folder, read_only=True) as reader:
        assert reader.game(1).seq == 1
        store.append(1, NoGain())
        assert reader.game(1).state.down == 2
        with pytest.raises(SkyjudgeError, match="reading only"):
            reader.append(1, NoGain())


def test_every_write_is_synced(store):
    assert store._database.rows("PRAGMA synchronous") == [(2,)]


@pytest.mark.parametrize("statement", ["DELETE FROM events", "UPDATE events SET seq = 9"])
def test_the_log_is_append_only(store, statement):
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        run_sql(store, statement)


def test_appending_to_a_long_game_replays_nothing(store, monkeypatch):
    for score in range(10):
        store.append(1, Correct(home_score=score))
    reduced = []
    real_reduce = log.reduce
    monkeypatch.setattr(log, "reduce", lambda *arguments: reduced.append(1) or real_reduce(*arguments))
    store.append(1, NoGain())
    store.append(1, Undo())
    assert len(reduced) == 1


def test_a_full_disk_gives_up_the_reserve_then_refuses_and_loses_nothing(store):
    store._database.rows("PRAGMA max_page_count = 1")  # SQLite now meets the same error as on a full disk.
    assert (store.folder / "reserve.bin").exists()
    acknowledged = 1
    with pytest.raises(DiskFull, match="disk is full"):
        for score in range(200):
            acknowledged = store.append(1, Correct(home_score=score)).event.seq
    assert not (store.folder / "reserve.bin").exists()
    assert store.game(1).seq == acknowledged
    store._database.rows("PRAGMA max_page_count = 100000")
    assert store.append(1, NoGain()).event.seq == acknowledged + 1


def test_a_table_keeps_its_set_up(store):
    store.save_table("Table 2", {"source": "camera:0"})
    store.save_table("Table 2", {"source": "camera:1"})
    with Store(store.folder, read_only=True) as reader:
        assert reader.tables() == ["Table 2"]
        assert (reader.table("Table 2"), reader.table("Table 3")) == ({"source": "camera:1"}, None)


@pytest.mark.parametrize("number", [0, 2, -1, 10**30])
def test_an_unknown_game_or_play_is_not_found(store, number):
    for look_up in (store.game, store.new_play, store.game_of_play):
        with pytest.raises(NotFound):
            look_up(number)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("PRAGMA user_version = 99", "newer skyjudge"),
        ("PRAGMA user_version = 0", "not a skyjudge database"),
        ("INSERT INTO events (game_id, seq, event) VALUES (1, 2, '{')", "log of game 1 .* is damaged"),
    ],
)
def test_a_database_that_cannot_be_used_is_refused_with_the_cause(store, script, message):
    store.close()
    run_sql(store, script)
    with pytest.raises(SkyjudgeError, match=message), Store(store.folder) as again:
        again.game(1)


def test_a_damaged_database_is_named_and_left_alone(tmp_path):
    damaged = tmp_path / "games.sqlite"
    damaged.write_bytes(b"not SQLite" * 500)
    with pytest.raises(SkyjudgeError, match="damaged, and was left untouched: restore a backup"):
        Store(tmp_path)
    assert damaged.read_bytes() == b"not SQLite" * 500


def test_no_acknowledged_action_is_lost_or_doubled_by_a_kill():
    run = subprocess.run([sys.executable, Path(kills.__file__), "--quick"], capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stderr
    assert "0 lost, 0 doubled, 0 torn files" in run.stdout


def test_the_audit_of_kills_notices_a_loss_and_a_double():
    tally = kills.Tally(acknowledged=4)
    tally.audit([1, 2, 2, 4])
    assert (tally.lost, tally.doubled) == (1, 1)
