"""One look for every chart, and drawing a chart without a browser or a network."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import vl_convert

if TYPE_CHECKING:  # Altair takes a second to import, and a plain Vega-Lite definition is drawn without it
    import altair as alt
    import polars as pl

INK, MUTED, RULE = "#1c2430", "#667085", "#e4e7ec"
BLUE, ORANGE, GREEN, GREY = "#0072b2", "#d55e00", "#009e73", "#98a2b3"
PALETTE = (BLUE, "#56b4e9", GREEN, "#e69f00", "#cc79a7", ORANGE, "#6a51a3", "#8c6d31", "#b5b800", GREY)
"""Okabe and Ito's colours, which colour-blind readers can tell apart, and then some."""

FONT = "Helvetica, Arial, sans-serif"
_LABELS = {"labelColor": MUTED, "labelFontSize": 11, "titleColor": MUTED, "titleFontWeight": "normal"}
THEME = {
    "font": FONT,
    "background": "white",
    "view": {"stroke": None},
    "axis": {
        **_LABELS,
        "gridColor": RULE,
        "domain": False,
        "ticks": False,
        "labelPadding": 6,
        "tickCount": 5,
    },
    "axisY": {"labelLimit": 220},
    "legend": {
        **_LABELS,
        "orient": "bottom",
        "title": None,
        "columns": 4,
        "symbolOpacity": 1,
        "labelLimit": 200,
    },
    "header": {"labelColor": INK, "labelFontSize": 12, "labelAnchor": "start", "title": None},
    "range": {"category": list(PALETTE)},
}

type Chart = alt.Chart | alt.LayerChart | alt.FacetChart
Spec = dict[str, Any]
"""A Vega-Lite definition, or a part of one."""


def data(frame: pl.DataFrame) -> alt.InlineData:
    """A table as a chart's own values, with no limit on its rows."""
    import altair as alt

    return alt.InlineData(values=frame.to_dicts())


def colours(names: Sequence[str]) -> dict[str, str]:
    return {name: PALETTE[number % len(PALETTE)] for number, name in enumerate(names)}


def svg(chart: Chart | Spec, name: str) -> str:
    """The chart as SVG. Its ids start with `name`, so that it is the same each time and can share a page."""
    spec = chart if isinstance(chart, dict) else chart.to_dict(validate=False)
    drawn = vl_convert.vegalite_to_svg(spec | {"config": THEME}, allowed_base_urls=[])
    ids: dict[str, str] = {}
    return re.sub(
        r'(?:(?<= id=")|(?<=url\(#))(?:clip|gradient_)\d+',
        lambda found: ids.setdefault(found[0], f"{name}-{len(ids)}"),
        drawn,
    )


def png(spec: Spec, scale: float) -> bytes:
    return vl_convert.vegalite_to_png(spec | {"config": THEME}, scale=scale, allowed_base_urls=[])
