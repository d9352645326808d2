"""The pieces of Vega-Lite that the reel is made of. Text is always data, never part of an expression."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from tossup.common.charts import BLUE, INK, MUTED, ORANGE, Spec

SIDES = (BLUE, ORANGE)
STAGE, STEPS = 0, 5
"""A picture is drawn in steps: the stage, then each innings' lines and its marks."""

Rows = pl.DataFrame | Sequence[dict[str, Any]]
_FIELDS = ("x2", "y2", "text", "tooltip")


def lines(side: int) -> int:
    return 1 + 2 * side


def marks(side: int) -> int:
    return 2 + 2 * side


def layer(kind: str, rows: Rows, **style: Any) -> Spec:
    """A mark for each row, placed by its fields `x` and `y`, and any of `x2`, `y2`, `text` and `tooltip`."""
    values = rows.to_dicts() if isinstance(rows, pl.DataFrame) else list(rows)
    encoding = {name: {"field": name} for name in _FIELDS if values and name in values[0]}
    return {"mark": {"type": kind, "aria": False, **style}, "data": {"values": values}, "encoding": encoding}


def words(text: str, x: float, y: float, size: float, colour: str = INK, **style: Any) -> Spec:
    """One line of text, placed in pixels."""
    spec = layer(
        "text", [{"text": printable(text)}], fontSize=size, color=colour, **{"align": "left", **style}
    )
    spec["encoding"] |= {"x": {"value": x}, "y": {"value": y}}
    return spec


def sheet(left: int, top: int, width: int, height: int) -> Spec:
    """A blank rectangle, in pixels. By holding all else, it fixes a picture's size and where things are."""
    corners = {"x": left, "y": top, "x2": left + width, "y2": top + height}
    return layer("rect", [{"blank": True}], opacity=0) | {
        "encoding": {name: {"value": value} for name, value in corners.items()}
    }


def printable(text: str) -> str:
    """A control character in a name would make the SVG invalid."""
    return "".join(each if each.isprintable() else " " for each in text)


@dataclass(frozen=True)
class Panel:
    """Layers that share two scales, or with none, are placed in pixels."""

    width: int
    height: int
    across: tuple[float, float] | None = None
    up: tuple[float, float] | None = None
    axis: Spec | None = None  # the vertical one
    steps: list[list[Spec]] = field(default_factory=lambda: [[] for _ in range(STEPS)])
    pointers: list[tuple[float, ...]] = field(
        default_factory=list
    )  # from the curve to each number, in pixels

    def add(self, step: int, *layers: Spec) -> None:
        self.steps[step] += [each for each in layers if each["data"]["values"]]

    def head(self, title: str, note: str = "", indent: int = 0) -> None:
        """Above the panel: its title, and to the right how to read it."""
        self.add(STAGE, words(title, indent, -20, 16, fontWeight="bold"))
        if note:
            self.add(STAGE, words(note, self.width, -19, 12, MUTED, align="right"))

    def pixels(self, x: Any, y: Any) -> tuple[Any, Any]:
        assert self.across
        assert self.up
        (left, right), (bottom, top) = self.across, self.up
        return self.width * (x - left) / (right - left), self.height * (top - y) / (top - bottom)

    def spec(self, steps: int = STEPS) -> Spec:
        layers = [each for step in self.steps[:steps] for each in step] or [words("", 0, 0, 1)]
        spec: Spec = {"width": self.width, "height": self.height, "layer": layers}
        if self.across and self.up:
            axis = self.axis and {"title": None, "labelFontSize": 12, "aria": False, **self.axis}
            spec["encoding"] = {
                name: {
                    "field": name,
                    "type": "quantitative",
                    "scale": {"domain": list(domain), "nice": False, "zero": False},
                    "axis": guide,
                    "stack": None,
                }
                for name, domain, guide in (("x", self.across, None), ("y", self.up, axis))
            }
        return spec
