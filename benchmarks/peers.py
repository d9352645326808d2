"""Live forecasts and bracket simulation, beside sportsdataverse's on the same seeded inputs."""

from dataclasses import replace

from benchmarks.bench import IMPORTS
from benchmarks.page import beside, comparison
from tests import samples

NAMES = "batting='India', bowling='Australia', venue='Wankhede', striker='Kohli', bowler='Zampa'"
WIN = """
import polars as pl
from sportsdataverse.cricket import cricket_win_probability as win

def states(table):
    return table.rename({"balls": "balls_bowled"}).with_columns(
        event_id=pl.lit("1"),
        innings_number=pl.col("target").is_not_null().cast(pl.Int64) + 1,
        batting_team_id=pl.lit("A"),
        balls_total=pl.lit(120, pl.Int64),
        fmt=pl.lit("t20"),
    )
"""
BRACKET = """
import polars as pl
from sportsdataverse.mbb.mbb_season_sim import mbb_bracket_sim
ratings = pl.read_csv("ratings.csv").head(64).select("team_id", adj_em=pl.col("offence") - pl.col("defence"))
"""
FIELDS = {
    "win and total": "forecast.win, forecast.total.mean",
    "the fixed fields": "forecast.win, forecast.tie, forecast.total.summary(), forecast.next_ball",
    "every field": "forecast.to_dict()",
}
_TABLES = 4  # so that no run is given the table of the run before


def peers(bench):
    return comparison(
        "sportsdataverse", [*_singles(bench), *_tables(bench), _process(bench), _bracket(bench)]
    )


def _singles(bench):
    read = f"singles = pl.read_parquet('{bench.table('singles.parquet', samples.situations(501, 1))}')"
    theirs = bench.peer.statement("win(state)", WIN + read, "state = states(singles[n])")
    each = (
        "runs, wickets, balls, target = singles.row(n)\n"
        "typed = dict(score=f'{runs}/{wickets}', overs=f'{balls // 6}.{balls % 6}', target=target)"
    )
    for name, fields in FIELDS.items():
        ours = bench.empty.statement(
            f"forecast = cricket.live(**typed, {NAMES})\n{fields}", IMPORTS + read, each
        )
        yield beside(f"One situation with names: {name}", ours, theirs, 0.5)


def _tables(bench):
    for rows, most in ((bench.size(10_000), None), (bench.size(1_000_000), 0.5)):
        for seed in range(_TABLES):
            bench.table(f"scores-{seed}.parquet", samples.situations(rows, 10 + seed))
        read = f"pl.read_parquet(f'scores-{{n % {_TABLES}}}.parquet')"
        theirs = bench.peer.statement("win(table)", WIN, f"table = states({read})")
        ours = bench.empty.statement("cricket.live(table, win_only=True)", IMPORTS, f"table = {read}")
        yield beside(f"Win chances for {rows:,} scores", ours, theirs, most)


def _process(bench):
    theirs = replace(bench.peer, enough=5 * bench.enough).program(
        f"{WIN}win(states(pl.DataFrame([dict(runs=120, wickets=3, balls=92, target=181)])))"
    )
    patient = replace(bench.empty, enough=3 * bench.enough)
    ours = patient.command("cricket live --score 120/3 --overs 15.2 --target 181")
    return beside("`tossup cricket live`, beside an import and one call", ours, theirs, 0.2)


def _bracket(bench):
    count = bench.size(500_000)
    bench.empty.once("basketball ratings mania.zip --out ratings.csv")
    theirs = bench.peer.statement(
        f"mbb_bracket_sim(ratings.select('team_id'), ratings, n_sims={count})", BRACKET
    )
    setup = f"{IMPORTS}field = basketball.bracket('mania.zip')\nfield.simulated(1000)"
    ours = bench.empty.statement(f"field.simulated({count})", setup)
    return beside(f"Simulating {count:,} brackets", ours, theirs, 0.5)
