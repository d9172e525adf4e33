"""A projection for Nullspace Workbench. Edit it, save, and choose Reload."""

import numpy as np


class MyMethod:
    """PCA, with each axis shrunk by the spread within subjects along it."""

    def __init__(self, n_components: int = 40, shrink: float = 0.5) -> None:
        # Each argument with a default becomes a control, and can be swept or set to auto.
        self.n_components = n_components  # also answers to `dimensions`
        self.shrink = shrink

    def fit(self, X: np.ndarray, y: np.ndarray) -> MyMethod:
        """X has one training image per row, and y their subjects as 0, 1, 2, ..."""
        self.mean_ = X.mean(axis=0)
        centred = X - self.mean_
        values, vectors = np.linalg.eigh(centred @ centred.T)
        best = np.flatnonzero(values > 1e-10 * values[-1])[::-1][: self.n_components]
        axes = vectors[:, best].T @ centred / np.sqrt(values[best, None])

        scores = centred @ axes.T
        means = np.array([scores[y == subject].mean(axis=0) for subject in range(y.max() + 1)])
        spread = (scores - means[y]).std(axis=0) + 1e-3 * scores.std()

        self.eigenvalues_ = values[best]  # optional: drawn under Spectra
        self.components_ = axes / spread[:, None] ** self.shrink  # optional: drawn as basis faces
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        """One row of features per image. The workbench does the matching."""
        return (X - self.mean_) @ self.components_.T
