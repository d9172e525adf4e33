"""One division of a database into training and test images, and any of other subjects."""

from dataclasses import dataclass

import numpy as np

from workbench.support.arrays import Indices, Mask
from workbench.support.options import mention

_NEARLY_ALL = 0.99


@dataclass(frozen=True)
class Split:
    """Sets of images as packed bits, so that a split is small and equal splits compare equal."""

    k: int
    repeat: int
    train_bits: bytes
    """The gallery. Methods also learn from it, unless there are generic images."""
    test_bits: bytes
    unscored_bits: bytes
    """Test images that are copies of a training image, and are therefore not in `test`."""
    stranger_bits: bytes = b""
    """Probes of subjects who are not enrolled."""
    generic_bits: bytes = b""
    """Images of subjects who are only learnt from."""

    @classmethod
    def of(
        cls, k: int, repeat: int, train: Mask, test: Mask, unscored: Mask, *outsiders: Mask
    ) -> Split:
        usual = (np.packbits(mask).tobytes() for mask in (train, test, unscored))
        return cls(
            k, repeat, *usual, *(np.packbits(m).tobytes() * bool(m.any()) for m in outsiders)
        )

    @property
    def train(self) -> Indices:
        return _unpack(self.train_bits)

    @property
    def test(self) -> Indices:
        return _unpack(self.test_bits)

    @property
    def unscored(self) -> Indices:
        return _unpack(self.unscored_bits)

    @property
    def strangers(self) -> Indices:
        return _unpack(self.stranger_bits)

    @property
    def generic(self) -> Indices:
        return _unpack(self.generic_bits)

    @property
    def learnt(self) -> Indices:
        """The images that methods learn from."""
        return _unpack(self.generic_bits or self.train_bits)

    @property
    def probes(self) -> Indices:
        """The test images, and then the strangers'."""
        return np.concatenate([self.test, self.strangers])

    @property
    def involved(self) -> int:
        """The training and test images as bits, which all folds of a cross-validation share."""
        return sum(map(int.from_bytes, (self.train_bits, self.test_bits, self.unscored_bits)))

    @property
    def leaves_few_out(self) -> bool:
        """Whether it trains on nearly all that it involves, as in leave-one-out."""
        return self.train_count >= _NEARLY_ALL * self.involved.bit_count()

    @property
    def fit_size(self) -> int:
        """The most images that a fit works on at once."""
        return max(self.train_count, int.from_bytes(self.generic_bits).bit_count())

    @property
    def train_count(self) -> int:
        return int.from_bytes(self.train_bits).bit_count()

    @property
    def problem(self) -> str | None:
        """Why no method can have a rate on this split."""
        if not self.train_count:
            return f"Fewer than two subjects have more than {self.k} images. Use a smaller k."
        if not any(self.test_bits):
            remedy = mention("score_duplicates")
            return f"Every test image is a copy of a training image. {remedy} scores them."
        return None


def _unpack(bits: bytes) -> Indices:
    return np.flatnonzero(np.unpackbits(np.frombuffer(bits, np.uint8)).view(bool))
