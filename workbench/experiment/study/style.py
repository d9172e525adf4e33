"""How the figures and tables are to look on paper."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from workbench.support.errors import UsageError
from workbench.support.options import Options, option

FORMATS = ("pdf", "svg", "png")
PRESETS = {"one-column": (85.0, 8.0), "two-column": (175.0, 9.0), "slide": (254.0, 14.0)}
"""Width in mm and font size in points."""
MOST_PIXELS = 100_000_000
_MIN_HEIGHT_IN_LINES = 20
_MM_PER_INCH = 25.4
_WIDTH, _FONT_SIZE = PRESETS["two-column"]


@dataclass(frozen=True)
class FigureStyle(Options):
    width: float = option(float, _WIDTH, "in mm", "MM", minimum=40, maximum=1000, label="Width, mm")
    font_size: float = option(
        float, _FONT_SIZE, "in points", "PT", minimum=4, maximum=40, label="Font size, pt"
    )
    height: float | None = option(
        float, None, "in mm", "MM", minimum=20, maximum=2000, label="Height, mm", usual="to suit"
    )
    dpi: int = option(
        int, 300, "of PNG files", "N", minimum=50, maximum=1200, label="Dots per inch"
    )
    title: str = option(str, "", "above the figure", "TEXT", usual="none")
    transpose: bool = option(bool, False, "put the methods across the tables, and k down the side")
    names: Mapping[str, str] = field(default_factory=dict)
    """What to print in place of a method's label."""
    latex_names: Mapping[str, str] = field(default_factory=dict)
    """The same for LaTeX tables, where these are written as they are."""

    def validate_size(self) -> None:
        """Raise UsageError if even the lowest figure would have over `MOST_PIXELS` pixels."""
        height = self.height or _MIN_HEIGHT_IN_LINES * self.font_size * _MM_PER_INCH / 72
        if self.width * height * (self.dpi / _MM_PER_INCH) ** 2 > MOST_PIXELS:
            raise UsageError(
                f"A figure of {self.width:g}×{height:.0f} mm at dpi={self.dpi} has over "
                f"{MOST_PIXELS:,} pixels. Lower the resolution or size."
            )

    @classmethod
    def preset(cls, name: str, **changes: Any) -> FigureStyle:
        return cls(*PRESETS[name]).with_values(**changes)
