"""Running the study, and its results as numbers, text and a page."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

import polars as pl

from tossup.common.cache import Shelf
from tossup.common.dates import parse_date
from tossup.common.errors import InputError
from tossup.cricket.backtesting.periods import Day, stored
from tossup.cricket.backtesting.run import CACHED_FITS
from tossup.cricket.recipes.six_features.inputs import fixtures, unknown_places
from tossup.cricket.six_study.forward import walk
from tossup.cricket.six_study.published import SPLIT, reproduce
from tossup.evaluation.results import present, stacked

MAX_SPLITS = 50
PUBLISHED_ACCURACY = {1: "63% to 68%", 2: "72% to 76%"}


@dataclass(frozen=True)
class Study:
    tables: Mapping[str, pl.DataFrame]
    unknown_places: list[str]  # the grounds of stored men's ODIs whose country is not known
    splits: int
    walk_forward: int | None
    seed: int

    def to_dict(self) -> dict[str, Any]:
        """As `--json` prints it."""
        return vars(self) | {
            "tables": {name: list(map(present, table.to_dicts())) for name, table in self.tables.items()}
        }

    def summaries(self) -> Iterator[tuple[str, pl.DataFrame]]:
        """Titled tables of text, the same in the terminal and on the page."""
        selection = self.tables["selection"].with_columns(_text("matches", ","))
        yield f"The selection (published: {sum(SPLIT):,} matches)", selection
        heading = pl.when(innings=1).then(pl.lit("first innings")).otherwise(pl.format("chase: {}", "lead"))
        cells = self.tables["accuracy"].select(
            "model", heading=heading, cell=_text("accuracy", ".1%", ends=".0%")
        )
        published = self.tables["accuracy"].select(
            model=pl.lit("published"),
            heading=heading,
            cell=pl.col("innings").replace_strict(PUBLISHED_ACCURACY),
        )
        wide = pl.concat([cells, published.unique(maintain_order=True)]).pivot("heading", index="model")
        yield f"Test accuracy over {self.splits} random split{'s' * (self.splits > 1)}", wide
        if self.walk_forward is None:
            return
        for (among, innings), some in self.tables["forward"].group_by(
            "among", "innings", maintain_order=True
        ):
            title = f"Walking forward from {self.walk_forward}, innings {innings}: {among}"
            yield (
                f"{title} ({some['matches'][0]:,} matches)",
                some.select(
                    "model",
                    _text("log_loss", ".3f").alias("log loss"),
                    _text("log_loss_gap", "+.3f", ends="+.3f").alias("log loss gap"),
                    _text("accuracy", ".1%"),
                    _text("accuracy_gap", "+.1%", ends="+.1%").alias("accuracy gap"),
                ),
            )

    @property
    def places_note(self) -> str:
        if not self.unknown_places:
            return "The country of every stored men's ODI is known."
        return f"Counted as neutral, since the country is not known: {'; '.join(self.unknown_places)}."

    def write_html(self, path: str | os.PathLike[str]) -> None:
        """Write the tables and charts: one file, with no script, that needs no network."""
        from tossup.cricket.six_study.page import write_page

        write_page(self, path)


def six_features(
    *,
    splits: int = 5,
    walk_forward: int | None = None,
    until: Day | None = None,
    cache: bool = True,
    seed: int = 0,
) -> Study:
    """Repeat the six-features study on the stored matches, over several of its random splits.

    With `walk_forward`, the recipe and the engine are also refitted for each year from that one, and
    scored before the same overs of every stored men's ODI of that year. Matches after `until` are not loaded.
    """
    if not 1 <= splits <= MAX_SPLITS:
        raise InputError(f"Cannot make {splits:,} splits. Give from 1 to {MAX_SPLITS}.")
    if seed < 0:
        raise InputError(f"The seed is {seed}. Give 0 or more.")
    history, shelf = (
        stored(None, parse_date(until or date.max)),
        Shelf("backtest", CACHED_FITS) if cache else None,
    )
    forward = {} if walk_forward is None else walk(history, walk_forward, seed, shelf)
    tables = reproduce(history, splits, seed, shelf) | forward
    rounded = {name: stacked([table]) for name, table in tables.items()}
    return Study(rounded, unknown_places(fixtures(history)), splits, walk_forward, seed)


def _text(name: str, form: str, ends: str = "") -> pl.Expr:
    """A column in that form, and with `ends` its interval in another."""

    def shown(column: str, form: str) -> pl.Expr:
        return pl.col(column).map_elements(lambda value: format(value, form), pl.String)

    if not ends:
        return shown(name, form)
    interval = pl.format(" ({} to {})", shown(f"{name}_low", ends), shown(f"{name}_high", ends))
    return (shown(name, form) + interval.str.replace_all("%", "").fill_null("")).fill_null("")
