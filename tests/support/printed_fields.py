"""Flat pictures of printed fields, in styles and from angles beyond the simulator's. Its camera is the truth."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.board import Board
from vision.simulator.cover import Sheet
from vision.simulator.optics import Optics
from vision.simulator.render import Window
from vision.simulator.solids import turn

BOARD = Board(750.0, 420.0)
HASH_MARKS_MM = (160.0, 260.0)
WHITE, GREEN, NAVY = (0.85, 0.85, 0.85), (0.03, 0.2, 0.02), (0.1, 0.01, 0.01)


def camera(tilt_deg=0.0, roll_deg=1.0, height_mm=1200.0, distortion=0.0, size=(960, 540), zoom=1.0, target=(375, 210)):
    aim = (turn(tilt_deg, "x") @ turn(roll_deg))[:3, :3]
    distance_mm = height_mm / aim[2, 2]
    position_mm = np.array([*target, 0]) + aim[:, 2] * distance_mm
    return Optics(position_mm, (aim * (1, -1, -1)).T, zoom * max(size) * distance_mm / 1020, distortion, size)


@dataclass(frozen=True)
class Print:
    turf: tuple = GREEN
    line: tuple = WHITE
    end_zone: tuple = NAVY
    end_zone_yd: float = 10
    border_mm: float = 8
    yards_apart: int = 5
    goal_lines: bool = True
    discs: bool = False
    hash_marks: bool = True
    ruck_mm: float = 0

    def sheet(self):
        length, width, depth = BOARD.length_mm, BOARD.width_mm, self.end_zone_yd * BOARD.yard_mm
        sheet = Sheet(Window(-160, -70, 0.5, 1120, 2140), np.array([0.1, 0.2, 0.3]))

        def fill(left, bottom, right, top, colour):
            sheet.fill(left, bottom, right, top, np.array(colour))

        for outset, colour in (
            (40, (0.02, 0.02, 0.4)),
            (25, self.turf),
            (self.border_mm, self.line),
            (0, self.end_zone),
        ):
            fill(-depth - outset, -outset, length + depth + outset, width + outset, colour)
        fill(0, 0, length, width, self.turf)
        for yard in range(101) if self.goal_lines else range(1, 100):
            x = yard * BOARD.yard_mm
            if yard % self.yards_apart == 0:
                fill(x - 0.8, 0, x + 0.8, width, self.line)
            elif self.hash_marks:
                for y in (1.5, HASH_MARKS_MM[0], HASH_MARKS_MM[1] - 6, width - 7.5):
                    fill(x - 0.6, y, x + 0.6, y + 6, self.line)
        for x in np.arange(75, 700, 75) if self.discs else ():
            for y in (60, width - 60):
                cv2.circle(sheet.region(x - 20, y - 20, x + 20, y + 20), (40, 40), 38, (235, 235, 235), -1)
        return sheet

    def picture(self, optics):
        sheet = self.sheet()
        window, places_mm = sheet.window, optics.board_under_pixels()
        if self.ruck_mm:  # a cover that has rucked up: its lines wave from side to side
            places_mm = places_mm + np.float32([self.ruck_mm, 0]) * np.sin(places_mm[..., 1:] / 45)
        texels = (places_mm - np.float32([window.left_mm, window.bottom_mm])) / np.float32(window.step_mm)
        soft = cv2.GaussianBlur(sheet.pixels, (0, 0), 1)
        return with_noise(cv2.remap(soft, texels, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), 1.5)


def with_noise(picture, deviation, seed=0):
    noise = np.random.default_rng(seed).standard_normal(picture.shape[:2], np.float32)[..., None] * deviation
    return np.clip(picture + noise, 0, 255).astype(np.uint8)


def with_arm(picture, start=(0.45, 1.0), end=(0.6, 0.3)):
    height, width = picture.shape[:2]
    ends = [(int(u * width), int(v * height)) for u, v in (start, end)]
    return cv2.line(picture.copy(), *ends, (110, 140, 200), width // 9)


def landmark_errors_px(calibration, optics, board=BOARD):
    true_mm = [(yard * board.yard_mm, y) for yard in range(0, 101, 10) for y in (0, board.width_mm)]
    found_px = [landmark["px"] for landmark in calibration.landmarks()]
    return np.linalg.norm(optics.project(np.array(true_mm)) - found_px, axis=1)
