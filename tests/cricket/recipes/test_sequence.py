import pickle
import re

import jax
import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

from tests.builder import random_match, write
from tests.league import DATES, backtest, league, score, store_league
from tests.replaying import replayed, stored, truncated
from tossup import InputError, cricket
from tossup.cli import app
from tossup.cricket.backtesting.corpus import Corpus
from tossup.cricket.backtesting.periods import Periods
from tossup.cricket.data.store import Store
from tossup.cricket.recipes import lstm, lstm_descent, lstm_net
from tossup.cricket.recipes.linear import Linear
from tossup.cricket.recipes.lstm_net import Balls
from tossup.cricket.recipes.projector import Projection
from tossup.cricket.recipes.rows import examples, features, rows_of
from tossup.cricket.recipes.trained import load_recipe
from tossup.evaluation.figures import Section
from tossup.evaluation.splits import Fold


@pytest.fixture(autouse=True)
def _small(monkeypatch):
    """A small net in batches of one shape, since each shape is compiled afresh."""
    monkeypatch.setattr(lstm.Lstm, "layers", (6,))
    monkeypatch.setattr(lstm.Lstm, "max_epochs", 8)
    monkeypatch.setattr(lstm, "_READ_WHOLE", 1)
    monkeypatch.setattr(lstm_descent, "_BATCH", 7)


def remembering(rng, matches):
    """Matches of six steps, decided by an input that only the first step shows."""
    inputs, won = np.zeros((6, matches, 1), np.float32), rng.integers(2, size=matches)
    inputs[0, :, 0] = 4 * won - 2
    labels = np.tile(won, (6, 1)).astype(np.float32)
    return Balls(inputs, 0 * labels, labels, 3 + 6 * labels)


def test_numpy_runs_the_stacked_net_that_jax_trains():
    rng = np.random.default_rng(0)
    weights = lstm_descent.initial(3, (5, 4), rng) | {"heads": rng.normal(size=(4, 2))}
    given = rng.normal(size=(9, 2, 3)).astype(np.float32), np.ones((9, 2))
    np.testing.assert_allclose(
        lstm_net.forward(np, lstm_net.loop, weights, *given),
        lstm_net.forward(jax.numpy, jax.lax.scan, weights, *given),
        atol=1e-4,
    )


def test_both_heads_learn_to_remember_and_training_stops_ten_epochs_after_the_best():
    rng = np.random.default_rng(0)
    start, train = lstm_descent.initial(1, (6,), rng), remembering(rng, 280)
    found = lstm_descent.descend(start, train, remembering(rng, 7), 25, rng)
    assert (found.losses[-1, 1] < (0.2, 1)).all()
    contrary = train._replace(won=1 - train.won, to_come=12 - train.to_come)
    stopped = lstm_descent.descend(start, train, contrary, 25, rng)
    assert (stopped.epochs, len(stopped.losses)) == (1, 11)


def test_steps_without_a_label_teach_nothing():
    rng = np.random.default_rng(0)
    start, train = lstm_descent.initial(1, (6,), rng), remembering(rng, 7)
    train.won[4:] = train.to_come[4:] = np.nan
    noisy = train._replace(inputs=train.inputs + 9 * np.isnan(train.won)[..., None].astype(np.float32))
    plain, other = (
        lstm_descent.descend(start, each, None, 3, np.random.default_rng(0)).weights
        for each in (train, noisy)
    )
    np.testing.assert_equal(plain, other)
    assert plain["heads"].any()


def test_a_chases_total_agrees_with_its_win_chance():
    cases = [(0.7, 20, 150), (0.7, 80, 150), (0.5, 20, 149), (0.3, 50, 148), (0.3, 49, 149), (0.3, 20, 120)]
    win, to_come, total = np.array(cases).T
    rows = pl.DataFrame({"innings": 2, "runs": [100] * len(cases), "target": 150})
    assert Projection(win, to_come).columns(rows)["total_p50"].tolist() == total.tolist()
    edges = pl.DataFrame({"innings": [2, 1], "runs": [149, 100], "target": [150, 0]})
    found = Projection(np.array([0.3, 0.9]), np.array([4, 80])).columns(edges)
    assert found["total_p50"].tolist() == [149, 180]


def test_the_stack_loads_without_unpickling_and_replays_an_unfinished_match_as_the_whole(monkeypatch):
    store_league()
    stack = cricket.train(model="stack", until=DATES["train_until"])
    known = features(rows_of(Store().load(["m100", "m101"])))
    with monkeypatch.context() as patch:
        for reader in ("load", "loads"):
            patch.setattr(pickle, reader, None)
        np.testing.assert_equal(load_recipe("stack").forecast(known), stack.forecast(known))
    games = league([100, 101])
    whole = replayed(games, "m101", model="stack")
    begun = replayed({"m101": truncated(games["m101"], 150)}, model="stack")
    assert len(begun) == 150
    np.testing.assert_allclose(begun.select("win", "total_p50"), whole[:150].select("win", "total_p50"))
    chase = whole.filter(innings=2)
    assert ((chase["win"] > 0.5) == (chase["total_p50"] >= chase["target"])).all()


def test_what_a_sequence_cannot_forecast_is_refused():
    store_league()
    cricket.train(model="lstm", until=DATES["train_until"])
    with pytest.raises(InputError, match="Use `replay`"):
        cricket.live(model="lstm", score="100/2", overs=12)
    with pytest.raises(InputError, match="only T20 and the Hundred"):
        replayed({"1": random_match(1, format="odi")}, model="lstm")
    with pytest.raises(InputError, match="is for T20"):
        cricket.train(model="lstm", until="2022-01-20")


def test_the_three_pass_the_leak_checks_and_show_their_training():
    store_league()
    results = backtest(["lstm", "linear", "stack"], checks=True)
    assert results.passed
    assert sum(check.model in ("lstm", "linear", "stack") for check in results.checks) == 6
    for name in ("lstm", "linear", "stack"):
        assert score(results, name, "win")["gain"] > 0
    curves = results.tables["training"].filter(on="training")
    assert curves["log_loss"][-1] < curves["log_loss"][0]
    figures = {each.title: each.chart for each in Section(results, "validation", "t20", "win").figures()}
    assert all(figures[title].to_dict() for title in ("Training", "The difference in accuracy"))


def test_the_fit_kept_from_before_the_refit_never_saw_the_rows_that_a_stack_learns_from():
    store_league()
    stored({f"odi{n}": random_match(n, format="odi", overs=5, date=f"2022-03-{n + 10}") for n in range(20)})
    periods = Periods.of(**DATES)
    corpus, fold = Corpus(Store().load(), periods, None, "held-out", None), Fold(*vars(periods).values())
    trial = corpus.trial(fold, *corpus.divide([fold])[fold])
    rehearsal, whole, head = trial.rehearsal(), Linear(), Linear()
    whole.fit(*examples(trial.train))
    rehearsal.fit({"linear": head})
    held = features(rehearsal.scored)
    assert held["match_id"].n_unique() == 7 + 2
    np.testing.assert_equal(whole.before_refit().forecast(held), head.forecast(held))
    assert not np.allclose(*(each.forecast(held)["win_batting_first"] for each in (whole, head)))


def test_a_total_with_no_range_is_shown_alone(tmp_path):
    store_league()
    cricket.train(model="linear")
    game = str(write(tmp_path / "1.json", random_match(1)))
    for command in (["live", "--score", "100/2", "--overs", "12"], ["replay", game]):
        result = CliRunner().invoke(app, ["cricket", *command, "--model", "linear"])
        assert result.exit_code == 0, result.output
        assert re.search("[Tt]otal", result.output)
        assert not re.search("None|80% [lr]", result.output)
    assert cricket.live(model="linear", score="100/2", overs=12).next_ball is None
