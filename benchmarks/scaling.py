"""How time and memory grow with ten times the input."""

import zipfile

from benchmarks import archive
from benchmarks.bench import IMPORTS
from benchmarks.page import figure, judged, table
from tests import hoops, samples

TIMES, MOST_GROWTH = 10, 12  # sorting and noise take a little more than ten
SYSTEMS = 9  # of weekly ranks. Ten times as many make the 6 million rows of Kaggle's file
TEAMS = 360


def scaling(bench):
    header = ("Work", "Ten times the input", "Cost", "Time grows", "Memory grows", "Target")
    return table(header, (_row(*each) for each in _pairs(bench)))


def _row(work, size, small, large):
    growth = large.seconds / small.seconds, large.peak / small.peak
    return (
        work,
        size,
        large,
        *(f"{figure(each)} times" for each in growth),
        judged(MOST_GROWTH, max(growth) <= MOST_GROWTH),
    )


def _pairs(bench):
    run = bench.empty
    with (
        zipfile.ZipFile(bench.folder / "all_json.zip") as whole,
        zipfile.ZipFile(bench.folder / "tenth.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as tenth,
    ):
        for name in whole.namelist()[::TIMES]:
            tenth.writestr(name, whole.read(name))
    zips = ("tenth.zip", "all_json.zip")
    yield "`cricket ingest`", "the archive", *(archive.ingested(bench, name) for name in zips)
    yield "`cricket replay`", "the archive", *(archive.replayed(bench, name)[0] for name in zips)

    def both(size, cost):
        return cost(size), cost(TIMES * size)

    for verb, what, make, rows in (
        ("live", "situations", samples.situations, bench.size(20_000)),
        ("match", "fixtures", samples.fixtures, bench.size(500)),
    ):

        def from_table(rows, verb=verb, make=make):
            name = bench.table("rows.csv", make(rows, 3))
            return run.statement(f"cricket.{verb}('{name}')", IMPORTS + f"cricket.{verb}")

        yield f"`cricket.{verb}`", f"{TIMES * rows:,} {what}", *both(rows, from_table)

    def college(model, **sizes):
        folder = hoops.write(bench.folder / "-".join(map(str, sizes.values())), samples.mania(**sizes))
        call = f"basketball.bracket('{folder.name}', model='{model}').table"
        return run.statement(call, IMPORTS + "basketball.bracket")

    teams, rounds, systems = (70, 4, 1) if bench.trial else (TEAMS, 30, SYSTEMS)
    by_teams = both(teams, lambda size: college("ratings", teams=size, rounds=rounds))
    yield "`basketball.bracket`", f"{TIMES * teams:,} teams", *by_teams
    by_ranks = both(systems, lambda size: college("ratings+massey", teams=teams, rounds=rounds, systems=size))
    ranks = TIMES * systems * teams * len(samples.RANKING_DAYS) * len(samples.SEASONS)
    yield "The same, with Massey ranks", f"{ranks:,} rows", *by_ranks
