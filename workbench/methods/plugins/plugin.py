"""A class with scikit-learn's `fit`, and `transform` or `predict`, as a method like any other."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any, Self

from workbench.methods.algebra.training import Gallery, Training, refuse_unseen
from workbench.methods.classifiers.nearest import Matching
from workbench.methods.model import Model
from workbench.methods.plugins.fitted import Learnt
from workbench.methods.plugins.host import COMPONENTS, SHAPE
from workbench.methods.plugins.hosted import HostedClassifier, HostedProjection, Lease
from workbench.methods.plugins.inputs import are_unchanged
from workbench.methods.plugins.modules import Modules
from workbench.support.errors import UndefinedError
from workbench.support.file_digest import Inputs
from workbench.support.options import Option

OWN = "own"
"""The value of `classifier` that leaves the answer to the class's `predict`."""
_PREDICTS = ";predicts"
_EITHER = Option(
    "classifier",
    str,
    OWN,
    "use its own predict; or match its transform's features by nearest image or class mean",
    choices=(OWN, "nearest", "centroid"),
)


@dataclass(kw_only=True, eq=False, repr=False)
class Plugin(Matching):
    forks = False

    class_name: str
    code: bytes
    """The file as it was when it was loaded, or a pickled estimator."""
    path: str | None = None
    modules: Modules = field(default_factory=dict)
    """The user's own that it may import: those beside the file, or those of the program."""
    description: str = ""
    defined_here: bool = True
    """False for a class that the file only imports."""
    transforms: bool = True
    predicts: bool = False
    fills_shape: bool = False
    """Whether its `image_shape` is set to that of the images."""
    own_settings: tuple[Option, ...] = ()
    own_values: dict[str, Any] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.class_name

    @property
    def heading(self) -> str:
        return self.class_name

    @property
    def helpers(self) -> bytes:
        """A digest of a file's modules. An estimator has those of its own in `code`."""
        code = b"".join(code for _, code in self.modules.values()) if self.path else b""
        return code and hashlib.sha256(code).digest()

    @property
    def revision(self) -> str:
        return hashlib.sha256(self.code + self.helpers).hexdigest()[:16]

    @property
    def summary(self) -> str:
        return self.description

    @property
    def file(self) -> str | None:
        return self.path

    @property
    def classifies(self) -> bool:
        return self.classifier == OWN

    @property
    def key(self) -> str:
        """What format 1 knew nothing of is marked, so that its trials never stand for it."""
        return super().key + ";shaped" * self.fills_shape + _PREDICTS * self.classifies

    def has_inputs(self, inputs: Inputs) -> bool:
        return not self.loaded or are_unchanged(inputs, self.path)

    def as_projection(self) -> Self:
        """With its features matched by the workbench, even if it has a `predict`."""
        return replace(self, classifier="nearest") if self.classifies and self.transforms else self

    def as_in_format_1(self) -> Self:
        return replace(self.as_projection(), fills_shape=False)

    @property
    def aliases(self) -> dict[str, str]:
        names = {setting.name for setting in self.own_settings}
        return (
            {"dimensions": COMPONENTS} if COMPONENTS in names and "dimensions" not in names else {}
        )

    def uses_products(self, rows: int, pixels: int) -> bool:
        return False

    def floats_needed(self, rows: int, images: int, pixels: int) -> int:
        return pixels * (2 * images + 3 * rows)

    def options(self) -> tuple[Option, ...]:
        left_out = {setting.name for setting in self.own_settings}
        left_out |= set() if self.transforms else {"classifier", "distance"}
        common = (s for s in super().options() if s.name not in left_out)
        either = {_EITHER.name: _EITHER} if self.predicts else {}
        return self.own_settings + tuple(either.get(s.name, s) for s in common)

    def values(self) -> dict[str, Any]:
        common = {
            each.name: getattr(self, each.name) for each in self.options()[len(self.own_settings) :]
        }
        return common | {s.name: s.default for s in self.own_settings} | self.own_values

    def with_values(self, **values: Any) -> Self:
        own = {s.name: values.pop(s.name) for s in self.own_settings if s.name in values}
        return replace(self, own_values=self.own_values | own, **values)

    def _fit(self, images: Gallery) -> tuple[Lease, Learnt]:
        samples, values, lease = images.rows.samples, dict(self.own_values), Lease(self.path)
        if values.get(COMPONENTS) == "c-1":
            values[COMPONENTS] = max(images.class_count - 1, 1)
        if self.fills_shape and samples.shape:
            if values.get(SHAPE) not in (None, samples.shape):
                lease.note = f"{SHAPE} was set to {samples.shape}, the images' height and width."
            values[SHAPE] = samples.shape
        origin = (self.path, self.code, self.helpers, self.class_name) if self.path else self.code
        X = samples.matrix[images.rows.index]
        return lease, lease.host.ask(
            "fit", origin, self.modules, values, X, images.classes, self.classifies
        )

    def train(self, training: Training, gallery: Gallery) -> Model:
        if self.classifies:
            refuse_unseen(training, gallery)
        lease, learnt = self._fit(training)
        model: Model
        if self.classifies:
            model = HostedClassifier(gallery, lease, learnt.has_scores)
        else:
            projection = HostedProjection.of(lease, learnt, training.pixel_count)
            model = self.match(projection, training, gallery)
        model.objective = learnt.objective
        return model


@dataclass(kw_only=True, eq=False, repr=False)
class UnloadedPlugin(Plugin):
    """A plug-in that a saved experiment names, and that the user has not agreed to run."""

    loaded = False
    saved_key: str

    @property
    def key(self) -> str:
        return self.saved_key

    @property
    def classifies(self) -> bool:
        return self.saved_key.endswith(_PREDICTS)

    def options(self) -> tuple[Option, ...]:
        return ()

    def train(self, training: Training, gallery: Gallery) -> Model:
        raise UndefinedError(f"Its plug-in is not loaded: {self.file or self.name}")
