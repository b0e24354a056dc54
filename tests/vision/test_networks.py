import shutil
import subprocess
import sys

import pytest

from calibration.errors import SkyjudgeError
from vision.networks import SHIPPED
from vision.tracker import Tracker


def test_missing_weights_fail_at_once(table, tmp_path):
    with pytest.raises(SkyjudgeError, match="detector.onnx is missing"):
        Tracker(table.calibration, tmp_path)


def test_a_network_with_another_layout_is_refused(table, tmp_path):
    shutil.copy(SHIPPED / "measurer.onnx", tmp_path / "detector.onnx")
    with pytest.raises(SkyjudgeError, match="not made for this version"):
        Tracker(table.calibration, tmp_path)


def test_refereeing_imports_neither_torch_nor_ultralytics():
    script = "import sys, skyjudge.analysis.job; sys.exit(bool({'torch', 'ultralytics'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
