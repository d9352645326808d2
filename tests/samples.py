"""Made-up files of every kind that the docs name. The benchmarks make theirs here too, at other sizes."""

import datetime
import zipfile
from itertools import product

import numpy as np
import polars as pl

from tests import builder, hoops, layouts, odis
from tossup.cricket.backtesting.market import CHECKPOINTS

FRANCHISES = ("Chennai Super Kings", "Mumbai Indians", "Kolkata Knight Riders", "Rajasthan Royals")
GROUNDS = ("Wankhede Stadium", "MA Chidambaram Stadium", "Eden Gardens")
SEEDED = {"W01": "Duke", "W16": "Siena", "X01": "Arizona", "Y01": "Florida", "Y02": "Houston"}
SEEDED |= {"Z02": "Purdue", "Z04": "Kansas", "Z05": "St John's", "X11a": "Texas", "X11b": "NC State"}
SEASONS, RANKING_DAYS = range(2017, 2027), range(14, 134, 7)
_SPELLS = {"2017-01-01": 32, "2022-04-01": 4, "2024-04-01": 12, "2025-02-01": 6, "2025-10-01": 4}


def situations(rows, seed=0):
    """T20 scores, half of them in a chase."""
    rng = np.random.default_rng(seed)
    balls = rng.integers(0, 120, rows)
    runs = (balls * rng.uniform(0.7, 2.0, rows)).astype(int)
    target = np.maximum(rng.integers(110, 240, rows), runs + 1) * rng.integers(0, 2, rows)
    table = {"runs": runs, "wickets": rng.binomial(9, balls / 150), "balls": balls, "target": target}
    return pl.DataFrame(table).with_columns(pl.col("target").replace(0, None))


def fixtures(rows, seed=0):
    """Before the toss, so that each is four forecasts."""
    rng = np.random.default_rng(seed)
    teams = rng.permuted(np.tile(FRANCHISES, (rows, 1)), axis=1)
    return pl.DataFrame({"team_a": teams[:, 0], "team_b": teams[:, 1], "venue": rng.choice(GROUNDS, rows)})


def ipl_match(seed, date, **options):
    a, b, venue = fixtures(1, seed).row(0)
    named = {"teams": (a, b), "venue": venue, "city": None, "event": {"name": "Indian Premier League"}}
    return builder.random_match(seed, date=date, **named | options)


def cricket_matches(short):
    """IPL matches, and then ODIs, in a few seasons on each side of the backtest's usual dates."""
    days = [
        datetime.date.fromisoformat(start) + datetime.timedelta(3 * number)
        for start, count in _SPELLS.items()
        for number in range(count)
    ]
    t20, odi = (8, 12) if short else (20, 50)
    return (
        {f"{1600000 + number}": ipl_match(number, day, overs=t20) for number, day in enumerate(days)},
        {f"o{number}": odis.odi(number, date=day, overs=odi) for number, day in enumerate(days)},
    )


def players(rows, seed=0):
    rng = np.random.default_rng(seed)
    spans = {"MP": (20, 36), "PTS": (8, 25), "FGA": (8, 18), "FTA": (1, 6), "TOV": (1, 4), "AST": (1, 8)}
    spans |= {"TRB": (3, 12), "DRB": (2, 3), "STL": (0, 2), "BLK": (0, 2), "eFG%": (0.4, 0.6)}
    named = {
        "Player": ["Stephen Curry", "Nikola Jokic", *(f"Player {number}" for number in range(2, rows))],
        "Pos": np.resize(["PG", "SG", "SF", "PF", "C"], rows),
        "Team": np.resize(["GSW", "DEN", "BOS"], rows),
        "Year": 2024,
        "Salary": rng.integers(1_000_000, 25_000_000, rows),
    }
    return pl.DataFrame(named | {name: rng.uniform(*span, rows).round(2) for name, span in spans.items()})


def _field():
    """Four regions of 16, with one game to play in."""
    lines, games = hoops.field(16)
    seeds = [f"{region}{line[1:]}" for region, line in product("WXYZ", lines)]
    seeds = [each for seed in seeds for each in (("X11a", "X11b") if seed == "X11" else (seed,))]
    slots = {"X11": ("X11a", "X11b")}
    for region in "WXYZ":
        named = {line: f"{region}{line[1:]}" for line in lines}
        for slot, (upper, lower) in games.items():
            named[slot] = f"{slot[:2]}{region}{int(slot[3:]) + 1}"
            slots[named[slot]] = (named[upper], named[lower])
    return seeds, slots | {"R5WX": ("R4W1", "R4X1"), "R5YZ": ("R4Y1", "R4Z1"), "R6CH": ("R5WX", "R5YZ")}


def _played(rng, strength, first, season, day, a, b, home):
    """Games in Kaggle's detailed layout, from arrays."""
    margin = np.rint(strength[a] - strength[b] + 3 * home + rng.normal(0, 10, len(a))).astype(int)
    won, margin = margin > 0, np.maximum(abs(margin), 1)
    table = {"Season": season, "DayNum": day, "NumOT": 0}
    table["WLoc"] = np.array(["N", "H", "A"])[np.where(won, home, -home)]
    sides = {"W": (np.where(won, a, b), 70 + (margin + 1) // 2), "L": (np.where(won, b, a), 70 - margin // 2)}
    means = {"FGA": 58, "FGA3": 18, "FTA": 24, "OR": 10, "DR": 24, "Ast": 13, "TO": 12, "Stl": 6, "Blk": 3}
    for side, (team, score) in sides.items():
        box = {"TeamID": first + team, "Score": score, "FGM": score // 3, "FGM3": 6, "FTM": score // 3 - 6}
        box |= {name: rng.poisson(mean, len(a)) for name, mean in means.items()}
        table |= {side + name: values for name, values in box.items()}
    return pl.DataFrame(table)


def mania(teams=70, systems=0, rounds=10):
    """Kaggle's tables by name. A team plays `rounds` games a season, and `systems` rank the men weekly."""
    rng, tables, (seeds, slots) = np.random.default_rng(0), {}, _field()
    lines = [int(seed[1:3]) for seed in seeds]
    strength = np.append(14.0 - np.array(lines), rng.normal(-5, 6, teams - len(seeds)))
    names = [SEEDED.get(seed, f"College {seed}") for seed in seeds]
    names += [f"College {number}" for number in range(len(seeds), teams)]
    for prefix, first in {"M": 11_001, "W": 31_001}.items():
        regular, knockout, ids = [], [], first + np.arange(teams)
        for season in SEASONS:
            a, b = rng.permuted(np.tile(np.arange(teams), (rounds, 1)), axis=1).reshape(-1, 2).T
            days = np.repeat(np.linspace(10, 128, rounds).astype(int), teams // 2)
            regular.append(_played(rng, strength, first, season, days, a, b, 1))
            alive = {seed: np.array([team]) for team, seed in enumerate(seeds)}
            for slot, (upper, lower) in slots.items() if season not in (2020, SEASONS[-1]) else ():
                day = 134 + 2 * int(slot[1]) * slot.startswith("R")
                knockout.append(_played(rng, strength, first, season, day, alive[upper], alive[lower], 0))
                alive[slot] = knockout[-1]["WTeamID"].to_numpy() - first
        each_season = {
            "NCAATourneySeeds": {"Seed": seeds, "TeamID": ids[: len(seeds)]},
            "NCAATourneySlots": {"Slot": list(slots)}
            | dict(zip(("StrongSeed", "WeakSeed"), zip(*slots.values(), strict=True), strict=True)),
            "TeamConferences": {"TeamID": ids, "ConfAbbrev": [f"c{team // 12}" for team in range(teams)]},
        }
        own = {name: _across(pl.DataFrame(table), Season=SEASONS) for name, table in each_season.items()}
        own["RegularSeasonDetailedResults"] = pl.concat(regular)
        own["NCAATourneyDetailedResults"] = pl.concat(knockout)
        own["Teams"] = pl.DataFrame({"TeamID": ids, "TeamName": names})
        if systems and prefix == "M":
            ranks = pl.DataFrame({"TeamID": ids, "OrdinalRank": (-strength).argsort().argsort() + 1})
            who = [f"S{number}" for number in range(systems)]
            own["MasseyOrdinals"] = _across(ranks, SystemName=who, RankingDayNum=RANKING_DAYS, Season=SEASONS)
        tables |= {prefix + name: table for name, table in own.items()}
    return tables


def _across(table, **columns):
    for name, values in columns.items():
        table = pl.DataFrame({name: list(values)}).join(table, how="cross")
    return table


def _aipl(matches):
    games = fixtures(3).with_row_index("match_id").with_columns(date=datetime.date(2026, 5, 21))
    sample = games.select("match_id", A_small=0.25, A_big=0.25, B_small=0.25, B_big=0.25)
    tables = {"schedule.csv": games, "sample_submission.csv": sample}
    return layouts.aipl(matches) | {name: table.write_csv() for name, table in tables.items()}


def _prices(matches):
    """Betfair's layout, with every match even."""
    quotes = {
        f"{kind}_{point}": number if kind == "MATCHED_VOLUME" else 2.0
        for number, point in enumerate(CHECKPOINTS, 1)
        for kind in ("BEST_BACK", "BEST_LAY", "MATCHED_VOLUME")
    }
    return pl.DataFrame(
        {"EVENT_DATE": match["info"]["dates"][0], "MARKET_ID": name, "RUNNER_NAME": team} | quotes
        for name, match in matches.items()
        for team in match["info"]["teams"]
    )


def _spreads(tables):
    """For the last men's tournament, whose first games were on 19 March."""
    names = dict(tables["MTeams"].rows())
    games = tables["MNCAATourneyDetailedResults"].filter(Season=2025, DayNum=136)
    home, road = (pl.col(f"{side}TeamID").replace_strict(names) for side in "WL")
    return games.select(date=datetime.date(2025, 3, 20), home=home, road=road, line=2.5)


def _zip(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def write(folder, short=True):
    """Write them all into `folder`, and return it. `short` matches are too short to train the engine on."""
    (t20s, one_day), college = cricket_matches(short), mania()
    builder.write_zip(folder / "all_json.zip", t20s | one_day)
    names = ("1415755", "1473511", "live")
    latest = {name: ipl_match(seed, "2025-12-30", overs=5) for seed, name in enumerate(names)}
    builder.write_zip(folder / "ipl_json.zip", latest)
    for name, match in latest.items():
        builder.write(folder / f"{name}.json", match)
    builder.write(folder / "1384439.json", odis.odi(0, date="2025-12-30"))
    _zip(folder / "aipl.zip", _aipl(t20s))
    _zip(folder / "mania.zip", {f"{name}.csv": table.write_csv() for name, table in college.items()})

    nba = dict(zip(hoops.NAMES, ("Boston Celtics", "Los Angeles Lakers"), strict=False))
    people = pl.DataFrame({"identifier": [builder.player_id("India 1")], "name": ["India 1"]})
    resources = {str(lost): np.arange(1, 51) / 50 * (1 - lost / 10) for lost in range(10)}
    tables = {
        "situations": situations(5),
        "fixtures": fixtures(3),
        "players": players(45),
        "nba": hoops.plain_games().with_columns(pl.col("home", "away").replace(nba)),
        "duckworth_lewis_standard": pl.DataFrame({"overs": range(1, 51), **resources}),
        "register/people": people,
        "register/names": people,
        "market/prices": _prices(t20s),
        "published/spreads": _spreads(college),
    }
    for name, table in tables.items():
        builder.write(folder / f"{name}.csv", table.write_csv().encode())
    return folder
