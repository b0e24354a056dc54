"""Weighted linear equations with a few unknowns in each, and their least-squares solution."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

OUTLIER_SIGMAS = 2.5
_RIDGE = 1e-7


@dataclass(frozen=True)
class Equations:
    slopes: sparse.csr_array
    targets: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(
        cls, unknowns: int, columns: np.ndarray, slopes: np.ndarray, targets: np.ndarray, weights: np.ndarray
    ) -> "Equations":
        """A row of `columns` names the unknowns of one equation, and the same row of `slopes` their factors."""
        rows, each = columns.shape
        factors = np.broadcast_to(slopes, columns.shape).astype(float).ravel()
        matrix = sparse.csr_array((factors, columns.flatten(), np.arange(rows + 1) * each), shape=(rows, unknowns))
        matrix.eliminate_zeros()
        return cls(matrix, np.broadcast_to(targets, rows), np.broadcast_to(weights, rows))

    @classmethod
    def joined(cls, parts: Sequence["Equations"]) -> "Equations":
        slopes = sparse.vstack([part.slopes for part in parts], format="csr")
        return cls(
            slopes, *(np.concatenate([getattr(part, name) for part in parts]) for name in ("targets", "weights"))
        )

    def misses(self, solution: np.ndarray) -> np.ndarray:
        return self.targets - self.slopes @ solution

    def doubting(self, solution: np.ndarray, sigmas: np.ndarray) -> "Equations":
        """With less weight on those that this solution misses by many of their `sigmas`."""
        return replace(self, weights=self.weights / (1 + (self.misses(solution) / sigmas / OUTLIER_SIGMAS) ** 2))

    @property
    def normal(self) -> sparse.csr_array:
        weighted = sparse.diags_array(self.weights, format="csr") @ self.slopes
        return self.slopes.T.tocsr() @ weighted

    def pull(self, solution: np.ndarray) -> np.ndarray:
        """How hard they draw each unknown away from this solution."""
        return self.slopes.T @ (self.weights * self.misses(solution))

    def improved(self, solution: np.ndarray) -> np.ndarray:
        by_columns = (self.normal + _RIDGE * sparse.eye_array(len(solution), format="csr")).T  # It is symmetric.
        factors = splu(by_columns, "MMD_AT_PLUS_A", diag_pivot_thresh=0, panel_size=1, options={"SymmetricMode": True})
        return solution + factors.solve(self.pull(solution))
