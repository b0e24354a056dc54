"""Loading the two networks. Only ONNX is ever loaded: unlike a PyTorch file, it cannot run code."""

import os
from functools import cache
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime  # noqa: E402

from calibration.errors import SkyjudgeError  # noqa: E402

SHIPPED = Path(__file__).with_name("models")
FOLDER_VARIABLE = "SKYJUDGE_MODEL"
LOCAL_PROVIDERS = ("CUDAExecutionProvider", "DmlExecutionProvider", "CPUExecutionProvider")


def model_folder() -> Path:
    """The shipped networks, unless the user has named a folder made by `skyjudge train`."""
    return Path(os.environ.get(FOLDER_VARIABLE) or SHIPPED)


@cache
def load_network(path: Path, answers: int) -> onnxruntime.InferenceSession:
    """`answers` is how many numbers the network must give for each thing that it looks at."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(4, os.cpu_count() or 1)
    # Threads that spin while they wait would starve the video decoder.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    providers = [name for name in LOCAL_PROVIDERS if name in onnxruntime.get_available_providers()]
    try:
        session = onnxruntime.InferenceSession(path.read_bytes(), options, providers)
    except Exception as error:  # ONNX Runtime's errors share no narrower class.
        raise SkyjudgeError(f"The network {path} is missing or is not an ONNX file.") from error
    if session.get_outputs()[0].shape[1:2] != [answers]:
        raise SkyjudgeError(f"The network {path} was not made for this version of skyjudge.")
    return session
