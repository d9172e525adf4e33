"""Zhang, Yang and Feng, "Sparse representation or collaborative representation", 2011."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.methods.algebra.dictionary import Dictionary
from workbench.methods.algebra.folds import Fold, Omission, Whole, safe_inverse
from workbench.methods.algebra.samples import Rows
from workbench.methods.algebra.symmetric import ridge_inverse
from workbench.methods.candidates import Among
from workbench.methods.classifiers.coding import Code, Coder, CodingMethod
from workbench.support.arrays import Floats
from workbench.support.options import option

_LEAST_WEIGHT = 1e-12  # a subject that takes no part at all comes last, with a finite score


class RidgeCoder(Coder):
    score_name = "regularised residual"

    def __init__(self, dictionary: Dictionary, ridge: float) -> None:
        super().__init__(dictionary)
        if dictionary.overcomplete:
            atoms = dictionary.atoms
            self._solution: Floats = atoms.T @ ridge_inverse(atoms @ atoms.T, ridge)
        else:
            self._solution = ridge_inverse(dictionary.gram, ridge)

    def _code(self, probes: Rows) -> Code:
        dictionary = self.dictionary
        products = dictionary.products(probes)
        targets = dictionary.vectors(probes) if dictionary.overcomplete else products
        return _scored(dictionary, self._solution @ targets, products)


class FoldCoder(Coder):
    """The same codes for a fold, from the whole's dictionary and its inverse."""

    score_name = RidgeCoder.score_name

    def __init__(
        self, dictionary: Dictionary, omission: Omission, whole: Dictionary, inverse: Floats
    ) -> None:
        super().__init__(dictionary)
        self._omission, self._whole, self._inverse = omission, whole, inverse

    def _code(self, probes: Rows) -> Code:
        (whole, kept, left), products = self._omission, self._whole.products(probes)
        itself = (whole.rows.index[:, None] == probes.index) * 1.0
        # An image that is left out needs no product with the inverse: it codes itself.
        left_out = probes.samples is whole.rows.samples and itself[left].sum() == len(probes)
        solutions = itself if left_out else self._inverse @ products
        coefficients = self._omission.applied(solutions, self._inverse[left].T)
        scores = _scored(self._whole, coefficients, products).residuals
        return Code(coefficients[kept], scores[self._omission.classes_of(self.gallery)])


def _scored(dictionary: Dictionary, coefficients: Floats, products: Floats) -> Code:
    weights = np.sqrt(dictionary.gallery.sums(coefficients**2))
    residuals = dictionary.residuals(coefficients, products, 1.0)
    return Code(coefficients, residuals / np.maximum(weights, _LEAST_WEIGHT))


@dataclass(kw_only=True, eq=False, repr=False)
class CRC(CodingMethod):
    """Collaborative representation: ridge regression of a probe on all training images.

    A subject's score is the residual that its own images leave, over the length of their
    coefficients. It is about as accurate as SRC on undamaged faces, at the cost of one solve.
    """

    id = "crc"
    title = "CRC"
    cites = ("zhang2011sparse",)

    ridge: float = option(
        float,
        1e-3,
        "weight of the coefficients' squared length, where images have length 1",
        label="Ridge",
        minimum=1e-10,
        maximum=1e10,
        candidates=Among((1.0, 0.1, 0.01, 1e-3, 1e-4, 1e-5)),
    )

    def coder(self, dictionary: Dictionary) -> Coder:
        if isinstance(fold := dictionary.gallery, Fold) and not self.pca:
            whole = fold.omission.whole
            if shared := whole.shared((self.id, self.ridge), partial(self._inverted, whole)):
                return FoldCoder(dictionary, fold.omission, *shared)
        return RidgeCoder(dictionary, self.ridge)

    def _inverted(self, whole: Whole) -> tuple[Dictionary, Floats]:
        dictionary = Dictionary(whole, whole, None)
        return dictionary, safe_inverse(dictionary.gram, self.ridge)
