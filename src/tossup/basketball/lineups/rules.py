"""The published line-up: a rule for each role, which takes no notice of a player's listed position."""

import polars as pl

from tossup.common.errors import InputError

_SAFEST = 5
_NET = pl.col("offence") - pl.col("defence")
_RULES = {
    "C": (pl.lit(True), [-pl.col("rebounds"), pl.col("defence")]),
    "PG": (pl.col("turnover_rate").rank("ordinal") <= _SAFEST, [-pl.col("pace"), -pl.col("steals")]),
    "SG": (pl.lit(True), [-pl.col("shooting"), -pl.col("three_point_rate")]),
    "SF": (pl.lit(True), [_NET.abs()]),
    "PF": (_NET > 0, [-pl.col("rebounds")]),
}
"""In order: who qualifies, and how they are ranked, least first."""


def by_rules(players: pl.DataFrame) -> list[tuple[str, int]]:
    """Each role with its player's `row`."""
    chosen: list[tuple[str, int]] = []
    for role, (qualifies, ranking) in _RULES.items():
        left = players.filter(~pl.col("row").is_in([row for _, row in chosen])).filter(qualifies)
        left = left.filter(ranking[0].is_not_null())
        if left.is_empty():
            needs = "a positive net rating" if role == "PF" else ranking[0].meta.root_names()[0]
            raise InputError(
                f"The rule for {role} finds nobody left with {needs}. Widen the choice, or use the optimiser."
            )
        chosen.append((role, left.sort(ranking, nulls_last=True, maintain_order=True)["row"][0]))
    return chosen
