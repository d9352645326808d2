"""Search the ratings' settings, one at a time, on the seasons up to `tuned_until`.

Usage: python tools/tune_basketball.py PATH FIRST_SEASON [SWEEPS]
"""

import sys
from dataclasses import asdict, replace

import numpy as np

from tossup import basketball
from tossup.basketball.history import History, examples
from tossup.basketball.models.catalogue import DEFAULT
from tossup.evaluation.scores import log_loss

STEPS = {"carry": 0.1, "carry_older": 0.1, "luck": 0.15, "win_bonus": 1.5}
FACTORS = {"half_life": 1.5, "ridge": 1.5, "cap": 2, "form_half_life": 1.6, "form_ridge": 2}
WORTH_A_CHANGE = 5e-5
MOST_CARRIED = 1  # a prior above the ratings that it comes from does harm early in a season


def walk_forward_loss(leagues, settings, first):
    history, losses = History(leagues, settings), []
    for season in range(first, settings.tuned_until + 1):
        model = history.fitted(DEFAULT, season).model
        features, labels = examples(history.rows([season], model.columns))
        losses.append(log_loss(model.forecast(features)["win"], labels["won"].to_numpy()))
    return np.concatenate(losses).mean()


def main(path, first, sweeps=1):
    leagues = basketball.load(path).leagues
    best = History(leagues).settings
    least = walk_forward_loss(leagues, best, int(first))
    print(f"{least:.5f} to start", flush=True)
    for name in [*FACTORS, *STEPS] * int(sweeps):
        now = getattr(best, name)
        for sign in (1, -1):
            value = now + sign * STEPS[name] if name in STEPS else now * FACTORS[name] ** sign
            tried = replace(best, **{name: round(value, 2)})
            if (tried.carry + tried.carry_older) * (1 + tried.conference_carry) > MOST_CARRIED:
                continue
            loss = walk_forward_loss(leagues, tried, int(first))
            print(f"{loss:.5f} {name} = {value:.2f}", flush=True)
            if loss < least - WORTH_A_CHANGE:
                best, least = tried, loss
                break
    print(asdict(best))


if __name__ == "__main__":
    main(*sys.argv[1:])
