"""The methods as scikit-learn estimators. Each inherits its solver and its settings."""

import inspect
from dataclasses import dataclass
from typing import TypeVar

from workbench.estimators.base import Classifier, Estimator, Transformer
from workbench.methods.classifiers import crc, lrc, robust_lda, src, svm
from workbench.methods.projections import (
    chen,
    dlda,
    eigenface,
    fisherface,
    huang,
    kfda,
    kpca,
    lda,
    lpp,
    mfa,
    mmc,
    nkfda,
    nlda,
    npe,
    rlda,
    texture_lda,
    two_d_lda,
    two_d_pca,
)


def _estimator[Kind: type](kind: Kind) -> Kind:
    """Give the class its constructor, and the documentation of both its parents."""
    method, base = kind.__bases__
    settings = (f"{s.name}: {s.help} ({s.accepts})" for s in method().options())
    parts = (
        method.__doc__,
        "Settings:\n\n- " + "\n- ".join(settings),
        base.__doc__,
        Estimator.__doc__,
    )
    kind.__doc__ = "\n\n".join(inspect.cleandoc(part or "") for part in parts)
    dataclass(kw_only=True, eq=False, repr=False)(kind)
    return kind


@_estimator
class Eigenface(eigenface.Eigenface, Transformer): ...


@_estimator
class Fisherface(fisherface.Fisherface, Transformer): ...


@_estimator
class LDA(lda.LDA, Transformer): ...


@_estimator
class DirectLDA(dlda.DirectLDA, Transformer): ...


@_estimator
class NLDA(nlda.NLDA, Transformer): ...


@_estimator
class Huang(huang.Huang, Transformer): ...


@_estimator
class Chen(chen.Chen, Transformer): ...


@_estimator
class RegularizedLDA(rlda.RegularizedLDA, Transformer): ...


@_estimator
class LPP(lpp.LPP, Transformer): ...


@_estimator
class NKFDA(nkfda.NKFDA, Transformer): ...


@_estimator
class KFDA(kfda.KFDA, Transformer): ...


@_estimator
class KernelPCA(kpca.KernelPCA, Transformer): ...


@_estimator
class TextureLDA(texture_lda.TextureLDA, Transformer): ...


@_estimator
class TwoDPCA(two_d_pca.TwoDPCA, Transformer): ...


@_estimator
class TwoDLDA(two_d_lda.TwoDLDA, Transformer): ...


@_estimator
class MMC(mmc.MMC, Transformer): ...


@_estimator
class MFA(mfa.MFA, Transformer): ...


@_estimator
class NPE(npe.NPE, Transformer): ...


@_estimator
class CRC(crc.CRC, Classifier): ...


@_estimator
class LRC(lrc.LRC, Classifier): ...


@_estimator
class SRC(src.SRC, Classifier): ...


@_estimator
class SVM(svm.SVM, Classifier): ...


@_estimator
class RobustLDA(robust_lda.RobustLDA, Classifier): ...
