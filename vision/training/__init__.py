"""Making the two networks. Needs the `train` extra."""

import os

import platformdirs

# Before ultralytics is imported: it would otherwise send statistics, and fetch fonts and packages.
os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", ORT_DISABLE_TELEMETRY="1")
# Settings of its own, since with a user's key it uploads every run, offline or not.
os.environ["YOLO_CONFIG_DIR"] = str(platformdirs.user_cache_path("skyjudge", appauthor=False))
os.environ.pop("ULTRALYTICS_API_KEY", None)
