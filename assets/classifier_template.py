"""A classifier for Nullspace Workbench. Edit it, save, and choose Reload."""

import numpy as np


class MyClassifier:
    """Softmax regression on principal components, by gradient descent."""

    def __init__(self, n_components: int = 40, steps: int = 60, image_shape=None) -> None:
        # Each argument with a default becomes a control, and can be swept or set to auto.
        self.n_components = n_components  # also answers to `dimensions`
        self.steps = steps
        self.image_shape = image_shape  # filled in: X.reshape(-1, *image_shape) gives the pictures

    def fit(self, X: np.ndarray, y: np.ndarray) -> MyClassifier:
        """X has one training image per row, and y their subjects as 0, 1, 2, ..."""
        self.mean_ = X.mean(axis=0)
        centred = X - self.mean_
        values, vectors = np.linalg.eigh(centred @ centred.T)
        best = np.flatnonzero(values > 1e-10 * values[-1])[::-1][: self.n_components]
        features = vectors[:, best]

        wanted = np.eye(y.max() + 1)[y]
        weights = np.zeros((len(best), y.max() + 1))
        self.objective_ = []  # optional: drawn under Tuning, Convergence
        for _ in range(self.steps):
            chances = np.exp(features @ weights)
            chances /= chances.sum(axis=1, keepdims=True)
            self.objective_.append(-np.log(chances[wanted == 1]).mean())
            weights -= 2 * features.T @ (chances - wanted)

        self.coef_ = (vectors[:, best] / values[best] @ weights).T @ centred
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """Optional: one column per subject, highest for the likeliest. Negate residuals."""
        return (X - self.mean_) @ self.coef_.T

    def predict(self, X: np.ndarray) -> np.ndarray:
        """One subject per image. It must not depend on the other images in X."""
        return self.decision_function(X).argmax(axis=1)
