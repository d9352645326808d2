"""Fit the settings of the two rating filters by likelihood, and write them where training reads them.

    python tools/tune_ratings.py --until 2025-08-29 [--sweeps 3]

Each sweep tries one step in every setting and keeps what helps. The filters forecast before they
learn, so every ball and match is scored out of sample. Needs a full store and the `train` extra.
"""

import argparse
import json
import re
from collections import defaultdict
from dataclasses import asdict, replace
from datetime import date, timedelta

import numpy as np
import polars as pl

from tossup.common.arrays import softmax
from tossup.cricket import load_model
from tossup.cricket.data.store import Store
from tossup.cricket.ratings.advance import advance
from tossup.cricket.ratings.fixtures import day_number
from tossup.cricket.ratings.recorded import Recorded
from tossup.cricket.ratings.settings import KINDS, TUNED, Settings
from tossup.cricket.ratings.table import BATTING, BOWLING, Ratings
from tossup.cricket.ratings.traits import LOADINGS, TRAITS
from tossup.cricket.state.balls import CLASSES
from tossup.evaluation.scores import log_loss

SCORED = timedelta(365 * 4)
FIRST_STEP, ON_FAILURE = 0.3, -0.7
IS_CLASS = np.arange(TRAITS) < len(CLASSES)


class Judge:
    """Scores settings on the latest years of some matches."""

    def __init__(self, until: date) -> None:
        self.recorded = Recorded.of(Store().load().filter(pl.col("end_date") <= until))
        scored = self.recorded.scorecards
        self.baseline = load_model().engine.baseline_logits(scored.board)
        self.recent = self.recorded.fixtures.setting.day > day_number(until - SCORED)
        self.rows = np.flatnonzero(self.recent[scored.match])

    def __call__(self, settings: Settings) -> dict[str, np.ndarray]:
        """The log loss of balls, that of each class against the rest, and that of winners."""
        recorded, rows, scored = self.recorded, self.rows, self.recorded.scorecards
        passage = advance(Ratings.neutral(settings), recorded, lambda _: self.baseline, recorded.fixtures)
        cards, form, match, side = passage.cards, passage.form, scored.match[rows], scored.board.side[rows]
        around = (cards.era + cards.competition + cards.ground)[:, None]
        offset = (
            (around + cards.sides[:, :, BATTING] + cards.sides[:, ::-1, BOWLING])[match, side]
            + cards.players[match, side, scored.striker[rows], BATTING]
            + cards.players[match, 1 - side, scored.bowler[rows], BOWLING]
            + (form.pitch + form.innings + form.duel)[rows]
        )
        chances = softmax(self.baseline[rows] + offset @ LOADINGS)
        happened = np.eye(len(CLASSES), dtype=bool)[scored.outcomes.ball[rows]]
        return {
            "balls": -np.log(chances[happened]).mean(dtype=float),
            "classes": -np.log(np.where(happened, chances, 1 - chances)).mean(axis=0, dtype=float),
            "winners": self._winners(cards, settings),
        }

    def _winners(self, cards, settings: Settings) -> float:
        """With the best logistic slope for clubs and for nations, since the nets learn that too."""
        tuned, nation = settings.strength, cards.international > 0
        gap = (cards.team_strength + cards.eleven_strength) @ [1, -1]
        gap += np.where(nation, tuned.nation_home, tuned.club_home) * cards.home
        gap /= np.hypot(cards.strength_doubt, np.where(nation, tuned.nation_noise, tuned.club_noise))
        won = self.recorded.results.first_side_won
        known, slopes = self.recent & ~np.isnan(won), np.geomspace(0.3, 6, 200)[:, None]
        parts = (known & (cards.international == level) for level in (1, -1))
        losses = (
            log_loss(1 / (1 + np.exp(-slopes * gap[part])), won[part]).sum(axis=1).min() for part in parts
        )
        return sum(losses) / known.sum()


class Search:
    def __init__(self, judge: Judge, settings: Settings) -> None:
        self.judge, self.settings, self.best = judge, settings, judge(settings)
        self.steps = defaultdict(lambda: np.array(FIRST_STEP))
        # The two filters share nothing, so each run of them also tries the next strength setting.
        self.queue: list[str] = []

    def sweep(self) -> None:
        for kind in range(len(KINDS)):
            self._classes(kind)
            for trait in np.flatnonzero(~IS_CLASS):
                self._try(
                    (kind, trait), self._scaled(kind, self.steps[kind, trait] * (np.arange(TRAITS) == trait))
                )
            if self.settings.drift[kind].any():
                drift = self.settings.drift.copy()
                drift[kind] *= np.exp(self.steps[kind, "drift"])
                self._try((kind, "drift"), replace(self.settings, drift=drift))
        for name in ("club", "strangers", "newcomer", "batting_growth", "bowling_growth"):
            self._try(name, self._stepped(self.settings, name))

    def _stepped(self, settings, name: str):
        return replace(
            settings, **{name: round(getattr(settings, name) * float(np.exp(self.steps[name])), 5)}
        )

    def _scaled(self, kind: int, by: np.ndarray) -> Settings:
        scale = np.exp(np.outer(np.arange(len(KINDS)) == kind, by))
        return replace(self.settings, prior=self.settings.prior * scale, drift=self.settings.drift * scale)

    def _classes(self, kind: int) -> None:
        """Each class's trait mostly moves that class's own loss, so one run tries a step in all of them."""
        step = self.steps[kind, "classes"] * IS_CLASS
        helped = np.ones(TRAITS, bool)
        helped[IS_CLASS] = self.judge(self._scaled(kind, step))["classes"] < self.best["classes"]
        self._try((kind, "helped"), self._scaled(kind, step * helped))
        self.steps[kind, "classes"] = step * np.where(helped, 1, ON_FAILURE)

    def _try(self, step: object, settings: Settings) -> None:
        self.queue = self.queue or list(asdict(settings.strength))
        name = self.queue.pop()
        strength = self._stepped(self.settings.strength, name)
        scores = self.judge(replace(settings, strength=strength))
        if scores["balls"] < self.best["balls"]:
            self.settings = settings
            self.best |= {"balls": scores["balls"], "classes": scores["classes"]}
        else:
            self.steps[step] *= ON_FAILURE
        if scores["winners"] < self.best["winners"] - 5e-5:
            self.settings, self.best["winners"] = replace(self.settings, strength=strength), scores["winners"]
        else:
            self.steps[name] *= ON_FAILURE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--until", type=date.fromisoformat, required=True, help="the last day to look at")
    parser.add_argument("--sweeps", type=int, default=3)
    options = parser.parse_args()
    search = Search(Judge(options.until), Settings.tuned())
    for sweep in range(options.sweeps + 1):
        if sweep:
            search.sweep()
            text = json.dumps(search.settings.to_dict(), indent=2)
            TUNED.write_text(re.sub(r"\[[^]]*]", lambda row: json.dumps(json.loads(row[0])), text) + "\n")
        print(
            f"After {sweep} sweeps: balls {search.best['balls']:.5f}, winners {search.best['winners']:.5f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
