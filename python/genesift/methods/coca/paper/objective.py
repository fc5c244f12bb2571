"""The paper's objective and its two solvers, for many bootstrap samples at once.

    J(w) = mean over K of |x·w|ᵖ / (mean over B of |x·w|ᵖ + (ρ‖w‖)ᵖ)

ρ keeps the denominator from 0. The solvers work in whitened coordinates v, with w = axes·v. That leaves J as it
is, and lets one schedule of steps suit any data.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from genesift.methods.coca.kernels.filters import unit_rows

# With these, both solvers come within a cosine of 0.99 of the maximum, where that is known.
EXACT_STEPS = 24
PERTURBATION_STEPS_PER_AXIS = 30
# Of a direction of length 1: small enough for a gradient, and far above float32's rounding.
PERTURBATION = 0.01
# In radians, falling evenly on a log scale: the first steps can cross the sphere, and the last settle.
FIRST_STEP, LAST_STEP = 0.4, 0.02


@dataclass(frozen=True, eq=False)
class Objective:
    """`known` is genes × axes, `background` bootstraps × genes × axes, and (ρ‖w‖)² = Σ `penalty`·v².

    Each row of `shares` weighs the known genes for one bootstrap, and adds up to 1. A held-out gene's share is 0.
    """

    known: np.ndarray
    shares: np.ndarray
    background: np.ndarray
    penalty: np.ndarray
    norm: int

    def log_value(self, directions: np.ndarray) -> np.ndarray:
        """log J of one direction for each bootstrap."""
        above, below = self._terms(*self._project(directions))
        return np.log(above / below)

    def gradient(self, directions: np.ndarray) -> np.ndarray:
        """The (sub)gradient of log J, over p."""
        known, background, size = self._project(directions)
        above, below = self._terms(known, background, size)
        if self.norm == 1:
            known, background = np.sign(known), np.sign(background)
        bound = directions * self.penalty * size[:, None] ** (self.norm - 2)
        rise = (known * self.shares) @ self.known
        fall = (background[:, None] @ self.background)[:, 0] / background.shape[1] + bound
        return rise / above[:, None] - fall / below[:, None]

    def _project(self, directions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        size = np.sqrt(directions**2 @ self.penalty + 1e-30)
        return directions @ self.known.T, (self.background @ directions[..., None])[..., 0], size

    def _terms(self, known: np.ndarray, background: np.ndarray, size: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        known, background = (np.abs(each) if self.norm == 1 else each**2 for each in (known, background))
        return np.vecdot(known, self.shares) + 1e-30, background.sum(axis=1) / background.shape[1] + size**self.norm


def climb_exactly(objective: Objective, start: np.ndarray, n_steps: int = EXACT_STEPS) -> np.ndarray:
    return _climb(lambda directions: unit_rows(objective.gradient(directions)), start, n_steps)


def climb_by_perturbation(objective: Objective, start: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """The paper's solver: the gradient is (J(w + cS) − J(w − cS)) / 2c · S, with S a random vector of ±1."""
    n_axes = start.shape[1]
    size = PERTURBATION / n_axes**0.5

    def estimate(directions: np.ndarray) -> np.ndarray:
        signs = 2 * generator.integers(2, size=directions.shape).astype(np.float32) - 1
        change = objective.log_value(directions + size * signs) - objective.log_value(directions - size * signs)
        # The estimate is √n times as long as the gradient, and all but 1/n of its energy is noise.
        return (change / (2 * size * objective.norm))[:, None] * signs * (2 / n_axes)

    return _climb(estimate, start, PERTURBATION_STEPS_PER_AXIS * max(n_axes, 10))


def _climb(ascent: Callable[[np.ndarray], np.ndarray], start: np.ndarray, n_steps: int) -> np.ndarray:
    directions = unit_rows(start)
    for step in np.geomspace(FIRST_STEP, LAST_STEP, n_steps).tolist():
        directions = unit_rows(directions + step * ascent(directions))
    return directions
