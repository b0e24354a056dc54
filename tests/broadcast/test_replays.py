"""What goes on the air, and what is drawn. Plays are the sample's, with their true tracks."""

from dataclasses import replace

import numpy as np
import pytest

from adjudicator.game import actions
from adjudicator.game.headlines import headline
from adjudicator.game.log import Game
from adjudicator.game.terms import Setup
from adjudicator.geometry import along_axis, outline, pose_of, quarter_turn, unit_vectors
from adjudicator.profile import Profile
from calibration.board import Board
from calibration.camera import Camera
from calibration.lens import Lens
from skyjudge.broadcast.bar import Bar
from skyjudge.broadcast.calls import call_on
from skyjudge.broadcast.drawing import drawing
from skyjudge.broadcast.field import SCRIMMAGE, View, lines_of, paint_lines, straightened
from skyjudge.broadcast.finish import Finish
from skyjudge.broadcast.sheet import WIDTH, Sheet
from skyjudge.exports.canvas import YELLOW
from skyjudge.formats.profiles import load_profile
from skyjudge.play.taps import DECK_MM
from skyjudge.store import Store
from skyjudge.store.teams import CoachesTeam
from skyjudge.workbench.archive import Archive
from tests.support.aired import propose, propose_at, sample
from tests.support.server import parse, running_server
from vision.video.pictures import read_picture

REPLAY = ["opening", "run", "zoom", "drawing"]


def colour_at(canvas, point_mm, height_mm=0.0):
    column, row = canvas.pixels(point_mm, height_mm).round().astype(int)
    return canvas.picture[row, column].astype(int)


@pytest.mark.parametrize(
    ("down", "outcome", "line", "credit", "is_turnover"),
    [
        (1, actions.BallDown(spot_yd=48.2), "Tackle, gain of 8", "home", False),
        (1, actions.BallDown(spot_yd=52, how="out_of_bounds"), "Out of bounds, gain of 12, first down", "home", False),
        (1, actions.BallDown(spot_yd=34, how="sack"), "Sack, loss of 6", "away", False),
        (1, actions.BallDown(spot_yd=101), "Touchdown, from 60 yards out", "home", False),
        (1, actions.Touchdown(carrier="away"), "Touchdown, on the return", "away", False),
        (1, actions.Safety(), "Safety", "away", False),
        (1, actions.BallDown(spot_yd=30, carrier="away"), "Interception", "away", True),
        (1, actions.Fumble(spot_yd=45), "Fumble", "home", True),
        (4, actions.NoGain(), "Turnover, on downs", "away", True),
    ],
)
def test_a_play_has_a_headline(down, outcome, line, credit, is_turnover):
    game = Game(Setup(), Profile()).after(actions.StartAt(los_yd=40)).after(actions.Correct(down=down))
    said = headline(outcome, game.state, game.after(outcome).state)
    assert (said.line, said.credit, said.is_turnover) == (line, credit, is_turnover)


def test_the_line_lies_on_its_yard_and_under_bases_and_hands():
    video, footage, _, _ = sample("run")
    board, camera, snapshot = footage.board, footage.calibration_at(0).camera, footage.tracks[10]
    lineman = min(snapshot.players, key=lambda man: abs(man.x_mm - 34 * board.yard_mm) + abs(man.y_mm - 200))
    picture, x_mm = read_picture(video).copy(), lineman.x_mm
    u, v = camera.project((x_mm, board.width_mm - 25)).astype(int)
    picture[v - 10 : v + 10, u - 10 : u + 10] = (130, 160, 220)
    bare, painted = (straightened(picture, camera, View.whole(board), 1280) for _ in range(2))
    paint_lines(painted, board, lines_of(x_mm / board.yard_mm, None), replace(snapshot, hands=True))

    changed = np.flatnonzero((painted.picture != bare.picture).any(axis=(0, 2)))
    assert changed.mean() == pytest.approx(bare.pixels((x_mm, 0))[0], abs=1) and len(changed) < 10
    assert np.abs(colour_at(painted, (x_mm, board.width_mm - 110)) - SCRIMMAGE).max() < 45
    for covered in ((x_mm, lineman.y_mm), (x_mm, board.width_mm - 25)):
        assert (colour_at(painted, covered) == colour_at(bare, covered)).all()


def test_a_wide_lens_is_straightened_to_within_a_pixel():
    board = Board(750, 420)
    camera = Camera.aimed((330, 120, 600), (375, 210), 1150, Lens.centred((1920, 1080), k1=-0.15), roll_deg=3)
    where = np.dstack([*np.meshgrid(np.arange(1920), np.arange(1080)), np.zeros((1080, 1920))])
    # Each pixel's colour says where it is, in quarters of a pixel, over and over.
    canvas = straightened((4 * where % 256).astype(np.uint8), camera, View.whole(board), 1280)
    shown = np.stack(np.meshgrid(np.arange(100, 1180), np.arange(30, 600)), axis=-1)
    true_px = camera.project(canvas.camera.locate(shown))
    misses_px = np.abs(canvas.picture[30:600, 100:1180, :2] / 4 - true_px % 64)
    assert misses_px[np.abs(true_px % 64 - 32) < 29].max() < 1


@pytest.mark.parametrize(("rules", "marked"), [("efwc", ["front", "side"]), ("beltsville", ["front"])])
def test_the_drawing_marks_the_parts_that_tackle_in_that_league(rules, marked, tmp_path):
    with Store(tmp_path) as store:
        game = store.create_game(Setup(), Profile())
        store.append(game, actions.StartAt(los_yd=35))
        play = (archive := Archive(store)).play(propose(store, game, *sample("run")))
        finish, call = Finish.of(play, archive), call_on(play, store.teams.in_game(play.listed))
    finish = replace(finish, play=replace(play, game=replace(play.game, profile=load_profile(rules))))
    man, pose = finish.tackler, pose_of(finish.tackler)
    view = View(finish.judged.footage.board, (man.x_mm, man.y_mm), 140)
    canvas = view.canvas(drawing(finish, call, view, WIDTH), finish.camera_at(0))
    inside = 0.5 - 0.6 / man.length_mm
    side = pose[:2] - (man.width_mm / 2 - 0.6) * quarter_turn(unit_vectors(pose[2]))
    edges = {"front": along_axis(pose, inside), "side": side, "back": along_axis(pose, -inside)}
    assert [name for name, at in edges.items() if tuple(colour_at(canvas, at, DECK_MM)) == YELLOW] == marked


def test_a_close_call_is_shown_at_the_contact_in_doubt_though_play_on_is_likelier(tmp_path):
    with Store(tmp_path) as store:
        game = store.create_game(Setup(), Profile())
        store.append(game, actions.StartAt(los_yd=35))
        play = (archive := Archive(store)).play(propose(store, game, *sample("graze", 1.0)))
        (tackle,) = (one for one in play.result.endings if one.by)
        finish = Finish.of(play, archive)
    assert (finish.snapshots[-1].frame, finish.tackler.id) == (tackle.frame, tackle.by)


@pytest.mark.parametrize("name", ["W" * 60, "<b>%s {0}</b>", "Łódź 李 🏈"])
def test_any_name_stays_in_its_own_part_of_the_bar(name):
    usual = CoachesTeam(None, "Coach", name[0], ("#102030", "#ffffff"))
    short, long = (Bar((one, usual), (7, 0)).picture(WIDTH) for one in (usual, replace(usual, name=name)))
    changed = np.flatnonzero((short != long).any(axis=(0, 2)))
    assert 140 < changed.min() < changed.max() < 450
    Sheet.blank(1280).text(name, (-5000, 5000), 60)


class Viewer:
    def __init__(self, socket):
        self.socket, self.bar = socket, ""

    def shots_until(self, last):
        shots = []
        while last not in shots:
            message = parse(self.socket.recv(60))
            self.socket.send("next")
            if message["layer"] == "bar":
                self.bar = message["shows"]
            elif [message["shows"]] != shots[-1:]:
                shots.append(message["shows"])
        return shots


def is_in_order(shots, whole):
    """A busy machine may skip a short shot."""
    return shots == [shot for shot in whole if shot in shots]


def test_a_spot_that_has_to_be_measured_is_under_review(tmp_path):
    with running_server(tmp_path) as server, server.socket(path="/api/broadcast") as socket:
        viewer, game = Viewer(socket), server.live.book.game_id
        server.act("start_at", los_yd=35)
        propose_at(server, *sample("run", 0.2))
        gain_yd = server.table()["game"]["state"]["pending"]["outcome"]["spot_yd"] - sample("run")[2]
        server.act("void")

        def enter(action, **more):
            is_the_line = isinstance(action, actions.Correct)
            server.live.workbench.append(
                game, action.model_copy(update={"to_go_yd": gain_yd} if is_the_line else {}), **more
            )

        play_id = propose(server.live.archive.store, game, *sample("run", 0.2), enter=enter)
        assert server.table()["game"]["state"]["pending"]["is_measurement"]
        viewer.shots_until("drawing")
        assert "Under review" in viewer.bar
        offers = server.table()["game"]["offers"]
        server.act(**next(one["action"] for one in offers if one["label"].endswith("short of a first down")))
        viewer.shots_until("call")
        play = server.live.archive.play(play_id)
        assert call_on(play, {}).headline.line == "Tackle, short of a first down"
        shown = Finish.of(play, server.live.archive)
        tip_yd = outline(shown.carrier)[:, 0].max() / shown.judged.play.board.yard_mm
        assert tip_yd == pytest.approx(play.before.line_to_gain_yd, abs=0.1)


def test_close_calls_and_scores_are_replayed_unaided_and_other_plays_when_asked(tmp_path):
    with running_server(tmp_path) as server:
        server.act("start_at", los_yd=35)
        ordinary = propose_at(server, *sample("run"))
        assert "Nobody is showing" in server.http.post(f"/api/plays/{ordinary}/broadcast").json()["message"]
        with server.socket(path="/api/broadcast") as socket:
            viewer = Viewer(socket)
            assert viewer.shots_until("teams") == ["teams"]
            assert server.act("accept")["game"]["brief"] == "Tackle, gain of 8"
            server.act("touchdown")
            assert viewer.shots_until("call") == ["call"]
            assert viewer.bar == "Home 6, Away 0. 1st half. Extra point"
            server.act("undo")
            assert viewer.shots_until("teams")[-2:] in (["teams"], ["call", "teams"])

            close = propose_at(server, *sample("graze", 1.0))
            assert is_in_order(viewer.shots_until("drawing"), REPLAY)
            assert "Under review" in viewer.bar
            assert "call" not in viewer.shots_until("teams")
            server.post(f"/api/plays/{close}/decision", {"ending": 1})
            assert is_in_order(viewer.shots_until("call"), [*REPLAY, "call"])
            assert "Under review" not in viewer.bar

            server.post(f"/api/plays/{ordinary}/broadcast")
            assert is_in_order(viewer.shots_until("run"), ["call", "teams", *REPLAY])
