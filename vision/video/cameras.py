"""The cameras that are plugged into this machine, under names that last."""

import re
import struct
import sys
import zlib
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from calibration.errors import SkyjudgeError
from vision.video import drivers

_VIRTUAL = re.compile(r"virtual|\bobs\b|loopback|dummy|\bndi\b|manycam|snap camera|desk view", re.IGNORECASE)
_LINUX_NODES = Path("/sys/class/video4linux")

_V4L2_SET_CONTROL = 0xC008561C
_V4L2_EXPOSURE_MAY_LOWER_FPS = 0x009A0903
_V4L2_AUTOFOCUS = 0x009A090C


@dataclass(frozen=True)
class CameraDevice:
    name: str
    """Its maker's name for it, or `own_name` where two share that."""
    own_name: str
    """With a mark of the socket that it is plugged into."""
    device: str
    """What the driver opens it by, until something else is plugged in."""

    @property
    def source(self) -> str:
        """What `LiveSource` takes."""
        return f"camera:{self.name}"


def list_cameras() -> list[CameraDevice]:
    """Real ones first."""
    found = [
        (device, title)
        for device, title in sorted(drivers.devices(), key=lambda one: (len(one[0]), one[0]))
        if not title.startswith("Capture screen") and not _is_metadata(device)
    ]
    counts = Counter(title for _, title in found)
    cameras = []
    for device, title in sorted(found, key=lambda one: bool(_VIRTUAL.search(one[1]))):
        own_name = f"{title} ({zlib.crc32(_socket_of(device).encode()) % 0x10000:04x})"
        cameras.append(CameraDevice(title if counts[title] == 1 else own_name, own_name, device))
    return cameras


def find_camera(name: str) -> CameraDevice:
    """`name` is either of a camera's names, or its place in the list."""
    for place, camera in enumerate(list_cameras()):
        if name in (camera.name, camera.own_name, str(place)):
            return camera
    raise SkyjudgeError(f"Camera {name} is not plugged in.")


def hold_controls(camera: CameraDevice, held: bool) -> None:
    """Stops a hand from pulling the focus, and dim light from lowering the frame rate. Only Linux lets us."""
    if sys.platform != "linux":
        return
    import fcntl

    with suppress(OSError), Path(camera.device).open("r+b", buffering=0) as device:
        for control, value in ((_V4L2_AUTOFOCUS, not held), (_V4L2_EXPOSURE_MAY_LOWER_FPS, False)):
            with suppress(OSError):  # This camera lacks the control.
                fcntl.ioctl(device, _V4L2_SET_CONTROL, struct.pack("Ii", control, value))


def _is_metadata(device: str) -> bool:
    """Linux gives each camera a second node, which has no pictures. FFmpeg lists both."""
    index = _linux_node(device) / "index"
    return device.startswith("/dev/") and index.exists() and index.read_text(encoding="ascii").strip() != "0"


def _socket_of(device: str) -> str:
    """DirectShow's name for a device holds its socket already. macOS tells nothing but the place in the list."""
    return (_linux_node(device) / "device").resolve().name if device.startswith("/dev/") else device


def _linux_node(device: str) -> Path:
    return _LINUX_NODES / device.rpartition("/")[2]
