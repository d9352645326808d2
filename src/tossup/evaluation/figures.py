"""Which charts a task's results call for, and what each says."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import polars as pl

from tossup.common.charts import INK, Chart, colours
from tossup.evaluation import charts
from tossup.evaluation.bootstrap import MIN_MATCHES
from tossup.evaluation.comparison import ALL
from tossup.evaluation.display import best_first, loss_of
from tossup.evaluation.results import Results

_LINES = 3  # models drawn beside the baseline
_LEVELS = 14  # of one slice: those with most matches
_NEAR = -0.005  # a model further behind the baseline than this would flatten the chart of effects


class Figure(NamedTuple):
    title: str
    caption: str
    chart: Chart
    wide: bool = False


@dataclass(frozen=True)
class Section:
    """One task, in one group and period."""

    results: Results
    period: str
    group: str
    task: str

    def table(self, name: str) -> pl.DataFrame:
        """This section's rows of one of the results' tables."""
        results = self.results
        table = {"scores": results.scores, "reliability": results.reliability, **results.tables}.get(name)
        if table is None or table.is_empty():
            return pl.DataFrame()
        return table.filter(period=self.period, group=self.group, task=self.task)

    @cached_property
    def headline(self) -> pl.DataFrame:
        return best_first(self.table("scores").filter(slice=ALL))

    @cached_property
    def sliced(self) -> pl.DataFrame:
        """The best models and the baseline in each slice that has intervals, but for the stages."""
        others = ~pl.col("slice").is_in([ALL, *self.results.about["stages"]])
        scores = self.table("scores").filter(self._drawn, others, pl.col("matches") >= MIN_MATCHES)
        named = pl.format("{}: {}", pl.col("slice").str.replace_all("_", " "), "level")
        return scores.sort(pl.col("slice").rle_id(), "level", maintain_order=True).with_columns(level=named)

    @cached_property
    def _baseline(self) -> str:
        return str(self.results.about["baseline"])

    @cached_property
    def _rivals(self) -> list[str]:
        """The best few models other than the baseline, if that has this task."""
        return [name for name in self.headline["model"] if name != self._baseline][:_LINES]

    @cached_property
    def _drawn(self) -> pl.Expr:
        return pl.col("model").is_in([*self._rivals, self._baseline])

    @cached_property
    def _paired(self) -> bool:
        return "gain" in self.headline and bool(self.headline["gain"].count())

    @cached_property
    def _many_outcomes(self) -> bool:
        return self.table("reliability")["outcome"].n_unique() > 1

    @cached_property
    def _colours(self) -> dict[str, str]:
        others = [name for name in self.results.about["models"] if name != self._baseline]
        return colours(others) | {self._baseline: INK}

    def figures(self) -> Iterator[Figure]:
        yield from self._overall()
        yield from self._through_the_match()
        yield from self._training()
        yield from self._slices()
        yield from self._calibration()
        yield from self._signal()
        if len(market := self.table("market")):
            caption = (
                "Below zero the model beat the prices. Absent, stale and inconsistent prices are left out "
                "by a rule that does not look at the result."
            )
            shown = market.filter(self._drawn, play=ALL)
            yield Figure("Against the market", caption, charts.market(shown, self._colours), wide=True)

    def _overall(self) -> Iterator[Figure]:
        if len(self.headline) > 1:
            caption = (
                "Lower is better. These intervals are each model's own; the paired gains are far sharper."
            )
            yield Figure(
                "The ladder", caption, charts.ladder(self.headline, loss_of(self.headline), self._colours)
            )
        if self._paired:
            gains = self.headline.drop_nulls("gain")
            near = gains.filter(pl.col("gain") > _NEAR)
            caption = (
                "An addition is justified if its interval clears zero and its gain reaches the dashed line."
            )
            if 0 < len(near) < len(gains):
                caption += " Models well behind the baseline are in the table only."
            yield Figure(
                "Effects against the 1% bar",
                caption,
                charts.effects(near if len(near) else gains, self._baseline),
            )

    def _through_the_match(self) -> Iterator[Figure]:
        stages, loss = self.results.about["stages"], loss_of(self.headline)
        scores = self.table("scores").filter(self._drawn, pl.col("slice").is_in(list(stages)))
        scores = scores.filter(pl.col("matches") >= MIN_MATCHES).with_columns(
            stage=pl.col("slice").replace(stages)
        )
        if scores.is_empty():
            return
        caption = "Late overs hold only the innings that lasted so long."
        yield Figure(
            "Through the match", caption, charts.by_stage(scores, loss, charts.LOSSES[loss], self._colours)
        )
        if self._paired:
            title = f"{charts.LOSSES[loss]} minus {self._baseline}"
            chart = charts.by_stage(scores.drop_nulls("difference"), "difference", title, self._colours)
            yield Figure("The difference, over by over", "Below zero is better. Bands are paired.", chart)
        if "accuracy" in scores and scores["accuracy"].count() and not self._many_outcomes:
            chart = charts.by_stage(scores, "accuracy", "Favourite won", self._colours)
            yield Figure("Accuracy, over by over", "An even chance counts as half right.", chart)
            if self._paired:
                gaps, title = scores.drop_nulls("difference"), f"Accuracy minus {self._baseline}"
                chart = charts.by_stage(gaps, "accuracy_difference", title, self._colours)
                yield Figure("The difference in accuracy", "Above zero is better. Bands are paired.", chart)
        if "coverage" in scores and scores["coverage"].count():
            chart = charts.by_stage(
                scores.drop_nulls("coverage"), "coverage", "Inside the 80% interval", self._colours
            )
            caption = "Both ends count as inside, so coverage rises when only a few runs are in doubt."
            yield Figure("Coverage", caption, chart)

    def _training(self) -> Iterator[Figure]:
        curves = self.results.tables.get("training")
        if curves is None:
            return
        latest = pl.col("train_until") == pl.col("train_until").max()
        curves = curves.filter(latest, pl.col("model").is_in(self.headline["model"].implode()))
        if len(curves):
            value, title = (
                ("log_loss", "Log loss") if loss_of(self.headline) == "log_loss" else ("rmse", "RMSE")
            )
            caption = (
                "Of this head, over both innings. The dot is the epoch kept, by both heads' held-out loss."
            )
            yield Figure("Training", caption, charts.training(curves, value, title, self._colours))

    def _slices(self) -> Iterator[Figure]:
        model = self.headline["model"][0] if not self._rivals else self._rivals[0]
        value = "gain" if self._paired else loss_of(self.headline)
        title = f"Gain over {self._baseline}" if self._paired else charts.LOSSES[value]
        scores = self.table("scores").filter(pl.col("matches") >= MIN_MATCHES, model=model)
        scores = scores.filter(pl.len().over("slice") > 1)
        for heading, names in self.results.about["drawn_slices"].items():
            some = scores.filter(pl.col("slice").is_in(names))
            some = some.filter(pl.col("matches").rank("ordinal", descending=True).over("slice") <= _LEVELS)
            if len(some):
                prefix = (
                    pl.when(pl.col("level").str.contains(r"^\d$"))
                    .then(pl.col("slice") + " ")
                    .otherwise(pl.lit(""))
                )
                some = some.with_columns(label=pl.format("{}{} ({})", prefix, "level", "matches"))
                chart = charts.slices(some.sort(value) if len(names) == 1 else some, value, title)
                yield Figure(heading, f"For {model}, with the number of matches in brackets.", chart)

    def _calibration(self) -> Iterator[Figure]:
        if (curves := self.table("reliability")).is_empty():
            return
        caption = "Twenty bins of equal mass. A calibrated model lies on the diagonal."
        if not self._many_outcomes:
            yield Figure(
                "Reliability", caption, charts.reliability(curves.filter(self._drawn), self._colours)
            )
        else:
            shown = curves.filter(pl.col("model").is_in([*self._rivals[:1], self._baseline]))
            caption = f"How often each class happened, against its forecast. {caption}"
            yield Figure("Calibration by class", caption, charts.by_class(shown, self._colours), wide=True)

    def _signal(self) -> Iterator[Figure]:
        if (shares := self.table("shares")).is_empty():
            return
        caption = (
            "The state's step is from the class frequencies to the trees; the others start from the trees."
        )
        yield Figure("Identity against state", caption, charts.steps(shares.rename({"source": "step"})))
        helped = shares.drop_nulls("share")
        yield Figure(
            "Shares of the signal", "Of the log loss that the ladder removes.", charts.shares(helped)
        )
        tried = self.results.tables.get("searches", pl.DataFrame())
        if len(tried) and len(
            tried := tried.filter(pl.col("train_until") == pl.col("train_until").max(), group=self.group)
        ):
            caption = "The dot is the strength chosen. A stronger prior trusts the evidence less."
            yield Figure("How far to shrink", caption, charts.searches(tried, self._colours), wide=True)
