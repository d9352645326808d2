"""The study's charts, and the page that holds them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from typing import TYPE_CHECKING

import altair as alt
import jinja2
import polars as pl

from tossup.common.charts import BLUE, INK, ORANGE, Chart, colours, data, svg
from tossup.common.files import atomic, writing
from tossup.common.progress import report
from tossup.cricket.recipes.six_features.classifiers import CLASSIFIERS
from tossup.cricket.recipes.six_features.inputs import SIX
from tossup.cricket.six_study.forward import AS_PUBLISHED, RECIPE
from tossup.cricket.six_study.published import TOTAL
from tossup.evaluation.report import check_report_path

if TYPE_CHECKING:
    from tossup.cricket.six_study.study import Study

_INNINGS = pl.col("innings").replace_strict({1: "First innings", 2: "Chase"})
_READING = pl.when(innings=1).then(_INNINGS).otherwise(pl.format("Chase, lead from {}", "lead"))
_WIDTH = 900


def write_page(study: Study, path: str | os.PathLike[str]) -> None:
    path = check_report_path(path)
    report("Drawing the charts", 0, 0)
    figures = [
        (title, caption, svg(chart, f"chart{number}"))
        for number, (title, caption, chart) in enumerate(_figures(study.tables))
    ]
    source = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    page = jinja2.Template(source, autoescape=True, trim_blocks=True).render(study=study, figures=figures)
    with writing(path), atomic(path) as scratch:
        scratch.write_bytes(page.encode())


def _figures(tables: Mapping[str, pl.DataFrame]) -> Iterator[tuple[str, str, Chart]]:
    yield (
        "Accuracy by classifier",
        "Test overs of the random splits, with 95% intervals.",
        _by_classifier(tables["accuracy"].with_columns(panel=_READING)),
    )
    yield (
        "Accuracy by over",
        "Only the matches that reach an over are counted, so the last overs of a chase are close ones.",
        _by_over(tables["by_over"].with_columns(panel=_READING), "accuracy", "Accuracy", "model", ".0%"),
    )
    yield (
        "What the forest reads",
        f"Tree SHAP on the first split's test matches, with the lead from {TOTAL}.",
        _by_over(
            tables["shap"].with_columns(panel=_INNINGS),
            "mean_abs_shap",
            "Mean absolute change in the win chance",
            "feature",
            ".0%",
        ),
    )
    yield (
        "Features by result",
        "The share of the first split's training overs in each bin, which is named for its top.",
        _by_result(tables["by_result"]),
    )
    yield "Correlations", "Of the same overs.", _correlations(tables["correlations"])
    if "forward_by_over" in tables:
        overs = tables["forward_by_over"].filter(among=AS_PUBLISHED).with_columns(panel=_INNINGS)
        for value, title, form in (("accuracy", "Accuracy", ".0%"), ("log_loss", "Log loss", ".2f")):
            if len(overs):
                yield (
                    f"{title} by over, walking forward",
                    f"The engine and {RECIPE} on the same overs: {AS_PUBLISHED}.",
                    _by_over(overs, value, title, "model", form),
                )


def _colour(field: str, names: Sequence[str], *, legend: bool = True) -> alt.Color:
    shades = list(colours(names).values()) if len(names) > 2 else [BLUE, ORANGE]
    scale = alt.Scale(domain=list(names), range=shades)
    return alt.Color(f"{field}:N", scale=scale, legend=alt.Legend(columns=len(names)) if legend else None)


def _panels(chart: Chart, table: pl.DataFrame, height: int) -> Chart:
    assert not isinstance(chart, alt.FacetChart)
    order = table["panel"].unique(maintain_order=True).to_list()
    sized = chart.properties(width=_WIDTH // len(order) - 40, height=height)
    return sized.facet(column=alt.Column("panel:N", sort=order, title=None), data=data(table), spacing=36)


def _by_classifier(table: pl.DataFrame) -> Chart:
    names = list(CLASSIFIERS)
    base = alt.Chart().encode(
        y=alt.Y("model:N", sort=names, title=None), color=_colour("model", names, legend=False)
    )
    x = alt.X("accuracy:Q", title="Accuracy", scale=alt.Scale(zero=False), axis=alt.Axis(format=".0%"))
    bars = base.mark_rule(strokeWidth=2).encode(x="accuracy_low:Q", x2="accuracy_high:Q")
    return _panels(alt.layer(bars, base.mark_circle(size=70, opacity=1).encode(x=x)), table, 150)


def _by_over(table: pl.DataFrame, value: str, title: str, line: str, form: str) -> Chart:
    lines = (
        alt.Chart()
        .mark_line(strokeWidth=2)
        .encode(
            x=alt.X("over:Q", title="Before over", scale=alt.Scale(zero=False, nice=False)),
            y=alt.Y(f"{value}:Q", title=title, scale=alt.Scale(zero=False), axis=alt.Axis(format=form)),
            color=_colour(line, table[line].unique(maintain_order=True).to_list()),
        )
    )
    return _panels(lines, table.select("panel", "over", line, value), 260)


def _by_result(table: pl.DataFrame) -> Chart:
    winners = ["A won, batting first", "B won, chasing"]
    table = table.sort("innings", pl.col("feature").cast(pl.Enum(SIX)), maintain_order=True).with_columns(
        panel=pl.format("{}: {}", _INNINGS, "feature"),
        winner=pl.col("b_won").replace_strict(dict(enumerate(winners))),
    )
    bars = (
        alt.Chart(data(table), width=125, height=110)
        .mark_bar()
        .encode(
            x=alt.X("value:O", title=None, axis=alt.Axis(labelAngle=0, labelOverlap=True, labelSeparation=4)),
            xOffset="winner:N",
            y=alt.Y("share:Q", title=None, axis=alt.Axis(format=".0%", tickCount=3)),
            color=_colour("winner", winners),
        )
    )
    panel = alt.Facet("panel:N", sort=table["panel"].unique(maintain_order=True).to_list(), title=None)
    return bars.facet(panel, columns=len(SIX), spacing=10).resolve_scale(
        x="independent", y="independent", xOffset="independent"
    )


def _correlations(table: pl.DataFrame) -> Chart:
    table, order = table.drop_nulls().sort("innings").with_columns(panel=_INNINGS), [*SIX, "b_won"]
    base = alt.Chart().encode(
        x=alt.X("other:N", sort=order, title=None, axis=alt.Axis(labelAngle=0)),
        y=alt.Y("feature:N", sort=order, title=None),
    )
    shade = alt.Scale(domain=[-1, 0, 1], range=[ORANGE, "white", "#56b4e9"], interpolate="rgb")
    cells = base.mark_rect(stroke="white").encode(color=alt.Color("correlation:Q", scale=shade, legend=None))
    figures = base.mark_text(color=INK).encode(text=alt.Text("correlation:Q", format=".2f"))
    return _panels(alt.layer(cells, figures), table, 190)
