import importlib.util

import pytest

from tests.support.watched import run_watched

CHECK_A_DATASET = """
import os, pathlib
from vision.training.detector import _write_dataset
from ultralytics.data.utils import check_det_dataset
from ultralytics.utils.events import events
check_det_dataset(_write_dataset([], [], pathlib.Path(sys.argv[1])))
assert not events.enabled and "ULTRALYTICS_API_KEY" not in os.environ
"""


@pytest.mark.skipif(not importlib.util.find_spec("ultralytics"), reason="needs the train extra")
def test_ultralytics_stays_offline(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("ULTRALYTICS_API_KEY", "a key")
    _, network = run_watched(CHECK_A_DATASET, [tmp_path / "dataset"], tmp_path)
    assert network == []
