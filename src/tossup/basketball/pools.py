"""Entries for a bracket pool."""

import os
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from tossup.basketball.brackets import Bracket, bracket
from tossup.basketball.pick_rates import read_pick_rates
from tossup.basketball.tournament import odds, public, search
from tossup.basketball.tournament.contest import Contest
from tossup.basketball.tournament.scoring import ByRound, Scoring, expected_points
from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.common.progress import counter

BEST_SCORE, TOGETHER = "best expected score", "all entries"
_FEWEST, _MOST, _PER_ENTRANT = 50_000, 150_000, 200  # simulations by default: a win in a large pool is rare
LIMITS = {
    "size": range(2, 5_001),
    "entries": range(1, 21),
    "simulations": range(1_000, 200_001),
    "seed": range(2**32),
}
_BATCHES = 20  # of tournaments, whose means give an interval; rivals are shared only within a batch
_T = 2.093  # Student's 97.5% point for that many


@dataclass(frozen=True)
class Pool:
    bracket: Bracket
    size: int | None
    entries: dict[str, Array]  # the winner of each game, by name of entry
    summary: pl.DataFrame

    @property
    def picks(self) -> pl.DataFrame:
        """A row for each game of each entry."""
        return pl.concat(
            self.bracket.games(picks).select(
                pl.lit(name).alias("entry"), pl.exclude("upper", "lower", "decided")
            )
            for name, picks in self.entries.items()
        )

    def draw(self, path: str | os.PathLike[str]) -> None:
        """Write the first entry as .html, .png or .svg."""
        from tossup.basketball.drawing import draw_bracket

        name, picks = next(iter(self.entries.items()))
        draw_bracket(self.bracket, path, picks, f"{name} in a pool of {self.size:,}" if self.size else name)

    def to_dict(self) -> dict[str, Any]:
        about = {"season": self.bracket.season, "gender": self.bracket.league.name, "size": self.size}
        return about | {"entries": self.summary.to_dicts(), "picks": self.picks.to_dicts()}


def pool(
    source: object,
    *,
    size: int | None = None,
    entries: int = 1,
    points: ByRound | None = None,
    seed_bonus: ByRound = 0,
    upset_bonus: ByRound = 0,
    pick_rates: object = None,
    simulations: int | None = None,
    seed: int = 0,
    **options: Any,
) -> Pool:
    """The bracket with the best expected score and, given a `size`, the `entries` likeliest to win.

    `size` counts your own entries. `source` is a `Bracket`, or what `bracket` takes, with its `options`.
    """
    for name, given in {"size": size, "entries": entries, "simulations": simulations, "seed": seed}.items():
        if given is not None and given not in LIMITS[name]:
            raise InputError(
                f"Cannot use {given:,} as the {name}. Give from {LIMITS[name][0]:,} to {LIMITS[name][-1]:,}."
            )
    if (size is None and (entries > 1 or pick_rates is not None)) or (size is not None and entries >= size):
        raise InputError(
            "Entries and pick rates need rivals. Give the pool's --size, above the number of entries."
        )
    if isinstance(source, Bracket) and options:
        raise InputError(f"This bracket is made already. Give {', '.join(options)} to `bracket` instead.")
    field = source if isinstance(source, Bracket) else bracket(source, **options)
    tree = field.tree
    worth = Scoring(points, seed_bonus, upset_bonus).worth(tree)
    # The sliver of chance settles games that earn nothing, and the fine keeps beaten teams out.
    exact = expected_points(tree, field.win, field.survival, worth)
    value = exact + 1e-9 * field.by_game - float(worth.max()) * len(tree.games) * (field.by_game == 0)
    found, judged = {BEST_SCORE: odds.best_picks(tree, value)}, {}
    if size is not None:
        simulations = simulations or min(max(_PER_ENTRANT * size, _FEWEST), _MOST)
        crowd = public.usual_picks(tree, field.unplayed)
        if pick_rates is not None:
            crowd = public.matching(tree, crowd, read_pick_rates(field, crowd, pick_rates))
        rules = tree, field.win, odds.settled(tree, crowd, field.winners), worth, size - entries, simulations
        rng = np.random.default_rng(seed)
        contest, held, chosen = Contest.of(*rules, rng), np.zeros(simulations, np.int32), {}
        done = counter("Searching", entries * search.STARTS)
        for number in range(1, entries + 1):
            picks = chosen[f"entry {number}"] = search.best_entry(
                tree, contest, value, field.by_game, held, done
            )
            held = np.maximum(held, contest.scores(picks))
        found = chosen | found
        judged = _judged(Contest.of(*rules, rng), found)
    rows: dict[str, dict[str, Any]] = {
        name: {
            "champion": field.names[picks[-1]],
            "expected_score": exact[np.arange(len(picks)), picks].sum(),
        }
        for name, picks in found.items()
    }
    summary = [{"entry": name, **rows.get(name, {}), **judged.get(name, {})} for name in rows | judged]
    return Pool(field, size, found, pl.DataFrame(summary))


def _judged(fresh: Contest, entries: dict[str, Array]) -> dict[str, dict[str, float]]:
    """Each entry alone, and the searched ones together, on tournaments that the search never saw."""
    scores = {name: fresh.scores(picks) for name, picks in entries.items()}
    if len(own := [each for name, each in scores.items() if name != BEST_SCORE]) > 1:
        scores[TOGETHER] = np.max(own, axis=0)
    judged = {}
    for name, each in scores.items():
        share = fresh.share(each)
        error = (
            _T * np.std([batch.mean() for batch in np.array_split(share, _BATCHES)], ddof=1) / _BATCHES**0.5
        )
        judged[name] = {
            "win": share.mean(),
            "win_low": max(share.mean() - error, 0),
            "win_high": min(share.mean() + error, 1),
        }
    return judged
