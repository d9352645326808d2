"""The backtest's charts. Each takes a table of results and returns an Altair chart."""

from collections.abc import Mapping

import altair as alt
import polars as pl

from tossup.common.charts import BLUE, GREEN, GREY, INK, MUTED, ORANGE, RULE, Chart, data
from tossup.evaluation.verdicts import AMBIGUOUS, JUSTIFIED, JUSTIFIED_GAIN, KILL

Colours = Mapping[str, str]
LOSSES = {"log_loss": "Log loss", "absolute_error": "Mean absolute error"}

_WIDTH, _HEIGHT, _STEP = 340, 240, 22
_FREE = alt.Scale(zero=False)
_VERDICTS = {JUSTIFIED: GREEN, AMBIGUOUS: "#e69f00", KILL: GREY, "no interval": RULE}


def ladder(scores: pl.DataFrame, loss: str, colours: Colours) -> Chart:
    """Each model's loss and its interval, worst first."""
    colour = _colour("model", scores, colours, legend=False)
    form = ".4f" if loss == "log_loss" else ".2f"
    return _intervals(scores.sort(loss, "model", descending=True), "model", loss, LOSSES[loss], form, colour)


def effects(scores: pl.DataFrame, baseline: str) -> Chart:
    """Each model's paired gain, against the bar that an addition must clear."""
    scores = scores.sort("gain", "model").with_columns(pl.col("verdict").fill_null("no interval"))
    colour = _colour("verdict", scores, _VERDICTS)
    gains = _intervals(scores, "model", "gain", f"Gain over {baseline}", "+.2%", colour)
    return alt.layer(_rule("x", 0), _rule("x", JUSTIFIED_GAIN, dashed=True), gains)


def slices(scores: pl.DataFrame, value: str, title: str) -> Chart:
    """One model's gain or loss in each slice. `label` names the rows."""
    gain = value == "gain"
    side = (
        pl.when(pl.col(f"{value}_low") > 0)
        .then(pl.lit("better"))
        .when(pl.col(f"{value}_high") < 0)
        .then(pl.lit("worse"))
        .otherwise(pl.lit("unclear"))
    )
    scores = scores.with_columns(side=side)
    colour = _colour("side", scores, {"better": BLUE, "unclear": GREY, "worse": ORANGE}, legend=gain)
    dots = _intervals(scores, "label", value, title, "+.2%" if gain else ".3f", colour)
    return alt.layer(_rule("x", 0), dots) if gain else dots


def by_stage(scores: pl.DataFrame, value: str, title: str, colours: Colours) -> Chart:
    """A line a model through the match, in a panel for each `stage`."""
    rows = scores.select("stage", "model", value, low=f"{value}_low", high=f"{value}_high", at="level")
    colour = _colour("model", rows, colours)
    base = alt.Chart().encode(x=alt.X("at:Q", title=None, scale=alt.Scale(zero=False, nice=False)))
    axis = alt.Axis(format="~%") if value.startswith(("coverage", "accuracy")) else alt.Axis()
    y = alt.Y(f"{value}:Q", title=title, scale=_FREE, axis=axis)
    layers = [base.mark_line(strokeWidth=2).encode(y=y, color=colour)]
    if value == "coverage" or value.endswith("difference"):
        band = base.mark_area(opacity=0.13).encode(y="low:Q", y2="high:Q", color=colour)
        mark = base.mark_line(color=MUTED, strokeWidth=1).encode(
            y=alt.datum(0.8 if value == "coverage" else 0)
        )
        layers = [band, mark, *layers]
    stages = rows["stage"].unique(maintain_order=True).to_list()
    header = alt.Header(labelOrient="bottom", labelAnchor="middle", labelColor=MUTED, labelFontSize=11)
    panel = alt.layer(*layers, data=data(rows.cast({"at": pl.Int32})))
    return panel.properties(width=400 // len(stages), height=_HEIGHT).facet(
        column=alt.Column("stage:N", sort=stages, title=None, header=header), spacing=14
    )


def reliability(curves: pl.DataFrame, colours: Colours) -> Chart:
    """Frequency against forecast."""
    whole = alt.Scale(domain=[0, 1])
    return _curves(curves, colours, whole, ".0%").properties(width=_WIDTH, height=_HEIGHT + 40)


def by_class(curves: pl.DataFrame, colours: Colours) -> Chart:
    """A reliability curve for each class, on its own scale."""
    order = curves["outcome"].unique(maintain_order=True).to_list()
    panels = _curves(curves, colours, _FREE, ".2~%", titled=False).properties(width=112, height=112)
    return panels.facet(alt.Facet("outcome:N", sort=order, title=None), columns=6, spacing=14).resolve_scale(
        x="independent", y="independent"
    )


def steps(table: pl.DataFrame) -> Chart:
    """The log loss that each `step` removes."""
    y = alt.Y("step:N", sort=table["step"].to_list(), title=None)
    base = alt.Chart(data(table)).encode(y=y)
    sign = alt.condition("datum.gain > 0", alt.value(BLUE), alt.value(ORANGE))
    bars = base.mark_bar(height=14).encode(x=alt.X("gain:Q", title="Log loss removed"), color=sign)
    return alt.layer(_rule("x", 0), bars, _figures(base, "gain", "+.4f")).properties(
        width=_WIDTH - 60, height=alt.Step(_STEP + 6)
    )


def shares(table: pl.DataFrame) -> Chart:
    """Each source's share of all the log loss removed."""
    base = alt.Chart(data(table)).encode(y=alt.Y("source:N", sort=table["source"].to_list(), title=None))
    x = alt.X(
        "share:Q", title="Share of the signal", axis=alt.Axis(format="%"), scale=alt.Scale(domain=[0, 1])
    )
    bars = base.mark_bar(height=14, color=BLUE).encode(x=x)
    return alt.layer(bars, _figures(base, "share", ".1%")).properties(
        width=_WIDTH, height=alt.Step(_STEP + 6)
    )


def searches(table: pl.DataFrame, colours: Colours) -> Chart:
    """The held-out loss at each prior strength, with the best one marked."""
    table = table.with_columns(best=pl.col("log_loss") == pl.col("log_loss").min().over("model"))
    base = alt.Chart().encode(
        x=alt.X("strength:Q", scale=alt.Scale(type="log", nice=False), title="Prior strength, in balls").axis(
            values=[10**power for power in range(6)]
        ),
        y=alt.Y("log_loss:Q", scale=_FREE, title="Held-out log loss"),
        color=_colour("model", table, colours, legend=False),
    )
    best = base.mark_circle(size=90, opacity=1).transform_filter("datum.best")
    panel = alt.layer(base.mark_line(), best, data=data(table)).properties(width=230, height=150)
    order = table["model"].unique(maintain_order=True).to_list()
    return panel.facet(column=alt.Column("model:N", sort=order, title=None)).resolve_scale(
        x="independent", y="independent"
    )


def training(table: pl.DataFrame, value: str, title: str, colours: Colours) -> Chart:
    """The loss after each epoch, `on` the training and the held-out matches. `kept` marks the best epoch."""
    base = alt.Chart().encode(
        x=alt.X("epoch:Q", title="Epoch", scale=alt.Scale(zero=False, nice=False)).axis(tickMinStep=1),
        y=alt.Y(f"{value}:Q", title=title, scale=_FREE),
        color=_colour("model", table, colours),
    )
    dashes = alt.Scale(domain=["held out", "training"], range=[[1, 0], [4, 3]])
    lines = base.mark_line(strokeWidth=2).encode(strokeDash=alt.StrokeDash("on:N", title=None, scale=dashes))
    kept = base.mark_circle(size=90, opacity=1).transform_filter("datum.kept")
    return alt.layer(lines, kept, data=data(table)).properties(width=_WIDTH + 60, height=_HEIGHT)


def market(table: pl.DataFrame, colours: Colours) -> Chart:
    """Each model's log loss above the market's, by checkpoint, in a panel for each `gender`."""
    order = table["checkpoint"].unique(maintain_order=True).to_list()
    base = alt.Chart().encode(
        y=alt.Y("checkpoint:N", sort=order, title=None),
        yOffset="model:N",
        color=_colour("model", table, colours),
    )
    x = alt.X("gap:Q", title="Log loss above the market's")
    zero = alt.Chart().mark_rule(color=MUTED).encode(x=alt.datum(0))
    marks = base.mark_rule().encode(x="gap_low:Q", x2="gap_high:Q"), base.mark_circle(opacity=1).encode(x=x)
    panel = alt.layer(zero, *marks, data=data(table)).properties(width=270, height=32 * len(order))
    return panel.facet(column=alt.Column("gender:N", title=None))


def _colour(field: str, table: pl.DataFrame, colours: Colours, *, legend: bool = True) -> alt.Color:
    shown = {name: colour for name, colour in colours.items() if name in table[field]}
    scale = alt.Scale(domain=list(shown), range=list(shown.values()))
    return alt.Color(f"{field}:N", scale=scale, title=None, legend=alt.Legend() if legend else None)


def _rule(axis: str, value: float, *, dashed: bool = False) -> alt.Chart:
    line = alt.Chart(alt.InlineData(values=[{}])).mark_rule(
        color=MUTED, strokeDash=[4, 3] if dashed else [1, 0]
    )
    return line.encode(**{axis: alt.datum(value)})


def _figures(base: alt.Chart, value: str, form: str) -> alt.Chart:
    """The values in a column to the right of the plot."""
    text = base.mark_text(align="right", dx=56, color=INK, fontSize=11)
    return text.encode(x=alt.value("width"), text=alt.Text(f"{value}:Q", format=form))


def _intervals(table: pl.DataFrame, row: str, value: str, title: str, form: str, colour: alt.Color) -> Chart:
    """A dot, its interval and its figure for each row, in the table's order."""
    base = alt.Chart(data(table)).encode(y=alt.Y(f"{row}:N", sort=table[row].to_list(), title=None))
    axis = alt.Axis(format="~%") if "%" in form else alt.Axis()
    dots = base.mark_circle(size=60, opacity=1).encode(
        x=alt.X(f"{value}:Q", title=title, scale=_FREE, axis=axis), color=colour
    )
    bars = base.mark_rule(strokeWidth=2).encode(x=f"{value}_low:Q", x2=f"{value}_high:Q", color=colour)
    return alt.layer(bars, dots, _figures(base, value, form)).properties(
        width=_WIDTH - 70, height=alt.Step(_STEP)
    )


def _curves(
    curves: pl.DataFrame, colours: Colours, scale: alt.Scale, form: str, *, titled: bool = True
) -> Chart:
    axis = alt.Axis(format=form, tickCount=5 if titled else 2)
    base = alt.Chart().encode(
        x=alt.X("forecast:Q", scale=scale, axis=axis, title="Forecast" if titled else None)
    )
    diagonal = base.mark_line(color=GREY, strokeDash=[4, 3], strokeWidth=1).encode(
        y=alt.Y("forecast:Q", title="Happened" if titled else None)
    )
    lines = base.mark_line(strokeWidth=1.5, point=alt.OverlayMarkDef(size=22 if titled else 8)).encode(
        y=alt.Y("observed:Q", scale=scale, axis=axis, title="Happened" if titled else None),
        color=_colour("model", curves, colours),
    )
    return alt.layer(diagonal, lines, data=data(curves.select("model", "outcome", "forecast", "observed")))
