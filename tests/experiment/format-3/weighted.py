from pathlib import Path


class Weighted:
    def fit(self, X, y):
        self.step = int(Path(__file__).with_name("step.txt").read_text())

    def transform(self, X):
        return X[:, :: self.step]
