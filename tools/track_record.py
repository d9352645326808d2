"""Make the web app's track record from a backtest, keeping only its aggregate scores and curves.

Usage: tossup cricket backtest --model engine --model engine:score-only --test \\
           --duckworth-lewis TABLE --json > backtest.json
       python tools/track_record.py backtest.json
"""

import json
import sys
from pathlib import Path

from tossup.cricket.model import BUILT_IN

FORMAT_VERSION = 1
PERIOD = "test"
SCORES = ("log_loss", "absolute_error")
KEPT = (
    *("model", "matches", "rows", "accuracy", "calibration_error", "coverage", "verdict"),
    *(f"{name}{end}" for name in (*SCORES, "gain") for end in ("", "_low", "_high")),
)


def cut(row, names):
    return {
        name: round(row[name], 4) if isinstance(row[name], float) else row[name]
        for name in names
        if name in row
    }


def record(backtest):
    about = backtest["about"]
    if failed := [check["check"] for check in backtest["checks"] if check["passed"] is False]:
        sys.exit(f"The backtest failed a leak check: {failed[0]}.")
    (fold,), (period,) = about["folds"], [each for each in about["periods"] if each["period"] == PERIOD]

    def rows(table, names, **wanted):
        wanted["period"] = PERIOD
        return [cut(row, names) for row in backtest[table] if wanted.items() <= row.items()]

    groups = {
        group: {
            "title": title,
            "scores": {
                task: rows("scores", KEPT, group=group, task=task, slice="all") for task in about["tasks"]
            },
            "stages": {
                stage: rows("scores", ("model", "level", "log_loss"), group=group, task="win", slice=stage)
                for stage in about["stages"]
            },
            "sides": rows("scores", ("level", *KEPT), group=group, task="win", slice="sides", model="engine"),
            "reliability": rows("reliability", ("model", "forecast", "observed"), group=group, task="win"),
        }
        for group, title in about["groups"].items()
    }
    return {
        "format": FORMAT_VERSION,
        "trained_until": fold["train_until"],
        "period": period,
        **{name: about[name] for name in ("tasks", "models", "baseline", "credit")},
        "groups": {name: group for name, group in groups.items() if group["scores"]["win"]},
    }


if __name__ == "__main__":
    made = record(json.loads(Path(sys.argv[1]).read_bytes()))
    BUILT_IN.with_name("record.json").write_text(json.dumps(made, separators=(",", ":")) + "\n")
