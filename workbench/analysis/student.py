"""Student's distribution, and Holm's adjustment for making several tests."""

import math
import sys
from collections.abc import Sequence
from functools import cache

import numpy as np

from workbench.support.arrays import Floats

LEVEL = 0.05
_MIN_P_BY_SUBTRACTION = 1e-5


def two_sided_p(t: float, freedom: int) -> float:
    """Student's distribution by its finite series (Abramowitz and Stegun, 26.7.3 and 26.7.4).

    Importing SciPy's would take as long as a quarter of the paper's whole table.
    """
    angle = math.atan(abs(t) / math.sqrt(freedom))
    odd = freedom % 2
    steps = np.arange(1 + odd, freedom - 2, 2)
    series = 1 + float(np.cumprod(steps / (steps + 1) * math.cos(angle) ** 2).sum())
    inside = math.sin(angle) * series
    if odd:
        inside = (angle + (freedom > 1) * math.cos(angle) * inside) * 2 / math.pi
    return min(1 - inside, 1.0) if 1 - inside > _MIN_P_BY_SUBTRACTION else _sum_tail(t, freedom)


def _sum_tail(t: float, freedom: int) -> float:
    """Return p as the series of the incomplete beta function I_x(freedom / 2, 1 / 2).

    It has no subtraction, so a tiny p keeps its digits.
    """
    a, log_x = freedom / 2, -math.log1p(t * t / freedom)
    steps = np.arange(math.ceil(-40 / log_x))
    series = 1 + np.cumprod((a + 0.5 + steps) / (a + 1 + steps) * math.exp(log_x)).sum()
    log_factor = math.lgamma(a + 0.5) - math.lgamma(a + 1) - math.lgamma(0.5)
    p = math.exp(a * log_x + log_factor) * math.sqrt(-math.expm1(log_x)) * float(series)
    return max(p, sys.float_info.min)


@cache
def critical_t(freedom: int) -> float:
    low, high = 0.0, 20.0
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if two_sided_p(middle, freedom) > LEVEL else (low, middle)
    return high


def holm(p_values: Sequence[float]) -> Floats:
    order = np.argsort(p_values)
    scaled = np.array(p_values)[order] * np.arange(len(order), 0, -1)
    return np.minimum(np.maximum.accumulate(scaled), 1.0)[np.argsort(order)]
