"""What each part of the engine is worth on the validation period: refit without it, and compare.

    python tools/ablate.py

Prints a Markdown table of how much worse each score gets, in per cent, with its 95% interval.
Needs a full store and the `train` and `recipes` extras.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from tossup import cricket
from tossup.cricket.ratings.settings import KINDS
from tossup.cricket.training.fit import Plan

NEXT_TO_NOTHING = 3e-3  # a model file keeps five decimals of a spread, which must not round to 0
COLUMNS = {
    "T20 win": ("t20", "win", "all", "all"),
    "T20 club win": ("t20", "win", "sides", "club"),
    "ODI win": ("odi", "win", "all", "all"),
    "T20 next ball": ("t20", "next_ball", "all", "all"),
    "T20 total": ("t20", "first_total", "all", "all"),
}


def plans(full: Plan) -> dict[str, Plan]:
    ratings, steering = full.ratings, full.steering

    def without(*kinds: str) -> Plan:
        scale = np.where(np.isin(KINDS, kinds), NEXT_TO_NOTHING, 1).astype(np.float32)[:, None]
        return replace(
            full, ratings=replace(ratings, prior=ratings.prior * scale, drift=ratings.drift * scale)
        )

    spreads = (f"{who}_{what}" for who in ("nation", "club", "player") for what in ("prior", "drift"))
    level = dict.fromkeys(
        (*spreads, "strangers_prior", "nation_start", "player_start", "experience"), NEXT_TO_NOTHING**2
    )
    green = replace(ratings.strength, experience=0, player_start=0)
    return {
        "players' ball ratings": without("batter", "bowler"),
        "ground, match and innings ratings": without("ground", "match", "innings"),
        "strength from margins": replace(
            full, ratings=replace(ratings, strength=replace(ratings.strength, **level))
        ),
        "growth with experience": replace(
            full, ratings=replace(ratings, batting_growth=0, bowling_growth=0, strength=green)
        ),
        "totals and wickets as losses": replace(full, steering=replace(steering, total=0, wickets=0)),
        "averaging four steering nets": replace(
            full, steering=replace(steering, schedule=replace(steering.schedule, members=1))
        ),
    }


def main() -> None:
    variants = plans(Plan())
    scores = cricket.backtest(["engine", variants], baseline="engine", checks=False, resamples=2000).scores
    print("| Without |", " | ".join(COLUMNS), "|\n" + "|---" * (len(COLUMNS) + 1) + "|")
    for name in variants:
        cells = []
        for group, task, slice_, level in COLUMNS.values():
            row = scores.filter(model=name, group=group, task=task, slice=slice_, level=level)
            worse, low, high = row.select(pl.col("gain", "gain_high", "gain_low") * -100).row(0)
            cells.append(f"{worse:+.2f} ({low:+.2f} to {high:+.2f})")
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
