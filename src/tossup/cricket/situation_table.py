"""Reading a user's table of situations."""

import polars as pl

from tossup.common.cells import Cells
from tossup.common.errors import InputError
from tossup.common.tables import log_unused_columns, read_table
from tossup.cricket.state.balls import ALL_OUT
from tossup.cricket.state.notation import MAX_RUNS
from tossup.cricket.synonyms import SITUATION_COLUMNS

_INDIRECT_COLUMNS = frozenset({"runs_needed", "required_rate", "wickets_left"})


def read_situations(source: object, *, has_default_target: bool) -> pl.DataFrame:
    """Read `source` as `read_table` does, adding `target` and `wickets` where other columns imply them."""
    table = read_table(source, SITUATION_COLUMNS, prefer_first=True)
    if table.is_empty():
        raise InputError("The table has no situations. Give at least one row under its header.")
    cells, used_columns = Cells(table, source), SITUATION_COLUMNS.keys() - _INDIRECT_COLUMNS
    if "wickets" not in table and cells.has("wickets_left"):
        table = table.with_columns(wickets=ALL_OUT - cells.integers("wickets_left", 0, ALL_OUT, needed=False))
        used_columns.add("wickets_left")
    if not cells.has("target") and not has_default_target:
        if cells.has("runs_needed"):
            table = table.with_columns(target=_compute_targets(cells))
            used_columns.add("runs_needed")
        elif "required_rate" in table:
            cells.refuse(
                cells.numbers("required_rate") > 0,
                'required_rate means a chase, but there is no target. Add a column "target".',
            )
    log_unused_columns(table, used_columns)
    return table


def _compute_targets(cells: Cells) -> pl.Series:
    """Null in a first innings, and where the score is invalid, which is reported when it is parsed."""
    runs = cells.text("score").fill_null(cells.text("runs")).str.extract(r"^(\d{1,9})").cast(pl.Int64)
    return runs + cells.integers("runs_needed", 1, MAX_RUNS, needed=False)
