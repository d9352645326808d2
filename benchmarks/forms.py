"""Every command, beside the Python call and the request that do the same work."""

from typing import NamedTuple

from benchmarks.bench import IMPORTS
from benchmarks.page import table
from tests import samples

PAST = "2019-12-20"  # nearly a year after a checkpoint


class Job(NamedTuple):
    work: str
    command: str | None
    python: str | None = None
    request: tuple | None = None  # a path, and the body if it is a POST
    setup: str = ""


def _table(runner, sport, jobs, options=""):
    with runner.serving(options) as server:
        rows = (
            (
                job.work,
                job.command and runner.command(f"{sport} {job.command}"),
                job.python and runner.statement(job.python, IMPORTS + job.setup),
                job.request and server.request(f"/{sport}/{job.request[0]}", *job.request[1:]),
            )
            for job in jobs
        )
        return table(("Work", "Command", "Python", "HTTP"), rows)


def _asked(work, verb, arguments, options, explain=False):
    """One forecast with every field, from `arguments` by position and `options` by name."""
    words = [verb, *arguments.values(), *(f"--{name} {value}" for name, value in options.items())]
    call = f"forecast = cricket.{verb}(*{list(arguments.values())}, **{options})\nforecast.to_dict()"
    return Job(
        work,
        " ".join(words) + " --explain" * explain,
        call + "\nforecast.explain()" * explain,
        (verb, arguments | options | {"explain": explain}),
    )


def _forecasts(bench):
    situation = {"score": "120/3", "overs": "15.2", "target": 181, "batting": "IND", "bowling": "AUS"}
    yield _asked("`live --explain`", "live", {}, situation | {"striker": "Kohli"}, explain=True)
    scores = samples.situations(bench.size(10_000), 2)
    typed = [
        {"score": f"{runs}/{wickets}", "overs": f"{balls} balls", "target": target}
        for runs, wickets, balls, target in scores.iter_rows()
    ]
    yield Job(
        f"`live`, {len(scores):,} scores, every column",
        f"live {bench.table('scores.csv', scores)} --out out.csv",
        "cricket.live(scores)",
        ("live", {"situations": typed}),
        "scores = pl.read_csv('scores.csv')",
    )
    teams, ground = {"team_a": "India", "team_b": "Australia"}, {"venue": "Wankhede"}
    yield _asked("`match`", "match", teams, ground)
    yield _asked("`match --explain`, on a past date again", "match", teams, ground | {"date": PAST}, True)
    games = samples.fixtures(bench.size(500), 2)
    bench.table("games.csv", games)
    yield Job(
        f"`match`, {len(games)} fixtures", "match games.csv --out out.csv", "cricket.match('games.csv')"
    )
    yield Job("`ratings batters`", "ratings batters", "cricket.rank('batters')", ("ratings?table=batters",))
    yield Job("`submit`, for AIPL", "submit aipl --out out.csv", "cricket.submit('aipl')")


def _matches(bench):
    for name, title in (("t20.json", "a T20"), ("odi.json", "an ODI")):
        request = ("replay", {"match": bench.match(name)})
        yield Job(f"`replay`, {title}", f"replay {name} --out out.csv", f"cricket.replay('{name}')", request)
    for kind in ("html", "png", "gif"):
        yield Job(
            f"`replay --{kind}`, a T20",
            f"replay t20.json --{kind} out.{kind}",
            f"cricket.reel('t20.json').save('out.{kind}')",
            None if kind == "gif" else ("reel", {"match": bench.match("t20.json"), "kind": kind}),
        )
    yield Job("`ingest`, the IPL again", "ingest ipl_json.zip", "cricket.ingest('ipl_json.zip')")


def cricket(bench):
    past = bench.full.once(f"cricket match India Australia --date {PAST} --explain")
    firsts = bench.first_uses | {"`match --explain` on a new past date": past}
    warm = _table(bench.full, "cricket", [*_forecasts(bench), *_matches(bench)])
    return warm + "\n\n" + table(("The first time only", "Command"), firsts.items())


def basketball(bench):
    loaded = "data = basketball.load('mania.zip')\nbasketball.bracket(data)"
    game = {"team_a": "Duke", "team_b": "Houston", "explain": True}
    large, players = bench.size(1_000), bench.size(10_000)
    bench.table("few.csv", samples.players(500, 1))
    bench.table("many.csv", samples.players(players, 1))
    bench.empty.once("basketball pool mania.zip --size 10 --simulations 1000")  # compiles the search
    calls = {
        "ratings": ("ratings(data)", ("ratings",)),
        "match Duke Houston --explain": ("match(data, 'Duke', 'Houston').explain()", ("match", game)),
        "bracket": ("bracket(data).table", ("bracket", {})),
        "submit --out out.csv": ("submit(data)", None),
        "train --out out.npz": ("train(data)", None),
        "pool --size 100": ("pool(data, size=100)", None),
        f"pool --size {large}": (None, None),
    }
    jobs = [
        Job(f"`{line}`", f"{verb} mania.zip {rest}", call and f"basketball.{call}", request, loaded)
        for line, (call, request) in calls.items()
        for verb, _, rest in [line.partition(" ")]
    ]
    jobs += [
        Job(
            f"`lineup`, {rows:,} players", f"lineup {name} --cap 6e7", f"basketball.lineup('{name}', cap=6e7)"
        )
        for name, rows in (("few.csv", 500), ("many.csv", players))
    ]
    return _table(bench.empty, "basketball", jobs, "--basketball mania.zip")


def studies(bench):
    """A study that caches its fits is timed with none, and then again."""
    runner = bench.copy(bench.full, "studies")
    jobs = {
        "cricket backtest --competition IPL": "cricket.backtest(competition='IPL')",
        "cricket six-features --splits 1": "cricket.six_features(splits=1)",
        "cricket export tables --since 2024-01-01": "cricket.export(since='2024-01-01')",
        "cricket submit aipl --refit --out out.csv": "cricket.submit('aipl', refit=True)",
        "basketball backtest mania.zip": "basketball.backtest('mania.zip')",
    }
    rows = ((f"`{line}`", runner.once(line), runner.statement(call, IMPORTS)) for line, call in jobs.items())
    return table(("Work", "Command, with no fit cached", "Python, afterwards"), rows)
