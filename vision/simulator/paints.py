"""Random colours, as linear blue, green and red."""

import colorsys

import numpy as np

GAMMA = 2.2


def from_hsv(hue: float, saturation: float, value: float) -> np.ndarray:
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value))[::-1] ** GAMMA


def any_colour(rng: np.random.Generator) -> np.ndarray:
    family = rng.random()
    if family < 0.14:
        return white(rng)
    if family < 0.28:
        return from_hsv(rng.random(), rng.uniform(0, 0.2), rng.uniform(0.08, 0.7))
    return from_hsv(rng.random(), rng.uniform(0.35, 0.97), rng.uniform(0.3, 0.97))


def white(rng: np.random.Generator) -> np.ndarray:
    return from_hsv(rng.uniform(0.05, 0.7), rng.uniform(0, 0.09), rng.uniform(0.85, 0.98))


def dark(rng: np.random.Generator) -> np.ndarray:
    return from_hsv(rng.random(), rng.uniform(0.3, 0.95), rng.uniform(0.12, 0.7))


def grass(rng: np.random.Generator) -> np.ndarray:
    return from_hsv(rng.uniform(0.22, 0.43), rng.uniform(0.4, 0.9), rng.uniform(0.3, 0.68))


def skin(rng: np.random.Generator) -> np.ndarray:
    return from_hsv(rng.uniform(0.03, 0.09), rng.uniform(0.22, 0.6), rng.uniform(0.3, 0.95))


def near(rng: np.random.Generator, colour: np.ndarray, spread: float) -> np.ndarray:
    return np.clip(colour * np.exp(rng.normal(0, spread) + rng.normal(0, spread / 2, 3)), 0, 1)
