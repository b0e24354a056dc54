"""Making the two networks. Needs the `train` extra."""

import os

# Before ultralytics is imported: it would otherwise send statistics, and fetch fonts and packages.
os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false")
