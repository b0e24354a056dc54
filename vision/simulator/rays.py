"""The renderer's compiled inner loops.

A ray is named by the point where it meets the board, so a picture is a grid on the board's surface
as seen from an eye. A lamp is an eye too, and what it sees is its shadow map.
"""

import numpy as np
from numba import njit

MISS = -1e9
compiled = njit(cache=True, fastmath=True, nogil=True, error_model="numpy")


@compiled
def _between(origin: float, step: float) -> tuple[float, float]:
    if abs(step) < 1e-9:
        return (MISS, -MISS) if abs(origin) <= 1 else (-MISS, MISS)
    first, second = (-1 - origin) / step, (1 - origin) / step
    return min(first, second), max(first, second)


@compiled
def _highest_hit(shape: int, x: float, y: float, z: float, dx: float, dy: float, dz: float) -> float:
    if shape == 2:
        low, high = _between(x, dx)
        near, far = _between(y, dy)
        low, high = max(low, near), min(high, far)
    else:
        a, b, c = dx * dx + dy * dy + 1e-12, x * dx + y * dy, x * x + y * y - 1
        if shape == 0:
            a, b, c = a + dz * dz, b + z * dz, c + z * z
        if b * b < a * c:
            return MISS
        root = np.sqrt(b * b - a * c)
        low, high = (-b - root) / a, (-b + root) / a
    if shape != 0:
        near, far = _between(z, dz)
        low, high = max(low, near), min(high, far)
    return high if low <= high else MISS


@compiled
def outlines_on_board(frames: np.ndarray, eye: np.ndarray) -> np.ndarray:
    """For each solid, the left, bottom, right and top of the board's surface that it can hide from the eye."""
    bounds = np.empty((len(frames), 4))
    for index, frame in enumerate(frames):
        bounds[index] = -MISS, -MISS, MISS, MISS
        for corner in range(8):
            a, b, c = (corner & 1) * 2 - 1, (corner & 2) - 1, (corner & 4) // 2 - 1
            z = min(frame[2, 0] * a + frame[2, 1] * b + frame[2, 2] * c + frame[2, 3], 0.8 * eye[2])
            for axis in range(2):
                along = frame[axis, 0] * a + frame[axis, 1] * b + frame[axis, 2] * c + frame[axis, 3]
                along += (along - eye[axis]) * z / (eye[2] - z)
                bounds[index, axis] = min(bounds[index, axis], along)
                bounds[index, axis + 2] = max(bounds[index, axis + 2], along)
    return bounds


@compiled
def _board_point(grid: tuple, row: int, column: int) -> tuple[float, float]:
    # Staggered, so that an edge along the grid is not rounded to a whole sample.
    left, bottom, step = grid
    return left + (column + (row * 3 % 4 - 1.5) / 4) * step, bottom + (row + (column * 3 % 4 - 1.5) / 4) * step


@compiled
def _moment(row: int, column: int) -> float:
    """When in the exposure a sample is taken. Neighbours take turns, so the lens blurs them into a smear."""
    return (row % 2 * 2 + (row + column) % 2 - 1.5) / 4


@compiled
def cast(solids: tuple, eye: np.ndarray, grid: tuple, size: tuple) -> tuple[np.ndarray, np.ndarray]:
    """The height at which each ray first meets a solid, and which solid that is (-1 for the board)."""
    (shapes, frames, inverses, smears), (left, bottom, step) = solids, grid
    heights, hits = np.zeros(size, np.float32), np.full(size, -1, np.int32)
    bounds = outlines_on_board(frames, eye)
    for index, m in enumerate(inverses):
        smear_x, smear_y = smears[index]
        x0, x1 = bounds[index, 0] - abs(smear_x) / 2, bounds[index, 2] + abs(smear_x) / 2
        y0, y1 = bounds[index, 1] - abs(smear_y) / 2, bounds[index, 3] + abs(smear_y) / 2
        for row in range(max(0, int((y0 - bottom) / step)), min(size[0], int((y1 - bottom) / step) + 2)):
            for column in range(max(0, int((x0 - left) / step)), min(size[1], int((x1 - left) / step) + 2)):
                x, y = _board_point(grid, row, column)
                dx, dy = (eye[0] - x) / eye[2], (eye[1] - y) / eye[2]
                x, y = x - smear_x * _moment(row, column), y - smear_y * _moment(row, column)
                height = _highest_hit(
                    shapes[index],
                    m[0, 0] * x + m[0, 1] * y + m[0, 3],
                    m[1, 0] * x + m[1, 1] * y + m[1, 3],
                    m[2, 0] * x + m[2, 1] * y + m[2, 3],
                    m[0, 0] * dx + m[0, 1] * dy + m[0, 2],
                    m[1, 0] * dx + m[1, 1] * dy + m[1, 2],
                    m[2, 0] * dx + m[2, 1] * dy + m[2, 2],
                )
                if height > heights[row, column]:
                    heights[row, column], hits[row, column] = height, index
    return heights, hits


@compiled
def _normal(shape: int, m: np.ndarray, x: float, y: float, z: float) -> tuple[float, float, float]:
    a = m[0, 0] * x + m[0, 1] * y + m[0, 2] * z + m[0, 3]
    b = m[1, 0] * x + m[1, 1] * y + m[1, 2] * z + m[1, 3]
    c = m[2, 0] * x + m[2, 1] * y + m[2, 2] * z + m[2, 3]
    if shape != 0 and abs(c) > 0.9999:
        a, b = 0.0, 0.0
    elif shape == 1:
        c = 0.0
    elif shape == 2:
        a, b, c = (a, 0.0, 0.0) if abs(a) > abs(b) else (0.0, b, 0.0)
    nx, ny = m[0, 0] * a + m[1, 0] * b + m[2, 0] * c, m[0, 1] * a + m[1, 1] * b + m[2, 1] * c
    nz = m[0, 2] * a + m[1, 2] * b + m[2, 2] * c
    scale = 1 / np.sqrt(nx * nx + ny * ny + nz * nz + 1e-12)
    return nx * scale, ny * scale, nz * scale


@compiled
def _unshaded(shadow_map: np.ndarray, grid: tuple, lamp: np.ndarray, x: float, y: float, z: float) -> float:
    left, bottom, step = grid
    column, row = (x - lamp[0] / lamp[2] * z - left) / step, (y - lamp[1] / lamp[2] * z - bottom) / step
    lit, spread = 0.0, 0.4 + 0.6 * lamp[6] / step
    for across, up in ((-1.0, -0.4), (0.4, -1.0), (1.0, 0.4), (-0.4, 1.0)):
        r, c = int(row + 0.5 + up * spread), int(column + 0.5 + across * spread)
        inside = 0 <= r < shadow_map.shape[0] and 0 <= c < shadow_map.shape[1]
        lit += 0.0 if inside and shadow_map[r, c] > z + 0.6 + 2 * lamp[6] else 0.25
    return lit


@compiled
def shade(
    picture: np.ndarray, seen: tuple, solids: tuple, eye: np.ndarray, grid: tuple, light: tuple, shadows: tuple
) -> None:
    """Paint the solids over `picture`, which holds the lit board.

    A lamp's row is its direction, its colour and its shadow's softness in mm.
    """
    (heights, hits), (shapes, inverses, materials, smears) = seen, solids
    (ambient, lamps, bounce), (shadow_maps, shadow_grid) = light, shadows
    falling = np.empty(3)
    for row in range(picture.shape[0]):
        for column in range(picture.shape[1]):
            index, z = hits[row, column], heights[row, column]
            if index < 0:
                continue
            x, y = _board_point(grid, row, column)
            dx, dy = (eye[0] - x) / eye[2], (eye[1] - y) / eye[2]
            x, y, to_eye = x + dx * z, y + dy * z, 1 / np.sqrt(dx * dx + dy * dy + 1)
            x, y = x - smears[index, 0] * _moment(row, column), y - smears[index, 1] * _moment(row, column)
            nx, ny, nz = _normal(shapes[index], inverses[index], x, y, z)
            falling[:] = ambient[0] * (1 - ambient[1] * (1 - nz)) * (1 - ambient[2] * max(0.0, 1 - z / 22))
            for channel in range(3):
                falling[channel] += bounce[channel] * (1 - nz) / 2
            shine = 0.0
            for number in range(len(lamps)):
                lamp = lamps[number]
                facing = nx * lamp[0] + ny * lamp[1] + nz * lamp[2]
                if facing > 0:
                    lit = _unshaded(shadow_maps[number], shadow_grid, lamp, x + nx, y + ny, z + nz)
                    hx, hy, hz = lamp[0] + dx * to_eye, lamp[1] + dy * to_eye, lamp[2] + to_eye
                    mirror = (nx * hx + ny * hy + nz * hz) ** 2 / (hx * hx + hy * hy + hz * hz)
                    shine += lit * lamp[4] * mirror**24
                    for channel in range(3):
                        falling[channel] += lit * facing * lamp[3 + channel]
            opacity = materials[index, 3] ** (0.6 + 0.4 * abs(nz))
            for channel in range(3):
                own = materials[index, channel] * falling[channel]
                behind = picture[row, column, channel]
                picture[row, column, channel] = behind + opacity * (own - behind) + shine * materials[index, 4]
