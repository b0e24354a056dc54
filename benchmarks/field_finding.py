"""How well the field is found on random simulated tables, beside a plain homography through its true corners.

python benchmarks/field_finding.py [--quick]
"""

import argparse
import time

import cv2
import numpy as np

from calibration.board import Board
from calibration.errors import FieldNotFound
from calibration.find import calibrate
from calibration.fit import camera_through
from calibration.lens import Lens
from vision.simulator.figures import Figure, Placed
from vision.simulator.looks import Look
from vision.simulator.stage import Stage

SIZES = ((1280, 720), (1920, 1080), (1280, 720), (720, 1280), (1280, 720))


def look_of(seed: int) -> Look:
    return Look.random(seed, held_out=seed % 4 == 0, picture_size=SIZES[seed % len(SIZES)])


def photograph(look: Look, rng: np.random.Generator) -> np.ndarray:
    """Two teams lined up anywhere on the field, as a JPEG."""
    board, men = look.board, []
    line_mm = rng.uniform(0.02, 0.98) * board.length_mm
    for kit, side, heading_deg in ((look.offense, -1, 0), (look.defense, 1, 180)):
        for index in range(11):
            x_mm, y_mm = line_mm + side * 17, board.width_mm / 2 + (index - 3) * 24
            if index >= 7:
                x_mm = np.clip(line_mm + side * rng.uniform(50, 120), -40, board.length_mm + 40)
                y_mm = board.width_mm * (index - 7 + rng.uniform(0.1, 0.9)) / 4
            men.append(Placed(Figure.random(rng, kit), x_mm, y_mm, heading_deg))
    _, jpeg = cv2.imencode(".jpg", Stage(look).picture(men, 0), [cv2.IMWRITE_JPEG_QUALITY, 80])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))


def measure(look: Look, picture: np.ndarray) -> dict[str, list[float]]:
    truth, optics = look.board, look.optics
    started_s = time.process_time()
    try:
        found = calibrate(picture, Board(truth.length_mm, truth.width_mm))
    except FieldNotFound:
        return {"refused": [1]}
    seconds = time.process_time() - started_s
    landmarks_mm = np.array([(yard * truth.yard_mm, y) for yard in range(0, 101, 10) for y in (0, truth.width_mm)])
    plain = camera_through(truth, optics.project(np.array(truth.corners_mm)), Lens.centred(optics.picture_size))
    errors_px, plain_errors_px = (
        np.linalg.norm(camera.project(landmarks_mm) - optics.project(landmarks_mm), axis=1)
        for camera in (found.camera, plain)
    )
    hash_marks_mm = found.board.hash_marks_mm
    return {
        "refused": [0],
        "landmark error, px": errors_px.tolist(),
        "the same for four true corners, px": plain_errors_px.tolist(),
        "landmarks within the stated error": (errors_px < found.error_px).tolist(),
        "height within the stated error": [
            float(abs(optics.position_mm[2] / found.camera.position_mm[2] - 1) < found.height_error)
        ],
        "hash marks seen": [hash_marks_mm is not None],
        "hash mark error, mm": np.abs(np.subtract(hash_marks_mm, truth.hash_marks_mm or 0)).tolist()
        if hash_marks_mm
        else [],
        "end zone error, yd": [abs(found.board.end_zone_yd - truth.end_zone_yd)],
        "processor time, s": [seconds],
    }


def report(tables: list[dict[str, list[float]]]) -> None:
    print(f"{len(tables)} simulated tables{'mean':>26}{'95%':>8}{'worst':>8}")
    for name in dict.fromkeys(name for table in tables for name in table):
        values = np.array([value for table in tables for value in table.get(name, [])], dtype=float)
        spread = f"{np.percentile(values, 95):8.2f}{values.max():8.2f}" if "," in name and len(values) else ""
        print(f"{name:<38}{values.mean():8.3f}{spread}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one table, not 110")
    seeds = range(1 if parser.parse_args().quick else 110)
    report([measure(look_of(seed), photograph(look_of(seed), np.random.default_rng(seed))) for seed in seeds])
