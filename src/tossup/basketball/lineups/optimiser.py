"""The best line-up under constraints, as an integer program."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array

from tossup.basketball.lineups.players import GROUPS
from tossup.common.arrays import Array
from tossup.common.errors import InputError


def optimise(players: pl.DataFrame, slots: Sequence[str], cap: float | None) -> list[tuple[str, int]]:
    """Each slot with its player's `row`, for the most `value`. Those who are `locked` must play."""
    fits = np.column_stack([_fits(players, slot) for slot in slots])
    locked, value = players["locked"].to_numpy(), players["value"].to_numpy()
    salary = players["salary"].fill_null(0).to_numpy()
    found = _solve(fits, -value, locked, None if cap is None else (salary, cap))
    if found is not None:
        return [(slot, players["row"][int(each)]) for slot, each in zip(slots, found, strict=True)]

    # Find the cause by adding the constraints back one at a time.
    if _solve(fits, -value, np.zeros_like(locked)) is None:
        counts = ", ".join(
            f"{slot} {fits[:, at].sum()}" for slot, at in {slot: at for at, slot in enumerate(slots)}.items()
        )
        raise InputError(
            f"The positions cannot be filled. The players left for each are: {counts}. "
            "Lower --min-minutes or --min-games, exclude fewer, or change --positions."
        )
    if (cheapest := _solve(fits, salary / max(salary.max(), 1), locked)) is None:
        listed = ", ".join(
            f"{name} ({position})"
            for name, position in players.filter("locked").select("player", "position").rows()
        )
        raise InputError(
            f"The locked players do not fit the positions {', '.join(slots)}: {listed}. "
            "Unlock one, or change --positions."
        )
    held = f", of which the locked players take {salary[locked].sum():,.0f}" if locked.any() else ""
    raise InputError(
        f"The salary cap of {cap:,.0f} is too low: "
        f"the cheapest line-up costs {salary[cheapest].sum():,.0f}{held}. Raise the cap."
    )


def _fits(players: pl.DataFrame, slot: str) -> Array:
    if slot == "ANY":
        return np.ones(len(players), bool)
    return players["eligible"].str.contains_any(list(GROUPS[slot])).fill_null(False).to_numpy()


def _solve(
    fits: Array, cost: Array, locked: Array, budget: tuple[Array, float] | None = None
) -> Array | None:
    """The player in each slot, or None. There is a variable for each slot that a player fits."""
    player, slot = np.nonzero(fits)
    if not fits.any(axis=0).all():
        return None
    ones, each = np.ones(len(player)), np.arange(len(player))
    constraints = [
        LinearConstraint(coo_array((ones, (slot, each)), (fits.shape[1], len(each))), 1, 1),
        LinearConstraint(coo_array((ones, (player, each)), (len(fits), len(each))), locked, 1),
    ]
    if budget is not None:
        constraints.append(LinearConstraint(budget[0][player], ub=budget[1]))
    result = milp(
        cost[player],
        constraints=constraints,
        integrality=ones,
        bounds=Bounds(0, 1),
        options={"mip_rel_gap": 0},
    )
    if not result.success:
        return None
    used = result.x > 0.5
    return np.asarray(player[used][np.argsort(slot[used])])
