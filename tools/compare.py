"""Every recipe against the engine on the same matches, and whether momentum or a stack adds to the engine.

    python tools/compare.py

Rewrites the tables of docs/comparison.md, which stand between comments, and its charts.
Needs a full store and the `train` and `recipes` extras. Writes nothing if a leak check fails.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import Any

import altair as alt
import numpy as np
import polars as pl

from tossup import cricket
from tossup.cli.shell import working
from tossup.common.cache import Shelf
from tossup.common.charts import BLUE, GREEN, INK, ORANGE, svg
from tossup.common.files import atomic
from tossup.cricket.backtesting import during_match
from tossup.cricket.backtesting.corpus import Corpus
from tossup.cricket.backtesting.entrants import ENGINE, Entrants
from tossup.cricket.backtesting.periods import TEST, Periods, stored
from tossup.cricket.backtesting.questions import SLICES, STAGES, TASKS
from tossup.cricket.backtesting.run import CACHED_FITS, PROTOCOLS
from tossup.cricket.recipes.catalogue import LADDER_RECIPES, TWO_STAGE
from tossup.cricket.recipes.meta import momentum
from tossup.evaluation import charts
from tossup.evaluation.bootstrap import RESAMPLES, mean_of
from tossup.evaluation.comparison import ALL, Comparison
from tossup.evaluation.display import checks_summary
from tossup.evaluation.splits import Fold

PAGE = Path(__file__).parent.parent / "docs" / "comparison.md"
SEQUENCE = ("lstm", "linear", "stack")
RECIPES = (*LADDER_RECIPES, *SEQUENCE, "six-features")
CONTROL, MOMENTUM = "stack:engine", "stack:engine+momentum"
STACKS = tuple(f"stack:engine+{each}" for each in ("lstm", "linear", "lstm+linear", "six-features"))
GROUPS = {"t20": "T20", "odi": "ODI"}
TITLES = {"win": "win", "next_ball": "next ball", "first_total": "first total", "chase_total": "chase total"}
FORMS = {"log_loss": ".4f", "absolute_error": ".2f", "rmse": ".2f", "accuracy": ".1%"}
FINER = {"log_loss": ".5f", "absolute_error": ".3f"}
PUBLISHED = {
    ("win", "t20"): {
        **{"marginal": "0.693", "table": "0.545", "logistic": "0.521", "state-trees": "0.508"},
        **{"lstm": "", "linear": "leads in the last five overs", "stack": "best, or within a point"},
    },
    ("win", "odi"): {"six-features": "63-68%, then 72-76% in the chase"},
    ("next_ball", "t20"): {
        **{"marginal": "1.695", "table": "1.660", "logistic": "1.641", "state-trees": "1.626"},
        **{"identity": "0.31% below the trees", "conditions": "0.024% below the trees"},
    },
    ("first_total", "t20"): {"lstm": "level", "linear": "slightly ahead of `lstm`", "stack": "level"},
    ("margin", "t20"): {TWO_STAGE: "1.229, on the matches that tuned it"},
}

Row = dict[str, Any]


def forecast_everything() -> during_match.Findings:
    periods, history = Periods.of(None, None), stored(None, date.max)
    corpus = Corpus(history, periods, None, PROTOCOLS[0], Shelf("backtest", CACHED_FITS))
    entrants = Entrants(0)
    entrants.enter_all([ENGINE, *RECIPES, MOMENTUM, *STACKS])
    fold = Fold(periods.train_until, history.matches["date"].max())
    return during_match.run(corpus, corpus.divide([fold]), entrants, 0)


def paired(
    found: during_match.Findings, names: Sequence[str], baseline: str, **slices: pl.Expr
) -> pl.DataFrame:
    """Each model beside the baseline (as `*_base`), on the rows that it forecasts."""
    tables = []
    for group in GROUPS:
        keep = found.rows["group"] == group
        rows = found.rows.filter(keep)
        for task in TASKS:
            read = {name: task.read(found.forecasts[name].filter(keep)) for name in (*names, baseline)}
            alike = defaultdict(list)
            for name in (each for each in names if read[each] is not None):
                alike[np.isnan(read[name][:, 0]).tobytes()].append(name)
            for some in alike.values():
                both = Comparison.of(task, rows, {name: read[name] for name in (*some, baseline)}, baseline)
                scores = both.scores({"period": pl.col("period"), **slices}, RESAMPLES, 0)
                scores = scores.with_columns(group=pl.lit(group), task=pl.lit(task.name))
                base = scores.filter(model=baseline)
                tables.append(scores.join(base, ["slice", "level"], suffix="_base", maintain_order="left"))
    return pl.concat(tables, how="diagonal_relaxed")


def interval(value: float, low: float, high: float, form: str) -> str:
    """In bold if it excludes zero."""
    text = f"{value:{form}} ({low:{form}} to {high:{form}})".replace("%", "")
    return f"**{text}**" if low > 0 or high < 0 else text


def gap(row: Row, score: str, *, finer: bool = False) -> str:
    name = "difference" if score in charts.LOSSES else f"{score}_difference"
    return interval(
        *(row[name + end] for end in ("", "_low", "_high")), f"+{(FINER if finer else FORMS)[score]}"
    )


def beside(row: Row, score: str) -> list[str]:
    return [format(row[score], FORMS[score]), format(row[f"{score}_base"], FORMS[score]), gap(row, score)]


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(each)} |" for each in (headings, ["---"] * len(headings), *rows))


def whole_and_test(scores: pl.DataFrame, names: Sequence[str]) -> Iterator[tuple[Row, Row]]:
    scores = scores.filter(pl.col("model").is_in(names))
    for row in scores.filter(slice=ALL).iter_rows(named=True):
        same = {name: row[name] for name in ("group", "task", "model")}
        yield row, scores.filter(level=TEST, **same).row(0, named=True)


def against_the_engine(scores: pl.DataFrame, task: str, loss: str, own: str | None = None) -> str:
    """`own` is a publication's measure, where that is not the loss."""
    names = {"log_loss": "Log loss", "absolute_error": "Error", "accuracy": "Accuracy", "rmse": "RMSE"}
    headings = ["Recipe", "Matches", "Published", names[loss], "Engine", "Gap", "Gap, test only"]
    return table(
        headings + ([names[own], "Engine", "Gap"] if own else []),
        (
            [
                f"`{row['model']}`",
                f"{row['matches']:,} {GROUPS[row['group']]}",
                PUBLISHED.get((task, row["group"]), {}).get(row["model"], ""),
                *beside(row, loss),
                gap(test, loss),
                *(beside(row, own) if own else ()),
            ]
            for row, test in whole_and_test(scores.filter(task=task), RECIPES)
        ),
    )


def additions(over_engine: pl.DataFrame, over_control: pl.DataFrame, names: Sequence[str]) -> str:
    """A stack wins only if it is clearly better than the engine and than the control."""

    def cells(row: Row, test: Row) -> list[str]:
        loss = "absolute_error" if row["task"].endswith("total") else "log_loss"
        same = {name: row[name] for name in ("group", "task", "model")}
        both = [row, *over_control.filter(slice=ALL, **same).to_dicts()]
        return [
            f"{GROUPS[row['group']]} {TITLES[row['task']]}",
            f"`{row['model']}`",
            *(gap(each, loss, finer=True) for each in (row, test)),
            gap(both[1], loss, finer=True) if both[1:] else "",
            f"yes, by {row['gain']:.3%}" if all(each["difference_high"] < 0 for each in both) else "no",
        ]

    headings = ["Forecast", "Stack", "Minus the engine", "Test only", "Minus the control", "Wins"]
    return table(headings, (cells(*each) for each in whole_and_test(over_engine, names)))


def slopes(found: during_match.Findings) -> str:
    """The runs by which a first innings passes the engine's median, for each unit of one signal."""
    signals = momentum(found.rows).drop("finish")
    rows = found.rows.select(
        "match_id", "group", "innings", miss=pl.col("total") - found.forecasts[ENGINE]["total_p50"]
    )
    rows = rows.hstack(signals).filter(innings=1).drop_nulls("miss")

    def slope(name: str, group: str) -> str:
        some = rows.filter(group=group)
        signal, miss = ((some[each] - some[each].mean()).to_numpy() for each in (name, "miss"))
        return interval(*mean_of(signal * miss / signal.var(), some["match_id"].rle_id().to_numpy()), "+.2f")

    return table(
        ["Each extra", *GROUPS.values()],
        (
            [name.replace("s_", " in the last "), *(slope(name, group) for group in GROUPS)]
            for name in signals.columns
        ),
    )


def before_the_match() -> str:
    results = cricket.backtest(
        [TWO_STAGE], baseline=ENGINE, competition="IPL", train_until="2021-12-31", validate_until=date.max
    )
    if not results.passed:
        sys.exit(f"Before the match: {checks_summary(results.checks)}")
    scores = results.headline
    both = scores.filter(model=TWO_STAGE).join(scores.filter(model=ENGINE), "task", suffix="_base")
    return table(
        ["Forecast", "Matches", "Published", "Log loss", "Engine", "Gap"],
        (
            [
                row["task"],
                f"{row['matches']:,} IPL",
                PUBLISHED.get((row["task"], "t20"), {}).get(TWO_STAGE, ""),
                *beside(row, "log_loss"),
            ]
            for row in both.iter_rows(named=True)
        ),
    )


def pictures(scores: pl.DataFrame, curves: pl.DataFrame) -> dict[str, Any]:
    shades = dict(zip((*SEQUENCE, ENGINE), (BLUE, ORANGE, GREEN, INK), strict=True))
    overs = scores.filter(
        pl.col("slice").is_in(list(STAGES)), pl.col("model").is_in(list(shades)), group="t20"
    )
    overs = overs.with_columns(stage=pl.col("slice").replace(STAGES))
    panels = []
    for task, score, title in (("win", "log_loss", "Log loss"), ("total", "rmse", "RMSE of the total")):
        some = overs.filter(pl.col("task").str.ends_with(task))
        difference = "difference" if task == "win" else "rmse_difference"
        gaps = some.filter(pl.col("model") != ENGINE)
        panels.append(
            charts.by_stage(some, score, title, shades)
            | charts.by_stage(gaps, difference, f"{title}, minus the engine's", shades)
        )
    heads = (("log_loss", "Log loss of the win head"), ("rmse", "RMSE of the total head"))
    return {
        "by-over": alt.vconcat(*panels),
        "training": alt.hconcat(*(charts.training(curves, *head, shades) for head in heads)),
    }


def publish(found: during_match.Findings, two_stage: str) -> None:
    scores = paired(found, (*RECIPES, CONTROL, MOMENTUM, *STACKS), ENGINE)
    added = paired(found, (MOMENTUM, *STACKS), CONTROL)
    parts = {
        "win": against_the_engine(scores, "win", "log_loss", "accuracy"),
        "next_ball": against_the_engine(scores, "next_ball", "log_loss"),
        "first_total": against_the_engine(scores, "first_total", "absolute_error", "rmse"),
        "chase_total": against_the_engine(scores, "chase_total", "absolute_error", "rmse"),
        "two-stage": two_stage,
        "control": additions(scores, added.clear(), [CONTROL]),
        "slopes": slopes(found),
        "momentum": additions(scores, added, [MOMENTUM]),
        "stacks": additions(scores, added, STACKS),
    }
    page = re.sub(
        r"<!-- (\S+) -->\n.*?<!-- end -->",
        lambda mark: f"<!-- {mark[1]} -->\n\n{parts[mark[1]]}\n\n<!-- end -->",
        PAGE.read_text("utf-8"),
        flags=re.DOTALL,
    )
    by_over = paired(found, SEQUENCE, ENGINE, **{name: SLICES[name] for name in STAGES})
    drawn = pictures(by_over, found.learned["training"])
    files = {
        PAGE.parent / "images" / f"comparison-{name}.svg": svg(each, name) for name, each in drawn.items()
    }
    for path, text in (files | {PAGE: page}).items():
        with atomic(path) as scratch:
            scratch.write_text(text, "utf-8")


def main() -> None:
    with working():
        found = forecast_everything()
        if any(check.passed is False for check in found.checks):
            sys.exit("\n".join(f"{each.model}: {each.detail}" for each in found.checks if not each.passed))
        publish(found, before_the_match())
    print(f"Wrote {PAGE}.")


if __name__ == "__main__":
    main()
