"""A fitted plug-in as a projection or a classifier, whose work is done in its own process."""

import weakref
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.methods.algebra.samples import Rows
from workbench.methods.algebra.subspace import Projection, Spectrum
from workbench.methods.algebra.training import Gallery
from workbench.methods.model import Scorer
from workbench.methods.plugins.fitted import Learnt
from workbench.methods.plugins.process import Host
from workbench.support.arrays import Array, Floats, Indices
from workbench.support.errors import UndefinedError
from workbench.support.file_digest import Inputs


class Lease:
    """A host that is kept, with the fitted estimator in it, for as long as this object lives."""

    def __init__(self, plugin_file: str | None) -> None:
        self.host = Host.take(plugin_file or "")
        self.note = ""
        """What the host last had to say about an answer."""
        weakref.finalize(self, self.host.release)

    def answer(self, request: str, rows: Rows, *more: Any) -> Array:
        answer, note = self.host.ask(request, rows.samples.matrix[rows.index], *more)
        self.note = note or self.note
        return answer


@dataclass(frozen=True, kw_only=True)
class HostedProjection(Projection):
    lease: Lease
    components: Floats | None

    @classmethod
    def of(cls, lease: Lease, learnt: Learnt, pixels: int) -> HostedProjection:
        features, values, axes = learnt.features, learnt.eigenvalues, learnt.axes
        assert features is not None
        name, count = "Its eigenvalues", features.shape[1]
        if values is None:
            name, values = "Variance of each feature", features.var(axis=0)
        if axes is not None:
            axes = axes.T if axes.shape[1] == pixels else axes
            axes = axes[:, :count] if len(axes) == pixels else None
        spectrum = Spectrum.first(name, np.maximum(values, 0), count)
        return cls(
            features=features, spectrum=spectrum, lease=lease, components=axes, note=lease.note
        )

    def project(self, rows: Rows) -> Floats:
        features = self.lease.answer("transform", rows)
        vars(self)["note"] = self.lease.note
        return features

    @property
    def overhead(self) -> float:
        return self.lease.host.overhead

    @property
    def inputs(self) -> Inputs:
        return self.lease.host.inputs

    def basis(self) -> Floats | None:
        return self.components


class HostedClassifier(Scorer):
    """Its `predict` decides the rate, whatever its scores say."""

    def __init__(self, gallery: Gallery, lease: Lease, has_scores: bool) -> None:
        super().__init__(gallery)
        self._lease, self.has_scores = lease, has_scores
        self._classes: dict[Rows, Indices] = {}

    def _classify(self, probes: Rows) -> Indices:
        if probes not in self._classes:
            self._classes[probes] = self._lease.answer("predict", probes)
        return self._classes[probes]

    def predict(self, probes: Rows) -> Indices:
        return self.gallery.subject_ids[self._classify(probes)]

    def compute_scores(self, probes: Rows) -> Floats:
        if not self.has_scores:
            raise UndefinedError("Gives no scores: it has no decision_function or predict_proba.")
        return self._lease.answer("scores", probes, self._classify(probes))

    @property
    def note(self) -> str:
        return self._lease.note

    @property
    def overhead(self) -> float:
        return self._lease.host.overhead

    @property
    def inputs(self) -> Inputs:
        return self._lease.host.inputs
