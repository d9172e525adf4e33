"""What every method has: a name, settings, and a `train` that gives a `Model`."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import ClassVar, Self

from workbench.images.features import LIGHTINGS
from workbench.images.features.files import FeatureFile, feature_file
from workbench.images.features.network import Feed
from workbench.methods.algebra.subspace import Projection, Spectrum
from workbench.methods.algebra.training import Gallery, Training, works_on_products
from workbench.methods.citations import in_words
from workbench.methods.feature_options import features_option, per_channel, scaling_option
from workbench.methods.model import Model
from workbench.methods.representation import Representation
from workbench.support.file_digest import Inputs
from workbench.support.options import HasOptions, Option, is_auto, option, options_of

FOR_NETWORKS = ("onnx_colours", "onnx_mean", "onnx_std")
COMMON = ("dimensions", "classifier", "distance", "features", "lighting", "mirror", *FOR_NETWORKS)
"""The settings that most methods share, in the order in which they are listed."""
_SQUARES_PER_FIT = 8  # the training block, its kernel, and LAPACK's copies and work space


@dataclass(kw_only=True, eq=False, repr=False)
class Method(HasOptions):
    """A way to recognise faces. Its options are what users call its settings."""

    id: ClassVar[str]
    title: ClassVar[str]
    cites: ClassVar[tuple[str, ...]] = ()
    """Its sources, as keys of assets/references.bib."""
    uses_all_products: ClassVar[bool] = False
    """Whether it works on N x N matrices even where there are fewer pixels than images."""
    gain_from_pca: ClassVar[float] = 0.0
    """What a fit saves if the principal axes are at hand, as a share of what they cost."""
    slow_to_test: ClassVar[bool] = False
    """Whether its tests take so much longer than its fit that fitting again costs nothing."""
    forks: ClassVar[bool] = True
    """False if copies of this process would repeat work that splits share, or run a user's code."""
    loaded: ClassVar[bool] = True
    """Whether it can be fitted. A plug-in that a saved experiment names cannot, until trusted."""

    features: str = features_option("pixels")
    lighting: str = option(
        str, "none", "normalise lighting first", label="Lighting", choices=LIGHTINGS
    )
    mirror: bool = option(
        bool, False, "also train on each training image's mirror image", label="Add mirror images"
    )
    onnx_colours: str = option(
        str,
        "rgb",
        "the channels that an .onnx model is given",
        label="Network's colours",
        choices=("rgb", "bgr", "grey"),
    )
    onnx_mean: str = scaling_option(
        "0", "Network's zero", "what is taken from its pixels, which run from 0 to 255"
    )
    onnx_std: str = scaling_option("255", "Network's scale", "what they are then divided by")

    def train(self, training: Training, gallery: Gallery) -> Model:
        """Learn from `training`, and enrol the subjects of `gallery`. No setting is `auto`."""
        raise NotImplementedError

    def spectra(self, training: Training, projection: Projection) -> list[Spectrum]:
        """The eigenvalues of each stage, in order. Asked for only when they are shown."""
        return [projection.spectrum]

    def with_all_axes(self) -> Self:
        """The same method, keeping every axis that it finds."""
        return self

    def has_inputs(self, inputs: Inputs) -> bool:
        """Return whether a fit would now read the same `inputs` as an earlier one did."""
        return True

    def in_grey(self) -> Self:
        """The same method, with any network given grey images."""
        return self if self.idle else self.with_values(onnx_colours="grey")

    @property
    def name(self) -> str:
        """What the method is called in a plan."""
        return self.id

    @property
    def heading(self) -> str:
        """What the method is called in charts and tables."""
        return self.title

    @property
    def summary(self) -> str:
        return (type(self).__doc__ or "").partition("\n")[0]

    @property
    def classifies(self) -> bool:
        """Whether it has a rule of its own for naming a subject, in place of the nearest match."""
        return True

    @property
    def aliases(self) -> dict[str, str]:
        """Other names that its settings answer to, each with the setting's own name."""
        return {}

    @property
    def citation(self) -> str:
        """Its sources' authors and years, in brackets; empty for the user's and our own."""
        sources = "; ".join(filter(None, map(in_words, self.cites)))
        return sources and f"({sources})"

    @property
    def revision(self) -> str:
        """A digest of its code, if that is the user's; empty for a built-in method."""
        return ""

    @property
    def file(self) -> str | None:
        """The user's file that defines it, if there is one."""
        return None

    @property
    def key(self) -> str:
        """Equal for methods that give equal results."""
        settings = {name: v for name, v in self.values().items() if name not in self.idle}
        if file := self.feature_file:
            settings["features"] = file.digest
        values = ",".join(f"{name}={value!r}" for name, value in sorted(settings.items()))
        return f"{self.name}@{self.revision}:{values}"

    @property
    def representation(self) -> Representation:
        plain = Representation(self.features, self.lighting, bool(self.mirror))
        if self.idle:
            return plain
        scaling = (per_channel(name, getattr(self, name)) for name in ("onnx_mean", "onnx_std"))
        return plain._replace(feed=Feed(self.onnx_colours, *scaling))

    @property
    def feature_file(self) -> FeatureFile | None:
        return feature_file(self.features)

    @property
    def idle(self) -> tuple[str, ...]:
        """The settings that have no effect as the others stand."""
        return () if (file := self.feature_file) and file.is_network else FOR_NETWORKS

    def options(self) -> tuple[Option, ...]:
        """Its own first, then those that most methods have."""
        return _in_order(type(self))  # type: ignore[arg-type]  # a class can be hashed

    @property
    def automatic(self) -> list[Option]:
        """The settings left to cross-validation. A plug-in may have its own use for "auto"."""
        marked = {name for name, value in self.values().items() if is_auto(value)}
        return [s for s in self.options() if s.name in marked and s.candidates] if marked else []

    def uses_products(self, rows: int, pixels: int) -> bool:
        """Whether a fit on so many training rows, of this length, needs their inner products."""
        return self.uses_all_products or works_on_products(rows, pixels)

    def floats_needed(self, rows: int, images: int, pixels: int) -> int:
        """An estimate of the numbers in memory during one trial on a database of `images`."""
        products = rows * (_SQUARES_PER_FIT * rows + images) * self.uses_products(rows, pixels)
        vectors = pixels * (2 * rows + _SQUARES_PER_FIT * pixels)
        return products + vectors * (not works_on_products(rows, pixels))


@cache
def _in_order(kind: type) -> tuple[Option, ...]:
    places = {name: place for place, name in enumerate(COMMON)}
    return tuple(sorted(options_of(kind), key=lambda each: places.get(each.name, -1)))


def sharing_pca(methods: Iterable[Method]) -> int:
    """How many of these fits on one training set use its principal axes, if those pay at all."""
    gains = [method.gain_from_pca for method in methods if method.gain_from_pca]
    return len(gains) if sum(gains) >= 1 else 0
