"""One axis of a figure: its ticks, its label, and the room that they take, in points."""

import re
from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from workbench.charts.marks import Axis
from workbench.export.lettering import Label, Words, typeset

TICK, NAMES_SHARE = 3.5, 0.4  # the second is of a panel's width, for the names on its y axis
_LABEL_GAP = 4.0
_NUMBER = re.compile("[-−+.e0-9%⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")


def _round_numbers(low: float, high: float, most: int) -> list[tuple[float, str]]:
    values = np.array(MaxNLocator(most - 1, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high))
    step = values[1] - values[0]
    values[abs(values) < 1e-6 * step] = 0
    decimals = next(d for d in range(-300, 300) if abs(round(step, d) - step) < 1e-3 * step)
    plain = 1e-4 <= max(abs(low), abs(high)) < 1e6
    texts = (f"{v:.{max(decimals, 0)}f}" if plain else f"{v:.12g}" for v in values)
    texts = (re.sub(r"e\+?(-?)0*", r"e\1", text).replace("-", "−") for text in texts)
    return list(zip(values.tolist(), texts, strict=True))


@dataclass
class Ruler:
    side: str
    """Of its plot: 'bottom', 'left' or 'right'."""
    ticks: list[tuple[float, Words]]
    """Each one's share of the way along the plot, and its text."""
    label: Words
    turned: bool = False
    """Whether the ticks' texts are read upwards."""

    marked: bool = True
    """Whether the ticks have marks beside their texts."""

    @classmethod
    def of(
        cls, axis: Axis, ends: tuple[float, float], side: str, width: float, font: float
    ) -> Ruler:
        """`width` is that of the panel with its labels."""
        most = int(np.clip(width / font / 3.5, 3, 10))
        if (ticks := axis.ticks(*ends, most)) is None:
            ticks = _round_numbers(min(ends), max(ends), most)
        size = font * (0.75 if len(ticks) > 12 else 0.9)
        room = width * NAMES_SHARE if axis.names and not axis.log else np.inf
        shares = (((at - ends[0]) / (ends[1] - ends[0]), text) for at, text in ticks)
        shown = [(at, typeset(text, size, room)) for at, text in shares if abs(at - 0.5) < 0.50001]
        return cls(
            side, sorted(shown, key=lambda tick: tick[0]), typeset(axis.label, font, width * 0.85)
        )

    def _size(self, words: Words) -> tuple[float, float]:
        """Along the axis, and away from it."""
        lengthwise = self.side == "bottom" and not self.turned
        return (words.width, words.height) if lengthwise else (words.height, words.width)

    @property
    def _gap(self) -> float:
        return TICK * (1 + self.marked)

    @property
    def _tick_depth(self) -> float:
        return max((self._gap + self._size(words)[1] for _, words in self.ticks), default=0)

    @property
    def depth(self) -> float:
        return self._tick_depth + (_LABEL_GAP + self.label.height) * bool(self.label.lines)

    def overhang(self, length: float) -> tuple[float, float]:
        """How far its texts stick out at the start and at the end of a plot of this length."""
        halves = [(at * length, self._size(words)[0] / 2) for at, words in self.ticks]
        return (
            max([0, *(half - at for at, half in halves)]),
            max([0, *(half + at - length for at, half in halves)]),
        )

    def _clear(self, length: float) -> list[tuple[float, Words]]:
        kept, end = [], -np.inf
        for at, words in self.ticks if self.side == "bottom" else self.ticks[::-1]:
            half = self._size(words)[0] / 2 + 0.17 * words.size * (self.side == "bottom")
            if (middle := length * (at if self.side == "bottom" else -at)) - half >= end:
                kept.append((at, words))
                end = middle + half
        return sorted(kept, key=lambda tick: tick[0])

    def part(self, length: float) -> bool:
        """Turn names that collide, and drop numbers that do. Returns whether anything changed."""
        if len(self._clear(length)) == len(self.ticks):
            return False
        names = not all(_NUMBER.fullmatch("".join(words.lines)) for _, words in self.ticks)
        self.turned = self.turned or (names and self.side == "bottom")
        self.ticks = self._clear(length)
        return True

    def tick_labels(self, frame: Bbox) -> list[Label]:
        x0, y0, width, height = frame.bounds
        if self.side == "bottom":
            anchor = (1, 0.4, True) if self.turned else (0.5, 0, False)
            return [Label(w, x0 + at * width, y0 - self._gap, *anchor) for at, w in self.ticks]
        x, along = (x0 - self._gap, 1) if self.side == "left" else (frame.x1 + self._gap, 0)
        return [Label(w, x, y0 + at * height - 0.1 * w.size, along) for at, w in self.ticks]

    def title(self, frame: Bbox) -> Label:
        away, (x, y) = self._tick_depth + _LABEL_GAP, frame.get_points().mean(axis=0)
        if self.side == "bottom":
            return Label(self.label, x, frame.y0 - away, down=0)
        x, down = (frame.x0 - away, 1) if self.side == "left" else (frame.x1 + away, 0)
        return Label(self.label, x, y, down=down, turned=True)
