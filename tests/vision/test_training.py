import importlib.util
import json

import numpy as np
import pytest

from vision import crops
from vision.measure.measurer import Measurer
from vision.networks import SHIPPED, ask, load_network
from vision.track.tracker import Tracker
from vision.training.batches import CropSource
from vision.training.tiles import tiles_of_look
from vision.video.pictures import write_picture

needs_extra = pytest.mark.skipif(not importlib.util.find_spec("ultralytics"), reason="needs the train extra")


@pytest.fixture(scope="module")
def tiles():
    return tiles_of_look(5)


@pytest.fixture
def corrected_frames(table, tmp_path):
    folder = tmp_path / "labels"
    folder.mkdir()
    for number in range(4):
        lineup = table.lineup(advance_mm=5 * number)
        bases = [
            {"x_mm": man.x_mm, "y_mm": man.y_mm, "heading_deg": man.heading_deg, "fallen": False}
            | {name: getattr(man.figure, name) for name in ("length_mm", "width_mm", "nose_mm")}
            for man in lineup
        ]
        write_picture(folder / f"{number}.png", table.stage.picture(lineup))
        document = {"version": 1, "calibration": table.calibration.to_json(), "bases": bases}
        (folder / f"{number}.json").write_text(json.dumps(document))
    return folder


def test_the_answers_taught_are_those_that_the_shipped_network_gives(tiles):
    batch = CropSource(tiles).batch(np.random.default_rng(0), 200)
    network = load_network(SHIPPED / "measurer.onnx", crops.ANSWERS)
    said = ask(network, batch.inputs)
    assert np.nanmedian(abs(said - batch.answers)[:, crops.EDGES]) < 0.4
    assert np.mean(said[:, crops.KIND].argmax(axis=1) == batch.kinds) > 0.9


def test_too_few_frames_are_refused(cli, corrected_frames, tmp_path):
    (corrected_frames / "0.json").unlink()
    assert "at least 4" in cli("train", corrected_frames, "--out", tmp_path / "model").refusal


def test_a_damaged_file_of_outlines_is_named(cli, corrected_frames, tmp_path):
    (corrected_frames / "2.json").write_text('{"version": 1}')
    assert "2.json" in cli("train", corrected_frames, "--out", tmp_path / "model").refusal


@needs_extra
def test_a_tiny_run_makes_networks_that_load_and_a_second_run_resumes(table, tiles, tmp_path, capsys):
    from vision.training.recipe import Effort, train

    model = train(tiles, tiles, Effort(1, 2), tmp_path)
    Tracker(table.calibration, model)
    (reading,) = Measurer(table.calibration.camera, model).measure(table.stage.picture([]), np.array([[90.0, 90, 0]]))
    assert np.isfinite(reading.pose).all()
    capsys.readouterr()
    train(tiles, tiles, Effort(1, 2), tmp_path)
    assert "step" not in capsys.readouterr().out


@needs_extra
def test_fine_tuning_keeps_the_new_model_only_if_it_is_better(corrected_frames, tmp_path):
    from vision.training.fine_tuning import fine_tune

    comparison = fine_tune(corrected_frames, tmp_path / "model", rounds=1)
    assert max(comparison.before_mm, comparison.after_mm) < 1.5
    for name in ("measurer.onnx", "bounds.json"):
        assert (tmp_path / "model" / name).exists() == (comparison.after_mm < comparison.before_mm)
